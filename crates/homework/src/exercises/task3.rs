//! Assignment 3, interpolation and shading. The lesson is `docs/assignments/3-shading.md`.
//!
//! - Marks: `cargo run --example check -- task3`
//! - Your picture: `cargo run --example task3 -- --mine normal`, once the first two functions are written;
//!   then `phong`, `texture`, `bump` and `displacement`
//!
//! A shader's `point` has a view-space `position`, a unit `normal` and a `uv`. Colours run from 0 to 1, and
//! multiply channel by channel. The constants and helpers are in `../../framework/src/given.rs`.

use raster::{Image, Rgb, Vertex, math::*};

use crate::given::shading::*;

/// The barycentric coordinates `(α, β, γ)`, which sum to 1 and for which
/// `point = α·corners[0] + β·corners[1] + γ·corners[2]`.
///
/// The corners may run either way round. Outside the triangle, some coordinate is negative.
pub fn barycentric(point: Vec2, corners: [Vec2; 3]) -> Vec3 {
    todo!("barycentric")
}

/// The perspective-correct blend of the three corners' `values`.
///
/// `weights` are barycentric coordinates on the screen, and `w` holds each corner's clip-space `w`, which is
/// its distance in front of the eye. What changes evenly across the screen is not `value` but `value / w`.
pub fn interpolate(weights: Vec3, w: Vec3, values: [Vec3; 3]) -> Vec3 {
    todo!("interpolate")
}

/// The Blinn-Phong colour of a surface whose diffuse colour is `kd`, seen from `EYE`.
///
/// For each of `LIGHTS`, with `l` and `v` the unit vectors from the point to the light and to the eye,
/// `h` the unit vector half way between them, and `r` the distance to the light, add
/// ```text
/// KA · AMBIENT + (intensity / r²) · (kd · max(0, n·l) + KS · max(0, n·h)^SHININESS)
/// ```
/// Adding the ambient term only once is right too.
pub fn phong_shader(point: &Vertex, kd: Rgb) -> Rgb {
    todo!("phong_shader")
}

/// As [`phong_shader`], with `kd` looked up by `nearest(texture, uv)`.
pub fn texture_shader(point: &Vertex, texture: &Image<Rgb>) -> Rgb {
    todo!("texture_shader")
}

/// The normal after bump mapping, shown as a colour by `Rgb::from(normal)`.
///
/// With `n = (x, y, z)`, `H(u, v) = height(map, vec2(u, v))` and `map` being `W` by `R` texels:
/// ```text
/// s = √(x² + z²)     t = (x·y / s, s, z·y / s)     b = n × t     (neither is normalised)
/// dU = KH · KN · (H(u + 1/W, v) − H(u, v))         dV = KH · KN · (H(u, v + 1/R) − H(u, v))
/// normal = unit(n − dU · t − dV · b)
/// ```
pub fn bump_shader(point: &Vertex, map: &Image<Rgb>) -> Rgb {
    todo!("bump_shader")
}

/// As [`phong_shader`] with the normal of [`bump_shader`], at the point raised along its **old** normal:
/// `position + KN · H(u, v) · n`.
pub fn displacement_shader(point: &Vertex, kd: Rgb, map: &Image<Rgb>) -> Rgb {
    todo!("displacement_shader")
}

/// Bonus: a blend of the four texels whose centres surround `uv`.
///
/// `(0, 0)` is the texture's bottom left corner and `(1, 1)` its top right, but row 0 of the image is on top.
/// `uv` may be a little outside that square. Past the edges, either clamp or wrap.
///
/// Your picture: `cargo run --example task3 -- --mine texture --filter bilinear`
pub fn bilinear(texture: &Image<Rgb>, uv: Vec2) -> Rgb {
    todo!("bilinear")
}
