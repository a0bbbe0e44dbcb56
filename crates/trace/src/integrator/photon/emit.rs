//! Starting photons at the lights.

use std::f32::consts::{PI, TAU};

use raster_scene::{
    Light, Rgb,
    brdf::{Basis, warp},
    math::*,
};

use super::targets::{PerTarget, Targets, bounding_sphere};
use crate::{Ray, Scene, Sphere, Surface, light::SceneLight, sampling::power_heuristic};

/// The share of a light's photons that go towards the targets on purpose.
const AIMED: f32 = 0.5;

/// The most surfaces between a target and a distant light.
const MOST_CROSSINGS: usize = 64;

/// A photon on its way out.
pub(super) struct Emitted {
    pub ray: Ray,
    /// The light's flux over the pdf of this ray.
    pub power: Rgb,
    /// How many times more densely photons go this way than if none were aimed.
    pub oversampling: f32,
}

/// Turns random numbers into photons.
pub(super) struct Emission<'a> {
    pub scene: &'a Scene,
    pub targets: &'a Targets,
}

/// The directions in which one point of a light shines.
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
                let edge = (2.0 * height).sqrt() + Surface::ROUNDING;
                f32::from((direction - axis).norm() <= edge) / (TAU * height)
            }
            Self::Cosine { normal, back } => {
                let cosine = normal.dot(&direction);
                cosine.abs() / PI * if cosine > 0.0 { 1.0 - back } else { back }
            }
        }
    }
}

impl Emission<'_> {
    /// Turns two points of the unit square into a place on `light` and a direction.
    pub fn sample(&self, light: &SceneLight, for_place: Vec2, for_direction: Vec2) -> Option<Emitted> {
        let (objects, u) = (&self.scene.objects, for_direction);
        let photon = match light {
            SceneLight::Area(light) => {
                let (point, area) = light.sample_area(objects, for_place)?;
                let sides =
                    [point.normal, -point.normal].map(|side| light.radiance(objects, &point, side) * area);
                self.leave_surface(&point, sides, u)
            }
            SceneLight::Disc(disc) => {
                self.leave_surface(&disc.point(for_place), [disc.radiance * disc.area(), Rgb::BLACK], u)
            }
            SceneLight::Beam(beam) => {
                let intensity = |direction| beam.intensity * beam.share(direction);
                self.leave_point(beam.position, *beam.direction, beam.cos_edge.max(0.0), intensity, u)
            }
            &SceneLight::Delta(Light::Point { position, intensity }, _) => {
                self.leave_point(position, Vec3::z(), -1.0, |_| intensity, u)
            }
            &SceneLight::Delta(Light::Spot { position, direction, intensity, cos_inner, cos_outer }, _) => {
                let at_origin =
                    Light::Spot { position: Vec3::zeros(), direction, intensity, cos_inner, cos_outer };
                let intensity = |direction| at_origin.illuminate(direction).irradiance;
                self.leave_point(position, *direction, cos_outer, intensity, u)
            }
            &SceneLight::Delta(Light::Directional { direction, irradiance }, _) => {
                self.come_from_afar(*direction, irradiance, u)?
            }
            SceneLight::Environment => {
                let (to_light, radiance, pdf) = self.scene.environment().sample(for_place);
                self.come_from_afar(-to_light, radiance * (environment_share(pdf) / pdf), u)?
            }
        };
        (photon.power.max_channel() > 0.0 && photon.power.max_channel().is_finite()).then_some(photon)
    }

    /// A photon from an emissive point whose `front` and `back` give this radiance times area.
    fn leave_surface(&self, point: &Surface, [front, back]: [Rgb; 2], u: Vec2) -> Emitted {
        let spread =
            Spread::Cosine { normal: point.normal, back: if back == Rgb::BLACK { 0.0 } else { 0.5 } };
        let (direction, pdf) = self.aim(point.position, &spread, u);
        let cosine = point.normal.dot(&direction);
        let power = (if cosine > 0.0 { front } else { back }) * (cosine.abs() / pdf);
        Emitted { ray: point.ray(direction), power, oversampling: pdf / spread.pdf(direction) }
    }

    fn leave_point(
        &self,
        position: Vec3,
        axis: Vec3,
        cos_edge: f32,
        intensity: impl Fn(Vec3) -> Rgb,
        u: Vec2,
    ) -> Emitted {
        let spread = Spread::Cone { axis, height: 1.0 - cos_edge };
        let (direction, pdf) = self.aim(position, &spread, u);
        let (ray, power) = (Ray::new(position, direction), intensity(direction) / pdf);
        Emitted { ray, power, oversampling: pdf / spread.pdf(direction) }
    }

    /// A photon of a parallel beam. It goes through a target, or anywhere round the view if a caster is too vast to be one.
    fn come_from_afar(&self, direction: Vec3, irradiance: Rgb, u: Vec2) -> Option<Emitted> {
        let Targets { spheres, view, bounds, .. } = self.targets;
        let areas: PerTarget<f32> = spheres.iter().map(|ball| PI * ball.radius * ball.radius).collect();
        let to_view = view.map_or(0.0, |_| if spheres.is_empty() { 1.0 } else { AIMED });
        let (center, offset) = match (view, warp::choose(u.y, to_view)) {
            (Some(view), (true, rest)) => {
                // The density falls with the cube of the distance, as that of pixels does on a plane.
                let distance = view.radius * ((1.0 - u.x).powi(-2) - 1.0).sqrt();
                (view.center, warp::circle(rest) * distance)
            }
            (_, (_, rest)) => {
                let (index, rest) = pick(&areas, rest)?;
                (spheres[index].center, warp::disc(vec2(u.x, rest)) * spheres[index].radius)
            }
        };
        let through = center + Basis::new(direction).to_world(offset.push(0.0));
        let distance_to = |ball: &Sphere| (ball.center - through).cross(&direction).norm();
        // Where one target is behind another, photons come twice as densely.
        let layers = spheres.iter().filter(|ball| distance_to(ball) <= ball.radius * 1.0001).count() as f32;
        let in_targets = layers / areas.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let round_view =
            view.map_or(0.0, |view| view.radius / (TAU * view.radius.hypot(distance_to(&view)).powi(3)));
        let power = irradiance / ((1.0 - to_view) * in_targets + to_view * round_view);

        let whole = bounding_sphere(bounds);
        let back = if spheres.is_empty() {
            0.0
        } else {
            (through - whole.center).dot(&direction) + 1.01 * whole.radius
        };
        let origin = self.before_everything(through - direction * back, direction)?;
        Some(Emitted { ray: Ray::new(origin, direction), power, oversampling: 1.0 })
    }

    /// A point of the beam through `point` that is before all that it meets, unless a rough surface stops it first.
    fn before_everything(&self, point: Vec3, direction: Vec3) -> Option<Vec3> {
        let upstream = |from: Vec3| self.scene.intersect(&Ray::new(from, -direction));
        let hits = std::iter::successors(upstream(point), |at| upstream(at.surface.lifted(-direction)));
        let Some(first) = hits.take(MOST_CROSSINGS).last() else { return Some(point) };
        first.bsdf.is_specular().then(|| first.surface.lifted(-direction) - direction * first.t)
    }

    /// A direction from `origin` and its pdf: from the light's own `spread`, or else towards a target.
    /// Caustics get many more photons that way, each with less power.
    fn aim(&self, origin: Vec3, spread: &Spread, u: Vec2) -> (Vec3, f32) {
        let towards = |ball: &Sphere| {
            let height = ball.cone(origin)?.max(1e-11);
            Some((Spread::Cone { axis: unit(ball.center - origin), height }, height))
        };
        let (cones, heights): (PerTarget<_>, PerTarget<_>) =
            self.targets.spheres.iter().filter_map(towards).unzip();
        let probability = if cones.is_empty() { 0.0 } else { AIMED };
        let (aimed, rest) = warp::choose(u.y, probability);
        let direction = match pick(&heights, rest).filter(|_| aimed) {
            Some((index, rest)) => cones[index].sample(vec2(u.x, rest)),
            None => spread.sample(vec2(u.x, rest)),
        };
        let total: f32 = heights.iter().sum();
        let in_cones: f32 =
            cones.iter().zip(heights).map(|(cone, height)| cone.pdf(direction) * height / total).sum();
        (direction, probability * in_cones + (1.0 - probability) * spread.pdf(direction))
    }
}

/// The share of a panorama's caustics that photons carry, from a direction that it samples with this `pdf`.
/// Its dim parts send few photons, which would show as fireflies, so their light is left to the eye's paths.
pub(super) fn environment_share(pdf: f32) -> f32 {
    power_heuristic(pdf, 0.25 / PI)
}

/// `Distribution1d::sample`, for a few `weights` that are used only once.
fn pick(weights: &[f32], u: f32) -> Option<(usize, f32)> {
    let (mut rest, last) = (u * weights.iter().sum::<f32>(), weights.len().checked_sub(1)?);
    let mut index = 0;
    while index < last && rest >= weights[index] {
        rest -= weights[index];
        index += 1;
    }
    Some((index, (rest / weights[index]).min(1f32.next_down())))
}
