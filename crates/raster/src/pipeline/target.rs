//! Stage 8: put a batch's results into the samples that they belong to.

use fearless_simd::{f32x16, mask32x16, prelude::*};

use super::{
    slots::Slot,
    tile::{Block, Plane},
};
use crate::{
    Channels,
    channels::{assemble, scatter},
    inline,
    lanes::{Row, Rows},
    simd::{only_caller, overwrite, vectorized},
};

/// The samples that a batch is shaded for.
pub struct Target<'a> {
    plane: &'a mut Plane,
    /// Depths that are to be stored once it is known which fragments are kept.
    tentative_depths: Option<&'a [Block<f32>]>,
    slots: &'a mut [Slot],
    /// How many of each pixel's samples take colours.
    samples: usize,
    /// If present, this is given the arguments of [`Self::receive`], for the pixel inspector.
    pub(super) witness: Option<(Vec<Row>, Vec<Row>)>,
}

impl<'a> Target<'a> {
    #[inline(always)]
    pub(super) fn new(
        plane: &'a mut Plane,
        slots: &'a mut [Slot],
        tentative_depths: Option<&'a [Block<f32>]>,
    ) -> Self {
        Self { samples: plane.samples, plane, tentative_depths, slots, witness: None }
    }

    /// Takes note of the shader's result, and drops the fragments whose lane in `kept` is zero.
    /// With no such row, all are kept.
    #[inline(always)]
    pub fn receive(&mut self, result: &[Row], kept: &[Row]) {
        if let Some(witness) = &mut self.witness {
            *witness = (result.to_vec(), kept.to_vec());
        }
        if let [kept] = kept {
            self.discard(kept);
        }
    }

    fn discard(&mut self, kept: &Row) {
        vectorized!(simd => for (quarter, slot) in self.slots.iter_mut().enumerate() {
            let kept = f32x16::load_array_ref(simd, kept.quarter(quarter)).simd_gt(0.0).to_bitmask();
            slot.masks &= kept | kept << 16 | kept << 32 | kept << 48;
        });
    }

    /// Lets `shade` discard fragments, but not store any colour.
    pub fn rehearse(&mut self, shade: impl FnOnce(&mut Self)) {
        let samples = std::mem::take(&mut self.samples);
        shade(self);
        self.samples = samples;
    }

    /// Stores `rows` in the samples that the fragments cover.
    pub fn write<R: Rows>(&mut self, rows: &R) {
        vectorized!(simd => self.each_block::<_, R>(simd, inline!(|quarter, block, covered, strip| {
            for (stored, row) in strip.iter_mut().zip(rows.as_ref()) {
                overwrite(stored.quarter_mut(block), covered, f32x16::load_array_ref(simd, row.quarter(quarter)));
            }
        })));
        self.write_depths();
    }

    /// Stores `mix((lane, behind))` in the samples that the fragments cover.
    pub fn blend<P: Channels>(&mut self, mix: impl Fn((usize, P)) -> P) {
        vectorized!(simd => {
            let call = only_caller();
            self.each_block::<_, P::Rows>(simd, inline!(|quarter, block, covered, strip| {
                let mut mixed = P::Rows::ZERO_QUARTER;
                for i in 0..16 {
                    let behind = assemble(inline!(|channel| strip[channel].quarter(block)[i]));
                    let pixel = call(&mix, (quarter % 4 * 16 + i, behind));
                    scatter(pixel, inline!(|channel, value| mixed.as_mut()[channel][i] = value));
                }
                for (stored, mixed) in strip.iter_mut().zip(mixed.as_mut()) {
                    overwrite(stored.quarter_mut(block), covered, f32x16::load_array_ref(simd, mixed));
                }
            }));
        });
        self.write_depths();
    }

    /// Calls `visit(quarter, block, covered, the strip that holds the block)` for each slot and sample.
    /// Knowing the pixel's rows `R` lets the loops over them be unrolled.
    #[inline(always)]
    fn each_block<S: Simd, R: Rows>(
        &mut self,
        simd: S,
        mut visit: impl FnMut(usize, usize, mask32x16<S>, &mut [Row]),
    ) {
        let (plane, slots) = (&mut *self.plane, &*self.slots);
        for sample in 0..self.samples {
            for (quarter, slot) in slots.iter().enumerate() {
                let strip = &mut plane.strip_mut(slot.block / 4, sample)[..R::LEN];
                visit(quarter, slot.block, slot.covered(simd, sample), strip);
            }
        }
    }

    #[inline]
    fn write_depths(&mut self) {
        let Some(depths) = self.tentative_depths else { return };
        vectorized!(simd => for slot in &*self.slots {
            for sample in 0..self.plane.samples {
                let at = slot.block * self.plane.samples + sample;
                let depth = f32x16::load_array_ref(simd, &depths[at].0);
                overwrite(&mut self.plane.depths[at].0, slot.covered(simd, sample), depth);
            }
        });
    }
}
