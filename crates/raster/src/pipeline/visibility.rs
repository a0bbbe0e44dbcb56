//! Stage 5b: remember which primitive each sample shows, so as to shade it later.
//!
//! Rasterizing writes only depth and the primitive's number, into a *visibility buffer*. When the tile is
//! finished each sample is shaded once, for the primitive that won it, however many were drawn there.
//!
//! Blending and discarding need what lies behind, so there a later primitive cannot replace an earlier one.
//! It goes in the sample's next free *layer* instead, and the layers are shaded in turn.

use std::ops::Range;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};

use super::{
    area::Area,
    queue::Patch,
    tile::{BLOCKS, Block},
};
use crate::simd::overwrite;

/// The number held by a sample that is not waiting to be shaded.
pub const NOBODY: u32 = u32::MAX;
/// How many primitives may wait in one sample.
const LAYERS: usize = 8;

/// Primitives' numbers with a sign, so that [`NOBODY`] is −1. SIMD compares those in fewer steps.
#[inline(always)]
pub fn signed<S: Simd>(ids: u32x16<S>) -> i32x16<S> {
    ids.bitcast()
}

#[inline(always)]
pub fn is_somebody<S: Simd>(ids: u32x16<S>) -> mask32x16<S> {
    signed(ids).simd_gt(-1)
}

/// One primitive for each sample of a tile's plane, by block and then sample.
pub struct Layer {
    pub ids: Vec<Block<u32>>,
    /// Their depths, for a draw that cannot store those until it knows which fragments are kept.
    pub depths: Vec<Block<f32>>,
}

/// The samples that wait to be shaded. Between tiles there are none.
#[derive(Default)]
pub struct Visibility {
    pub layers: Vec<Layer>,
    /// The last layer that is in use.
    pub deepest: usize,
    /// The draws that have samples waiting, and the blocks that those lie in.
    pub waiting: Vec<(usize, Area)>,
}

impl Visibility {
    /// Adds a layer for pixels of so many `samples`. Returns false if no more are allowed.
    pub fn add_layer(&mut self, samples: usize) -> bool {
        let (blocks, allowed) = (BLOCKS * samples, self.layers.len() < LAYERS);
        if allowed {
            self.layers.push(Layer {
                ids: vec![Block([NOBODY; 16]); blocks],
                depths: vec![Block([0.0; 16]); blocks],
            });
        }
        allowed
    }

    /// Notes that a draw may have samples waiting in `blocks`.
    pub fn wait(&mut self, draw: usize, blocks: Area) {
        match self.waiting.last_mut() {
            Some((last, area)) if *last == draw => *area = area.union(blocks),
            _ => self.waiting.push((draw, blocks)),
        }
    }
}

/// Puts `id` and `depth` behind whatever already waits in the samples `new` of block `at`, and returns the deepest
/// layer that this took. The last layer must be free.
#[inline(always)]
pub fn enqueue<S: Simd>(
    layers: &mut [Layer],
    at: usize,
    mut new: mask32x16<S>,
    id: u32x16<S>,
    depth: Option<f32x16<S>>,
) -> usize {
    for (number, layer) in layers.iter_mut().enumerate() {
        let stored = &mut layer.ids[at].0;
        let ids = u32x16::load_array(id.simd, *stored);
        let here = new & ids.simd_eq(NOBODY);
        here.select(id, ids).store_array(stored);
        if let Some(depth) = depth {
            overwrite(&mut layer.depths[at].0, here, depth);
        }
        new &= !here;
        if new.all_false() {
            return number;
        }
    }
    unreachable!("the last layer was free")
}

/// One draw's primitives, taken out of the `N` samples of a block.
pub struct Claim<S: Simd, const N: usize>([u32x16<S>; N]);

impl<S: Simd, const N: usize> Claim<S, N> {
    #[inline(always)]
    pub fn new(simd: S, stored: &mut [Block<u32>; N], own: &Range<u32>) -> Self {
        let nobody = u32x16::splat(simd, NOBODY);
        let mut taken = [nobody; N];
        for (taken, stored) in taken.iter_mut().zip(stored) {
            let ids = u32x16::load_array(simd, stored.0);
            let is_own = signed(ids).simd_gt(own.start as i32 - 1) & signed(ids).simd_lt(own.end as i32);
            is_own.select(nobody, ids).store_array(&mut stored.0);
            *taken = is_own.select(ids, nobody);
        }
        Self(taken)
    }

    /// Drops one sample in all but some pixels.
    #[inline(always)]
    pub fn keep(&mut self, sample: usize, pixels: mask32x16<S>) {
        self.0[sample] = pixels.select(self.0[sample], u32x16::splat(self.0[0].simd, NOBODY));
    }

    /// Takes one primitive from each pixel that has any left. Under MSAA a pixel may show up to four.
    #[inline(always)]
    pub fn next_patch(&mut self) -> Patch<S> {
        let mut patch = Patch { ids: self.0[0], pixels: 0, masks: 0 };
        // NOBODY is the largest number.
        for ids in self.0 {
            patch.ids = patch.ids.min(ids);
        }
        for (sample, ids) in self.0.iter_mut().enumerate() {
            let same = ids.simd_eq(patch.ids);
            let pixels = (same & is_somebody(*ids)).to_bitmask();
            (patch.pixels, patch.masks) =
                (patch.pixels | pixels as u16, patch.masks | pixels << (16 * sample));
            *ids = same.select(u32x16::splat(ids.simd, NOBODY), *ids);
        }
        patch
    }
}
