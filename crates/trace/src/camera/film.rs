//! A picture that is the mean of more and more samples.

use std::ops::Range;

use raster_scene::{Image, Result, Rgb, math::*};
use rayon::prelude::*;

use crate::{
    SamplePoint, Sampler,
    batch::{BATCH, Column},
};

/// Running sums of samples. Its memory does not grow with their number, and the picture depends on
/// neither the number of threads nor how the samples were divided between calls.
#[derive(Clone, Debug)]
pub struct Film {
    /// In the order of sampling.
    sums: Image<[f64; 3]>,
    /// The samples that each tile has had. They differ only after a stop.
    counts: Vec<u32>,
    samples: u32,
    pub(crate) should_stop: fn() -> bool,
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
pub(crate) struct Tile {
    /// Their numbers, counted row by row.
    pub pixel: Column<u32>,
    /// Their top left corners.
    pub x: Column,
    pub y: Column,
}

impl Tile {
    /// The pixels at these `places` in the order of sampling.
    fn new(places: Range<usize>, (width, height): (usize, usize)) -> Self {
        let mut tile = Self { pixel: [0; BATCH], x: [0.0; BATCH], y: [0.0; BATCH] };
        for (i, place) in places.enumerate() {
            let (top, rows) = band(place / width, height);
            let (x, y) = ((place - top * width) / rows, top + (place - top * width) % rows);
            (tile.pixel[i], tile.x[i], tile.y[i]) = ((y * width + x) as u32, x as f32, y as f32);
        }
        tile
    }
}

impl Film {
    /// Samples whose points are worked out together.
    const POINTS: u32 = 256;

    /// A film with no samples yet; see [`Image::new`] for the errors.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        let sums = Image::new(width, height, [0.0; 3])?;
        let counts = vec![0; (width * height).div_ceil(BATCH)];
        Ok(Self { sums, counts, samples: 0, should_stop: || false })
    }

    /// Takes no more samples once `should_stop` is true. It is asked before each tile, and the picture stays the
    /// mean of those that each pixel has had. A later call goes on where each tile stopped.
    pub fn until(self, should_stop: fn() -> bool) -> Self {
        Self { should_stop, ..self }
    }

    /// `(width, height)`.
    pub fn size(&self) -> (usize, usize) {
        self.sums.size()
    }

    /// Samples that every pixel has had so far.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// Adds `count` samples to every pixel, on all threads. `sample` is given the pixel's top left corner.
    pub fn expose(&mut self, seed: u64, count: u32, sample: impl Fn(Vec2, &mut Sampler) -> Rgb + Sync) {
        let sample_tile = |_: &mut (), tile: &Tile, point: &SamplePoint, light: &mut [Rgb]| {
            for (i, light) in light.iter_mut().enumerate() {
                *light = sample(vec2(tile.x[i], tile.y[i]), &mut point.sampler(tile.pixel[i]));
            }
        };
        self.expose_tiles(seed, count, || (), sample_tile);
    }

    /// Like [`expose`](Self::expose), but `sample` fills in a whole tile of pixels, which start black.
    pub(crate) fn expose_tiles<T>(
        &mut self,
        seed: u64,
        count: u32,
        scratch: impl Fn() -> T + Send + Sync,
        sample: impl Fn(&mut T, &Tile, &SamplePoint, &mut [Rgb]) + Sync,
    ) {
        let (size, end) = (self.size(), self.samples.saturating_add(count));
        let should_stop = self.should_stop;
        while self.samples < end && !should_stop() {
            let first = self.samples;
            let indices = first..end.min(first.saturating_add(Self::POINTS));
            let points: Vec<_> = indices.map(|index| SamplePoint::new(seed, index)).collect();
            let tiles = self.sums.pixels_mut().par_chunks_mut(BATCH).zip(&mut self.counts).enumerate();
            tiles.for_each_init(&scratch, |scratch, (number, (sums, count))| {
                let tile = Tile::new(number * BATCH..number * BATCH + sums.len(), size);
                for point in points.iter().skip((*count - first) as usize).take_while(|_| !should_stop()) {
                    *count += 1;
                    let light = &mut [Rgb::BLACK; BATCH][..sums.len()];
                    sample(scratch, &tile, point, light);
                    for (sum, &mut Rgb { r, g, b }) in sums.iter_mut().zip(light) {
                        // One overflow would otherwise spoil the pixel for good.
                        if (r + g + b).is_finite() {
                            *sum = [sum[0] + f64::from(r), sum[1] + f64::from(g), sum[2] + f64::from(b)];
                        }
                    }
                }
            });
            self.samples = self.counts.iter().copied().min().unwrap_or(end);
        }
    }

    /// The mean of the samples so far, or black if there are none.
    pub fn image(&self) -> Image<Rgb> {
        let (width, height) = self.size();
        let mean = |x: usize, y: usize| {
            let (top, rows) = band(y, height);
            let place = top * width + x * rows + (y - top);
            let scale = 1.0 / f64::from(self.counts[place / BATCH].max(1));
            self.sums.pixels()[place].map(|channel| (channel * scale) as f32).into()
        };
        Image::from_fn(width, height, mean).expect("an image has this size")
    }
}
