//! Hierarchical Z: dropping triangles that are plainly hidden, before any of their samples is tested.
//!
//! A tile is cut into regions, and each remembers the farthest depth in it. A triangle that is farther than
//! that, in each region that it touches, fails the depth test everywhere. Depths only ever get nearer, so a
//! value that is out of date is still safe, and is renewed only now and then.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use crate::{
    DepthTest,
    pipeline::{
        bounds::Bounds,
        coverage::setup::Setup,
        geometry::group::GroupBounds,
        tile::{BLOCK, BLOCKS, BLOCKS_ACROSS, Block, SamplePlane, TILE},
    },
    vectorized,
    wide::range,
};

/// Pixels along a region's side.
const REGION: usize = 8;
const ACROSS: usize = TILE / REGION;

type Regions = [[f32; ACROSS]; ACROSS];

/// The farthest depth in each region of one tile.
pub struct HierarchicalZ {
    farthest: Option<Regions>,
    /// Blocks drawn since `farthest` was renewed. Renewing reads every block, so it waits until that is worth while.
    work: usize,
}

impl HierarchicalZ {
    /// Hides nothing.
    pub const UNKNOWN: Self = Self { farthest: None, work: 0 };

    /// Which triangles of a group are sure to fail `test` against the `depths` of a tile. Only those
    /// within the blocks `touched` count.
    #[inline(always)]
    pub fn hides<S: Simd, const N: usize>(
        &mut self,
        test: DepthTest,
        touched: Bounds,
        setup: &Setup<S, N>,
        depths: &[Block<f32>],
    ) -> mask32x16<S> {
        let simd = setup.pixels.left.simd;
        if test != DepthTest::Less {
            // Such a draw may move depths away.
            *self = Self::UNKNOWN;
        } else if self.work >= 2 * BLOCKS {
            self.renew::<S, N>(simd, depths);
        }
        match &self.farthest {
            Some(farthest) => setup.nearest().simd_gt(farthest_under(farthest, touched, setup.blocks)),
            None => mask32x16::splat(simd, false),
        }
    }

    /// The least depth that is hidden everywhere in the tile. Asking between two slabs is the best time to renew.
    pub fn hides_all_from(&mut self, plane: &SamplePlane) -> f32 {
        if self.work >= BLOCKS / 2 {
            match plane.samples {
                4 => vectorized!(|simd| self.renew::<_, 4>(simd, &plane.depths)),
                _ => vectorized!(|simd| self.renew::<_, 1>(simd, &plane.depths)),
            }
        }
        let farthest = self.farthest.as_ref().map(|regions| range(regions.as_flattened().as_chunks().0).1);
        farthest.map_or(f32::INFINITY, f32::next_up)
    }

    #[inline(always)]
    fn renew<S: Simd, const N: usize>(&mut self, simd: S, depths: &[Block<f32>]) {
        *self = Self { farthest: Some(farthest::<S, N>(simd, depths)), work: 0 };
    }

    /// Counts the `blocks` of the triangles that were `drawn`.
    #[inline(always)]
    pub fn note<S: Simd>(&mut self, blocks: GroupBounds<S>, drawn: mask32x16<S>) {
        self.work += drawn.select(blocks.count(), i32x16::splat(blocks.left.simd, 0)).reduce_sum() as usize;
    }
}

#[inline(always)]
fn farthest<S: Simd, const N: usize>(simd: S, depths: &[Block<f32>]) -> Regions {
    let (side, depths) = (REGION / BLOCK, &depths[..BLOCKS * N]);
    let mut farthest = [[0.0; ACROSS]; ACROSS];
    for (region, farthest) in farthest.as_flattened_mut().iter_mut().enumerate() {
        let first = (region / ACROSS * BLOCKS_ACROSS + region % ACROSS) * side;
        let mut most = f32x16::splat(simd, f32::NEG_INFINITY);
        for row in 0..side {
            for block in &depths[(first + row * BLOCKS_ACROSS) * N..][..side * N] {
                most = f32x16::load_array(simd, block.0).max(most);
            }
        }
        *farthest = most.reduce_max();
    }
    farthest
}

/// For each triangle, the farthest depth in the regions that its `blocks` lie in. All are within `touched`.
#[inline(always)]
fn farthest_under<S: Simd>(farthest: &Regions, touched: Bounds, blocks: GroupBounds<S>) -> f32x16<S> {
    let (touched, regions) = (touched.coarsen(REGION / BLOCK), blocks.coarsen(REGION / BLOCK));
    let nothing = f32x16::splat(blocks.left.simd, f32::NEG_INFINITY);
    let mut limit = nothing;
    for row in touched.rows() {
        let mut in_row = nothing;
        for column in touched.columns() {
            let depth =
                f32x16::splat(nothing.simd, farthest[row as usize % ACROSS][column as usize % ACROSS]);
            let touches = regions.left.simd_le(column) & regions.right.simd_gt(column);
            in_row = in_row.max(touches.select(depth, nothing));
        }
        limit = limit.max((regions.top.simd_le(row) & regions.bottom.simd_gt(row)).select(in_row, nothing));
    }
    limit
}
