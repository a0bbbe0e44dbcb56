//! A post-process: a 3x3 blur, a vignette, a film curve and gamma, of a picture that fills the screen.

use raster::{prelude::*, texture::Linear8};

pub fn shade(f: &Batch<Vertex>, picture: &Texture<Linear8>) -> Wide<Rgb> {
    let uv = f.pixel().component_mul(&vec2(1.0 / 1920.0, -1.0 / 1080.0)) + Vec2::y();
    let texel = 1.0 / picture.width() as f32;
    let mut blurred = Wide::splat(Rgb::BLACK);
    for y in [-1.0f32, 0.0, 1.0] {
        for x in [-1.0f32, 0.0, 1.0] {
            let weight = (2.0 - x.abs()) * (2.0 - y.abs()) / 16.0;
            blurred += picture.bilinear(uv + vec2(x, y) * texel).rgb * weight;
        }
    }
    let x = blurred * (1.5 - (uv - vec2(0.5, 0.5)).norm().smoothstep(0.2, 0.8));
    (x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14)).powf(1.0 / 2.2)
}
