//! A texture laid on a surface.

use crate::{
    Texture,
    math::*,
    texture::{Filter, Footprint, Srgb8, Texel},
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

    /// The filtered value over a footprint given in the mesh's uv.
    #[inline(always)]
    pub fn sample(&self, filter: Filter, footprint: Footprint) -> T::Value {
        self.texture.sample(filter, self.footprint(footprint))
    }

    /// Where a footprint in the mesh's uv falls on the texture.
    #[inline(always)]
    pub(crate) fn footprint(&self, Footprint { uv, ddx, ddy }: Footprint) -> Footprint {
        Footprint { uv: self.uv(uv), ddx: self.step(ddx), ddy: self.step(ddy) }
    }

    /// What a difference in the mesh's uv is on the texture.
    #[inline(always)]
    fn step(&self, d: Vec2) -> Vec2 {
        let m = &self.transform;
        vec2(m[(0, 0)] * d.x + m[(0, 1)] * d.y, m[(1, 0)] * d.x + m[(1, 1)] * d.y)
    }
}
