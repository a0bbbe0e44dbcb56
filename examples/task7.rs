//! Assignment 7, path tracing: `cargo run --example task7 -- --spp 1024`
//!
//! `radiance` and next-event estimation are derived in `crates/textbook/src/path_tracer.rs`.

use course::viewer::{self, Progressive, named};
use homework::pictures::{Contents, Paths};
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
    #[arg(long, value_name = "N", conflicts_with_all = ["mine", "textbook"])]
    max_depth: Option<u32>,
    /// What stands in the room: the two blocks, or a metal and a glass ball
    #[arg(long, default_value = "cornell", ignore_case = true, value_parser = named(&[
        ("cornell", Contents::Blocks),
        ("spheres", Contents::Spheres),
    ]))]
    scene: Contents,
    #[command(flatten)]
    flags: course::TraceFlags,
}

enum Render {
    Library(Box<Scene>, Box<PathTracer>),
    Textbook(Box<Paths>),
}

impl Progressive for Render {
    fn refine(&mut self, spp: u32) {
        match self {
            Self::Library(scene, tracer) => tracer.refine(scene, spp),
            Self::Textbook(paths) => paths.refine(spp),
        }
    }

    fn image(&self) -> Image<Rgb> {
        match self {
            Self::Library(_, tracer) => tracer.image(),
            Self::Textbook(paths) => paths.image(),
        }
    }

    /// The course brightens with the power 0.6 rather than with sRGB's curve.
    fn develop(&self, light: &Image<Rgb>) -> Picture {
        light.map(|color| color.map(|x| fast::pow(x, 0.6))).encode(Encoding::Linear)
    }
}

fn main() -> std::process::ExitCode {
    course::main(|Args { spp, seed, max_depth, scene, flags }| {
        let (flags, spheres) = (flags.start()?, scene == Contents::Spheres);
        let (width, height) = flags.raster.common.size.unwrap_or((784, 784));
        let mut render = if let Some(answers) = flags.task.answers() {
            // The student's `radiance` need not know glass.
            let contents = if spheres && flags.task.mine { Contents::MetalSpheres } else { scene };
            Render::Textbook(Paths::new(&answers, contents, (width, height), seed)?.into())
        } else {
            let camera = cornell::camera(width as f32 / height as f32)?;
            let tracer =
                PathTracer::new(camera, width, height)?.seed(seed).max_depth(max_depth.unwrap_or(u32::MAX));
            Render::Library(
                if spheres { cornell::spheres() } else { cornell::blocks() }.into(),
                tracer.into(),
            )
        };
        viewer::refine(&flags.task.name("task7"), &flags.raster.common, spp, &mut render)
    })
}
