//! `raster trace`: renders a text scene file.

mod args;
mod diagnosis;
mod exposure;

use raster::{Result, prelude::*};
use raster_trace::{
    Film, Optics, PathTracer, PhotonMapper, RayCone, Whitted,
    format::{Reading, SceneFile, is_for_ray_casting},
    ray_cast_pixel,
};
use raster_viewer::{Blank, Progressive, is_interrupted, refine, remark};

pub use self::args::Args;
use self::args::Integrator;

pub fn run(mut args: Args) -> Result<()> {
    args.flags.start()?;
    let text = raster::io::read_text(&args.input)?;
    args.default_to(if is_for_ray_casting(&text) { Integrator::Raycast } else { Integrator::Sppm });
    let for_ray_casting = args.integrator() == Integrator::Raycast;
    let file =
        SceneFile::parse(&text, &args.input, Reading { for_ray_casting, smooth: args.smooth == Some(true) })?;
    let name = args.input.file_stem().unwrap_or_default().to_string_lossy();
    let lens = args.lens(file.view.lens);
    file.warnings.iter().for_each(|warning| remark!("warning: {warning}"));
    args.warnings(lens.is_some()).for_each(|warning| remark!("warning: {warning}"));

    let (width, height) = args.flags.size.unwrap_or(file.view.size);
    let optics =
        Optics { camera: file.view.camera(width, height)?, filter: args.filter().unwrap_or_default(), lens };
    let tracer = Tracer::new(&args, optics, width, height)?;
    refine(&name, &args.flags, args.steps(), &mut Render { file, optics, tracer, args: &args })
}

/// A scene, and its picture so far.
struct Render<'a> {
    file: SceneFile,
    optics: Optics,
    tracer: Tracer,
    args: &'a Args,
}

impl Render<'_> {
    /// The stops by which an 8-bit picture of `light` is dimmed, if its exposure is left to the program.
    fn rescue(&self, light: &Image<Rgb>) -> f32 {
        if self.args.exposure.is_none() && self.args.integrator() != Integrator::Raycast {
            exposure::rescue(light)
        } else {
            0.0
        }
    }
}

enum Tracer {
    Raycast(Image<Rgb>),
    Whitted(Film),
    Path(Box<PathTracer>),
    Sppm(Box<PhotonMapper>),
}

impl Tracer {
    fn new(args: &Args, optics: Optics, width: usize, height: usize) -> Result<Self> {
        let (seed, max_depth) = (args.seed, args.max_depth());
        Ok(match args.integrator() {
            Integrator::Raycast => Self::Raycast(Image::new(width, height, Rgb::BLACK)?),
            Integrator::Whitted => Self::Whitted(Film::new(width, height)?.until(is_interrupted)),
            Integrator::Path => Self::Path(Box::new(
                PathTracer::new(optics, width, height)?.seed(seed).max_depth(max_depth).until(is_interrupted),
            )),
            Integrator::Sppm => {
                let mapper = PhotonMapper::new(optics, width, height)?.seed(seed).until(is_interrupted);
                let mapper = args.photons().into_iter().fold(mapper, PhotonMapper::photons);
                Self::Sppm(Box::new(args.radius.into_iter().fold(mapper, PhotonMapper::radius)))
            }
        })
    }
}

impl Progressive for Render<'_> {
    fn unit(&self) -> &'static str {
        if let Tracer::Sppm(_) = self.tracer { "passes" } else { "spp" }
    }

    fn refine(&mut self, steps: u32) {
        let (scene, optics) = (&self.file.scene, self.optics);
        match &mut self.tracer {
            Tracer::Raycast(image) => {
                let size = image.size();
                let pixel = |x, y| {
                    if is_interrupted() {
                        Rgb::BLACK
                    } else {
                        ray_cast_pixel(scene, &optics.camera, size, (x, y))
                    }
                };
                *image = Image::from_fn(size.0, size.1, pixel).expect("an image has this size");
            }
            Tracer::Whitted(film) => {
                let whitted = Whitted { max_depth: self.args.max_depth(), ..Whitted::default() };
                let (size, cone) = (film.size(), RayCone::of_sample(&optics.camera, film.size().1));
                film.expose(self.args.seed, steps, |corner, sampler| {
                    whitted.sample(scene, &optics.ray(size, corner, sampler), cone, sampler.pair())
                });
            }
            Tracer::Path(tracer) => tracer.refine(scene, steps),
            Tracer::Sppm(mapper) => mapper.refine(scene, steps),
        }
    }

    fn image(&self) -> Image<Rgb> {
        let light = match &self.tracer {
            Tracer::Raycast(image) => image.clone(),
            Tracer::Whitted(film) => film.image(),
            Tracer::Path(tracer) => tracer.image(),
            Tracer::Sppm(mapper) => mapper.image(),
        };
        exposure::apply(&light, self.args.exposure.unwrap_or(0.0))
    }

    fn develop(&self, light: &Image<Rgb>) -> Picture {
        match self.tracer {
            // The course cuts off the fraction of a byte, and applies no gamma.
            Tracer::Raycast(_) => {
                light.map(|color| color.map(|x| (255.0 * x).trunc() / 255.0)).encode(Encoding::Linear)
            }
            _ => exposure::apply(light, self.rescue(light)).encode(Encoding::Srgb),
        }
    }

    fn diagnose(&self, picture: &Picture) -> Option<String> {
        let (light, output) = (self.image(), self.args.flags.output.as_deref());
        let (stops, holds_light) =
            (self.rescue(&light), output.is_some_and(|path| raster::io::check_format(path).unwrap_or(false)));
        if stops != 0.0 && !holds_light {
            return Some(format!(
                "the scene is very bright, so --exposure {stops} was used; --exposure 0 leaves it as it is"
            ));
        }
        let blank = Blank::of(picture);
        if is_interrupted() {
            None
        } else {
            diagnosis::diagnose(&self.file, &self.optics.camera, self.args.integrator(), &light, blank)
        }
    }
}
