//! Pack the fragments of several blocks into the lanes of one batch.
//!
//! ```text
//! blocks   . . a a   b . . .   . . . .
//!          . . . a   b b . .   c c c c       lanes   a a a b b b b b b b b b c c c c …
//!          . . . .   b b b .   . . . .
//!          . . . .   b b b .   . . . .
//! ```
//! So an outline or a thin triangle costs the shader no more than the pixels that it covers.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};
use raster_scene::math::*;

use crate::{
    inline,
    pipeline::{
        output::slot::Slot,
        tile::{BLOCK, FULL_BLOCK, LANE_X, LANE_Y, block_at},
    },
    wide::LANES,
};

/// 16 lanes are stored at a time, even where only the first is within the batch.
const CAPACITY: usize = LANES + 16;

/// At most one fragment in each pixel of a block.
#[derive(Clone, Copy)]
pub struct FragmentBlock<S: Simd> {
    /// The primitive that each shows.
    pub ids: u32x16<S>,
    /// One bit for each pixel that has a fragment.
    pub pixels: u16,
    /// For each sample, such bits for the pixels in which that sample takes the fragment's colour.
    pub masks: u64,
}

/// Fragments that wait for their batch to fill.
#[repr(C, align(64))]
pub struct FragmentQueue {
    ids: [u32; CAPACITY],
    /// The x and y of their shading points.
    shading_points: [[f32; CAPACITY]; 2],
    fragments: usize,
    slots: [Slot; LANES],
    slots_used: usize,
}

impl Default for FragmentQueue {
    fn default() -> Self {
        Self {
            ids: [0; _],
            shading_points: [[0.0; _]; 2],
            fragments: 0,
            slots: [Slot::default(); _],
            slots_used: 0,
        }
    }
}

impl FragmentQueue {
    /// How many there are.
    #[inline(always)]
    pub fn fragments(&self) -> usize {
        self.fragments
    }

    /// Whether there is room for so many more.
    #[inline(always)]
    pub fn fits(&self, fragments: usize) -> bool {
        self.fragments + fragments <= LANES
    }

    /// Adds fragments that [fit](Self::fits), at a column and row of the frame's blocks. Each fragment is shaded at
    /// `point` within its pixel.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        FragmentBlock { mut ids, pixels, masks }: FragmentBlock<S>,
        (column, row): (i32, i32),
        point: Vec2,
    ) {
        let (simd, first) = (ids.simd, self.fragments.min(LANES));
        let corner = vec2(column as f32, row as f32) * BLOCK as f32 + point;
        let mut x = f32x16::from_fn(simd, inline!(|lane| LANE_X[lane] as f32)) + corner.x;
        let mut y = f32x16::from_fn(simd, inline!(|lane| LANE_Y[lane] as f32)) + corner.y;
        if pixels != FULL_BLOCK {
            let chosen = mask32x16::from_bitmask(simd, pixels.into());
            (ids, x, y) = (ids.compress(chosen), x.compress(chosen), y.compress(chosen));
        }
        self.store(first, ids, x, y);
        self.slots[self.slots_used % LANES] =
            Slot { masks, block: block_at(column, row), pixels, first_lane: first as u8 };
        self.slots_used += 1;
        self.fragments += pixels.count_ones() as usize;
    }

    /// Moves all of `other`'s fragments, which must fit, behind these.
    pub fn append(&mut self, other: &mut Self) {
        let (first, count) = (self.fragments, other.fragments);
        self.ids[first..][..count].copy_from_slice(&other.ids[..count]);
        for (own, others) in self.shading_points.iter_mut().zip(&other.shading_points) {
            own[first..][..count].copy_from_slice(&others[..count]);
        }
        for &mut slot in other.slots() {
            self.slots[self.slots_used] = Slot { first_lane: slot.first_lane + first as u8, ..slot };
            self.slots_used += 1;
        }
        self.fragments += count;
        other.clear();
    }

    /// Fills the spare lanes with copies of the first fragment, since a shader must see only real ones.
    #[inline(always)]
    pub fn pad<S: Simd>(&mut self, simd: S) {
        let mut first = self.fragments;
        while first < LANES {
            let (id, point) = (u32x16::splat(simd, self.ids[0]), self.point(0));
            self.store(first, id, f32x16::splat(simd, point.x), f32x16::splat(simd, point.y));
            first += 16;
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, first: usize, ids: u32x16<S>, x: f32x16<S>, y: f32x16<S>) {
        ids.store_slice(&mut self.ids[first..first + 16]);
        x.store_slice(&mut self.shading_points[0][first..first + 16]);
        y.store_slice(&mut self.shading_points[1][first..first + 16]);
    }

    /// The primitives that a quarter of the lanes show.
    #[inline(always)]
    pub fn ids<S: Simd>(&self, simd: S, quarter: usize) -> u32x16<S> {
        u32x16::load_array(simd, self.ids.as_chunks().0[quarter])
    }

    /// Each slot, with the primitives that its block's pixels show.
    #[inline(always)]
    pub fn for_each_slot<S: Simd>(&self, simd: S, mut visit: impl FnMut(Slot, u32x16<S>)) {
        for &slot in &self.slots[..self.slots_used] {
            let ids = u32x16::from_slice(simd, &self.ids[slot.first_lane.into()..][..16]);
            visit(slot, ids.expand(mask32x16::from_bitmask(simd, slot.pixels.into())));
        }
    }

    /// Where on the screen a lane is shaded.
    #[inline(always)]
    pub fn point(&self, lane: usize) -> Vec2 {
        vec2(self.shading_points[0][lane], self.shading_points[1][lane])
    }

    #[inline(always)]
    pub fn slots(&mut self) -> &mut [Slot] {
        &mut self.slots[..self.slots_used]
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.fragments, self.slots_used) = (0, 0);
    }
}
