//! How a frame's samples lie in memory.
//!
//! ```text
//! tile: 64x64 pixels, small      strip: 16x4 pixels, the      block: 4x4 pixels, the
//! enough to stay in the cache    64 lanes of a Row            16 lanes of a SIMD vector
//! ┌───┬───┬───┬───┐              ┌────┬────┬────┬────┐         0  1  2  3
//! ├───┼───┼───┼───┤              │    │    │    │    │         4  5  6  7
//! ┊   ┊   ┊   ┊   ┊              └────┴────┴────┴────┘         8  9 10 11
//! └───┴───┴───┴───┘                                           12 13 14 15
//! ```

use super::{
    bounds::Bounds,
    memory::{PassError, grow},
};
use crate::{
    Antialias, vectorized,
    wide::{LANES, Row},
};

/// Pixels along a tile's side.
pub const TILE: usize = 64;
/// Pixels along a block's side.
pub const BLOCK: usize = 4;
/// Blocks along a tile's side.
pub const BLOCKS_ACROSS: usize = TILE / BLOCK;
/// Blocks in a tile.
pub const BLOCKS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;
/// Pixels along the side of a cell, a square by which an entry in a tile's list says where it lies.
pub const CELL: usize = 16;
/// Cells along a tile's side.
pub const CELLS_ACROSS: usize = TILE / CELL;
/// Strips in a tile.
pub const STRIPS: usize = BLOCKS / 4;

/// The bits for all of a block's pixels.
pub const FULL_BLOCK: u16 = u16::MAX;

/// The column of each lane within its block.
pub const LANE_X: [i32; 16] = [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];
/// The row of each lane within its block.
pub const LANE_Y: [i32; 16] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];

/// One value for each pixel of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block<T>(pub [T; 16]);

/// The block and the lane of a pixel within its tile.
#[inline(always)]
pub fn block_and_lane(x: usize, y: usize) -> (usize, usize) {
    (block_at((x / BLOCK) as i32, (y / BLOCK) as i32), y % BLOCK * BLOCK + x % BLOCK)
}

/// The number within its tile of the block at a column and row of the whole frame's blocks.
#[inline(always)]
pub fn block_at(column: i32, row: i32) -> usize {
    row as usize % BLOCKS_ACROSS * BLOCKS_ACROSS + column as usize % BLOCKS_ACROSS
}

/// The top left pixel of a block, within its tile.
#[inline(always)]
pub fn block_origin(block: usize) -> (usize, usize) {
    (block % BLOCKS_ACROSS * BLOCK, block / BLOCKS_ACROSS * BLOCK)
}

/// A bit for each of the frame's `cells` that is in the tile at this column and row, row by row.
#[inline(always)]
pub fn cell_bits(cells: Bounds, (column, row): (i32, i32)) -> u16 {
    let within = |cell: i32, tile: i32| (cell - tile * CELLS_ACROSS as i32).clamp(0, CELLS_ACROSS as i32);
    let in_each_row = (1 << within(cells.right, column)) - (1 << within(cells.left, column));
    let whole_rows = (1 << (4 * within(cells.bottom, row))) - (1 << (4 * within(cells.top, row)));
    ((in_each_row * 0x1111u32) & whole_rows) as u16
}

/// The shape of a frame, and what it holds when clear.
pub struct Format {
    pub width: usize,
    pub height: usize,
    pub antialias: Antialias,
    /// One value for each channel.
    pub background: Vec<f32>,
    pub clear_depth: f32,
}

impl Format {
    pub fn bounds(&self) -> Bounds {
        Bounds { left: 0, top: 0, right: self.width as i32, bottom: self.height as i32 }
    }

    /// Tiles across the frame.
    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.width.div_ceil(TILE)
    }

    /// Tiles down the frame.
    pub fn rows(&self) -> usize {
        self.height.div_ceil(TILE)
    }

    pub fn tile_count(&self) -> usize {
        self.columns() * self.rows()
    }

    /// Tiles are numbered row by row.
    #[inline(always)]
    pub fn tile_at(&self, column: usize, row: usize) -> usize {
        row * self.columns() + column
    }

    /// The pixels of a tile that are inside the frame.
    pub fn tile_bounds(&self, index: usize) -> Bounds {
        let (left, top) = ((index % self.columns() * TILE) as i32, (index / self.columns() * TILE) as i32);
        Bounds { left, top, right: left + TILE as i32, bottom: top + TILE as i32 }.intersect(self.bounds())
    }
}

/// The samples of one tile. A clear tile holds none, though it keeps its memory.
#[derive(Default)]
pub struct Tile {
    /// One for each [`ShadingPoint`](crate::antialias::ShadingPoint) in a pixel.
    planes: Vec<SamplePlane>,
    drawn: bool,
}

/// The samples of one tile that share a shading point: one in each pixel, or four under MSAA.
#[derive(Default)]
pub struct SamplePlane {
    pub samples: usize,
    pub channels: usize,
    /// By block, then sample.
    pub depths: Vec<Block<f32>>,
    /// Likewise. It is empty until a draw uses the stencil.
    pub stencils: Vec<[u8; 16]>,
    /// By strip, then sample, then channel.
    colors: Vec<Row>,
    /// A bit for each strip that is *split*: its samples have colours of their own. In the others no edge has been
    /// drawn, and the first sample stands for all, which spares MSAA three quarters of its reads and writes.
    split: u64,
}

impl Tile {
    pub fn clear(&mut self) {
        self.drawn = false;
    }

    pub fn is_clear(&self) -> bool {
        !self.drawn
    }

    /// The planes, for drawing. If the tile was clear they are first filled with the background.
    pub fn open(&mut self, format: &Format) -> Result<&mut [SamplePlane], PassError> {
        if !self.drawn {
            for plane in
                grow(&mut self.planes, format.antialias.shading_points().len(), SamplePlane::default)?
            {
                vectorized!(|_| plane.fill(format))?;
            }
            self.drawn = true;
        }
        Ok(&mut self.planes)
    }

    /// The channels of one sample of the pixel at `(x, y)` in the frame.
    pub fn sample(&self, (x, y): (usize, usize), sample: usize) -> impl Fn(usize) -> f32 {
        let (block, lane) = block_and_lane(x, y);
        let rows = self.strip(block / 4, sample);
        move |channel| rows[channel].quarter(block)[lane]
    }

    /// The channels of one strip, for any of a pixel's samples.
    #[inline(always)]
    pub fn strip(&self, strip: usize, sample: usize) -> &[Row] {
        // There are either several planes or several samples in one, never both.
        match self.planes.as_slice() {
            [plane] => plane.strip(strip, sample),
            planes => planes[sample].strip(strip, 0),
        }
    }

    /// How many of each pixel's samples may differ in one strip: all, or just the first.
    #[inline(always)]
    pub fn stored_samples(&self, strip: usize) -> usize {
        self.planes.len() * self.planes[0].stored_samples(strip)
    }

    /// The depths of one block's first samples.
    #[inline(always)]
    pub fn block_depths(&self, block: usize) -> &[f32; 16] {
        &self.planes[0].depths[block * self.planes[0].samples].0
    }

    /// Those of one strip.
    #[inline(always)]
    pub fn depths(&self, strip: usize) -> [f32; LANES] {
        let mut depths = Row::ZERO;
        for quarter in 0..4 {
            *depths.quarter_mut(quarter) = *self.block_depths(4 * strip + quarter);
        }
        depths.0
    }

    /// Their stencil values.
    #[inline(always)]
    pub fn stencils(&self, strip: usize) -> [u8; LANES] {
        let (plane, mut values) = (&self.planes[0], [0; LANES]);
        for (quarter, values) in values.as_chunks_mut().0.iter_mut().enumerate() {
            *values = plane.stencils.get((4 * strip + quarter) * plane.samples).copied().unwrap_or_default();
        }
        values
    }
}

impl SamplePlane {
    #[inline(always)]
    fn fill(&mut self, format: &Format) -> Result<(), PassError> {
        (self.samples, self.channels) = (format.antialias.samples_per_point(), format.background.len());
        self.stencils.clear();
        let colors = grow(&mut self.colors, STRIPS * self.samples * self.channels, || Row::ZERO)?;
        for strip in colors.chunks_mut((self.samples * self.channels).max(1)) {
            for (row, &channel) in strip.iter_mut().zip(&format.background) {
                *row = Row([channel; LANES]);
            }
        }
        self.split = 0;
        // These are needed first, so they are left in the nearest cache.
        for depths in grow(&mut self.depths, BLOCKS * self.samples, || Block([0.0; 16]))? {
            *depths = Block([format.clear_depth; 16]);
        }
        Ok(())
    }

    /// Gives the samples their stencil values, unless they have them.
    pub fn use_stencil(&mut self) {
        self.stencils.resize(BLOCKS * self.samples, [0; 16]);
    }

    /// How many of a strip's samples have colours of their own: all if it is split, and otherwise the first.
    #[inline(always)]
    pub fn stored_samples(&self, strip: usize) -> usize {
        if self.split >> strip & 1 == 1 { self.samples } else { 1 }
    }

    /// Gives each sample of a strip colours of its own, unless it has them.
    #[inline(always)]
    pub fn split(&mut self, strip: usize) {
        if self.stored_samples(strip) < self.samples {
            self.split |= 1 << strip;
            let (first, channels) = (strip * self.samples * self.channels, self.channels);
            for sample in 1..self.samples {
                self.colors.copy_within(first..first + channels, first + sample * channels);
            }
        }
    }

    /// The channels of any sample of a strip.
    #[inline(always)]
    pub fn strip(&self, strip: usize, sample: usize) -> &[Row] {
        let sample = sample.min(self.stored_samples(strip) - 1);
        &self.colors[(strip * self.samples + sample) * self.channels..][..self.channels]
    }

    /// Those of one of its [stored samples](Self::stored_samples).
    #[inline(always)]
    pub fn strip_mut(&mut self, strip: usize, sample: usize) -> &mut [Row] {
        &mut self.colors[(strip * self.samples + sample) * self.channels..][..self.channels]
    }

    /// Those of an `earlier` sample, and of a later one.
    #[inline(always)]
    pub fn two_samples(&mut self, strip: usize, earlier: usize, sample: usize) -> (&[Row], &mut [Row]) {
        let rows = &mut self.colors[(strip * self.samples + earlier) * self.channels..];
        let (before, own) = rows.split_at_mut((sample - earlier) * self.channels);
        (&before[..self.channels], &mut own[..self.channels])
    }
}
