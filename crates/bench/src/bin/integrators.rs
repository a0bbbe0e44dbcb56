//! Each integrator on one thread, beside the bare cost of finding what the camera sees.
//!
//! `cargo run -p raster-bench --bin integrators`

use raster::{Result, prelude::*};
use raster_bench::{camera, on_one_thread, timed};
use raster_trace::{Material, PathTracer, PhotonMapper, Plane, Scene, Sphere, Whitted, pixel_ray, ray_cast};

fn main() -> Result<()> {
    println!("Nanoseconds for each pixel and sample\n");
    println!("| triangles | side | hits alone | ray casting | Whitted | path | SPPM |");
    println!("|---|---|---|---|---|---|---|");
    let rows = [(16, 640), (500, 640), (500, 2024)];
    on_one_thread(|| rows.into_iter().try_for_each(|(rings, side)| row(Mesh::sphere(rings), side)))
}

/// `ball` stands on a floor beside a ball of glass, under a lamp.
fn row(ball: Mesh, side: usize) -> Result<()> {
    print!("| {} | {side} |", ball.triangles.len());
    let scene = Scene::builder()
        .mesh(ball, Material::lambert(Rgb::new(0.7, 0.4, 0.3)))
        .shape(Plane { normal: Vec3::y_axis(), offset: -1.0 }, Material::lambert(Rgb::gray(0.5)))
        .shape(Sphere::new(vec3(1.2, -0.5, 1.0), 0.5), Material::glass(1.5))
        .lights([Light::point(vec3(-2.0, 5.0, 3.0), Rgb::gray(90.0))])
        .build();
    let camera = camera(40.0, 1.0, vec3(0.5, 2.5, 4.5))?;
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
    let (picture, seconds) = timed(render);
    print!(" {:.0} |", seconds * 1e9 / samples as f64);
    std::hint::black_box(picture).map(drop)
}
