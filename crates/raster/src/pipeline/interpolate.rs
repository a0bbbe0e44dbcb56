//! Stage 6b: find each fragment's barycentric weights, and blend its corners' varyings by them.
//!
//! Move the origin to the sample, so that corner i has the homogeneous position `pᵢ = (xᵢ − x wᵢ, yᵢ − y wᵢ)`.
//! The point that the sample shows is the blend of the corners that lands on the origin, `Σ bᵢ pᵢ = 0`, so
//! ```text
//! b₀ : b₁ : b₂ = p₁ × p₂ : p₂ × p₀ : p₀ × p₁
//! ```
//! These are the lecture's perspective-correct weights (screen areas over w, renormalised), but with no
//! division by w. They hold even for a corner behind the eye, so clipping never has to touch the varyings.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use raster_scene::math::*;

use super::{
    area::Area,
    corners::Corners,
    draw::Prepared,
    tile::{LANE_X, LANE_Y, block_origin},
    vertex::SUBPIXELS,
};
use crate::{Lanes, antialias::Offset, geometry::Topology, inline, lanes::Row, simd::vectorized};

/// How many channels come before the varyings: x, y, z and w.
const POSITION: usize = 4;

/// What [`Fragment`](crate::Fragment)s are made from: four blocks' worth of lanes.
pub struct Interpolants {
    corners: Corners,
    /// The varyings, interpolated.
    pub varyings: Vec<Row>,
    weights: [Row; 3],
    /// One over the sum of the three cross products. It is negative on a front face.
    normalizer: Row,
    pixel: [Row; 2],
    tile: Area,
    site: Offset,
}

impl Default for Interpolants {
    fn default() -> Self {
        Self {
            corners: Corners::default(),
            varyings: Vec::new(),
            weights: [Row::ZERO; 3],
            normalizer: Row::ZERO,
            pixel: [Row::ZERO; 2],
            tile: Area::NOTHING,
            site: [0; 2],
        }
    }
}

impl Interpolants {
    /// Gets ready for the fragments of one plane of a tile.
    pub(super) fn begin(&mut self, tile: Area, site: Offset) {
        self.corners.forget();
        (self.tile, self.site) = (tile, site);
    }

    /// Fills one quarter of the lanes with `block`, whose `live` pixels show the primitives `shown`.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(
        &mut self,
        quarter: usize,
        block: usize,
        live: mask32x16<S>,
        shown: u32x16<S>,
    ) {
        self.corners.show(quarter, live, shown);
        let [x, y] = positions(shown.simd, self.tile, self.site, block);
        x.store_array(self.pixel[0].quarter_mut(quarter));
        y.store_array(self.pixel[1].quarter_mut(quarter));
    }

    /// Completes a batch of which `used` quarters were gathered. The shader must see only real fragments, so the
    /// others keep what an earlier batch of this draw left there, or else become copies of the first.
    #[inline(always)]
    pub(super) fn finish<S: Simd>(&mut self, simd: S, used: usize, prepared: &Prepared) {
        self.corners.load(simd, prepared);
        for quarter in used..4 {
            if !self.corners.holds(quarter, prepared) {
                self.corners.repeat_first(quarter, prepared);
                for row in &mut self.pixel {
                    *row.quarter_mut(quarter) = *row.quarter(0);
                }
            }
        }
        for quarter in 0..4 {
            self.weigh(simd, quarter, prepared.draw.topology);
        }
        self.varyings.resize(prepared.draw.varyings, Row::ZERO);
        for quarter in 0..4 {
            let load = std::convert::identity(inline!(|row: &Row| f32x16::load_array_ref(
                simd,
                row.quarter(quarter)
            )));
            let (beta, gamma) = (load(&self.weights[1]), load(&self.weights[2]));
            for (row, [a, b, c]) in self.varyings.iter_mut().zip(&self.corners.rows[POSITION..]) {
                (load(a) + offset([load(a), load(b), load(c)], beta, gamma))
                    .store_array(row.quarter_mut(quarter));
            }
        }
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, quarter: usize, topology: Topology) {
        let x = f32x16::load_array_ref(simd, self.pixel[0].quarter(quarter));
        let y = f32x16::load_array_ref(simd, self.pixel[1].quarter(quarter));
        let zero = f32x16::splat(simd, 0.0);
        let (mut px, mut py, mut w) = ([zero; 3], [zero; 3], [zero; 3]);
        let position = &self.corners.rows[..POSITION];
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
        let sign = (shares[0] + shares[1] + shares[2]).bitcast::<u32x16<S>>() & (1 << 31);
        let (least, most) = (f32x16::splat(simd, 1e-36), f32x16::splat(simd, 1e36));
        for share in &mut shares {
            let positive = flip(*share, sign);
            *share = positive.simd_gt(least).select(positive, least).min(most);
        }
        let scale = f32x16::splat(simd, 1.0) / (shares[0] + shares[1] + shares[2]);
        for (row, share) in self.weights.iter_mut().zip(shares) {
            (share * scale).store_array(row.quarter_mut(quarter));
        }
        (if is_triangle { flip(scale, sign) } else { zero })
            .store_array(self.normalizer.quarter_mut(quarter));
    }

    /// The corners' values of `count` varyings from the `first`.
    #[inline(always)]
    pub fn corners(&self, first: usize, count: usize) -> &[[Row; 3]] {
        &self.corners.rows[POSITION + first..][..count]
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
        let rows = &self.corners.rows[..POSITION];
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

/// `α a + β b + γ c − a`. Working from the first corner keeps a constant varying exactly constant.
#[inline(always)]
pub fn offset<T>([a, b, c]: [T; 3], beta: T, gamma: T) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    beta * (b - a) + gamma * (c - a)
}

/// `values`, negated where `sign` has its top bit set.
#[inline(always)]
fn flip<S: Simd>(values: f32x16<S>, sign: u32x16<S>) -> f32x16<S> {
    (values.bitcast::<u32x16<S>>() ^ sign).bitcast()
}

#[inline(always)]
fn at([a, b, c]: &[Row; 3], lane: usize) -> Vec3 {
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
