//! Leaving out the light that infinite planes keep from the camera.
//!
//! Course scenes build rooms from planes, and light them with a huge ball that barely pokes through the
//! ceiling. Nothing beyond an opaque plane can ever matter, so no sample should be spent on it.

use raster_scene::{Light, Rgb, math::*};

use super::Reading;
use crate::{BeamLight, DiscLight, Environment, Material, Plane, Scene, SceneBuilder, Sphere, shape::Cap};

/// Only this many planes count as walls. More would make a large file slow to read.
const WALLS: usize = 64;

/// What a file has listed so far.
#[derive(Default)]
pub(super) struct Contents {
    /// Holds what needs no second look.
    pub builder: SceneBuilder,
    pub triangles: usize,
    pub planes: Vec<(Plane, Material)>,
    pub spheres: Vec<(Sphere, Material)>,
    pub lights: Vec<Light>,
    pub discs: Vec<DiscLight>,
    pub beams: Vec<BeamLight>,
    pub environment: Environment,
}

impl Contents {
    /// The scene as it matters to a camera at `eye`.
    pub fn build(self, eye: Vec3, reading: Reading) -> Scene {
        let Self { mut builder, planes, spheres, lights, discs, beams, environment, .. } = self;
        // Ray casting has no shadows, so its lights shine through walls.
        let opaque = planes.iter().filter(|(_, material)| !reading.for_ray_casting && !material.is_glass());
        let room = Room(opaque.filter_map(|&(plane, _)| facing(plane, eye)).take(WALLS).collect());
        for (plane, material) in planes {
            builder.shape(plane, material);
        }
        for (sphere, material) in spheres {
            match room.part_of(sphere).filter(|_| material.glow() > 0.0) {
                Some(cap) => builder.shape(cap, shining_outwards(material, sphere, eye)),
                None => builder.shape(sphere, shining_outwards(material, sphere, eye)),
            };
        }
        builder.lights(lights.into_iter().filter(|light| room.is_lit_by(light)));
        discs.into_iter().for_each(|disc| _ = builder.disc_light(disc));
        beams.into_iter().for_each(|beam| _ = builder.beam_light(beam));
        builder
            .environment(if room.has_sky() { environment } else { Environment::uniform(Rgb::BLACK) })
            .build()
    }
}

/// `plane` with its front towards `eye`, unless the eye is on it.
fn facing(plane: Plane, eye: Vec3) -> Option<Plane> {
    let height = plane.height_of(eye);
    let turned = Plane { normal: -plane.normal, offset: -plane.offset };
    (height != 0.0).then_some(if height > 0.0 { plane } else { turned })
}

/// No light gets out of an opaque ball, so its inside need not glow for an `eye` outside.
fn shining_outwards(material: Material, ball: Sphere, eye: Vec3) -> Material {
    let is_hidden = !material.is_glass() && (eye - ball.center).norm() > ball.radius;
    match material.even_emission() {
        Some([front, _]) if is_hidden => material.emitting(front),
        _ => material,
    }
}

/// The opaque planes round the camera, facing it.
struct Room(Vec<Plane>);

impl Room {
    fn is_lit_by(&self, light: &Light) -> bool {
        self.0.iter().all(|wall| match *light {
            Light::Directional { direction, .. } => wall.normal.dot(&direction) <= 1e-6,
            Light::Point { position, .. } | Light::Spot { position, .. } => {
                wall.height_of(position) >= -1e-5 * wall.offset.abs()
            }
        })
    }

    /// Between two parallel walls, every ray but a vanishing few ends on one of them.
    fn has_sky(&self) -> bool {
        !self.0.iter().any(|a| self.0.iter().any(|b| a.normal == -b.normal))
    }

    /// The smallest cap that a wall cuts from `ball`, if one cuts off more than half.
    fn part_of(&self, ball: Sphere) -> Option<Cap> {
        let cut = |wall: &Plane| Cap {
            ball,
            axis: *wall.normal,
            height: 1.0 + wall.height_of(ball.center) / ball.radius,
        };
        let smallest = self.0.iter().map(cut).min_by(|a, b| a.height.total_cmp(&b.height))?;
        // It reaches a little into the wall, so that rounding leaves no gap.
        (smallest.height < 1.0).then(|| Cap { height: smallest.height.max(0.0) + 2e-6, ..smallest })
    }
}
