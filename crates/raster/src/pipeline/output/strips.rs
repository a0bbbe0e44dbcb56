//! Going over a tile strip by strip, for the draws that have no triangles.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use raster_scene::math::*;

use crate::{
    Wide, inline,
    pipeline::{
        bounds::Bounds,
        tile::{BLOCK, STRIPS, TILE, block_origin},
    },
    simd::hints::overwrite,
    wide::{LANES, Row},
};

/// The part of one strip that is inside a draw's scissor.
#[derive(Clone, Copy)]
pub struct StripPart {
    pub strip: usize,
    whole: Bounds,
    inside: Bounds,
}

impl StripPart {
    /// Those of some `pixels` of one tile.
    pub fn all(pixels: Bounds) -> impl Iterator<Item = Self> {
        let (tile_left, tile_top) = (pixels.left & -(TILE as i32), pixels.top & -(TILE as i32));
        let part = move |strip| {
            let (x, y) = block_origin(4 * strip);
            let (left, top) = (tile_left + x as i32, tile_top + y as i32);
            let whole = Bounds { left, top, right: left + 16, bottom: top + BLOCK as i32 };
            Self { strip, whole, inside: whole.intersect(pixels) }
        };
        (0..STRIPS).map(part).filter(|part| !part.inside.is_empty())
    }

    /// A bit for each lane that is inside.
    #[inline]
    pub fn lanes(self) -> u64 {
        let is_inside = |&lane: &usize| self.inside.contains(self.pixel_of(lane));
        if self.inside == self.whole {
            u64::MAX
        } else {
            (0..LANES).filter(is_inside).map(|lane| 1 << lane).sum()
        }
    }

    /// The point at `offset` in each pixel. Lanes outside repeat the nearest that is inside.
    #[inline]
    pub fn positions(self, offset: Vec2) -> Wide<Vec2> {
        let Bounds { left, top, right, bottom } = self.inside;
        Wide::from_fn(inline!(move |lane| {
            let (x, y) = self.pixel_of(lane);
            vec2(x.max(left).min(right - 1) as f32, y.max(top).min(bottom - 1) as f32) + offset
        }))
    }

    #[inline(always)]
    fn pixel_of(self, lane: usize) -> (i32, i32) {
        let (lane, side) = (lane as i32, BLOCK as i32);
        (self.whole.left + lane / 16 * side + lane % side, self.whole.top + lane / side % side)
    }
}

/// Copies some `lanes` of the `source` into `rows`.
#[inline(always)]
pub fn overwrite_lanes<S: Simd>(simd: S, rows: &mut [Row], lanes: u64, source: &[Row]) {
    for (row, source) in rows.iter_mut().zip(source) {
        for block in 0..4 {
            let chosen = mask32x16::from_bitmask(simd, lanes >> (16 * block));
            overwrite(row.quarter_mut(block), chosen, f32x16::load_array_ref(simd, source.quarter(block)));
        }
    }
}
