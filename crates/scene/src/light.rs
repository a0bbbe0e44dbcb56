//! Lights without size: point, directional and spot.

use crate::{Rgb, fast, math::*};

/// A light that reaches each point from a single direction.
///
/// ```
/// # use raster_scene::prelude::*;
/// let bulb = Light::point(vec3(0.0, 2.0, 0.0), Rgb::gray(8.0));
/// let arriving = bulb.illuminate(Vec3::zeros());
/// assert_eq!((arriving.to_light, arriving.irradiance), (Vec3::y(), Rgb::gray(2.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Light {
    /// Shines equally in all directions, fading with the square of the distance.
    Point {
        /// Where it is.
        position: Vec3,
        /// The irradiance that it gives at distance 1.
        intensity: Rgb,
    },
    /// Infinitely far away, like the sun.
    Directional {
        /// The way the light travels.
        direction: UnitVec3,
        /// What a surface that faces it receives.
        irradiance: Rgb,
    },
    /// A point light that shines into a cone.
    Spot {
        /// Where it is.
        position: Vec3,
        /// The cone's axis.
        direction: UnitVec3,
        /// The irradiance that it gives at distance 1 on the axis.
        intensity: Rgb,
        /// The cosine of the angle from the axis within which it has full strength.
        cos_inner: f32,
        /// The cosine of the angle from the axis beyond which it is dark.
        cos_outer: f32,
    },
}

/// What a [`Light`] delivers to one point, if nothing is in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Illumination {
    /// The unit direction towards the light.
    pub to_light: Vec3,
    /// How far away the light is; infinite for a directional one.
    pub distance: f32,
    /// The irradiance on a surface that faces the light. The caller applies the surface's cosine.
    pub irradiance: Rgb,
}

impl Light {
    /// A point light.
    pub const fn point(position: Vec3, intensity: Rgb) -> Self {
        Self::Point { position, intensity }
    }

    /// A directional light that travels along `direction`.
    pub const fn directional(direction: UnitVec3, irradiance: Rgb) -> Self {
        Self::Directional { direction, irradiance }
    }

    /// A spot light that fades out between `inner` and `outer`, both measured from its axis.
    pub fn spot(position: Vec3, direction: UnitVec3, intensity: Rgb, inner: Angle, outer: Angle) -> Self {
        let (cos_inner, cos_outer) = (inner.sin_cos().1, outer.sin_cos().1);
        Self::Spot { position, direction, intensity, cos_inner, cos_outer }
    }

    /// The light that arrives at `point`. In a shader, call [`lamp`](Self::lamp) outside the closure instead.
    #[inline]
    pub fn illuminate(&self, point: Vec3) -> Illumination {
        self.lamp().illuminate(point)
    }

    /// The light in the form that a shader can use without a branch.
    #[inline]
    pub fn lamp(&self) -> PunctualLight {
        let bare = |position, intensity| PunctualLight {
            position,
            w: 1.0,
            intensity,
            axis: Vec3::zeros(),
            cos_outer: -1.0,
            sharpness: 1.0,
        };
        match *self {
            Self::Point { position, intensity } => bare(position, intensity),
            Self::Directional { direction, irradiance } => {
                PunctualLight { w: 0.0, ..bare(-*direction, irradiance) }
            }
            Self::Spot { position, direction, intensity, cos_inner, cos_outer } => {
                let sharpness = 1.0 / (cos_inner - cos_outer).max(1e-9);
                PunctualLight { axis: *direction, cos_outer, sharpness, ..bare(position, intensity) }
            }
        }
    }
}

/// Any [`Light`] under one formula, since a `match` would keep a shading loop from being vectorised.
///
/// A directional light is a point at infinity, `w = 0`, and a point light is a spot whose cone holds everything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PunctualLight {
    position: Vec3,
    w: f32,
    intensity: Rgb,
    axis: Vec3,
    cos_outer: f32,
    sharpness: f32,
}

impl PunctualLight {
    /// The light that arrives at `point`.
    #[inline(always)]
    pub fn illuminate(&self, point: Vec3) -> Illumination {
        let full = Illumination::from_point(self.position, self.intensity, point * self.w);
        let inside = (-full.to_light.dot(&self.axis) - self.cos_outer) * self.sharpness;
        let irradiance = full.irradiance * fast::smoothstep(0.0, 1.0, inside);
        Illumination { to_light: full.to_light, distance: full.distance * (1.0 / self.w), irradiance }
    }
}

impl Illumination {
    /// The inverse-square law: what a point light at `position` delivers to `point`.
    #[inline(always)]
    pub fn from_point(position: Vec3, intensity: Rgb, point: Vec3) -> Self {
        let offset = position - point;
        let distance = (offset.dot(&offset) + 1e-30).sqrt();
        let nearness = 1.0 / distance;
        Self { to_light: offset * nearness, distance, irradiance: intensity * (nearness * nearness) }
    }

    /// The same light, fading to nothing at the distance `range`, which may be infinite. Karis's window,
    /// `(1 − (d / range)⁴)²`, takes the inverse-square law smoothly to zero.
    #[inline(always)]
    pub fn within(self, range: f32) -> Self {
        let out = fast::saturate(self.distance * (1.0 / range));
        let window = 1.0 - (out * out) * (out * out);
        Self { irradiance: self.irradiance * (window * window), ..self }
    }
}
