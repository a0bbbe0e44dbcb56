//! Assignment 0, homogeneous coordinates. The lesson is `docs/assignments/0-transform.md`.
//!
//! - Marks: `cargo run --example check -- task0`
//! - Your picture: `cargo run --example task0 -- --mine`

use raster::math::*;

/// The matrix that turns the plane counter-clockwise about the origin by `degrees`, and then moves it
/// by `offset`. It multiplies a point written as the column `(x, y, 1)`.
///
/// `Mat3::new` takes nine numbers, row by row. `f32` has `to_radians`, `sin` and `cos`.
pub fn turn_then_move(degrees: f32, offset: Vec2) -> Mat3 {
    todo!("turn_then_move")
}
