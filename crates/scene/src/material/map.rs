//! A texture laid on a surface.

use crate::{
    Texture, fast,
    math::*,
    texture::{Footprint, Srgb8, Texel},
};

/// A texture and how it lies on a surface. The texture knows its own wrapping.
#[derive(Clone, Debug)]
pub struct Map<T = Srgb8> {
    /// The texels, shared with every other map of the same picture.
    pub texture: Texture<T>,
    /// Takes the mesh's `(u, v, 1)` to the texture's.
    pub transform: Mat3,
}

impl<T> From<Texture<T>> for Map<T> {
    fn from(texture: Texture<T>) -> Self {
        Self { texture, transform: Mat3::identity() }
    }
}

impl<T: Texel> Map<T> {
    /// Where the mesh's `uv` falls on the texture.
    #[inline(always)]
    pub fn uv(&self, uv: Vec2) -> Vec2 {
        self.step(uv) + vec2(self.transform[(0, 2)], self.transform[(1, 2)])
    }

    /// The bilinear value at the mesh's `uv`.
    #[inline(always)]
    pub fn at(&self, uv: Vec2) -> T::Value {
        self.texture.bilinear(self.uv(uv))
    }

    /// Where a footprint in the mesh's uv falls on the texture, moved by `shift` times its [`span`](Self::span).
    #[inline(always)]
    pub fn footprint(&self, footprint: Footprint, shift: Vec2) -> Footprint {
        let Footprint { uv, ddx, ddy } = footprint;
        let texel = vec2(shift.x / self.texture.width() as f32, shift.y / self.texture.height() as f32);
        let shift = if shift == Vec2::zeros() { shift } else { texel * self.span(footprint) };
        Footprint { uv: self.uv(uv) + shift, ddx: self.step(ddx), ddy: self.step(ddy) }
    }

    /// Over how many texels a slope is measured: one, or the width of the `footprint` if that is more, since finer
    /// bumps would only sparkle.
    #[inline(always)]
    pub fn span(&self, Footprint { uv, ddx, ddy }: Footprint) -> f32 {
        let level = self.texture.mip_level(Footprint { uv, ddx: self.step(ddx), ddy: self.step(ddy) });
        fast::exp2(fast::max(level, 0.0))
    }

    /// Whether `other` has the same texture, laid the same way.
    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        self.texture.is_same(&other.texture) && self.transform == other.transform
    }

    /// What a difference in the mesh's uv is on the texture.
    #[inline(always)]
    fn step(&self, d: Vec2) -> Vec2 {
        let m = &self.transform;
        vec2(m[(0, 0)] * d.x + m[(0, 1)] * d.y, m[(1, 0)] * d.x + m[(1, 1)] * d.y)
    }
}
