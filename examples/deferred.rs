//! Hundreds of small lights, by deferred shading: `cargo run --example deferred`
//!
//! The technique is in `crates/effects/src/deferred.rs` and `culling.rs`. Compare the times in the window's title.

use std::f32::consts::TAU;

use course::{Showcase, viewer::RasterFlags};
use raster::{Material, prelude::*};
use raster_effects::{Ambient, Object, Scene, Settings, Source};

/// A herd among fireflies. Key 1 shades deferred, and key 2 forward, with every light at every fragment
#[derive(clap::Parser)]
struct Args {
    /// How many fireflies
    #[arg(long, value_name = "N", default_value = "256", value_parser = clap::value_parser!(u16).range(..=4096))]
    lights: u16,
    #[command(flatten)]
    flags: RasterFlags,
}

fn main() -> std::process::ExitCode {
    course::main(|Args { lights, flags }| {
        flags.common.start()?;
        let forward = Settings::default();
        let choices = &[("deferred", Settings { deferred: true, ..forward }), ("forward", forward)];
        let (meadow, swarm) = (meadow()?, (0..lights).map(|i| Firefly::new(i, lights)).collect::<Vec<_>>());
        let showcase =
            Showcase { name: "deferred", eye: vec3(0.0, 2.9, 8.0), target: vec3(0.0, 0.35, 1.0), choices };
        showcase.show(&flags, |angle| {
            let mut scene = meadow.clone();
            for Firefly { position, color, body } in &swarm {
                let position = apply(&rotation(Vec3::y_axis(), angle), *position).xyz();
                scene.sources.push(Source::new(Light::point(position, *color * 0.55)).with_range(1.2));
                scene.objects.push(body.clone().at(translation(position) * scale(0.016)));
            }
            scene
        })
    })
}

struct Firefly {
    position: Vec3,
    color: Rgb,
    body: Object,
}

impl Firefly {
    /// They lie on a sunflower's spiral, at heights and hues that never repeat.
    fn new(number: u16, count: u16) -> Self {
        let n = f32::from(number);
        let (radius, (sin, cos)) = (7.0 * ((n + 0.5) / f32::from(count)).sqrt(), (2.399_963 * n).sin_cos());
        let hue = Rgb::new(0.0, 0.33, 0.67).map(|shift| 0.55 + 0.45 * (TAU * (0.293 * n + shift)).cos());
        let glowing = Material { color: Rgb::BLACK, emission: hue * hue * 6.0, ..Material::default() };
        let position = vec3(radius * sin, 0.25 + 0.55 * (0.754_878 * n).fract(), radius * cos);
        Self { position, color: hue * hue, body: Object::of(Mesh::sphere(4), glowing) }
    }
}

fn meadow() -> raster::Result<Scene> {
    let cow = course::standing_cow()?;
    let ground = Material { color: Rgb::gray(0.3), shininess: 60.0, ..Material::default() };
    let mut objects =
        vec![Object::of(Mesh::quad(Vec3::zeros(), Vec3::x() * 60.0, Vec3::z() * -60.0), ground)];
    for (x, z, turn) in
        [(0.0, 2.4, 25.0), (-2.7, 1.0, 50.0), (2.7, 0.8, -40.0), (-1.3, -1.8, -10.0), (1.6, -2.3, 20.0)]
    {
        let place = translation(vec3(x, 0.0, z)) * rotation(Vec3::y_axis(), degrees(turn)) * scale(0.8);
        objects.push(cow.clone().at(place));
    }
    let moon = Light::directional(direction(vec3(0.5, -0.35, -1.0))?, Rgb::new(0.3, 0.36, 0.55));
    let ambient = Ambient::Gradient { sky: Rgb::new(0.008, 0.011, 0.025), ground: Rgb::gray(0.02) };
    Ok(Scene { objects, sources: vec![Source::new(moon)], ambient, background: None })
}
