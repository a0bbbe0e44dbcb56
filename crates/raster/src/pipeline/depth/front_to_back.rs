//! Drawing a tile's opaque triangles roughly from front to back, so that more of them are plainly hidden.
//!
//! ```text
//!        │ slab 0 │ slab 1 │ slab 2 │     Sorting would cost more than it saves. Instead their depths are cut
//! eye →  │  ▲▲ ▲  │     ▲  │ ▲▲  ▲▲ │     into a few slabs, and each slab keeps its order of submission.
//! ```
//! Once the whole tile is covered, the slabs behind are not even looked at. The order changes no sample, since the
//! nearest triangle wins whenever it comes, and the depth test gives a tie to the one that was submitted first.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*, u32x16};
use raster_scene::fast;

use crate::{
    pipeline::{binning::lists::Entries, geometry::group::GROUP},
    wide::range,
};

/// Fewer triangles than this are drawn as they come.
pub const WORTH_SORTING: usize = 2 * GROUP;
/// So many more are worth another slab.
const PER_SLAB: usize = 6 * GROUP;
const MOST_SLABS: usize = 8;

/// Cuts all depths into slabs, nearest first, that divide the range of `entries` evenly.
pub fn depth_slabs(entries: Entries) -> impl Iterator<Item = Range<f32>> + use<> {
    let count = (2 + entries.codes.len() / PER_SLAB).min(MOST_SLABS);
    let (least, most) = range(entries.nearest.as_chunks().0);
    let bound = move |i: usize| match i {
        0 => f32::NEG_INFINITY,
        _ if i == count => f32::INFINITY,
        _ => fast::clamp(least + (most - least) * (i as f32 / count as f32), -1.0, 1.0),
    };
    (0..count).map(move |i| bound(i)..bound(i + 1))
}

/// The codes of those `entries` that start in `slab`. They are written into `buffer`, which could hold them all.
#[inline(always)]
pub fn in_slab<'a, S: Simd>(simd: S, entries: Entries, slab: Range<f32>, buffer: &'a mut [u32]) -> &'a [u32] {
    let ((codes, last_codes), (nearest, last_nearest)) =
        (entries.codes.as_chunks(), entries.nearest.as_chunks());
    let mut len = 0;
    for (codes, nearest) in codes.iter().zip(nearest) {
        let nearest = f32x16::load_array_ref(simd, nearest);
        let inside = nearest.simd_ge(slab.start) & nearest.simd_lt(slab.end);
        if inside.any_true() {
            u32x16::load_array_ref(simd, codes).compress(inside).store_slice(&mut buffer[len..len + GROUP]);
            len += inside.to_bitmask().count_ones() as usize;
        }
    }
    for (&code, nearest) in last_codes.iter().zip(last_nearest) {
        buffer[len] = code;
        len += usize::from(slab.contains(nearest));
    }
    &buffer[..len]
}
