//! Splats: small points, which are wholly described by their entries in the tiles' lists.
//!
//! A cloud's points come in no order, so a tile that looked each one up again would wait on memory every time. Without
//! anti-aliasing a small point is just a few pixels at one depth, and an [`Entry`](super::lists::Entry) has room for those.

use std::ops::{Add, BitAnd, Mul, Sub};

use crate::{
    geometry::Topology,
    pipeline::{bounds::Bounds, tile::TILE},
};

/// The most pixels along a splat's side.
const SPLAT: i32 = 4;
const SIDE: i32 = TILE as i32;

/// Whether these are points of one size that is small enough.
pub fn fit(topology: Topology) -> bool {
    matches!(topology, Topology::Points(_, size) if size <= SPLAT as f32)
}

/// A splat's `pixels`, which lie in one tile, in 16 bits: its column and row there, its width and its height.
#[inline(always)]
pub fn pack<T>(Bounds { left, top, right, bottom }: Bounds<T>) -> T
where
    T: Copy + Add<Output = T> + Add<i32, Output = T> + Sub<Output = T>,
    T: Mul<i32, Output = T> + BitAnd<i32, Output = T>,
{
    let size = (bottom - (top + 1)) * SPLAT + (right - (left + 1));
    (size * SIDE + (top & (SIDE - 1))) * SIDE + (left & (SIDE - 1))
}

/// Those pixels, from the corner of their tile.
#[inline(always)]
pub fn unpack(packed: u16) -> Bounds {
    let packed = i32::from(packed);
    let (left, top, size) = (packed % SIDE, packed / SIDE % SIDE, packed / SIDE / SIDE);
    Bounds { left, top, right: left + 1 + size % SPLAT, bottom: top + 1 + size / SPLAT }
}
