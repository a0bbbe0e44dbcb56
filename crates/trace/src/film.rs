//! A picture that is the mean of more and more samples.

use raster_scene::{Camera, Image, Result, Rgb, math::*};
use rayon::prelude::*;

use crate::{Ray, Sampler, Sequence};

/// The ray through `point`, given in pixels from the top left corner of a picture of this `size`.
/// The centre of pixel (x, y) is at (x + ½, y + ½).
#[inline]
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

impl Film {
    /// Samples whose points are worked out together; few enough for those to stay in the cache.
    const BATCH: u32 = 64;
    /// Pixels that a thread takes at a time.
    const RUN: usize = 64;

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
        let (width, end) = (self.sums.width(), self.samples.saturating_add(count));
        while self.samples < end {
            let batch = self.samples..end.min(self.samples.saturating_add(Self::BATCH));
            self.samples = batch.end;
            let sequence = Sequence::new(seed, batch);
            self.sums.pixels_mut().par_chunks_mut(Self::RUN).enumerate().for_each(|(run, sums)| {
                for (pixel, sum) in (run * Self::RUN..).zip(sums) {
                    let corner = vec2((pixel % width) as f32, (pixel / width) as f32);
                    for mut sampler in sequence.samplers(pixel as u64) {
                        let Rgb { r, g, b } = sample(corner, &mut sampler);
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
