//! The life of a program that draws quickly: save the first frame, then time it or show it.

use raster::{Encoding, Image, Picture, Result, Rgba};

use crate::{
    app::{App, draw_timed},
    flags::Flags,
    interactive::interact,
    output::{destination, save},
    remark, say, signals,
    window::has_display,
};

/// Saves `app`'s picture as `flags` ask, and prints the path. Then times `frames` frames, if that is given,
/// or else opens a window, if there is a display and no `--output`.
pub fn run(
    name: &str,
    flags: &Flags,
    frames: Option<u32>,
    encoding: Encoding,
    app: &mut impl App,
) -> Result<()> {
    let path = destination(name, flags)?;
    let mut picture = Picture::new(1, 1, encoding)?;
    draw_timed(app, app.size(), &mut picture)?;
    app.diagnose(&picture).inspect(|cause| remark!("warning: {cause}"));
    match path {
        Some(path) if raster::io::check_format(&path)? => {
            let mut light = Image::new(1, 1, Rgba::CLEAR)?;
            app.draw(app.size(), (&mut light).into())?;
            save(&light, &path)?;
        }
        Some(path) => save(&picture, &path)?,
        None => {}
    }
    match frames {
        Some(frames) => time(app, frames, &mut picture)?,
        None if flags.output.is_some() => {}
        None if has_display() => _ = interact(app, picture)?,
        None => say!("there is no display, so no window was opened"),
    }
    Ok(())
}

fn time(app: &mut impl App, frames: u32, picture: &mut Picture) -> Result<()> {
    let mut times = Vec::new();
    while times.len() < frames as usize && (times.is_empty() || !signals::is_interrupted()) {
        times.push(draw_timed(app, app.size(), picture)?);
        app.advance();
    }
    times.sort_by(f64::total_cmp);
    say!("frame: median {:.3} ms, min {:.3} ms", times[times.len() / 2], times[0]);
    Ok(())
}
