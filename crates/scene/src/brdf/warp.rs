//! Maps from uniform points `u` of the unit square to discs and directions.

use std::f32::consts::{FRAC_PI_4, TAU};

use crate::{fast, math::*};

/// The point of the unit circle `turns` of the way round.
#[inline(always)]
pub fn circle(turns: f32) -> Vec2 {
    vec2(fast::cos(TAU * turns), fast::sin(TAU * turns))
}

/// A uniform point of the unit disc. Squares about the centre become circles (Shirley and Chiu),
/// so well-spread points stay well spread.
#[inline(always)]
pub fn disc(u: Vec2) -> Vec2 {
    let (x, y) = (2.0 * u.x - 1.0, 2.0 * u.y - 1.0);
    let wide = x.abs() > y.abs();
    let (radius, along) = if wide { (x, y) } else { (y, x) };
    let angle = FRAC_PI_4 * fast::clamp(along / radius, -1.0, 1.0);
    // Within 45 degrees Taylor's series is short.
    let sin = angle * fast::polynomial(angle * angle, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0]);
    let cos = fast::polynomial(angle * angle, [1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40320.0]);
    (if wide { vec2(cos, sin) } else { vec2(sin, cos) }) * radius
}

/// A direction above the xy plane with pdf `z / π`: a point of the disc, lifted to the hemisphere.
#[inline(always)]
pub fn cosine_hemisphere(u: Vec2) -> Vec3 {
    let p = disc(u);
    vec3(p.x, p.y, fast::max(1.0 - p.dot(&p), 0.0).sqrt())
}

/// A uniform direction in the cap round +z that reaches down to `z = 1 − height`.
/// Its pdf is `1 / (2π height)`; a height of 2 is the whole sphere.
#[inline(always)]
pub fn cap(u: Vec2, height: f32) -> Vec3 {
    let p = disc(u);
    let drop = p.dot(&p) * height;
    let spread = fast::max(height * (2.0 - drop), 0.0).sqrt();
    vec3(p.x * spread, p.y * spread, 1.0 - drop)
}

/// A direction above the xy plane with pdf `(n + 1) zⁿ / 2π`, for the exponent `n`.
#[inline(always)]
pub(super) fn cosine_power(u: Vec2, exponent: f32) -> Vec3 {
    // z² = e^−a. A narrow lobe needs 1 − z² from the series, or rounding would swallow it.
    let a = fast::max(-2.0 * fast::ln(1.0 - u.x) / (exponent + 1.0), 0.0);
    let sin2 = if a < 0.05 { a * (1.0 - a * (0.5 - a / 6.0)) } else { 1.0 - fast::exp(-a) };
    let p = circle(u.y) * sin2.sqrt();
    vec3(p.x, p.y, (1.0 - sin2).sqrt())
}

/// The normal of a facet whose slopes along x and y are Gaussian, each with variance `width² / 2`.
#[inline(always)]
pub(super) fn gaussian_slopes(u: Vec2, widths: Vec2) -> Vec3 {
    let slope = circle(u.y).component_mul(&widths) * fast::max(-fast::ln(1.0 - u.x), 0.0).sqrt();
    unit(vec3(slope.x, slope.y, 1.0))
}

/// Uses the uniform `u` to decide an event of probability `probability`, and stretches what is left of it
/// back over `0..1`, so that it can be used again.
#[inline(always)]
pub fn choose(u: f32, probability: f32) -> (bool, f32) {
    let happens = u < probability;
    let rest = if happens { u / probability } else { (u - probability) / (1.0 - probability) };
    (happens, fast::min(rest, 1.0 - f32::EPSILON / 2.0))
}
