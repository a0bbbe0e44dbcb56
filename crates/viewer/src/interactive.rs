//! The loop of an [`App`] in a window: hear the user, draw, and show.

use std::time::{Duration, Instant};

use minifb::MouseButton;
use raster::{Inspection, Outcome, Picture, Result, math::*};

use crate::{
    app::{App, draw_timed},
    draft::{Drafts, divided},
    say, signals,
    window::{Contents, Event, Note, Options, Window, rescale},
};

/// The least time from one frame to the next.
const FRAME: Duration = Duration::from_micros(8333);
/// The user has stopped moving things when nothing has changed for this long, and no button is held.
const SETTLE: Duration = Duration::from_millis(200);
/// Beyond this depth there is only the sky.
const SKY: f32 = 0.999_999_9;

/// Shows `app` in a window until that is closed, or a signal such as Ctrl-C comes. `picture` is shown until the first
/// frame is ready. Returns false if no window could be opened.
pub fn interact(app: &mut impl App, picture: Picture) -> Result<bool> {
    let (size, keeps_shape, shows_panel) = (app.size(), app.keeps_shape(), app.shows_panel());
    let options = Options { title: app.title(), size, keeps_shape, shows_panel, is_passive: false };
    let Some(window) = Window::open(options) else { return Ok(false) };
    signals::catch()?;
    window.show(&picture, Contents { title: app.title(), panel: app.panel(), inspector: None });
    let mut events = vec![Event::Resize(window.viewport())];
    let mut session =
        Session { app, window, picture, drafts: Drafts::default(), buttons: 0, is_draft: false };

    let (mut moved_at, mut due) = (Instant::now(), Instant::now());
    while !signals::is_interrupted() {
        let mut moved = false;
        for event in events {
            moved |= session.handle(event)?;
        }
        if moved {
            moved_at = Instant::now();
        }
        let is_moving = moved || session.is_draft && (session.buttons > 0 || moved_at.elapsed() < SETTLE);
        let is_asked_for = moved || session.is_draft && !is_moving;
        let ticked_at = Instant::now();
        let has_changed = session.app.tick()? || is_asked_for;
        if has_changed {
            session.draw(is_moving, is_asked_for, ticked_at.elapsed())?;
            due = Instant::now().max(due + FRAME);
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        session
            .app
            .take_notice()
            .into_iter()
            .for_each(|text| session.window.note(Note { text, pixel: None }));
        let Some(next) = session.window.events(if has_changed { Duration::ZERO } else { FRAME }) else {
            break;
        };
        events = next;
    }
    Ok(true)
}

struct Session<'a, A> {
    app: &'a mut A,
    window: Window,
    picture: Picture,
    drafts: Drafts,
    /// How many mouse buttons are held.
    buttons: usize,
    /// Whether the window shows less than the full picture.
    is_draft: bool,
}

impl<A: App> Session<'_, A> {
    /// Returns whether the picture must be redrawn.
    fn handle(&mut self, event: Event) -> Result<bool> {
        let size = self.window.viewport();
        match event {
            Event::Resize(_) => return self.app.handle(event).map(|_| true),
            Event::Press(..) => self.buttons += 1,
            Event::Release(_) => self.buttons -= 1,
            Event::Click(MouseButton::Right, pixel) if self.app.probe().is_some() => self.report(pixel)?,
            Event::DoubleClick((x, y)) if self.app.probe().is_some() => {
                let depth = match self.inspect((x, y))?.map(|found| nearest_depth(&found)) {
                    Some(None) => return Ok(false),
                    depth => depth.flatten(),
                };
                let centre = vec2((x as f32 + 0.5) / size.0 as f32, (y as f32 + 0.5) / size.1 as f32);
                return self
                    .app
                    .handle(Event::Pick { ndc: vec2(2.0 * centre.x - 1.0, 1.0 - 2.0 * centre.y), depth });
            }
            _ => {}
        }
        self.app.handle(event)
    }

    /// Draws and shows a frame. One that nobody asked for may be a step of a trace, whose time says nothing of a drag's.
    fn draw(&mut self, is_moving: bool, is_asked_for: bool, tick: Duration) -> Result<()> {
        let divisor = if is_moving { self.drafts.divisor() } else { 1 };
        let milliseconds = draw_timed(self.app, divided(self.window.viewport(), divisor), &mut self.picture)?;
        if is_asked_for {
            self.drafts.record(divisor, milliseconds);
        }
        self.is_draft = divisor > 1;
        let draft = if self.is_draft { format!(" at 1/{divisor} size") } else { String::new() };
        let title =
            format!("{} | {:.1} ms{draft}", self.app.title(), milliseconds + tick.as_secs_f64() * 1e3);
        self.window.show(&self.picture, Contents { title, panel: self.app.panel(), inspector: None });
        Ok(())
    }

    /// Replays the picture with the inspector on `pixel`. A ray tracer has no fragments, and finds nothing.
    fn inspect(&mut self, pixel: (usize, usize)) -> Result<Option<Inspection>> {
        let size = self.window.viewport();
        if let Some(probe) = self.app.probe() {
            // The window may have shrunk since the click.
            (probe.inspect, probe.skips_picture) = (Some(rescale(pixel, size, size)), true);
        }
        self.app.draw(size, (&mut Picture::new(1, 1, self.picture.encoding)?).into())?;
        Ok(self.app.probe().and_then(|probe| {
            (probe.inspect, probe.skips_picture) = (None, false);
            probe.found.take()
        }))
    }

    /// Tells what happens in `pixel`, in the window and in the terminal.
    fn report(&mut self, pixel @ (x, y): (usize, usize)) -> Result<()> {
        let found = self.inspect(pixel)?.map_or(format!("pixel {x},{y}\n"), |found| found.to_string());
        let size @ (width, height) = self.window.viewport();
        let (column, row) = rescale(pixel, size, self.picture.packed.size());
        let text = format!("{found}  shown as {:?} at {width}x{height}", self.picture.bytes(column, row));
        say!("{text}");
        self.window.note(Note { text, pixel: Some(pixel) });
        Ok(())
    }
}

/// The depth of the surface that is seen in the pixel.
fn nearest_depth(found: &Inspection) -> Option<f32> {
    let drawn = found.fragments.iter().filter(|fragment| fragment.outcome == Outcome::Drawn);
    drawn.map(|fragment| fragment.depth).filter(|&depth| depth < SKY).reduce(f32::min)
}
