//! Bump mapping: shade with the normal that the surface would have if a height map `h(u, v)` raised it.
//!
//! In tangent space the surface is flat, and its normal is (0, 0, 1). A slope leans that back, to (−dU, −dV, 1).
//! The TBN matrix, whose columns are the tangent `t`, the bitangent `b` and the normal `n`, takes it to the world:
//! ```text
//! dU = h(u + Δu, v) − h(u, v)      dV = h(u, v + Δv) − h(u, v)      n′ = TBN (−dU, −dV, 1) = n − dU t − dV b
//! ```

use crate::{Fragment, Rgb, Vertex, inline, math::*, shader};

/// Bump mapping: `shade(position, normal)` with the unit normal leaned by `relief`.
pub fn bump<H, T>(
    relief: Relief<H, T>,
    shade: impl Fn(Vec3, Vec3) -> Rgb,
) -> impl Fn(&Fragment<Vertex>) -> Rgb
where
    H: Fn(Vec2) -> f32,
    T: Fn(&Fragment<Vertex>, Vec3) -> [Vec3; 2],
{
    shader(inline!(move |f: &Fragment<Vertex>| {
        let (_, normal) = relief.apply(f);
        shade(f.position, unit(normal))
    }))
}

/// Fine shape that a height map gives to a surface.
#[derive(Clone, Copy, Debug)]
pub struct Relief<H, T> {
    height: H,
    step: Vec2,
    tangents: T,
}

/// The relief of `height(uv)`, which is in the same units as positions, with tangents from the mesh's uv.
/// Slopes are measured over `step` in u and in v: one texel.
pub fn relief<H: Fn(Vec2) -> f32>(
    height: H,
    step: Vec2,
) -> Relief<H, impl Fn(&Fragment<Vertex>, Vec3) -> [Vec3; 2] + Copy> {
    Relief::with_tangents(
        height,
        step,
        inline!(move |f, normal| {
            let [along_u, along_v] = tangents_from_uv(f, normal);
            [along_u / step.x, along_v / step.y]
        }),
    )
}

/// The gradients of u and of v over the surface: each points the way its coordinate grows, perpendicular to
/// the unit `normal`, and its length is the growth per unit of distance. Both are zero where the mesh has no uv.
#[inline(always)]
pub fn tangents_from_uv(f: &Fragment<Vertex>, normal: Vec3) -> [Vec3; 2] {
    let (a, b, c) = (f.corner(0), f.corner(1), f.corner(2));
    let (to_b, to_c) = (b.position - a.position, c.position - a.position);
    // A gradient g must satisfy g · to_b = Δ(b), g · to_c = Δ(c) and g · normal = 0. By Cramer's rule:
    let (across_c, across_b) = (to_c.cross(&normal), normal.cross(&to_b));
    let volume = to_b.dot(&across_c);
    let scale = if volume.abs() > f32::MIN_POSITIVE { 1.0 / volume } else { 0.0 };
    let (at_b, at_c) = ((b.uv - a.uv) * scale, (c.uv - a.uv) * scale);
    [across_c * at_b.x + across_b * at_c.x, across_c * at_b.y + across_b * at_c.y]
}

impl<H: Fn(Vec2) -> f32, T: Fn(&Fragment<Vertex>, Vec3) -> [Vec3; 2]> Relief<H, T> {
    /// Like [`relief`], with tangents of your own: from a fragment and its unit normal, the vectors `t` and
    /// `b` by which a rise of 1 over the step in u, and in v, leans the normal back.
    pub fn with_tangents(height: H, step: Vec2, tangents: T) -> Self {
        Self { height, step, tangents }
    }

    /// The point raised by the height, `p + h n`, and the normal there, which is not of length 1.
    #[inline(always)]
    pub fn apply(&self, f: &Fragment<Vertex>) -> (Vec3, Vec3) {
        let (h, n) = (&self.height, unit(f.normal));
        let [t, b] = (self.tangents)(f, n);
        let here = h(f.uv);
        let du = h(f.uv + vec2(self.step.x, 0.0)) - here;
        let dv = h(f.uv + vec2(0.0, self.step.y)) - here;
        (f.position + n * here, n - t * du - b * dv)
    }
}
