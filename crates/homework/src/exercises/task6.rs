//! Assignment 6, the bounding volume hierarchy. The lesson is `docs/assignments/6-bvh.md`.
//!
//! - Marks: `cargo run --example check -- task6`
//! - Your picture: `cargo run --example task6 -- --mine`
//!
//! A box is `Bounds { min, max }`. The tree's types are in `../../framework/src/given.rs`.

use raster::math::*;

use crate::given::tree::*;

/// Whether `origin + t · direction` is in the box for some `t ≥ 0`.
///
/// The box may be flat, as the box round a wall is. Components of `direction` may be negative or zero.
pub fn ray_hits_box(origin: Vec3, direction: Vec3, bounds: Bounds) -> bool {
    todo!("ray_hits_box")
}

/// The nearest hit on the triangles under `node`, without testing those whose boxes the ray misses.
///
/// `match &node.contents` gives `Contents::Leaf(face)`, which has `face.intersect(origin, direction)`, or
/// `Contents::Children(left, right)`. The children's boxes may overlap.
pub fn bvh_intersect(node: &Node, origin: Vec3, direction: Vec3) -> Option<FaceHit> {
    todo!("bvh_intersect")
}

/// Bonus: divides two or more `boxes` between a node's children, and returns the indices of those that go to
/// the left one. Neither child may be empty. By the surface area heuristic, a division costs
/// ```text
/// area(box round the left ones) · their number + area(box round the right ones) · their number
/// ```
/// Find a cheap one: by sorting or with a dozen buckets, along each axis or only the longest.
/// `Bounds` has `EMPTY`, `union`, `center` and `size`.
pub fn sah_split(boxes: &[Bounds]) -> Vec<usize> {
    todo!("sah_split")
}
