//! Path tracing: an unbiased estimate of all the light that reaches the camera.

mod bounce;
mod wave;

use raster_scene::{Image, Result, Rgb};

#[cfg(feature = "sppm")]
pub(crate) use self::bounce::{mis, roulette};
use self::wave::{Sight, Wave};
use crate::{Film, Optics, RayCone, Scene, batch::vectorized};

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
        let (optics, size, max_depth) = (self.optics, self.film.size(), self.max_depth);
        let sight = Sight { cone: RayCone::of_sample(&optics.camera, size.1), backdrop: self.backdrop };
        let is_plain = optics == optics.camera.into();
        self.film.expose_runs(self.seed, samples, Wave::new, |wave, run, point, light| {
            // Spelling out the usual optics lets the compiler drop the filters and the lens from that loop.
            if is_plain {
                vectorized!(_ => wave.start(point, run, light.len(), optics.camera.into(), size));
            } else {
                vectorized!(_ => wave.start(point, run, light.len(), optics, size));
            }
            wave.trace(scene, point, max_depth, sight, light);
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
