//! Path tracing: an unbiased estimate of all the light that reaches the camera.

use raster_scene::{Camera, Image, Result, Rgb, fast, math::*};

use crate::{Film, Interaction, Ray, Sampler, Scene, pixel_ray};

/// A picture that gets less noisy with each call of [`refine`](Self::refine).
///
/// One seed gives one picture, on any number of threads. Make a new tracer when the scene or the
/// camera changes.
#[derive(Clone, Debug)]
pub struct PathTracer {
    camera: Camera,
    film: Film,
    seed: u64,
    max_depth: u32,
    backdrop: Option<Rgb>,
}

impl PathTracer {
    /// A black picture of what `camera` sees; see [`Image::new`] for the errors.
    pub fn new(camera: Camera, width: usize, height: usize) -> Result<Self> {
        Ok(Self { camera, film: Film::new(width, height)?, seed: 0, max_depth: u32::MAX, backdrop: None })
    }

    /// Selects other random numbers.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Leaves out light that has bounced more often than this: 0 shows only what glows, and 1 adds
    /// direct light. By default there is no limit.
    pub fn max_depth(self, max_depth: u32) -> Self {
        Self { max_depth, ..self }
    }

    /// Shows this colour, if there is one, where the camera would see the environment. It lights nothing.
    pub fn backdrop(self, backdrop: Option<Rgb>) -> Self {
        Self { backdrop, ..self }
    }

    /// Traces `samples` more paths through each pixel, on all threads.
    pub fn refine(&mut self, scene: &Scene, samples: u32) {
        let (camera, size, max_depth) = (self.camera, self.film.size(), self.max_depth);
        self.film.expose(self.seed, samples, |corner, sampler| {
            let ray = pixel_ray(&camera, size, corner + sampler.pair());
            let backdrop = self.backdrop.filter(|_| !scene.blocks(&ray));
            backdrop.unwrap_or_else(|| radiance(scene, ray, max_depth, sampler))
        });
    }

    /// Paths through each pixel so far.
    pub fn samples(&self) -> u32 {
        self.film.samples()
    }

    /// The picture so far, in linear light.
    pub fn image(&self) -> Image<Rgb> {
        self.film.image()
    }
}

/// One random estimate of the light that comes back along `ray`.
///
/// Each bounce finds light in two ways: by aiming at a lamp, which suits small lamps, and by following
/// the BRDF, which suits shiny surfaces. Multiple importance sampling weighs the two so that all light
/// counts once, and mostly by the way that was likelier to find it.
fn radiance(scene: &Scene, mut ray: Ray, max_depth: u32, sampler: &mut Sampler) -> Rgb {
    let (mut light, mut throughput, mut compression) = (Rgb::BLACK, Rgb::WHITE, 1.0);
    // Where the last bounce was and the density of its direction, if it also aimed at a lamp.
    let mut rival: Option<(Vec3, f32)> = None;
    for depth in 0.. {
        let Some(at) = scene.intersect(&ray) else {
            let share =
                rival.map_or(1.0, |(_, density)| mis(density, scene.environment_density(ray.direction)));
            return light + throughput * scene.environment().radiance(ray.direction) * (share * compression);
        };
        if at.emitted != Rgb::BLACK {
            let share = rival.map_or(1.0, |(from, density)| mis(density, scene.light_density(from, &at)));
            light += throughput * at.emitted * (share * compression);
        }
        if depth == max_depth {
            break;
        }
        light += throughput * direct_light(scene, &at, sampler.pair()) * compression;

        let Some(step) = at.scatter(sampler.pair()) else { break };
        (ray, rival) = (step.ray, step.density.map(|density| (at.surface.position, density)));
        throughput *= step.weight;
        compression /= step.eta * step.eta;

        // Russian roulette: dim paths mostly stop, and the survivors stand in for them.
        let survival = survival(throughput, depth);
        if sampler.number() >= survival {
            break;
        }
        throughput *= 1.0 / survival;
    }
    light
}

/// The light that `at` reflects from one random point of one lamp.
#[inline(always)]
fn direct_light(scene: &Scene, at: &Interaction, u: Vec2) -> Rgb {
    if at.bsdf.is_smooth() {
        return Rgb::BLACK;
    }
    let Some(sample) = scene.sample_light(&at.surface, u) else { return Rgb::BLACK };
    let (reflected, density) = at.respond(sample.to_light);
    if reflected == Rgb::BLACK || scene.blocks(&sample.shadow_ray) {
        return Rgb::BLACK;
    }
    reflected * sample.weight * sample.density.map_or(1.0, |own| mis(own, density))
}

/// Veach's power heuristic: the share of a sample drawn with density `own`, when another way would have
/// drawn it with density `other`.
#[inline(always)]
fn mis(own: f32, other: f32) -> f32 {
    let ratio = other / own;
    1.0 / (1.0 + ratio * ratio)
}

/// The probability that a path goes on. Deep down it is below 1, so that even between mirrors paths end.
#[inline(always)]
fn survival(throughput: Rgb, depth: u32) -> f32 {
    fast::min(2.0 * throughput.max_channel(), if depth < 16 { 1.0 } else { 0.95 })
}
