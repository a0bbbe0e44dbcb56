//! Assignment 4: Bézier curves, and how to draw one. Positions are in pixels from the top left corner.

use raster_scene::{Image, math::*};

/// The point at `t`, from 0 to 1, of the curve with one or more control points, by de Casteljau's algorithm.
///
/// Replace each side of the control polygon by the point `t` of the way along it. That leaves one point fewer;
/// repeat until one is left.
/// ```text
/// bᵢ ← (1 − t) bᵢ + t bᵢ₊₁
/// ```
pub fn de_casteljau(controls: &[Vec2], t: f32) -> Vec2 {
    let mut b = controls.to_vec();
    for sides in (1..b.len()).rev() {
        for i in 0..sides {
            b[i] = (1.0 - t) * b[i] + t * b[i + 1];
        }
    }
    b[0]
}

/// The same point in the Bernstein form.
///
/// Control point `i` reaches the end of de Casteljau's `n` rounds by `C(n, i)` routes. On each it is multiplied
/// `i` times by `t`, and the other times by `1 − t`:
/// ```text
/// b(t) = Σ C(n, i) tⁱ (1 − t)ⁿ⁻ⁱ bᵢ
/// ```
pub fn bernstein(controls: &[Vec2], t: f32) -> Vec2 {
    // The binomial coefficients of a long curve overflow an `f32`.
    let (n, t) = (controls.len() as i32 - 1, f64::from(t));
    let (mut point, mut binomial) = (Vec2::zeros(), 1.0);
    for (i, b) in (0..).zip(controls) {
        point += (binomial * t.powi(i) * (1.0 - t).powi(n - i)) as f32 * b;
        binomial *= f64::from(n - i) / f64::from(i + 1);
    }
    point
}

/// Draws `curve(t)`, for `t` from 0 to 1, into an image of how much ink each pixel has.
///
/// `t` goes in the hand-out's steps of 0.001, cut finer where the curve would move more than half a pixel.
pub fn draw(curve: impl Fn(f32) -> Vec2, pen: Pen, ink: &mut Image<f32>) {
    for step in 0..1000 {
        let t = step as f32 / 1000.0;
        let parts = (2.0 * (curve(t + 0.001) - curve(t)).norm()).ceil().max(1.0);
        for part in 0..parts as usize {
            stamp(curve(t + 0.001 * part as f32 / parts), pen, ink);
        }
    }
    stamp(curve(1.0), pen, ink);
}

/// How much ink, from 0 to 1, a point gives to the pixel with this centre. It reaches at most 5 pixels.
pub type Pen = fn(point: Vec2, center: Vec2) -> f32;

/// Inks only the pixel that holds the point.
pub fn sharp(point: Vec2, center: Vec2) -> f32 {
    f32::from(point.map(f32::floor) == center.map(f32::floor))
}

/// Anti-aliasing: the ink fades with distance, roughly as the share of the pixel that the line covers does.
pub fn smooth(point: Vec2, center: Vec2) -> f32 {
    (1.25 - (center - point).norm()).clamp(0.0, 1.0)
}

/// Inks the pixels round `point`. Each keeps the most that it is given, not the sum, so that the curve is no
/// brighter where it moves slowly and its points crowd.
pub fn stamp(point: Vec2, pen: Pen, ink: &mut Image<f32>) {
    let around = |middle: f32, size: usize| (middle - 5.0) as usize..size.min((middle + 6.0) as usize);
    for y in around(point.y, ink.height()) {
        for x in around(point.x, ink.width()) {
            ink[(x, y)] = ink[(x, y)].max(pen(point, vec2(x as f32 + 0.5, y as f32 + 0.5)));
        }
    }
}
