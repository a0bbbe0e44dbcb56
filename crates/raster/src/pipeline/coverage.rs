//! Stage 4: which samples does a triangle cover, and how deep are they?
//!
//! The three edge functions (see `setup.rs`) and the depth are all linear in a sample's position. The next
//! block's values are therefore one addition away, and its 16 pixels are tested at once.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use super::{
    area::Area,
    tile::{BLOCK, BLOCKS, BLOCKS_ACROSS, LANE_X, LANE_Y, block_at},
};
use crate::{DepthTest, inline};

/// In a box that is at most this many blocks wide, it is quickest to test them all.
const NARROW: i32 = 6;

/// A function that is linear in the pixel's position, for each of `N` samples.
#[derive(Clone, Copy)]
pub struct Linear<T, const N: usize> {
    /// Its values in the top left pixel of the first block.
    pub start: [T; N],
    pub per_column: T,
    pub per_row: T,
}

/// A triangle made ready to be tested against part of one tile.
pub struct Coverage<const N: usize> {
    /// A sample is inside if none of these is negative.
    pub edges: [Linear<i32, N>; 3],
    pub depth: Linear<f32, N>,
    pub pixels: Area,
    /// The blocks that hold `pixels`.
    pub blocks: Area,
}

impl<const N: usize> Coverage<N> {
    /// Calls `visit(index, inside, depth)` for each sample of each block in the area, where `index` is
    /// `block · N + sample`. Pass `ragged` if a scissor may have cut the area in the middle of a block.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, ragged: bool, visit: impl FnMut(usize, mask32x16<S>, f32x16<S>)) {
        // Two calls, so that small triangles pay nothing for the spans.
        if self.blocks.right - self.blocks.left <= NARROW {
            self.walk_spans(simd, ragged, None, visit);
        } else {
            self.walk_spans(simd, ragged, Some(self.spans(simd)), visit);
        }
    }

    #[inline(always)]
    fn walk_spans<S: Simd>(
        &self,
        simd: S,
        ragged: bool,
        spans: Option<[i32x16<S>; 2]>,
        mut visit: impl FnMut(usize, mask32x16<S>, f32x16<S>),
    ) {
        let (blocks, [e0, e1, e2], plane) = (self.blocks, self.edges, self.depth);
        let (lane_x, lane_y) = (i32x16::load_array(simd, LANE_X), i32x16::load_array(simd, LANE_Y));
        let step = BLOCK as i32;
        let mut row_start = [
            lane_x * e0.per_column + lane_y * e0.per_row + e0.start[0],
            lane_x * e1.per_column + lane_y * e1.per_row + e1.start[0],
            lane_x * e2.per_column + lane_y * e2.per_row + e2.start[0],
        ];
        let mut y = lane_y.to_float::<f32x16<S>>();

        for row in blocks.rows() {
            let (mut x, mut e, mut columns) = (lane_x.to_float::<f32x16<S>>(), row_start, blocks.columns());
            if let Some([from, to]) = &spans {
                let i = (row - blocks.top) as usize % BLOCKS_ACROSS;
                let skipped = from[i] * step;
                e = [
                    e[0] + e0.per_column * skipped,
                    e[1] + e1.per_column * skipped,
                    e[2] + e2.per_column * skipped,
                ];
                (x, columns) = (x + skipped as f32, blocks.left + from[i]..blocks.left + to[i]);
            }
            for column in columns {
                let depth = y * plane.per_row + x * plane.per_column;
                let mut sides = i32x16::splat(simd, 0);
                if ragged {
                    let (x, y, Area { left, top, right, bottom }) =
                        (lane_x + column * step, lane_y + row * step, self.pixels);
                    sides = (x - left) | (y - top) | !(x - right) | !(y - bottom);
                }
                for s in 0..N {
                    let shift = |edge: Linear<i32, N>| edge.start[s].wrapping_sub(edge.start[0]);
                    // One negative value is enough to set the sign bit.
                    let signs = sides | (e[0] + shift(e0)) | (e[1] + shift(e1)) | (e[2] + shift(e2));
                    visit(block_at(column, row) % BLOCKS * N + s, signs.simd_gt(-1), depth + plane.start[s]);
                }
                x += step as f32;
                e = [e[0] + e0.per_column * step, e[1] + e1.per_column * step, e[2] + e2.per_column * step];
            }
            y += step as f32;
            let e = row_start;
            row_start = [e[0] + e0.per_row * step, e[1] + e1.per_row * step, e[2] + e2.per_row * step];
        }
    }

    /// For each row of blocks, from which to which of its columns the triangle may reach. A long, thin one
    /// misses nearly all of its bounding box.
    #[inline(always)]
    fn spans<S: Simd>(&self, simd: S) -> [i32x16<S>; 2] {
        let (rows, step) = (i32x16::from_fn(simd, inline!(|row| row as i32)), BLOCK as i32);
        let width = self.blocks.columns().len() as f32;
        let (mut from, mut to) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, width));
        for &Linear { start, per_column, per_row } in &self.edges {
            // The edge function in the best sample of each row's first block.
            let best = start.iter().fold(i32::MIN, |best, &start| best.max(start))
                + (per_column.max(0) + per_row.max(0)) * (step - 1);
            let best = (rows * (per_row * step) + best).to_float::<f32x16<S>>();
            // So many blocks on, that crosses zero. The hundredths allow for rounding.
            let crossing = best * (-1.0 / (per_column * step) as f32);
            match per_column {
                1.. => from = from.max(crossing + 0.99),
                ..0 => to = to.min(crossing + 1.01),
                0 => {}
            }
        }
        [from.min(width).to_int(), to.max(0.0).to_int()]
    }
}

impl DepthTest {
    #[inline(always)]
    pub(crate) fn passes<S: Simd>(self, new: f32x16<S>, stored: f32x16<S>) -> mask32x16<S> {
        match self {
            Self::Less => new.simd_lt(stored),
            Self::LessEqual => new.simd_le(stored),
            Self::Equal => new.simd_eq(stored),
            Self::GreaterEqual => new.simd_ge(stored),
            Self::Greater => new.simd_gt(stored),
            Self::Always => mask32x16::splat(new.simd, true),
        }
    }
}
