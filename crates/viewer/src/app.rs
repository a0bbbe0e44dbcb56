//! A program that draws quickly, as the window sees it.

use std::time::Instant;

use raster::{Canvas, Picture, Probe, Result};

use crate::{
    output::Blank,
    say,
    window::{Event, Row, Size},
};

/// A program that can redraw its picture at any time, and at any size.
pub trait App {
    /// The size of the picture that is saved.
    fn size(&self) -> Size;

    /// Draws the picture from scratch, at this `size`.
    fn draw(&mut self, size: Size, canvas: Canvas) -> Result<()>;

    /// Reacts to the user, and returns whether the picture must be redrawn.
    fn handle(&mut self, event: Event) -> Result<bool>;

    /// What the window's title says before the frame time.
    fn title(&self) -> String;

    /// The keys and their values, which Tab shows and hides.
    fn panel(&self) -> Vec<Row>;

    /// Whether the window opens with the panel showing.
    fn shows_panel(&self) -> bool {
        false
    }

    /// Whether the picture keeps the aspect ratio of [`size`](Self::size), rather than fill a window of another.
    fn keeps_shape(&self) -> bool {
        false
    }

    /// Moves on by one frame of `--frames`: the model turns one degree.
    fn advance(&mut self) {}

    /// Called once for each frame of the window. Returns whether the picture has changed by itself.
    fn tick(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// The pixel inspector, if the program has one. A right click aims it, and so does a double click.
    fn probe(&mut self) -> Option<&mut Probe> {
        None
    }

    /// A new message for the window to show.
    fn take_notice(&mut self) -> Option<String> {
        None
    }

    /// A warning if the first `picture` shows nothing, with the likely cause.
    fn diagnose(&self, picture: &Picture) -> Option<String> {
        Blank::of(picture).map(Blank::usual_causes)
    }
}

/// Draws once, and returns the milliseconds that it took.
pub(crate) fn draw_timed(app: &mut impl App, size: Size, picture: &mut Picture) -> Result<f64> {
    let start = Instant::now();
    app.draw(size, picture.into())?;
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    if let Some(found) = app.probe().and_then(|probe| probe.found.take()) {
        say!("{}", found.to_string().trim_end());
    }
    Ok(milliseconds)
}
