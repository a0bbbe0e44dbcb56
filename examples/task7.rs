//! Assignment 7, path tracing: `cargo run --example task7 -- --spp 1024`

use course::viewer::{self, Progressive, named};
use raster::prelude::*;
use raster_trace::{PathTracer, Scene, cornell};

/// Path-traces the Cornell box. Ctrl-C, or closing the window, saves the picture so far.
#[derive(clap::Parser)]
struct Args {
    /// Paths through each pixel
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..))]
    spp: u32,
    /// Selects the random numbers; one seed gives one picture
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The most bounces: 0 shows only the lamp, and 1 adds direct light [default: no limit]
    #[arg(long, value_name = "N", conflicts_with = "wanted")]
    max_depth: Option<u32>,
    /// What stands in the room: the two blocks, or a metal and a glass ball
    #[arg(long, default_value = "cornell", ignore_case = true, value_parser = named(&[
        ("cornell", Contents::Blocks),
        ("spheres", Contents::Spheres),
    ]))]
    scene: Contents,
    #[command(flatten)]
    flags: viewer::Flags,
    #[command(flatten)]
    mine: course::mine::Mine,
    // The room is built from the same measurements as the course's files, so it needs none of them.
    #[command(flatten)]
    _models: course::Models,
}

#[derive(Clone, Copy)]
enum Contents {
    Blocks,
    Spheres,
}

struct Render {
    scene: Scene,
    tracer: PathTracer,
}

impl Progressive for Render {
    fn refine(&mut self, spp: u32) {
        self.tracer.refine(&self.scene, spp);
    }

    fn image(&self) -> Image<Rgb> {
        self.tracer.image()
    }

    fn develop(&self, light: &Image<Rgb>) -> Picture {
        develop(light)
    }
}

/// The course brightens with the power 0.6 rather than with sRGB's curve.
fn develop(light: &Image<Rgb>) -> Picture {
    light.map(|color| color.map(|x| fast::pow(x, 0.6))).encode(Encoding::Linear)
}

fn main() -> std::process::ExitCode {
    course::main(|Args { spp, seed, max_depth, scene, flags, mine, .. }| {
        flags.start()?;
        let (width, height) = flags.size.unwrap_or((784, 784));
        let scene = match scene {
            Contents::Blocks => cornell::blocks(),
            Contents::Spheres => cornell::spheres(),
        };
        let camera = cornell::camera(width as f32 / height as f32)?;
        if mine.wanted {
            let mut render = course::mine::Paths::new(scene, camera, (width, height), seed, develop)?;
            return viewer::refine("task7_mine", &flags, spp, &mut render);
        }
        let tracer =
            PathTracer::new(camera, width, height)?.seed(seed).max_depth(max_depth.unwrap_or(u32::MAX));
        viewer::refine("task7", &flags, spp, &mut Render { scene, tracer })
    })
}
