//! Stage 4, depth: the z-buffer algorithm. A sample is visible if it is nearer than what has been drawn there.
//!
//! The z-test is [`DepthStage::test`]. It runs before shading (early-Z), and what passes goes into the visibility
//! buffer. So does the stencil test. The few draws that cannot be tested yet go through `output/late_tests.rs` instead.

pub mod front_to_back;
pub mod hierarchical_z;
pub mod sorted;
pub mod stencil;
pub mod tiny;
pub mod visibility;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};

use self::{
    sorted::{DepthKey, Peeling},
    visibility::{LAYERS, Visibility, enqueue, signed},
};
use super::{
    bounds::Bounds,
    coverage::{setup::Setup, traversal::Span},
    draw::{Draw, Merge},
    geometry::{group::GROUP, vertex::Primitives},
    tile::{BLOCK, BLOCKS, Block, SamplePlane},
};
use crate::{DepthTest, DrawState, Stencil, inline, simd::hints::overwrite};

/// What a draw's samples must pass, and what they leave behind.
#[derive(Clone, Copy, PartialEq)]
pub struct DepthState {
    pub depth_test: DepthTest,
    depth_write: bool,
    pub in_order: bool,
    /// Whether the tests wait for the shader, so that here every sample passes.
    late: bool,
    /// Whether the stencil is tested here.
    pub stenciled: bool,
    pub points: bool,
    /// Whether the scissor, the frame's edge or a point's cuts through a block.
    partial: bool,
}

impl DepthState {
    pub const DEFAULT: Self = Self {
        depth_test: DepthTest::Less,
        depth_write: true,
        in_order: false,
        late: false,
        stenciled: false,
        points: false,
        partial: false,
    };

    #[inline(always)]
    pub fn of(primitives: &Primitives, draw: &Draw, tile: Bounds) -> Self {
        let DrawState { depth_test, depth_write, stencil, .. } = primitives.input.state;
        let Bounds { left, top, right, bottom } = primitives.scissor.intersect(tile);
        let points = primitives.topology.is_points();
        let partial = points || (left | top | right | bottom) % BLOCK as i32 != 0;
        let (in_order, late) = (draw.in_order(), draw.tests_late());
        Self {
            depth_test,
            depth_write,
            in_order,
            late,
            stenciled: stencil.is_some() && !late,
            points,
            partial,
        }
    }

    /// The [sign of distance](DepthTest::farther) by which whole triangles may be dropped. None may be if even their
    /// hidden samples matter.
    pub fn hierarchical_sign(self, state: &DrawState) -> Option<f32> {
        let writes_hidden = state.stencil.is_some_and(|faces| faces.iter().any(|face| face.writes_hidden()));
        (!self.late && !writes_hidden && self.depth_test != DepthTest::Always)
            .then(|| self.depth_test.farther())
    }

    /// Whether the nearest fragment that is kept wins each sample, so that a draw's triangles may come in any order;
    /// see `front_to_back.rs`.
    pub fn nearest_wins(self, draw: &Draw) -> bool {
        let has_order = !matches!(self.depth_test, DepthTest::Equal | DepthTest::Always);
        has_order && self.depth_write && !self.late && !self.stenciled && draw.merge() != Some(Merge::Blend)
    }
}

/// The stencil test of a group of triangles.
pub struct GroupStencil<'a> {
    /// For front faces and for back faces.
    pub faces: &'a [Stencil; 2],
    /// A bit for each triangle that shows its back.
    pub backs: u64,
}

/// A group of triangles on its way through the depth test.
pub struct DepthStage<'a, S: Simd, const N: usize> {
    setup: &'a Setup<S, N>,
    ids: &'a [u32; GROUP],
    state: DepthState,
    pub stencil: Option<GroupStencil<'a>>,
    /// In each lane, how many samples were inside a triangle, and how many of those were visible.
    pub covered: i32x16<S>,
    pub passed: i32x16<S>,
}

impl<'a, S: Simd, const N: usize> DepthStage<'a, S, N> {
    #[inline(always)]
    pub fn new(simd: S, setup: &'a Setup<S, N>, ids: &'a [u32; GROUP], state: DepthState) -> Self {
        Self {
            setup,
            ids,
            state,
            stencil: None,
            covered: i32x16::splat(simd, 0),
            passed: i32x16::splat(simd, 0),
        }
    }

    /// Where an opaque triangle is visible, its depth and its ID replace what was there.
    /// If the triangles were `reordered`, one that was submitted later may be there already.
    #[inline(always)]
    pub fn replace(
        &mut self,
        spans: impl Iterator<Item = Span>,
        reordered: bool,
        plane: &mut SamplePlane,
        visibility: &mut Visibility,
    ) {
        let (depths, shown) = (&mut plane.depths[..BLOCKS * N], &mut visibility.layers[0].ids[..BLOCKS * N]);
        let depth_write = self.state.depth_write;
        for span in spans {
            self.test(
                span,
                (depths, &mut plane.stencils),
                inline!(|at, inside, mut visible, id, depth, stored| {
                    let before = u32x16::load_array(id.simd, shown[at].0);
                    let nearest = f32x16::load_array(id.simd, stored.0);
                    // Ties are rare.
                    if reordered && (inside & depth.simd_eq(nearest)).any_true() {
                        visible ^= inside & upset_ties((depth, id), (nearest, before));
                    }
                    if depth_write {
                        overwrite(&mut stored.0, visible, depth);
                    }
                    visible.select(id, before).store_array(&mut shown[at].0);
                }),
            );
        }
    }

    /// Where one that blends or discards is visible, it waits its turn behind what is there.
    /// Returns false if it had to stop because the last layer came into use.
    #[inline(always)]
    pub fn queue(
        &mut self,
        spans: &mut impl Iterator<Item = Span>,
        reordered: bool,
        plane: &mut SamplePlane,
        visibility: &mut Visibility,
    ) -> bool {
        let (depths, keeps_depth) =
            (&mut plane.depths[..BLOCKS * N], self.state.depth_write || self.state.late);
        let sign = reordered.then_some(self.state.depth_test.farther());
        let usable = visibility.layers.len().min(LAYERS);
        let (layers, mut deepest) = (&mut visibility.layers[..usable], visibility.deepest);
        while deepest + 1 < layers.len() {
            let Some(span) = spans.next() else { break };
            self.test(
                span,
                (depths, &mut plane.stencils),
                inline!(|at, inside, mut visible, id, depth, stored| {
                    if reordered {
                        // Ties are settled just before shading, in `output/late_depths.rs`.
                        visible |= inside & depth.simd_eq(f32x16::load_array(id.simd, stored.0));
                    }
                    let fragment = (id, keeps_depth.then_some(depth));
                    deepest = deepest.max(enqueue::<S, N>(layers, (at, visible), fragment, sign));
                }),
            );
        }
        visibility.deepest = deepest;
        deepest + 1 < layers.len()
    }

    /// Where one that is sorted by depth is visible, it takes its place among the others.
    #[inline(always)]
    pub fn sort(
        &mut self,
        spans: impl Iterator<Item = Span>,
        plane: &mut SamplePlane,
        visibility: &mut Visibility,
        peeling: &mut Peeling,
    ) {
        let (depths, sign) = (&mut plane.depths[..], self.state.depth_test.farther());
        for span in spans {
            self.test(
                span,
                (depths, &mut plane.stencils),
                inline!(|at, _, visible, id, depth, _| {
                    peeling.insert::<S, N>(visibility, at, visible, DepthKey { id, distance: depth * sign });
                }),
            );
        }
    }

    /// The z-test, for the 16 pixels of a block at once. It calls `take(index, inside, visible, id, depth, stored
    /// depth)` `N` times for each block: once for each of the samples that a pixel has.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn test(
        &mut self,
        span: Span,
        (depths, stencils): (&mut [Block<f32>], &mut Vec<[u8; 16]>),
        mut take: impl FnMut(usize, mask32x16<S>, mask32x16<S>, u32x16<S>, f32x16<S>, &mut Block<f32>),
    ) {
        let (state, id) = (self.state, u32x16::splat(self.covered.simd, self.ids[span.triangle()]));
        self.setup.cover(
            span,
            state.partial,
            inline!(|at, inside, depth| {
                let stored = &mut depths[at];
                let mut visible = inside;
                if !state.late {
                    visible &= state.depth_test.passes(depth, f32x16::load_array(id.simd, stored.0));
                }
                if let Some(GroupStencil { faces, backs }) = self.stencil {
                    let face = &faces[(backs >> span.triangle() & 1) as usize];
                    let (inside, passed) = (inside.to_bitmask(), visible.to_bitmask());
                    let passed = stencil::test_and_update(id.simd, face, &mut stencils[at], inside, passed);
                    visible = mask32x16::from_bitmask(id.simd, passed);
                }
                // As a number, a mask is −1 where it is set.
                self.covered -= inside.to_vector();
                self.passed -= visible.to_vector();
                take(at, inside, visible, id, depth, stored);
            }),
        );
    }
}

/// Where a `(depth, primitive)` ties with the stored one, and was submitted before it. Had they come in order they
/// would have been tested the other way round, so there the depth test gives the wrong answer.
#[inline(always)]
pub fn upset_ties<S: Simd>(new: (f32x16<S>, u32x16<S>), stored: (f32x16<S>, u32x16<S>)) -> mask32x16<S> {
    new.0.simd_eq(stored.0) & signed(new.1).simd_lt(signed(stored.1))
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
