//! `raster view`: load the models, then save, time or show them.

mod args;
mod controls;
mod diagnosis;
mod framing;
mod panel;
mod screenshot;
mod studio;
mod traced;
mod viewer;

use raster::{Error, Model, Result, limits, prelude::*};
use raster_viewer::{App, Flags, Progressive, remark, say};

pub use self::args::Args;
use self::viewer::Viewer;

const NAME: &str = "view";

pub fn run(args: Args) -> Result<()> {
    let flags = args.flags.common.clone();
    flags.start()?;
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
    let mut viewer = Viewer::new(&args, load)?;
    if !args.effects.trace {
        return raster_viewer::run(NAME, &flags, args.flags.frames, Encoding::Srgb, &mut viewer);
    }
    let (width, height) = args.size();
    if flags.output.is_none() {
        viewer.save_trace_to(raster_viewer::destination(NAME, &flags)?);
        if raster_viewer::interact(&mut viewer, &mut Picture::new(width, height, Encoding::Srgb)?)? {
            return viewer.save_trace();
        }
    }
    let without_window = Flags { output: Some(flags.path(NAME)), ..flags };
    let mut traced = viewer.start_tracing()?;
    raster_viewer::refine(NAME, &without_window, args.effects.spp, &mut traced)?;
    viewer.diagnose(&traced.develop(&traced.image())).inspect(|cause| remark!("warning: {cause}"));
    Ok(())
}

/// Reads all the files as one model, and reports on it.
fn load(args: &Args) -> Result<Model> {
    let model = framing::load_precisely(|origin| load_around(args, origin))?;
    model.warnings.iter().for_each(|warning| remark!("warning: {warning}"));
    say!("{} triangles", model.triangle_count());
    Ok(model)
}

fn load_around(args: &Args, origin: Vec3) -> Result<Model> {
    let mut model = Model::default();
    for path in &args.models {
        model.append(raster::load_around(path, origin)?);
        if model.triangle_count() > limits::TRIANGLES {
            let message =
                format!("this makes more than {} triangles; view fewer models at once", limits::TRIANGLES);
            return Err(Error::file(path, message));
        }
    }
    Ok(model)
}
