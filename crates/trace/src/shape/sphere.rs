//! Exact spheres.

use std::f32::consts::{PI, TAU};

use raster_scene::{
    brdf::{Basis, warp},
    fast,
    math::*,
};

use super::{Shape, solid_angle_pdf};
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

    /// The point whose normal is the unit vector `n`, without what only textures need.
    #[inline(always)]
    pub(crate) fn bare(&self, n: Vec3) -> Surface {
        Surface {
            curvature: 1.0 / self.radius,
            ..Surface::new(self.center + n * self.radius, n, 2.0 * self.radius)
        }
    }

    /// The normal where `ray` hits it at `t`.
    #[inline(always)]
    pub(crate) fn normal_at(&self, ray: &Ray, t: f32) -> Vec3 {
        unit(ray.origin - self.center + ray.direction * t)
    }

    /// The normal at a point with which to light `viewer`: uniform over its [`cone`](Self::cone), or else over the area.
    #[inline(always)]
    pub(crate) fn normal_seen_from(&self, viewer: Vec3, u: Vec2) -> Vec3 {
        let (offset, cone) = (self.center - viewer, self.cone(viewer));
        let (basis, way) = (Basis::new(unit(offset)), warp::cap(u, cone.unwrap_or(2.0)));
        // The law of sines gives the angle between that way and the normal where it arrives.
        let (sin2, stretch) = (way.x * way.x + way.y * way.y, offset.dot(&offset).sqrt() / self.radius);
        let facing = fast::max(1.0 - sin2 * stretch * stretch, 0.0).sqrt();
        let side = stretch * way.z - facing;
        let seen = vec3(way.x * side, way.y * side, -(stretch * sin2 + facing * way.z));
        unit(if cone.is_some() { basis.to_world(seen) } else { way })
    }

    /// The whole point whose normal is the unit vector `n`.
    pub(crate) fn facing(&self, n: Vec3) -> Surface {
        let (east, ring) = (vec3(n.z, 0.0, -n.x), (n.x * n.x + n.z * n.z + 1e-12).sqrt());
        let (latitude, scale) = (fast::atan2(n.y, ring), 1.0 / (PI * self.radius * ring));
        Surface {
            uv_gradients: [east * (0.5 * scale / ring), n.cross(&east) * scale],
            uv: vec2(0.5 + fast::atan2(n.x, n.z) * (1.0 / TAU), 0.5 + latitude * (1.0 / PI)),
            tangent: east.push(1.0),
            ..self.bare(n)
        }
    }

    /// `1 − cos θ` of the cone that the sphere fills as seen from `viewer`, if that is well outside it.
    #[inline(always)]
    pub(crate) fn cone(&self, viewer: Vec3) -> Option<f32> {
        let offset = self.center - viewer;
        let sin2 = self.radius * self.radius / offset.dot(&offset);
        (sin2 < 0.9999).then_some(sin2 / (1.0 + (1.0 - sin2).sqrt()))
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
        self.facing(self.normal_at(ray, hit.t))
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        4.0 * PI * self.radius * self.radius
    }

    fn sample(&self, u: Vec2) -> Option<Surface> {
        Some(self.facing(unit(warp::cap(u, 2.0))))
    }

    fn sample_from(&self, viewer: Vec3, u: Vec2) -> Option<Surface> {
        Some(self.facing(self.normal_seen_from(viewer, u)))
    }

    #[inline(always)]
    fn pdf_from(&self, viewer: Vec3, point: &Surface) -> f32 {
        let by_area = solid_angle_pdf(self.area(), viewer, point);
        if let Some(height) = self.cone(viewer) { 1.0 / (TAU * height) } else { by_area }
    }
}
