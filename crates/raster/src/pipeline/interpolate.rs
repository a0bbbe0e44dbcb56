//! Stage 6: give each fragment its primitive's corners and its barycentric weights.
//!
//! Move the origin to the sample, so that corner i has the homogeneous position `pᵢ = (xᵢ − x wᵢ, yᵢ − y wᵢ)`.
//! The point that the sample shows is the blend of the corners that lands on the origin, `Σ bᵢ pᵢ = 0`, so
//! ```text
//! b₀ : b₁ : b₂ = p₁ × p₂ : p₂ × p₀ : p₀ × p₁
//! ```
//! These are the lecture's perspective-correct weights (screen areas over w, renormalised), but with no
//! division by w. They hold even for a corner behind the eye, so clipping never has to touch the varyings.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use raster_scene::math::*;

use super::{
    area::Area,
    draw::Prepared,
    target::Slot,
    tile::{LANE_X, LANE_Y, block_origin},
    vertex::SUBPIXELS,
};
use crate::{Lanes, antialias::Offset, geometry::Topology, lanes::Row, simd::vectorized};

/// How many channels come before the varyings: x, y, z and w.
pub const POSITION: usize = 4;

/// What [`Fragment`](crate::Fragment)s are made from: four blocks' worth of lanes.
pub struct Interpolants {
    /// For each channel of a vertex's record, its value at the three corners.
    pub corners: Vec<[Row; 3]>,
    weights: [Row; 3],
    /// One over the sum of the three cross products. It is negative on a front face.
    normalizer: Row,
    pixel: [Row; 2],
    /// For each quarter of the lanes, the primitive that fills all of it, if one does.
    filled_by: [Option<u32>; 4],
    tile: Area,
    site: Offset,
}

impl Default for Interpolants {
    fn default() -> Self {
        Self {
            corners: Vec::new(),
            weights: [Row::ZERO; 3],
            normalizer: Row::ZERO,
            pixel: [Row::ZERO; 2],
            filled_by: [None; 4],
            tile: Area::NOTHING,
            site: [0; 2],
        }
    }
}

impl Interpolants {
    /// Gets ready for one draw's fragments in one tile.
    pub(super) fn begin(&mut self, prepared: &Prepared, tile: Area, site: Offset) {
        self.corners.resize(4 * prepared.vertices.stride, [Row::ZERO; 3]);
        (self.filled_by, self.tile, self.site) = ([None; 4], tile, site);
    }

    /// Fills one quarter of the lanes with the block `slot`, whose pixels show the primitives `shown`.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(
        &mut self,
        simd: S,
        quarter: usize,
        prepared: &Prepared,
        slot: Slot,
        shown: u32x16<S>,
    ) {
        let pixels = u64::from(slot.pixels());
        let first = shown[pixels.trailing_zeros() as usize % 16];
        let alone = (pixels & !shown.simd_eq(first).to_bitmask() == 0).then_some(first);
        // Inside a large triangle, the corners are already there from the batch before.
        if alone.is_none() || alone != self.filled_by[quarter] {
            self.load_corners(simd, quarter, prepared, pixels, shown);
            self.filled_by[quarter] = alone;
        }
        let [x, y] = positions(simd, self.tile, self.site, slot.block);
        x.store_array(self.pixel[0].quarter_mut(quarter));
        y.store_array(self.pixel[1].quarter_mut(quarter));
    }

    /// Copies each primitive's corners to the lanes that show it. Unused lanes get the first primitive's.
    #[inline(always)]
    fn load_corners<S: Simd>(
        &mut self,
        simd: S,
        quarter: usize,
        prepared: &Prepared,
        mut pixels: u64,
        shown: u32x16<S>,
    ) {
        let (records, stride) = (&prepared.vertices.records[..], prepared.vertices.stride);
        let mut primitives = [(mask32x16::splat(simd, false), [0; 3]); 16];
        let mut count = 0;
        while pixels != 0 {
            let id = shown[pixels.trailing_zeros() as usize % 16];
            let (lanes, [a, b, c]) = (shown.simd_eq(id), prepared.corners(id));
            primitives[count % 16] = (lanes, [a * stride, b * stride, c * stride]);
            pixels &= !lanes.to_bitmask();
            count += 1;
        }
        for (quad, rows) in self.corners.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let mut values = [[f32x16::splat(simd, 0.0); 4]; 3];
            for (values, start) in values.iter_mut().zip(primitives[0].1) {
                for (value, &channel) in values.iter_mut().zip(&records[start + quad]) {
                    *value = f32x16::splat(simd, channel);
                }
            }
            for (lanes, starts) in &primitives[1..count] {
                for (values, start) in values.iter_mut().zip(starts) {
                    for (value, &channel) in values.iter_mut().zip(&records[start + quad]) {
                        *value = lanes.select(f32x16::splat(simd, channel), *value);
                    }
                }
            }
            for (corner, values) in values.iter().enumerate() {
                for (row, value) in rows.iter_mut().zip(values) {
                    value.store_array(row[corner].quarter_mut(quarter));
                }
            }
        }
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, quarter: usize, topology: Topology) {
        let x = f32x16::load_array_ref(simd, self.pixel[0].quarter(quarter));
        let y = f32x16::load_array_ref(simd, self.pixel[1].quarter(quarter));
        let zero = f32x16::splat(simd, 0.0);
        let (mut px, mut py, mut w) = ([zero; 3], [zero; 3], [zero; 3]);
        let position = &self.corners[..POSITION];
        for i in 0..3 {
            w[i] = f32x16::load_array_ref(simd, position[3][i].quarter(quarter));
            px[i] = f32x16::load_array_ref(simd, position[0][i].quarter(quarter)) - x * w[i];
            py[i] = f32x16::load_array_ref(simd, position[1][i].quarter(quarter)) - y * w[i];
        }
        let is_triangle = matches!(topology, Topology::Triangles(_) | Topology::Wireframe(..));
        let mut shares = if is_triangle {
            [px[1] * py[2] - py[1] * px[2], px[2] * py[0] - py[2] * px[0], px[0] * py[1] - py[0] * px[1]]
        } else {
            // On a line, the same holds for distances along it.
            let (dx, dy) = (px[1] * w[0] - px[0] * w[1], py[1] * w[0] - py[0] * w[1]);
            [px[1] * dx + py[1] * dy, -(px[0] * dx + py[0] * dy), zero]
        };
        // Snapping, MSAA and unused lanes all put samples a little outside their triangle. Dropping the negative
        // shares moves those onto its edge, so that a varying never leaves the range of its corners.
        let signed_sum = shares[0] + shares[1] + shares[2];
        let sign = f32x16::splat(simd, 1.0).copysign(signed_sum);
        let (least, most) = (f32x16::splat(simd, 1e-36), f32x16::splat(simd, 1e36));
        for share in &mut shares {
            let positive = *share * sign;
            *share = positive.simd_gt(least).select(positive.min(most), least);
        }
        let scale = f32x16::splat(simd, 1.0) / (shares[0] + shares[1] + shares[2]);
        for (row, share) in self.weights.iter_mut().zip(shares) {
            (share * scale).store_array(row.quarter_mut(quarter));
        }
        (if is_triangle { scale * sign } else { zero }).store_array(self.normalizer.quarter_mut(quarter));
    }

    /// Completes a batch of which `used` quarters were gathered. The others become copies of the first, so that
    /// the shader sees only real fragments.
    #[inline(always)]
    pub(super) fn finish<S: Simd>(&mut self, simd: S, used: usize, topology: Topology) {
        for quarter in used..4 {
            for row in self.corners.as_flattened_mut().iter_mut().chain(&mut self.pixel) {
                *row.quarter_mut(quarter) = *row.quarter(0);
            }
        }
        for quarter in 0..4 {
            self.weigh(simd, quarter, topology);
        }
    }

    #[inline(always)]
    pub fn pixel(&self, lane: usize) -> Vec2 {
        vec2(self.pixel[0].0[lane], self.pixel[1].0[lane])
    }

    #[inline(always)]
    pub fn weights_at(&self, lane: usize) -> Vec3 {
        at(&self.weights, lane)
    }

    #[inline(always)]
    pub fn is_front(&self, lane: usize) -> bool {
        self.normalizer.0[lane] <= 0.0
    }

    /// The corners' x, y, z and w, each as a vector over the three corners.
    #[inline(always)]
    pub fn positions(&self, lane: usize) -> [Vec3; 4] {
        let rows = &self.corners[..POSITION];
        [at(&rows[0], lane), at(&rows[1], lane), at(&rows[2], lane), at(&rows[3], lane)]
    }

    /// The derivatives of the weights along x and y, by the quotient rule.
    #[inline(always)]
    pub fn weight_slopes(&self, lane: usize) -> [Vec3; 2] {
        let ([x, y, _, w], pixel) = (self.positions(lane), self.pixel(lane));
        let (along_x, along_y) = ((y - w * pixel.y).cross(&w), w.cross(&(x - w * pixel.x)));
        let (weights, normalizer) = (self.weights_at(lane), self.normalizer.0[lane]);
        let total = |v: Vec3| v.x + v.y + v.z;
        [(along_x - weights * total(along_x)) * normalizer, (along_y - weights * total(along_y)) * normalizer]
    }
}

#[inline(always)]
pub(super) fn at([a, b, c]: &[Row; 3], lane: usize) -> Vec3 {
    vec3(a.0[lane], b.0[lane], c.0[lane])
}

/// Where the shader runs in each pixel of a block. Lanes past the frame's edge repeat the last pixel.
#[inline(always)]
fn positions<S: Simd>(simd: S, tile: Area, site: Offset, block: usize) -> [f32x16<S>; 2] {
    let (left, top) = block_origin(block);
    let x = (i32x16::load_array(simd, LANE_X) + (tile.left + left as i32)).min(tile.right - 1);
    let y = (i32x16::load_array(simd, LANE_Y) + (tile.top + top as i32)).min(tile.bottom - 1);
    let (x, y) = (x.to_float::<f32x16<S>>(), y.to_float::<f32x16<S>>());
    [x + site[0] as f32 / SUBPIXELS as f32, y + site[1] as f32 / SUBPIXELS as f32]
}

/// [`positions`] for the four blocks of a strip.
pub(super) fn strip_positions(tile: Area, site: Offset, strip: usize) -> Lanes<Vec2> {
    let mut lanes = Lanes::<Vec2>::ZERO;
    vectorized!(simd => for quarter in 0..4 {
        for (row, values) in lanes.rows.iter_mut().zip(positions(simd, tile, site, 4 * strip + quarter)) {
            values.store_array(row.quarter_mut(quarter));
        }
    });
    lanes
}
