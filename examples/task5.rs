//! Assignment 5, Whitted ray tracing: `cargo run --example task5`
//!
//! The algorithm is derived in `crates/textbook/src/whitted.rs`. The scene is `pictures/balls.rs` in
//! `crates/homework/framework`.

use course::Stage;
use homework::pictures::{self, SKY, balls::*};
use raster::{Illumination, brdf::Lambert, prelude::*};
use raster_trace::{Bsdf, Environment, Interaction, Material, Scene, Sphere, Surface, Triangle, Whitted};

/// Traces a matt ball and a glass one over a chequered floor. In the window, dragging orbits and the wheel zooms.
#[derive(clap::Parser)]
struct Args {
    #[command(flatten)]
    flags: course::TraceFlags,
}

fn main() -> std::process::ExitCode {
    course::main(|Args { flags }| {
        let (flags, stage) = (flags.start()?, Stage::traced("task5", Vec3::zeros()));
        if let Some(answers) = flags.task.answers() {
            let scene = textbook_scene(answers.ray_triangle);
            return stage.show_image(&flags, |view| pictures::whitted(&answers, view, &scene));
        }
        let (scene, tracer) = (scene(), Whitted { max_depth: 5, shade });
        stage.show_image(&flags, |view| tracer.render(&scene, &view.camera, view.size.0, view.size.1))
    })
}

/// The scene, for the library.
fn scene() -> Scene {
    let pattern = || Material::pattern(|at: &Surface| Bsdf::Lambert(Lambert::new(chequers(at.uv))));
    Scene::builder()
        .shape(Triangle(floor()[0]), pattern())
        .shape(Triangle(floor()[1]), pattern())
        .shape(Sphere::new(MATT.0, MATT.1), Material::lambert(BLUE))
        .shape(Sphere::new(GLASS.0, GLASS.1), Material::glass(1.5))
        .lights(LIGHTS.map(|position| Light::point(position, Rgb::gray(0.5))))
        .environment(Environment::uniform(SKY))
        .build()
}

/// The hand-out's Phong formula, for one light that the point can see.
fn shade(at: &Interaction, light: &Illumination) -> Rgb {
    // Its lights do not fade with distance, and its matt term is not divided by π.
    let intensity = light.irradiance * light.distance.powi(2);
    let diffuse = at.reflected(light.to_light) * std::f32::consts::PI;
    let mirrored = reflect(light.to_light, at.shading_normal);
    intensity * (diffuse * 0.8 + 0.2 * mirrored.dot(&at.to_viewer).max(0.0).powi(25))
}
