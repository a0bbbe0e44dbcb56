//! Rewriting a tile's samples in place, for [`Pass::update`](crate::Pass::update).

use fearless_simd::{f32x16, prelude::*, u32x16};
use raster_scene::math::*;

use crate::{
    Wide, inline,
    pipeline::{
        bounds::Bounds,
        tile::{BLOCK, STRIPS, SamplePlane, TILE, block_origin},
    },
    vectorized,
    wide::{LANES, Row},
};

/// Rewrites one strip of samples, which are at the given positions. Only the lanes whose bits are set are stored.
pub type StripShader<'a> = Box<dyn Fn(&mut [Row], &Wide<Vec2>, u64) + Sync + 'a>;

/// Runs `update` on the `pixels` of `plane`, whose shading point is `offset` from each one's corner.
pub fn update_plane(plane: &mut SamplePlane, pixels: Bounds, offset: Vec2, update: &StripShader) {
    let (samples, channels) = (plane.samples, plane.channels);
    let (tile_left, tile_top) = (pixels.left & -(TILE as i32), pixels.top & -(TILE as i32));
    for strip in 0..STRIPS {
        let (x, y) = block_origin(4 * strip);
        let (left, top) = (tile_left + x as i32, tile_top + y as i32);
        let whole = Bounds { left, top, right: left + 16, bottom: top + BLOCK as i32 };
        let inside = whole.intersect(pixels);
        if inside.is_empty() {
            continue;
        }
        let is_inside = |&lane: &usize| inside.contains(pixel_of(whole, lane));
        let written =
            if inside == whole { u64::MAX } else { (0..LANES).filter(is_inside).map(|lane| 1 << lane).sum() };
        // Wide outside the scissor repeat the nearest position inside it.
        let positions = Wide::from_fn(inline!(move |lane| {
            let (x, y) = pixel_of(whole, lane);
            vec2(
                x.max(inside.left).min(inside.right - 1) as f32,
                y.max(inside.top).min(inside.bottom - 1) as f32,
            ) + offset
        }));
        let is_like_first =
            |sample| vectorized!(|simd| same_bits(simd, plane.strip(strip, sample), plane.strip(strip, 0)));
        let alike: [bool; 4] =
            std::array::from_fn(|sample| (1..samples).contains(&sample) && is_like_first(sample));
        for (sample, &like_first) in alike[..samples].iter().enumerate() {
            if like_first {
                let first = strip * samples * channels;
                plane.colors.copy_within(first..first + channels, first + sample * channels);
            } else {
                update(plane.strip_mut(strip, sample), &positions, written);
            }
        }
    }
}

/// The column and row of one lane of a `strip`.
#[inline(always)]
fn pixel_of(strip: Bounds, lane: usize) -> (i32, i32) {
    (strip.left + (lane / 16 * BLOCK + lane % BLOCK) as i32, strip.top + (lane / BLOCK % BLOCK) as i32)
}

#[inline(always)]
fn same_bits<S: Simd>(simd: S, a: &[Row], b: &[Row]) -> bool {
    for (a, b) in a.iter().zip(b) {
        let mut differences = u32x16::splat(simd, 0);
        for quarter in 0..4 {
            let (a, b) = (
                f32x16::load_array_ref(simd, a.quarter(quarter)),
                f32x16::load_array_ref(simd, b.quarter(quarter)),
            );
            differences |= a.bitcast::<u32x16<_>>() ^ b.bitcast::<u32x16<_>>();
        }
        if differences.simd_eq(0).any_false() {
            return false;
        }
    }
    true
}
