//! `raster trace`: renders a text scene file.

mod args;
mod exposure;

use raster::{Result, prelude::*};
use raster_trace::{
    Film, Optics, PathTracer, PhotonMapper, RayCone, Scene, Whitted,
    format::{Reading, SceneFile},
    ray_cast,
};
use raster_viewer::{Progressive, refine};

pub use self::args::Args;
use self::args::Integrator;

pub fn run(args: Args) -> Result<()> {
    args.flags.start()?;
    let for_ray_casting = args.integrator() == Integrator::Raycast;
    let file = SceneFile::open(&args.input, Reading { for_ray_casting, smooth: args.smooth == Some(true) })?;
    let name = args.input.file_stem().unwrap_or_default().to_string_lossy();
    let lens = args.lens(file.view.lens);
    file.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    args.warnings(lens.is_some()).for_each(|warning| eprintln!("warning: {warning}"));

    let (width, height) = args.flags.size.unwrap_or(file.view.size);
    let optics =
        Optics { camera: file.view.camera(width, height)?, filter: args.filter().unwrap_or_default(), lens };
    let method = Method::new(&args, optics, width, height)?;
    let mut job = Job { scene: file.scene, method, exposure: args.exposure };
    refine(&name, &args.flags, args.steps(), &mut job)?;
    if job.exposes_itself() && !raster::io::check_format(&args.flags.path(&name))? {
        exposure::advice(&job.image()).inspect(|advice| eprintln!("warning: {advice}"));
    }
    Ok(())
}

/// A scene, and its picture so far.
struct Job {
    scene: Scene,
    method: Method,
    exposure: Option<f32>,
}

impl Job {
    /// Whether the exposure of 8-bit pictures is left to the program.
    fn exposes_itself(&self) -> bool {
        self.exposure.is_none() && !matches!(self.method, Method::Raycast { .. })
    }
}

enum Method {
    Raycast { camera: Camera, image: Image<Rgb> },
    Whitted { whitted: Whitted, optics: Optics, film: Film, seed: u64 },
    Path(PathTracer),
    Sppm(Box<PhotonMapper>),
}

impl Method {
    fn new(args: &Args, optics: Optics, width: usize, height: usize) -> Result<Self> {
        let (seed, max_depth) = (args.seed, args.max_depth());
        Ok(match args.integrator() {
            Integrator::Raycast => {
                Self::Raycast { camera: optics.camera, image: Image::new(width, height, Rgb::BLACK)? }
            }
            Integrator::Whitted => {
                let whitted = Whitted { max_depth, ..Whitted::default() };
                Self::Whitted { whitted, optics, film: Film::new(width, height)?, seed }
            }
            Integrator::Path => {
                Self::Path(PathTracer::new(optics, width, height)?.seed(seed).max_depth(max_depth))
            }
            Integrator::Sppm => {
                let mapper = PhotonMapper::new(optics, width, height)?.seed(seed);
                let mapper = args.photons().into_iter().fold(mapper, PhotonMapper::photons);
                Self::Sppm(Box::new(args.radius.into_iter().fold(mapper, PhotonMapper::radius)))
            }
        })
    }
}

impl Progressive for Job {
    fn unit(&self) -> &'static str {
        if let Method::Sppm(_) = self.method { "passes" } else { "spp" }
    }

    fn refine(&mut self, steps: u32) {
        let scene = &self.scene;
        match &mut self.method {
            Method::Raycast { camera, image } => {
                *image =
                    ray_cast(scene, camera, image.width(), image.height()).expect("an image has this size");
            }
            Method::Whitted { whitted, optics, film, seed } => {
                let (size, cone) = (film.size(), RayCone::of_sample(&optics.camera, film.size().1));
                film.expose(*seed, steps, |corner, sampler| {
                    whitted.sample(scene, &optics.ray(size, corner, sampler), cone, sampler.pair())
                });
            }
            Method::Path(tracer) => tracer.refine(scene, steps),
            Method::Sppm(mapper) => mapper.refine(scene, steps),
        }
    }

    fn image(&self) -> Image<Rgb> {
        let light = match &self.method {
            Method::Raycast { image, .. } => image.clone(),
            Method::Whitted { film, .. } => film.image(),
            Method::Path(tracer) => tracer.image(),
            Method::Sppm(mapper) => mapper.image(),
        };
        exposure::apply(&light, self.exposure.unwrap_or(0.0))
    }

    fn develop(&self, light: &Image<Rgb>) -> Picture {
        match self.method {
            // The course cuts off the fraction of a byte, and applies no gamma.
            Method::Raycast { .. } => {
                light.map(|color| color.map(|x| (255.0 * x).trunc() / 255.0)).encode(Encoding::Linear)
            }
            _ if self.exposes_itself() => {
                exposure::apply(light, exposure::rescue(light)).encode(Encoding::Srgb)
            }
            _ => light.encode(Encoding::Srgb),
        }
    }
}
