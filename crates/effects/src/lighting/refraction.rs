//! Screen-space refraction: glass looks up what lies behind it in a picture of the scene without it.
//!
//! The refracted ray is followed for the material's thickness, and its end is projected onto that picture.
//! A coarser mipmap level stands for the blur of rough glass.

use raster::{Wide, brdf::fresnel, prelude::*};

use crate::surface::{SurfaceLayers, Surfaces, View};

/// How much of the picture's height the roughest glass blurs together.
const WIDEST_BLUR: f32 = 0.2;

/// The scene behind the nearest glass, in linear light.
pub(crate) struct OpaqueFrame(Texture<Rgb>);

impl OpaqueFrame {
    pub fn new(image: Image<Rgb>) -> Self {
        Self(Texture::new(image).wrapped(Wrap::Clamp))
    }

    /// The light that reaches the `surfaces` from behind.
    pub fn behind(&self, view: &View, surfaces: &Surfaces, layers: &SurfaceLayers) -> Wide<Rgb> {
        let (points, values) = (&surfaces.points, &layers.values);
        let uvs = lanes!(|i| {
            let (position, normal) = (points.position.get(i), points.normal.get(i));
            let inwards = fresnel::refract(unit(view.towards_eye(position)), normal, values.ior.get(i));
            let exit = position + inwards.unwrap_or(-normal) * values.thickness.get(i);
            let clip = apply(&view.world_to_clip, exit);
            vec2(clip.x, clip.y) * (0.5 / clip.w) + vec2(0.5, 0.5)
        });
        // Facets bend light the less, the nearer the index of refraction is to 1.
        let roughness = surfaces.material.roughness;
        let blur = roughness * roughness * ((values.ior - 1.0) * 2.0).clamp(0.0, 1.0) * WIDEST_BLUR;
        let (width, height) = (self.0.width() as f32, self.0.height() as f32);
        // A blur of under half a pixel would not show.
        if blur.largest() * height < 0.5 {
            return self.0.bilinear(uvs);
        }
        let levels = lanes!(|i| fast::log2(fast::max(0.5 * blur.get(i) * height, 1.0)));
        // Four lookups in a rotated grid hide the squares of a coarse level.
        let mut sum = Wide::splat(Rgb::BLACK);
        for (x, y) in [(-0.125, 0.375), (0.375, 0.125), (0.125, -0.375), (-0.375, -0.125)] {
            sum += self.0.trilinear(uvs + Wide::vec2(blur * (x * height / width), blur * y), levels) * 0.25;
        }
        sum
    }
}
