//! The life of a program that draws slowly: refine the picture, show it meanwhile, then save it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use raster::{Encoding, Image, Picture, Result, Rgb, Rgba, Save};

use crate::{
    flags::Flags,
    output::{Blank, destination, save},
    remark, say,
    signals::{self, is_interrupted},
    window::{Contents, Options, Window},
};

/// How often a picture that is being refined in a window is saved. If the display goes away, Xlib ends the process.
pub const CHECKPOINT: Duration = Duration::from_secs(10);

/// A renderer whose picture gets better step by step.
pub trait Progressive {
    /// What its steps are called, in the plural.
    fn unit(&self) -> &'static str {
        "spp"
    }

    /// Takes this many more steps. The picture must not depend on how the steps are grouped.
    fn refine(&mut self, steps: u32);

    /// The picture so far, in linear light.
    fn image(&self) -> Image<Rgb>;

    /// That light with its opacity, for files that hold linear light.
    fn with_alpha(&self, light: &Image<Rgb>) -> Image<Rgba> {
        light.map(|&color| color.into())
    }

    /// That light as bytes, for the window and for ordinary picture files.
    fn develop(&self, light: &Image<Rgb>) -> Picture {
        light.encode(Encoding::Srgb)
    }

    /// A warning if the finished `picture` shows nothing, with the likely cause.
    fn diagnose(&self, picture: &Picture) -> Option<String> {
        Blank::of(picture).map(Blank::usual_causes)
    }
}

/// Takes `renderer` through `steps` steps, prints how long they took, and saves the picture as `flags` ask.
///
/// Meanwhile it shows a progress bar, and a window if there is a display and no `--output`. Ctrl-C, SIGTERM,
/// SIGHUP or closing the window saves the picture so far; a second Ctrl-C quits without it.
pub fn refine(name: &str, flags: &Flags, steps: u32, renderer: &mut impl Progressive) -> Result<()> {
    let path = destination(name, flags)?;
    let options =
        |size| Options { title: name.into(), size, keeps_shape: true, shows_panel: false, is_passive: true };
    let mut window = flags.output.is_none().then(|| Window::open(options(renderer.image().size()))).flatten();
    if window.is_none() {
        // With no window after all, the file is the only result.
        raster::io::check_destination(&flags.path(name))?;
    }
    signals::catch()?;
    // Longer rounds are a little more efficient, but a window must stay lively.
    let round = Duration::from_millis(if window.is_some() { 100 } else { 400 });
    let (bar, unit) = (progress_bar(steps), renderer.unit());
    bar.set_message(unit);

    let (mut done, mut busy, mut saved_at) = (0, Duration::ZERO, Instant::now());
    let progress = |done| format!("{done} of {steps} {unit}");
    let mut is_closed = false;
    while done < steps && (done == 0 || !is_interrupted()) && !is_closed {
        let fitting = (round.as_secs_f64() / busy.as_secs_f64() * f64::from(done)) as u32;
        let (count, start) = (fitting.clamp(1, steps - done), Instant::now());
        renderer.refine(count);
        (done, busy) = (done + count, busy + start.elapsed());
        bar.set_position(done.into());
        if let Some(window) = &mut window {
            is_closed = window.events(Duration::ZERO).is_none();
            let light = renderer.image();
            let picture = renderer.develop(&light);
            if let Some(path) = path.as_ref().filter(|_| saved_at.elapsed() > CHECKPOINT) {
                let is_linear = raster::io::check_format(path)?;
                _ = signals::uninterrupted(|| {
                    if is_linear { renderer.with_alpha(&light).save(path) } else { picture.save(path) }
                });
                saved_at = Instant::now();
            }
            show(window, name, progress(done), light, picture);
        }
    }
    bar.finish_and_clear();
    if done < steps {
        remark!("stopped after {}", progress(done));
    }
    say!("render: {:.3} s", busy.as_secs_f64());

    let light = renderer.image();
    let picture = renderer.develop(&light);
    match path {
        Some(path) if raster::io::check_format(&path)? => save(&renderer.with_alpha(&light), &path)?,
        Some(path) => save(&picture, &path)?,
        None => {}
    }
    renderer.diagnose(&picture).inspect(|cause| remark!("warning: {cause}"));
    while let Some(window) = window.as_mut().filter(|_| !is_interrupted()) {
        let Some(resizes) = window.events(Duration::from_millis(100)) else { break };
        if !resizes.is_empty() {
            show(window, name, progress(done), light.clone(), picture.clone());
        }
    }
    Ok(())
}

/// Shows `picture`, and leaves the window what it needs to answer a right click while the next step is taken.
fn show(window: &Window, name: &str, progress: String, light: Image<Rgb>, picture: Picture) {
    let (title, size, picture) = (format!("{name} | {progress}"), light.size(), Arc::new(picture));
    let shown = Arc::clone(&picture);
    let inspect = move |(x, y)| {
        let (Rgb { r, g, b }, bytes) = (light[(x, y)], shown.bytes(x, y));
        format!("pixel {x},{y} after {progress}\n  light {:.4?}\n  shown as {bytes:?}", [r, g, b])
    };
    window.show(&picture, Contents { title, panel: Vec::new(), inspector: Some((size, Box::new(inspect))) });
}

fn progress_bar(steps: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(steps.into()).with_style(style.expect("the template is valid"))
}
