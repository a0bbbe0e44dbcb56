//! Exact spheres.

use std::f32::consts::{PI, TAU};

use raster_scene::{
    brdf::{Basis, warp},
    fast,
    math::*,
};

use super::{Shape, solid_angle_density};
use crate::{Hit, Ray, Surface};

/// The points at `radius` from `center`. Its uv is that of `Mesh::sphere`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Sphere {
    pub center: Vec3,
    pub radius: f32,
}

impl Sphere {
    /// A sphere. The sign of `radius` is ignored.
    pub const fn new(center: Vec3, radius: f32) -> Self {
        Self { center, radius: radius.abs() }
    }

    /// The `t` at which the line of `ray` enters it, or leaves it if that is behind the start. NaN for a miss.
    #[inline(always)]
    pub(crate) fn distance(&self, ray: &Ray) -> f32 {
        // Measuring from the ray's closest approach, unlike the school formula, stays exact for a
        // small sphere far away.
        let (offset, scale) = (self.center - ray.origin, 1.0 / ray.direction.dot(&ray.direction));
        let middle = offset.dot(&ray.direction) * scale;
        let across = offset - ray.direction * middle;
        let inside = self.radius * self.radius - across.dot(&across);
        let half_chord = if inside > 0.0 { inside.sqrt() * scale.sqrt() } else { f32::NAN };
        if middle - half_chord > ray.near { middle - half_chord } else { middle + half_chord }
    }

    /// The point whose normal is the unit vector `n`.
    pub(crate) fn facing(&self, n: Vec3) -> Surface {
        let (east, ring) = (vec3(n.z, 0.0, -n.x), (n.x * n.x + n.z * n.z + 1e-12).sqrt());
        let (latitude, scale) = (fast::atan2(n.y, ring), 1.0 / (PI * self.radius * ring));
        Surface {
            uv_gradients: [east * (0.5 * scale / ring), n.cross(&east) * scale],
            uv: vec2(0.5 + fast::atan2(n.x, n.z) * (1.0 / TAU), 0.5 + latitude * (1.0 / PI)),
            curvature: 1.0 / self.radius,
            tangent: east.push(1.0),
            ..Surface::new(self.center + n * self.radius, n, 2.0 * self.radius)
        }
    }

    /// `1 − cos θ` of the cone that the sphere fills as seen from `viewer`, if that is well outside it.
    pub(crate) fn cone(&self, viewer: Vec3) -> Option<f32> {
        let sin2 = self.radius * self.radius / (self.center - viewer).norm_squared();
        (sin2 < 0.9999).then(|| sin2 / (1.0 + (1.0 - sin2).sqrt()))
    }
}

impl Shape for Sphere {
    fn bounds(&self) -> Bounds {
        Bounds::of([self.center.add_scalar(-self.radius), self.center.add_scalar(self.radius)])
    }

    fn intersect(&self, ray: &Ray) -> Option<Hit> {
        let t = self.distance(ray);
        ray.reaches(t).then(|| Hit::at(t))
    }

    fn surface(&self, ray: &Ray, hit: Hit) -> Surface {
        self.facing(unit(ray.origin - self.center + ray.direction * hit.t))
    }

    fn area(&self) -> f32 {
        4.0 * PI * self.radius * self.radius
    }

    fn sample(&self, u: Vec2) -> Option<Surface> {
        Some(self.facing(unit(warp::cap(u, 2.0))))
    }

    fn sample_from(&self, viewer: Vec3, u: Vec2) -> Option<Surface> {
        let Some(height) = self.cone(viewer) else { return self.sample(u) };
        let ray = Ray::new(viewer, Basis::new(unit(self.center - viewer)).to_world(warp::cap(u, height)));
        self.intersect(&ray).map(|hit| self.surface(&ray, hit))
    }

    fn density_from(&self, viewer: Vec3, point: &Surface) -> f32 {
        self.cone(viewer)
            .map_or_else(|| solid_angle_density(self.area(), viewer, point), |height| 1.0 / (TAU * height))
    }
}
