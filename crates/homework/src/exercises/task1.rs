//! Assignment 1, rotation and projection. The lesson is `docs/assignments/1-projection.md`.
//!
//! - Marks: `cargo run --example check -- task1`
//! - Your picture: `cargo run --example task1 -- --mine`
//!
//! Vectors are columns, so `a * b` applies `b` first. `Mat4::new` takes sixteen numbers, row by row.

use raster::math::*;

/// The matrix that turns space about the z axis by `degrees`: a quarter turn takes +x to +y.
pub fn model_matrix(degrees: f32) -> Mat4 {
    todo!("model_matrix")
}

/// The perspective projection for an eye at the origin that looks along −z, with +y upwards.
///
/// After the division by `w`, what the eye sees must fill the cube from −1 to 1, with +x to the right and
/// +y at the top. `fov_degrees` is the whole angle from bottom to top, and `aspect` is width over height.
///
/// Take `near` and `far` either as distances (0.1 and 50) or, as the lecture does, as z coordinates
/// (−0.1 and −50), and send the near plane to either end of the cube. The checker finds out which you chose.
pub fn projection_matrix(fov_degrees: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    todo!("projection_matrix")
}

/// Bonus: the matrix that turns space by `degrees` about a line through the origin, counter-clockwise when
/// `axis` points at you. `axis` may have any length but zero.
///
/// Your picture: `cargo run --example task1 -- --mine --axis 1,1,1 --angle 20`
pub fn axis_rotation(axis: Vec3, degrees: f32) -> Mat4 {
    todo!("axis_rotation")
}
