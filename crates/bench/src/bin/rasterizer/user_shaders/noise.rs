//! Marble, from five octaves of value noise: small helper functions and many cheap operations.

use raster::prelude::*;

/// A hash that needs no sine.
#[cfg_attr(feature = "inlined", inline(always))]
fn hash(cell: Wide<Vec2>) -> Wide<f32> {
    let p = (cell * 0.1031).fract_gl();
    let p = p.add_scalar(p.dot(&p.add_scalar(33.33)));
    ((p.x + p.y) * p.x).fract_gl()
}

#[cfg_attr(feature = "inlined", inline(always))]
fn noise(point: Wide<Vec2>) -> Wide<f32> {
    let cell = point.floor();
    let t = (point - cell).smoothstep(0.0, 1.0);
    let below = hash(cell).lerp(hash(cell + vec2(1.0, 0.0)), t.x);
    let above = hash(cell + vec2(0.0, 1.0)).lerp(hash(cell + vec2(1.0, 1.0)), t.x);
    below.lerp(above, t.y)
}

#[cfg_attr(feature = "inlined", inline(always))]
pub fn shade(f: &Batch<Vertex>) -> Wide<Rgb> {
    let mut turbulence = Wide::splat(0.0);
    for k in [1.0, 2.0, 4.0, 8.0, 16.0] {
        turbulence += noise(f.uv * (6.0 * k)) * (1.0 / k);
    }
    let veins = 0.5 + 0.5 * (f.uv.x * 20.0 + 4.0 * turbulence).sin();
    let light = f.normal.normalize().dot(&vec3(0.48, 0.6, 0.64)).max(0.0);
    Wide::splat(Rgb::new(0.2, 0.25, 0.3)).lerp(Rgb::new(0.95, 0.9, 0.85), veins) * (0.2 + 0.8 * light)
}
