//! The life of a program that draws quickly: save the first frame, then time it or show it.

use std::time::Instant;

use minifb::MouseButton;
use raster::{Canvas, Encoding, Image, Picture, Probe, Result, Rgba};

use crate::{
    flags::Flags,
    output::{Blank, destination, save},
    remark, say, signals,
    window::{Event, Window, has_display},
};

/// A program that can redraw its picture at any time.
pub trait App {
    /// Draws the picture from scratch.
    fn draw(&mut self, canvas: Canvas) -> Result<()>;

    /// Reacts to the user, and returns whether the picture must be redrawn.
    fn handle(&mut self, event: Event) -> Result<bool>;

    /// What the window's title says before the frame time.
    fn title(&self) -> String;

    /// Moves on by one frame of `--frames`: the model turns one degree.
    fn advance(&mut self) {}

    /// Called once for each frame of the window. Returns whether the picture has changed by itself.
    fn tick(&mut self) -> bool {
        false
    }

    /// The pixel inspector, if the program has one. A right click aims it, and what it finds is printed.
    fn probe(&mut self) -> Option<&mut Probe> {
        None
    }

    /// A warning if the first `picture` shows nothing, with the likely cause.
    fn diagnose(&self, picture: &Picture) -> Option<String> {
        Blank::of(picture).map(Blank::usual_causes)
    }

    /// Adds what belongs in the window but not in a saved file.
    fn decorate(&self, _picture: &mut Picture) {}
}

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
    draw_timed(app, &mut picture)?;
    app.diagnose(&picture).inspect(|cause| remark!("warning: {cause}"));
    match path {
        Some(path) if raster::io::check_format(&path)? => {
            let mut light = Image::new(1, 1, Rgba::CLEAR)?;
            app.draw((&mut light).into())?;
            save(&light, &path)?;
        }
        Some(path) => save(&picture, &path)?,
        None => {}
    }
    match frames {
        Some(frames) => time(app, frames, &mut picture)?,
        None if flags.output.is_some() => {}
        None if has_display() => _ = interact(app, &mut picture)?,
        None => say!("there is no display, so no window was opened"),
    }
    Ok(())
}

/// Draws once, and returns the milliseconds that it took.
fn draw_timed(app: &mut impl App, picture: &mut Picture) -> Result<f64> {
    let start = Instant::now();
    app.draw(picture.into())?;
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    if let Some(found) = app.probe().and_then(|probe| probe.found.take()) {
        say!("{}", found.to_string().trim_end());
    }
    Ok(milliseconds)
}

fn time(app: &mut impl App, frames: u32, picture: &mut Picture) -> Result<()> {
    let mut times = Vec::new();
    while times.len() < frames as usize && (times.is_empty() || !signals::is_interrupted()) {
        times.push(draw_timed(app, picture)?);
        app.advance();
    }
    times.sort_by(f64::total_cmp);
    say!("frame: median {:.3} ms, min {:.3} ms", times[times.len() / 2], times[0]);
    Ok(())
}

/// Shows `app` in a window of `picture`'s size until that is closed, or a signal such as Ctrl-C comes.
/// Returns false if no window could be opened.
pub fn interact(app: &mut impl App, picture: &mut Picture) -> Result<bool> {
    let Some(mut window) = Window::open(&app.title(), picture.packed.size()) else {
        return Ok(false);
    };
    signals::catch()?;
    let mut changed = true;
    while window.is_open() && !signals::is_interrupted() {
        if changed {
            let milliseconds = draw_timed(app, picture)?;
            app.decorate(picture);
            window.set_title(&format!("{} | {milliseconds:.1} ms", app.title()));
        }
        changed = app.tick();
        for event in window.show(picture)? {
            if let (Event::Click(MouseButton::Right, (x, y)), Some(probe)) = (event, app.probe()) {
                probe.inspect = Some((x.min(picture.packed.width() - 1), y.min(picture.packed.height() - 1)));
                changed = true;
            }
            changed |= app.handle(event)?;
        }
    }
    Ok(true)
}
