//! Starting photons at the lights.

use std::f32::consts::{PI, TAU};

use arrayvec::ArrayVec;
use raster_scene::{
    Light, Rgb,
    brdf::{Basis, warp},
    math::*,
};

use super::{Load, sky_share};
use crate::{Discrete, Ray, Scene, Sphere, Surface, light::Emitter};

/// The share of a lamp's photons that go towards the mirrors and glass on purpose.
const AIMED: f32 = 0.5;

/// With more mirrors and pieces of glass than this, photons are aimed at them all as one.
const TARGETS: usize = 12;

type PerTarget<T> = ArrayVec<T, TARGETS>;

/// A photon on its way out.
pub(super) struct Launch {
    pub ray: Ray,
    /// The light's flux over the probability of this ray.
    pub power: Rgb,
    /// Whether it comes from infinitely far away.
    pub is_distant: bool,
    /// Whether its light has no size.
    pub is_sizeless: bool,
    /// How many times more thickly photons go this way than if none were aimed.
    pub crowding: f32,
}

/// The ray, power and crowding of a [`Launch`].
type Start = (Ray, Rgb, f32);

/// A scene's lights, as sources of photons.
pub(crate) struct Sources<'a> {
    pub(super) scene: &'a Scene,
    pub(super) load: Load,
    choice: Discrete,
    /// Balls round the mirrors and glass.
    targets: PerTarget<Sphere>,
}

/// The directions in which one point of a lamp shines.
enum Spread {
    /// Evenly inside the cone round `axis`, for which `height` is one minus the cosine of its edge.
    Cone { axis: Vec3, height: f32 },
    /// By the cosine to `normal`, and on the side behind it with the probability `back`.
    Cosine { normal: Vec3, back: f32 },
}

impl Spread {
    fn sample(&self, u: Vec2) -> Vec3 {
        match *self {
            Self::Cone { axis, height } => Basis::new(axis).to_world(warp::cap(u, height)),
            Self::Cosine { normal, back } => {
                let (behind, rest) = warp::choose(u.x, back);
                let side = if behind { -normal } else { normal };
                Basis::new(side).to_world(warp::cosine_hemisphere(vec2(rest, u.y)))
            }
        }
    }

    fn pdf(&self, direction: Vec3) -> f32 {
        match *self {
            // Half the squared chord is 1 − cos θ, and unlike that it stays exact in a narrow cone.
            Self::Cone { axis, height } => {
                f32::from(0.5 * (direction - axis).norm_squared() <= height * 1.0001) / (TAU * height)
            }
            Self::Cosine { normal, back } => {
                let cosine = normal.dot(&direction);
                cosine.abs() / PI * if cosine > 0.0 { 1.0 - back } else { back }
            }
        }
    }
}

impl<'a> Sources<'a> {
    /// `None` if no light has photons to send with this `load`.
    pub fn of(scene: &'a Scene, load: Load) -> Option<Self> {
        let (boxes, emitters) = (&scene.smooth_boxes[..], &scene.emitters);
        let boxes = if boxes.len() > TARGETS { std::slice::from_ref(&scene.smooth_bounds) } else { boxes };
        let targets: PerTarget<_> = boxes.iter().map(ball_round).collect();
        let carries =
            |emitter: &Emitter| load == Load::Indirect || emitter.is_sizeless() && scene.may_be_smooth;
        let useful =
            |emitter: &Emitter| f32::from(carries(emitter) && !(targets.is_empty() && emitter.is_distant()));
        let weights =
            emitters.list.iter().enumerate().map(|(i, emitter)| emitters.chance(i) * useful(emitter));
        Some(Self { scene, load, choice: Discrete::new(weights)?, targets })
    }

    /// Turns two points of the unit square into a light, a place on it and a direction.
    pub(super) fn launch(&self, for_place: Vec2, for_direction: Vec2) -> Option<Launch> {
        let ((index, rest), scene) = (self.choice.sample(for_place.x), self.scene);
        let u = vec2(rest, for_place.y);
        let glowing = |object: usize, point: Surface, area: f32| {
            let material = &scene.materials[object];
            let sides = [point.normal, -point.normal].map(|side| material.emitted(&point, side));
            self.leave_surface(
                &point,
                sides.map(|side| side * (area * material.opacity(&point))),
                for_direction,
            )
        };
        let emitter = &scene.emitters.list[index];
        let (ray, power, crowding) = match emitter {
            Emitter::Mesh { object, first_face, faces, area } => {
                let (face, rest) = faces.sample(u.x);
                glowing(*object, scene.meshes.sample(first_face + face as u32, vec2(rest, u.y)), *area)
            }
            Emitter::Shape { object } => {
                let shape = scene.shape(*object)?;
                let point = shape.sample(u)?;
                glowing(*object, point, shape.area_per_sample(point.normal))
            }
            Emitter::Disc(disc) => {
                self.leave_surface(&disc.point(u), [disc.radiance * disc.area(), Rgb::BLACK], for_direction)
            }
            Emitter::Beam(beam) => {
                let intensity = |direction| beam.intensity * beam.share(direction);
                self.leave_point(
                    beam.position,
                    *beam.direction,
                    beam.cos_edge.max(0.0),
                    intensity,
                    for_direction,
                )
            }
            &Emitter::Sizeless(Light::Point { position, intensity }) => {
                self.leave_point(position, Vec3::z(), -1.0, |_| intensity, for_direction)
            }
            &Emitter::Sizeless(Light::Spot { position, direction, intensity, cos_inner, cos_outer }) => {
                let at_origin =
                    Light::Spot { position: Vec3::zeros(), direction, intensity, cos_inner, cos_outer };
                let intensity = |direction| at_origin.illuminate(direction).irradiance;
                self.leave_point(position, *direction, cos_outer, intensity, for_direction)
            }
            &Emitter::Sizeless(Light::Directional { direction, irradiance }) => {
                self.come_from_afar(*direction, irradiance, for_direction)?
            }
            Emitter::Environment => {
                let (to_light, radiance, pdf) = scene.environment().sample(u);
                self.come_from_afar(-to_light, radiance * (sky_share(pdf) / pdf), for_direction)?
            }
        };
        let (power, is_distant, is_sizeless) =
            (power / self.choice.chance(index), emitter.is_distant(), emitter.is_sizeless());
        (power.max_channel() > 0.0 && power.max_channel().is_finite()).then_some(Launch {
            ray,
            power,
            is_distant,
            is_sizeless,
            crowding,
        })
    }

    /// A photon from a glowing point whose `front` and `back` give this radiance times area.
    fn leave_surface(&self, point: &Surface, [front, back]: [Rgb; 2], u: Vec2) -> Start {
        let spread =
            Spread::Cosine { normal: point.normal, back: if back == Rgb::BLACK { 0.0 } else { 0.5 } };
        let (direction, pdf) = self.aim(point.position, &spread, u);
        let cosine = point.normal.dot(&direction);
        let power = (if cosine > 0.0 { front } else { back }) * (cosine.abs() / pdf);
        (point.ray(direction), power, pdf / spread.pdf(direction))
    }

    fn leave_point(
        &self,
        position: Vec3,
        axis: Vec3,
        cos_edge: f32,
        intensity: impl Fn(Vec3) -> Rgb,
        u: Vec2,
    ) -> Start {
        let spread = Spread::Cone { axis, height: 1.0 - cos_edge };
        let (direction, pdf) = self.aim(position, &spread, u);
        (Ray::new(position, direction), intensity(direction) / pdf, pdf / spread.pdf(direction))
    }

    /// A photon of a parallel beam that covers the targets, unless something stops it on the way there.
    fn come_from_afar(&self, direction: Vec3, irradiance: Rgb, u: Vec2) -> Option<Start> {
        let areas: PerTarget<f32> = self.targets.iter().map(|ball| PI * ball.radius * ball.radius).collect();
        let (index, rest) = pick(&areas, u.y)?;
        let (Sphere { center, radius }, whole) = (self.targets[index], ball_round(&self.scene.smooth_bounds));
        let through =
            center + Basis::new(direction).to_world((warp::disc(vec2(u.x, rest)) * radius).push(0.0));
        let origin = through + direction * ((whole.center - through).dot(&direction) - 1.01 * whole.radius);
        // Where one target is behind another, photons come twice as thickly.
        let covers = |ball: &&Sphere| (ball.center - through).cross(&direction).norm() <= ball.radius;
        let layers = self.targets.iter().filter(covers).count().max(1);
        let (ray, power) =
            (Ray::new(origin, direction), irradiance * (areas.iter().sum::<f32>() / layers as f32));
        (!self.scene.blocks(&Ray::new(origin, -direction))).then_some((ray, power, 1.0))
    }

    /// A direction from `origin` and its pdf: from the lamp's own `spread`, or else towards a target.
    /// Caustics get many more photons that way, each with less power.
    fn aim(&self, origin: Vec3, spread: &Spread, u: Vec2) -> (Vec3, f32) {
        let towards = |ball: &Sphere| {
            let height = ball.cone(origin)?.max(1e-7);
            Some((Spread::Cone { axis: unit(ball.center - origin), height }, height))
        };
        let (cones, heights): (PerTarget<_>, PerTarget<_>) = self.targets.iter().filter_map(towards).unzip();
        let chance = if cones.is_empty() { 0.0 } else { AIMED };
        let (aimed, rest) = warp::choose(u.y, chance);
        let direction = match pick(&heights, rest).filter(|_| aimed) {
            Some((index, rest)) => cones[index].sample(vec2(u.x, rest)),
            None => spread.sample(vec2(u.x, rest)),
        };
        let total: f32 = heights.iter().sum();
        let in_cones: f32 =
            cones.iter().zip(heights).map(|(cone, height)| cone.pdf(direction) * height / total).sum();
        (direction, chance * in_cones + (1.0 - chance) * spread.pdf(direction))
    }
}

fn ball_round(bounds: &Bounds) -> Sphere {
    Sphere::new(bounds.center(), 0.5 * bounds.size().norm())
}

/// [`Discrete::sample`], for a few `weights` that are used only once.
fn pick(weights: &[f32], u: f32) -> Option<(usize, f32)> {
    let (mut rest, last) = (u * weights.iter().sum::<f32>(), weights.len().checked_sub(1)?);
    let mut index = 0;
    while index < last && rest >= weights[index] {
        rest -= weights[index];
        index += 1;
    }
    Some((index, (rest / weights[index]).min(1f32.next_down())))
}
