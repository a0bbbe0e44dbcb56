//! Assignment 2, triangles and the depth buffer. The lesson is `docs/assignments/2-depth-buffer.md`.
//!
//! - Marks: `cargo run --example check -- task2`
//! - Your picture: `cargo run --example task2 -- --mine`
//!
//! Positions are in pixels from the top left corner, so pixel `(x, y)` is the square from `(x, y)` to
//! `(x + 1, y + 1)`. Read or write it as `image[(x, y)]`, with `x < image.width()` and `y < image.height()`.

use raster::{Image, Rgb, math::*};

use crate::given::screen::*;

/// Whether `point` is inside the triangle, whose corners may run either way round.
/// Exactly on an edge, either answer is right.
pub fn inside_triangle(point: Vec2, corners: [Vec2; 3]) -> bool {
    todo!("inside_triangle")
}

/// Draws one triangle, which may reach past the image's sides.
///
/// A pixel is covered if its centre is inside `triangle.corners`. If `triangle.depth_at(centre)` is also
/// less than what `depths` holds there, the pixel takes `triangle.color` and that depth.
/// `depths` is infinite wherever nothing has been drawn yet.
pub fn rasterize_triangle(triangle: &ScreenTriangle, image: &mut Image<Rgb>, depths: &mut Image<f32>) {
    todo!("rasterize_triangle")
}

/// Bonus: draws all the `triangles` on a black `image`, with 2x2 supersampling.
///
/// Each pixel has four samples, 0.25 and 0.75 of the way across and down it. Each sample shows the nearest
/// triangle there, or black, and the pixel is their mean. `vec![value; count]` makes a buffer of your own.
///
/// Your picture: `cargo run --example task2 -- --mine --aa ssaa2x2`
pub fn supersample(triangles: &[ScreenTriangle], image: &mut Image<Rgb>) {
    todo!("supersample")
}
