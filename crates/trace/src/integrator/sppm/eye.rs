//! Following a ray from the eye to where it can gather photons.
//!
//! Each way for light to reach the eye is counted once, by the method that suits it:
//!
//! | Light | Found by |
//! |---|---|
//! | direct, or seen in mirrors, glass and sharp highlights | the eye's path, with next-event estimation |
//! | bounced, as far as the [`PhotonPlan`] has photons carry it | photons |
//! | any other, such as the sun's on an infinite floor | the eye's path, which goes on for it |

use raster_scene::{Rgb, math::*};

use crate::{
    Bsdf, Interaction, Ray, RayCone, Sampler, Scatter,
    integrator::{
        next_event,
        photon::{Carried, PhotonMap, PhotonPlan},
    },
    sampling::{power_heuristic, russian_roulette},
};

/// Where a BRDF's pdf is above this it is a sharp highlight, which too few photons would hit.
/// A diffuse surface stays below, at 1/π.
const SHARP: f32 = 0.5;

/// The photons of one pass.
pub(super) struct Gatherer<'a> {
    plan: &'a PhotonPlan<'a>,
    map: &'a PhotonMap,
    /// Whether they carry all bounced light, so that a path may end once it has gathered them.
    is_complete: bool,
}

impl<'a> Gatherer<'a> {
    pub fn new(plan: &'a PhotonPlan, map: &'a PhotonMap) -> Self {
        let is_complete = plan.carried.iter().all(|&carried| carried == Carried::Everything)
            && plan.scene.environment().mean() == Rgb::BLACK
            && !plan.scene.lights.has_unsampled();
        Self { plan, map, is_complete }
    }

    /// One estimate of the light that comes back along a camera's `ray`.
    pub fn radiance(&self, ray: Ray, mut cone: RayCone, sampler: &mut Sampler) -> Rgb {
        let (objects, mut radiance) = (&self.plan.scene.objects, Rgb::BLACK);
        let mut step = Scatter { ray, weight: Rgb::WHITE, pdf: f32::INFINITY, eta: 1.0 };
        // The second is the part of the throughput that comes from having crossed into glass. Roulette ignores it.
        let (mut throughput, mut eta_scale) = (Rgb::WHITE, 1.0);
        // The second is the ray's origin, if the path had gathered before it got there.
        let (mut has_gathered, mut after_gathering) = (false, None);
        let mut occlusion = 1.0;
        for depth in 0.. {
            let (for_light, for_step, for_roulette) = (sampler.pair(), sampler.pair(), sampler.number());
            let (at, weight) = (objects.intersect(&step.ray, cone, depth == 0), throughput * eta_scale);
            let unoccluded = if at.is_none() { occlusion } else { 1.0 };
            radiance +=
                weight * self.emitted(&step, after_gathering.as_ref(), at.as_ref(), depth) * unoccluded;
            let Some(at) = at.as_ref().filter(|_| !(has_gathered && self.is_complete)) else { break };
            if !at.bsdf.is_specular() {
                radiance += weight * self.direct(at, has_gathered, for_light);
                if !has_gathered {
                    radiance += weight * self.gathered(at);
                }
            }
            let Some(next) = at.scatter(for_step) else { break };
            if has_gathered {
                after_gathering = Some(*at);
            }
            has_gathered |= next.pdf <= SHARP && at.is_on_near_side(next.ray.direction);
            (step, cone, occlusion) = (next, at.cone_of(&next), at.occlusion);
            throughput = russian_roulette(throughput * step.weight, depth, for_roulette);
            eta_scale /= step.eta * step.eta;
            if throughput.max_channel() <= 0.0 || throughput.max_channel().is_nan() {
                break;
            }
        }
        radiance
    }

    /// The light that `step` runs into on its way to `end`, less what photons have brought by way of its origin.
    fn emitted(
        &self,
        step: &Scatter,
        after_gathering: Option<&Interaction>,
        end: Option<&Interaction>,
        depth: u32,
    ) -> Rgb {
        let (scene, ray, mut radiance) = (self.plan.scene, step.ray, Rgb::BLACK);
        let mut add = |light: Option<usize>, emitted: Rgb, light_pdf: f32| {
            let carried = light
                .zip(after_gathering)
                .map_or(0.0, |(light, at)| self.plan.share(light, at, ray.direction));
            radiance += emitted * (power_heuristic(step.pdf, light_pdf) * (1.0 - carried));
        };
        if depth > 0 {
            let crossed = scene.lights.discs_crossed(Ray { far: end.map_or(ray.far, |at| at.t), ..ray });
            crossed.for_each(|(light, emitted, pdf)| add(Some(light), emitted, pdf));
        }
        match end {
            None => add(
                scene.lights.environment_index(),
                scene.environment().radiance(ray.direction),
                scene.environment_pdf(ray.direction),
            ),
            Some(at) if at.emitted != Rgb::BLACK => {
                let light = scene.lights.of_object(at.object).map(|(index, _)| index);
                add(light, at.emitted, scene.light_pdf(ray.origin, at));
            }
            Some(_) => {}
        }
        radiance
    }

    /// Next-event estimation at `at`, less what photons have brought by way of it.
    fn direct(&self, at: &Interaction, has_gathered: bool, u: Vec2) -> Rgb {
        let (scene, lights) = (self.plan.scene, &self.plan.scene.lights);
        let Some((index, u)) = lights.choose(u) else { return Rgb::BLACK };
        let light = lights.sample(&scene.objects, index, lights.probability(index), at.origin(), u);
        let left = if has_gathered { 1.0 - self.plan.share(index, at, light.to_light) } else { 1.0 };
        if left > 0.0 {
            next_event::estimate(scene, at, &light.occluded(at.occlusion)) * left
        } else {
            Rgb::BLACK
        }
    }

    /// The light that photons bring to `at`. The path goes on for what falls in a sharp highlight, if it can.
    fn gathered(&self, at: &Interaction) -> Rgb {
        let is_diffuse = matches!(at.bsdf, Bsdf::Lambert(_));
        self.map
            .reflected(at, |photon| is_diffuse || photon.is_delta_caustic || at.pdf(photon.to_light) <= SHARP)
    }
}
