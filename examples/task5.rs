//! Assignment 5, Whitted ray tracing: `cargo run --example task5`

use course::{
    Traced,
    mine::{self, Mine},
    viewer,
};
use raster::{Illumination, brdf::Lambert, prelude::*};
use raster_trace::{
    Bsdf, Environment, Interaction, Material, Scene, Shape, Sphere, Surface, Triangle, Whitted,
};

/// Traces a matt ball and a glass one over a chequered floor. In the window, dragging orbits and the wheel zooms.
#[derive(clap::Parser)]
struct Args {
    #[command(flatten)]
    flags: viewer::Flags,
    #[command(flatten)]
    mine: Mine,
    // Every task takes this flag, but this scene needs no files.
    #[command(flatten)]
    _models: course::Models,
}

fn main() -> std::process::ExitCode {
    course::main(|Args { flags, mine, .. }| {
        flags.start()?;
        let traced = Traced { name: "task5", eye: Vec3::zeros(), distance: 10.0 };
        let whitted = Whitted { max_depth: 5, shade };
        if mine.wanted {
            let scene = scene(mine::triangle);
            return mine::task5(traced, &flags, &|ray| whitted.radiance(&scene, ray));
        }
        let scene = scene(Triangle);
        traced.show(&flags, |camera, width, height| whitted.render(&scene, camera, width, height))
    })
}

fn scene<T: Shape + 'static>(triangle: fn([Vertex; 3]) -> T) -> Scene {
    let corner = |u: f32, v: f32| Vertex {
        position: vec3(10.0 * u - 5.0, -3.0, -6.0 - 10.0 * v),
        normal: Vec3::y(),
        uv: vec2(u, v),
    };
    // As shapes rather than as a mesh, the two triangles are intersected by `moller_trumbore`.
    Scene::builder()
        .shape(triangle([corner(0.0, 0.0), corner(1.0, 0.0), corner(0.0, 1.0)]), Material::pattern(chequers))
        .shape(triangle([corner(1.0, 0.0), corner(1.0, 1.0), corner(0.0, 1.0)]), Material::pattern(chequers))
        .shape(Sphere::new(vec3(-1.0, 0.0, -12.0), 2.0), Material::lambert(Rgb::new(0.6, 0.7, 0.8)))
        .shape(Sphere::new(vec3(0.5, -0.5, -8.0), 1.5), Material::glass(1.5))
        .lights([vec3(-20.0, 70.0, 20.0), vec3(30.0, 50.0, -12.0)].map(|at| Light::point(at, Rgb::gray(0.5))))
        .environment(Environment::uniform(Rgb::new(0.235_294, 0.674_51, 0.843_137)))
        .build()
}

fn chequers(surface: &Surface) -> Bsdf {
    let odd = surface.uv.map(|x| (5.0 * x).fract() > 0.5);
    let color = if odd.x != odd.y { Rgb::new(0.937, 0.937, 0.231) } else { Rgb::new(0.815, 0.235, 0.031) };
    Bsdf::Lambert(Lambert::new(color))
}

/// The hand-out's Phong formula, for one light that the point can see.
fn shade(at: &Interaction, light: &Illumination) -> Rgb {
    // Its lights do not fade with distance, and its matt term is not divided by π.
    let intensity = light.irradiance * light.distance.powi(2);
    let diffuse = at.reflected(light.to_light) * std::f32::consts::PI;
    let mirrored = reflect(light.to_light, at.shading_normal);
    intensity * (diffuse * 0.8 + 0.2 * mirrored.dot(&at.to_viewer).max(0.0).powi(25))
}
