//! Moving pixels from a tile's blocks into an image's rows.

use std::sync::{Mutex, PoisonError};

use raster_scene::{Image, limits};
use rayon::prelude::*;

use crate::{
    pipeline::{
        bounds::Bounds,
        memory::{PassError, reserve},
        tile::{BLOCK, Format, TILE},
    },
    simd::prefetch_many,
    vectorized,
    wide::LANES,
};

/// An image cut into bands one tile high, each of which one thread at a time may write.
pub struct Bands<'a, Q>(Vec<Mutex<&'a mut [Q]>>);

impl<'a, Q: Copy + Send + Sync> Bands<'a, Q> {
    /// If `image` is not of this size, it is replaced by one of `blank` pixels.
    pub fn new(
        image: &'a mut Image<Q>,
        (width, height): (usize, usize),
        blank: Q,
    ) -> Result<Self, PassError> {
        if image.size() != (width, height) {
            let mut pixels = Vec::new();
            reserve(&mut pixels, width * height)?;
            pixels.par_extend(rayon::iter::repeat_n(blank, width * height));
            *image = Image::from_pixels(width, height, pixels).expect("a frame has a picture's size");
        }
        Ok(Self(image.pixels_mut().chunks_mut(TILE * width).map(Mutex::new).collect()))
    }

    /// Sets those tiles of one row that are clear to `pixel`.
    pub fn fill(&self, format: &Format, row: usize, is_clear: &dyn Fn(usize) -> bool, pixel: Q) {
        let width = format.width;
        let mut clear = [false; limits::SIDE / TILE];
        let clear = &mut clear[..width.div_ceil(TILE)];
        for (column, clear) in clear.iter_mut().enumerate() {
            *clear = is_clear(format.tile_at(column, row));
        }
        // Whole lines at a time, since memory is much faster in order.
        let mut band = self.0[row].lock().unwrap_or_else(PoisonError::into_inner);
        vectorized!(|_| fill_lines(&mut band, width, clear, pixel));
    }

    /// Writes one tile, given the pixels of each of its strips.
    #[inline(always)]
    pub fn write(&self, format: &Format, index: usize, strip: impl Fn(usize) -> [Q; LANES]) {
        let (tile, stride) = (format.tile_bounds(index), format.width);
        let mut band = self.0[tile.top as usize / TILE].lock().unwrap_or_else(PoisonError::into_inner);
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
            // A tile's lines are too short for the processor to see the next ones coming.
            for y in top + BLOCK..top + 2 * BLOCK {
                prefetch_many(band.as_ptr().wrapping_add(y * stride + left + x), 16);
            }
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
