//! Stage 8: put a batch's results into the samples that they belong to.

use fearless_simd::{f32x16, mask32x16, prelude::*};

use super::{
    queue::Slot,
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
        vectorized!(simd => for slot in &mut *self.slots {
            let kept = slot.unpack(simd, kept).simd_gt(0.0).to_bitmask();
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
        vectorized!(simd => self.each_block::<_, R, R>(simd, rows, inline!(|new, block, covered, strip| {
            for (stored, new) in strip.iter_mut().zip(new) {
                overwrite(stored.quarter_mut(block), covered, f32x16::load_array_ref(simd, new));
            }
        })));
        self.write_depths();
    }

    /// Stores `mix((new, behind))` in the samples that the fragments cover.
    pub fn blend<T: Channels, P: Channels>(&mut self, rows: &T::Rows, mix: impl Fn((T, P)) -> P) {
        vectorized!(simd => {
            let call = only_caller();
            self.each_block::<_, _, P::Rows>(simd, rows, inline!(|new, block, covered, strip| {
                let mut mixed = P::Rows::ZERO_QUARTER;
                #[allow(clippy::needless_range_loop, reason = "`i` counts along each channel, not over the channels")]
                for i in 0..16 {
                    let behind = assemble(inline!(|channel| strip[channel].quarter(block)[i]));
                    let pixel = call(&mix, (assemble(inline!(|channel| new[channel][i])), behind));
                    scatter(pixel, inline!(|channel, value| mixed.as_mut()[channel][i] = value));
                }
                for (stored, mixed) in strip.iter_mut().zip(mixed.as_mut()) {
                    overwrite(stored.quarter_mut(block), covered, f32x16::load_array_ref(simd, mixed));
                }
            }));
        });
        self.write_depths();
    }

    /// Calls `visit(the block's part of rows, block, covered, the strip that holds it)` for each slot and sample.
    /// Knowing the pixel's rows `P` lets the loops over them be unrolled.
    #[inline(always)]
    fn each_block<S: Simd, R: Rows, P: Rows>(
        &mut self,
        simd: S,
        rows: &R,
        mut visit: impl FnMut(&[[f32; 16]], usize, mask32x16<S>, &mut [Row]),
    ) {
        let plane = &mut *self.plane;
        for slot in &*self.slots {
            let mut new = R::ZERO_QUARTER;
            for (new, row) in new.as_mut().iter_mut().zip(rows.as_ref()) {
                slot.unpack(simd, row).store_array(new);
            }
            for sample in 0..self.samples {
                let strip = &mut plane.strip_mut(slot.block / 4, sample)[..P::LEN];
                if slot.covers_all(sample) {
                    // With a constant mask the compiler leaves out the choosing.
                    visit(new.as_mut(), slot.block, mask32x16::splat(simd, true), strip);
                } else {
                    visit(new.as_mut(), slot.block, slot.covered(simd, sample), strip);
                }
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
