//! What every shape provides.

use std::any::Any;

use raster_scene::math::*;

use crate::{Hit, Ray, Surface};

/// A surface that rays can hit. Three methods put a shape of your own into a [`Scene`](crate::Scene)
/// or a [`ShapeBvh`](crate::bvh::ShapeBvh):
///
/// ```
/// use raster_scene::prelude::*;
/// use raster_trace::{Hit, Material, Ray, Scene, Shape, Surface};
///
/// /// The unit disc in the plane y = 0.
/// struct Coin;
///
/// impl Shape for Coin {
///     fn bounds(&self) -> Bounds {
///         Bounds::of([vec3(-1.0, 0.0, -1.0), vec3(1.0, 0.0, 1.0)])
///     }
///     fn intersect(&self, ray: &Ray) -> Option<Hit> {
///         let t = -ray.origin.y / ray.direction.y;
///         (ray.reaches(t) && ray.at(t).norm() <= 1.0).then(|| Hit::at(t))
///     }
///     fn surface(&self, ray: &Ray, hit: Hit) -> Surface {
///         Surface::new(ray.at(hit.t).component_mul(&vec3(1.0, 0.0, 1.0)), Vec3::y(), 2.0)
///     }
/// }
///
/// let mut scene = Scene::builder();
/// scene.shape(Coin, Material::mirror(Rgb::WHITE));
/// assert!(scene.build().blocks(&Ray::new(Vec3::y(), -Vec3::y())));
/// ```
pub trait Shape: Any + Send + Sync {
    /// An AABB round the shape. It may be flat, or infinite.
    fn bounds(&self) -> Bounds;

    /// The first hit that the ray [reaches](Ray::reaches), from either side.
    fn intersect(&self, ray: &Ray) -> Option<Hit>;

    /// The geometry at a `hit` that [`intersect`](Self::intersect) found for `ray`.
    fn surface(&self, ray: &Ray, hit: Hit) -> Surface;

    /// The area that [`sample`](Self::sample) covers. An emissive shape that leaves it at zero still
    /// lights the scene, but only through paths that happen to hit it, which is noisier.
    fn area(&self) -> f32 {
        0.0
    }

    /// One over the pdf of [`sample`](Self::sample)'s points where the surface has this `normal`.
    /// Only a shape whose points are not uniform needs to say.
    fn area_per_sample(&self, _normal: Vec3) -> f32 {
        self.area()
    }

    /// Turns `u`, uniform in the unit square, into a point that is uniform over the area.
    fn sample(&self, _u: Vec2) -> Option<Surface> {
        None
    }

    /// A point with which to light `viewer`. A shape may favour what can be seen from there.
    fn sample_from(&self, _viewer: Vec3, u: Vec2) -> Option<Surface> {
        self.sample(u)
    }

    /// The pdf, per unit of solid angle at `viewer`, with which
    /// [`sample_from`](Self::sample_from) gives `point`.
    fn pdf_from(&self, viewer: Vec3, point: &Surface) -> f32 {
        solid_angle_pdf(self.area_per_sample(point.normal), viewer, point)
    }
}

/// The pdf at `viewer` of a point drawn evenly from `area`: `distance² / (area · cos θ)`.
#[inline(always)]
pub(crate) fn solid_angle_pdf(area: f32, viewer: Vec3, point: &Surface) -> f32 {
    let offset = viewer - point.position;
    let squared = offset.dot(&offset);
    (squared / area) * (squared.sqrt() / point.normal.dot(&offset).abs())
}
