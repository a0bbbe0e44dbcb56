//! The photon mapper on one thread: its speed, its agreement with path tracing, and its lead in a caustic.
//!
//! ```sh
//! cargo run -p raster-bench --bin photon_mapping
//! ```

use std::{path::PathBuf, time::Instant};

use clap::Parser;
use raster::{Result, curve::BSpline, prelude::*};
use raster_trace::{Material, PathTracer, PhotonMapper, Plane, Revolution, Scene, Sphere, cornell};

const SIDE: usize = 128;

#[derive(Parser)]
struct Args {
    /// A converged 128x128 picture of the Cornell room with spheres, from another renderer
    #[arg(long, value_name = "FILE")]
    spheres: Option<PathBuf>,
    /// The time that each method gets for the caustic. Its reference takes ten times as long
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can start");
    one_thread.install(|| {
        speed()?;
        agreement(args.spheres)?;
        caustic(args.seconds)
    })
}

/// Whole passes are timed: sending, sorting, and the eye's paths with their gathering.
fn speed() -> Result<()> {
    for (name, scene) in [("blocks", cornell::blocks()), ("spheres", cornell::spheres())] {
        let (start, mut mapper) =
            (Instant::now(), PhotonMapper::new(cornell::camera(1.0)?, SIDE, SIDE)?.photons(200_000));
        mapper.refine(&scene, 10);
        println!(
            "Cornell room with {name}: {:.2} million photons a second",
            2.0 / start.elapsed().as_secs_f64()
        );
    }
    Ok(())
}

fn agreement(reference: Option<PathBuf>) -> Result<()> {
    let (scene, camera) = (cornell::spheres(), cornell::camera(1.0)?);
    let (mut mapper, mut tracer) =
        (PhotonMapper::new(camera, SIDE, SIDE)?, PathTracer::new(camera, SIDE, SIDE)?);
    mapper.refine(&scene, 50);
    tracer.refine(&scene, 256);
    // The top 24 rows hold the lamp, which would swamp the mean.
    let means = |image: Image<Rgb>| mean(&image.pixels()[24 * SIDE..]);
    println!("Its mean below the lamp\n  sppm      {:.4?}", means(mapper.image()));
    println!("  path      {:.4?}", means(tracer.image()));
    if let Some(path) = reference {
        println!("  reference {:.4?}", means(Image::open(path)?));
    }
    Ok(())
}

/// A solid glass of revolution under a small lamp. The camera sees only the table, with the caustic on it.
fn caustic(seconds: f64) -> Result<()> {
    let foot =
        [[0.0, 0.0]; 3].into_iter().chain([[0.7, 0.0], [0.7, 0.1], [0.1, 0.2], [0.1, 0.8], [0.9, 1.2]]);
    let bowl =
        [[1.0, 2.0], [0.8, 2.6], [0.75, 2.6], [0.85, 2.0], [0.5, 2.0]].into_iter().chain([[0.0, 2.0]; 3]);
    let profile = BSpline::uniform(foot.chain(bowl).map(|[x, y]| vec2(x, y + 0.002)).collect(), 3)?;
    let scene = Scene::builder()
        .shape(Plane { normal: Vec3::y_axis(), offset: 0.0 }, Material::lambert(Rgb::gray(0.6)))
        .shape(Revolution::new(&profile), Material::glass(1.5))
        .shape(
            Sphere::new(vec3(-7.0, 7.0, 0.0), 0.1),
            Material::lambert(Rgb::BLACK).emitting(Rgb::gray(8000.0)),
        )
        .build();
    let camera = Camera::perspective(degrees(20.0), 1.0, 0.1, 50.0)?.look_at(
        vec3(2.8, 10.0, 0.0),
        vec3(2.8, 0.0, 0.0),
        -Vec3::z(),
    )?;
    let mapped = |seed, seconds| -> Result<_> {
        let mut mapper = PhotonMapper::new(camera, SIDE, SIDE)?.seed(seed);
        repeat_for(seconds, || mapper.refine(&scene, 1));
        Ok(mapper.image())
    };
    let mut tracer = PathTracer::new(camera, SIDE, SIDE)?;
    repeat_for(seconds, || tracer.refine(&scene, 4));
    // Narrow discs keep the blur, which the timed picture has too, out of the reference.
    let mut converged = PhotonMapper::new(camera, SIDE, SIDE)?.seed(1).photons(200_000).radius(0.01);
    repeat_for(10.0 * seconds, || converged.refine(&scene, 1));

    println!(
        "A glass's caustic after {seconds} s, against a reference of mean {:.4}",
        mean(converged.image().pixels()).g
    );
    let [ours, theirs] = [("sppm", mapped(0, seconds)?), ("path", tracer.image())].map(|(name, image)| {
        let pairs = image.pixels().iter().zip(converged.image().into_pixels());
        let error = (pairs.map(|(x, r)| (x.g - r.g).powi(2)).sum::<f32>() / (SIDE * SIDE) as f32).sqrt();
        println!("  {name}  RMS error {error:.4}   mean {:.4}", mean(image.pixels()).g);
        error
    });
    println!("  sppm has {:.3} of path tracing's error", ours / theirs);
    Ok(())
}

fn repeat_for(seconds: f64, mut step: impl FnMut()) {
    let start = Instant::now();
    while start.elapsed().as_secs_f64() < seconds {
        step();
    }
}

fn mean(pixels: &[Rgb]) -> Rgb {
    pixels.iter().copied().sum::<Rgb>() / pixels.len() as f32
}
