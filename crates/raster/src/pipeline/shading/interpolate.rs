//! Perspective correction: each fragment's barycentric coordinates, by which its corners' varyings are blended.
//!
//! Corner i is at `(xᵢ / wᵢ, yᵢ / wᵢ)` in pixels, but that division is never made. Move the origin to the sample
//! `(x, y)`, so that the corner has the homogeneous position `Pᵢ = (xᵢ − x wᵢ, yᵢ − y wᵢ)`. The point that the
//! sample shows is the blend of the corners that lands on the origin, `Σ λᵢ Pᵢ = 0`, so
//! ```text
//! λ₀ : λ₁ : λ₂ = P₁ × P₂ : P₂ × P₀ : P₀ × P₁
//! ```
//! These are the lecture's perspective-correct coordinates (screen areas over w, renormalised), but with no
//! division by w. They hold even for a corner behind the eye, so clipping never has to touch the varyings.

#![allow(unsafe_code, reason = "`channels!` implements an unsafe trait")]

use fearless_simd::prelude::*;
use raster_scene::{fast, math::*};

use super::{corners::CornerCache, queue::FragmentQueue};
use crate::{
    Wide, antialias::ShadingPoint, channels, geometry::Topology, inline,
    pipeline::geometry::vertex::Primitives, vectorized, wide::Row,
};

/// How many channels come before the varyings: x, y, z and w.
const POSITION: usize = 4;

/// The most that β + γ may be. The step from corner a, `β (b − a) + γ (c − a)`, is rounded three times on the way and
/// this sum once, each by half an epsilon at most. So the step falls short of the farthest corner, and since rounding
/// never carries a number past a float, a varying stays within its corners' range exactly.
const ALMOST_ONE: f32 = 1.0 - 4.0 * f32::EPSILON;

channels! {
    /// Where a fragment is, on the screen and on its primitive.
    struct FragmentPosition {
        pixel: Vec2,
        /// The barycentric coordinates of the second and third corners.
        beta: f32,
        gamma: f32,
        /// One over the sum of the three cross products. It is negative on a front face, and zero on a line.
        normalizer: f32,
    }
}

/// What [`Fragment`](crate::Fragment)s are made from, for each lane of a batch.
pub struct Interpolants {
    fragments: Wide<FragmentPosition>,
    corners: CornerCache,
    /// The ID of the draw's first primitive, and how many each of its instances has.
    first_id: u32,
    per_instance: u32,
    /// Whether a fragment stands for several samples, so that its shading point may be far from those that it covers.
    pub multisampled: bool,
}

impl Default for Interpolants {
    fn default() -> Self {
        Self {
            fragments: Wide::ZERO,
            corners: CornerCache::default(),
            first_id: 0,
            per_instance: 1,
            multisampled: false,
        }
    }
}

impl Interpolants {
    /// Gets ready for the fragments of one plane of a tile.
    pub fn begin(&mut self, point: ShadingPoint) {
        self.corners.forget();
        self.multisampled = point.samples.len() > 1;
    }

    /// Fills the lanes with the fragments in `queue`.
    #[inline]
    pub fn load(&mut self, queue: &mut FragmentQueue, primitives: &Primitives) {
        vectorized!(|simd| self.load_corners(simd, queue, primitives));
        (self.first_id, self.per_instance) = (primitives.ids.start, primitives.input.topology.count() as u32);
        let is_triangle = matches!(primitives.topology, Topology::Triangles(_) | Topology::Wireframe(..));
        match (is_triangle, self.multisampled) {
            (true, false) => self.locate::<true, false>(queue),
            (true, true) => self.locate::<true, true>(queue),
            (false, false) => self.locate::<false, false>(queue),
            (false, true) => self.locate::<false, true>(queue),
        }
    }

    #[inline(always)]
    fn load_corners<S: Simd>(&mut self, simd: S, queue: &mut FragmentQueue, primitives: &Primitives) {
        queue.pad(simd);
        for quarter in 0..4 {
            self.corners.show(quarter, queue.ids(simd, quarter));
        }
        self.corners.load(simd, primitives);
    }

    #[inline(always)]
    fn locate<const TRIANGLE: bool, const MULTISAMPLED: bool>(&mut self, queue: &FragmentQueue) {
        let position = self.corners.rows.first_chunk().expect("the corners are loaded");
        self.fragments.set(inline!(move |lane| {
            locate::<TRIANGLE, MULTISAMPLED>(queue.point(lane), positions(position, lane))
        }));
    }

    /// For `count` varyings from the `first`, the value at the first corner and the steps from there to the others.
    #[inline(always)]
    pub fn corners(&self, first: usize, count: usize) -> &[[Row; 3]] {
        &self.corners.rows[POSITION + first..][..count]
    }

    #[inline(always)]
    pub fn pixel(&self, lane: usize) -> Vec2 {
        self.fragments.get(lane).pixel
    }

    #[inline(always)]
    pub fn barycentric(&self, lane: usize) -> Vec3 {
        let FragmentPosition { beta, gamma, .. } = self.fragments.get(lane);
        vec3(1.0 - beta - gamma, beta, gamma)
    }

    #[inline(always)]
    pub fn is_front(&self, lane: usize) -> bool {
        self.fragments.get(lane).normalizer <= 0.0
    }

    /// Positive in the lanes that are not [front](Self::is_front).
    pub fn facing(&self) -> &Row {
        &self.fragments.normalizer.rows[0]
    }

    /// The number of a lane's instance, and of its primitive within that.
    #[inline(always)]
    pub fn ids(&self, lane: usize) -> (u32, u32) {
        let (number, per_instance) =
            (self.corners.shown[lane].wrapping_sub(self.first_id), self.per_instance.max(1));
        (number / per_instance, number % per_instance)
    }

    /// The corners' x, y, z and w, each as a vector over the three corners.
    #[inline(always)]
    pub fn positions(&self, lane: usize) -> [Vec3; POSITION] {
        positions(self.corners.rows.first_chunk().expect("the corners are loaded"), lane)
    }

    /// The derivatives of the barycentric coordinates along x and y, by the quotient rule.
    #[inline(always)]
    pub fn barycentric_derivatives(&self, lane: usize) -> [Vec3; 2] {
        let [x, y, _, w] = self.positions(lane);
        let (along_x, along_y) = (y.cross(&w), w.cross(&x));
        let (barycentric, normalizer) = (self.barycentric(lane), self.fragments.get(lane).normalizer);
        let total = |v: Vec3| v.x + v.y + v.z;
        [
            (along_x - barycentric * total(along_x)) * normalizer,
            (along_y - barycentric * total(along_y)) * normalizer,
        ]
    }
}

/// Finds the barycentric coordinates of `pixel`, from the homogeneous positions of a primitive's corners.
#[inline(always)]
fn locate<const TRIANGLE: bool, const MULTISAMPLED: bool>(
    pixel: Vec2,
    [x, y, _, w]: [Vec3; POSITION],
) -> FragmentPosition {
    // `px` holds the x of all three Pᵢ and `py` their y, so one cross product in 3D gives the three in 2D.
    // Both are negated, which changes no product.
    let (px, py) = (w * pixel.x - x, w * pixel.y - y);
    let mut areas = if TRIANGLE { px.cross(&py) } else { along_line(px, py, w) };
    if MULTISAMPLED {
        areas = onto_edge(areas);
    }
    let scale = 1.0 / (areas.x + areas.y + areas.z);
    // Snapping puts samples a little outside their triangle, where a varying would leave the range of its corners.
    let beta = fast::clamp(areas.y * scale, 0.0, ALMOST_ONE);
    let gamma = fast::clamp(areas.z * scale, 0.0, ALMOST_ONE - beta);
    FragmentPosition { pixel, beta, gamma, normalizer: if TRIANGLE { scale } else { 0.0 } }
}

/// `α a + β b + γ c`, for one of [`Interpolants::corners`]. Working from the first corner keeps a constant varying
/// exactly constant.
#[inline(always)]
pub fn varying(corners: &[Row; 3], lane: usize, barycentric: Vec3) -> f32 {
    corners[0].0[lane] + offset(corners, lane, barycentric)
}

/// How far that is from the first corner's value.
#[inline(always)]
pub fn offset([_, to_b, to_c]: &[Row; 3], lane: usize, barycentric: Vec3) -> f32 {
    to_b.0[lane] * barycentric.y + to_c.0[lane] * barycentric.z
}

/// The unnormalised coordinates of a line's two ends. Distances along it take the place of areas.
#[inline(always)]
fn along_line(px: Vec3, py: Vec3, w: Vec3) -> Vec3 {
    let (dx, dy) = (px[1] * w[0] - px[0] * w[1], py[1] * w[0] - py[0] * w[1]);
    vec3(px[1] * dx + py[1] * dy, -(px[0] * dx + py[0] * dy), 0.0)
}

/// A pixel's centre may be well outside a thin triangle. Dropping the areas whose sign is not their sum's finds a near
/// point on its edge.
#[inline(always)]
fn onto_edge(areas: Vec3) -> Vec3 {
    let is_negative = (areas.x + areas.y + areas.z).is_sign_negative();
    let kept = |share: f32| if share.is_sign_negative() == is_negative { share } else { 0.0 };
    vec3(kept(areas.x), kept(areas.y), kept(areas.z))
}

#[inline(always)]
fn positions([x, y, z, w]: &[[Row; 3]; POSITION], lane: usize) -> [Vec3; POSITION] {
    let at = |[a, b, c]: &[Row; 3]| vec3(a.0[lane], b.0[lane], c.0[lane]);
    [at(x), at(y), at(z), at(w)]
}
