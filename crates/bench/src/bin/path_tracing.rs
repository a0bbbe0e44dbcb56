//! The path tracer's efficiency, 1 / (relative MSE × CPU time), beside Mitsuba 3's.
//!
//! ```sh
//! apt-get install libllvm19 && pip install mitsuba==3.9.1
//! export DRJIT_LIBLLVM_PATH=/usr/lib/x86_64-linux-gnu/libLLVM.so.19.1
//! cargo run -p raster-bench --bin path_tracing -- --python python3
//! ```

#[path = "../../peers/mitsuba.rs"]
mod mitsuba;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use clap::Parser;
use raster::{Error, Result, prelude::*};
use raster_trace::{PathTracer, Scene, cornell};

use self::mitsuba::Shot;

const SIDE: usize = 128;
const SAMPLES: u32 = 256;

/// Renders both Cornell scenes at 128x128 and 256 samples a pixel.
#[derive(Parser)]
struct Args {
    /// A Python that has Mitsuba [default: measure only our own]
    #[arg(long)]
    python: Option<PathBuf>,
    /// A folder with converged cornell.exr and spheres.exr [default: render them, which takes a minute]
    #[arg(long, value_name = "DIR")]
    references: Option<PathBuf>,
    /// How many pictures to average the error over
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
}

fn main() -> Result<()> {
    let Args { python, references, seeds } = Args::parse();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can start");
    for (name, scene) in [("cornell", cornell::blocks()), ("spheres", cornell::spheres())] {
        let reference = match &references {
            Some(folder) => Image::open(folder.join(name).with_extension("exr"))?,
            None => render(&scene, u64::MAX, 64 * SAMPLES)?.0,
        };
        println!("{name}");
        let shots = one_thread
            .install(|| (0..seeds).map(|seed| render(&scene, seed, SAMPLES)).collect::<Result<Vec<_>>>())?;
        let ours = report("raster", &shots, &reference);
        if let Some(python) = &python {
            let theirs = report("Mitsuba", &mitsuba(python, name, seeds)?, &reference);
            println!("  raster is {:.2} times as efficient", ours / theirs);
        }
    }
    Ok(())
}

fn render(scene: &Scene, seed: u64, samples: u32) -> Result<Shot> {
    let (start, mut tracer) =
        (Instant::now(), PathTracer::new(cornell::camera(1.0)?, SIDE, SIDE)?.seed(seed));
    tracer.refine(scene, samples);
    Ok((tracer.image(), start.elapsed().as_secs_f64()))
}

fn mitsuba(python: &Path, scene: &str, seeds: u64) -> Result<Vec<Shot>> {
    let folder = tempfile::tempdir().map_err(|error| Error::file(python, error))?;
    let script = include_str!("../../peers/mitsuba_cornell.py");
    mitsuba::render(python, script, scene, [SIDE as u64, SAMPLES.into(), seeds], folder.path())
}

/// Prints and returns the efficiency, from the mean error and the best time.
fn report(name: &str, shots: &[Shot], reference: &Image<Rgb>) -> f64 {
    let channels = |image: &Image<Rgb>| -> Vec<f64> {
        image.pixels().iter().flat_map(|c| [c.r, c.g, c.b]).map(f64::from).collect()
    };
    // The top 24 rows hold the lamp, which would swamp the mean.
    let below_lamp = |values: &[f64]| values[24 * SIDE * 3..].iter().sum::<f64>();
    let (truth, mut error, mut brightness) = (channels(reference), 0.0, 0.0);
    for values in shots.iter().map(|(image, _)| channels(image)) {
        let squares = values.iter().zip(&truth).map(|(x, r)| (x - r).powi(2) / (r * r + 0.01));
        error += squares.sum::<f64>() / (truth.len() * shots.len()) as f64;
        brightness += below_lamp(&values) / below_lamp(&truth) / shots.len() as f64;
    }
    let seconds = shots.iter().map(|&(_, seconds)| seconds).fold(f64::INFINITY, f64::min);
    let (efficiency, bias) = (1.0 / (error * seconds), 100.0 * (brightness - 1.0));
    println!(
        "  {name:8} relative MSE {error:.2e}   {seconds:.3} CPU s   efficiency {efficiency:6.1}   mean {bias:+.2}%"
    );
    efficiency
}
