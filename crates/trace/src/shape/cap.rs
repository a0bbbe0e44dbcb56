//! The part of a ball that shows on this side of a wall.

use std::f32::consts::TAU;

use raster_scene::{
    brdf::{Basis, warp},
    math::*,
};

use super::{Shape, Sphere};
use crate::{Hit, Ray, Surface};

/// The part of a ball round `axis`. `height` is how far down it reaches, in radii.
#[derive(Clone, Copy)]
pub(crate) struct Cap {
    pub ball: Sphere,
    pub axis: Vec3,
    pub height: f32,
}

impl Cap {
    /// The normal at a uniform point of it.
    #[inline(always)]
    pub fn normal(&self, u: Vec2) -> Vec3 {
        Basis::new(self.axis).to_world(warp::cap(u, self.height))
    }
}

impl Shape for Cap {
    fn bounds(&self) -> Bounds {
        let Self { ball: Sphere { center, radius }, axis, height } = *self;
        let reach = Vec3::repeat(radius * (2.0 * height).sqrt());
        Bounds { min: center + axis * radius - reach, max: center + axis * radius + reach }
    }

    /// The rest of the ball is behind a wall, where no ray goes.
    fn intersect(&self, ray: &Ray) -> Option<Hit> {
        self.ball.intersect(ray)
    }

    fn surface(&self, ray: &Ray, hit: Hit) -> Surface {
        self.ball.surface(ray, hit)
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        TAU * self.ball.radius * self.ball.radius * self.height
    }

    fn sample(&self, u: Vec2) -> Option<Surface> {
        Some(self.ball.facing(self.normal(u)))
    }
}
