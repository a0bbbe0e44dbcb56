//! Infinite planes.

use raster_scene::{brdf::Basis, fast, math::*};

use super::Shape;
use crate::{Hit, Ray, Surface};

/// The points `p` with `normal · p = offset`. A texture repeats on it once in each unit of length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Plane {
    pub normal: UnitVec3,
    pub offset: f32,
}

impl Plane {
    /// How far `point` is in front of the plane; negative behind it.
    #[inline(always)]
    pub fn height_of(&self, point: Vec3) -> f32 {
        self.normal.dot(&point) - self.offset
    }

    /// The `t` at which the line of `ray` meets it.
    #[inline(always)]
    pub(crate) fn distance(&self, ray: &Ray) -> f32 {
        -self.height_of(ray.origin) / self.normal.dot(&ray.direction)
    }

    /// The point where `ray` hits it at `t`, without what only textures need.
    #[inline(always)]
    pub(crate) fn bare(&self, ray: &Ray, t: f32) -> Surface {
        let p = ray.at(t) - *self.normal * self.height_of(ray.at(t));
        let size = fast::max(fast::max(p.x.abs(), p.y.abs()), p.z.abs());
        Surface::new(p, *self.normal, self.offset.abs() + 0.25 * size)
    }
}

impl Shape for Plane {
    fn bounds(&self) -> Bounds {
        Bounds { min: Vec3::repeat(f32::NEG_INFINITY), max: Vec3::repeat(f32::INFINITY) }
    }

    fn intersect(&self, ray: &Ray) -> Option<Hit> {
        let t = self.distance(ray);
        ray.reaches(t).then(|| Hit::at(t))
    }

    fn surface(&self, ray: &Ray, hit: Hit) -> Surface {
        let (normal, bare) = (*self.normal, self.bare(ray, hit.t));
        // On a wall, v runs upwards.
        let across = if normal.y.abs() < 0.999 { Vec3::y().cross(&normal) } else { Vec3::x() };
        let Basis { tangent, bitangent, .. } = Basis::with_tangent(normal, across);
        Surface {
            uv: vec2(tangent.dot(&bare.position), bitangent.dot(&bare.position)),
            uv_gradients: [tangent, bitangent],
            tangent: tangent.push(1.0),
            ..bare
        }
    }
}
