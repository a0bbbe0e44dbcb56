//! Stage 9: average each pixel's samples, and move them from a tile's blocks into an image's rows.

use std::sync::{Mutex, PoisonError};

use raster_scene::{Canvas, Encoding, Image, Rgb, fast, limits};

use super::{
    Format,
    tile::{BLOCK, TILE, Tile},
};
use crate::{
    inline,
    lanes::{LANES, Row},
    simd::vectorized,
};

/// Where finished pixels go.
pub enum Destination<'a> {
    Colors(Canvas<'a>),
    Depth(&'a mut Image<f32>),
}

/// A destination that threads can write tiles into.
pub struct Resolver<'a> {
    format: &'a Format,
    output: Output<'a>,
}

enum Output<'a> {
    Bytes(Bands<'a, u32>, Encoding),
    Light(Bands<'a, Rgb>),
    Depth(Bands<'a, f32>),
}

impl<'a> Resolver<'a> {
    pub fn new<'b: 'a>(format: &'a Format, destination: Destination<'b>) -> Self {
        let output = match destination {
            Destination::Colors(Canvas::Bytes(picture)) => {
                Output::Bytes(Bands::new(format, &mut picture.packed), picture.encoding)
            }
            Destination::Colors(Canvas::Light(image)) => Output::Light(Bands::new(format, image)),
            Destination::Depth(image) => Output::Depth(Bands::new(format, image)),
        };
        Self { format, output }
    }

    /// Writes the background into those tiles of one row that are clear.
    pub fn fill_background(&self, row: usize, is_clear: impl Fn(usize) -> bool) {
        let channels = &self.format.background;
        let color = || Rgb::new(channels[0], channels[1], channels[2]);
        match &self.output {
            Output::Bytes(bands, encoding) => bands.fill(row, &is_clear, encoding.pack(color())),
            Output::Light(bands) => bands.fill(row, &is_clear, color()),
            Output::Depth(bands) => bands.fill(row, &is_clear, self.format.far_depth),
        }
    }

    /// Writes a tile that has been drawn in.
    pub fn resolve(&self, index: usize, tile: &Tile) {
        let samples = self.format.antialias.samples();
        match &self.output {
            // Naming each encoding here keeps the choice out of the inner loop.
            Output::Bytes(bands, Encoding::Srgb) => bands.write(
                index,
                inline!(|strip| {
                    average(tile, strip, samples, fast::saturate, inline!(|color| Encoding::Srgb.pack(color)))
                }),
            ),
            Output::Bytes(bands, Encoding::Linear) => bands.write(
                index,
                inline!(|strip| {
                    average(
                        tile,
                        strip,
                        samples,
                        fast::saturate,
                        inline!(|color| Encoding::Linear.pack(color)),
                    )
                }),
            ),
            Output::Light(bands) => {
                bands.write(index, inline!(|strip| average(tile, strip, samples, |x| x, |color| color)))
            }
            Output::Depth(bands) => bands.write(
                index,
                inline!(|strip| {
                    let mut depths = Row::ZERO;
                    (0..4)
                        .for_each(|quarter| *depths.quarter_mut(quarter) = *tile.depths(4 * strip + quarter));
                    depths.0
                }),
            ),
        }
    }
}

/// `finish` of the mean of `limit` of each sample, for one strip.
#[inline(always)]
fn average<Q: Copy + Default>(
    tile: &Tile,
    strip: usize,
    samples: usize,
    limit: impl Fn(f32) -> f32,
    finish: impl Fn(Rgb) -> Q,
) -> [Q; LANES] {
    let mut mean;
    let mut colors = &tile.strip(strip, 0)[..3];
    if samples > 1 {
        mean = [Row::ZERO; 3];
        let share = 1.0 / samples as f32;
        for sample in 0..samples {
            for (mean, row) in mean.iter_mut().zip(&tile.strip(strip, sample)[..3]) {
                for lane in 0..LANES {
                    mean.0[lane] += limit(row.0[lane]) * share;
                }
            }
        }
        colors = &mean;
    }
    let mut pixels = [Q::default(); LANES];
    for (lane, pixel) in pixels.iter_mut().enumerate() {
        *pixel = finish(Rgb::new(colors[0].0[lane], colors[1].0[lane], colors[2].0[lane]));
    }
    pixels
}

/// An image cut into bands one tile high, each of which one thread at a time may write.
struct Bands<'a, Q> {
    format: &'a Format,
    bands: Vec<Mutex<&'a mut [Q]>>,
}

impl<'a, Q: Copy + Default> Bands<'a, Q> {
    fn new(format: &'a Format, image: &'a mut Image<Q>) -> Self {
        if image.size() != (format.width, format.height) {
            *image =
                Image::new(format.width, format.height, Q::default()).expect("the frame's size was checked");
        }
        Self { format, bands: image.pixels_mut().chunks_mut(TILE * format.width).map(Mutex::new).collect() }
    }

    fn fill(&self, row: usize, is_clear: &dyn Fn(usize) -> bool, pixel: Q) {
        let width = self.format.width;
        let mut clear = [false; limits::SIDE / TILE];
        let clear = &mut clear[..width.div_ceil(TILE)];
        for (column, clear) in clear.iter_mut().enumerate() {
            *clear = is_clear(self.format.tile_at(column, row));
        }
        // Whole lines at a time, since memory is much faster in order.
        let mut band = self.bands[row].lock().unwrap_or_else(PoisonError::into_inner);
        vectorized!(_ => for line in band.chunks_exact_mut(width) {
            for (part, _) in line.chunks_mut(TILE).zip(&*clear).filter(|(_, clear)| **clear) {
                match part.first_chunk_mut() {
                    Some(whole) => *whole = [pixel; TILE],
                    None => part.fill(pixel),
                }
            }
        });
    }

    /// Writes one tile, given the pixels of each of its strips.
    #[inline(always)]
    fn write(&self, index: usize, strip: impl Fn(usize) -> [Q; LANES]) {
        let (area, stride) = (self.format.tile_area(index), self.format.width);
        let (left, width, height) = (area.left as usize, area.columns().len(), area.rows().len());
        let mut band = self.bands[area.top as usize / TILE].lock().unwrap_or_else(PoisonError::into_inner);
        vectorized!(_ => for top in (0..height).step_by(BLOCK) {
            for x in (0..width).step_by(16) {
                let pixels = strip(top + x / 16);
                let corner = &mut band[top * stride + left + x..];
                if x + 16 <= width && top + BLOCK <= height {
                    unpack(&pixels, corner, stride, (16, BLOCK));
                } else {
                    unpack_cut(&pixels, corner, stride, (16.min(width - x), BLOCK.min(height - top)));
                }
            }
        });
    }
}

/// Copies the top left of a strip into an image's lines, which start `stride` apart.
#[inline(always)]
fn unpack<Q: Copy>(strip: &[Q; LANES], lines: &mut [Q], stride: usize, (width, height): (usize, usize)) {
    for y in 0..height {
        for (part, block) in lines[y * stride..][..width].chunks_mut(BLOCK).zip(strip.as_chunks::<16>().0) {
            part.copy_from_slice(&block[y * BLOCK..][..part.len()]);
        }
    }
}

/// Out of line, or the compiler merges it with the usual case into slow copies of any length.
#[inline(never)]
fn unpack_cut<Q: Copy>(strip: &[Q; LANES], lines: &mut [Q], stride: usize, size: (usize, usize)) {
    unpack(strip, lines, stride, size);
}
