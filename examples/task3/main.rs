//! Assignment 3, shading: `cargo run --example task3 -- texture`
//!
//! The shaders are derived in `crates/textbook/src/shaders.rs`. This file is the scene, and `handout.rs` its quirks.

mod args;
mod handout;

use args::{Args, Files, NAMES, SHADERS};
use course::{Stage, View};
use handout::{LIGHTING, brown, height, lit, tangents, vertex_shader};
use homework::pictures::{Shader, Shading};
use raster::{prelude::*, shaders::Relief, texture::Linear8};
use textbook::{rasterizer::Framebuffer, shaders::BROWN};

fn main() -> std::process::ExitCode {
    course::main(|mut args: Args| {
        let (choice, mut files) = args.start()?;
        if args.displace_vertices {
            files.mesh = displace(files.mesh, &files.height_map);
        }
        let stage = Stage {
            angle: args.angle,
            step: -10.0,
            choices: &NAMES,
            choice,
            texture_size: Some((files.albedo.width(), files.albedo.height())),
            ..Stage::new("task3", 10.0)
        };
        // Once the vertices have moved, there is nothing left for the displacement shader to fake.
        let shader = |view: &View| match SHADERS[view.choice] {
            Shader::Displacement if args.displace_vertices => Shader::Phong,
            shader => shader,
        };
        let Some(answers) = args.flags.task.answers() else {
            let draw = if args.filter == Filter::Nearest { draw::<true> } else { draw::<false> };
            return stage.show(&args.flags, |view, pass| draw(pass, view, shader(view), &files, args.filter));
        };
        let [albedo, height_map] =
            [files.albedo, files.height_map].map(|map| map.to_image().map(|texel| texel.rgb));
        let (scene, bilinear) =
            (Shading { mesh: files.mesh, albedo, height_map }, args.filter != Filter::Nearest);
        if args.flags.task.mine {
            return stage.show_image(&args.flags, |view| scene.draw(&answers, view, shader(view), bilinear));
        }
        stage.show_textbook(&args.flags, |view, frame| {
            draw_textbook(frame, view, shader(view), &scene, bilinear)
        })
    })
}

fn draw_textbook(frame: &mut Framebuffer, view: &View, shader: Shader, scene: &Shading, is_bilinear: bool) {
    use textbook::{shaders::*, transform::axis_rotation};
    let model = axis_rotation(Vec3::y(), view.angle.to_degrees()) * scale(2.5);
    let filter = if is_bilinear { bilinear } else { nearest };
    frame.draw_mesh(&scene.mesh, model, view.view_matrix(), view.projection_matrix(), |point| match shader {
        Shader::Normal => normal_shader(point),
        Shader::Phong => phong_shader(point, BROWN),
        Shader::Texture => texture_shader(point, &scene.albedo, filter),
        Shader::Bump => bump_normal(point, &scene.height_map, filter).into(),
        Shader::Displacement => displacement_shader(point, BROWN, &scene.height_map, filter),
    });
}

/// The same with the library. Each arm is compiled to SIMD round its shader, so whether the filter is `NEAREST` must
/// be known by then: a shader that asks would pay for both.
fn draw<'a, const NEAREST: bool>(
    pass: &mut Pass<'a, Rgb>,
    view: &View,
    shader: Shader,
    files: &'a Files,
    filter: Filter,
) {
    let (Files { mesh, albedo, height_map }, place) = (files, vertex_shader(&view.camera, view.angle));
    let texel = vec2(1.0 / height_map.width() as f32, 1.0 / height_map.height() as f32);
    let lookup = inline!(|uv| height(if NEAREST { height_map.nearest(uv) } else { height_map.bilinear(uv) }));
    let relief = Relief::with_tangents(lookup, texel, tangents);
    match shader {
        Shader::Normal => pass.draw(mesh, place, shaders::normal),
        Shader::Phong => pass.draw(mesh, place, brown),
        Shader::Texture if NEAREST => pass.draw(mesh, place, |f| lit(f, albedo.nearest(f.uv).rgb)),
        // The other filters read many texels, which is quicker as a stage of its own.
        Shader::Texture => pass.draw_batches(mesh, place, move |batch| {
            let colors = batch.sample(albedo, filter, |v| v.uv);
            batch.map(|f| lit(f, colors.get(f.lane()).rgb))
        }),
        Shader::Bump => pass.draw(mesh, place, shaders::bump(relief, |_, normal| normal.into())),
        Shader::Displacement => pass.draw(mesh, place, shaders::displacement(relief, BROWN, LIGHTING)),
    };
}

/// Real displacement. A coarse mesh is first cut finer, so that it has vertices to show the detail with.
fn displace(mut mesh: Mesh, height_map: &Texture<Linear8>) -> Mesh {
    while mesh.triangles.len() < 150_000 {
        mesh = mesh.subdivided();
    }
    mesh.displaced(|uv| 0.05 * height_map.bilinear(uv).rgb.luminance())
}
