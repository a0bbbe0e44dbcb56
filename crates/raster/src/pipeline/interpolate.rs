//! Stage 6c: find each fragment's barycentric weights, by which its corners' varyings are blended.
//!
//! Move the origin to the sample, so that corner i has the homogeneous position `pᵢ = (xᵢ − x wᵢ, yᵢ − y wᵢ)`.
//! The point that the sample shows is the blend of the corners that lands on the origin, `Σ bᵢ pᵢ = 0`, so
//! ```text
//! b₀ : b₁ : b₂ = p₁ × p₂ : p₂ × p₀ : p₀ × p₁
//! ```
//! These are the lecture's perspective-correct weights (screen areas over w, renormalised), but with no
//! division by w. They hold even for a corner behind the eye, so clipping never has to touch the varyings.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use raster_scene::math::*;

use super::{area::Area, corners::Corners, draw::Prepared, sites::Sites, slots::Slot, tile::Block};
use crate::{antialias::Site, geometry::Topology, lanes::Row};

/// How many channels come before the varyings: x, y, z and w.
const POSITION: usize = 4;

/// What [`Fragment`](crate::Fragment)s are made from: four blocks' worth of lanes.
pub struct Interpolants {
    corners: Corners,
    /// β and γ, the weights of the second and third corners.
    weights: [Row; 2],
    /// One over the sum of the three cross products. It is negative on a front face.
    normalizer: Row,
    pixel: [Row; 2],
    pub(super) sites: Sites,
    /// Whether a fragment stands for several samples, so that its site may be far from those that it covers.
    multisampled: bool,
}

impl Default for Interpolants {
    fn default() -> Self {
        Self {
            corners: Corners::default(),
            weights: [Row::ZERO; 2],
            normalizer: Row::ZERO,
            pixel: [Row::ZERO; 2],
            sites: Sites::default(),
            multisampled: false,
        }
    }
}

impl Interpolants {
    /// Gets ready for the fragments of one plane of a tile.
    pub(super) fn begin(&mut self, tile: Area, site: Site) {
        self.corners.forget();
        (self.sites, self.multisampled) = (Sites::new(tile, site.at), site.samples.len() > 1);
    }

    /// Fills the lanes with up to four blocks, whose pixels show the primitives `shown`. The shader must see only
    /// real fragments, so spare quarters keep what an earlier batch of this draw left there, or else become copies
    /// of the first.
    #[inline(always)]
    pub(super) fn load<S: Simd>(
        &mut self,
        simd: S,
        slots: &[Slot],
        shown: &[Block<u32>],
        prepared: &Prepared,
    ) {
        let used = slots.len();
        let is_triangle = matches!(prepared.draw.topology, Topology::Triangles(_) | Topology::Wireframe(..));
        for (quarter, (slot, shown)) in slots.iter().zip(shown).enumerate() {
            self.corners.show(quarter, u32x16::load_array(simd, shown.0));
            for (row, values) in self.pixel.iter_mut().zip(self.sites.of(simd, slot.block)) {
                values.store_array(row.quarter_mut(quarter));
            }
        }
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
            self.weigh(simd, quarter, is_triangle);
        }
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, quarter: usize, is_triangle: bool) {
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
        let mut shares = if is_triangle {
            [px[1] * py[2] - py[1] * px[2], px[2] * py[0] - py[2] * px[0], px[0] * py[1] - py[0] * px[1]]
        } else {
            // On a line, the same holds for distances along it.
            let (dx, dy) = (px[1] * w[0] - px[0] * w[1], py[1] * w[0] - py[0] * w[1]);
            [px[1] * dx + py[1] * dy, -(px[0] * dx + py[0] * dy), zero]
        };
        if self.multisampled {
            // A pixel's centre may be well outside a thin triangle. Dropping the negative shares finds a near
            // point on its edge.
            let sign = (shares[0] + shares[1] + shares[2]).bitcast::<u32x16<S>>() & (1 << 31);
            for share in &mut shares {
                *share = (share.bitcast::<u32x16<S>>() ^ sign).simd_lt(1 << 31).select(*share, zero);
            }
        }
        let scale = f32x16::splat(simd, 1.0) / (shares[0] + shares[1] + shares[2]);
        // Snapping puts samples a little outside too, and unused lanes are anywhere. With the weights held in
        // range, a varying never leaves that of its corners.
        let beta = hold(shares[1] * scale, zero + 1.0);
        let gamma = hold(shares[2] * scale, zero + 1.0 - beta);
        beta.store_array(self.weights[0].quarter_mut(quarter));
        gamma.store_array(self.weights[1].quarter_mut(quarter));
        (if is_triangle { scale } else { zero }).store_array(self.normalizer.quarter_mut(quarter));
    }

    /// For `count` varyings from the `first`, the value at the first corner and the steps from there to the others.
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
        let (beta, gamma) = (self.weights[0].0[lane], self.weights[1].0[lane]);
        vec3(1.0 - beta - gamma, beta, gamma)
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
        let [x, y, _, w] = self.positions(lane);
        let (along_x, along_y) = (y.cross(&w), w.cross(&x));
        let (weights, normalizer) = (self.weights_at(lane), self.normalizer.0[lane]);
        let total = |v: Vec3| v.x + v.y + v.z;
        [(along_x - weights * total(along_x)) * normalizer, (along_y - weights * total(along_y)) * normalizer]
    }
}

/// `α a + β b + γ c`, for one of [`Interpolants::corners`]. Working from the first corner keeps a constant varying
/// exactly constant.
#[inline(always)]
pub fn varying(corners: &[Row; 3], lane: usize, weights: Vec3) -> f32 {
    corners[0].0[lane] + offset(corners, lane, weights)
}

/// How far that is from the first corner's value.
#[inline(always)]
pub fn offset([_, to_b, to_c]: &[Row; 3], lane: usize, weights: Vec3) -> f32 {
    to_b.0[lane] * weights.y + to_c.0[lane] * weights.z
}

/// `values` within `0..=most`. NaN becomes one of the two.
#[inline(always)]
fn hold<S: Simd>(values: f32x16<S>, most: f32x16<S>) -> f32x16<S> {
    // Positive floats are in the same order as their bits, and negative ones have negative bits.
    values.bitcast::<i32x16<S>>().max(0).min(most.bitcast::<i32x16<S>>()).bitcast()
}

#[inline(always)]
fn at([a, b, c]: &[Row; 3], lane: usize) -> Vec3 {
    vec3(a.0[lane], b.0[lane], c.0[lane])
}
