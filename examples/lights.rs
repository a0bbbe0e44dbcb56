//! A wide shader, written plainly: `cargo run --example lights -- --lights 16`
//!
//! It is the scalar Blinn-Phong shader with `Wide` round its types, and works on 64 fragments at once.

use std::{f32::consts::TAU, path::PathBuf};

use course::{Flags, Stage, asset, viewer::RasterFlags};
use raster::{prelude::*, texture::Linear8};

/// Lights the cow from a ring of lights. In the window, A and D turn it, dragging orbits and the wheel zooms.
#[derive(clap::Parser)]
#[command(name = "lights")]
struct Args {
    /// How many lights there are
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=4096))]
    lights: u16,
    /// A model to draw instead of the cow, which is 2 units long
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The picture to paint it with
    #[arg(long, value_name = "FILE")]
    texture: Option<PathBuf>,
    #[command(flatten)]
    raster: RasterFlags,
}

struct PointLight {
    position: Vec3,
    intensity: Rgb,
}

fn shade(f: &Batch<Vertex>, albedo: &Texture<Linear8>, lights: &[PointLight]) -> Wide<Rgb> {
    let kd = albedo.bilinear(f.uv).rgb;
    let n = f.normal.normalize();
    let v = (vec3(0.0, 0.0, 10.0) - f.position).normalize();
    let mut color = Wide::splat(Rgb::gray(0.1));
    for light in lights {
        color += blinn_phong(light, f.position, n, v, kd);
    }
    color
}

fn blinn_phong(
    light: &PointLight,
    point: Wide<Vec3>,
    n: Wide<Vec3>,
    v: Wide<Vec3>,
    kd: Wide<Rgb>,
) -> Wide<Rgb> {
    let to_light = light.position - point;
    let l = to_light.normalize();
    let h = (l + v).normalize();
    let diffuse = kd * n.dot(&l).max(0.0);
    let specular = 0.7937 * n.dot(&h).max(0.0).powf(150.0);
    (diffuse + specular) * (light.intensity / to_light.norm_squared())
}

fn main() -> std::process::ExitCode {
    course::main(|args: Args| {
        let mut flags = Flags { raster: args.raster, ..Flags::default() };
        flags.start(None)?;
        // Our cow faces the other way from the course's.
        let angle = if args.model.is_some() { 140.0 } else { -40.0 };
        let mesh = Mesh::open(args.model.unwrap_or(asset("cow.obj")))?;
        let albedo = Texture::open(args.texture.unwrap_or(asset("cow.png")))?;

        let count = f32::from(args.lights);
        let on_ring = |i: u16| {
            let (sin, cos) = (TAU * f32::from(i) / count).sin_cos();
            PointLight { position: vec3(cos, 1.0, sin) * 20.0, intensity: Rgb::gray(1000.0 / count) }
        };
        let lights: Vec<_> = (0..args.lights).map(on_ring).collect();

        let texture_size = Some((albedo.width(), albedo.height()));
        Stage { angle, texture_size, ..Stage::new("lights", 10.0) }.show(&flags, |view, pass| {
            // As in assignment 3, the shading is in view space.
            let model_to_view =
                view.camera.world_to_view() * rotation(Vec3::y_axis(), view.angle) * scale(2.5);
            let (normals, view_to_clip) = (normal_matrix(&model_to_view), view.camera.view_to_clip());
            let place = move |vertex: &Vertex| {
                let in_view = vertex.transformed(&model_to_view, &normals);
                (apply(&view_to_clip, in_view.position), in_view)
            };
            pass.draw_batches(&mesh, place, |f| shade(f, &albedo, &lights));
        })
    })
}
