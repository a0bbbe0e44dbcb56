//! `raster view`: load the models, then save, time or show them.

mod args;
mod background;
mod controls;
mod diagnosis;
mod framing;
mod names;
mod player;
mod screenshot;
mod studio;
mod subject;
mod traced;
mod viewer;
mod viewpoint;

use raster::{Error, Result, prelude::*};
use raster_viewer::{App, Flags, Progressive, is_interrupted, remark};

pub use self::args::Args;
use self::viewer::Viewer;

const NAME: &str = "view";

pub fn run(args: Args) -> Result<()> {
    let flags = args.flags.common.clone();
    // An animation's formats are checked as it is saved.
    Flags { output: flags.output.clone().filter(|_| args.animation.turntable.is_none()), ..flags }.start()?;
    if args.lighting.background == Some(Rgba::CLEAR) && args.animation.turntable.is_none() {
        raster::io::check_alpha(&flags.path(NAME))?;
    }
    if args.effects.trace && !controls::is_lit(args.settings().shading) {
        let shading = controls::shading_name(&args);
        return Err(Error::Invalid(format!(
            "--shading {shading} has no light to trace; choose another or leave out --trace"
        )));
    }
    if args.effects.trace && (args.flags.inspect.is_some() || args.flags.show.is_some()) {
        return Err(Error::Invalid(
            "--inspect and --show look inside the rasterizer; leave out --trace".into(),
        ));
    }
    let mut viewer = Viewer::new(&args)?;
    if let Some(frames) = args.animation.turntable {
        return viewer.save_turntable(frames, &flags.path(NAME));
    }
    if !args.effects.trace {
        return raster_viewer::run(NAME, &flags, args.flags.frames, Encoding::Srgb, &mut viewer);
    }
    if flags.output.is_none() {
        viewer.save_trace_to(raster_viewer::destination(NAME, &flags)?);
        if raster_viewer::interact(&mut viewer, Picture::new(1, 1, Encoding::Srgb)?)? {
            return viewer.save_trace();
        }
    }
    let without_window = Flags { output: Some(flags.path(NAME)), ..flags };
    let mut traced = viewer.start_tracing(is_interrupted)?;
    raster_viewer::refine(NAME, &without_window, args.effects.spp, &mut traced)?;
    viewer.diagnose(&traced.develop(&traced.image())).inspect(|cause| remark!("warning: {cause}"));
    Ok(())
}
