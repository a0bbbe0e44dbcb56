//! Stage 5: draw a tile, shading as late as possible.
//!
//! Rasterizing writes only depth and the primitive's number, into a *visibility buffer*. When the tile is
//! finished each sample is shaded once, for the primitive that won it, however many were drawn there.
//!
//! Blending and discarding need what lies behind. Such draws use the same buffer, but whenever one is about
//! to cover a sample that is still waiting, everything that waits is shaded first.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};

use super::{
    Binned, Shading,
    area::Area,
    bin::Bins,
    coverage::Coverage,
    draw::Prepared,
    group::{Collector, GROUP, lanes},
    interpolate::Interpolants,
    setup::Setup,
    tile::{BLOCK, BLOCKS, Block, Plane, Tile},
};
use crate::{
    DepthTest, DrawState, Stats,
    antialias::{Offset, Site},
    inline,
    simd::vectorized,
};

/// The number held by a sample that is not waiting to be shaded.
pub const NOBODY: u32 = u32::MAX;

/// What a draw's samples must pass, and what they leave behind.
#[derive(Clone, Copy, PartialEq)]
struct Rules {
    depth_test: DepthTest,
    depth_write: bool,
    in_order: bool,
    /// Whether the scissor, or the frame's edge, cuts through a block.
    ragged: bool,
}

impl Rules {
    const USUAL: Self =
        Self { depth_test: DepthTest::Less, depth_write: true, in_order: false, ragged: false };

    #[inline(always)]
    fn of(prepared: &Prepared, tile: Area) -> Self {
        let DrawState { depth_test, depth_write, .. } = prepared.draw.state;
        let Area { left, top, right, bottom } = prepared.scissor.intersect(tile);
        let ragged = (left | top | right | bottom) % BLOCK as i32 != 0;
        Self { depth_test, depth_write, in_order: prepared.in_order(), ragged }
    }
}

/// One thread's working memory.
pub struct Visibility {
    /// The primitive that each sample shows, by block and then sample. All `NOBODY` between tiles.
    pub(super) ids: Box<[Block<u32>; 4 * BLOCKS]>,
    /// The depths of waiting samples that may yet be discarded.
    pub(super) tentative_depths: Box<[Block<f32>; 4 * BLOCKS]>,
    /// The draws that have samples waiting, and the pixels that those lie in.
    pub(super) waiting: Vec<(usize, Area)>,
    pub(super) interpolants: Box<Interpolants>,
}

impl Default for Visibility {
    fn default() -> Self {
        Self {
            ids: Box::new([Block([NOBODY; 16]); 4 * BLOCKS]),
            tentative_depths: Box::new([Block([0.0; 16]); 4 * BLOCKS]),
            waiting: Vec::new(),
            interpolants: Box::default(),
        }
    }
}

impl Visibility {
    pub(super) fn draw_tile(&mut self, pass: &Binned, index: usize, tile: &mut Tile) -> Stats {
        let mut stats = Stats::default();
        if pass.misses(index) {
            return stats;
        }
        let area = pass.format.tile_area(index);
        for (plane, site) in tile.open(pass.format).iter_mut().zip(pass.format.antialias.sites()) {
            let mut painter =
                Painter { draws: &pass.draws, area, site, plane, buffer: self, stats: &mut stats };
            pass.bins.iter().for_each(|bins| painter.draw(bins, &bins.tiles[index]));
            painter.shade_waiting();
        }
        stats
    }
}

/// One plane of one tile, being drawn.
pub(super) struct Painter<'a> {
    pub draws: &'a [Prepared<'a>],
    pub area: Area,
    pub site: Site,
    pub plane: &'a mut Plane,
    pub buffer: &'a mut Visibility,
    pub stats: &'a mut Stats,
}

impl Painter<'_> {
    pub fn draw(&mut self, bins: &Bins, mut entries: &[u32]) {
        while let Some(&first) = entries.first() {
            let index = Prepared::owner(self.draws, bins.id(first));
            let prepared = &self.draws[index];
            let own;
            (own, entries) =
                entries.split_at(entries.partition_point(|&entry| bins.id(entry) < prepared.ids.end));

            let earlier = self.buffer.waiting.last().map(|&(earlier, _)| earlier);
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
                (&[a, b, c, d], true) => self.rasterize::<4, true>(index, bins, own, &[a, b, c, d]),
                (&[a, b, c, d], false) => self.rasterize::<4, false>(index, bins, own, &[a, b, c, d]),
                (_, true) => self.rasterize::<1, true>(index, bins, own, &[self.site.at]),
                (_, false) => self.rasterize::<1, false>(index, bins, own, &[self.site.at]),
            }
        }
    }

    /// Rasterizes some triangles of one draw. `USUAL` lets the compiler drop the tests for unusual rules.
    fn rasterize<const N: usize, const USUAL: bool>(
        &mut self,
        index: usize,
        bins: &Bins,
        entries: &[u32],
        samples: &[Offset; N],
    ) {
        vectorized!(simd => {
            let prepared = &self.draws[index];
            let rules = if USUAL { Rules::USUAL } else { Rules::of(prepared, self.area) };
            let shaded = !matches!(prepared.draw.shading, Shading::DepthOnly);
            let scissor = prepared.scissor.intersect(self.area);
            let (mut triangles, mut touched) = (Collector::default(), Area::NOTHING);
            let mut counts = [i32x16::splat(simd, 0); 2];
            for entries in entries.chunks(GROUP) {
                let ids = bins.collect(entries, prepared, &mut triangles);
                let setup = Setup::new(triangles.group(simd), scissor, samples, &prepared.draw.state);
                for i in lanes(setup.live & ((1 << entries.len()) - 1)) {
                    let coverage = setup.get(i);
                    if rules.in_order && self.buffer.any_waiting(simd, &coverage) {
                        self.wait(index, std::mem::replace(&mut touched, Area::NOTHING));
                        self.shade_waiting();
                    }
                    touched = touched.union(coverage.pixels);
                    self.mark(&coverage, u32x16::splat(simd, if shaded { ids[i] } else { NOBODY }), rules, &mut counts);
                }
                let [covered, passed] = std::mem::replace(&mut counts, [i32x16::splat(simd, 0); 2]);
                self.stats.samples_covered += covered.reduce_sum() as u64;
                self.stats.samples_passed += passed.reduce_sum() as u64;
            }
            self.wait(index, if shaded { touched } else { Area::NOTHING });
        });
    }

    /// The z-buffer algorithm: where a triangle is nearer than what is there, store its depth and its number.
    #[inline(always)]
    fn mark<S: Simd, const N: usize>(
        &mut self,
        coverage: &Coverage<N>,
        id: u32x16<S>,
        rules: Rules,
        [covered, passed]: &mut [i32x16<S>; 2],
    ) {
        let (simd, depths) = (id.simd, &mut self.plane.depths[..BLOCKS * N]);
        let Visibility { ids, tentative_depths, .. } = self.buffer;
        coverage.walk(
            simd,
            rules.ragged,
            inline!(|at, inside, depth| {
                let visible = inside & rules.depth_test.passes(depth, f32x16::load_array(simd, depths[at].0));
                // As a number, a mask is −1 where it is set.
                *covered -= inside.to_vector();
                *passed -= visible.to_vector();
                if rules == Rules::USUAL {
                    // The same as the next branch, but that becomes a masked store, which is slow with AVX2.
                    let new = visible.select(depth, f32x16::splat(simd, f32::INFINITY));
                    new.min(f32x16::load_array(simd, depths[at].0)).store_array(&mut depths[at].0);
                } else if rules.depth_write {
                    let stored = if rules.in_order { &mut tentative_depths[at].0 } else { &mut depths[at].0 };
                    visible.select(depth, f32x16::load_array(simd, *stored)).store_array(stored);
                }
                visible.select(id, u32x16::load_array(simd, ids[at].0)).store_array(&mut ids[at].0);
            }),
        );
    }

    /// Notes that a draw may have samples waiting in `pixels`.
    fn wait(&mut self, index: usize, pixels: Area) {
        match self.buffer.waiting.last_mut() {
            Some((last, area)) if *last == index => *area = area.union(pixels),
            _ if pixels.is_empty() => {}
            _ => self.buffer.waiting.push((index, pixels)),
        }
    }
}

impl Visibility {
    #[inline(always)]
    fn any_waiting<S: Simd, const N: usize>(&self, simd: S, coverage: &Coverage<N>) -> bool {
        let mut found = mask32x16::splat(simd, false);
        coverage.walk(
            simd,
            false,
            inline!(|at, inside, _| {
                found |= inside & !u32x16::load_array(simd, self.ids[at].0).simd_eq(NOBODY);
            }),
        );
        found.any_true()
    }
}
