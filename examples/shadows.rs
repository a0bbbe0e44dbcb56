//! Shadow maps, from hard to soft, and one bounce of light: `cargo run --example shadows`
//!
//! The techniques are in `crates/effects/src/shadow` and `rsm.rs`. Watch the posts' shadows widen.

use course::{Showcase, viewer::RasterFlags};
use raster::{Material, prelude::*};
use raster_effects::{Ambient, Object, Scene, Settings, Shadows, Source};

/// The cow in a courtyard. Keys 1 to 5: PCSS, PCF, hard shadows, none, and PCSS with bounce light
#[derive(clap::Parser)]
struct Args {
    #[command(flatten)]
    flags: RasterFlags,
}

fn main() -> std::process::ExitCode {
    course::main(|Args { flags }| {
        flags.common.start()?;
        let with = |shadows| Settings { shadows, shadow_size: 2048, ..Settings::default() };
        let choices = &[
            ("pcss", with(Shadows::Pcss)),
            ("pcf", with(Shadows::Pcf)),
            ("hard", with(Shadows::Hard)),
            ("none", with(Shadows::None)),
            ("pcss and rsm", Settings { rsm: true, ..with(Shadows::Pcss) }),
        ];
        let (courtyard, cow) = (courtyard()?, course::standing_cow()?);
        let showcase =
            Showcase { name: "shadows", eye: vec3(-1.3, 2.9, 5.6), target: vec3(0.0, 0.55, 0.0), choices };
        showcase.show(&flags, |angle| {
            let turn = rotation(Vec3::y_axis(), angle) * rotation(Vec3::y_axis(), degrees(20.0));
            let mut scene = courtyard.clone();
            scene.objects.push(cow.clone().at(translation(vec3(0.0, 0.0, 0.2)) * turn));
            scene
        })
    })
}

fn courtyard() -> raster::Result<Scene> {
    let painted =
        |mesh, color, shininess| Object::of(mesh, Material { color, shininess, ..Material::default() });
    let block =
        |color, center, half| painted(Mesh::cube(), color, 4.0).at(translation(center) * stretch(half));
    let (sand, white) = (Rgb::new(0.55, 0.48, 0.38), Rgb::new(0.8, 0.78, 0.72));
    let upright = rotation(Vec3::x_axis(), degrees(90.0));
    let mut objects = vec![
        painted(Mesh::quad(Vec3::zeros(), Vec3::x() * 60.0, Vec3::z() * -60.0), sand, 4.0).without_shadow(),
        block(Rgb::new(0.7, 0.09, 0.05), vec3(-0.4, 0.8, -1.6), vec3(2.2, 0.8, 0.08)),
        painted(Mesh::sphere(32), Rgb::new(0.03, 0.3, 0.4), 300.0)
            .at(translation(vec3(-1.5, 0.4, 0.9)) * scale(0.4)),
        painted(Mesh::torus(0.25, 24), Rgb::new(0.9, 0.55, 0.05), 200.0)
            .at(translation(vec3(-1.7, 0.625, -0.6)) * upright * scale(0.5)),
    ];
    let post = |i| block(white, vec3(2.4, 0.75, 1.5 - 0.7 * i as f32), vec3(0.06, 0.75, 0.06));
    objects.extend((0..4).map(post));
    let sun = Light::directional(direction(vec3(-1.0, -0.8, -0.45))?, Rgb::new(3.6, 3.2, 2.6));
    let ambient = Ambient::Gradient { sky: Rgb::new(0.22, 0.29, 0.42), ground: Rgb::new(0.16, 0.13, 0.10) };
    Ok(Scene { objects, sources: vec![Source::new(sun).with_shadow(0.05)], ambient, background: None })
}
