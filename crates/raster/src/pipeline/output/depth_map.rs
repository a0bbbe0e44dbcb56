//! A depth image that is drawn again for each frame, as a shadow map is.
//!
//! It is too large for the cache, and mostly empty. So the least depth of each small square is noted while its tile is at
//! hand. That spares a filter reading the image to find its blockers, and an empty tile being filled twice.

use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::{f32x16, prelude::*};
use raster_scene::Image;

use super::{
    bands::Bands,
    resolve::{Attachment, Depths},
};
use crate::{
    pipeline::{
        memory::{PassError, grow},
        tile::{BLOCK, Format, TILE, Tile, block_at},
    },
    vectorized,
};

/// Squares along a tile's side.
const ACROSS: usize = TILE / DepthMap::SQUARE;
/// The depth of an empty pixel: that of the far plane.
const EMPTY: f32 = 1.0;

/// The least depth in each square of a tile.
type Minima = [[f32; ACROSS]; ACROSS];

/// What [`Frame::try_render_depth_map`](crate::Frame::try_render_depth_map) draws into.
pub struct DepthMap {
    image: Image<f32>,
    tiles: Vec<Minima>,
}

impl Default for DepthMap {
    fn default() -> Self {
        Self { image: Image::new(1, 1, EMPTY).expect("1x1 is a valid size"), tiles: Vec::new() }
    }
}

impl DepthMap {
    /// Pixels along the side of a square.
    pub const SQUARE: usize = 2 * BLOCK;

    /// The depth of each pixel.
    #[inline]
    pub fn image(&self) -> &Image<f32> {
        &self.image
    }

    /// The least depth in each square of one `row`, in runs from the left. Those past the image's edge are empty.
    #[inline]
    pub fn least_in_row(&self, row: usize) -> impl Iterator<Item = &[f32; ACROSS]> {
        let columns = self.image.width().div_ceil(TILE);
        self.tiles[row / ACROSS * columns..][..columns].iter().map(move |tile| &tile[row % ACROSS])
    }
}

pub(super) struct DepthMapAttachment<'a> {
    depths: Depths<'a>,
    tiles: Vec<Mutex<&'a mut Minima>>,
}

impl<'a> DepthMapAttachment<'a> {
    pub fn new(DepthMap { image, tiles }: &'a mut DepthMap, size: (usize, usize)) -> Result<Self, PassError> {
        let is_new = image.size() != size;
        let depths = Depths(Bands::new(image, size, EMPTY)?);
        if is_new {
            tiles.clear();
        }
        let tiles = grow(tiles, size.0.div_ceil(TILE) * size.1.div_ceil(TILE), || [[EMPTY; _]; _])?;
        Ok(Self { depths, tiles: tiles.iter_mut().map(Mutex::new).collect() })
    }

    fn minima(&self, tile: usize) -> MutexGuard<'_, &'a mut Minima> {
        self.tiles[tile].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Attachment for DepthMapAttachment<'_> {
    fn resolve(&self, format: &Format, index: usize, tile: &Tile) {
        self.depths.resolve(format, index, tile);
        **self.minima(index) = vectorized!(|simd| minima(simd, tile));
    }

    fn fill_background(&self, format: &Format, row: usize, is_clear: &dyn Fn(usize) -> bool) {
        let was_drawn =
            |tile| std::mem::replace(*self.minima(tile), [[EMPTY; _]; _]) != [[EMPTY; ACROSS]; ACROSS];
        self.depths.0.fill(format, row, &|tile| is_clear(tile) && was_drawn(tile), EMPTY);
    }
}

#[inline(always)]
fn minima<S: Simd>(simd: S, tile: &Tile) -> Minima {
    let mut minima = [[EMPTY; ACROSS]; ACROSS];
    for (row, squares) in (0..).step_by(2).zip(&mut minima) {
        for (column, least) in (0..).step_by(2).zip(squares) {
            let mut lanes = f32x16::splat(simd, EMPTY);
            for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                lanes =
                    lanes.min(f32x16::load_array_ref(simd, tile.block_depths(block_at(column + x, row + y))));
            }
            *least = lanes.reduce_min();
        }
    }
    minima
}
