//! Fragment merging: under MSAA, shade a pixel once for all the neighbouring triangles that meet in it.
//!
//! ```text
//! ┌───────╲─┐    An edge inside a smooth surface needs no anti-aliasing, yet each of its pixels is shaded twice.
//! │  a     ╲│b   With triangles of a few pixels that is most of the picture. So the triangle that has the most
//! │       a │╲   samples takes over those of its neighbours. Depth is still kept for each sample.
//! │ a    a  │
//! └─────────┘
//! ```
//! Neighbours share an edge by its indices, so their varyings agree along it, and they face the same way, so neither hides
//! the other. Outlines and creases, where vertices are not shared, stay as smooth as they were. Tiny triangles need share only
//! a corner. Large ones that do may meet far from it, where one passes in front of the other.

use fearless_simd::{mask32x16, prelude::*, u32x16};

use crate::{
    Cull,
    geometry::Topology,
    pipeline::{depth::visibility::is_primitive, geometry::vertex::Primitives},
};

/// So many edges among a block's 16 pixels mean that its triangles are tiny, or very thin. One long edge crosses 7 at most.
const TINY: u32 = 10;

/// Merges the primitives that the four `samples` of a block's pixels show.
#[inline(always)]
pub fn merge<S: Simd>(samples: &mut [u32x16<S>; 4], primitives: &Primitives) {
    let ([a, b, c, d], simd) = (*samples, samples[0].simd);
    let Topology::Triangles(triangles) = primitives.topology else { return };
    let most = (b.simd_eq(c) | b.simd_eq(d)).select(b, c.simd_eq(d).select(c, a));
    // No primitive has the largest ID.
    let leaders = is_primitive(most).select(most, a.min(b).min(c.min(d)));

    // A bit for each sample that is the first in its pixel to show some other triangle.
    let is_other = |ids: u32x16<S>| is_primitive(ids) & !ids.simd_eq(leaders);
    let mut others = is_other(a).to_bitmask()
        | (is_other(b) & !b.simd_eq(a)).to_bitmask() << 16
        | (is_other(c) & !(c.simd_eq(a) | c.simd_eq(b))).to_bitmask() << 32
        | (is_other(d) & !(d.simd_eq(a) | d.simd_eq(b) | d.simd_eq(c))).to_bitmask() << 48;
    if others == 0 {
        return;
    }

    let (ids, leading, mut merged) = (samples.map(|ids| ids.to_array()), leaders.to_array(), 0);
    let corners = |id: u32| triangles[(id - primitives.ids.start) as usize];
    let are_tiny = others.count_ones() >= TINY;
    while others != 0 {
        let bit = others.trailing_zeros() as usize;
        let (leader, other) = (corners(leading[bit % 16]), corners(ids.as_flattened()[bit]));
        let touch = if are_tiny { share_a_corner(leader, other) } else { share_an_edge(leader, other) };
        merged |= u64::from(touch & face_alike(leader, other, primitives)) << bit;
        others &= others - 1;
    }
    for (first, other) in [a, b, c, d].into_iter().enumerate() {
        let pixels = mask32x16::from_bitmask(simd, merged >> (16 * first));
        for ids in &mut samples[first..] {
            *ids = (pixels & ids.simd_eq(other)).select(leaders, *ids);
        }
    }
}

#[inline(always)]
fn share_an_edge([a, b, c]: [u32; 3], [d, e, f]: [u32; 3]) -> bool {
    // Two triangles that are wound alike run along their common edge in opposite directions.
    let edge = |from: u32, to: u32| u64::from(from) << 32 | u64::from(to);
    let is_shared = |own: u64| (own == edge(e, d)) | (own == edge(f, e)) | (own == edge(d, f));
    is_shared(edge(a, b)) | is_shared(edge(b, c)) | is_shared(edge(c, a))
}

#[inline(always)]
fn share_a_corner([a, b, c]: [u32; 3], [d, e, f]: [u32; 3]) -> bool {
    let is_shared = |own: u32| (own == d) | (own == e) | (own == f);
    is_shared(a) | is_shared(b) | is_shared(c)
}

#[inline(always)]
fn face_alike(one: [u32; 3], other: [u32; 3], primitives: &Primitives) -> bool {
    primitives.input.state.cull != Cull::None
        || signed_area(one, primitives) * signed_area(other, primitives) > 0.0
}

/// Twice a triangle's area on the screen, or zero if it is clipped.
#[inline(always)]
fn signed_area(corners: [u32; 3], primitives: &Primitives) -> f32 {
    let corner = |i: usize| primitives.screen[corners[i].wrapping_sub(primitives.first_index) as usize];
    let (a, b, c) = (corner(0), corner(1), corner(2));
    if a.outcode | b.outcode | c.outcode != 0 {
        return 0.0;
    }
    (i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x)) as f32
}
