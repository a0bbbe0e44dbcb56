//! Assignment 6: the bounding volume hierarchy (BVH).
//!
//! Put an axis-aligned bounding box (AABB) round the triangles, divide them in two, and repeat. A ray that misses
//! a box misses all that is in it, so it tests about `log n` boxes instead of `n` triangles.

use std::{cell::Cell, collections::HashSet};

use raster_scene::{Mesh, math::*};

use crate::whitted::{Hit, Shape, ray_triangle};

/// A box, and what is in it.
#[derive(Debug)]
pub struct Node {
    /// The AABB of every triangle under this node.
    pub bounds: Bounds,
    /// One triangle, or two more nodes.
    pub contents: Contents,
}

/// What a [`Node`] holds.
#[derive(Debug)]
pub enum Contents {
    /// One triangle.
    Leaf(Face),
    /// The left child and the right one. Their boxes may overlap.
    Children(Box<Node>, Box<Node>),
}

/// One triangle of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    corners: [Vec3; 3],
    index: usize,
}

/// Where a ray meets a [`Face`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceHit {
    /// The point is `o + t d`.
    pub t: f32,
    /// Which triangle of the mesh it is on.
    pub index: usize,
}

thread_local! {
    /// How many boxes this thread has tested, which shows how good a tree is.
    pub static BOX_TESTS: Cell<u64> = const { Cell::new(0) };
    /// How many triangles it has tested, which shows what any tree saves.
    pub static TRIANGLE_TESTS: Cell<u64> = const { Cell::new(0) };
}

impl Face {
    /// Where the ray hits this triangle, if it does.
    pub fn intersect(&self, o: Vec3, d: Vec3) -> Option<FaceHit> {
        TRIANGLE_TESTS.set(TRIANGLE_TESTS.get() + 1);
        ray_triangle(o, d, self.corners).map(|(t, ..)| FaceHit { t, index: self.index })
    }
}

/// The **slab test**: whether the ray `o + t d` is in the box for some `t ≥ 0`.
///
/// A box is where three slabs overlap, one for each axis. The ray crosses a slab's planes at `t = (plane − o) / d`,
/// and is in the box from its last entry to its first exit. Those are equal for a flat box, such as a wall's, so
/// the test is `≤`. A ray parallel to a slab divides by zero, and the infinities say "always" or "never".
pub fn ray_hits_box(o: Vec3, d: Vec3, bounds: Bounds) -> bool {
    let (mut t_enter, mut t_exit) = (0.0, f32::INFINITY);
    for axis in 0..3 {
        let t0 = (bounds.min[axis] - o[axis]) / d[axis];
        let t1 = (bounds.max[axis] - o[axis]) / d[axis];
        let (t_min, t_max) = if d[axis].is_sign_negative() { (t1, t0) } else { (t0, t1) };
        t_enter = t_min.max(t_enter);
        t_exit = t_max.min(t_exit);
    }
    t_enter <= t_exit
}

/// The nearest hit under `node`. The children may overlap, so a hit in one does not spare searching the other.
pub fn bvh_intersect(node: &Node, o: Vec3, d: Vec3) -> Option<FaceHit> {
    BOX_TESTS.set(BOX_TESTS.get() + 1);
    if !ray_hits_box(o, d, node.bounds) {
        return None;
    }
    match &node.contents {
        Contents::Leaf(face) => face.intersect(o, d),
        Contents::Children(left, right) => match (bvh_intersect(left, o, d), bvh_intersect(right, o, d)) {
            (Some(a), Some(b)) => Some(if a.t <= b.t { a } else { b }),
            (a, b) => a.or(b),
        },
    }
}

/// A way to divide two or more boxes between a node's children. It returns the indices of those that go left.
pub type Split = fn(&[Bounds]) -> Vec<usize>;

/// The tree over `triangles`. There is none if there are no triangles, or if `split` leaves a child empty.
pub fn build(triangles: &[[Vec3; 3]], split: Split) -> Option<Node> {
    subtree(triangles.iter().zip(0..).map(|(&corners, index)| Face { corners, index }).collect(), split, 0)
}

fn subtree(faces: Vec<Face>, split: Split, depth: u32) -> Option<Node> {
    let boxes: Vec<Bounds> = faces.iter().map(|face| Bounds::of(face.corners)).collect();
    let bounds = boxes.iter().copied().reduce(Bounds::union)?;
    if let [face] = faces[..] {
        return Some(Node { bounds, contents: Contents::Leaf(face) });
    }
    // A split that peels off one triangle at a time would overflow the stack, so deep nodes are halved.
    let left: HashSet<usize> =
        HashSet::from_iter(if depth < 48 { split(&boxes) } else { median_split(&boxes) });
    let child = |is_left: bool| {
        let side = (0..faces.len()).filter(|i| left.contains(i) == is_left).map(|i| faces[i]);
        subtree(side.collect(), split, depth + 1).map(Box::new)
    };
    Some(Node { bounds, contents: Contents::Children(child(true)?, child(false)?) })
}

/// Halves the boxes, along the axis on which their centres are most spread out.
pub fn median_split(boxes: &[Bounds]) -> Vec<usize> {
    let axis = Bounds::of(boxes.iter().map(Bounds::center)).size().imax();
    sorted_along(axis, boxes)[..boxes.len() / 2].to_vec()
}

/// Divides the boxes by the **surface area heuristic** (SAH).
///
/// Of the random rays that hit a box, the share that hit a smaller one inside it is the ratio of their surface
/// areas `S`. Such a ray must then deal with that child's `N` triangles, so the expected work goes with
/// ```text
/// cost = S(left) N(left) + S(right) N(right)
/// ```
/// Sort the boxes along each axis, try every cut, and keep the cheapest.
pub fn sah_split(boxes: &[Bounds]) -> Vec<usize> {
    let (n, mut least, mut best) = (boxes.len(), f32::INFINITY, vec![0]);
    for order in [0, 1, 2].map(|axis| sorted_along(axis, boxes)) {
        let left = growing_areas(order.iter().map(|&i| boxes[i]));
        let right = growing_areas(order.iter().rev().map(|&i| boxes[i]));
        let cost = |k: usize| left[k - 1] * k as f32 + right[n - k - 1] * (n - k) as f32;
        let k = (1..n).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).expect("there are two boxes or more");
        if cost(k) < least {
            (least, best) = (cost(k), order[..k].to_vec());
        }
    }
    best
}

/// The surface area round the first box, round the first two, and so on.
fn growing_areas(boxes: impl Iterator<Item = Bounds>) -> Vec<f32> {
    let mut all = Bounds::EMPTY;
    let grow = |next| {
        all = all.union(next);
        surface_area(all)
    };
    boxes.map(grow).collect()
}

/// The area of a box's six sides.
pub fn surface_area(bounds: Bounds) -> f32 {
    let size = bounds.size();
    2.0 * (size.x * size.y + size.y * size.z + size.z * size.x)
}

/// The indices of `boxes`, in the order of their centres.
fn sorted_along(axis: usize, boxes: &[Bounds]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..boxes.len()).collect();
    order.sort_by(|&a, &b| boxes[a].center()[axis].total_cmp(&boxes[b].center()[axis]));
    order
}

/// A way to find the nearest hit in a tree, such as [`bvh_intersect`].
pub type Search = fn(&Node, Vec3, Vec3) -> Option<FaceHit>;

/// A mesh as one shape for the ray tracers, flat and without uv. There is none if [`build`] gives no tree.
pub fn shape(mesh: &Mesh, split: Split, search: Search) -> Option<Shape> {
    let triangles: Vec<_> = mesh.corners().map(|corners| corners.map(|vertex| vertex.position)).collect();
    let root = build(&triangles, split)?;
    Some(Box::new(move |o, d| {
        let FaceHit { t, index } = search(&root, o, d)?;
        let [a, b, c] = triangles[index];
        Some(Hit { t, position: o + t * d, normal: (b - a).cross(&(c - a)).normalize(), uv: Vec2::zeros() })
    }))
}
