//! Assignment 4, Bézier curves. The lesson is `docs/assignments/4-bezier.md`.
//!
//! - Marks: `cargo run --example check -- task4`
//! - Your picture: `cargo run --example task4 -- --mine`. Yours is green and the library's red, so it is
//!   yellow where they agree.
//!
//! Positions are in pixels from the top left corner, so the centre of `ink[(x, y)]` is `(x + 0.5, y + 0.5)`.

use raster::{Image, math::*};

/// The point at `t`, from 0 to 1, of the Bézier curve with these `controls`. There may be any number but none.
pub fn de_casteljau(controls: &[Vec2], t: f32) -> Vec2 {
    todo!("de_casteljau")
}

/// Sets `ink`, which starts at 0, to 1 in the pixels that the curve passes through, leaving no gaps.
/// The curve may leave the image.
pub fn draw_curve(controls: &[Vec2], ink: &mut Image<f32>) {
    todo!("draw_curve")
}

/// Bonus: draws the curve without jagged edges. The nearer a pixel's centre is to the curve, the more ink it
/// gets: up to 1 on the curve, and none from 3 pixels away at the latest. How it fades is your choice.
///
/// Your picture: `cargo run --example task4 -- --mine --antialias`
pub fn draw_smooth_curve(controls: &[Vec2], ink: &mut Image<f32>) {
    todo!("draw_smooth_curve")
}
