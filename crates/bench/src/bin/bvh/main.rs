//! Build times and single-ray rates of the BVH beside Embree and obvhs.
//!
//! ```sh
//! apt-get install libembree-dev   # Embree 3
//! cargo run -p raster-bench --features embree,obvhs --bin bvh -- dense.obj crowd.obj
//! ```

#[cfg(feature = "embree")]
mod embree;
#[cfg(feature = "obvhs")]
mod obvhs_peer;

use std::{path::PathBuf, time::Instant};

use clap::Parser;
use raster::{Result, brdf::*, prelude::*};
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
type Caster = Box<dyn Fn(&Ray) -> f32>;
type Builder = fn(&[[Vec3; 3]]) -> Caster;

const CONTESTANTS: &[(&str, Builder)] = &[
    ("raster", |triangles| ours(triangles, Split::Sah)),
    ("raster, median", |triangles| ours(triangles, Split::Median)),
    #[cfg(feature = "embree")]
    ("Embree", embree::build),
    #[cfg(feature = "obvhs")]
    ("obvhs, wide", obvhs_peer::wide),
    #[cfg(feature = "obvhs")]
    ("obvhs, binary", obvhs_peer::binary),
];

fn ours(triangles: &[[Vec3; 3]], split: Split) -> Caster {
    let bvh = TriangleBvh::new(triangles, split);
    Box::new(move |ray| bvh.intersect(ray).map_or(f32::INFINITY, |hit| hit.t))
}

fn main() -> Result<()> {
    let Args { models, rounds } = Args::parse();
    for path in models {
        let mesh = Mesh::open(&path)?.transformed(&(rotation(Vec3::y_axis(), degrees(140.0)) * scale(2.5)));
        let triangles: Vec<_> = mesh.corners().map(|corners| corners.map(|vertex| vertex.position)).collect();
        println!("{}: {} triangles", path.display(), triangles.len());
        let (casters, builds): (Vec<_>, Vec<_>) =
            CONTESTANTS.iter().map(|(_, build)| time(|| build(&triangles))).unzip();
        let [camera, diffuse] = rays(&triangles)?.map(|rays| rates(&casters, &rays, rounds));
        for (i, (name, _)) in CONTESTANTS.iter().enumerate() {
            let (build, camera, diffuse) = (builds[i], camera[i], diffuse[i]);
            println!(
                "  {name:15} build {build:6.3} s   camera {camera:6.2}   diffuse {diffuse:6.2} million rays/s"
            );
        }
    }
    Ok(())
}

/// A ray through each pixel, and a cosine-weighted bounce from each one that hits.
fn rays(triangles: &[[Vec3; 3]]) -> Result<[Vec<Ray>; 2]> {
    let (width, height) = (1280, 720);
    let camera = Camera::perspective(degrees(45.0), 16.0 / 9.0, 0.1, 50.0)?.look_at(
        vec3(0.0, 0.0, 10.0),
        Vec3::zeros(),
        Vec3::y(),
    )?;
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

/// Each caster's millions of rays a second. They take turns, so that a busy machine slows all alike.
fn rates(casters: &[Caster], rays: &[Ray], rounds: u32) -> Vec<f64> {
    let expected: Vec<f32> = rays.iter().map(&casters[0]).collect();
    let mut best = vec![0.0f64; casters.len()];
    for _ in 0..rounds {
        for (i, caster) in casters.iter().enumerate() {
            let (found, seconds) = time(|| rays.iter().map(caster).collect::<Vec<_>>());
            let wrong = found.iter().zip(&expected).filter(|&(a, b)| (a - b).abs() > 1e-3).count();
            assert!(wrong <= rays.len() / 1000, "{} disagrees on {wrong} rays", CONTESTANTS[i].0);
            best[i] = best[i].max(rays.len() as f64 / seconds / 1e6);
        }
    }
    best
}

fn time<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}
