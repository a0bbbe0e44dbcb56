//! Spheres that serve as floors and walls.

use raster_scene::math::*;

use super::{Shape, Sphere};
use crate::{Hit, Ray, Surface};

/// A sphere so much larger than the things beside it that `f32` cannot tell where they touch: at a radius of a
/// million it is off by a unit. It is intersected in `f64`, and so is as exact as a plane.
pub(crate) struct HugeSphere(pub Sphere);

impl HugeSphere {
    /// A sphere is huge if its radius is this many times the size of the scene's smallest object.
    pub const RATIO: f32 = 1000.0;
}

impl Shape for HugeSphere {
    fn bounds(&self) -> Bounds {
        Sphere::new(self.0.center, self.0.radius * (1.0 + Surface::ROUNDING)).bounds()
    }

    fn intersect(&self, ray: &Ray) -> Option<Hit> {
        let (d, radius) = (ray.direction.cast::<f64>(), f64::from(self.0.radius));
        let offset = self.0.center.cast::<f64>() - ray.origin.cast();
        let middle = offset.dot(&d) / d.dot(&d);
        let half_chord = ((radius * radius - (offset - d * middle).norm_squared()) / d.dot(&d)).sqrt();
        [middle - half_chord, middle + half_chord]
            .map(|t| t as f32)
            .into_iter()
            .find(|&t| ray.reaches(t))
            .map(Hit::at)
    }

    fn surface(&self, ray: &Ray, hit: Hit) -> Surface {
        let (center, radius) = (self.0.center.cast::<f64>(), f64::from(self.0.radius));
        let normal = (ray.at(hit.t).cast() - center).normalize();
        let (position, normal) = ((center + normal * radius).cast(), normal.cast());
        // Only the point's own coordinates have been rounded to `f32`, not the sphere's.
        let margin = Surface::new(position, normal, self.0.radius * f32::EPSILON).margin;
        Surface { position, margin, ..self.0.facing(normal) }
    }
}
