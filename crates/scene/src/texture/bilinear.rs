//! Bilinear filtering, in three steps: find the cell, read its four texels, blend them.
//!
//! ```text
//! a ────────── b      a to d are the centres of texels.
//! │       t    │
//! │── s ──•    │      • = lerp(lerp(a, b, s), lerp(c, d, s), t)
//! c ────────── d
//! ```
//!
//! The steps are public so that a renderer can take each for many lookups before the next. That is twice as quick as a
//! loop over [`Texture::bilinear`], because plain reads of two texels beat SIMD's gathers of one.

use std::{
    mem::MaybeUninit,
    ops::{Add, Mul, Sub},
    sync::Arc,
};

use super::{
    Level, Texel, Texture,
    wrap::{Wrapping, wrap},
};
use crate::{fast, math::*, non_empty::NonEmpty};

/// The square between four texels' centres, and a point in it.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// Where `a` and `c` are among the texels. `b` and `d` follow them.
    pub rows: [i32; 2],
    /// How far the point is across, from 0 to 1.
    pub s: f32,
    /// How far it is down.
    pub t: f32,
}

impl Cell {
    /// As four floats, for a loop that stores nothing else. The rows are kept as their bits.
    #[inline(always)]
    pub fn to_floats(self) -> [f32; 4] {
        [f32::from_bits(self.rows[0] as u32), f32::from_bits(self.rows[1] as u32), self.s, self.t]
    }

    /// The inverse of [`to_floats`](Self::to_floats).
    #[inline(always)]
    pub fn from_floats([upper, lower, s, t]: [f32; 4]) -> Self {
        Self { rows: [upper.to_bits() as i32, lower.to_bits() as i32], s, t }
    }

    /// The blend of its four texels, [premultiplied](Texel::premultiplied).
    #[inline(always)]
    pub(super) fn look_up<T: Texel>(self, texels: &NonEmpty<Arc<[T]>>) -> T::Value {
        let [a, c] = self.rows;
        let four = [texels.clamped(a), texels.clamped(a + 1), texels.clamped(c), texels.clamped(c + 1)];
        T::blend(four, self.s, self.t, T::premultiplied)
    }
}

#[inline(always)]
pub(super) fn lerp_twice<V>([a, b, c, d]: [V; 4], s: f32, t: f32) -> V
where
    V: Copy + Add<Output = V> + Sub<Output = V> + Mul<f32, Output = V>,
{
    let (upper, lower) = (a + (b - a) * s, c + (d - c) * s);
    upper + (lower - upper) * t
}

/// Among `count` texels, the one whose centre comes before `place`, and how far `place` is towards the next.
#[inline(always)]
pub(super) fn before(place: f32, count: i32, margin: f32) -> (i32, f32) {
    let texels = fast::clamp(place * count as f32, margin, count as f32 - margin);
    // Rounding a tie either way is fine: the fraction is then 0 or 1, and the blend the same.
    (fast::round_to_int(texels) - 1, texels + 0.5 - fast::round(texels))
}

impl Level {
    /// The cell round `uv`.
    #[inline(always)]
    pub(super) fn cell(self, uv: Vec2, wrapping: &[Wrapping; 2]) -> Cell {
        let uv = wrap(uv, wrapping);
        let (column, s) = before(uv.x, self.width, wrapping[0].margin);
        let (row, t) = before(1.0 - uv.y, self.height, wrapping[1].margin);
        let a = self.index(column, row);
        Cell { rows: [a, a + (self.width + 2)], s, t }
    }
}

impl<T: Texel> Texture<T> {
    /// The first step of a bilinear lookup: finds the cell round `uv` in one mipmap level.
    #[inline(always)]
    pub fn locate(&self, uv: Vec2, level: i32) -> Cell {
        self.level(level).cell(uv, &self.wrap)
    }

    /// The same, but quicker, for a texture that [`repeats`](Self::repeats).
    #[inline(always)]
    pub fn locate_repeating(&self, uv: Vec2, level: i32) -> Cell {
        self.level(level).cell(uv, &[Wrapping::REPEAT; 2])
    }

    /// Where its cells are read.
    #[inline(always)]
    pub fn store(&self) -> TexelStore<'_, T> {
        TexelStore { texels: &self.texels, is_opaque: self.opaque }
    }
}

/// The texels of a [`Texture`] or a [`CubeMap`](super::CubeMap), which its [`Cell`]s point into.
#[derive(Clone, Copy)]
pub struct TexelStore<'a, T> {
    pub(super) texels: &'a NonEmpty<Arc<[T]>>,
    /// Whether all are known to be [opaque](Texel::is_opaque).
    pub is_opaque: bool,
}

impl<T: Texel> TexelStore<'_, T> {
    /// All of them, in every level, with their borders.
    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        self.texels
    }

    /// The second step, for `N` cells: reads their upper pairs of texels, and then their lower ones, into `buffer`.
    /// [`Texel::blend`] is the third.
    #[inline(always)]
    pub fn read<'a, const N: usize>(
        &self,
        cell: impl Fn(usize) -> Cell,
        buffer: &'a mut MaybeUninit<[[[T; 2]; N]; 2]>,
    ) -> &'a [[[T; 2]; N]; 2] {
        self.texels.clamped_pairs(|i| cell(i).rows, buffer)
    }
}
