//! Assignment 5, camera rays and triangles. The lesson is `docs/assignments/5-whitted.md`.
//!
//! - Marks: `cargo run --example check -- task5`
//! - Your picture: `cargo run --example task5 -- --mine`

use raster::math::*;

/// The unit direction from the eye through the centre of pixel `(x, y)`, in a picture of `width` by `height`.
///
/// The eye looks along −z, with +x to the right and +y upwards, and row 0 is on top. `fov_degrees` is the
/// whole angle from the picture's bottom to its top. Pixels are square.
pub fn camera_ray(x: usize, y: usize, width: usize, height: usize, fov_degrees: f32) -> Vec3 {
    todo!("camera_ray")
}

/// Where a ray hits a triangle `[a, b, c]`, from either side: `Some((t, u, v))` with `t > 0` and
/// ```text
/// origin + t · direction = (1 − u − v) · a + u · b + v · c
/// ```
/// or `None` if it misses. `direction` may have any length. Exactly on an edge, either answer is right.
pub fn ray_triangle(origin: Vec3, direction: Vec3, corners: [Vec3; 3]) -> Option<(f32, f32, f32)> {
    todo!("ray_triangle")
}
