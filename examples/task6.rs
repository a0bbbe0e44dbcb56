//! Assignment 6, the bounding volume hierarchy: `cargo run --example task6 -- --split median`

use std::{path::PathBuf, time::Instant};

use course::{
    Traced,
    viewer::{self, say},
};
use raster::{Result, prelude::*};
use raster_trace::{
    Ray, Shape, Triangle,
    bvh::{Split, TriangleBvh, Work},
    pixel_ray,
};
use rayon::prelude::*;

const SKY: Rgb = Rgb::new(0.235_294, 0.674_51, 0.843_137);
const LIGHTS: [Vec3; 2] = [vec3(-20.0, 70.0, 20.0), vec3(20.0, 70.0, 20.0)];
const EYE: Vec3 = vec3(-1.0, 5.0, 10.0);

/// Casts rays at a model through a BVH, and prints what that cost. In the window, dragging orbits and the
/// wheel zooms.
#[derive(clap::Parser)]
struct Args {
    /// The model to show, moved and scaled to fit the view
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// How the tree divides its triangles: in equal halves, or by the surface area heuristic
    #[arg(long, default_value = "sah", ignore_case = true, value_parser = viewer::named(&[
        ("median", Split::Median),
        ("sah", Split::Sah),
    ]))]
    split: Split,
    #[command(flatten)]
    flags: viewer::Flags,
    #[command(flatten)]
    models: course::Models,
    #[command(flatten)]
    mine: course::mine::Mine,
}

fn main() -> std::process::ExitCode {
    course::main(|args: Args| {
        args.flags.start()?;
        let mesh = model(&args)?;
        let traced = Traced { name: "task6", eye: EYE, distance: EYE.z };
        if args.mine.wanted {
            return course::mine::task6(traced, &args.flags, &mesh, args.split);
        }

        let start = Instant::now();
        let bvh = TriangleBvh::of_mesh(&mesh, args.split);
        say!("build: {:.2} ms for {} triangles", start.elapsed().as_secs_f64() * 1e3, mesh.triangles.len());

        let mut first = true;
        traced.show(&args.flags, |camera, width, height| {
            let mut image = Image::new(width, height, SKY)?;
            let start = Instant::now();
            let Work { boxes, triangles } = trace(&mesh, &bvh, camera, &mut image);
            if std::mem::take(&mut first) {
                say!("trace: {:.2} ms", start.elapsed().as_secs_f64() * 1e3);
                say!("tested: {boxes} boxes, {triangles} triangles");
            }
            Ok(image)
        })
    })
}

fn model(args: &Args) -> Result<Mesh> {
    let usual = || Mesh::open(args.models.choose("cow.obj", "bunny/bunny.obj"));
    Ok(match (&args.model, &args.models.folder) {
        (Some(path), _) => fitted(Mesh::open(path)?),
        (None, Some(_)) => usual()?.transformed(&scale(60.0)),
        (None, None) => fitted(usual()?.transformed(&rotation(Vec3::y_axis(), degrees(-60.0)))),
    })
}

/// The mesh, placed where the course's bunny sits.
fn fitted(mesh: Mesh) -> Mesh {
    mesh.fitted(vec3(EYE.x, EYE.y, 0.0), 10.0)
}

/// Casts one ray through the centre of each pixel, with rows on different threads.
fn trace(mesh: &Mesh, bvh: &TriangleBvh, camera: &Camera, image: &mut Image<Rgb>) -> Work {
    let size = image.size();
    let trace_row = |(y, row): (usize, &mut [Rgb])| {
        let mut work = Work::default();
        let ray = |x| pixel_ray(camera, size, vec2(x as f32 + 0.5, y as f32 + 0.5));
        shade(mesh, bvh, &(0..size.0).map(ray).collect::<Vec<_>>(), row, &mut work);
        work
    };
    image.pixels_mut().par_chunks_mut(size.0).enumerate().map(trace_row).sum()
}

/// The hand-out's shading: flat and matt, from each light that the point can see.
fn shade(mesh: &Mesh, bvh: &TriangleBvh, rays: &[Ray], row: &mut [Rgb], work: &mut Work) {
    let (mut shadow_rays, mut gains) = (Vec::new(), Vec::new());
    for (x, hit) in bvh.intersect_each(rays, work).into_iter().enumerate() {
        let Some(hit) = hit else { continue };
        row[x] = Rgb::BLACK;
        let corners = mesh.triangles[hit.piece as usize].map(|i| mesh.vertices[i as usize].position);
        let surface = Triangle::new(corners).surface(&rays[x], hit);
        let normal = surface.normal * -surface.normal.dot(&rays[x].direction).signum();
        for light in LIGHTS {
            let cosine = normal.dot(&unit(light - surface.position));
            if cosine > 0.0 {
                shadow_rays.push(Ray::between(surface.lifted(normal), light));
                gains.push((x, 0.6 * 0.5 * cosine));
            }
        }
    }
    for ((x, gain), blocked) in gains.into_iter().zip(bvh.blocks_each(&shadow_rays, work)) {
        row[x] += if blocked { 0.0 } else { gain };
    }
}
