//! A picture that is the mean of more and more samples.

use std::ops::Range;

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
    /// In the order of sampling.
    sums: Image<[f64; 3]>,
    samples: u32,
}

/// Pixels are sampled down the columns of bands this tall. A run of them is then a tile, whose rays need
/// fewer parts of the scene than a row's would.
const BAND: usize = 16;

/// The top and the height of the band that holds row `y` of a picture this tall.
fn band(y: usize, height: usize) -> (usize, usize) {
    let top = y - y % BAND;
    (top, BAND.min(height - top))
}

/// Neighbouring pixels, which one thread samples together.
pub(crate) struct Run {
    /// Their numbers, counted row by row.
    pub pixel: Column<u32>,
    /// Their top left corners.
    pub x: Column,
    pub y: Column,
}

impl Run {
    /// The pixels at these `places` in the order of sampling.
    fn new(places: Range<usize>, (width, height): (usize, usize)) -> Self {
        let mut run = Self { pixel: [0; BATCH], x: [0.0; BATCH], y: [0.0; BATCH] };
        for (i, place) in places.enumerate() {
            let (top, rows) = band(place / width, height);
            let (x, y) = ((place - top * width) / rows, top + (place - top * width) % rows);
            (run.pixel[i], run.x[i], run.y[i]) = ((y * width + x) as u32, x as f32, y as f32);
        }
        run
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
                    *light = sample(vec2(run.x[i], run.y[i]), &mut point.sampler(run.pixel[i]));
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
        let (size, end) = (self.size(), self.samples.saturating_add(count));
        while self.samples < end {
            let indices = self.samples..end.min(self.samples.saturating_add(Self::POINTS));
            self.samples = indices.end;
            let points: Vec<_> = indices.map(|index| SamplePoint::new(seed, index)).collect();
            let runs = self.sums.pixels_mut().par_chunks_mut(BATCH).enumerate();
            runs.for_each_init(&scratch, |scratch, (number, sums)| {
                let run = Run::new(number * BATCH..number * BATCH + sums.len(), size);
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
        let ((width, height), scale) = (self.size(), 1.0 / f64::from(self.samples.max(1)));
        let mean = |x: usize, y: usize| {
            let (top, rows) = band(y, height);
            let sum = self.sums.pixels()[top * width + x * rows + (y - top)];
            sum.map(|channel| (channel * scale) as f32).into()
        };
        Image::from_fn(width, height, mean).expect("an image has this size")
    }
}
