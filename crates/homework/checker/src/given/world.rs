//! Assignment 7's scene, as a path tracer sees it.

use std::f32::consts::{PI, TAU};

use raster::{
    Rgb,
    brdf::{Basis, warp},
    math::*,
};
use raster_trace::{Bsdf, Ray, Scene};

/// The chance that a path goes on after each bounce.
pub const SURVIVAL: f32 = 0.8;

/// A stream of random numbers.
#[derive(Debug)]
pub struct Random(fastrand::Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// The next number, uniform from 0 up to but not including 1.
    pub fn number(&mut self) -> f32 {
        self.0.f32()
    }
}

/// The signature of the `microfacet` exercise.
pub(crate) type Microfacet = fn(Vec3, Vec3, Vec3, f32, Rgb) -> Rgb;

/// Some surfaces, lit by one rectangular lamp that faces down.
pub struct World {
    pub(crate) scene: Scene,
    /// A flat box.
    pub(crate) lamp: Bounds,
    pub(crate) emission: Rgb,
    /// The BRDF of whatever is not matt.
    pub(crate) metal: Microfacet,
}

/// Where a ray has hit a surface.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// The place, lifted just clear of the surface so that rays can start from it.
    pub position: Vec3,
    /// The unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// The light that it gives off back along the ray: black, except on the lamp.
    pub emission: Rgb,
    to_eye: Vec3,
    bsdf: Bsdf,
    metal: Microfacet,
}

/// A random place on the lamp.
#[derive(Clone, Copy, Debug)]
pub struct LampPoint {
    /// The place.
    pub position: Vec3,
    /// The unit normal, on the side that shines.
    pub normal: Vec3,
    /// The radiance that leaves that side.
    pub emission: Rgb,
    /// The probability of this place per unit of area: 1 over the lamp's area.
    pub pdf: f32,
}

impl World {
    /// The first surface along the unit `direction`.
    pub fn intersect(&self, origin: Vec3, direction: Vec3) -> Option<Point> {
        let at = self.scene.intersect(&Ray::new(origin, direction))?;
        Some(Point {
            position: at.origin(),
            normal: at.facing_normal(),
            emission: at.emitted,
            to_eye: at.to_viewer,
            bsdf: at.bsdf,
            metal: self.metal,
        })
    }

    /// Whether nothing lies between two places.
    pub fn is_visible(&self, from: Vec3, to: Vec3) -> bool {
        !self.scene.blocks(&Ray::between(from, to))
    }

    /// A place on the lamp, all being equally likely.
    pub fn sample_lamp(&self, random: &mut Random) -> LampPoint {
        let size = self.lamp.size();
        let position = self.lamp.min + vec3(size.x * random.number(), 0.0, size.z * random.number());
        LampPoint { position, normal: -Vec3::y(), emission: self.emission, pdf: 1.0 / (size.x * size.z) }
    }
}

impl Point {
    /// The BRDF, for light that comes from the unit direction `to_light` and leaves back along the ray.
    /// It does not include the cosine, and is black below the surface.
    pub fn brdf(&self, to_light: Vec3) -> Rgb {
        match self.bsdf {
            _ if self.normal.dot(&to_light) <= 0.0 => Rgb::BLACK,
            Bsdf::Lambert(matt) => matt.albedo / PI,
            _ => (self.metal)(self.normal, to_light, self.to_eye, 0.25, Rgb::new(0.9, 0.7, 0.4)),
        }
    }

    /// A unit direction above the surface, all being equally likely, and its probability per unit of
    /// solid angle.
    pub fn sample_direction(&self, random: &mut Random) -> (Vec3, f32) {
        let local = warp::cap(vec2(random.number(), random.number()), 1.0);
        (Basis::new(self.normal).to_world(local), 1.0 / TAU)
    }
}
