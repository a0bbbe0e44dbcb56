//! Assignment 5, Whitted ray tracing: `cargo run --example task5`
//!
//! The algorithm is derived in `crates/textbook/src/whitted.rs`. This file is the scene.

use course::Stage;
use homework::{
    Answers,
    pictures::{self, SKY},
};
use raster::{Illumination, brdf::Lambert, prelude::*};
use raster_trace::{Bsdf, Environment, Interaction, Material, Scene, Sphere, Surface, Triangle, Whitted};
use textbook::{shaders::PointLight, whitted};

/// Traces a matt ball and a glass one over a chequered floor. In the window, dragging orbits and the wheel zooms.
#[derive(clap::Parser)]
struct Args {
    #[command(flatten)]
    flags: course::TraceFlags,
}

/// Each ball's centre and radius.
const MATT: (Vec3, f32) = (vec3(-1.0, 0.0, -12.0), 2.0);
const GLASS: (Vec3, f32) = (vec3(0.5, -0.5, -8.0), 1.5);
const BLUE: Rgb = Rgb::new(0.6, 0.7, 0.8);
const LIGHTS: [Vec3; 2] = [vec3(-20.0, 70.0, 20.0), vec3(30.0, 50.0, -12.0)];

fn main() -> std::process::ExitCode {
    course::main(|Args { flags }| {
        let (flags, stage) = (flags.start()?, Stage::traced("task5", Vec3::zeros()));
        if let Some(answers) = flags.task.answers() {
            let scene = textbook_scene(answers);
            return stage.show_image(&flags, |view| pictures::whitted(&answers, view, &scene));
        }
        let (scene, tracer) = (scene(), Whitted { max_depth: 5, shade });
        stage.show_image(&flags, |view| tracer.render(&scene, &view.camera, view.size.0, view.size.1))
    })
}

fn floor() -> [[Vertex; 3]; 2] {
    let corner = |uv: Vec2| Vertex {
        position: vec3(10.0 * uv.x - 5.0, -3.0, -6.0 - 10.0 * uv.y),
        normal: Vec3::y(),
        uv,
    };
    let [a, b, c, d] = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)].map(corner);
    [[a, b, d], [b, c, d]]
}

fn chequers(uv: Vec2) -> Rgb {
    let odd = uv.map(|x| (5.0 * x).fract() > 0.5);
    if odd.x != odd.y { Rgb::new(0.937, 0.937, 0.231) } else { Rgb::new(0.815, 0.235, 0.031) }
}

/// The floor is hit by the answers' `ray_triangle`.
fn textbook_scene(answers: Answers) -> whitted::Scene {
    let phong = |color| whitted::Material::Phong { color, kd: 0.8, ks: 0.2 };
    let mut objects = vec![
        (whitted::sphere(MATT.0, MATT.1), phong(|_| BLUE)),
        (whitted::sphere(GLASS.0, GLASS.1), whitted::Material::Glass { ior: 1.5 }),
    ];
    objects
        .extend(floor().map(|corners| (whitted::triangle(corners, answers.ray_triangle), phong(chequers))));
    let lights = LIGHTS.map(|position| PointLight { position, intensity: Rgb::gray(0.5) }).into();
    whitted::Scene { objects, lights, background: SKY }
}

/// The same for the library.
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
