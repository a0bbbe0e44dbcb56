//! Texture filters, from nearest to anisotropic. Each is built from the one before.

use super::{Folding, Level, Texel, Texture};
use crate::{fast, math::*};

/// The most lookups that anisotropic filtering makes for one pixel.
const MAX_TAPS: f32 = 16.0;

/// How texels are combined into the value for one pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// The texel under the point.
    Nearest,
    /// A blend of the four nearest texels.
    Bilinear,
    /// Bilinear, in the two mipmap levels whose texels are nearest a pixel in size.
    #[default]
    Trilinear,
    /// Up to 16 trilinear lookups along the footprint, which keeps slanted surfaces sharp.
    Anisotropic,
}

/// The patch of a texture that one pixel covers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footprint {
    /// Its centre.
    pub uv: Vec2,
    /// How uv changes from this pixel to the one on its right.
    pub ddx: Vec2,
    /// How uv changes from this pixel to the one below.
    pub ddy: Vec2,
}

/// The row of lookups that cover a long, thin [`Footprint`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Taps {
    /// The uv of the first.
    pub first: Vec2,
    /// From one to the next.
    pub step: Vec2,
    /// How many there are: a whole number from 1 to 16.
    pub count: f32,
    /// The mipmap level of each.
    pub level: f32,
}

impl<T: Texel> Texture<T> {
    /// The value for a pixel with this `footprint`.
    ///
    /// A shader is faster if it names the filter's own method, or samples by the batch.
    #[inline]
    pub fn sample(&self, filter: Filter, footprint: Footprint) -> T::Value {
        match filter {
            Filter::Nearest => self.nearest(footprint.uv),
            Filter::Bilinear => self.bilinear(footprint.uv),
            Filter::Trilinear => self.trilinear(footprint.uv, self.mip_level(footprint)),
            Filter::Anisotropic => {
                let taps = self.taps(footprint);
                (0..taps.count as u32).fold(T::Value::default(), |sum, i| sum + self.tap(taps, i as f32))
            }
        }
    }

    /// The texel under `uv`.
    #[inline(always)]
    pub fn nearest(&self, uv: Vec2) -> T::Value {
        let (across, down) = self.fold(uv);
        let x = fast::round_to_int(fast::floor(across * self.width as f32)).min(self.width - 1);
        let y = fast::round_to_int(fast::floor(down * self.height as f32)).min(self.height - 1);
        self.fetch(y * self.width + x)
    }

    /// The four texels round `uv`, each weighted by how near its centre is.
    #[inline(always)]
    pub fn bilinear(&self, uv: Vec2) -> T::Value {
        self.blend_four(self.fold(uv), Level { start: 0, width: self.width, height: self.height })
    }

    /// Bilinear lookups in the two mipmap levels round `level`, blended. Level 0 is the full size.
    #[inline(always)]
    pub fn trilinear(&self, uv: Vec2, level: f32) -> T::Value {
        let level = fast::clamp(level, 0.0, self.coarsest as f32);
        self.between_levels(uv, fast::round_to_int(fast::floor(level)), fast::fract(level))
    }

    /// [`trilinear`](Self::trilinear) at the level `finer + fraction`. It is quicker where many lookups share `finer`.
    #[inline(always)]
    pub fn between_levels(&self, uv: Vec2, finer: i32, fraction: f32) -> T::Value {
        let (place, finer) = (self.fold(uv), finer.max(0).min(self.coarsest));
        let fine = self.blend_four(place, self.level(finer));
        let coarse = self.blend_four(place, self.level((finer + 1).min(self.coarsest)));
        fine + (coarse - fine) * fraction
    }

    /// The mipmap level in which the longer side of `footprint` is one texel. It is negative where
    /// the texture is magnified.
    #[inline(always)]
    pub fn mip_level(&self, footprint: Footprint) -> f32 {
        0.5 * fast::log2(fast::max(self.texels_squared(footprint.ddx), self.texels_squared(footprint.ddy)))
    }

    /// Plans anisotropic filtering: the short side of `footprint` picks the level, and lookups are spread
    /// along the long one.
    #[inline(always)]
    pub fn taps(&self, Footprint { uv, ddx, ddy }: Footprint) -> Taps {
        let (x, y) = (self.texels_squared(ddx), self.texels_squared(ddy));
        let along = if x > y { ddx } else { ddy };
        let (long, short) = (fast::max(x, y).sqrt(), fast::max(fast::min(x, y), 1.0).sqrt());
        let count = fast::round(fast::clamp(long / short + 0.3, 1.0, MAX_TAPS));
        let step = along / count;
        let level = fast::log2(fast::max(long / count, short));
        Taps { first: uv - step * (0.5 * (count - 1.0)), step, count, level }
    }

    /// The share of lookup number `i` in the anisotropic mean; zero past the last.
    #[inline(always)]
    pub fn tap(&self, taps: Taps, i: f32) -> T::Value {
        let weight = if i < taps.count { 1.0 / taps.count } else { 0.0 };
        self.trilinear(taps.first + taps.step * i, taps.level) * weight
    }

    /// The squared length of a step in uv, measured in texels.
    #[inline(always)]
    fn texels_squared(&self, step: Vec2) -> f32 {
        let (x, y) = (step.x * self.width as f32, step.y * self.height as f32);
        x * x + y * y
    }

    /// How far across and down the image `uv` lies, each from 0 to 1.
    #[inline(always)]
    fn fold(&self, uv: Vec2) -> (f32, f32) {
        (self.wrap[0].fold(uv.x), 1.0 - self.wrap[1].fold(uv.y))
    }

    #[inline(always)]
    fn blend_four(&self, (across, down): (f32, f32), level: Level) -> T::Value {
        let (left, right, s) = neighbours(across, level.width, self.wrap[0]);
        let (top, bottom, t) = neighbours(down, level.height, self.wrap[1]);
        let (top, bottom) = (level.start + top * level.width, level.start + bottom * level.width);
        let (a, b) = (self.fetch(top + left), self.fetch(top + right));
        let (c, d) = (self.fetch(bottom + left), self.fetch(bottom + right));
        let (upper, lower) = (a + (b - a) * s, c + (d - c) * s);
        upper + (lower - upper) * t
    }
}

/// The two of `count` texels whose centres lie either side of `t`, and how far it is from first to second.
#[inline(always)]
fn neighbours(t: f32, count: i32, wrap: Folding) -> (i32, i32, f32) {
    let position = t * count as f32 - 0.5;
    // Rounding a tie either way is fine: the fraction is then 0 or 1, and the blend the same.
    let first = fast::round_to_int(position - 0.5);
    let (before, after) = if wrap.joined { (count - 1, 0) } else { (0, count - 1) };
    let fraction = position - first as f32;
    (if first < 0 { before } else { first }, if first + 1 < count { first + 1 } else { after }, fraction)
}
