//! Stage 6: turn the visibility buffer into batches of fragments, and run the draws' shaders on them.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::{
    Shading,
    area::Area,
    draw::{Prepared, StripShader},
    paint::Painter,
    target::Target,
    tile::{BLOCK, BLOCKS, STRIPS, block_at},
    visibility::Layer,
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
        let tentative = (*in_order && state.depth_write).then_some(&depths[..]);
        let (list, own, mut len, mut fragments) = (&mut *self.slots, prepared.ids.clone(), 0, 0);
        for row in blocks.rows() {
            for column in blocks.columns() {
                let block = block_at(column, row);
                // A fragment that was kept since these were rasterized may have hidden them.
                let mut wanted = [mask32x16::splat(simd, true); N];
                if let Some(depths) = tentative {
                    for (at, wanted) in (block * N..).zip(&mut wanted) {
                        let (new, stored) = (depths[at].0, self.plane.depths[at].0);
                        *wanted = state
                            .depth_test
                            .passes(f32x16::load_array(simd, new), f32x16::load_array(simd, stored));
                    }
                }
                len = list.take(simd, len, block, &mut ids.as_chunks_mut().0[block], own.clone(), wanted);
            }
            let ready = if row + 1 == blocks.bottom { len } else { len / 4 * 4 };
            for (slots, shown) in list.slots[..ready].chunks_mut(4).zip(list.shown[..ready].chunks(4)) {
                fragments += slots.iter().map(|slot| slot.fragments::<N>()).sum::<u32>();
                interpolants.load(simd, slots, shown, prepared);
                shade(interpolants, &mut Target::new(self.plane, slots, tentative));
            }
            list.keep(ready..len);
            len -= ready;
        }
        self.stats.fragments_shaded += u64::from(fragments);
    }

    /// Runs a [`Pass::update`](crate::Pass::update) over the plane.
    pub fn update(&mut self, update: &StripShader) {
        let (width, height) = (self.area.columns().len(), self.area.rows().len());
        let (samples, channels) = (self.plane.samples, self.plane.channels);
        for strip in (0..STRIPS).filter(|strip| strip % 4 * 16 < width && strip / 4 * BLOCK < height) {
            let positions = self.interpolants.sites.of_strip(strip);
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
