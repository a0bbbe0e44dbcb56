//! Assignment 6, the bounding volume hierarchy: `cargo run --example task6 -- --split median`
//!
//! The tree is derived in `crates/textbook/src/bvh.rs`.

use std::{path::PathBuf, time::Instant};

use course::{
    Stage, TaskFlags, View,
    viewer::{self, say},
};
use homework::{
    Answers,
    pictures::{self, BVH_EYE, BVH_LIGHTS, SKY, in_place_of_bunny},
};
use raster::{Result, prelude::*};
use raster_trace::{
    Ray, Shape, Triangle,
    bvh::{Split, TriangleBvh, Work},
    pixel_ray,
};
use rayon::prelude::*;
use textbook::bvh::{BOX_TESTS, TRIANGLE_TESTS};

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
    flags: course::TraceFlags,
}

/// Draws the picture, and says what it tested.
type Tracer<'a> = Box<dyn Fn(&View) -> Result<(Image<Rgb>, Work)> + 'a>;

fn main() -> std::process::ExitCode {
    course::main(|Args { model, split, flags }| {
        let flags = flags.start()?;
        let (mesh, answers) = (open(model, &flags.task)?, flags.task.answers());
        // Until the student has written `sah_split`, their tree is halved.
        let sah = split == Split::Sah && answers.is_none_or(|answers| has_sah(&answers));
        let start = Instant::now();
        let tracer = match answers {
            Some(answers) => textbook_tracer(&answers, &mesh, sah)?,
            None => library_tracer(&mesh, split),
        };
        let (time, how) = (start.elapsed().as_secs_f64() * 1e3, if sah { "SAH" } else { "median split" });
        say!("build: {time:.2} ms for {} triangles, by {how}", mesh.triangles.len());

        let mut first = true;
        Stage::traced("task6", BVH_EYE).show_image(&flags, |view| {
            let start = Instant::now();
            let (image, mut work) = tracer(view)?;
            if std::mem::take(&mut first) {
                say!("trace: {:.2} ms", start.elapsed().as_secs_f64() * 1e3);
                if let Some(Answers { sah_split, .. }) = answers.filter(|_| flags.task.mine) {
                    // The student's own box test cannot be counted, so the textbook searches their tree again.
                    work.boxes =
                        textbook_tracer(&Answers { sah_split, ..Answers::key() }, &mesh, sah)?(view)?.1.boxes;
                }
                say!("tested: {} boxes, {} triangles", work.boxes, work.triangles);
            }
            Ok(image)
        })
    })
}

fn has_sah(answers: &Answers) -> bool {
    let boxes = [Vec3::zeros(), Vec3::x()].map(|corner| Bounds::of([corner, corner.add_scalar(0.5)]));
    !homework::panics::catch(|| (answers.sah_split)(&boxes)).is_err_and(|panic| panic.blank().is_some())
}

fn open(model: Option<PathBuf>, flags: &TaskFlags) -> Result<Mesh> {
    let usual = || Mesh::open(flags.file("cow.obj", "bunny/bunny.obj"));
    Ok(match (model, &flags.models) {
        (Some(path), _) => in_place_of_bunny(Mesh::open(path)?),
        (None, Some(_)) => usual()?.transformed(&scale(60.0)),
        (None, None) => in_place_of_bunny(usual()?.transformed(&rotation(Vec3::y_axis(), degrees(-60.0)))),
    })
}

fn textbook_tracer<'a>(answers: &Answers, mesh: &Mesh, sah: bool) -> Result<Tracer<'a>> {
    let scene = pictures::matt_model(answers, mesh, sah)?;
    Ok(Box::new(move |view| {
        rayon::broadcast(|_| (BOX_TESTS.set(0), TRIANGLE_TESTS.set(0)));
        let image = pictures::whitted(&Answers::key(), view, &scene)?;
        let [boxes, triangles] =
            [&BOX_TESTS, &TRIANGLE_TESTS].map(|count| rayon::broadcast(|_| count.get()).iter().sum());
        Ok((image, Work { boxes, triangles }))
    }))
}

/// Casts one ray through the centre of each pixel, a row at a time, with rows on different threads.
fn library_tracer(mesh: &Mesh, split: Split) -> Tracer<'_> {
    let bvh = TriangleBvh::of_mesh(mesh, split);
    Box::new(move |&View { camera, size, .. }| {
        let mut image = Image::new(size.0, size.1, SKY)?;
        let trace_row = |(y, row): (usize, &mut [Rgb])| {
            let ray = |x| pixel_ray(&camera, size, vec2(x as f32 + 0.5, y as f32 + 0.5));
            shade(mesh, &bvh, &Vec::from_iter((0..size.0).map(ray)), row)
        };
        let work = image.pixels_mut().par_chunks_mut(size.0).enumerate().map(trace_row).sum();
        Ok((image, work))
    })
}

/// The hand-out's shading: flat and matt, from each light that the point can see.
fn shade(mesh: &Mesh, bvh: &TriangleBvh, rays: &[Ray], row: &mut [Rgb]) -> Work {
    let (mut work, mut shadow_rays, mut gains) = (Work::default(), Vec::new(), Vec::new());
    for (x, hit) in bvh.intersect_each(rays, &mut work).into_iter().enumerate() {
        let Some(hit) = hit else { continue };
        row[x] = Rgb::BLACK;
        let corners = mesh.triangles[hit.piece as usize].map(|i| mesh.vertices[i as usize].position);
        let surface = Triangle::new(corners).surface(&rays[x], hit);
        let normal = surface.normal * -surface.normal.dot(&rays[x].direction).signum();
        for light in BVH_LIGHTS {
            let cosine = normal.dot(&unit(light - surface.position));
            if cosine > 0.0 {
                shadow_rays.push(Ray::between(surface.lifted(normal), light));
                gains.push((x, 0.6 * 0.5 * cosine));
            }
        }
    }
    for ((x, gain), blocked) in gains.into_iter().zip(bvh.blocks_each(&shadow_rays, &mut work)) {
        row[x] += if blocked { 0.0 } else { gain };
    }
    work
}
