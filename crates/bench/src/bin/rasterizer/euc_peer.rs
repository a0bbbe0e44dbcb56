//! The same frame in euc, the best known Rust software rasterizer. It has one thread and does not clip.

use euc::{Interpolate, Pipeline, buffer::Buffer2d, rasterizer};
use raster::{Result, prelude::*};

use crate::scene::{LIGHTING, Scene, Settings, median};

#[derive(Clone)]
struct Varyings(Vertex);

impl Interpolate for Varyings {
    fn lerp2(a: Self, b: Self, x: f32, y: f32) -> Self {
        Self::lerp3(a.clone(), b, a, x, y, 0.0)
    }

    fn lerp3(Self(a): Self, Self(b): Self, Self(c): Self, x: f32, y: f32, z: f32) -> Self {
        Self(Vertex {
            position: a.position * x + b.position * y + c.position * z,
            normal: a.normal * x + b.normal * y + c.normal * z,
            uv: a.uv * x + b.uv * y + c.uv * z,
        })
    }
}

struct Shaders<'a, Place>(Place, &'a Scene, Filter);

impl<Place: Fn(&Vertex) -> (Vec4, Vertex)> Pipeline for Shaders<'_, Place> {
    type Vertex = Vertex;
    type VsOut = Varyings;
    type Pixel = u32;

    fn vert(&self, vertex: &Vertex) -> ([f32; 4], Varyings) {
        let (position, varyings) = self.0(vertex);
        (position.into(), Varyings(varyings))
    }

    fn frag(&self, Varyings(v): &Varyings) -> u32 {
        let albedo = if self.2 == Filter::Nearest {
            self.1.albedo.nearest(v.uv)
        } else {
            self.1.albedo.bilinear(v.uv)
        };
        Encoding::Linear.pack(LIGHTING.shade(albedo.rgb, v.position, v.normal))
    }
}

/// The median milliseconds of three frames.
pub fn time(scene: &Scene, settings: Settings) -> Result<f64> {
    use euc::Target;
    let corners: Vec<Vertex> = scene.meshes[0].corners().flatten().copied().collect();
    let (mut colors, mut depths) =
        (Buffer2d::new(settings.size.into(), 0), Buffer2d::new(settings.size.into(), 1.0));
    median(3, |frame| {
        colors.clear(0);
        depths.clear(1.0);
        let shaders = Shaders(settings.vertex_stage(frame)?, scene, settings.filter);
        shaders.draw::<rasterizer::Triangles<_, rasterizer::BackfaceCullingDisabled>, _>(
            &corners,
            &mut colors,
            Some(&mut depths),
        );
        std::hint::black_box(&colors);
        Ok(())
    })
}
