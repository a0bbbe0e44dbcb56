//! The points of a tile at which the fragment shader runs.

use fearless_simd::{f32x4, f32x16, i32x16, prelude::*};
use raster_scene::math::Vec2;

use super::{
    area::Area,
    tile::{BLOCK, BLOCKS_ACROSS, LANE_Y},
    vertex::SUBPIXELS,
};
use crate::{Lanes, antialias::Offset, simd::vectorized};

/// The x of each column and the y of each row of a tile. Those past the frame's edge repeat the last.
#[derive(Default)]
pub struct Sites([[[f32; BLOCK]; BLOCKS_ACROSS]; 2]);

impl Sites {
    /// The points `site` from the corners of the pixels in `tile`.
    pub fn new(tile: Area, site: Offset) -> Self {
        let mut sites = Self::default();
        for ((axis, pixels), offset) in sites.0.iter_mut().zip([tile.columns(), tile.rows()]).zip(site) {
            for (pixel, place) in (pixels.start..).zip(axis.as_flattened_mut()) {
                *place = pixel.min(pixels.end - 1) as f32 + offset as f32 / SUBPIXELS as f32;
            }
        }
        sites
    }

    /// The x and y in each pixel of a block.
    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, block: usize) -> [f32x16<S>; 2] {
        let (x, y) = (self.0[0][block % BLOCKS_ACROSS], self.0[1][block / BLOCKS_ACROSS % BLOCKS_ACROSS]);
        // For each lane, the numbers of the four bytes that hold its row's y.
        let bytes = i32x16::load_array(simd, LANE_Y) * 0x0404_0404 + 0x0302_0100;
        [
            f32x16::block_splat(f32x4::load_array(simd, x)),
            f32x16::block_splat(f32x4::load_array(simd, y)).swizzle_dyn_within_blocks(bytes.to_bytes()),
        ]
    }

    /// The same for the four blocks of a strip.
    pub fn of_strip(&self, strip: usize) -> Lanes<Vec2> {
        let mut lanes = Lanes::<Vec2>::ZERO;
        vectorized!(simd => for quarter in 0..4 {
            for (row, values) in lanes.rows.iter_mut().zip(self.of(simd, 4 * strip + quarter)) {
                values.store_array(row.quarter_mut(quarter));
            }
        });
        lanes
    }
}
