//! Drawing one tile: each of its triangles in turn, through the depth test and into the visibility buffer.

use fearless_simd::{mask32x16, prelude::*};

use super::{
    Binned, Shading,
    area::Area,
    bin::Bins,
    depth::{Contest, Rules},
    draw::Prepared,
    group::{Collector, GROUP},
    interpolate::Interpolants,
    occlusion::Occlusion,
    reach::Reach,
    setup::Setup,
    slots::Slots,
    tile::{Plane, Tile},
    visibility::{NOBODY, Visibility},
};
use crate::{
    Stats,
    antialias::{Offset, Site},
    simd::vectorized,
};

/// One thread's working memory.
#[derive(Default)]
pub struct Brushes {
    visibility: Visibility,
    interpolants: Box<Interpolants>,
    reach: Box<Reach>,
    slots: Box<Slots>,
}

impl Brushes {
    pub(super) fn draw_tile(&mut self, pass: &Binned, index: usize, tile: &mut Tile) -> Stats {
        let mut stats = Stats::default();
        if pass.misses(index) {
            return stats;
        }
        let area = pass.format.tile_area(index);
        for (plane, site) in tile.open(pass.format).iter_mut().zip(pass.format.antialias.sites()) {
            let (mut painter, reach) = self.painter(&pass.draws, area, site, plane);
            pass.bins.iter().for_each(|bins| painter.draw(reach, bins, &bins.tiles[index]));
            painter.shade_waiting();
            stats = stats + painter.stats;
        }
        stats
    }

    pub(super) fn painter<'a>(
        &'a mut self,
        draws: &'a [Prepared],
        area: Area,
        site: Site,
        plane: &'a mut Plane,
    ) -> (Painter<'a>, &'a mut Reach) {
        let Self { visibility, interpolants, reach, slots } = self;
        if visibility.layers.is_empty() {
            visibility.add_layer(site.samples.len());
        }
        interpolants.begin(area, site);
        let (occlusion, stats) = (Occlusion::UNKNOWN, Stats::default());
        (Painter { draws, area, site, plane, visibility, slots, interpolants, occlusion, stats }, reach)
    }
}

/// One plane of one tile, being drawn.
pub(super) struct Painter<'a> {
    pub draws: &'a [Prepared<'a>],
    pub area: Area,
    pub site: Site,
    pub plane: &'a mut Plane,
    pub visibility: &'a mut Visibility,
    pub slots: &'a mut Slots,
    pub interpolants: &'a mut Interpolants,
    occlusion: Occlusion,
    pub stats: Stats,
}

impl Painter<'_> {
    pub fn draw(&mut self, reach: &mut Reach, bins: &Bins, mut entries: &[u32]) {
        while let Some(&first) = entries.first() {
            let index = Prepared::owner(self.draws, bins.id(first));
            let prepared = &self.draws[index];
            let own;
            (own, entries) =
                entries.split_at(entries.partition_point(|&entry| bins.id(entry) < prepared.ids.end));

            let earlier = self.visibility.waiting.last().map(|&(earlier, _)| earlier);
            if earlier.is_some_and(|earlier| {
                earlier != index && !(prepared.is_opaque() && self.draws[earlier].is_opaque())
            }) {
                self.shade_waiting();
            }
            if let Shading::Update(update) = &prepared.draw.shading {
                self.update(update);
                continue;
            }
            match (self.site.samples, Rules::of(prepared, self.area) == Rules::USUAL) {
                (&[a, b, c, d], true) => self.rasterize::<4, true>(reach, index, bins, own, &[a, b, c, d]),
                (&[a, b, c, d], false) => self.rasterize::<4, false>(reach, index, bins, own, &[a, b, c, d]),
                (_, true) => self.rasterize::<1, true>(reach, index, bins, own, &[self.site.at]),
                (_, false) => self.rasterize::<1, false>(reach, index, bins, own, &[self.site.at]),
            }
        }
    }

    /// Rasterizes some triangles of one draw. `USUAL` lets the compiler drop the tests for unusual rules.
    fn rasterize<const N: usize, const USUAL: bool>(
        &mut self,
        reach: &mut Reach,
        index: usize,
        bins: &Bins,
        entries: &[u32],
        samples: &[Offset; N],
    ) {
        vectorized!(simd => {
            let prepared = &self.draws[index];
            let rules = if USUAL { Rules::USUAL } else { Rules::of(prepared, self.area) };
            let shaded = !matches!(prepared.draw.shading, Shading::DepthOnly);
            let (scissor, mut triangles) = (prepared.scissor.intersect(self.area), Collector::default());
            for entries in entries.chunks(GROUP) {
                let ids = bins.collect(entries, prepared, &mut triangles);
                let ids = if shaded { ids } else { [NOBODY; GROUP] };
                let setup = Setup::new(triangles.group(simd), scissor, samples, &prepared.draw.state);
                let mut live = setup.live & mask32x16::from_bitmask(simd, (1 << entries.len()) - 1);
                let touched = setup.blocks.union(live);
                live &= !self.occlusion.hides(rules.depth_test, touched, &setup, &self.plane.depths);
                if live.all_false() {
                    continue;
                }
                if shaded {
                    self.visibility.wait(index, touched);
                }
                let (mut visits, mut contest) = (reach.list(&setup, live), Contest::new(simd, &setup, &ids, rules));
                if rules.in_order {
                    while !contest.queue(&mut visits, &mut self.plane.depths, self.visibility) {
                        if !self.visibility.add_layer(N) {
                            self.shade_waiting();
                            self.visibility.wait(index, touched);
                        }
                    }
                } else {
                    contest.replace(visits, &mut self.plane.depths, self.visibility);
                }
                self.stats.samples_covered += contest.covered.reduce_sum() as u64;
                self.stats.samples_passed += contest.passed.reduce_sum() as u64;
                self.occlusion.note(setup.blocks, live);
            }
        });
    }
}
