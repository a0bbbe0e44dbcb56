//! Seeing what the rays have hit, and collecting the emitted light that they ran into.

use raster_scene::Rgb;

use super::state::{Stage, Wavefront};
use crate::{
    Bsdf, Interaction, RayCone, Scene,
    batch::{BATCH, Rays, Triples, padded, select},
    integrator::path::bounce::Step,
    light::equirectangular,
};

/// Collects the light of the disc lights that the rays passed through on their way.
#[inline(always)]
pub(super) fn cross_discs(wave: &Wavefront, scene: &Scene, pixels: &mut [Rgb]) {
    for (index, &disc) in scene.lights.discs() {
        let mut pdfs = [0.0; BATCH];
        for (i, pdf) in pdfs[..padded(wave.count)].iter_mut().enumerate() {
            *pdf = disc.crossing(&wave.rays.ray(i)).unwrap_or(-1.0);
        }
        for (i, pdf) in pdfs[..wave.count].iter().enumerate().filter(|(_, pdf)| **pdf >= 0.0) {
            wave.collect(i, disc.radiance, pdf * scene.lights.probability(index), pixels);
        }
    }
}

/// Collects the environment's light, on the rays that have left the scene.
#[inline(always)]
pub(super) fn escape(wave: &Wavefront, scene: &Scene, backdrop: Option<Rgb>, pixels: &mut [Rgb]) {
    let (mut list, even) = ([0; BATCH], scene.environment().mean());
    let has_escaped = |i: usize| wave.rays.target[i] == Rays::NOTHING;
    if let Some(color) = backdrop {
        let seeing = select(wave.count, &mut list, |i| has_escaped(i) & (wave.sees_backdrop[i] != 0));
        seeing.iter().for_each(|&i| wave.collect(i.into(), color, 0.0, pixels));
    }
    if even == Rgb::BLACK {
        return;
    }
    let gone = select(wave.count, &mut list, |i| {
        has_escaped(i) & (backdrop.is_none() | (wave.sees_backdrop[i] == 0))
    });
    let Some(panorama) = &scene.environment().panorama else {
        return gone
            .iter()
            .for_each(|&i| wave.collect(i.into(), even * wave.occlusion[usize::from(i)], 0.0, pixels));
    };
    // The arithmetic has loops of its own, which are vectorised. `sky` holds each direction, then its uv and sin θ.
    let (mut sky, mut radiance) = (<Triples>::ZERO, Triples::<Rgb>::ZERO);
    for (slot, &i) in gone.iter().enumerate() {
        sky.set(slot, wave.rays.direction.get(i.into()));
    }
    for slot in 0..padded(gone.len()) {
        let (uv, sin) = equirectangular(sky.get(slot));
        sky.set(slot, uv.push(sin));
    }
    for slot in 0..padded(gone.len()) {
        radiance.set(slot, panorama.radiance(sky.get(slot).xy()));
    }
    let probability = scene.lights.environment_probability();
    for (slot, &i) in gone.iter().enumerate() {
        let (uv, sin) = (sky.get(slot).xy(), sky.get(slot).z);
        let light_pdf = if probability > 0.0 {
            probability * panorama.probability(uv) * panorama.per_solid_angle(sin)
        } else {
            0.0
        };
        wave.collect(i.into(), radiance.get(slot) * wave.occlusion[usize::from(i)], light_pdf, pixels);
    }
}

/// Works out the surface at each hit, and collects what it emits.
#[inline(always)]
pub(super) fn interact(wave: &mut Wavefront, stage: &Stage, pixels: &mut [Rgb]) {
    wave.glossy.clear();
    wave.layered.clear();
    wave.second_bounces.clear();
    wave.outcomes.clear();
    for i in 0..wave.count.min(BATCH) {
        if wave.rays.target[i] == Rays::NOTHING {
            wave.albedo.set(i, Rgb::BLACK);
            wave.shadows.far[i] = 0.0;
        } else if let Some(at) = stage.scene.objects.plain_interaction(&wave.rays, i) {
            store(wave, i, &at, stage.scene);
        } else {
            interact_in_general(wave, i, stage, pixels);
        }
    }
}

#[inline(never)]
fn interact_in_general(wave: &mut Wavefront, i: usize, stage: &Stage, pixels: &mut [Rgb]) {
    let at = stage.scene.objects.interaction(&wave.rays, i, wave.cone(i));
    store(wave, i, &at, stage.scene);
    if at.emitted != Rgb::BLACK {
        wave.collect(i, at.emitted, stage.scene.light_pdf(wave.rays.origin.get(i), &at), pixels);
    }
    // A mirror or glass needs no light sample, so the path goes on at once.
    let specular = at.bsdf.is_specular().then(|| at.scatter(stage.for_step.flipped(wave.key[i])));
    let Some(next) = specular.flatten() else { return };
    wave.origin.set(i, next.ray.origin);
    wave.set_cone(i, at.cone_of(&next));
    (wave.bulge[i], wave.eta_scale[i]) = (0.0, wave.eta_scale[i] / (next.eta * next.eta));
    let weight = wave.throughput.get(i) * next.weight;
    wave.outcomes.push((i, Rgb::BLACK, Step { direction: next.ray.direction, weight, pdf: f32::INFINITY }));
}

#[inline(always)]
fn store(wave: &mut Wavefront, i: usize, at: &Interaction, scene: &Scene) {
    wave.origin.set(i, at.origin());
    wave.normal.set(i, at.facing_normal());
    wave.shading_normal.set(i, at.shading_normal);
    wave.albedo.set(i, if let Bsdf::Lambert(diffuse) = at.bsdf { diffuse.albedo } else { Rgb::BLACK });
    (wave.bulge[i], wave.shadows.far[i]) = (at.bulge(), f32::from(!at.bsdf.is_specular()));
    if at.is_second_bounce {
        wave.second_bounces.push(i);
    }
    if scene.objects.has_maps {
        wave.set_cone(i, RayCone::default());
        wave.occlusion[i] = at.occlusion;
    }
    if let Bsdf::Layered(_) = at.bsdf {
        wave.layered.push((i, *at));
    } else if !at.bsdf.is_specular() && !matches!(at.bsdf, Bsdf::Lambert(_)) {
        wave.tangent.set(i, at.basis().tangent);
        wave.glossy.push((i, at.bsdf));
    }
}
