//! The stencil test and its operations, for the 16 pixels of a block.

use fearless_simd::{mask8x16, prelude::*, u8x16};

use crate::{Stencil, StencilOp, StencilTest, inline};

/// Tests the `stored` values of the pixels `inside` a primitive and updates them, given those that pass the depth test.
/// Returns the pixels that pass both. Each set of pixels has a bit for each.
#[inline(never)]
pub fn test_and_update<S: Simd>(
    simd: S,
    stencil: &Stencil,
    stored: &mut [u8; 16],
    inside: u64,
    depth_passed: u64,
) -> u64 {
    simd.vectorize(inline!(|| {
        let old = u8x16::load_array(simd, *stored);
        let (passed, mut new) = (inside & passes(stencil, old).to_bitmask(), old);
        for (operation, pixels) in [
            (stencil.fail, inside & !passed),
            (stencil.depth_fail, passed & !depth_passed),
            (stencil.pass, passed & depth_passed),
        ] {
            if operation != StencilOp::Keep {
                new = mask8x16::from_bitmask(simd, pixels).select(operate(operation, old), new);
            }
        }
        ((new & stencil.write_mask) | (old & !stencil.write_mask)).store_array(stored);
        passed & depth_passed
    }))
}

#[inline(always)]
fn passes<S: Simd>(stencil: &Stencil, stored: u8x16<S>) -> mask8x16<S> {
    let (mask, stored) = (stencil.read_mask, stored & stencil.read_mask);
    match stencil.test {
        StencilTest::Always => mask8x16::splat(stored.simd, true),
        StencilTest::Equal(value) => stored.simd_eq(value & mask),
        StencilTest::NotEqual(value) => !stored.simd_eq(value & mask),
        StencilTest::Less(value) => stored.simd_lt(value & mask),
        StencilTest::Greater(value) => stored.simd_gt(value & mask),
    }
}

#[inline(always)]
fn operate<S: Simd>(operation: StencilOp, old: u8x16<S>) -> u8x16<S> {
    match operation {
        StencilOp::Keep => old,
        StencilOp::Replace(value) => u8x16::splat(old.simd, value),
        StencilOp::Increment => old + 1,
        StencilOp::Decrement => old - 1,
        StencilOp::IncrementClamp => old.min(u8::MAX - 1) + 1,
        StencilOp::DecrementClamp => old.max(1) - 1,
        StencilOp::Invert => old ^ u8::MAX,
    }
}
