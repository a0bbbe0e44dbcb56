//! Stage 4: which samples does a triangle cover, and how deep are they?
//!
//! The edge from `a` to `b` splits the screen by the sign of its *edge function*,
//! ```text
//! E(p) = (b.y − a.y)(p.x − a.x) − (b.x − a.x)(p.y − a.y)
//! ```
//! and a sample is inside the triangle if all three are positive. `E` is linear, so the next pixel's value
//! is one addition away, and a block of 16 pixels is tested at once.
//!
//! A sample exactly on an edge belongs to the triangle only if that is a top or a left edge. Two triangles
//! that share an edge thus never both cover a sample, and never both miss it.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use super::{
    area::Area,
    assemble::Triangle,
    tile::{BLOCK, BLOCKS_ACROSS, LANE_X, LANE_Y, TILE},
    vertex::{SUBPIXEL_BITS, SUBPIXELS, ScreenVertex},
};
use crate::{DepthTest, DrawState, antialias::Offset};

/// A function that is linear in the pixel's position, for each of `N` samples.
#[derive(Clone, Copy)]
struct Linear<T, const N: usize> {
    /// Its values in the top left pixel of the first block.
    start: [T; N],
    per_column: T,
    per_row: T,
}

/// A triangle made ready to be tested against part of one tile.
pub struct Coverage<const N: usize> {
    edges: [Linear<i32, N>; 3],
    depth: Linear<f32, N>,
    pixels: Area,
}

impl<const N: usize> Coverage<N> {
    /// Sets up `triangle` for `pixels`, which lie in one tile. Returns `None` if it plainly covers nothing.
    #[inline(always)]
    pub fn new(triangle: Triangle, pixels: Area, samples: &[Offset; N], state: &DrawState) -> Option<Self> {
        let area = triangle.signed_area();
        if (area == 0) | pixels.is_empty() {
            return None;
        }
        let blocks = pixels.coarsen(BLOCK);
        let origin = [blocks.left, blocks.top].map(|block| block * BLOCK as i32 * SUBPIXELS);
        let mut samples = *samples;
        for sample in &mut samples {
            *sample = [origin[0] + sample[0], origin[1] + sample[1]];
        }
        let [a, b, c] = triangle.0;
        let sign = if area > 0 { 1 } else { -1 };
        let edges = [edge(a, b, sign, &samples), edge(b, c, sign, &samples), edge(c, a, sign, &samples)];
        Some(Self { edges, depth: depth_plane(triangle, area, &samples, state), pixels })
    }

    /// Whether one edge alone shuts out the whole area, as is common in the box of a large triangle.
    #[inline(always)]
    pub fn misses(&self) -> bool {
        let blocks = self.pixels.coarsen(BLOCK);
        let (width, height) = (blocks.columns().len() * BLOCK - 1, blocks.rows().len() * BLOCK - 1);
        self.edges.iter().any(|edge| {
            let rise = edge.per_column.max(0) * width as i32 + edge.per_row.max(0) * height as i32;
            edge.start.iter().all(|start| start + rise < 0)
        })
    }

    /// Calls `visit(index, inside, depth)` for each sample of each block in the area, where `index` is
    /// `block · N + sample`.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, mut visit: impl FnMut(usize, mask32x16<S>, f32x16<S>)) {
        let (blocks, [e0, e1, e2], plane) = (self.pixels.coarsen(BLOCK), self.edges, self.depth);
        let (lane_x, lane_y) = (i32x16::load_array(simd, LANE_X), i32x16::load_array(simd, LANE_Y));
        let step = BLOCK as i32;
        // The area's own sides act as four more edges, since it need not end where a block does.
        let (left, top) = (blocks.left * step, blocks.top * step);
        let (first_x, last_x) = (self.pixels.left - left, self.pixels.right - 1 - left);
        let (first_y, last_y) = (self.pixels.top - top, self.pixels.bottom - 1 - top);

        let mut y = lane_y;
        let mut row_start = [
            lane_x * e0.per_column + lane_y * e0.per_row,
            lane_x * e1.per_column + lane_y * e1.per_row,
            lane_x * e2.per_column + lane_y * e2.per_row,
        ];
        for row in blocks.rows() {
            let row_sides = (y - first_y) | (-y + last_y);
            let row_depth = y.to_float::<f32x16<S>>() * plane.per_row;
            let (mut x, mut e) = (lane_x, row_start);
            for column in blocks.columns() {
                let block = (row as usize % BLOCKS_ACROSS) * BLOCKS_ACROSS + column as usize % BLOCKS_ACROSS;
                let sides = row_sides | (x - first_x) | (-x + last_x);
                let depth = row_depth + x.to_float::<f32x16<S>>() * plane.per_column;
                for s in 0..N {
                    // One negative value is enough to set the sign bit.
                    let signs = sides | (e[0] + e0.start[s]) | (e[1] + e1.start[s]) | (e[2] + e2.start[s]);
                    visit(block * N + s, signs.simd_gt(-1), depth + plane.start[s]);
                }
                x += step;
                e = [e[0] + e0.per_column * step, e[1] + e1.per_column * step, e[2] + e2.per_column * step];
            }
            y += step;
            let e = row_start;
            row_start = [e[0] + e0.per_row * step, e[1] + e1.per_row * step, e[2] + e2.per_row * step];
        }
    }
}

/// The edge function, times `sign`, arranged so that "inside" means "not negative".
#[inline(always)]
fn edge<const N: usize>(
    a: ScreenVertex,
    b: ScreenVertex,
    sign: i32,
    samples: &[Offset; N],
) -> Linear<i32, N> {
    let (per_column, per_row) = (sign * (b.y - a.y), sign * (a.x - b.x));
    // The inside lies right of a left edge, and below a top edge.
    let top_left = (per_column > 0) | ((per_column == 0) & (per_row > 0));
    let mut start = [0; N];
    for (start, [x, y]) in start.iter_mut().zip(samples) {
        let exact = i64::from(per_column) * i64::from(x - a.x) + i64::from(per_row) * i64::from(y - a.y);
        // A pixel's step changes E by a multiple of 256, so the low bits never affect its sign. And across a
        // tile it changes by less than the limit, so a value beyond that keeps its sign too: 32 bits are enough.
        let limit = (2 * TILE as i64) << 23;
        *start = ((exact - i64::from(!top_left)) >> SUBPIXEL_BITS).clamp(-limit, limit) as i32;
    }
    Linear { start, per_column, per_row }
}

/// Depth after the perspective division is linear on the screen: the plane through the three corners.
#[inline(always)]
fn depth_plane<const N: usize>(
    triangle: Triangle,
    area: i64,
    samples: &[Offset; N],
    state: &DrawState,
) -> Linear<f32, N> {
    // In doubles, as a large triangle's corners may be thousands of pixels from here.
    let [a, b, c] = triangle.0;
    let (to_b, to_c) = (f64::from(b.depth) - f64::from(a.depth), f64::from(c.depth) - f64::from(a.depth));
    let scale = 1.0 / area as f64;
    let along_x = (to_c * f64::from(b.y - a.y) - to_b * f64::from(c.y - a.y)) * scale;
    let along_y = (to_b * f64::from(c.x - a.x) - to_c * f64::from(b.x - a.x)) * scale;
    let (per_column, per_row) = (along_x as f32 * SUBPIXELS as f32, along_y as f32 * SUBPIXELS as f32);
    let bias = state.bias + state.slope_bias * raster_scene::fast::max(per_column.abs(), per_row.abs());
    let mut start = [0.0; N];
    for (start, [x, y]) in start.iter_mut().zip(samples) {
        *start =
            (f64::from(a.depth) + along_x * f64::from(x - a.x) + along_y * f64::from(y - a.y)) as f32 + bias;
    }
    Linear { start, per_column, per_row }
}

impl DepthTest {
    #[inline(always)]
    pub(crate) fn passes<S: Simd>(self, new: f32x16<S>, stored: f32x16<S>) -> mask32x16<S> {
        // The usual test first: this is the innermost loop.
        if self == Self::Less {
            return new.simd_lt(stored);
        }
        let less = matches!(self, Self::LessEqual | Self::Always);
        let equal = self != Self::Greater;
        let greater = matches!(self, Self::GreaterEqual | Self::Greater | Self::Always);
        let simd = new.simd;
        (new.simd_lt(stored) & mask32x16::splat(simd, less))
            | (new.simd_eq(stored) & mask32x16::splat(simd, equal))
            | (new.simd_gt(stored) & mask32x16::splat(simd, greater))
    }
}
