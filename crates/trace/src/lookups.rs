//! Bilinear lookups for a batch of rays.
//!
//! Their texels lie far apart, so reading them is mostly waiting for memory. Each of the three steps has a loop over a long
//! run of rays, and many reads are then under way at once.

use std::mem::MaybeUninit;

use raster_scene::{
    Texture, inline,
    math::*,
    simd::prefetch,
    texture::{Cell, Texel},
    vectorized,
};

use crate::batch::{BATCH, Column, fill, padded};

/// So many lookups are made together. It divides a batch, and their texels fit the nearest cache.
const RUN: usize = BATCH / 7;

/// Looks up the uv and the mipmap level that `ask(i)` gives, for each `i` below the padded `count`. The `channels` of
/// each value go into `columns`.
#[inline(always)]
pub fn bilinear<T: Texel, const N: usize>(
    texture: &Texture<T>,
    count: usize,
    ask: impl Fn(usize) -> (Vec2, i32),
    columns: &mut [Column; N],
    channels: impl Fn(T::Value) -> [f32; N],
) {
    let (texels, mut cells, mut values) = (texture.store(), [[0.0; RUN]; 4], [[0.0; RUN]; N]);
    for start in (0..count.min(BATCH)).step_by(RUN) {
        let count = padded(count - start).min(RUN);
        let locate = inline!(|i: usize| {
            let (uv, level) = ask(start.min(BATCH - RUN) + i);
            texture.locate(uv, level).to_floats()
        });
        fill(&mut cells, count, locate);

        let [upper, lower, s, t] = &cells;
        let cell = inline!(|i: usize| Cell::from_floats([upper[i], lower[i], s[i], t[i]]));
        for first in (0..count).flat_map(|i| cell(i).rows) {
            let pair = texels.as_slice().as_ptr().wrapping_add(first as usize);
            prefetch(pair);
            prefetch(pair.wrapping_add(2).wrapping_byte_sub(1));
        }
        let buffer = &mut MaybeUninit::uninit();
        let pairs = vectorized!(|_| texels.read::<RUN>(cell, buffer));

        let blend = inline!(|i: usize| {
            let ([a, b], [c, d]) = (pairs[0][i], pairs[1][i]);
            channels(T::straight(T::blend([a, b, c, d], s[i], t[i], T::premultiplied)))
        });
        fill(&mut values, count, blend);
        for (column, values) in columns.iter_mut().zip(&values) {
            column[start..][..RUN].copy_from_slice(values);
        }
    }
}
