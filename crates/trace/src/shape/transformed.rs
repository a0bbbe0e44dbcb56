//! Moving, turning and stretching a shape, by doing the opposite to the rays.

use raster_scene::{Error, Result, math::*, transform::apply};

use super::Shape;
use crate::{Hit, Ray, Surface};

/// A shape under an affine transform.
///
/// ```
/// # use raster_scene::prelude::*;
/// # use raster_trace::{Ray, Shape, Sphere, Transformed};
/// let egg = Transformed::new(Sphere::new(Vec3::zeros(), 1.0), &stretch(vec3(1.0, 2.0, 1.0)))?;
/// assert_eq!(egg.intersect(&Ray::new(Vec3::y() * 5.0, -Vec3::y())).unwrap().t, 3.0);
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Transformed<S> {
    shape: S,
    to_world: Mat4,
    linear: Mat3,
    inverse: Mat3,
    /// The cube root of the determinant: how much lengths grow on average. Negative if it mirrors.
    growth: f32,
}

impl<S: Shape> Transformed<S> {
    /// `shape`, placed by `to_world`.
    ///
    /// # Errors
    /// If the transform flattens space, so that it cannot be undone.
    pub fn new(shape: S, to_world: &Mat4) -> Result<Self> {
        let linear = to_world.fixed_view::<3, 3>(0, 0).into_owned();
        let precise = linear.cast::<f64>();
        let inverse = precise.try_inverse().map(|inverse| inverse.cast::<f32>());
        let Some(inverse) = inverse.filter(|inverse| (inverse.sum() + to_world.sum()).is_finite()) else {
            let message = "this transform cannot be undone; give it finite scales that are not zero";
            return Err(Error::Invalid(message.into()));
        };
        Ok(Self { shape, to_world: *to_world, linear, inverse, growth: precise.determinant().cbrt() as f32 })
    }

    /// The direction is not normalised again, so `t` means the same in both spaces.
    fn local_ray(&self, ray: &Ray) -> Ray {
        let origin = self.inverse * (ray.origin - self.to_world.column(3).xyz());
        Ray { origin, direction: self.inverse * ray.direction, ..*ray }
    }

    fn placed(&self, local: Surface) -> Surface {
        // Normals and gradients go through the inverse transpose, which keeps them across the surface.
        let across = self.inverse.tr_mul(&local.normal);
        let world = Surface::new(apply(&self.to_world, local.position).xyz(), unit(across), 0.0);
        Surface {
            shading_normal: unit(self.inverse.tr_mul(&local.shading_normal)),
            uv: local.uv,
            uv_gradients: local.uv_gradients.map(|gradient| self.inverse.tr_mul(&gradient)),
            tangent: (self.linear * local.tangent.xyz()).push(local.tangent.w * self.growth.signum()),
            curvature: local.curvature / self.growth.abs(),
            color: local.color,
            bulge: local.bulge / across.norm(),
            margin: world.margin + 2.0 * local.margin / across.norm(),
            ..world
        }
    }
}

impl<S: Shape> Shape for Transformed<S> {
    fn bounds(&self) -> Bounds {
        let local = self.shape.bounds();
        let is_finite = local.size().sum().is_finite();
        if is_finite { Bounds::of(local.corners().map(|p| apply(&self.to_world, p).xyz())) } else { local }
    }

    fn intersect(&self, ray: &Ray) -> Option<Hit> {
        self.shape.intersect(&self.local_ray(ray))
    }

    fn surface(&self, ray: &Ray, hit: Hit) -> Surface {
        self.placed(self.shape.surface(&self.local_ray(ray), hit))
    }

    fn area(&self) -> f32 {
        self.shape.area() * self.growth * self.growth
    }

    /// Stretching thins the samples out most where the surface lies along the stretch.
    fn area_per_sample(&self, normal: Vec3) -> f32 {
        let local = self.linear.tr_mul(&normal);
        self.shape.area_per_sample(unit(local)) * self.growth.powi(2) * (self.growth.abs() / local.norm())
    }

    fn sample(&self, u: Vec2) -> Option<Surface> {
        self.shape.sample(u).map(|local| self.placed(local))
    }
}
