//! Drawing one tile: each of its triangles in turn, through the depth test and into the visibility buffer.

use fearless_simd::{mask32x16, prelude::*};

use super::{
    Binned, Shading,
    area::Area,
    depth::{Contest, Rules},
    draw::Prepared,
    group::{Collector, GROUP},
    interpolate::Interpolants,
    lists::{Entries, List, Runs},
    occlusion::Occlusion,
    order::{WORTH_ORDERING, pick, slabs},
    reach::Reach,
    setup::Setup,
    shade::Queues,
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
    queues: Box<Queues>,
    interpolants: Box<Interpolants>,
    room: Box<Room>,
    list: List,
}

/// Lists that are read while a [`Painter`] draws, and so cannot be part of it.
#[derive(Default)]
pub(super) struct Room {
    pub reach: Reach,
    slab: Vec<u32>,
}

impl Brushes {
    pub(super) fn draw_tile(&mut self, pass: &Binned, index: usize, tile: &mut Tile) -> Stats {
        let mut stats = Stats::default();
        let (area, mut list) = (pass.format.tile_area(index), std::mem::take(&mut self.list));
        let entries = list.join(pass.runs, index);
        for (plane, site) in tile.open(pass.format).iter_mut().zip(pass.format.antialias.sites()) {
            let (mut painter, room) = self.painter(pass, area, site, plane);
            painter.draw(room, entries);
            painter.shade_waiting();
            stats = stats + painter.stats;
        }
        self.list = list;
        stats
    }

    pub(super) fn painter<'a>(
        &'a mut self,
        &Binned { ref draws, runs, .. }: &'a Binned,
        area: Area,
        site: Site,
        plane: &'a mut Plane,
    ) -> (Painter<'a>, &'a mut Room) {
        let Self { visibility, queues, interpolants, room, .. } = self;
        if visibility.layers.is_empty() {
            visibility.add_layer(site.samples.len());
        }
        interpolants.begin(site);
        let (occlusion, stats) = (Occlusion::UNKNOWN, Stats::default());
        (Painter { draws, runs, area, site, plane, visibility, queues, interpolants, occlusion, stats }, room)
    }
}

/// One plane of one tile, being drawn.
pub(super) struct Painter<'a> {
    pub draws: &'a [Prepared<'a>],
    pub runs: Runs<'a>,
    pub area: Area,
    pub site: Site,
    pub plane: &'a mut Plane,
    pub visibility: &'a mut Visibility,
    pub queues: &'a mut Queues,
    pub interpolants: &'a mut Interpolants,
    occlusion: Occlusion,
    pub stats: Stats,
}

/// Some triangles of one draw, in their order of submission.
#[derive(Clone, Copy)]
struct Job<'a> {
    draw: usize,
    codes: &'a [u32],
    /// Whether triangles that were submitted after them may have been drawn already.
    overtaken: bool,
}

impl Painter<'_> {
    pub fn draw(&mut self, room: &mut Room, mut entries: Entries) {
        while let Some(&first) = entries.codes.first() {
            let index = Prepared::owner(self.draws, self.runs.id(first));
            let prepared = &self.draws[index];
            let own =
                entries.take(entries.codes.partition_point(|&code| self.runs.id(code) < prepared.ids.end));

            let earlier = self.visibility.waiting.last().map(|&(earlier, _)| earlier);
            if earlier.is_some_and(|earlier| {
                earlier != index && !(prepared.is_opaque() && self.draws[earlier].is_opaque())
            }) {
                self.shade_waiting();
            }
            if let Shading::Update(update) = &prepared.draw.shading {
                self.update(update);
            } else if own.codes.len() >= WORTH_ORDERING && Rules::favor_front_to_back(prepared, self.area) {
                self.draw_front_to_back(room, index, own);
            } else {
                self.run(&mut room.reach, Job { draw: index, codes: own.codes, overtaken: false });
            }
        }
    }

    fn draw_front_to_back(&mut self, room: &mut Room, draw: usize, entries: Entries) {
        for (number, slab) in slabs(entries).enumerate() {
            let hidden_from = self.occlusion.hides_all_from(self.plane);
            if slab.start >= hidden_from {
                break;
            }
            let codes = pick(entries, slab.start..slab.end.min(hidden_from), &mut room.slab);
            if !codes.is_empty() {
                self.run(&mut room.reach, Job { draw, codes, overtaken: number > 0 });
            }
        }
    }

    fn run(&mut self, reach: &mut Reach, job: Job) {
        match (self.site.samples, Rules::of(&self.draws[job.draw], self.area) == Rules::USUAL) {
            (&[a, b, c, d], true) => self.rasterize::<4, true>(reach, job, &[a, b, c, d]),
            (&[a, b, c, d], false) => self.rasterize::<4, false>(reach, job, &[a, b, c, d]),
            (_, true) => self.rasterize::<1, true>(reach, job, &[self.site.at]),
            (_, false) => self.rasterize::<1, false>(reach, job, &[self.site.at]),
        }
    }

    /// `USUAL` lets the compiler drop the tests for unusual rules.
    fn rasterize<const N: usize, const USUAL: bool>(
        &mut self,
        reach: &mut Reach,
        Job { draw: index, codes, overtaken }: Job,
        samples: &[Offset; N],
    ) {
        vectorized!(simd => {
            let prepared = &self.draws[index];
            let rules = if USUAL { Rules::USUAL } else { Rules::of(prepared, self.area) };
            let shaded = !matches!(prepared.draw.shading, Shading::DepthOnly);
            let (scissor, mut triangles) = (prepared.scissor.intersect(self.area), Collector::default());
            for codes in codes.chunks(GROUP) {
                let ids = self.runs.collect(codes, prepared, &mut triangles);
                let ids = if shaded { ids } else { [NOBODY; GROUP] };
                let setup = Setup::new(triangles.group(simd), scissor, samples, &prepared.draw.state);
                let mut live = setup.live & mask32x16::from_bitmask(simd, (1 << codes.len()) - 1);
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
                    contest.replace(visits, USUAL && overtaken, &mut self.plane.depths, self.visibility);
                }
                self.stats.samples_covered += contest.covered.reduce_sum() as u64;
                self.stats.samples_passed += contest.passed.reduce_sum() as u64;
                self.occlusion.note(setup.blocks, live);
            }
        });
    }
}
