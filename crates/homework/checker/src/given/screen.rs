//! Assignment 2's triangles.

use raster::{Rgb, math::*};

/// A triangle of one colour, after projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScreenTriangle {
    /// In pixels from the image's top left corner.
    pub corners: [Vec2; 3],
    /// The depth of each corner. Smaller is nearer.
    pub depths: Vec3,
    /// Its colour.
    pub color: Rgb,
}

impl ScreenTriangle {
    /// The depth at `point`. Depth after projection changes evenly across the screen.
    pub fn depth_at(&self, point: Vec2) -> f32 {
        crate::marking::task3::barycentric(point, self.corners).dot(&self.depths)
    }
}
