//! Texture mapping: Blinn-Phong, with the diffuse colour `k_d` looked up for each fragment.

use super::Lighting;
use crate::{Fragment, Rgb, Vertex, inline, shader};

/// A surface whose colour is `albedo` of each fragment, such as `|f| f.sample(&texture, |v| v.uv).rgb`.
pub fn textured<const N: usize>(
    albedo: impl Fn(&Fragment<Vertex>) -> Rgb,
    lighting: Lighting<N>,
) -> impl Fn(&Fragment<Vertex>) -> Rgb {
    shader(inline!(move |f: &Fragment<Vertex>| {
        let kd = albedo(f);
        lighting.shade(kd, f.position, f.normal)
    }))
}
