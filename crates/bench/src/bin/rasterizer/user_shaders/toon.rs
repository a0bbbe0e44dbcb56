//! Bands of light, a hard highlight and an inked outline: comparisons, `select`, and a captured `Option`.

use raster::{prelude::*, texture::Linear8};

#[cfg_attr(feature = "inlined", inline(always))]
pub fn shade(f: &Batch<Vertex>, paint: Option<&Texture<Linear8>>) -> Wide<Rgb> {
    let (n, v, l) = (f.normal.normalize(), (-f.position).normalize(), vec3(0.48, 0.6, 0.64));
    let color = match paint {
        Some(texture) => texture.bilinear(f.uv).rgb,
        None => Wide::splat(Rgb::new(0.9, 0.5, 0.2)),
    };
    let bands = (n.dot(&l).max(0.0) * 4.0).ceil() * 0.2 + 0.2;
    let shines = n.dot(&(v + l).normalize()).max(0.0).powf(60.0).gt(0.5);
    let lit = shines.select(Rgb::WHITE, color * bands);
    n.dot(&v).abs().lt(0.25).select(Rgb::BLACK, lit)
}
