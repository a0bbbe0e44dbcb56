//! Assignment 1's wireframe. As on a GPU, a line or a point is widened into a quad and filled as two triangles.

use raster_scene::{Rgb, math::*};

use crate::rasterizer::{Corner, Fragment, Framebuffer, clip};

/// Draws a line `width` pixels wide between two points in clip space. The first two barycentric coordinates
/// of a fragment are the weights of its ends.
///
/// A thin line is widened straight along the axis that it crosses more slowly. It then covers exactly one sample
/// in each column (or row), the one nearest to it, which is the pixel that Bresenham's algorithm picks.
pub fn draw_line(frame: &mut Framebuffer, ends: [Vec4; 2], width: f32, shader: impl Fn(Fragment) -> Rgb) {
    let [a, b, ..] = clip(&ends)[..] else { return };
    let (a, b) = (frame.to_screen(a), frame.to_screen(b));
    let d = (b.position - a.position).xy().try_normalize(0.0).unwrap_or(Vec2::x());
    let across = if width > 1.0 { vec2(-d.y, d.x) } else { Vec2::ith(1 - d.iamax(), 1.0) };
    // Half a pixel past each end, so that joined lines leave no gap.
    fill_quad(frame, [a, b], d / d.amax() / 2.0, across * width / 2.0, shader);
}

/// Draws a square of `size` pixels round a point in clip space.
pub fn draw_point(frame: &mut Framebuffer, point: Vec4, size: f32, shader: impl Fn(Fragment) -> Rgb) {
    let [p] = clip(&[point])[..] else { return };
    fill_quad(frame, [frame.to_screen(p); 2], Vec2::x() * size / 2.0, Vec2::y() * size / 2.0, shader);
}

/// Fills the quad that reaches `along` past the ends `a` and `b`, and `across` to each side of them.
fn fill_quad(
    frame: &mut Framebuffer,
    [a, b]: [Corner; 2],
    along: Vec2,
    across: Vec2,
    shader: impl Fn(Fragment) -> Rgb,
) {
    // The corners stay on the grid that the ends were snapped to.
    let [along, across] = [along, across].map(|step| (step * 256.0).map(f32::trunc) / 256.0);
    let [p, q, r, s] = [(a, across - along), (b, across + along), (b, along - across), (a, -along - across)]
        .map(|(end, step)| Corner { position: end.position + vec4(step.x, step.y, 0.0, 0.0), ..end });
    frame.fill_triangle([p, q, r], &shader);
    frame.fill_triangle([p, r, s], &shader);
}
