//! Path tracing: an estimate of all the light that reaches the camera.
//!
//! It is unbiased, but for one kind of light. No path can hit a point, spot or directional light, and no shadow
//! ray can pass a mirror or glass, so those lights' caustics come from photons. They start slightly blurred,
//! and sharpen as samples are added.

mod bounce;
mod wave;

use raster_scene::{Image, Result, Rgb};

pub(crate) use self::bounce::{mis, roulette};
use self::wave::{Shot, Wave};
use crate::{
    Film, Optics, RayCone, Scene,
    batch::vectorized,
    photon::{Load, MOST_PHOTONS, PhotonMap, Sources},
};

/// A picture that gets less noisy with each call of [`refine`](Self::refine).
///
/// One seed gives one picture, on any number of threads. Make a new tracer when the scene or the
/// camera changes.
#[derive(Clone, Debug)]
pub struct PathTracer {
    optics: Optics,
    film: Film,
    seed: u64,
    max_depth: u32,
    backdrop: Option<Rgb>,
    caustics: PhotonMap,
}

impl PathTracer {
    /// A black picture of what `camera` sees; see [`Image::new`] for the errors.
    pub fn new(camera: impl Into<Optics>, width: usize, height: usize) -> Result<Self> {
        Ok(Self {
            optics: camera.into(),
            film: Film::new(width, height)?,
            seed: 0,
            max_depth: u32::MAX,
            backdrop: None,
            caustics: PhotonMap::default(),
        })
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
        let Some(sources) = Sources::of(scene, Load::SizelessCaustics { max_depth: self.max_depth }) else {
            return self.expose(scene, samples, false);
        };
        let (width, height) = self.film.size();
        let photons = ((width * height / 4) as u32).clamp(2000, MOST_PHOTONS);
        for _ in 0..samples {
            self.caustics.renew(
                &sources,
                photons,
                (self.seed, self.samples()),
                (&self.optics.camera, height),
            );
            self.expose(scene, 1, true);
            self.caustics.shrink(self.samples());
        }
    }

    fn expose(&mut self, scene: &Scene, samples: u32, with_caustics: bool) {
        let (optics, size) = (self.optics, self.film.size());
        let shot = Shot {
            scene,
            max_depth: self.max_depth,
            cone: RayCone::of_sample(&optics.camera, size.1),
            backdrop: self.backdrop,
            caustics: with_caustics.then_some(&self.caustics),
        };
        let is_plain = optics == optics.camera.into();
        self.film.expose_runs(self.seed, samples, Wave::new, |wave, run, point, light| {
            // Spelling out the usual optics lets the compiler drop the filters and the lens from that loop.
            if is_plain {
                vectorized!(_ => wave.start(point, run, light.len(), optics.camera.into(), size));
            } else {
                vectorized!(_ => wave.start(point, run, light.len(), optics, size));
            }
            wave.trace(&shot, point, light);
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
