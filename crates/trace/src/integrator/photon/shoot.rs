//! Following photons from the lights until they are absorbed, a batch at a time.

use std::ops::Range;

use raster_scene::{Rgb, fast, math::*};

use super::{
    emit::Emitted,
    grid::Photon,
    plan::{Carried, PhotonPlan},
};
use crate::{
    Interaction, Ray, RayCone, SamplePoint,
    batch::{BATCH, Rays},
    sampling::{max_survival, mix},
};

/// Where one batch of photons landed: as caustics, and after a diffuse bounce. Each has its own radius.
pub(super) type Deposits = [Vec<Photon>; 2];

/// Aimed photons are wanted for the caustic. Past it they are thinned to this many times the density of others.
const OVERSAMPLING: f32 = 4.0;

/// A photon in flight. Its ray is kept beside it, in [`Rays`].
#[derive(Clone, Copy)]
struct PhotonPath {
    power: Rgb,
    /// The key of its random numbers.
    key: u32,
    light: usize,
    is_delta_caustic: bool,
    is_diffused: bool,
    /// The most likely that it is to survive its first diffuse bounce.
    thinning: f32,
}

/// Sends the photons with these `numbers`, at most a batch, and lists where they land on rough surfaces.
/// The first landing is left out, since next-event estimation finds direct light with less noise.
pub(super) fn shoot(
    plan: &PhotonPlan,
    point: &SamplePoint,
    numbers: Range<u64>,
    rays: &mut Rays,
    deposits: &mut Deposits,
) {
    let objects = &plan.scene.objects;
    deposits.iter_mut().for_each(Vec::clear);
    let mut paths = Vec::with_capacity(BATCH);
    for (ray, path) in numbers.filter_map(|number| PhotonPath::start(plan, point, number)) {
        rays.set(paths.len(), ray.origin, ray.direction, f32::INFINITY);
        paths.push(path);
    }
    for depth in 0..plan.caustic_depth.unwrap_or(u32::MAX) {
        objects.trace_all::<true>(rays, paths.len(), false);
        let (for_step, for_roulette) = (point.pair(2 * depth), point.pair(2 * depth + 1));
        let mut survivors = 0;
        for i in 0..paths.len() {
            if rays.target[i] == Rays::NOTHING {
                continue;
            }
            let (path, at) = (paths[i], objects.interaction(rays, i, RayCone::default()));
            if depth > 0 && !at.bsdf.is_specular() {
                deposits[usize::from(path.is_diffused)].push(Photon {
                    position: at.surface.position,
                    to_light: at.to_viewer,
                    power: path.power,
                    bounces: depth as u16,
                    is_delta_caustic: path.is_delta_caustic,
                });
            }
            let (u, roulette) = (for_step.flipped(path.key), for_roulette.flipped(path.key).x);
            if let Some((ray, path)) = path.bounce(plan, &at, depth, u, roulette) {
                rays.set(survivors, ray.origin, ray.direction, f32::INFINITY);
                paths[survivors] = path;
                survivors += 1;
            }
        }
        paths.truncate(survivors);
        if paths.is_empty() {
            break;
        }
    }
}

impl PhotonPath {
    #[inline]
    fn start(plan: &PhotonPlan, point: &SamplePoint, number: u64) -> Option<(Ray, Self)> {
        // All passes share one Sobol sequence, so each photon starts in a gap that the earlier ones left.
        let scrambling = mix(u64::from(point.key((number >> 16) as u32))) as u32;
        let [a, b, c, d] = sobol_burley::sample_4d(number as u32 & 0xffff, 0, scrambling);
        let distribution = plan.distribution.as_ref()?;
        let (index, rest) = distribution.sample(c);
        let light = &plan.scene.lights.all[index];
        let Emitted { ray, power, oversampling } =
            plan.emission().sample(light, vec2(rest, d), vec2(a, b))?;
        let path = Self {
            power: power / distribution.probability(index),
            key: point.key(number as u32),
            light: index,
            is_delta_caustic: light.is_delta(),
            is_diffused: false,
            thinning: fast::min(OVERSAMPLING / oversampling, 1.0),
        };
        Some((ray, path))
    }

    /// The photon after `at`, unless it ends there.
    #[inline]
    fn bounce(
        self,
        plan: &PhotonPlan,
        at: &Interaction,
        depth: u32,
        u: Vec2,
        roulette: f32,
    ) -> Option<(Ray, Self)> {
        let must_start_caustic = depth == 0 && plan.carried[self.light] == Carried::Caustics;
        let must_focus = must_start_caustic || plan.caustic_depth.is_some();
        if must_focus
            && !at.bsdf.is_specular()
            && !plan.targets.contains(at.object)
            && !at.is_transmitted(-at.facing_normal())
        {
            return None;
        }
        let step = at.scatter(u)?;
        let is_diffused = self.is_diffused || !plan.targets.keeps_focus(at, step.ray.direction);
        let light = &plan.scene.lights.all[self.light];
        if must_focus && is_diffused
            || must_start_caustic && !plan.starts_caustic(light, at, step.ray.direction)
        {
            return None;
        }
        // A shading normal makes scattering asymmetric, so light must take the adjoint BSDF (Veach, 1997).
        let power =
            self.power * step.weight * (at.cosine_ratio(at.to_viewer) / at.cosine_ratio(step.ray.direction));
        // Russian roulette keeps the survivors as bright as they were, so that all photons count alike.
        let survival = fast::min(power.max_channel() / self.power.max_channel(), max_survival(depth));
        let survival = if is_diffused == self.is_diffused { survival } else { survival * self.thinning };
        let is_delta_caustic = self.is_delta_caustic && step.pdf.is_infinite();
        (roulette < survival)
            .then(|| (step.ray, Self { power: power / survival, is_diffused, is_delta_caustic, ..self }))
    }
}
