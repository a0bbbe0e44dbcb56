//! Bounding volume hierarchies: trees of axis-aligned bounding boxes (AABBs) that let a ray skip nearly everything in a scene.
//!
//! Each node holds the AABBs of up to eight children, which a ray tests at once with SIMD.
//! [`TriangleBvh`] also tests the eight triangles of a leaf at once; [`ShapeBvh`] holds any shapes.
//!
//! ```
//! use raster_scene::prelude::*;
//! use raster_trace::{Ray, bvh::{Split, TriangleBvh}};
//!
//! let bvh = TriangleBvh::of_mesh(&Mesh::cube(), Split::Sah);
//! assert_eq!(bvh.intersect(&Ray::new(vec3(0.0, 0.0, 5.0), -Vec3::z())).unwrap().t, 4.0);
//! ```

mod brute_force;
mod build;
mod interleaved;
mod leaf;
mod node;
mod order;
mod packet;
mod shapes;
mod split;
mod traverse;
mod triangles;

pub use self::{
    shapes::ShapeBvh,
    split::Split,
    triangles::{TriangleBvh, Work},
};
