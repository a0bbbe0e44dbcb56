//! Hierarchical Z: dropping triangles that are plainly hidden, before any of their samples is tested.
//!
//! A tile is cut into regions, and each remembers the farthest depth in it. A triangle that is farther than
//! that, in each region that it touches, fails the depth test everywhere. Depths only ever get nearer, so a
//! value that is out of date is still safe, and is renewed only now and then.
//!
//! A coarser level, of cells, drops a whole entry of the tile's list before its triangles are even read.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use raster_scene::fast;

use crate::{
    pipeline::{
        binning::lists::Entry,
        coverage::setup::Setup,
        tile::{BLOCK, BLOCKS, BLOCKS_ACROSS, CELLS_ACROSS, SamplePlane, TILE},
    },
    vectorized,
};

/// Pixels along a region's side: half a cell's.
const REGION: usize = 8;
const ACROSS: usize = TILE / REGION;

/// The farthest [distance](crate::DepthTest::farther) in each region and each cell of one tile.
pub struct HierarchicalZ {
    /// What turns a depth into a distance. With `None` depths may move either way, and nothing is hidden.
    sign: Option<f32>,
    regions: Option<[[f32; ACROSS]; ACROSS]>,
    cells: [f32; CELLS_ACROSS * CELLS_ACROSS],
    /// Blocks drawn since these were renewed. Renewing reads every block, so it waits until that is worth while.
    pub work: usize,
}

impl HierarchicalZ {
    /// Hides nothing.
    pub const UNKNOWN: Self = Self { sign: None, regions: None, cells: [f32::INFINITY; _], work: 0 };

    /// Gets ready for a draw whose distances have this `sign`.
    pub fn follow(&mut self, sign: Option<f32>) {
        if sign != self.sign {
            *self = Self { sign, ..Self::UNKNOWN };
        }
    }

    /// Whether all of an entry's triangles are sure to fail the depth test.
    #[inline(always)]
    pub fn hides_entry<S: Simd>(&self, simd: S, entry: &Entry) -> bool {
        f32x16::load_array(simd, self.cells).simd_lt(entry.nearest).to_bitmask() as u16 & entry.cells
            == entry.cells
    }

    /// Which of the `live` triangles of a group are.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn hides<S: Simd, const N: usize>(&self, setup: &Setup<S, N>, live: mask32x16<S>) -> mask32x16<S> {
        let (simd, under) = (setup.first_block.simd, setup.blocks.coarsen(REGION / BLOCK));
        let (Some(sign), Some(regions)) = (self.sign, &self.regions) else {
            return mask32x16::splat(simd, false);
        };
        let touched = under.enclose(live);
        if touched.is_empty() || touched.count() > setup.blocks.total(live) {
            // Tiny triangles that lie far apart are drawn sooner than they are looked up.
            return mask32x16::splat(simd, false);
        }
        let nothing = f32x16::splat(simd, f32::NEG_INFINITY);
        let mut farthest = nothing;
        for row in touched.rows() {
            for column in touched.columns() {
                let region = f32x16::splat(simd, regions[row as usize % ACROSS][column as usize % ACROSS]);
                farthest = farthest.max(under.contain(column, row).select(region, nothing));
            }
        }
        setup.nearest(sign).simd_gt(farthest)
    }

    /// Reads the distances afresh from `plane`.
    pub fn renew(&mut self, plane: &SamplePlane) {
        self.work = 0;
        let Some(sign) = self.sign else { return };
        let regions = self.regions.insert(match plane.samples {
            4 => vectorized!(|simd| farthest::<_, 4>(simd, plane, sign)),
            _ => vectorized!(|simd| farthest::<_, 1>(simd, plane, sign)),
        });
        for (cells, [upper, lower]) in self.cells.chunks_mut(CELLS_ACROSS).zip(regions.as_chunks().0) {
            for (i, cell) in cells.iter_mut().enumerate() {
                let column = |x: usize| fast::max(upper[x], lower[x]);
                *cell = fast::max(column(2 * i), column(2 * i + 1));
            }
        }
    }
}

#[inline(always)]
fn farthest<S: Simd, const N: usize>(simd: S, plane: &SamplePlane, sign: f32) -> [[f32; ACROSS]; ACROSS] {
    let (side, depths) = (REGION / BLOCK, &plane.depths[..BLOCKS * N]);
    let mut farthest = [[0.0; ACROSS]; ACROSS];
    for (region, farthest) in farthest.as_flattened_mut().iter_mut().enumerate() {
        let first = (region / ACROSS * BLOCKS_ACROSS + region % ACROSS) * side;
        let mut most = f32x16::splat(simd, f32::NEG_INFINITY);
        for row in 0..side {
            for block in &depths[(first + row * BLOCKS_ACROSS) * N..][..side * N] {
                most = (f32x16::load_array(simd, block.0) * sign).max(most);
            }
        }
        *farthest = most.reduce_max();
    }
    farthest
}
