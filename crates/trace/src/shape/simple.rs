//! Planes and spheres, without dynamic dispatch.

use std::any::Any;

use super::{Cap, Plane, Shape, Sphere};
use crate::{Ray, Surface};

/// The shapes that are common and plain enough to be worth handling without a call through [`Shape`].
#[derive(Clone, Copy)]
pub(crate) enum Simple {
    Plane(Plane),
    Sphere(Sphere),
}

impl Simple {
    pub fn of(shape: &dyn Shape) -> Option<Self> {
        let shape: &dyn Any = shape;
        let ball = shape.downcast_ref().copied().or(shape.downcast_ref().map(|cap: &Cap| cap.ball));
        shape.downcast_ref().copied().map(Self::Plane).or(ball.map(Self::Sphere))
    }

    /// The point where `ray` hits it at `t`, without what only textures need.
    #[inline(always)]
    pub fn bare(&self, ray: &Ray, t: f32) -> Surface {
        match self {
            Self::Plane(plane) => plane.bare(ray, t),
            Self::Sphere(sphere) => sphere.bare(sphere.normal_at(ray, t)),
        }
    }
}
