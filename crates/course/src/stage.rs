//! The camera, the keys and the window of the rasterizing assignments.

use raster::{Canvas, Probe, Result, prelude::*};
use raster_viewer::{App, Event, Key, Orbit, RasterFlags};

use crate::Flags;

/// How an assignment's scene is first seen.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    /// The example's name, for the window and the output file.
    pub name: &'static str,
    /// The eye is at (0, 0, `distance`).
    pub distance: f32,
    /// The model's angle, in degrees.
    pub angle: f32,
    /// What the A key adds to the angle, and D takes away.
    pub step: f32,
    /// What the number keys choose between.
    pub choices: &'static [&'static str],
    /// Which of them is shown.
    pub choice: usize,
    /// The size of the texture whose levels `--show mip` draws.
    pub texture_size: Option<(usize, usize)>,
}

/// What the user has chosen to see in this frame.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The course's camera, wherever the mouse has moved it.
    pub camera: Camera,
    /// How far the model is turned.
    pub angle: Angle,
    /// An index into [`Stage::choices`].
    pub choice: usize,
}

impl Stage {
    /// A scene seen from `distance` away, with nothing to choose.
    pub const fn new(name: &'static str, distance: f32) -> Self {
        Self { name, distance, angle: 0.0, step: 10.0, choices: &[], choice: 0, texture_size: None }
    }

    /// Saves, times or shows what `draw` draws, as `flags` ask.
    pub fn show<'a>(self, flags: &Flags, draw: impl Fn(&View, &mut Pass<'a, Rgb>)) -> Result<()> {
        let (width, height) = flags.size();
        let mut frame = Frame::new(width, height)?.antialias(flags.raster.aa.unwrap_or_default())?;
        self.run(flags, &mut |view, probe, canvas| {
            probe.render(&mut frame, canvas, |pass| draw(view, pass)).map(drop)
        })
    }

    /// Like [`show`](Self::show), for a picture that `draw` makes in any way it likes.
    pub(crate) fn run(self, flags: &Flags, draw: &mut Draw) -> Result<()> {
        let (RasterFlags { common, frames, .. }, (width, height)) = (&flags.raster, flags.size());
        let mut app = StageApp {
            lens: Camera::perspective(degrees(45.0), width as f32 / height as f32, 0.1, 50.0)?,
            orbit: Orbit::new(Vec3::zeros(), self.distance),
            probe: flags.raster.probe(self.texture_size),
            stage: self,
            draw,
        };
        raster_viewer::run(&flags.mine.name(self.name), common, *frames, Encoding::Linear, &mut app)
    }
}

type Draw<'a> = dyn FnMut(&View, &mut Probe, Canvas) -> Result<()> + 'a;

struct StageApp<'a, 'b> {
    stage: Stage,
    probe: Probe,
    lens: Camera,
    orbit: Orbit,
    draw: &'b mut Draw<'a>,
}

impl App for StageApp<'_, '_> {
    fn draw(&mut self, canvas: Canvas) -> Result<()> {
        let Stage { angle, choice, .. } = self.stage;
        let view = View { camera: self.orbit.aim(self.lens)?, angle: degrees(angle), choice };
        (self.draw)(&view, &mut self.probe, canvas)
    }

    fn probe(&mut self) -> Option<&mut Probe> {
        Some(&mut self.probe)
    }

    fn handle(&mut self, event: Event) -> Result<bool> {
        let Event::Key { key, .. } = event else { return Ok(self.orbit.handle(event)) };
        match (key, raster_viewer::choice(key, self.stage.choices.len())) {
            (Key::A, _) => self.stage.angle += self.stage.step,
            (Key::D, _) => self.stage.angle -= self.stage.step,
            (_, Some(choice)) => self.stage.choice = choice,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn title(&self) -> String {
        let Stage { name, angle, choices, choice, .. } = self.stage;
        let choice = choices.get(choice).map_or(String::new(), |choice| format!(" {choice}"));
        format!("{name}{choice} | angle {angle}")
    }

    fn advance(&mut self) {
        self.stage.angle += 1.0;
    }
}
