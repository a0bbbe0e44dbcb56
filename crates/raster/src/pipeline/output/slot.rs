//! The way back from a batch's lanes to the pixels of a block.

use fearless_simd::{f32x16, mask32x16, prelude::*};

use crate::{
    pipeline::tile::FULL_BLOCK,
    wide::{LANES, Row},
};

/// Where some neighbouring lanes of a batch go: the fragments of one block.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub masks: u64,
    pub block: usize,
    pub pixels: u16,
    pub first_lane: u8,
}

impl Slot {
    /// The pixels in which `sample` is to be written.
    #[inline(always)]
    pub fn covered<S: Simd>(self, simd: S, sample: usize) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.masks >> (16 * sample))
    }

    /// Moves this slot's lanes of `row` back to their fragments in the block.
    #[inline(always)]
    pub fn unpack<S: Simd>(self, simd: S, row: &Row) -> f32x16<S> {
        let first = usize::from(self.first_lane);
        let start = first.min(LANES - 16);
        let values = f32x16::from_slice(simd, &row.0[start..start + 16]);
        if self.pixels == FULL_BLOCK {
            return values;
        }
        let from_first =
            values.compress(mask32x16::from_bitmask(simd, u64::from(FULL_BLOCK) << (first - start)));
        from_first.expand(mask32x16::from_bitmask(simd, self.pixels.into()))
    }
}
