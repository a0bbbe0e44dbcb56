//! The resolve: average each pixel's samples, and move them from a tile's blocks into an image's rows.

use std::sync::{Mutex, PoisonError};

use raster_scene::{Canvas, Encoding, Image, Rgb, fast, limits};
use rayon::prelude::*;

use crate::{
    inline,
    pipeline::{
        bounds::Bounds,
        memory::PassError,
        tile::{BLOCK, Format, TILE, Tile},
    },
    vectorized,
    wide::{LANES, Row},
};

/// Where finished pixels go.
pub enum Destination<'a> {
    Colors(Canvas<'a>),
    Depth(&'a mut Image<f32>),
}

/// A destination that threads can write tiles into.
pub struct Resolver<'a> {
    format: &'a Format,
    pixels: Pixels<'a>,
}

enum Pixels<'a> {
    Bytes(Bands<'a, u32>, Encoding),
    Light(Bands<'a, Rgb>),
    Depth(Bands<'a, f32>),
}

impl<'a> Resolver<'a> {
    pub fn new<'b: 'a>(format: &'a Format, destination: Destination<'b>) -> Result<Self, PassError> {
        let pixels = match destination {
            Destination::Colors(Canvas::Bytes(picture)) => {
                Pixels::Bytes(Bands::new(format, &mut picture.packed)?, picture.encoding)
            }
            Destination::Colors(Canvas::Light(image)) => Pixels::Light(Bands::new(format, image)?),
            Destination::Depth(image) => Pixels::Depth(Bands::new(format, image)?),
        };
        Ok(Self { format, pixels })
    }

    /// Writes all the `tiles` that a frame keeps. Those past the last are clear.
    pub fn resolve_all(&self, tiles: &[Tile]) {
        let drawn = tiles.par_iter().enumerate().filter(|(_, tile)| !tile.is_clear());
        drawn.for_each(|(index, tile)| self.resolve(index, tile));
        let is_clear = |index: usize| tiles.get(index).is_none_or(Tile::is_clear);
        (0..self.format.rows()).into_par_iter().for_each(|row| self.fill_background(row, is_clear));
    }

    /// Writes the background into those tiles of one row that are clear.
    pub fn fill_background(&self, row: usize, is_clear: impl Fn(usize) -> bool) {
        let channels = &self.format.background;
        let color = || Rgb::new(channels[0], channels[1], channels[2]);
        match &self.pixels {
            Pixels::Bytes(bands, encoding) => bands.fill(row, &is_clear, encoding.pack(color())),
            Pixels::Light(bands) => bands.fill(row, &is_clear, color()),
            Pixels::Depth(bands) => bands.fill(row, &is_clear, self.format.clear_depth),
        }
    }

    /// Writes a tile that has been drawn in.
    pub fn resolve(&self, index: usize, tile: &Tile) {
        let samples = self.format.antialias.samples();
        match &self.pixels {
            // Naming each encoding here keeps the choice out of the inner loop.
            Pixels::Bytes(bands, Encoding::Srgb) => {
                bands.write(index, inline!(|strip| pack(tile, strip, samples, Encoding::Srgb)))
            }
            Pixels::Bytes(bands, Encoding::Linear) => {
                bands.write(index, inline!(|strip| pack(tile, strip, samples, Encoding::Linear)))
            }
            Pixels::Light(bands) => {
                bands.write(index, inline!(|strip| average(tile, strip, samples, |x| x, |color| color)))
            }
            Pixels::Depth(bands) => bands.write(index, inline!(|strip| tile.depths(strip))),
        }
    }
}

/// One strip's pixels as bytes. Each sample is clamped first, so that the edges of very bright things are smooth too.
#[inline(always)]
fn pack(tile: &Tile, strip: usize, samples: usize, encoding: Encoding) -> [u32; LANES] {
    average(tile, strip, samples, fast::saturate, inline!(|color| encoding.pack(color)))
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
    fn new(format: &'a Format, image: &'a mut Image<Q>) -> Result<Self, PassError> {
        if image.size() != (format.width, format.height) {
            *image =
                Image::new(format.width, format.height, Q::default()).map_err(|_| PassError::OutOfMemory)?;
        }
        Ok(Self {
            format,
            bands: image.pixels_mut().chunks_mut(TILE * format.width).map(Mutex::new).collect(),
        })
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
        vectorized!(|_| fill_lines(&mut band, width, clear, pixel));
    }

    /// Writes one tile, given the pixels of each of its strips.
    #[inline(always)]
    fn write(&self, index: usize, strip: impl Fn(usize) -> [Q; LANES]) {
        let (tile, stride) = (self.format.tile_bounds(index), self.format.width);
        let mut band = self.bands[tile.top as usize / TILE].lock().unwrap_or_else(PoisonError::into_inner);
        vectorized!(|_| write_tile(&mut band, stride, tile, &strip));
    }
}

/// Sets the `clear` tiles of a band, whose lines are `width` long, to `pixel`.
#[inline(always)]
fn fill_lines<Q: Copy>(band: &mut [Q], width: usize, clear: &[bool], pixel: Q) {
    for line in band.chunks_exact_mut(width) {
        for (part, _) in line.chunks_mut(TILE).zip(clear).filter(|(_, clear)| **clear) {
            part.fill(pixel);
        }
    }
}

#[inline(always)]
fn write_tile<Q: Copy>(band: &mut [Q], stride: usize, tile: Bounds, strip: &impl Fn(usize) -> [Q; LANES]) {
    let (left, width, height) = (tile.left as usize, tile.columns().len(), tile.rows().len());
    for top in (0..height).step_by(BLOCK) {
        for x in (0..width).step_by(16) {
            let pixels = strip(top + x / 16);
            let corner = &mut band[top * stride + left + x..];
            if x + 16 <= width && top + BLOCK <= height {
                unpack(&pixels, corner, stride, (16, BLOCK));
            } else {
                unpack_cut(&pixels, corner, stride, (16.min(width - x), BLOCK.min(height - top)));
            }
        }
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
