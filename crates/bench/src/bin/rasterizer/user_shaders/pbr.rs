//! Cook-Torrance with GGX under four lights: a struct of wide values, with methods.

use std::f32::consts::PI;

use raster::{prelude::*, texture::Linear8};

const LIGHTS: [Vec3; 4] =
    [vec3(20.0, 20.0, 20.0), vec3(-20.0, 20.0, 0.0), vec3(0.0, -20.0, 10.0), vec3(5.0, 0.0, 20.0)];

struct Surface {
    n: Wide<Vec3>,
    v: Wide<Vec3>,
    diffuse: Wide<Rgb>,
    f0: Wide<Rgb>,
    alpha: Wide<f32>,
}

impl Surface {
    #[cfg_attr(feature = "inlined", inline(always))]
    fn ndf(&self, n_h: Wide<f32>) -> Wide<f32> {
        let alpha2 = self.alpha * self.alpha;
        alpha2 / (PI * (n_h * n_h * (alpha2 - 1.0) + 1.0).powi(2))
    }

    /// Schlick's approximation of Smith's masking, over the cosine.
    #[cfg_attr(feature = "inlined", inline(always))]
    fn visibility(&self, cosine: Wide<f32>) -> Wide<f32> {
        let k = 0.5 * self.alpha;
        0.5 / (cosine * (1.0 - k) + k)
    }

    #[cfg_attr(feature = "inlined", inline(always))]
    fn reflected(&self, l: Wide<Vec3>) -> Wide<Rgb> {
        let h = (l + self.v).normalize();
        let (n_l, n_v) = (self.n.dot(&l).max(0.0), self.n.dot(&self.v).max(0.0));
        let fresnel = self.f0.lerp(Rgb::WHITE, (1.0 - h.dot(&self.v).clamp(0.0, 1.0)).powi(5));
        let specular = self.ndf(self.n.dot(&h).max(0.0)) * self.visibility(n_l) * self.visibility(n_v);
        (self.diffuse + fresnel * specular) * n_l
    }
}

#[cfg_attr(feature = "inlined", inline(always))]
pub fn shade(f: &Batch<Vertex>, texture: &Texture<Linear8>) -> Wide<Rgb> {
    let color = texture.bilinear(f.uv).rgb;
    let (metallic, roughness) = (color.b, 0.3 + 0.5 * color.g);
    let surface = Surface {
        n: f.normal.normalize(),
        v: (-f.position).normalize(),
        diffuse: color * ((1.0 - metallic) / PI),
        f0: Wide::splat(Rgb::gray(0.04)).lerp(color, metallic),
        alpha: roughness * roughness,
    };
    let mut light = color * 0.03;
    for position in LIGHTS {
        let offset = position - f.position;
        light += surface.reflected(offset.normalize()) * (1500.0 / offset.norm_squared());
    }
    light / (light + 1.0)
}
