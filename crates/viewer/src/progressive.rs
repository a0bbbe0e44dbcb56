//! The life of a program that draws slowly: refine the picture, show it meanwhile, then save it.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use raster::{Encoding, Image, Picture, Result, Rgb, Rgba, Save};

use crate::{
    flags::Flags,
    output::{Blank, destination, save},
    remark, say,
    signals::{self, is_interrupted},
    window::Window,
};

/// How often a picture that is being refined in a window is saved.
const CHECKPOINT: Duration = Duration::from_secs(10);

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
    let mut window = flags.output.is_none().then(|| Window::open(name, renderer.image().size())).flatten();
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
    while done < steps && (done == 0 || !is_interrupted()) && window.as_ref().is_none_or(Window::is_open) {
        let fitting = (round.as_secs_f64() / busy.as_secs_f64() * f64::from(done)) as u32;
        let (count, start) = (fitting.clamp(1, steps - done), Instant::now());
        renderer.refine(count);
        (done, busy) = (done + count, busy + start.elapsed());
        bar.set_position(done.into());
        if let Some(window) = &mut window {
            window.set_title(&format!("{name} | {done} of {steps} {unit}"));
            let light = renderer.image();
            let picture = renderer.develop(&light);
            // If the display goes away, Xlib ends the process from inside the window's next call.
            if let Some(path) = path.as_ref().filter(|_| is_interrupted() || saved_at.elapsed() > CHECKPOINT)
            {
                let is_linear = raster::io::check_format(path)?;
                _ = signals::uninterrupted(|| {
                    if is_linear { renderer.with_alpha(&light).save(path) } else { picture.save(path) }
                });
                saved_at = Instant::now();
            }
            // A failing window must not cost the picture.
            _ = window.show(&picture);
        }
    }
    bar.finish_and_clear();
    if done < steps {
        remark!("stopped after {done} of {steps} {unit}");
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
    while let Some(window) = window.as_mut().filter(|window| window.is_open() && !is_interrupted()) {
        window.show(&picture)?;
    }
    Ok(())
}

fn progress_bar(steps: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(steps.into()).with_style(style.expect("the template is valid"))
}
