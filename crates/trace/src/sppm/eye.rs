//! Following a ray from the eye to where it can gather photons.
//!
//! Each way for light to reach the eye is counted once, by the method that suits it:
//!
//! | Light | Found by |
//! |---|---|
//! | direct, or seen in mirrors, glass and sharp highlights | the eye's path and its shadow rays |
//! | from a lamp, after any bounce | photons |
//! | from the sun or a panorama's bright spots, first meeting a mirror or glass | photons |
//! | any other from the sun or the environment | the eye's path, which goes on for it |
//!
//! The last row is there because such light falls on all of an infinite floor, which no number of photons
//! could cover.

use raster_scene::{Rgb, math::*};

use crate::{
    Bsdf, Interaction, Ray, RayCone, Sampler, Scene,
    path::{mis, roulette},
    photon::{PhotonMap, is_target, sky_share},
};

/// Where a BRDF's pdf is above this it is a sharp highlight, which too few photons would hit.
/// A matt surface stays below, at 1/π.
const SHARP: f32 = 0.5;

/// The photons of one pass.
pub(super) struct Gatherer<'a> {
    pub scene: &'a Scene,
    pub map: &'a PhotonMap,
    /// Whether there is a directional light, or an environment that is not black.
    pub has_distant_light: bool,
}

/// An eye path on its way to the next surface.
struct Path {
    ray: Ray,
    throughput: Rgb,
    /// The part of the throughput that comes from having crossed into glass. Roulette ignores it.
    compression: f32,
    /// The BRDF's pdf for the ray, to weigh against a lamp's.
    pdf: f32,
    /// Whether photons have already brought the lamps' light that bounces to this ray's origin.
    has_gathered: bool,
    /// Whether that holds for the origin of the ray before, so that no lamp counts any more.
    is_past_lamps: bool,
    /// Whether photons have brought their share of a panorama's light along this ray.
    is_caustic: bool,
}

impl Gatherer<'_> {
    /// One estimate of the light that comes back along a camera's `ray`.
    pub fn radiance(&self, ray: Ray, mut cone: RayCone, sampler: &mut Sampler) -> Rgb {
        let (scene, mut light) = (self.scene, Rgb::BLACK);
        let mut path = Path {
            ray,
            throughput: Rgb::WHITE,
            compression: 1.0,
            pdf: f32::INFINITY,
            has_gathered: false,
            is_past_lamps: false,
            is_caustic: false,
        };
        for depth in 0.. {
            let (for_lamp, for_step, for_roulette) = (sampler.pair(), sampler.pair(), sampler.number());
            let at = scene.intersect_cone(&path.ray, cone);
            let weight = path.throughput * path.compression;
            light += weight * self.found(&path, at.as_ref(), depth);
            let Some(at) = at.filter(|_| !path.has_gathered || self.has_distant_light) else { break };
            if !at.bsdf.is_smooth() {
                light += weight * self.direct(&path, &at, for_lamp);
                if !path.has_gathered {
                    light += weight * self.gathered(&at);
                }
            }
            let Some(step) = at.scatter(for_step) else { break };
            cone = at.cone_of(&step);
            path = Path {
                ray: step.ray,
                throughput: roulette(path.throughput * step.weight, depth, for_roulette),
                compression: path.compression / (step.eta * step.eta),
                pdf: step.pdf,
                has_gathered: path.has_gathered || step.pdf <= SHARP,
                is_past_lamps: path.has_gathered,
                is_caustic: path.has_gathered && is_target(scene, &at) && scene.environment().is_uneven(),
            };
            if path.throughput.max_channel() <= 0.0 || path.throughput.max_channel().is_nan() {
                break;
            }
        }
        light
    }

    /// The light that the path's ray runs into on its way to `end`.
    fn found(&self, path: &Path, end: Option<&Interaction>, depth: u32) -> Rgb {
        let (scene, ray, mut light) = (self.scene, path.ray, Rgb::BLACK);
        if depth > 0 && !path.is_past_lamps {
            let ray = Ray { far: end.map_or(ray.far, |at| at.t), ..ray };
            light += scene
                .discs_crossed(ray)
                .map(|(radiance, rival)| radiance * mis(path.pdf, rival))
                .sum::<Rgb>();
        }
        match end {
            None => {
                let sky = scene.environment();
                let share = if path.is_caustic {
                    1.0 - sky_share(sky.pdf(ray.direction))
                } else {
                    mis(path.pdf, scene.environment_pdf(ray.direction))
                };
                light + sky.radiance(ray.direction) * share
            }
            Some(at) if !path.is_past_lamps && at.emitted != Rgb::BLACK => {
                light + at.emitted * mis(path.pdf, scene.light_pdf(ray.origin, at))
            }
            _ => light,
        }
    }

    /// The light that one shadow ray brings to `at`.
    fn direct(&self, path: &Path, at: &Interaction, u: Vec2) -> Rgb {
        let lamp = self.scene.sample_light(at.origin(), u);
        if path.has_gathered && lamp.distance.is_finite() {
            return Rgb::BLACK;
        }
        let light = at.reflected(lamp.to_light) * lamp.weight;
        if light.max_channel() > 0.0 && !self.scene.blocks(&lamp.shadow_ray(at.origin())) {
            light * mis(lamp.pdf, at.pdf(lamp.to_light))
        } else {
            Rgb::BLACK
        }
    }

    /// The light that photons bring to `at`. The path goes on for what falls in a sharp highlight, if it can.
    fn gathered(&self, at: &Interaction) -> Rgb {
        let is_matt = matches!(at.bsdf, Bsdf::Lambert(_));
        self.map
            .reflected(at, |photon| is_matt || photon.is_sizeless_caustic || at.pdf(photon.to_light) <= SHARP)
    }
}
