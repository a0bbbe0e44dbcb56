//! A final project on the library alone: `cargo run --example toon`
//!
//! Toon shading, inked outlines, a pond that mirrors the scene through the stencil, and bloom.

use std::f32::consts::{PI, TAU};

use clap::Parser;
use raster::{Result, prelude::*};

const SIZE: (usize, usize) = (1280, 720);
const INK: Rgb = Rgb::new(0.012, 0.006, 0.03);
const HAZE: Rgb = Rgb::new(0.2, 0.07, 0.24);
const TO_LIGHT: Vec3 = vec3(0.68, 0.6, 0.42);

/// A cow on an island at dusk: toon shading, outlines, a mirror and bloom
#[derive(Parser)]
struct Args {
    /// The picture to write
    #[arg(long, value_name = "FILE", default_value = "output/toon.png")]
    output: std::path::PathBuf,
}

/// Copies of one mesh.
struct Prop {
    mesh: Mesh,
    places: Vec<Mat4>,
    paint: Texture,
    /// How much light it gives off.
    glow: f32,
}

fn props() -> Result<Vec<Prop>> {
    let plain = |mesh, color: Rgb, glow, places| -> Result<_> {
        let texel = raster::texture::Texel::from_value(color.into());
        Ok(Prop { mesh, places, paint: Texture::new(Image::new(1, 1, texel)?), glow })
    };
    let random = |i: usize, seed: f32| (i as f32 * seed).fract();
    let round =
        |turns: f32, radius: f32| translation(vec3((TAU * turns).sin(), 0.0, -(TAU * turns).cos()) * radius);
    let pine = |i| {
        round(random(i, 0.618) * 0.62 - 0.31, 8.0 + 9.0 * random(i, 0.271))
            * scale(0.6 + 0.5 * random(i, 0.414))
    };
    let tier = |i: usize| translation(Vec3::y() * (0.25 + 0.75 * i as f32)) * scale(1.0 - 0.24 * i as f32);
    let pines = (0..56).flat_map(|i| (0..3).map(move |level| pine(i) * tier(level))).collect();
    let stone =
        |i| round(i as f32 / 80.0, 6.5) * stretch(vec3(1.0, 0.6, 0.9) * (0.16 + 0.2 * random(i, 0.618)));
    let lantern =
        |i| round(0.06 + random(i, 0.618), 1.8 + 1.8 * random(i, 0.37)) * translation(Vec3::y() * 0.07);
    let profile = |v: f32| [0.0, 1.0, 0.72, 0.48, 0.28, 0.1, 0.0][(v * 6.0).round() as usize];
    let on_cone = |uv: Vec2| apply(&round(-uv.x, profile(uv.y)), Vec3::y() * 1.8 * (uv.y - 0.17).max(0.0));
    let mut cone = Mesh::grid(24, 6, |uv| (on_cone(uv).xyz(), Vec3::y()));
    cone.smooth_normals();

    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
    let cow = Mesh::open(format!("{assets}/cow.obj"))?;
    let stand =
        translation(Vec3::y() * (0.16 - cow.bounds().min.y)) * rotation(Vec3::y_axis(), radians(0.2 * PI));
    Ok(vec![
        Prop {
            mesh: cow,
            places: vec![stand],
            paint: Texture::open(format!("{assets}/cow.png"))?,
            glow: 0.0,
        },
        plain(Mesh::sphere(32), Rgb::new(0.12, 0.3, 0.12), 0.0, vec![stretch(vec3(1.1, 0.22, 1.1))])?,
        plain(cone, Rgb::new(0.04, 0.22, 0.2), 0.0, pines)?,
        plain(Mesh::sphere(12), Rgb::new(0.3, 0.26, 0.38), 0.0, (0..80).map(stone).collect())?,
        plain(
            Mesh::sphere(12),
            Rgb::new(1.0, 0.22, 0.03),
            5.0,
            (0..9).map(|i| lantern(i) * stretch(vec3(0.08, 0.1, 0.08))).collect(),
        )?,
    ])
}

/// Three bands of light, from cool shade to warm, and a rim where the surface turns away from the eye.
fn toon(f: &Batch<Vertex>, prop: &Prop, eye: Vec3) -> Wide<Rgb> {
    let (n, to_eye) = (f.normal.normalize(), eye - f.position);
    let cosine = n.dot(&TO_LIGHT);
    let bands = 0.55 * cosine.smoothstep(0.05, 0.08) + 0.45 * cosine.smoothstep(0.5, 0.53);
    let light = Wide::splat(Rgb::new(0.2, 0.17, 0.42)).lerp(Rgb::new(1.0, 0.8, 0.62), bands);
    let rim = n.dot(&to_eye.normalize()).smoothstep(0.34, 0.3) * n.y.smoothstep(0.0, 0.4);
    let color = prop.paint.bilinear(f.uv).rgb * (light + Rgb::new(0.5, 0.2, 0.25) * rim + prop.glow);
    color.lerp(HAZE, to_eye.norm().smoothstep(11.0, 34.0))
}

/// Dusk, a moon, and a star in one cell of a grid in every few hundred.
fn sky(f: &Batch<Vertex>) -> Wide<Rgb> {
    let d = f.position.normalize();
    let low =
        Wide::splat(Rgb::new(1.0, 0.4, 0.2)).lerp(Rgb::new(0.3, 0.07, 0.26), d.y.smoothstep(-0.02, 0.13));
    let dusk = low.lerp(Rgb::new(0.015, 0.02, 0.1), d.y.smoothstep(0.03, 0.3));
    let moon = (d - unit(vec3(-0.265, 0.17, -1.0))).norm().smoothstep(0.027, 0.026);
    let cell = (d * 420.0).floor();
    let star = (cell.dot(&vec3(0.731, 1.917, 2.39)).sin() * 4375.85).fract_gl().smoothstep(0.997, 1.0);
    dusk + Rgb::new(1.9, 1.5, 0.7) * moon + star * d.y.smoothstep(0.08, 0.3)
}

/// Draws the sky and the props, upside down if `up` is −1.
fn draw_world<'a>(pass: &mut Pass<'a>, props: &'a [Prop], dome: &'a Mesh, camera: &Camera, up: f32) {
    let flip = stretch(vec3(1.0, up, 1.0));
    let (to_clip, eye) = (camera.world_to_clip() * flip, apply(&flip, camera.eye()).xyz());
    // A mirror image is wound the other way round.
    let (fronts, backs) = if up > 0.0 { (Cull::Front, Cull::Back) } else { (Cull::Back, Cull::Front) };
    // With w = 0 a position is a direction, infinitely far away.
    pass.draw_batches(dome, move |v| (to_clip * v.position.push(0.0), *v), sky);
    for prop in props {
        let copies = Geometry::instanced(&prop.mesh, prop.places.len());
        let place = move |v: &Numbered<Vertex>, swell: f32| {
            let matrix = &prop.places[v.instance_id];
            let mut v = v.transformed(matrix, &normal_matrix(matrix));
            v.position += unit(v.normal) * swell;
            // What is under water is not mirrored.
            v.position.y = v.position.y.max(0.0);
            (apply(&to_clip, v.position), v)
        };
        pass.draw_batches(copies, move |v| place(v, 0.0), move |f| toon(f, prop, eye)).cull(backs);
        if prop.glow == 0.0 {
            // The outline is the inside of a slightly larger copy.
            pass.draw_batches(copies, move |v| place(v, 0.022), |_| Wide::splat(INK)).cull(fronts);
        }
    }
}

/// Adds to `light` a blurred copy of what is brighter than white.
fn bloom(picture: &mut Picture, light: &Image<Rgb>) -> Result<()> {
    let half = (SIZE.0 / 2, SIZE.1 / 2);
    let (mut glow, mut across) = (Image::new(1, 1, Rgb::BLACK)?, Image::new(1, 1, Rgb::BLACK)?);
    let bell: [f32; 61] =
        std::array::from_fn(|i| (-(i as f32 - 30.0).powi(2) / 200.0).exp() / (200.0 * PI).sqrt());
    full_screen(&mut glow, half, |p| (p.stretch(light) - 1.0).max(0.0))?;
    full_screen(&mut across, half, |p| p.convolve(&glow, &[bell]))?;
    full_screen(&mut glow, half, |p| p.convolve(&across, bell.as_chunks::<1>().0))?;
    full_screen(picture, SIZE, |p| {
        let vignette = 1.0 - 0.6 * (p.uv() - vec2(0.5, 0.5)).norm().smoothstep(0.35, 0.8);
        (p.read(light, 0, 0) + p.stretch(&glow) * 0.6) * vignette
    })
}

fn main() -> Result<()> {
    let Args { output } = Args::parse();
    let camera = Camera::perspective(degrees(38.0), SIZE.0 as f32 / SIZE.1 as f32, 0.1, f32::INFINITY)?
        .look_at(vec3(0.0, 1.15, 7.2), vec3(0.0, 0.35, 0.0), Vec3::y())?;
    let (props, dome) = (props()?, Mesh::sphere(32));
    let water = Mesh::grid(64, 1, |uv| (vec3((TAU * uv.x).sin(), 0.0, (TAU * uv.x).cos()) * uv.y, Vec3::y()));
    let (pond, meadow) = (camera.vertex_stage(scale(6.5)), camera.vertex_stage(scale(40.0)));

    let mut light = Image::new(1, 1, Rgb::BLACK)?;
    Frame::new(SIZE.0, SIZE.1)?.antialias(Antialias::Msaa4)?.render(&mut light, |pass| {
        // Mark the pond, draw the world upside down within the mark, and lay the water over that.
        pass.draw_depth(&water, move |v| pond(v).0).depth_write(false).stencil(Stencil::write(1));
        pass.defaults().stencil(Stencil::equal(1));
        draw_world(pass, &props, &dome, &camera, -1.0);
        let ripples = |f: &Batch<Vertex>| {
            let crests = (f.position.norm() * 7.0).sin().smoothstep(0.97, 0.99)
                * f.position.norm().smoothstep(3.6, 1.0);
            Wide::splat(Rgb::new(0.01, 0.04, 0.1)).lerp(Rgb::new(0.5, 0.45, 0.8), crests).with_alpha(0.45)
        };
        pass.draw_batches_blended(&water, pond, ripples, blend::alpha)
            .depth_test(DepthTest::Always)
            .depth_write(true);

        pass.defaults().stencil(Stencil::KEEP);
        let grass = |f: &Batch<Vertex>| {
            Wide::splat(Rgb::new(0.025, 0.07, 0.09)).lerp(HAZE, f.position.norm().smoothstep(4.0, 26.0))
        };
        pass.draw_batches(&water, meadow, grass).stencil(Stencil::not_equal(1));
        draw_world(pass, &props, &dome, &camera, 1.0);
    });

    let mut picture = Picture::new(1, 1, Encoding::Srgb)?;
    bloom(&mut picture, &light)?;
    picture.save(&output).map(|()| println!("wrote {}", output.display()))
}
