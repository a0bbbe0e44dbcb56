//! Stage 6: turn the visibility buffer into batches of fragments, and run the draws' shaders on them.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::{
    Shading,
    area::Area,
    draw::{Prepared, StripShader},
    interpolate::strip_positions,
    paint::Painter,
    target::{Slot, Target},
    tile::{BLOCK, BLOCKS, Block, STRIPS, block_at},
    visibility::{Layer, NOBODY},
};
use crate::{inline, lanes::Row, simd::vectorized};

impl Painter<'_> {
    /// Shades every waiting sample, draw by draw.
    #[inline(never)]
    pub fn shade_waiting(&mut self) {
        for i in 0..self.visibility.waiting.len() {
            let (index, blocks) = self.visibility.waiting[i];
            let prepared = &self.draws[index];
            for layer in 0..=self.visibility.deepest {
                match self.site.samples.len() {
                    4 => vectorized!(simd => self.shade::<_, 4>(simd, prepared, layer, blocks)),
                    _ => vectorized!(simd => self.shade::<_, 1>(simd, prepared, layer, blocks)),
                }
            }
        }
        self.visibility.waiting.clear();
        self.visibility.deepest = 0;
    }

    /// Finds one draw's samples in `blocks` of one layer, and shades them four blocks at a time.
    #[inline(always)]
    fn shade<S: Simd, const N: usize>(&mut self, simd: S, prepared: &Prepared, layer: usize, blocks: Area) {
        let Shading::Fragments { shade, in_order, .. } = &prepared.draw.shading else { return };
        let (Layer { ids, depths }, interpolants) =
            (&mut self.visibility.layers[layer], &mut *self.interpolants);
        let (ids, state) = (&mut ids[..BLOCKS * N], &prepared.draw.state);
        let mut target = Target::new(self.plane, (*in_order && state.depth_write).then_some(depths));
        let mut fragments = 0;
        for row in blocks.rows() {
            for column in blocks.columns() {
                let block = block_at(column, row);
                let mut samples = Samples::<S, N>::take(simd, &mut ids[block * N..][..N], prepared);
                for (sample, left) in samples.left.iter_mut().enumerate() {
                    *left &= target.still_passes(simd, state.depth_test, block * N + sample);
                }
                while let Some((shown, live, masks)) = samples.next_primitives() {
                    let slot = Slot { block, masks };
                    fragments += live.to_bitmask().count_ones();
                    interpolants.gather(target.len(), block, live, shown);
                    if target.push(slot) {
                        interpolants.finish(simd, 4, prepared);
                        shade(interpolants, &mut target);
                        target.empty();
                    }
                }
            }
        }
        if target.len() > 0 {
            interpolants.finish(simd, target.len(), prepared);
            shade(interpolants, &mut target);
        }
        self.stats.fragments_shaded += u64::from(fragments);
    }

    /// Runs a [`Pass::update`](crate::Pass::update) over the plane.
    pub fn update(&mut self, update: &StripShader) {
        let (width, height) = (self.area.columns().len(), self.area.rows().len());
        let (samples, channels) = (self.plane.samples, self.plane.channels);
        for strip in (0..STRIPS).filter(|strip| strip % 4 * 16 < width && strip / 4 * BLOCK < height) {
            let positions = strip_positions(self.area, self.site.at, strip);
            let alike: [bool; 4] = std::array::from_fn(|sample| {
                (1..samples).contains(&sample)
                    && same_bits(self.plane.strip(strip, sample), self.plane.strip(strip, 0))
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

fn same_bits(a: &[Row], b: &[Row]) -> bool {
    vectorized!(simd => a.iter().zip(b).all(inline!(|(a, b)| {
        let mut differences = u32x16::splat(simd, 0);
        for quarter in 0..4 {
            let (a, b) = (f32x16::load_array_ref(simd, a.quarter(quarter)), f32x16::load_array_ref(simd, b.quarter(quarter)));
            differences |= a.bitcast::<u32x16<_>>() ^ b.bitcast::<u32x16<_>>();
        }
        differences.simd_eq(0).all_true()
    })))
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

    /// Picks one primitive in each pixel, and returns those, the pixels that have one, and the samples that show them. Under MSAA a
    /// pixel may show up to four, and so appear as many times.
    #[inline(always)]
    fn next_primitives(&mut self) -> Option<(u32x16<S>, mask32x16<S>, u64)> {
        let (mut shown, mut any) = (self.ids[0], self.left[0]);
        for s in 1..N {
            shown = any.select(shown, self.ids[s]);
            any |= self.left[s];
        }
        if any.all_false() {
            return None;
        }
        let mut masks = 0;
        for s in 0..N {
            let same = self.left[s] & self.ids[s].simd_eq(shown);
            masks |= same.to_bitmask() << (16 * s);
            self.left[s] &= !same;
        }
        Some((shown, any, masks))
    }
}
