//! Assignment 3, shading: `cargo run --example task3 -- texture`
//!
//! The shaders are in `crates/raster/src/shaders.rs`. This file is the scene, with the hand-out's quirks.

mod args;

use args::{Args, Files, SHADERS};
use course::{Stage, View};
use raster::{
    prelude::*,
    shaders::{Lighting, Relief},
};

const BROWN: Rgb = Rgb::new(148.0 / 255.0, 121.0 / 255.0, 92.0 / 255.0);

/// The hand-out shades in view space, yet gives the eye its world position, and adds the ambient term
/// once for each light.
const LIGHTING: Lighting<2> = Lighting {
    ambient: Rgb::gray(2.0 * 0.05),
    ..Lighting::new(
        vec3(0.0, 0.0, 10.0),
        [(vec3(20.0, 20.0, 20.0), Rgb::gray(500.0)), (vec3(-20.0, 20.0, 0.0), Rgb::gray(500.0))],
    )
};

fn main() -> std::process::ExitCode {
    course::main(|mut args: Args| {
        let (choice, mut files) = args.start()?;
        if args.displace_vertices {
            files.mesh = displace(files.mesh, &files.height_map);
        }
        let stage = Stage {
            angle: args.angle,
            step: -10.0,
            choices: &SHADERS,
            choice,
            texture_size: Some((files.albedo.width(), files.albedo.height())),
            ..Stage::new("task3", 10.0)
        };
        if args.flags.mine.wanted {
            return course::mine::task3(
                stage,
                &args.flags,
                files.mesh,
                [&files.albedo, &files.height_map],
                args.filter,
            );
        }
        stage.show(&args.flags, |view, pass| draw(pass, view, &files, &args))
    })
}

fn draw<'a>(
    pass: &mut Pass<'a, Rgb>,
    view: &View,
    Files { mesh, albedo, height_map }: &'a Files,
    args: &Args,
) {
    let model_to_view = view.camera.world_to_view() * rotation(Vec3::y_axis(), view.angle) * scale(2.5);
    let (normals, view_to_clip) = (normal_matrix(&model_to_view), view.camera.view_to_clip());
    let place = move |vertex: &Vertex| {
        let in_view = vertex.transformed(&model_to_view, &normals);
        (apply(&view_to_clip, in_view.position), in_view)
    };

    let texel = vec2(1.0 / height_map.width() as f32, 1.0 / height_map.height() as f32);
    let blocky = Relief::with_tangents(inline!(|uv| height(height_map.nearest(uv))), texel, tangents);
    let smooth = Relief::with_tangents(inline!(|uv| height(height_map.bilinear(uv))), texel, tangents);
    let show_normal = |_, normal: Vec3| Rgb::from(normal);

    match (SHADERS[view.choice], args.filter) {
        ("normal", _) => pass.draw(mesh, place, shaders::normal),
        ("texture", Filter::Nearest) => pass.draw(mesh, place, |f| lit(f, albedo.nearest(f.uv).rgb)),
        // The other filters read many texels, which is quicker as a stage of its own.
        ("texture", filter) => pass.draw_batches(mesh, place, move |batch| {
            let colors = batch.sample(albedo, filter, |v| v.uv);
            batch.map(|f| lit(f, colors.get(f.lane()).rgb))
        }),
        ("bump", Filter::Nearest) => pass.draw(mesh, place, shaders::bump(blocky, show_normal)),
        ("bump", _) => pass.draw(mesh, place, shaders::bump(smooth, show_normal)),
        // Once the vertices have moved, there is nothing left for the displacement shader to fake.
        (name, _) if name == "phong" || args.displace_vertices => pass.draw(mesh, place, |f| lit(f, BROWN)),
        (_, Filter::Nearest) => pass.draw(mesh, place, shaders::displacement(blocky, BROWN, LIGHTING)),
        (_, _) => pass.draw(mesh, place, shaders::displacement(smooth, BROWN, LIGHTING)),
    };
}

/// Blinn-Phong on a surface of this `color`. Being a constant, the lighting is compiled into the shader.
#[inline(always)]
fn lit(f: &Fragment<Vertex>, color: Rgb) -> Rgb {
    LIGHTING.shade(color, f.position, f.normal)
}

/// The hand-out's height: `kₙ` times the length of the texel's RGB, in bytes.
#[inline(always)]
fn height(texel: Rgba) -> f32 {
    const KN: f32 = 0.1;
    KN * 255.0 * Vec3::from(texel.rgb).norm()
}

/// The hand-out's tangents, times its `kₕ`. They ignore uv, and `t` is not perpendicular to the normal.
#[inline(always)]
fn tangents(_: &Fragment<Vertex>, n: Vec3) -> [Vec3; 2] {
    const KH: f32 = 0.2;
    let s = fast::max((n.x * n.x + n.z * n.z).sqrt(), 1e-20);
    let t = vec3(n.x * n.y / s, s, n.z * n.y / s);
    [t * KH, n.cross(&t) * KH]
}

/// Real displacement. A coarse mesh is first cut finer, so that it has vertices to show the detail with.
fn displace(mut mesh: Mesh, height_map: &Texture<raster::texture::Linear8>) -> Mesh {
    while mesh.triangles.len() < 150_000 {
        mesh = mesh.subdivided();
    }
    mesh.displaced(|uv| 0.05 * height_map.bilinear(uv).rgb.luminance())
}
