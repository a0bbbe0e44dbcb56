//! The depths of a draw that may discard. They pass an early z-test, but are stored only once the shader has kept them.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::slot::Slot;
use crate::{
    DepthTest,
    pipeline::{
        depth::upset_ties,
        tile::{Block, SamplePlane},
    },
    simd::hints::overwrite,
};

/// One layer's depths, waiting to be stored.
pub struct LateDepths<'a> {
    pub test: DepthTest,
    pub depths: &'a [Block<f32>],
    /// The primitive whose depth each sample last took in this way.
    pub owners: &'a mut [Block<u32>],
}

impl LateDepths<'_> {
    /// Tests the fragments `ids` of block `at` again, as one that was kept since may have hidden them.
    #[inline(always)]
    pub fn pass<S: Simd>(&self, plane: &SamplePlane, at: usize, ids: u32x16<S>) -> mask32x16<S> {
        let new = f32x16::load_array(ids.simd, self.depths[at].0);
        let stored = f32x16::load_array(ids.simd, plane.depths[at].0);
        let owners = u32x16::load_array(ids.simd, self.owners[at].0);
        self.test.passes(new, stored) ^ upset_ties((new, ids), (stored, owners))
    }

    /// Stores the depths of the samples that are left in a slot, whose pixels show the primitives `ids`.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, plane: &mut SamplePlane, slot: Slot, ids: u32x16<S>) {
        let simd = ids.simd;
        for sample in 0..plane.samples {
            let (at, kept) = (slot.block * plane.samples + sample, slot.covered(simd, sample));
            overwrite(&mut plane.depths[at].0, kept, f32x16::load_array(simd, self.depths[at].0));
            let owners = &mut self.owners[at].0;
            kept.select(ids, u32x16::load_array(simd, *owners)).store_array(owners);
        }
    }
}
