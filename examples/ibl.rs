//! Image-based lighting: `cargo run --example ibl`
//!
//! The technique is in `crates/effects/src/ibl`. Roughness rises from left to right, in gold and in plastic.

use std::path::PathBuf;

use course::{Showcase, viewer::RasterFlags};
use raster::{Material, Workflow, prelude::*};
use raster_effects::{Environment, Object, Scene, Settings, Shadows, Source, ToneMap};

/// Balls under the sky. Keys 1 to 3: the neutral tone map, the ACES one, and none
#[derive(clap::Parser)]
struct Args {
    /// An equirectangular HDR or EXR picture to use instead of the built-in sky and its sun
    #[arg(long, value_name = "FILE")]
    environment: Option<PathBuf>,
    #[command(flatten)]
    flags: RasterFlags,
}

fn main() -> std::process::ExitCode {
    course::main(|Args { environment, flags }| {
        flags.common.start()?;
        let to_sun = direction(vec3(-0.8, 0.7, 0.5))?;
        let sun = Source::new(Light::directional(-to_sun, Rgb::new(2.4, 2.1, 1.7))).with_shadow(0.02);
        let (environment, sources) = match environment {
            Some(path) => (Environment::open(path)?, vec![]),
            None => (Environment::new(&raster_effects::sky(to_sun, 2048)?), vec![sun]),
        };
        let terrace = Scene { objects: terrace(), sources, ambient: environment.into(), background: None };
        let cow = course::standing_cow()?;

        let with =
            |tone_map| Settings { tone_map, shadows: Shadows::Pcf, shadow_size: 2048, ..Settings::default() };
        let choices = &[
            ("neutral", with(ToneMap::Neutral)),
            ("aces", with(ToneMap::Aces)),
            ("clipped", with(ToneMap::Clip)),
        ];
        let showcase =
            Showcase { name: "ibl", eye: vec3(0.0, 1.9, 7.2), target: vec3(0.0, 0.95, 0.0), choices };
        showcase.show(&flags, |angle| {
            let turn = rotation(Vec3::y_axis(), angle) * rotation(Vec3::y_axis(), degrees(30.0));
            let mut scene = terrace.clone();
            scene.objects.push(cow.clone().at(translation(vec3(0.0, 0.0, -1.2)) * scale(1.4) * turn));
            scene
        })
    })
}

fn terrace() -> Vec<Object> {
    let pbr = |color, metallic, roughness| Material {
        workflow: Workflow::MetallicRoughness,
        color,
        metallic,
        roughness,
        ..Material::default()
    };
    let floor = Mesh::quad(Vec3::zeros(), Vec3::x() * 150.0, Vec3::z() * -150.0);
    let mut objects = vec![Object::of(floor, pbr(Rgb::new(0.24, 0.2, 0.15), 0.0, 0.8)).without_shadow()];
    for (column, x) in [-3.0, -2.0, -1.0, 1.0, 2.0, 3.0].into_iter().enumerate() {
        let roughness = 0.05 + 0.15 * column as f32;
        let ball = |material, x, z, radius| {
            Object::of(Mesh::sphere(32), material).at(translation(vec3(x, radius, z)) * scale(radius))
        };
        let (gold, red) = (Rgb::new(1.0, 0.77, 0.34), Rgb::new(0.55, 0.03, 0.04));
        objects.push(ball(pbr(gold, 1.0, roughness), 1.05 * x, 0.0, 0.48));
        objects.push(ball(pbr(red, 0.0, roughness), 0.8 * (column as f32 - 2.5), 1.7, 0.26));
    }
    objects
}
