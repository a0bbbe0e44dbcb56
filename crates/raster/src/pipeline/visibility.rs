//! Stage 5: draw a tile, shading as late as possible.
//!
//! Rasterizing writes only depth and the primitive's number, into a *visibility buffer*. When the tile is
//! finished each sample is shaded once, for the primitive that won it, however many were drawn there.
//!
//! Blending and discarding need what lies behind. Such draws use the same buffer, but whenever one is about
//! to cover a sample that is still waiting, everything that waits is shaded first.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::{
    Binned, Shading,
    area::Area,
    assemble::Spread,
    bin::Bins,
    coverage::Coverage,
    draw::{Prepared, StripShader},
    interpolate::{Interpolants, strip_positions},
    target::{Slot, Target},
    tile::{BLOCK, BLOCKS, BLOCKS_ACROSS, Block, Plane, STRIPS, Tile},
};
use crate::{
    Stats,
    antialias::{Offset, Site},
    simd::vectorized,
};

/// The number held by a sample that is not waiting to be shaded.
const NOBODY: u32 = u32::MAX;

/// One thread's working memory.
pub struct Visibility {
    /// The primitive that each sample shows, by block and then sample. All `NOBODY` between tiles.
    ids: Vec<Block<u32>>,
    /// The depths of waiting samples that may yet be discarded.
    tentative_depths: Vec<Block<f32>>,
    /// The draws that have samples waiting, and the pixels that those lie in.
    waiting: Vec<(usize, Area)>,
    interpolants: Box<Interpolants>,
}

impl Default for Visibility {
    fn default() -> Self {
        Self {
            ids: vec![Block([NOBODY; 16]); 4 * BLOCKS],
            tentative_depths: vec![Block([0.0; 16]); 4 * BLOCKS],
            waiting: Vec::new(),
            interpolants: Box::default(),
        }
    }
}

impl Visibility {
    pub(super) fn draw_tile(&mut self, pass: &Binned, index: usize, tile: &mut Tile) -> Stats {
        let mut stats = Stats::default();
        if pass.bins.iter().all(|bins| bins.tiles[index].is_empty()) {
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
                earlier != index && (prepared.in_order() || self.draws[earlier].in_order())
            }) {
                self.shade_waiting();
            }
            match (&prepared.draw.shading, self.site.samples) {
                (Shading::Update(update), _) => self.update(update),
                (_, &[a, b, c, d]) => {
                    vectorized!(simd => self.rasterize(simd, index, bins, own, &[a, b, c, d]))
                }
                (_, _) => vectorized!(simd => self.rasterize(simd, index, bins, own, &[self.site.at])),
            }
        }
    }

    /// Rasterizes some triangles of one draw.
    #[inline(always)]
    fn rasterize<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        index: usize,
        bins: &Bins,
        entries: &[u32],
        samples: &[Offset; N],
    ) {
        let prepared = &self.draws[index];
        let (state, in_order) = (prepared.draw.state, prepared.in_order());
        let shaded = !matches!(prepared.draw.shading, Shading::DepthOnly);
        let (scissor, spread) = (prepared.scissor.intersect(self.area), Spread::of(samples));
        let (mut touched, mut covered, mut passed) = (Area::NOTHING, 0, 0);
        for &entry in entries {
            let triangle = bins.triangle(entry, prepared);
            let pixels = triangle.pixels(spread).intersect(scissor);
            let Some(coverage) = Coverage::new(triangle, pixels, samples, &state) else { continue };
            if pixels.right - pixels.left + pixels.bottom - pixels.top > 32 && coverage.misses() {
                continue;
            }
            if in_order && self.buffer.any_waiting(simd, &coverage) {
                self.wait(index, std::mem::replace(&mut touched, Area::NOTHING));
                self.shade_waiting();
            }
            touched = touched.union(pixels);

            let id = u32x16::splat(simd, bins.id(entry));
            let depths = &mut self.plane.depths[..BLOCKS * N];
            let (ids, tentative) =
                (&mut self.buffer.ids[..BLOCKS * N], &mut self.buffer.tentative_depths[..BLOCKS * N]);
            coverage.walk(
                simd,
                #[inline(always)]
                |at, inside, depth| {
                    let visible =
                        inside & state.depth_test.passes(depth, f32x16::load_array(simd, depths[at].0));
                    covered += u64::from(inside.to_bitmask().count_ones());
                    passed += u64::from(visible.to_bitmask().count_ones());
                    if state.depth_write {
                        let stored = &mut if in_order { &mut tentative[at] } else { &mut depths[at] }.0;
                        visible.select(depth, f32x16::load_array(simd, *stored)).store_array(stored);
                    }
                    if shaded {
                        visible.select(id, u32x16::load_array(simd, ids[at].0)).store_array(&mut ids[at].0);
                    }
                },
            );
        }
        self.stats.samples_covered += covered;
        self.stats.samples_passed += passed;
        self.wait(index, touched);
    }

    /// Notes that a draw may have samples waiting in `pixels`.
    fn wait(&mut self, index: usize, pixels: Area) {
        match self.buffer.waiting.last_mut() {
            Some((last, area)) if *last == index => *area = area.union(pixels),
            _ if pixels.is_empty() => {}
            _ => self.buffer.waiting.push((index, pixels)),
        }
    }

    /// Shades every waiting sample, draw by draw.
    #[inline(never)]
    pub fn shade_waiting(&mut self) {
        for i in 0..self.buffer.waiting.len() {
            let (index, pixels) = self.buffer.waiting[i];
            let (prepared, blocks) = (&self.draws[index], pixels.coarsen(BLOCK));
            match self.site.samples.len() {
                4 => vectorized!(simd => self.shade::<_, 4>(simd, prepared, blocks)),
                _ => vectorized!(simd => self.shade::<_, 1>(simd, prepared, blocks)),
            }
        }
        self.buffer.waiting.clear();
    }

    /// Finds one draw's samples in `blocks`, and shades them four blocks at a time.
    #[inline(always)]
    fn shade<S: Simd, const N: usize>(&mut self, simd: S, prepared: &Prepared, blocks: Area) {
        let Shading::Fragments { shade, in_order } = &prepared.draw.shading else { return };
        let Visibility { ids, tentative_depths, interpolants, .. } = &mut *self.buffer;
        let tentative_depths =
            (*in_order && prepared.draw.state.depth_write).then_some(&tentative_depths[..]);
        let mut target = Target::new(self.plane, tentative_depths);
        interpolants.begin(prepared, self.area, self.site.at);
        for row in blocks.rows() {
            for column in blocks.columns() {
                let block = (row as usize % BLOCKS_ACROSS) * BLOCKS_ACROSS + column as usize % BLOCKS_ACROSS;
                let mut samples = Samples::<S, N>::take(simd, &mut ids[block * N..][..N], prepared);
                while let Some((shown, masks)) = samples.next_layer() {
                    let slot = Slot { block, masks };
                    self.stats.fragments_shaded += u64::from(slot.pixels().count_ones());
                    interpolants.gather(simd, target.len(), prepared, slot, shown);
                    if target.push(slot) {
                        shade(interpolants, &mut target);
                        target.empty();
                    }
                }
            }
        }
        if target.len() > 0 {
            interpolants.pad(target.len());
            shade(interpolants, &mut target);
        }
    }

    /// Runs a [`Pass::update`](crate::Pass::update) over the plane.
    fn update(&mut self, update: &StripShader) {
        let (width, height) = (self.area.columns().len(), self.area.rows().len());
        let (samples, channels) = (self.plane.samples, self.plane.channels);
        for strip in (0..STRIPS).filter(|strip| strip % 4 * 16 < width && strip / 4 * BLOCK < height) {
            let positions = strip_positions(self.area, self.site.at, strip);
            let alike: [bool; 4] = std::array::from_fn(|sample| {
                (1..samples).contains(&sample)
                    && self.plane.strip(strip, sample) == self.plane.strip(strip, 0)
            });
            for (sample, &like_first) in alike[..samples].iter().enumerate() {
                if like_first {
                    let first = strip * samples * channels;
                    self.plane.colors.copy_within(first..first + channels, first + sample * channels);
                } else {
                    update(self.plane.strip_mut(strip, sample), &positions);
                }
            }
        }
    }
}

impl Visibility {
    #[inline(always)]
    fn any_waiting<S: Simd, const N: usize>(&self, simd: S, coverage: &Coverage<N>) -> bool {
        let mut found = mask32x16::splat(simd, false);
        coverage.walk(
            simd,
            #[inline(always)]
            |at, inside, _| {
                found |= inside & !u32x16::load_array(simd, self.ids[at].0).simd_eq(NOBODY);
            },
        );
        found.any_true()
    }
}

/// The samples of one block that show one draw and are not yet shaded.
struct Samples<S: Simd, const N: usize> {
    ids: [u32x16<S>; N],
    left: [mask32x16<S>; N],
}

impl<S: Simd, const N: usize> Samples<S, N> {
    /// Takes them out of the visibility buffer.
    #[inline(always)]
    fn take(simd: S, stored: &mut [Block<u32>], prepared: &Prepared) -> Self {
        let nobody = u32x16::splat(simd, NOBODY);
        let mut samples = Self { ids: [nobody; N], left: [mask32x16::splat(simd, false); N] };
        for (s, stored) in stored.iter_mut().enumerate() {
            let ids = u32x16::load_array(simd, stored.0);
            let own = (ids - prepared.ids.start).simd_lt(prepared.ids.end - prepared.ids.start);
            own.select(nobody, ids).store_array(&mut stored.0);
            (samples.ids[s], samples.left[s]) = (ids, own);
        }
        samples
    }

    /// Picks one primitive in each pixel, and returns those with the samples that show them. Under MSAA a
    /// pixel may show up to four, and so appear in as many layers.
    #[inline(always)]
    fn next_layer(&mut self) -> Option<(u32x16<S>, [u16; 4])> {
        let (mut shown, mut any) = (self.ids[0], self.left[0]);
        for s in 1..N {
            shown = any.select(shown, self.ids[s]);
            any |= self.left[s];
        }
        if any.all_false() {
            return None;
        }
        let mut masks = [0; 4];
        for (s, mask) in masks[..N].iter_mut().enumerate() {
            let same = self.left[s] & self.ids[s].simd_eq(shown);
            *mask = same.to_bitmask() as u16;
            self.left[s] &= !same;
        }
        Some((shown, masks))
    }
}
