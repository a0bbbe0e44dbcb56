//! Stage 3, coverage: which samples of a block does a triangle cover, and how deep are they?
//!
//! The three edge functions (see `setup.rs`) and the depth are all linear in a sample's position, and are worked
//! out for the block's 16 pixels at once. Only the blocks that `traversal.rs` lists are visited.

pub mod setup;
pub mod traversal;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use self::{setup::Setup, traversal::BlockVisit};
use super::{
    bounds::Bounds,
    geometry::group::float,
    tile::{BLOCKS, LANE_X, LANE_Y, block_origin},
};

impl<S: Simd, const N: usize> Setup<S, N> {
    /// Calls `take(index, inside, depth)` for each sample of one block, where `index` is `block · N + sample`.
    /// Pass `partial` for points, and if a scissor may have cut the block in the middle.
    #[inline(always)]
    pub fn cover(
        &self,
        visit: BlockVisit,
        partial: bool,
        mut take: impl FnMut(usize, mask32x16<S>, f32x16<S>),
    ) {
        let (simd, i, (left, top)) = (self.first_block.simd, visit.triangle(), block_origin(visit.offset()));
        let block = (self.first_block[i] as usize + visit.offset()) % BLOCKS;
        // Pixels from the corner of the triangle's first block.
        let x = i32x16::load_array(simd, LANE_X) + left as i32;
        let y = i32x16::load_array(simd, LANE_Y) + top as i32;

        let ([ab, bc, ca], plane) = (&self.edges, &self.depth);
        let change = [
            x * ab.per_column[i] + y * ab.per_row[i],
            x * bc.per_column[i] + y * bc.per_row[i],
            x * ca.per_column[i] + y * ca.per_row[i],
        ];
        let (columns, rows) = (x + self.from_corner[0][i], y + self.from_corner[1][i]);
        let depth = float(rows) * plane.per_row[i] + float(columns) * plane.per_column[i];
        for s in 0..N {
            let mut sides = i32x16::splat(simd, 0);
            if partial {
                let Bounds { left, top, right, bottom } = self.limits[s].get(i);
                sides = (x - left) | (y - top) | !(x - right) | !(y - bottom);
            }
            // One negative value is enough to set the sign bit.
            let signs = sides
                | (change[0] + ab.start[s][i])
                | (change[1] + bc.start[s][i])
                | (change[2] + ca.start[s][i]);
            take(block * N + s, signs.simd_gt(-1), depth + plane.start[s][i]);
        }
    }
}
