//! Coverage and depth for opaque triangles of a few pixels, and for points.
//!
//! A block tests 16 pixels against one triangle, which is wasteful if that covers only one or two. Here the lanes hold 16
//! triangles instead, and each walks over its own bounding box. The samples that they cover are then z-tested singly.

use std::hint::select_unpredictable;

use fearless_simd::{i32x16, mask32x16, prelude::*, u32x16};

use crate::{
    DepthTest,
    pipeline::{
        coverage::setup::Setup,
        geometry::group::{GROUP, float},
        tile::{BLOCK, BLOCKS, BLOCKS_ACROSS, Block},
    },
};

/// The most pixels in a tiny triangle's bounding box.
pub const TINY: usize = 16;
const CAPACITY: usize = (TINY + 1) * GROUP;

/// The samples that a group of tiny triangles covers, in a plane with one to each pixel.
pub struct CoveredSamples {
    /// Each as `block · 16 + lane`.
    places: [i32; CAPACITY],
    depths: [f32; CAPACITY],
    ids: [u32; CAPACITY],
    pub count: usize,
}

impl Default for CoveredSamples {
    fn default() -> Self {
        Self { places: [0; _], depths: [0.0; _], ids: [0; _], count: 0 }
    }
}

impl CoveredSamples {
    /// Finds those of the `live` triangles, in no order. The sums are those of [`Setup::cover`].
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn find<S: Simd, const N: usize>(
        &mut self,
        setup: &Setup<S, N>,
        mut live: mask32x16<S>,
        ids: u32x16<S>,
    ) {
        let (limits, plane, mut count) = (setup.limits[0], &setup.depth, 0);
        let (mut x, mut y) = (limits.left, limits.top);
        while live.any_true() {
            let mut signs = i32x16::splat(ids.simd, 0);
            for edge in &setup.edges {
                signs |= x * edge.per_column + y * edge.per_row + edge.start[0];
            }
            let (columns, rows) = (x + setup.from_corner[0], y + setup.from_corner[1]);
            let depth = float(rows) * plane.per_row + float(columns) * plane.per_column + plane.start[0];
            let (shift, within) = (BLOCK.ilog2(), BLOCK as i32 - 1);
            let block = setup.first_block + (y >> shift) * BLOCKS_ACROSS as i32 + (x >> shift);
            let place = block * 16 + (y & within) * BLOCK as i32 + (x & within);

            let inside = live & signs.simd_gt(-1);
            place.compress(inside).store_slice(&mut self.places[count..count + GROUP]);
            depth.compress(inside).store_slice(&mut self.depths[count..count + GROUP]);
            ids.compress(inside).store_slice(&mut self.ids[count..count + GROUP]);
            count += inside.to_bitmask().count_ones() as usize;

            let ends_row = (x + 1).simd_eq(limits.right);
            (x, y) = (ends_row.select(limits.left, x + 1), ends_row.select(y + 1, y));
            live &= y.simd_lt(limits.bottom);
        }
        self.count = count;
    }

    /// Puts each through the z-test, and returns how many passed.
    #[inline(always)]
    pub fn replace(&self, mut samples: SampleTest) -> usize {
        let mut passed = 0;
        for i in 0..self.count.min(CAPACITY) {
            let place = self.places[i] as usize;
            passed += usize::from(samples.replace((place / 16, place % 16), self.depths[i], self.ids[i]));
        }
        passed
    }
}

/// The z-test for one sample at a time, by which the nearest wins.
pub struct SampleTest<'a> {
    sign: f32,
    later_wins: bool,
    depths: &'a mut [Block<f32>],
    shown: &'a mut [Block<u32>],
}

impl<'a> SampleTest<'a> {
    #[inline(always)]
    pub fn new(test: DepthTest, depths: &'a mut [Block<f32>], shown: &'a mut [Block<u32>]) -> Self {
        let later_wins = matches!(test, DepthTest::LessEqual | DepthTest::GreaterEqual);
        Self { sign: test.farther(), later_wins, depths: &mut depths[..BLOCKS], shown: &mut shown[..BLOCKS] }
    }

    /// Whether a sample passes. If so, it stores its depth and its ID.
    #[inline(always)]
    pub fn replace(&mut self, (block, lane): (usize, usize), depth: f32, id: u32) -> bool {
        let (stored, before) =
            (&mut self.depths[block % BLOCKS].0[lane], &mut self.shown[block % BLOCKS].0[lane]);
        let mut wins = depth * self.sign < *stored * self.sign;
        if depth == *stored {
            wins = ((id as i32) < *before as i32) != self.later_wins;
        }
        *stored = f32::from_bits(select_unpredictable(wins, depth.to_bits(), stored.to_bits()));
        *before = select_unpredictable(wins, id, *before);
        wins
    }
}
