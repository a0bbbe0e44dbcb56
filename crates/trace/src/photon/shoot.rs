//! Following photons from the lights until they are absorbed, a batch at a time.

use std::ops::Range;

use raster_scene::{Rgb, fast, math::*};

use super::{Load, Photon, Sources, emit::Launch, is_target};
use crate::{
    Interaction, Ray, RayCone, SamplePoint,
    batch::{BATCH, Rays},
    sampler::mix,
};

/// Where one batch of photons landed: as caustics, and after a rough bounce. Each has its own radius.
pub(super) type Landings = [Vec<Photon>; 2];

/// Aimed photons are wanted for the caustic. Past it they are thinned to this many times the crowding of others.
const CROWDING: f32 = 4.0;

/// A photon in flight. Its ray is kept beside it, in [`Rays`].
#[derive(Clone, Copy)]
struct Flight {
    power: Rgb,
    /// The key of its random numbers.
    key: u32,
    is_distant: bool,
    is_sizeless: bool,
    is_diffused: bool,
    /// The most likely that it is to survive its first rough surface.
    thinning: f32,
}

/// Sends the photons with these `numbers`, at most a batch, and lists where they land on rough surfaces.
/// The first landing is left out, since shadow rays find direct light with less noise.
pub(super) fn shoot(
    sources: &Sources,
    point: &SamplePoint,
    numbers: Range<u64>,
    rays: &mut Rays,
    landings: &mut Landings,
) {
    let scene = sources.scene;
    landings.iter_mut().for_each(Vec::clear);
    let mut flights = Vec::with_capacity(BATCH);
    for number in numbers {
        // All passes share one Sobol sequence, so each photon starts in a gap that the earlier ones left.
        let scrambling = mix(u64::from(point.key((number >> 16) as u32))) as u32;
        let [a, b, c, d] = sobol_burley::sample_4d(number as u32 & 0xffff, 0, scrambling);
        let Some(launch) = sources.launch(vec2(c, d), vec2(a, b)) else { continue };
        rays.set(flights.len(), launch.ray.origin, launch.ray.direction, f32::INFINITY);
        let Launch { power, is_distant, is_sizeless, crowding, .. } = launch;
        flights.push(Flight {
            power,
            key: point.key(number as u32),
            is_distant,
            is_sizeless,
            is_diffused: false,
            thinning: fast::min(CROWDING / crowding, 1.0),
        });
    }
    let max_depth =
        if let Load::SizelessCaustics { max_depth } = sources.load { max_depth } else { u32::MAX };
    for depth in 0..max_depth {
        scene.trace_all::<true>(rays, flights.len());
        let (for_step, for_roulette) = (point.pair(2 * depth), point.pair(2 * depth + 1));
        let mut survivors = 0;
        for i in 0..flights.len() {
            if rays.target[i] == Rays::NOTHING {
                continue;
            }
            let (flight, at) = (flights[i], scene.interaction(rays, i, RayCone::default()));
            if depth == 0 && flight.is_distant && !is_target(scene, &at) {
                continue;
            }
            if depth > 0 && !at.bsdf.is_smooth() {
                let photon = Photon {
                    position: at.surface.position,
                    to_light: at.to_viewer,
                    power: flight.power,
                    bounces: depth as u16,
                    is_sizeless_caustic: flight.is_sizeless && !flight.is_diffused,
                };
                landings[usize::from(flight.is_diffused)].push(photon);
            }
            if sources.load != Load::Indirect && !at.bsdf.is_smooth() {
                continue;
            }
            let (u, chance) = (for_step.flipped(flight.key), for_roulette.flipped(flight.key).x);
            if let Some((ray, flight)) = flight.bounce(&at, depth, u, chance) {
                rays.set(survivors, ray.origin, ray.direction, f32::INFINITY);
                flights[survivors] = flight;
                survivors += 1;
            }
        }
        flights.truncate(survivors);
        if flights.is_empty() {
            break;
        }
    }
}

impl Flight {
    /// The photon after `at`, unless it is absorbed there.
    #[inline]
    fn bounce(self, at: &Interaction, depth: u32, u: Vec2, chance: f32) -> Option<(Ray, Self)> {
        let step = at.scatter(u)?;
        // A shading normal makes scattering lopsided, and light must cross it as the eye's paths would
        // (Veach, 1997).
        let lean = at.lean(at.to_viewer) / at.lean(step.ray.direction);
        let power = self.power * step.weight * lean;
        // Russian roulette keeps the survivors as bright as they were, so that all photons count alike.
        let survival =
            fast::min(power.max_channel() / self.power.max_channel(), if depth < 16 { 1.0 } else { 0.95 });
        let is_diffused = self.is_diffused || !at.bsdf.is_smooth();
        let survival = if is_diffused == self.is_diffused { survival } else { survival * self.thinning };
        (chance < survival).then(|| (step.ray, Self { power: power / survival, is_diffused, ..self }))
    }
}
