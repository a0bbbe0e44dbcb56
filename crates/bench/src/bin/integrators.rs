//! Each integrator on one thread, beside the bare cost of finding what the camera sees.
//!
//! `cargo run -p raster-bench --bin integrators`

use std::time::Instant;

use raster_scene::{Result, prelude::*};
use raster_trace::{Material, PathTracer, PhotonMapper, Plane, Scene, Sphere, Whitted, pixel_ray, ray_cast};

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("no threads have been started");
    println!("Nanoseconds for each pixel and sample\n");
    println!("| triangles | side | build, ms | hits alone | ray casting | Whitted | path | SPPM |");
    println!("|---|---|---|---|---|---|---|---|");
    for (rings, side) in [(16, 64), (16, 640), (158, 640), (500, 640), (500, 2024)] {
        row(Mesh::sphere(rings), side)?;
    }
    Ok(())
}

/// `ball` stands on a floor beside a ball of glass, under a lamp.
fn row(ball: Mesh, side: usize) -> Result<()> {
    let (triangles, start) = (ball.triangles.len(), Instant::now());
    let scene = Scene::builder()
        .mesh(ball, Material::lambert(Rgb::new(0.7, 0.4, 0.3)))
        .shape(Plane { normal: Vec3::y_axis(), offset: -1.0 }, Material::lambert(Rgb::gray(0.5)))
        .shape(Sphere::new(vec3(1.2, -0.5, 1.0), 0.5), Material::glass(1.5))
        .lights([Light::point(vec3(-2.0, 5.0, 3.0), Rgb::gray(90.0))])
        .build();
    print!("| {triangles} | {side} | {:.1} |", start.elapsed().as_secs_f64() * 1e3);

    let camera = Camera::perspective(degrees(40.0), 1.0, 0.1, 50.0)?.look_at(
        vec3(0.5, 2.5, 4.5),
        Vec3::zeros(),
        Vec3::y(),
    )?;
    let is_hit =
        |x, y| scene.intersect(&pixel_ray(&camera, (side, side), vec2(x as f32, y as f32))).is_some();
    let pixels = side * side;
    time(pixels, || Image::from_fn(side, side, is_hit))?;
    time(pixels, || ray_cast(&scene, &camera, side, side))?;
    time(pixels, || Whitted::default().render(&scene, &camera, side, side))?;
    time(4 * pixels, || PathTracer::new(camera, side, side).map(|mut tracer| tracer.refine(&scene, 4)))?;
    time(2 * pixels, || PhotonMapper::new(camera, side, side).map(|mut mapper| mapper.refine(&scene, 2)))?;
    println!();
    Ok(())
}

/// Prints the nanoseconds for each of the `samples` that `render` takes.
fn time<T>(samples: usize, render: impl Fn() -> Result<T>) -> Result<()> {
    let start = Instant::now();
    std::hint::black_box(render()?);
    print!(" {:.0} |", start.elapsed().as_secs_f64() * 1e9 / samples as f64);
    Ok(())
}
