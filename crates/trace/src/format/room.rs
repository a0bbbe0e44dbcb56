//! Leaving out the light that walls keep from the camera.
//!
//! Course scenes build rooms from planes or huge spheres, and light them with a huge ball that barely pokes through
//! the ceiling. Nothing beyond an opaque wall can ever matter, so no sample should be spent on it.

use raster_scene::{Light, Rgb, math::*};

use super::reading::Reading;
use crate::{BeamLight, Environment, Material, Plane, Scene, SceneBuilder, Sphere, Surface, shape::Cap};

/// Only this many planes and spheres count as walls. More would make a large file slow to read.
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

    pub beams: Vec<BeamLight>,
    pub environment: Environment,
}

impl Contents {
    /// The scene as it matters to a camera at `eye`, and whether any light is hidden from it.
    pub fn build(self, eye: Vec3, reading: Reading) -> (Scene, bool) {
        let Self { mut builder, planes, spheres, lights, beams, environment, .. } = self;
        // Ray casting has no shadows, so its lights shine through walls.
        let is_opaque = |material: &Material| !reading.for_ray_casting && !material.is_glass();
        let flat = planes.iter().filter(|(_, material)| is_opaque(material));
        let flat = flat.filter_map(|&(plane, _)| facing(plane, eye));
        let mut round: Vec<_> =
            spheres.iter().filter(|(_, material)| is_opaque(material)).map(|&(sphere, _)| sphere).collect();
        round.sort_by(|a, b| b.radius.total_cmp(&a.radius));
        round.truncate(WALLS);
        let room = Room { eye, planes: flat.take(WALLS).collect(), spheres: round };
        let has_hidden_lights = !lights.iter().all(|light| room.is_lit_by(light))
            || !room.has_sky() && environment.mean() != Rgb::BLACK;
        for (plane, material) in planes {
            builder.shape(plane, material);
        }
        for (sphere, material) in spheres {
            match (material.max_emission() > 0.0).then(|| room.part_of(sphere)).flatten() {
                Some(cap) => builder.shape(cap, shining_outwards(material, sphere, eye)),
                None => builder.shape(sphere, shining_outwards(material, sphere, eye)),
            };
        }
        builder.lights(lights.into_iter().filter(|light| room.is_lit_by(light)));

        beams.into_iter().for_each(|beam| _ = builder.beam_light(beam));
        builder.environment(if room.has_sky() { environment } else { Environment::uniform(Rgb::BLACK) });
        (builder.build(), has_hidden_lights)
    }
}

/// `plane` with its front towards `eye`, unless the eye is on it.
fn facing(plane: Plane, eye: Vec3) -> Option<Plane> {
    let height = plane.height_of(eye);
    let turned = Plane { normal: -plane.normal, offset: -plane.offset };
    (height != 0.0).then_some(if height > 0.0 { plane } else { turned })
}

/// No light gets out of an opaque ball, so its inside need not emit for an `eye` outside.
fn shining_outwards(material: Material, ball: Sphere, eye: Vec3) -> Material {
    let is_hidden = !material.is_glass() && (eye - ball.center).norm() > ball.radius;
    match material.even_emission() {
        Some([front, _]) if is_hidden => material.emitting(front),
        _ => material,
    }
}

/// The opaque walls round the camera. The planes face it.
struct Room {
    eye: Vec3,
    planes: Vec<Plane>,
    spheres: Vec<Sphere>,
}

impl Room {
    fn is_lit_by(&self, light: &Light) -> bool {
        match *light {
            Light::Directional { direction, .. } => {
                !self.is_in_a_sphere() && self.planes.iter().all(|wall| wall.normal.dot(&direction) <= 1e-6)
            }
            Light::Point { position, .. } | Light::Spot { position, .. } => {
                self.planes.iter().all(|wall| wall.height_of(position) >= -1e-5 * wall.offset.abs())
            }
        }
    }

    /// Between two parallel walls, every ray but a vanishing few ends on one of them.
    fn has_sky(&self) -> bool {
        !self.is_in_a_sphere()
            && !self.planes.iter().any(|a| self.planes.iter().any(|b| a.normal == -b.normal))
    }

    fn is_in_a_sphere(&self) -> bool {
        self.spheres.iter().any(|wall| self.is_inside(wall))
    }

    fn is_inside(&self, wall: &Sphere) -> bool {
        (self.eye - wall.center).norm() < wall.radius
    }

    /// The smallest cap that a wall cuts from `ball`, if one cuts off more than half.
    fn part_of(&self, ball: Sphere) -> Option<Cap> {
        let by_plane = |wall: &Plane| Cap {
            ball,
            axis: *wall.normal,
            height: 1.0 + wall.height_of(ball.center) / ball.radius,
        };
        let by_sphere = |wall: &Sphere| {
            let offset = wall.center.cast::<f64>() - ball.center.cast();
            let (r, wall_r, d) = (f64::from(ball.radius), f64::from(wall.radius), offset.norm());
            // By the law of cosines, the two meet at this angle from the line between their centres.
            let cos = ((r * r + d * d - wall_r * wall_r) / (2.0 * r * d)) as f32;
            let side = if self.is_inside(wall) { 1.0 } else { -1.0 };
            // Hits on a huge sphere are uncertain, by about this much.
            let rounding = 0.5 * Surface::ROUNDING * wall.radius / ball.radius;
            Cap { ball, axis: (offset / d).cast() * side, height: 1.0 - cos * side + rounding }
        };
        let apart = self.spheres.iter().filter(|wall| wall.center != ball.center);
        let caps = self.planes.iter().map(by_plane).chain(apart.map(by_sphere));
        let smallest = caps.filter(|cap| cap.height < 1.0).min_by(|a, b| a.height.total_cmp(&b.height))?;
        // It reaches a little into the wall, so that rounding leaves no gap.
        Some(Cap { height: smallest.height.max(0.0) + 2e-6, ..smallest })
    }
}
