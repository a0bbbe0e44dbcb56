//! Stochastic progressive photon mapping: the method for caustics.
//!
//! Each pass sends photons from the lights and notes where they land, then sends a new ray through each
//! pixel and measures how thickly photons lie where it arrives.

mod eye;

use raster_scene::{Image, Result, Rgb};

use self::eye::Gatherer;
use crate::{
    Film, Optics, RayCone, Scene,
    light::Emitter,
    photon::{Load, MOST_PHOTONS, PhotonMap, Sources},
};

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

    /// Makes this many more passes, on all threads.
    pub fn refine(&mut self, scene: &Scene, passes: u32) {
        let (sources, rounds) = (Sources::of(scene, Load::Indirect), self.photons.div_ceil(MOST_PHOTONS));
        for _ in 0..passes {
            (0..rounds).for_each(|_| self.round(scene, sources.as_ref(), self.photons.div_ceil(rounds)));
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
    fn round(&mut self, scene: &Scene, sources: Option<&Sources>, photons: u32) {
        let (optics, size) = (self.optics, self.film.size());
        if let Some(sources) = sources {
            self.map.renew(sources, photons, (self.seed, self.film.samples()), (&optics.camera, size.1));
        }
        let has_distant_light =
            scene.environment().mean() != Rgb::BLACK || scene.emitters.list.iter().any(Emitter::is_distant);
        let gatherer = Gatherer { scene, map: &self.map, has_distant_light };
        let cone = RayCone::of_sample(&optics.camera, size.1);
        self.film.expose(self.seed, 1, |corner, sampler| {
            gatherer.radiance(optics.ray(size, corner, sampler), cone, sampler)
        });
    }
}
