//! A picture that is the mean of more and more samples.

use raster_scene::{Camera, Image, Result, Rgb, math::*};
use rayon::prelude::*;

use crate::{
    Ray, SamplePoint, Sampler,
    batch::{BATCH, Column},
};

/// The ray through `point`, given in pixels from the top left corner of a picture of this `size`.
/// The centre of pixel (x, y) is at (x + ½, y + ½).
#[inline(always)]
pub fn pixel_ray(camera: &Camera, (width, height): (usize, usize), point: Vec2) -> Ray {
    let ndc = vec2(2.0 * point.x / width as f32 - 1.0, 1.0 - 2.0 * point.y / height as f32);
    let (origin, direction) = camera.ray(ndc);
    Ray::new(origin, direction)
}

/// Running sums of samples. Its memory does not grow with their number, and the picture depends on
/// neither the number of threads nor how the samples were divided between calls.
#[derive(Clone, Debug)]
pub struct Film {
    sums: Image<[f64; 3]>,
    samples: u32,
}

/// Consecutive pixels, which one thread samples together.
pub(crate) struct Run {
    /// The number of the first.
    pub first: u32,
    /// Their top left corners.
    pub x: Column,
    pub y: Column,
}

impl Run {
    fn new(first: usize, width: usize) -> Self {
        let x = std::array::from_fn(|i| ((first + i) % width) as f32);
        Self { first: first as u32, x, y: std::array::from_fn(|i| ((first + i) / width) as f32) }
    }
}

impl Film {
    /// Samples whose points are worked out together.
    const POINTS: u32 = 256;

    /// A film with no samples yet; see [`Image::new`] for the errors.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Ok(Self { sums: Image::new(width, height, [0.0; 3])?, samples: 0 })
    }

    /// `(width, height)`.
    pub fn size(&self) -> (usize, usize) {
        self.sums.size()
    }

    /// Samples in each pixel so far.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// Adds `count` samples to every pixel, on all threads. `sample` is given the pixel's top left corner.
    pub fn expose(&mut self, seed: u64, count: u32, sample: impl Fn(Vec2, &mut Sampler) -> Rgb + Sync) {
        self.expose_runs(
            seed,
            count,
            || (),
            |(), run, point, light| {
                for (i, light) in light.iter_mut().enumerate() {
                    *light = sample(vec2(run.x[i], run.y[i]), &mut point.sampler(run.first + i as u32));
                }
            },
        );
    }

    /// Like [`expose`](Self::expose), but `sample` fills in a whole run of pixels, which start black.
    pub(crate) fn expose_runs<T>(
        &mut self,
        seed: u64,
        count: u32,
        scratch: impl Fn() -> T + Send + Sync,
        sample: impl Fn(&mut T, &Run, &SamplePoint, &mut [Rgb]) + Sync,
    ) {
        let (width, end) = (self.sums.width(), self.samples.saturating_add(count));
        while self.samples < end {
            let indices = self.samples..end.min(self.samples.saturating_add(Self::POINTS));
            self.samples = indices.end;
            let points: Vec<_> = indices.map(|index| SamplePoint::new(seed, index)).collect();
            let runs = self.sums.pixels_mut().par_chunks_mut(BATCH).enumerate();
            runs.for_each_init(&scratch, |scratch, (number, sums)| {
                let run = Run::new(number * BATCH, width);
                for point in &points {
                    let light = &mut [Rgb::BLACK; BATCH][..sums.len()];
                    sample(scratch, &run, point, light);
                    for (sum, &mut Rgb { r, g, b }) in sums.iter_mut().zip(light) {
                        // One overflow would otherwise spoil the pixel for good.
                        if (r + g + b).is_finite() {
                            *sum = [sum[0] + f64::from(r), sum[1] + f64::from(g), sum[2] + f64::from(b)];
                        }
                    }
                }
            });
        }
    }

    /// The mean of the samples so far, or black if there are none.
    pub fn image(&self) -> Image<Rgb> {
        let scale = 1.0 / f64::from(self.samples.max(1));
        self.sums.map(|sum| sum.map(|channel| (channel * scale) as f32).into())
    }
}
