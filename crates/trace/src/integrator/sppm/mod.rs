//! Stochastic progressive photon mapping: the method for caustics.
//!
//! Each pass sends photons from the lights and notes where they land, then sends a new ray through each
//! pixel and measures the density of the photons where it arrives.

mod eye;

use raster_scene::{Image, Result, Rgb};

use self::eye::Gatherer;
use super::photon::{MOST_PHOTONS, PhotonMap, PhotonPlan};
use crate::{Film, Optics, RayCone, Scene};

/// A picture that gets sharper and less noisy with each call of [`refine`](Self::refine).
///
/// It converges to what [`PathTracer`](crate::PathTracer) gives, and its caustics are smooth much
/// sooner. One seed gives one picture on any number of threads, and memory does not grow with the passes.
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
    map: PhotonMap,
}

impl PhotonMapper {
    /// A black picture of what `camera` sees; see [`Image::new`] for the errors.
    pub fn new(camera: impl Into<Optics>, width: usize, height: usize) -> Result<Self> {
        let (optics, film) = (camera.into(), Film::new(width, height)?);
        let photons = ((width * height) as u32).clamp(10_000, MOST_PHOTONS);
        Ok(Self { optics, film, seed: 0, photons, passes: 0, map: PhotonMap::default() })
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
    pub fn radius(mut self, radius: f32) -> Self {
        self.map.radii = Some([radius.max(1e-18); 2]);
        self
    }

    /// Makes [`refine`](Self::refine) return soon after `should_stop` is true, even within a pass.
    pub fn until(self, should_stop: fn() -> bool) -> Self {
        Self { film: self.film.until(should_stop), ..self }
    }

    /// Makes this many more passes, on all threads.
    pub fn refine(&mut self, scene: &Scene, passes: u32) {
        let (plan, rounds) =
            (PhotonPlan::for_all_light(scene, &self.optics.camera), self.photons.div_ceil(MOST_PHOTONS));
        for _ in 0..passes {
            for _ in 0..rounds {
                if (self.film.should_stop)() {
                    return;
                }
                self.round(&plan, self.photons.div_ceil(rounds));
            }
            self.passes += 1;
            self.map.shrink(self.passes);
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
    fn round(&mut self, plan: &PhotonPlan, photons: u32) {
        let (optics, size) = (self.optics, self.film.size());
        if plan.has_photons() {
            self.map.renew(plan, photons, (self.seed, self.film.samples()), (&optics.camera, size.1));
        }
        let gatherer = Gatherer::new(plan, &self.map);
        let cone = RayCone::of_sample(&optics.camera, size.1);
        self.film.expose(self.seed, 1, |corner, sampler| {
            gatherer.radiance(optics.ray(size, corner, sampler), cone, sampler)
        });
    }
}
