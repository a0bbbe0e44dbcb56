//! An area light that is no part of the geometry.

use std::f32::consts::PI;

use raster_scene::{
    Rgb,
    brdf::{Basis, warp},
    math::*,
};

use super::LightSample;
use crate::{Ray, Surface, shape::solid_angle_pdf};

/// A round light that shines from its front, and gives soft shadows.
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

    /// The light that one point of it gives to `viewer`, when the disc was picked with this `probability`.
    #[inline(always)]
    pub(crate) fn sample(&self, viewer: Vec3, u: Vec2, probability: f32) -> LightSample {
        let point = self.point(u);
        let radiance = self.radiance * f32::from(self.normal.dot(&(viewer - self.center)) > 0.0);
        let pdf = probability * solid_angle_pdf(self.area(), viewer, &point);
        LightSample::of_point(&point, viewer, radiance, pdf)
    }

    /// If a ray with a unit direction crosses the front, the pdf of sampling that point from its origin.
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
