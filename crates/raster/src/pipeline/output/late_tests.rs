//! Late-Z: the stencil and depth tests of a draw whose shader must run first, since it gives the depth, or may discard
//! a fragment that would change the stencil.

use fearless_simd::{f32x16, mask32x16, prelude::*};

use super::slot::Slot;
use crate::{
    DrawState,
    pipeline::{
        depth::stencil::test_and_update,
        tile::{Block, SamplePlane},
    },
    simd::hints::overwrite,
    wide::Row,
};

/// What the tests of one batch need.
#[derive(Clone, Copy)]
pub struct LateTests<'a> {
    pub state: &'a DrawState,
    /// The primitives' own depths, each times `sign`.
    pub depths: &'a [Block<f32>],
    pub sign: f32,
    /// Positive in the lanes that show a back face.
    pub facing: &'a Row,
}

impl LateTests<'_> {
    /// Drops from `slots` the samples that fail, and updates the stencil and the depth. `shaded` is the shader's depths.
    #[inline(always)]
    pub fn run<S: Simd>(self, simd: S, plane: &mut SamplePlane, slots: &mut [Slot], shaded: Option<&Row>) {
        for slot in slots {
            let backs = slot.unpack(simd, self.facing).simd_gt(0.0).to_bitmask();
            let mut masks = 0;
            for sample in 0..plane.samples {
                let (at, covered) =
                    (slot.block * plane.samples + sample, slot.covered(simd, sample).to_bitmask());
                let depth = match shaded {
                    Some(row) => within_range(slot.unpack(simd, row)),
                    None => f32x16::load_array(simd, self.depths[at].0) * self.sign,
                };
                let stored = &mut plane.depths[at].0;
                let mut passed = covered
                    & self.state.depth_test.passes(depth, f32x16::load_array(simd, *stored)).to_bitmask();
                if let Some([front, back]) = &self.state.stencil {
                    let stencils = &mut plane.stencils[at];
                    passed = test_and_update(simd, front, stencils, covered & !backs, passed)
                        | test_and_update(simd, back, stencils, covered & backs, passed);
                }
                if self.state.depth_write {
                    overwrite(stored, mask32x16::from_bitmask(simd, passed), depth);
                }
                masks |= passed << (16 * sample);
            }
            slot.masks = masks;
        }
    }
}

/// Held between the near and far planes. NaN goes on the far one.
#[inline(always)]
fn within_range<S: Simd>(depth: f32x16<S>) -> f32x16<S> {
    depth.simd_lt(1.0).select(depth, f32x16::splat(depth.simd, 1.0)).max(-1.0)
}
