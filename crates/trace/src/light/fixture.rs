//! Lights that only the tracers have, and that are no part of the geometry.

use std::f32::consts::PI;

use raster_scene::{
    Illumination, Rgb,
    brdf::{Basis, warp},
    fast,
    math::*,
};

use super::LightSample;
use crate::{Ray, Surface, shape::solid_angle_pdf};

/// A round lamp that shines from its front, and gives soft shadows.
///
/// It casts no shadow and the camera does not see it directly, so it may hang anywhere. Mirrors and glass
/// do show it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct DiscLight {
    pub center: Vec3,
    pub normal: UnitVec3,
    pub radius: f32,
    pub radiance: Rgb,
}

impl DiscLight {
    #[inline(always)]
    pub(crate) fn area(&self) -> f32 {
        PI * self.radius * self.radius
    }

    /// A uniform point of it.
    #[inline(always)]
    pub(crate) fn point(&self, u: Vec2) -> Surface {
        let offset = Basis::new(*self.normal).to_world((warp::disc(u) * self.radius).push(0.0));
        Surface::new(self.center + offset, *self.normal, self.radius)
    }

    /// The light that one point of it gives to `viewer`, when the disc was picked with this `chance`.
    #[inline(always)]
    pub(crate) fn sample(&self, viewer: Vec3, u: Vec2, chance: f32) -> LightSample {
        let point = self.point(u);
        let radiance = self.radiance * f32::from(self.normal.dot(&(viewer - self.center)) > 0.0);
        LightSample::of_point(&point, viewer, radiance, chance * solid_angle_pdf(self.area(), viewer, &point))
    }

    /// If a ray with a unit direction crosses the front, the pdf of aiming at that point from its origin.
    #[inline(always)]
    pub(crate) fn crossing(&self, ray: &Ray) -> Option<f32> {
        let cosine = -self.normal.dot(&ray.direction);
        let t = self.normal.dot(&(ray.origin - self.center)) / cosine;
        let offset = ray.at(t) - self.center;
        // A disc that lies flat on a ceiling is in front of it.
        let crosses = (cosine > 0.0) & (t > ray.near) & (t * Ray::ALMOST < ray.far);
        (crosses & (offset.dot(&offset) <= self.radius * self.radius))
            .then_some(t * t / (self.area() * cosine))
    }
}

/// A point light that shines into a cone with a sharp edge.
///
/// With `c` the cosine to the axis, its intensity inside is scaled by `c / (1 + falloff · (1 − c))`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BeamLight {
    /// Where it is.
    pub position: Vec3,
    /// The cone's axis.
    pub direction: UnitVec3,
    /// The irradiance that it gives at distance 1 on the axis.
    pub intensity: Rgb,
    /// The cosine of the angle from the axis beyond which it is dark.
    pub cos_edge: f32,
    /// From 0 up: how much faster than the cosine it dims towards the edge.
    pub falloff: f32,
}

impl BeamLight {
    /// The light that arrives at `point`.
    #[inline(always)]
    pub fn illuminate(&self, point: Vec3) -> Illumination {
        let full = Illumination::from_point(self.position, self.intensity, point);
        Illumination { irradiance: full.irradiance * self.share(-full.to_light), ..full }
    }

    /// The share of its intensity that goes along the unit `direction`.
    #[inline(always)]
    pub(crate) fn share(&self, direction: Vec3) -> f32 {
        let c = fast::min(self.direction.dot(&direction), 1.0);
        if c > self.cos_edge.max(0.0) { c / (1.0 + self.falloff * (1.0 - c)) } else { 0.0 }
    }
}
