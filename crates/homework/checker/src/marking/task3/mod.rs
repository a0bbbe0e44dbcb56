//! Marking assignment 3: interpolation and filtering here, and the shaders beside it.

mod shaders;

use raster::prelude::*;

use super::*;
use crate::given::shading::nearest;

/// Bilinear filtering that clamps, for texels whose values are `center` from their corners, by the `shares` of the
/// texels to the right and below.
fn blend(texture: &Image<Rgb>, uv: Vec2, center: f32, shares: fn(Vec2) -> Vec2) -> Rgb {
    let place = vec2(uv.x * texture.width() as f32 - center, (1.0 - uv.y) * texture.height() as f32 - center);
    let corner = place.map(f32::floor);
    let (x, y, share) = (corner.x as i32, corner.y as i32, shares(place - corner));
    let row = |y| texture.clamped(x, y).lerp(texture.clamped(x.saturating_add(1), y), share.x);
    row(y).lerp(row(y.saturating_add(1)), share.y)
}

/// A texture that is not square, whose texels all differ.
fn texture() -> Image<Rgb> {
    let reds = [0.0, 0.1, 0.3, 0.2, 0.2, 0.4, 0.1, 0.5, 0.5, 0.3, 0.6, 0.0];
    let texels = reds
        .iter()
        .zip(0u8..)
        .map(|(&red, i)| Rgb::new(red, f32::from(i % 4) / 10.0, f32::from(i / 4) / 10.0));
    Image::from_pixels(4, 3, texels.collect()).expect("twelve texels are 4x3")
}

fn with_texture(input: String) -> String {
    let texels = Outcome::grid(4, texture().pixels().iter().map(|&texel| texel.into()).collect());
    format!("{input}, and this 4x3 image:\n{}", texels.text)
}

fn barycentric_cases() -> Vec<Case> {
    let [a, b, c] = [vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(0.0, 4.0)];
    let points = [a, b, vec2(1.0, 2.0), vec2(1.0, 0.5), vec2(4.0, 4.0), vec2(-1.0, 2.0)];
    let simple = [[a, b, c], [a, c, b]].into_iter().flat_map(|corners| points.map(|point| (point, corners)));
    let slanted = [vec2(310.0, 120.5), vec2(390.25, 150.0), vec2(335.0, 201.0)];
    let others = [vec2(340.5, 160.5), vec2(300.5, 190.5)].map(|point| (point, slanted));
    simple.chain(others).map(|(point, corners)| call!(barycentric(point, corners))).collect()
}

fn interpolate_cases() -> Vec<Case> {
    let ramp = [Vec3::zeros(), vec3(1.0, 1.0, 1.0), Vec3::zeros()];
    let mixed = [vec3(1.0, 2.0, 3.0), vec3(-4.0, 0.0, 5.0), vec3(7.0, -1.0, 0.5)];
    let inputs = [
        (vec3(0.5, 0.5, 0.0), vec3(1.0, 1.0, 1.0), ramp),
        (vec3(0.5, 0.5, 0.0), vec3(1.0, 3.0, 1.0), ramp),
        (vec3(0.2, 0.3, 0.5), vec3(2.0, 2.0, 2.0), mixed),
        (vec3(0.2, 0.3, 0.5), vec3(2.0, 9.0, 0.5), mixed),
        (vec3(0.7, 0.1, 0.2), vec3(10.0, 8.0, 12.0), mixed),
    ];
    inputs.map(|(weights, w, values)| call!(interpolate(weights, w, values))).into()
}

fn bilinear_cases() -> Vec<Case> {
    let case = |uv: Vec2| Case::new(with_texture(inputs!(uv)), move |a| (a.bilinear)(&texture(), uv).into());
    let inside = [vec2(0.375, 0.5), vec2(0.5, 0.5), vec2(0.45, 0.7), vec2(0.8, 0.25), vec2(0.2, 0.4)];
    let edges = [
        vec2(1.0, 0.5),
        vec2(0.05, 0.5),
        vec2(0.375, 0.0),
        vec2(0.375, 1.0),
        vec2(-0.05, 0.5),
        vec2(0.375, 1.05),
    ];
    let past = "One of the four texels is past the edge. `texture.clamped(x, y)` takes any two `i32`s.";
    inside.map(case).into_iter().chain(edges.map(|uv| case(uv).note(past))).collect()
}

pub fn exercises(list: &mut Vec<Exercise>) {
    exercise!(list, barycentric, barycentric_cases)
        .mistake("weights-out-of-order", |p, c| barycentric(p, c).zxy())
        .mistake("weights-out-of-order", |p, c| barycentric(p, c).yzx())
        .mistake("weights-out-of-order", |p, c| barycentric(p, c).xzy())
        .hint("α, β and γ are in the wrong order. Each is the area of the triangle opposite its corner.")
        .mistake("unsigned-areas", |p, c| barycentric(p, c).abs())
        .hint("The areas have lost their signs. Outside the triangle, a coordinate is negative.")
        .mistake("not-divided-by-area", |p, c| barycentric(p, c) * (c[1] - c[0]).perp(&(c[2] - c[0])))
        .hint("α, β and γ do not sum to 1. Divide the three areas by their sum.");
    exercise!(list, interpolate, interpolate_cases)
        .mistake("affine-interpolation", |weights, _, values| interpolate(weights, Vec3::repeat(1.0), values))
        .hint("There is no perspective correction. Divide α, β and γ by their w, then by their new sum.")
        .mistake("not-renormalised", |weights, w, values| {
            interpolate(weights, w, values) * weights.component_div(&w).sum()
        })
        .hint("After the division by w, the weights no longer sum to 1. Divide by their sum.")
        .mistake("multiplied-by-w", |weights, w, values| interpolate(weights, w.map(f32::recip), values))
        .hint("The weights are multiplied by w. Far corners count for less: divide.");
    shaders::exercises(list);
    exercise!(list, bilinear, bilinear_cases)
        .bonus()
        .also_right(|t, uv| blend(t, uv, 0.5, |s| s))
        .mistake("texel-corners", |t, uv| blend(t, uv, 0.0, |s| s))
        .mistake("texel-corners", |t, uv| {
            bilinear(t, uv + vec2(0.5 / t.width() as f32, 0.5 / t.height() as f32))
        })
        .hint("It is half a texel off. Texel i has its centre at i + 0.5: subtract 0.5, then round down.")
        .mistake("upside-down", |t, uv| bilinear(t, vec2(uv.x, 1.0 - uv.y)))
        .hint("The texture is upside down. Row 0 is on top, where v = 1.")
        .mistake("not-blended", nearest)
        .hint("One texel is returned as it is. Blend along u twice, and then along v.")
        .mistake("weights-reversed", |t, uv| blend(t, uv, 0.5, |s| s.map(|s| 1.0 - s)))
        .hint("The nearer texel gets the smaller weight. At fraction s, blend (1 − s) · a + s · b.");
}
