//! The path tracer's efficiency, 1 / (relative MSE × CPU time), beside Mitsuba 3's.
//!
//! ```sh
//! apt-get install libllvm19 && pip install mitsuba==3.9.1
//! export DRJIT_LIBLLVM_PATH=/usr/lib/x86_64-linux-gnu/libLLVM.so.19.1
//! cargo run -p raster-bench --bin path_tracing -- --python python3
//! ```

mod daylight;
mod mitsuba;

use std::{error::Error, path::PathBuf};

use clap::Parser;
use raster::{Result, prelude::*};
use raster_bench::{on_one_thread, timed};
use raster_trace::{PathTracer, cornell};

use self::daylight::Daylight;

/// A picture, and the CPU seconds that it took.
type Timed = (Image<Rgb>, f64);

/// Renders each scene with several seeds, on one thread.
#[derive(Parser)]
struct Args {
    /// The Cornell box with blocks or with spheres; a million triangles under a sun or an overcast sky; a textured model
    /// under a panorama; a room lit through a window
    #[arg(value_parser = SCENES, default_values = SCENES)]
    scenes: Vec<String>,
    /// A Python that has Mitsuba [default: measure only our own]
    #[arg(long)]
    python: Option<PathBuf>,
    /// A folder with a converged SCENE.exr [default: the error is the variance between the seeds]
    #[arg(long, value_name = "DIR")]
    references: Option<PathBuf>,
    /// A folder for the first picture of each renderer
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// How many pictures to average the error over
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(2..))]
    seeds: u64,
}

const SCENES: [&str; 6] = ["cornell", "spheres", "sun", "overcast", "textured", "window"];

fn main() -> Result<(), Box<dyn Error>> {
    let (Args { scenes, python, references, output, seeds }, folder) = (Args::parse(), tempfile::tempdir()?);
    let folder = folder.path();
    for name in scenes {
        // Mitsuba's sampler wants a square number of samples.
        let ((scene, camera), side, samples) = match name.as_str() {
            "cornell" => ((cornell::blocks(), cornell::camera(1.0)?), 128, 256),
            "spheres" => ((cornell::spheres(), cornell::camera(1.0)?), 128, 256),
            "sun" => (Daylight::rings(1.0)?.build(folder)?, 256, 64),
            "overcast" => (Daylight::rings(0.0)?.build(folder)?, 256, 36),
            "textured" => (Daylight::textured()?.build(folder)?, 256, 64),
            _ => (Daylight::window()?.build(folder)?, 128, 256),
        };
        let render = |seed| -> Result<Timed> {
            let mut tracer = PathTracer::new(camera, side, side)?.seed(seed);
            let ((), seconds) = on_one_thread(|| timed(|| tracer.refine(&scene, samples)));
            Ok((tracer.image(), seconds))
        };
        let reference = references.as_ref().map(|folder| folder.join(&name).with_extension("exr"));
        let reference = reference.filter(|file| file.exists()).map(Image::open).transpose()?;
        println!("{name}{}", if reference.is_some() { ", against its reference" } else { "" });
        let ours: Vec<_> = (0..seeds).map(render).collect::<Result<_>>()?;
        let efficiency = report("raster", &ours, reference.as_ref())?;
        let save = |who: &str, renders: &[Timed]| {
            output.iter().try_for_each(|folder| renders[0].0.save(folder.join(format!("{name}-{who}.png"))))
        };
        save("raster", &ours)?;
        if let Some(python) = &python {
            let theirs = mitsuba::render(python, &name, [side as u64, samples.into(), seeds], folder)?;
            save("mitsuba", &theirs)?;
            let ratio = efficiency / report("Mitsuba", &theirs, reference.as_ref())?;
            println!("  between the two: relative MSE {:.2e}", relative_mse(&ours[0].0, &theirs[0].0));
            println!("  raster is {ratio:.2} times as efficient");
        }
    }
    Ok(())
}

/// Prints and returns the efficiency, from the mean error and the best time.
fn report(name: &str, renders: &[Timed], reference: Option<&Image<Rgb>>) -> Result<f64> {
    let (count, (width, height)) = (renders.len() as f32, renders[0].0.size());
    let sum = |x, y| renders.iter().map(|(image, _)| image[(x, y)]).sum::<Rgb>();
    let mean = Image::from_fn(width, height, |x, y| sum(x, y) / count)?;
    // Pictures are nearer to their own mean than to the truth: Bessel's correction.
    let (truth, freedom) = reference.map_or((&mean, count - 1.0), |reference| (reference, count));
    let error = renders.iter().map(|(image, _)| relative_mse(image, truth)).sum::<f64>() / f64::from(freedom);
    let seconds = renders.iter().map(|&(_, seconds)| seconds).fold(f64::INFINITY, f64::min);
    let efficiency = 1.0 / (error * seconds);
    let luminance = mean.pixels().iter().copied().sum::<Rgb>().luminance() / (width * height) as f32;
    print!("  {name:8} relative MSE {error:.2e}   {seconds:.3} CPU s");
    println!("   efficiency {efficiency:6.1}   mean {luminance:.4}");
    Ok(efficiency)
}

fn relative_mse(image: &Image<Rgb>, reference: &Image<Rgb>) -> f64 {
    let errors = image.pixels().iter().zip(reference.pixels()).map(|(&x, &r)| {
        let error = (x - r) * (x - r) / (r * r + 0.01);
        f64::from(error.r + error.g + error.b) / 3.0
    });
    errors.sum::<f64>() / image.pixels().len() as f64
}
