//! Parallax occlusion mapping: a loop whose length depends on the texture, and dependent lookups.

use raster::{prelude::*, texture::Linear8};

const LAYERS: usize = 16;

#[cfg_attr(feature = "inlined", inline(always))]
pub fn shade(f: &Batch<Vertex>, texture: &Texture<Linear8>) -> Wide<Rgb> {
    let (n, v) = (f.normal.normalize(), (-f.position).normalize());
    let t = n.cross(&vec3(0.1, 0.9, 0.2)).normalize();
    let step = Wide::vec2(v.dot(&t), v.dot(&n.cross(&t))) * (0.02 / LAYERS as f32) / (v.dot(&n).abs() + 0.3);
    let (mut uv, mut depth) = (f.uv, Wide::splat(0.0));
    for _ in 0..LAYERS {
        // The last step is shortened, so that the point moves smoothly with the view.
        let ahead = ((texture.bilinear(uv).rgb.g - depth) * LAYERS as f32).clamp(0.0, 1.0);
        if !ahead.gt(0.0).any() {
            break;
        }
        uv -= step * ahead;
        depth += ahead * (1.0 / LAYERS as f32);
    }
    texture.bilinear(uv).rgb * (0.2 + 0.8 * n.dot(&vec3(0.48, 0.6, 0.64)).max(0.0))
}
