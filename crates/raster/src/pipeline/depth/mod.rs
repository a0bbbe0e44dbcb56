//! Stage 4, depth: the z-buffer algorithm. A sample is visible if it is nearer than what has been drawn there.
//!
//! The z-test is [`DepthStage::test`]. It runs before shading (early-Z), and what passes goes into the visibility
//! buffer. So does the stencil test. The few draws that cannot be tested yet go through `output/late_tests.rs` instead.

pub mod front_to_back;
pub mod hierarchical_z;
pub mod sorted;
pub mod stencil;
pub mod visibility;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};

use self::{
    sorted::{DepthKey, Peeling},
    visibility::{LAYERS, Visibility, enqueue, signed},
};
use super::{
    bounds::Bounds,
    coverage::{setup::Setup, traversal::BlockVisit},
    draw::Draw,
    geometry::{group::GROUP, vertex::Primitives},
    tile::{BLOCK, BLOCKS, Block, SamplePlane},
};
use crate::{DepthTest, DrawState, Stencil, geometry::Topology, inline, simd::hints::overwrite};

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
    /// Whether the scissor, or the frame's edge, cuts through a block.
    partial: bool,
}

impl DepthState {
    pub const DEFAULT: Self = Self {
        depth_test: DepthTest::Less,
        depth_write: true,
        in_order: false,
        late: false,
        stenciled: false,
        partial: false,
    };

    #[inline(always)]
    pub fn of(primitives: &Primitives, draw: &Draw, tile: Bounds) -> Self {
        let DrawState { depth_test, depth_write, stencil, .. } = primitives.input.state;
        let Bounds { left, top, right, bottom } = primitives.scissor.intersect(tile);
        let partial = (left | top | right | bottom) % BLOCK as i32 != 0;
        let (in_order, late) = (draw.in_order(), draw.tests_late());
        Self { depth_test, depth_write, in_order, late, stenciled: stencil.is_some() && !late, partial }
    }

    /// The test by which whole triangles may be dropped. None may be if even their hidden samples matter.
    #[inline(always)]
    pub fn hierarchical_test(self, state: &DrawState) -> DepthTest {
        let writes_hidden =
            || state.stencil.is_some_and(|faces| faces.iter().any(|face| face.writes_hidden()));
        if self.late || (self.stenciled && writes_hidden()) { DepthTest::Always } else { self.depth_test }
    }

    /// Whether a draw's triangles are best taken in the order of their corners' depths; see `front_to_back.rs`.
    pub fn favors_front_to_back(self, primitives: &Primitives) -> bool {
        let DrawState { bias, slope_bias, .. } = primitives.input.state;
        // Lines and points hide too little to repay it.
        let filled = matches!(primitives.topology, Topology::Triangles(_));
        filled && self == Self::DEFAULT && bias >= 0.0 && slope_bias >= 0.0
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
    /// If it was `reordered` behind one that was submitted later, it also wins where they are equally deep.
    #[inline(always)]
    pub fn replace(
        &mut self,
        visits: impl Iterator<Item = BlockVisit>,
        reordered: bool,
        plane: &mut SamplePlane,
        visibility: &mut Visibility,
    ) {
        let (depths, shown) = (&mut plane.depths[..BLOCKS * N], &mut visibility.layers[0].ids[..BLOCKS * N]);
        let depth_write = self.state.depth_write;
        for visit in visits {
            self.test(
                visit,
                (depths, &mut plane.stencils),
                inline!(|at, inside, mut visible, id, depth, stored| {
                    let before = u32x16::load_array(id.simd, shown[at].0);
                    if reordered {
                        let is_earlier = signed(id).simd_lt(signed(before));
                        visible |= inside & is_earlier & depth.simd_eq(f32x16::load_array(id.simd, stored.0));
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
        visits: &mut impl Iterator<Item = BlockVisit>,
        plane: &mut SamplePlane,
        visibility: &mut Visibility,
    ) -> bool {
        let (depths, keeps_depth) =
            (&mut plane.depths[..BLOCKS * N], self.state.depth_write || self.state.late);
        let usable = visibility.layers.len().min(LAYERS);
        let (layers, mut deepest) = (&mut visibility.layers[..usable], visibility.deepest);
        while deepest + 1 < layers.len() {
            let Some(visit) = visits.next() else { break };
            self.test(
                visit,
                (depths, &mut plane.stencils),
                inline!(|at, _, visible, id, depth, _| {
                    deepest = deepest.max(enqueue(layers, at, visible, id, keeps_depth.then_some(depth)));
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
        visits: impl Iterator<Item = BlockVisit>,
        plane: &mut SamplePlane,
        visibility: &mut Visibility,
        peeling: &mut Peeling,
    ) {
        let (depths, sign) = (&mut plane.depths[..], self.state.depth_test.farther());
        for visit in visits {
            self.test(
                visit,
                (depths, &mut plane.stencils),
                inline!(|at, _, visible, id, depth, _| {
                    peeling.insert::<S, N>(visibility, at, visible, DepthKey { id, distance: depth * sign });
                }),
            );
        }
    }

    /// The z-test, for the 16 pixels of one block at once. It calls `take(index, inside, visible, id, depth, stored
    /// depth)` `N` times: once for each of the samples that a pixel has.
    #[inline(always)]
    fn test(
        &mut self,
        visit: BlockVisit,
        (depths, stencils): (&mut [Block<f32>], &mut Vec<[u8; 16]>),
        mut take: impl FnMut(usize, mask32x16<S>, mask32x16<S>, u32x16<S>, f32x16<S>, &mut Block<f32>),
    ) {
        let (state, id) = (self.state, u32x16::splat(self.covered.simd, self.ids[visit.triangle()]));
        self.setup.cover(
            visit,
            state.partial,
            inline!(|at, inside, depth| {
                let stored = &mut depths[at];
                let mut visible = inside;
                if !state.late {
                    visible &= state.depth_test.passes(depth, f32x16::load_array(id.simd, stored.0));
                }
                if let Some(GroupStencil { faces, backs }) = self.stencil {
                    let face = &faces[(backs >> visit.triangle() & 1) as usize];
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

impl DepthTest {
    /// 1 if a greater depth is farther under this test, and otherwise −1.
    pub(crate) fn farther(self) -> f32 {
        if matches!(self, Self::Greater | Self::GreaterEqual) { -1.0 } else { 1.0 }
    }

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
