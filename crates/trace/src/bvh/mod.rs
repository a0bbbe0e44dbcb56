//! Bounding volume hierarchies: trees of boxes that let a ray skip nearly everything in a scene.
//!
//! Each node holds the boxes of up to eight children, which a ray tests at once with SIMD.
//! [`TriangleBvh`] also tests the eight triangles of a leaf at once; [`ShapeBvh`] holds any shapes.
//!
//! ```
//! use raster_scene::prelude::*;
//! use raster_trace::{Ray, bvh::{Split, TriangleBvh}};
//!
//! let bvh = TriangleBvh::of_mesh(&Mesh::cube(), Split::Sah);
//! assert_eq!(bvh.intersect(&Ray::new(vec3(0.0, 0.0, 5.0), -Vec3::z())).unwrap().t, 4.0);
//! ```

mod build;
mod few;
mod many;
mod shapes;
mod split;
mod traverse;
mod triangles;

use raster_scene::math::Bounds;

pub use self::{shapes::ShapeBvh, split::Split, triangles::TriangleBvh};

/// Children in a node, and triangles in a leaf.
const WIDTH: usize = 8;

/// Marks a child as the number of a leaf rather than of a node.
const LEAF: u32 = 1 << 31;

/// A ray's exit from a box is moved this much later, which is more than rounding can have moved it earlier.
const SLACK: f32 = 1.0 + 8.0 * f32::EPSILON;

/// The boxes of eight children, one to a SIMD lane. Unused lanes hold empty boxes.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Node {
    /// For each axis, the smallest and the largest coordinate.
    planes: [[[f32; WIDTH]; 2]; 3],
    children: [u32; WIDTH],
    used: u32,
}

/// The boxes alone; what the leaves hold is kept by whoever owns the tree. Node 0 is the root.
struct Tree {
    nodes: Vec<Node>,
    bounds: Bounds,
}

/// How much testing some rays took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Ray-box tests.
    pub boxes: u64,
    /// Ray-triangle tests.
    pub triangles: u64,
}

impl std::iter::Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            boxes: a.boxes + b.boxes,
            triangles: a.triangles + b.triangles,
        })
    }
}
