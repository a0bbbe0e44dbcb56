//! Stage 6a: list the blocks of the visibility buffer that show one draw.
//!
//! Any four of them make a batch, so empty blocks cost the shader nothing.

use std::ops::Range;

use fearless_simd::{mask32x16, prelude::*, u32x16};

use super::{
    tile::{BLOCKS_ACROSS, Block},
    visibility::{NOBODY, is_somebody, signed},
};

/// A row of blocks, each up to four times, after three left from the row before, and one spare.
const ROOM: usize = 4 * BLOCKS_ACROSS + 4;

/// Where one quarter of a batch goes.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub block: usize,
    /// For each sample, 16 bits that say which pixels of the block are to be written.
    pub masks: u64,
}

impl Slot {
    /// The pixels in which `sample` is to be written.
    #[inline(always)]
    pub fn covered<S: Simd>(self, simd: S, sample: usize) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.masks >> (16 * sample))
    }

    /// How many pixels have any of their `N` samples written.
    #[inline(always)]
    pub fn fragments<const N: usize>(self) -> u32 {
        (0..N).fold(0, |any, sample| any | (self.masks >> (16 * sample)) as u16).count_ones()
    }
}

/// Blocks that wait for a place in a batch.
pub struct Slots {
    pub slots: [Slot; ROOM],
    /// For each, the primitive to shade in each pixel, or [`NOBODY`].
    pub shown: [Block<u32>; ROOM],
}

impl Default for Slots {
    fn default() -> Self {
        Self { slots: [Slot::default(); _], shown: [Block([NOBODY; 16]); _] }
    }
}

impl Slots {
    /// Takes the primitives `own` out of one block's `N` samples, and lists the block after the first `len`
    /// if any is `wanted`. Returns the new length.
    ///
    /// Under MSAA a pixel may show up to four primitives, and its block is listed once for each.
    #[inline(always)]
    pub fn take<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        mut len: usize,
        block: usize,
        stored: &mut [Block<u32>; N],
        own: Range<u32>,
        wanted: [mask32x16<S>; N],
    ) -> usize {
        let nobody = u32x16::splat(simd, NOBODY);
        let mut left = [nobody; N];
        for s in 0..N {
            let ids = u32x16::load_array(simd, stored[s].0);
            let is_own = signed(ids).simd_gt(own.start as i32 - 1) & signed(ids).simd_lt(own.end as i32);
            is_own.select(nobody, ids).store_array(&mut stored[s].0);
            left[s] = (is_own & wanted[s]).select(ids, nobody);
        }
        loop {
            // NOBODY is the largest number.
            let (mut shown, mut masks) = (nobody, 0);
            for ids in left {
                shown = shown.min(ids);
            }
            let mut later = nobody;
            for (s, ids) in left.iter_mut().enumerate() {
                let same = ids.simd_eq(shown);
                masks |= (same & is_somebody(*ids)).to_bitmask() << (16 * s);
                *ids = same.select(nobody, *ids);
                later &= *ids;
            }
            // Writing an empty block too, for the next to overwrite, spares a branch that is hard to foresee.
            self.slots[len] = Slot { block, masks };
            shown.store_array(&mut self.shown[len].0);
            len += usize::from(masks != 0);
            if N == 1 || later.simd_eq(nobody).all_true() {
                return len;
            }
        }
    }

    /// Moves those that were too few for a batch to the front.
    #[inline(always)]
    pub fn keep(&mut self, kept: Range<usize>) {
        for (to, from) in kept.enumerate() {
            (self.slots[to], self.shown[to]) = (self.slots[from], self.shown[from]);
        }
    }
}
