//! Build times and single-ray rates of the BVH beside Embree.
//!
//! ```sh
//! export LIBRARY_PATH=EMBREE/lib LD_LIBRARY_PATH=EMBREE/lib   # where Embree 4 is installed
//! cargo run -p raster-bench --features embree --bin bvh -- dense.obj crowd.obj
//! ```

#[cfg(feature = "embree")]
mod embree;

use std::path::PathBuf;

use clap::Parser;
use raster::{Result, brdf::*, prelude::*};
use raster_bench::{camera, timed};
use raster_trace::{
    Ray, SamplePoint, Shape, Triangle,
    bvh::{Split, TriangleBvh},
    pixel_ray,
};

/// Traces camera rays and diffuse bounces on one thread, with each model placed as in task 3.
#[derive(Parser)]
struct Args {
    /// The models to trace
    #[arg(required = true)]
    models: Vec<PathBuf>,
    /// How often to trace each set of rays; the best time counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

/// The distance to a ray's first hit, or infinity.
type Intersector = Box<dyn Fn(&Ray) -> f32>;
type Builder = fn(&[[Vec3; 3]]) -> Intersector;

const BUILDERS: &[(&str, Builder)] = &[
    ("raster", |triangles| ours(triangles, Split::Sah)),
    ("raster, median", |triangles| ours(triangles, Split::Median)),
    #[cfg(feature = "embree")]
    ("Embree", embree::build),
];

fn ours(triangles: &[[Vec3; 3]], split: Split) -> Intersector {
    let bvh = TriangleBvh::new(triangles, split);
    Box::new(move |ray| bvh.intersect(ray).map_or(f32::INFINITY, |hit| hit.t))
}

fn main() -> Result<()> {
    let Args { models, rounds } = Args::parse();
    for path in models {
        let mesh = Mesh::open(&path)?.transformed(&(rotation(Vec3::y_axis(), degrees(140.0)) * scale(2.5)));
        let triangles: Vec<_> = mesh.corners().map(|corners| corners.map(|vertex| vertex.position)).collect();
        println!("{}: {} triangles", path.display(), triangles.len());
        println!("| BVH | build, s | million camera rays a second | diffuse |\n|---|---|---|---|");
        let (intersectors, builds): (Vec<_>, Vec<_>) =
            BUILDERS.iter().map(|(_, build)| timed(|| build(&triangles))).unzip();
        let [camera, diffuse] = rays(&triangles)?.map(|rays| rates(&intersectors, &rays, rounds));
        for (i, (name, _)) in BUILDERS.iter().enumerate() {
            println!("| {name} | {:.3} | {:.2} | {:.2} |", builds[i], camera[i], diffuse[i]);
        }
    }
    Ok(())
}

/// A ray through each pixel, and a cosine-weighted bounce from each one that hits.
fn rays(triangles: &[[Vec3; 3]]) -> Result<[Vec<Ray>; 2]> {
    let (width, height) = (1280, 720);
    let camera = camera(45.0, 16.0 / 9.0, vec3(0.0, 0.0, 10.0))?;
    let center = |i: usize| vec2((i % width) as f32 + 0.5, (i / width) as f32 + 0.5);
    let primary: Vec<_> =
        (0..width * height).map(|i| pixel_ray(&camera, (width, height), center(i))).collect();
    let (bvh, random) = (TriangleBvh::new(triangles, Split::Sah), SamplePoint::new(0, 0));
    let bounce = |(pixel, ray): (u32, &Ray)| {
        let hit = bvh.intersect(ray)?;
        let surface = Triangle::new(triangles[hit.piece as usize]).surface(ray, hit);
        let basis = Basis::new(surface.normal * -surface.normal.dot(&ray.direction).signum());
        Some(surface.ray(basis.to_world(warp::cosine_hemisphere(random.sampler(pixel).pair()))))
    };
    let bounces = (0..).zip(&primary).filter_map(bounce).collect();
    Ok([primary, bounces])
}

/// Each intersector's millions of rays a second. They take turns, so that a busy machine slows all alike.
fn rates(intersectors: &[Intersector], rays: &[Ray], rounds: u32) -> Vec<f64> {
    let expected: Vec<f32> = rays.iter().map(&intersectors[0]).collect();
    let mut best = vec![0.0f64; intersectors.len()];
    for _ in 0..rounds {
        for (i, intersector) in intersectors.iter().enumerate() {
            let (found, seconds) = timed(|| rays.iter().map(intersector).collect::<Vec<_>>());
            let wrong = found.iter().zip(&expected).filter(|&(a, b)| (a - b).abs() > 1e-3).count();
            assert!(wrong <= rays.len() / 1000, "{} disagrees on {wrong} rays", BUILDERS[i].0);
            best[i] = best[i].max(rays.len() as f64 / seconds / 1e6);
        }
    }
    best
}
