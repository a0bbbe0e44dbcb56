//! BVH traversal, one ray at a time.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use fearless_simd::{f32x8, mask32x8, prelude::*};

use raster_scene::{fast, inline};

use super::{
    build::MAX_DEPTH,
    node::{LEAF, Node, SLACK, Tree, WIDTH},
    order::Octant,
};
use crate::Ray;

/// A ray, prepared for the slab test.
///
/// An AABB is where three slabs overlap. The ray is inside it from its last entry into a slab until its
/// first exit from one, and misses it if that exit comes first.
#[derive(Clone, Copy)]
pub(super) struct Slabs {
    origin: [f32; 3],
    /// One over the direction. It is infinite along an axis that the ray does not move on, which puts
    /// entry and exit at the right infinities.
    inverse: [f32; 3],
    /// For each axis, whether the ray meets an AABB's larger plane first.
    backwards: [bool; 3],
    near: f32,
}

impl Slabs {
    #[inline(always)]
    pub fn new(ray: &Ray) -> Self {
        let d = ray.direction;
        Self {
            origin: ray.origin.into(),
            inverse: [1.0 / d.x, 1.0 / d.y, 1.0 / d.z],
            backwards: [d.x.is_sign_negative(), d.y.is_sign_negative(), d.z.is_sign_negative()],
            near: ray.near,
        }
    }

    #[inline(always)]
    pub fn octant(&self) -> Octant {
        Octant::new(self.backwards)
    }

    /// When the ray enters and leaves each child's slab along one axis.
    #[inline(always)]
    fn slab<S: Simd>(&self, simd: S, node: &Node, axis: usize) -> (f32x8<S>, f32x8<S>) {
        let (planes, first) = (&node.planes[axis], usize::from(self.backwards[axis]));
        (
            (f32x8::load_array_ref(simd, &planes[first]) - self.origin[axis]) * self.inverse[axis],
            (f32x8::load_array_ref(simd, &planes[first ^ 1]) - self.origin[axis]) * self.inverse[axis],
        )
    }

    /// The children that the ray meets before `far`, and where it enters them.
    #[inline(always)]
    pub fn test<S: Simd>(&self, simd: S, node: &Node, far: f32) -> (mask32x8<S>, f32x8<S>) {
        overlap(
            (f32x8::splat(simd, self.near), f32x8::splat(simd, far)),
            inline!(|axis| self.slab(simd, node, axis)),
        )
    }

    /// The same test of one `child`, for a loop that has a ray in each lane.
    #[inline(always)]
    pub fn meets(&self, node: &Node, child: usize, far: f32) -> bool {
        let (mut entry, mut exit) = (self.near, far);
        for (axis, [low, high]) in node.planes.iter().enumerate() {
            let [low, high] = [low[child], high[child]].map(|x| (x - self.origin[axis]) * self.inverse[axis]);
            let (first, last) = if self.backwards[axis] { (high, low) } else { (low, high) };
            (entry, exit) = (fast::max(first, entry), fast::min(last, exit));
        }
        entry <= exit * SLACK
    }
}

/// The slab test: whether a ray is in all three slabs at once between `near` and `far`, and from when. `slab(axis)` is when it
/// enters and leaves one.
#[inline(always)]
pub(super) fn overlap<S: Simd, V: SimdFloat<S, Element = f32>>(
    (near, far): (V, V),
    slab: impl Fn(usize) -> (V, V),
) -> (V::Mask, V) {
    let (x, y, z) = (slab(0), slab(1), slab(2));
    let entry = x.0.max(y.0).max(z.0.max(near));
    let exit = x.1.min(y.1).min(z.1.min(far));
    (entry.simd_le(exit * SLACK), entry)
}

/// Removes the lowest set bit, and returns its place.
#[inline(always)]
pub(super) fn take_lane(lanes: &mut u32) -> usize {
    let lane = lanes.trailing_zeros() as usize % WIDTH;
    *lanes &= *lanes - 1;
    lane
}

impl Tree {
    /// Calls `visit(leaf, far)` for each leaf that the ray meets before `far`, which `visit` may lower.
    /// With `SORTED`, nearer AABBs come first, so that a hit there rules out the rest.
    /// Returns the number of AABBs tested.
    #[inline(always)]
    pub(super) fn traverse<S: Simd, const SORTED: bool>(
        &self,
        simd: S,
        ray: &Ray,
        mut visit: impl FnMut(usize, &mut f32) -> ControlFlow<()>,
    ) -> u64 {
        if self.nodes.is_empty() || !ray.is_valid() {
            return 0;
        }
        let slabs = Slabs::new(ray);
        let mut waiting = ArrayVec::<(u32, f32), { MAX_DEPTH * WIDTH }>::new();
        let (mut current, mut far, mut boxes) = (0, ray.far, 0);
        loop {
            if current & LEAF == 0 {
                let node = &self.nodes[current as usize];
                boxes += node.used() as u64;
                let (met, entries) = slabs.test(simd, node, far);
                let (mut lanes, entries) = (met.to_bitmask() as u32, entries.to_array());
                if lanes != 0 {
                    let (lane, base) = (take_lane(&mut lanes), waiting.len());
                    let mut nearest = (node.children[lane], entries[lane]);
                    while lanes != 0 {
                        let lane = take_lane(&mut lanes);
                        let other = (node.children[lane], entries[lane]);
                        let later;
                        (nearest, later) =
                            if SORTED && other.1 < nearest.1 { (other, nearest) } else { (nearest, other) };
                        waiting.push(later);
                        if SORTED {
                            sink_last(&mut waiting[base..]);
                        }
                    }
                    current = nearest.0;
                    continue;
                }
            } else if visit((current & !LEAF) as usize, &mut far).is_break() {
                return boxes;
            }
            current = loop {
                match waiting.pop() {
                    None => return boxes,
                    Some((child, entry)) if !SORTED || entry <= far * SLACK => break child,
                    Some(_) => {}
                }
            };
        }
    }
}

/// One step of insertion sort, which keeps the nearest child on top of the stack.
#[inline(always)]
pub(super) fn sink_last(children: &mut [(u32, f32)]) {
    for i in (1..children.len()).rev() {
        if children[i].1 <= children[i - 1].1 {
            break;
        }
        children.swap(i, i - 1);
    }
}
