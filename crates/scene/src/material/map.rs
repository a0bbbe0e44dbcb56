//! A texture laid on a surface.

use crate::{
    Rgb, Rgba, Texture, fast,
    math::*,
    texture::{Filter, Footprint, Srgb8, Texel},
};

/// How many sets of texture coordinates the maps of one material may use.
pub const UV_SETS: usize = 4;

/// A texture and how it lies on a surface. The texture knows its own wrapping.
#[derive(Clone, Debug)]
pub struct Map<T = Srgb8> {
    /// The texels, shared with every other map of the same picture.
    pub texture: Texture<T>,
    /// Takes the mesh's `(u, v, 1)` to the texture's.
    pub transform: Mat3,
    /// Which texture coordinates it takes: 0 for the vertices' own, and from 1 the part's [others](crate::Part::more_uvs).
    /// A set that the part lacks is the vertices' own.
    pub uv_set: usize,
    /// Whether texels that are larger than a pixel show as sharp squares, whatever the filter.
    pub is_pixelated: bool,
}

/// All of a [`Map`] but its texture, for comparing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement(Mat3, usize, bool);

impl<T> From<Texture<T>> for Map<T> {
    fn from(texture: Texture<T>) -> Self {
        Self { texture, transform: Mat3::identity(), uv_set: 0, is_pixelated: false }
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
        Lookup::at(uv).read(self, Vec2::zeros())
    }

    /// Where a footprint in the mesh's uv falls on the texture, moved by `shift` times its [`span`](Self::span).
    #[inline(always)]
    pub fn footprint(&self, footprint: Footprint, shift: Vec2) -> Footprint {
        let Footprint { uv, ddx, ddy } = footprint;
        let texel = vec2(shift.x / self.texture.width() as f32, shift.y / self.texture.height() as f32);
        let shift = if shift == Vec2::zeros() { shift } else { texel * self.span(footprint) };
        let moved = Footprint { uv: self.uv(uv) + shift, ddx: self.step(ddx), ddy: self.step(ddy) };
        if self.is_pixelated && self.texture.mip_level(moved) <= 0.0 {
            // At a texel's centre every filter gives that texel.
            let size = vec2(self.texture.width() as f32, self.texture.height() as f32);
            let center = vec2(fast::floor(moved.uv.x * size.x) + 0.5, fast::floor(moved.uv.y * size.y) + 0.5);
            Footprint {
                uv: vec2(center.x / size.x, center.y / size.y),
                ddx: Vec2::zeros(),
                ddy: Vec2::zeros(),
            }
        } else {
            moved
        }
    }

    /// Whether [`footprint`](Self::footprint) changes nothing, unless it is shifted.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.transform == Mat3::identity() && !self.is_pixelated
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
        self.texture.is_same(&other.texture) && self.placement() == other.placement()
    }

    /// How it is laid on the surface.
    #[inline]
    pub fn placement(&self) -> Placement {
        Placement(self.transform, self.uv_set, self.is_pixelated)
    }

    /// What a difference in the mesh's uv is on the texture.
    #[inline(always)]
    fn step(&self, d: Vec2) -> Vec2 {
        let m = &self.transform;
        vec2(m[(0, 0)] * d.x + m[(0, 1)] * d.y, m[(1, 0)] * d.x + m[(1, 1)] * d.y)
    }
}

/// Where and how the maps of a material are read, for one pixel or ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lookup {
    /// How texels are combined.
    pub filter: Filter,
    /// In the vertices' own uv.
    pub first: Footprint,
    /// The point in each of the other sets.
    pub more: [Vec2; UV_SETS - 1],
}

impl Lookup {
    /// Bilinear, at `uv` in every set.
    #[inline(always)]
    pub fn at(uv: Vec2) -> Self {
        let point = Footprint { uv, ..Footprint::default() };
        Self { filter: Filter::Bilinear, first: point, more: [uv; _] }
    }

    /// The footprint in the set of uv that `map` takes.
    #[inline(always)]
    pub fn footprint<T>(&self, map: &Map<T>) -> Footprint {
        let other = self.more.get(map.uv_set.wrapping_sub(1));
        other.map_or(self.first, |&uv| Footprint { uv, ..Footprint::default() })
    }

    /// The value of `map`; see [`Map::footprint`] for `shift`.
    #[inline(always)]
    pub fn read<T: Texel>(&self, map: &Map<T>, shift: Vec2) -> T::Value {
        map.texture.sample(self.filter, map.footprint(self.footprint(map), shift))
    }

    /// The value of `map`, or white if there is none.
    #[inline]
    pub fn texel<T: Texel<Value = Rgba>>(&self, map: &Option<Map<T>>) -> Rgba {
        map.as_ref().map_or(Rgb::WHITE.into(), |map| self.read(map, Vec2::zeros()))
    }
}
