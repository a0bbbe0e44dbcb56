//! Stochastic progressive photon mapping: the method for caustics.
//!
//! Each pass sends photons from the lights and notes where they land, then sends a new ray through each
//! pixel and measures how thickly photons lie where it arrives. Measuring over a disc blurs, so the disc
//! shrinks from pass to pass, slowly enough that the noise of the mean vanishes too (Hachisuka and Jensen,
//! 2009). One schedule serves all pixels (Knaus and Zwicker, 2011), so nothing but the picture is kept.

mod emit;
mod gather;
mod grid;
mod radius;
mod shoot;

use raster_scene::{Image, Result, Rgb};
use rayon::prelude::*;

use self::{emit::Sources, gather::Gatherer, grid::Grid, shoot::Landings};
use crate::{
    Film, Interaction, Optics, RayCone, SamplePoint, Scene,
    batch::{BATCH, Rays},
    light::Emitter,
};

/// The share of its new photons that a disc keeps as it shrinks. Less gives a sharper, noisier picture.
const ALPHA: f32 = 0.7;

/// The most photons in memory at once. A pass with more is made in several rounds.
const ROUND: u32 = 1 << 19;

/// A picture that gets sharper and less noisy with each call of [`refine`](Self::refine).
///
/// It converges to what [`PathTracer`](crate::PathTracer) gives, and also shows the caustics of lights
/// without size. One seed gives one picture on any number of threads, and memory does not grow with the passes.
///
/// ```
/// # use raster_trace::{PhotonMapper, cornell};
/// let mut mapper = PhotonMapper::new(cornell::camera(1.0)?, 32, 32)?.photons(2000);
/// mapper.refine(&cornell::spheres(), 4);
/// assert!(mapper.image()[(16, 12)].r > 0.2);
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PhotonMapper {
    optics: Optics,
    film: Film,
    seed: u64,
    photons: u32,
    passes: u32,
    /// For caustics and for diffused light, once the first photons have landed.
    radii: Option<[f32; 2]>,
    landings: Vec<Landings>,
    grids: [Grid; 2],
}

impl PhotonMapper {
    /// A black picture of what `camera` sees; see [`Image::new`] for the errors.
    pub fn new(camera: impl Into<Optics>, width: usize, height: usize) -> Result<Self> {
        let (optics, film) = (camera.into(), Film::new(width, height)?);
        let photons = ((width * height) as u32).clamp(10_000, ROUND);
        let (landings, grids) = Default::default();
        Ok(Self { optics, film, seed: 0, photons, passes: 0, radii: None, landings, grids })
    }

    /// Selects other random numbers.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sends this many photons in each pass. The default is one for each pixel, from 10,000 to 2¹⁹.
    pub fn photons(self, photons: u32) -> Self {
        Self { photons: photons.max(1), ..self }
    }

    /// Starts from this radius, in the scene's units, instead of choosing one.
    pub fn radius(self, radius: f32) -> Self {
        Self { radii: Some([radius.max(1e-18); 2]), ..self }
    }

    /// Makes this many more passes, on all threads.
    pub fn refine(&mut self, scene: &Scene, passes: u32) {
        let (sources, rounds) = (Sources::of(scene), self.photons.div_ceil(ROUND));
        for _ in 0..passes {
            (0..rounds).for_each(|_| self.round(scene, sources.as_ref(), self.photons.div_ceil(rounds)));
            self.passes += 1;
            let shrink = ((self.passes as f32 + ALPHA) / (self.passes as f32 + 1.0)).sqrt();
            self.radii.iter_mut().flatten().for_each(|radius| *radius *= shrink);
        }
    }

    /// Passes so far.
    pub fn passes(&self) -> u32 {
        self.passes
    }

    /// The picture so far, in linear light.
    pub fn image(&self) -> Image<Rgb> {
        self.film.image()
    }

    /// Sends `photons`, and adds one sample to each pixel.
    fn round(&mut self, scene: &Scene, sources: Option<&Sources>, photons: u32) {
        let (optics, size) = (self.optics, self.film.size());
        if let Some(sources) = sources {
            let point = SamplePoint::new(!self.seed, self.film.samples());
            let sent = u64::from(self.film.samples()) * u64::from(photons);
            self.landings.resize_with((photons as usize).div_ceil(BATCH), Landings::default);
            let batches = self.landings.par_iter_mut().enumerate();
            batches.for_each_init(
                || Box::new(Rays::OFF),
                |rays, (batch, landings)| {
                    let first = sent + (batch * BATCH) as u64;
                    let numbers = first..(sent + u64::from(photons)).min(first + BATCH as u64);
                    shoot::shoot(scene, sources, &point, numbers, rays, landings);
                },
            );
            let landings = &self.landings;
            let radii =
                self.radii.get_or_insert_with(|| radius::starting(scene, &optics.camera, size.1, landings));
            self.grids.par_iter_mut().enumerate().for_each(|(kind, grid)| {
                grid.fill(landings.iter().map(|batch| &batch[kind][..]), radii[kind]);
            });
        }
        let has_distant_light =
            scene.environment().mean() != Rgb::BLACK || scene.emitters.list.iter().any(Emitter::is_distant);
        let gatherer = Gatherer { scene, grids: &self.grids, share: 1.0 / photons as f32, has_distant_light };
        let cone = RayCone::of_sample(&optics.camera, size.1);
        self.film.expose(self.seed, 1, |corner, sampler| {
            gatherer.radiance(optics.ray(size, corner, sampler), cone, sampler)
        });
    }
}

/// Whether `at` is on the mirrors and glass at which distant lights aim their photons.
fn is_target(scene: &Scene, at: &Interaction) -> bool {
    at.bsdf.is_smooth()
        && scene.materials[at.object].is_smooth()
        && scene.shape(at.object).is_none_or(|shape| shape.bounds().size().sum().is_finite())
}
