//! Stage 6c: find each fragment's barycentric weights, by which its corners' varyings are blended.
//!
//! Move the origin to the sample, so that corner i has the homogeneous position `pᵢ = (xᵢ − x wᵢ, yᵢ − y wᵢ)`.
//! The point that the sample shows is the blend of the corners that lands on the origin, `Σ bᵢ pᵢ = 0`, so
//! ```text
//! b₀ : b₁ : b₂ = p₁ × p₂ : p₂ × p₀ : p₀ × p₁
//! ```
//! These are the lecture's perspective-correct weights (screen areas over w, renormalised), but with no
//! division by w. They hold even for a corner behind the eye, so clipping never has to touch the varyings.

use raster_scene::math::*;

use super::{corners::Corners, draw::Prepared, queue::Queue};
use crate::{Lanes, antialias::Site, channels, geometry::Topology, inline, lanes::Row, simd::vectorized};

/// How many channels come before the varyings: x, y, z and w.
const POSITION: usize = 4;

channels! {
    /// Where a fragment is, on the screen and on its primitive.
    struct Place {
        pixel: Vec2,
        /// The weights of the second and third corners.
        beta: f32,
        gamma: f32,
        /// One over the sum of the three cross products. It is negative on a front face, and zero on a line.
        normalizer: f32,
    }
}

/// What [`Fragment`](crate::Fragment)s are made from, for each lane of a batch.
pub struct Interpolants {
    places: Lanes<Place>,
    corners: Corners,
    /// Whether a fragment stands for several samples, so that its site may be far from those that it covers.
    multisampled: bool,
}

impl Default for Interpolants {
    fn default() -> Self {
        Self { places: Lanes::ZERO, corners: Corners::default(), multisampled: false }
    }
}

impl Interpolants {
    /// Gets ready for the fragments of one plane of a tile.
    pub(super) fn begin(&mut self, site: Site) {
        self.corners.forget();
        self.multisampled = site.samples.len() > 1;
    }

    /// Fills the lanes with the fragments in `queue`.
    #[inline]
    pub(super) fn load(&mut self, queue: &mut Queue, prepared: &Prepared) {
        vectorized!(simd => {
            queue.pad(simd);
            for quarter in 0..4 {
                self.corners.show(quarter, queue.ids(simd, quarter));
            }
            self.corners.load(simd, prepared);
        });
        let is_triangle = matches!(prepared.draw.topology, Topology::Triangles(_) | Topology::Wireframe(..));
        match (is_triangle, self.multisampled) {
            (true, false) => self.weigh::<true, false>(queue),
            (true, true) => self.weigh::<true, true>(queue),
            (false, false) => self.weigh::<false, false>(queue),
            (false, true) => self.weigh::<false, true>(queue),
        }
    }

    #[inline(always)]
    fn weigh<const TRIANGLE: bool, const MULTISAMPLED: bool>(&mut self, queue: &Queue) {
        let position = self.corners.rows.first_chunk().expect("the corners are loaded");
        self.places.set(inline!(move |lane| {
            let (pixel, [x, y, _, w]) = (queue.site(lane), positions(position, lane));
            // Turning all three round the origin changes none of their products.
            let (px, py) = (w * pixel.x - x, w * pixel.y - y);
            let mut shares = if TRIANGLE { px.cross(&py) } else { along_line(px, py, w) };
            if MULTISAMPLED {
                shares = onto_edge(shares);
            }
            let scale = 1.0 / (shares.x + shares.y + shares.z);
            // Snapping puts samples a little outside too. With the weights held in range, a varying never leaves
            // that of its corners.
            let beta = hold(shares.y * scale, 1.0);
            let gamma = hold(shares.z * scale, 1.0 - beta);
            Place { pixel, beta, gamma, normalizer: if TRIANGLE { scale } else { 0.0 } }
        }));
    }

    /// For `count` varyings from the `first`, the value at the first corner and the steps from there to the others.
    #[inline(always)]
    pub fn corners(&self, first: usize, count: usize) -> &[[Row; 3]] {
        &self.corners.rows[POSITION + first..][..count]
    }

    #[inline(always)]
    pub fn pixel(&self, lane: usize) -> Vec2 {
        self.places.get(lane).pixel
    }

    #[inline(always)]
    pub fn weights_at(&self, lane: usize) -> Vec3 {
        let Place { beta, gamma, .. } = self.places.get(lane);
        vec3(1.0 - beta - gamma, beta, gamma)
    }

    #[inline(always)]
    pub fn is_front(&self, lane: usize) -> bool {
        self.places.get(lane).normalizer <= 0.0
    }

    /// The corners' x, y, z and w, each as a vector over the three corners.
    #[inline(always)]
    pub fn positions(&self, lane: usize) -> [Vec3; POSITION] {
        positions(self.corners.rows.first_chunk().expect("the corners are loaded"), lane)
    }

    /// The derivatives of the weights along x and y, by the quotient rule.
    #[inline(always)]
    pub fn weight_slopes(&self, lane: usize) -> [Vec3; 2] {
        let [x, y, _, w] = self.positions(lane);
        let (along_x, along_y) = (y.cross(&w), w.cross(&x));
        let (weights, normalizer) = (self.weights_at(lane), self.places.get(lane).normalizer);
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

/// The shares of a line's two ends. Distances along it take the place of areas.
#[inline(always)]
fn along_line(px: Vec3, py: Vec3, w: Vec3) -> Vec3 {
    let (dx, dy) = (px[1] * w[0] - px[0] * w[1], py[1] * w[0] - py[0] * w[1]);
    vec3(px[1] * dx + py[1] * dy, -(px[0] * dx + py[0] * dy), 0.0)
}

/// A pixel's centre may be well outside a thin triangle. Dropping the shares whose sign is not their sum's finds a near
/// point on its edge.
#[inline(always)]
fn onto_edge(shares: Vec3) -> Vec3 {
    let is_negative = (shares.x + shares.y + shares.z).is_sign_negative();
    let kept = |share: f32| if share.is_sign_negative() == is_negative { share } else { 0.0 };
    vec3(kept(shares.x), kept(shares.y), kept(shares.z))
}

/// `value` within `0..=most`. NaN becomes one of the two.
#[inline(always)]
fn hold(value: f32, most: f32) -> f32 {
    // Positive floats are in the same order as their bits, and negative ones have negative bits.
    f32::from_bits((value.to_bits() as i32).max(0).min(most.to_bits() as i32) as u32)
}

#[inline(always)]
fn positions([x, y, z, w]: &[[Row; 3]; POSITION], lane: usize) -> [Vec3; POSITION] {
    let at = |[a, b, c]: &[Row; 3]| vec3(a.0[lane], b.0[lane], c.0[lane]);
    [at(x), at(y), at(z), at(w)]
}
