//! What a fragment shader sees: one fragment.

use std::ops::Deref;

use raster_scene::{
    Texture,
    math::*,
    texture::{Footprint, Texel},
};

use crate::{
    Channels, inline,
    pipeline::shading::interpolate::{Interpolants, offset, varying},
    wide::Row,
    wide::assemble,
};

/// One point of a primitive, about to be given its colour.
///
/// It dereferences to the varyings `V`, interpolated with perspective correction, so `f.normal` just works.
/// Anything else is computed only if the shader asks for it.
///
/// To fill a batch, the pipeline runs a shader on some fragments more than once and drops the spare results. So a
/// shader should have no side effects.
pub struct Fragment<'a, V> {
    varyings: V,
    batch: &'a Interpolants,
    /// For each varying, its value at the primitive's first corner and the steps to the other two.
    corners: &'a [[Row; 3]],
    lane: usize,
}

impl<V> Deref for Fragment<'_, V> {
    type Target = V;

    #[inline(always)]
    fn deref(&self) -> &V {
        &self.varyings
    }
}

impl<'a, V: Channels> Fragment<'a, V> {
    /// The fragment in `lane`, with the varyings that start at channel `first`.
    #[inline(always)]
    pub(crate) fn new(batch: &'a Interpolants, first: usize, lane: usize) -> Self {
        let corners = batch.corners(first, V::COUNT);
        Self { varyings: interpolate(corners, lane, batch.barycentric(lane)), batch, corners, lane }
    }

    /// The same fragment, with varyings that are interpolated already.
    #[inline(always)]
    pub(crate) fn with_varyings(&self, varyings: V) -> Self {
        Self { varyings, ..*self }
    }

    /// Where the fragment is, in pixels from the frame's top left corner. A pixel's centre is at `.5`.
    #[inline(always)]
    pub fn pixel(&self) -> Vec2 {
        self.batch.pixel(self.lane)
    }

    /// The depth in normalised device coordinates: −1 on the near plane and 1 on the far one.
    #[inline(always)]
    pub fn depth(&self) -> f32 {
        let (barycentric, [_, _, z, w]) = (self.barycentric(), self.batch.positions(self.lane));
        barycentric.dot(&z) / barycentric.dot(&w)
    }

    /// The perspective-correct barycentric coordinates (α, β, γ). They sum to 1, and none is negative.
    #[inline(always)]
    pub fn barycentric(&self) -> Vec3 {
        self.batch.barycentric(self.lane)
    }

    /// Whether the triangle's corners run counter-clockwise on the screen. True for lines and points.
    #[inline(always)]
    pub fn is_front(&self) -> bool {
        self.batch.is_front(self.lane)
    }

    /// Which of the geometry's triangles, lines or points it belongs to, from 0 in each instance.
    #[inline(always)]
    pub fn primitive_id(&self) -> u32 {
        self.batch.ids(self.lane).1
    }

    /// Which [instance](crate::Geometry::instanced) it belongs to, from 0.
    #[inline(always)]
    pub fn instance_id(&self) -> u32 {
        self.batch.ids(self.lane).0
    }

    /// On a point, the step in pixels from its centre to the fragment, with y down: for round or textured sprites.
    #[inline(always)]
    pub fn point_offset(&self) -> Vec2 {
        let [x, y, _, w] = self.batch.positions(self.lane);
        self.pixel() - vec2(x[0], y[0]) / w[0]
    }

    /// The varyings at corner 0, 1 or 2 of the triangle, for flat shading. Corner 0's are exact, and the others'
    /// may be rounded in the last digit.
    #[inline(always)]
    pub fn corner(&self, corner: usize) -> V {
        assemble(inline!(|i| {
            let (first, step) = (self.corners[i][0].0[self.lane], self.corners[i][corner].0[self.lane]);
            if corner == 0 || V::is_flat(i) { first } else { first + step }
        }))
    }

    /// How fast each varying changes towards the right, per pixel. It is the exact derivative, so it needs no
    /// neighbours and works inside an `if`. Zero on lines and points.
    #[inline(always)]
    pub fn ddx(&self) -> V {
        self.change(self.batch.barycentric_derivatives(self.lane)[0])
    }

    /// Like [`ddx`](Self::ddx), downwards.
    #[inline(always)]
    pub fn ddy(&self) -> V {
        self.change(self.batch.barycentric_derivatives(self.lane)[1])
    }

    /// The patch of texture that this pixel covers, if `uv` gives the texture coordinates of any varyings.
    #[inline(always)]
    pub fn footprint(&self, uv: impl Fn(&V) -> Vec2) -> Footprint {
        let (barycentric, [right, down]) =
            (self.barycentric(), self.batch.barycentric_derivatives(self.lane));
        let (here, right, down) =
            (uv(self), uv(&self.at(barycentric + right)), uv(&self.at(barycentric + down)));
        Footprint { uv: here, ddx: right - here, ddy: down - here }
    }

    /// Looks up `texture` with trilinear filtering, as in `f.sample(&albedo, |v| v.uv)`.
    #[inline(always)]
    pub fn sample<T: Texel>(&self, texture: &Texture<T>, uv: impl Fn(&V) -> Vec2) -> T::Value {
        let footprint = self.footprint(uv);
        texture.trilinear(footprint.uv, texture.mip_level(footprint))
    }

    /// The fragment's place in its [`Batch`](crate::Batch), for [`Wide::get`](crate::Wide::get).
    #[inline(always)]
    pub fn lane(&self) -> usize {
        self.lane
    }

    #[inline(always)]
    fn at(&self, barycentric: Vec3) -> V {
        interpolate(self.corners, self.lane, barycentric)
    }

    #[inline(always)]
    fn change(&self, barycentric: Vec3) -> V {
        assemble(inline!(|i| if V::is_flat(i) {
            0.0
        } else {
            offset(&self.corners[i], self.lane, barycentric)
        }))
    }
}

#[inline(always)]
fn interpolate<V: Channels>(corners: &[[Row; 3]], lane: usize, barycentric: Vec3) -> V {
    assemble(inline!(|i| if V::is_flat(i) {
        corners[i][0].0[lane]
    } else {
        varying(&corners[i], lane, barycentric)
    }))
}

/// Lets a fragment shader be stored or returned. Rust infers a closure's argument only where it is passed to a
/// function.
///
/// ```
/// # use raster::prelude::*;
/// let by_height = shader(|f: &Fragment<Vertex>| Rgb::gray(f.position.y));
/// ```
#[inline(always)]
pub fn shader<V, O, F: Fn(&Fragment<V>) -> O>(closure: F) -> F {
    closure
}
