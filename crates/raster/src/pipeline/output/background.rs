//! Shading the samples that nothing covers, for [`Pass::background`](crate::Pass::background).
//!
//! A triangle at the far plane would draw the same. But this needs no coverage, visibility buffer or barycentric coordinates.

use fearless_simd::{f32x16, prelude::*};
use raster_scene::math::*;

use super::{
    strips::{StripPart, overwrite_lanes},
    update::StripShader,
};
use crate::{
    pipeline::{bounds::Bounds, tile::SamplePlane},
    vectorized,
    wide::Row,
};

/// Runs `shader` where the `pixels` of `plane` still have the `clear_depth`, at `offset` from each one's corner.
pub fn shade_background(
    plane: &mut SamplePlane,
    (pixels, offset): (Bounds, Vec2),
    clear_depth: f32,
    shader: &StripShader,
) {
    match plane.samples {
        4 => vectorized!(|simd| shade::<_, 4>(simd, plane, (pixels, offset), clear_depth, shader)),
        _ => vectorized!(|simd| shade::<_, 1>(simd, plane, (pixels, offset), clear_depth, shader)),
    }
}

/// The same, where a pixel has `N` samples.
#[inline(always)]
fn shade<S: Simd, const N: usize>(
    simd: S,
    plane: &mut SamplePlane,
    (pixels, offset): (Bounds, Vec2),
    clear_depth: f32,
    shader: &StripShader,
) {
    let mut shaded = Vec::new();
    for part in StripPart::all(pixels) {
        // For each sample, a bit for each lane in which it is clear.
        let (strip, inside, mut clear) = (part.strip, part.lanes(), [0; N]);
        for (block, samples) in plane.depths.as_chunks::<N>().0[4 * strip..][..4].iter().enumerate() {
            for (lanes, depths) in clear.iter_mut().zip(samples) {
                *lanes |= f32x16::load_array_ref(simd, &depths.0).simd_eq(clear_depth).to_bitmask()
                    << (16 * block)
                    & inside;
            }
        }
        let (any, all) =
            clear.into_iter().fold((0, u64::MAX), |(any, all), lanes| (any | lanes, all & lanes));
        if any == 0 {
            continue;
        } else if any != all {
            plane.split(strip);
        }
        let positions = &part.positions(offset);
        if all == u64::MAX && plane.stored_samples(strip) == 1 {
            shader(plane.strip_mut(strip, 0), positions, u64::MAX);
        } else {
            shaded.resize(plane.channels, Row::ZERO);
            shader(&mut shaded, positions, u64::MAX);
            for (sample, &lanes) in clear[..plane.stored_samples(strip)].iter().enumerate() {
                overwrite_lanes(simd, plane.strip_mut(strip, sample), lanes, &shaded);
            }
        }
    }
}
