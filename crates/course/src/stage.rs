//! The camera, the keys and the window of every example that orbits round a scene.

use homework::pictures::{View, record_fragments};
use raster::{Canvas, Probe, Result, prelude::*};
use raster_viewer::{App, Event, Key, Orbit};
use textbook::rasterizer::Framebuffer;

use crate::{Flags, replay::replay};

/// How a scene is first seen.
#[derive(Clone, Copy, Debug)]
pub struct Stage<'a> {
    /// The example's name, for the window and the output file.
    pub name: &'static str,
    /// Of the picture, unless `--size` is given.
    pub size: (usize, usize),
    /// How its light becomes bytes.
    pub encoding: Encoding,
    /// Where the camera stands.
    pub orbit: Orbit,
    /// Its field of view in degrees, and the distance to its far plane.
    pub lens: (f32, f32),
    /// The model's angle, in degrees.
    pub angle: f32,
    /// What the A key adds to the angle, and D takes away. It is 0 if the scene cannot turn.
    pub step: f32,
    /// What the number keys choose between.
    pub choices: &'a [&'static str],
    /// Which of them is shown.
    pub choice: usize,
    /// The size of the texture whose levels `--show mip` draws.
    pub texture_size: Option<(usize, usize)>,
}

impl Stage<'_> {
    /// The camera of assignments 0 to 3, at (0, 0, `distance`).
    pub fn new(name: &'static str, distance: f32) -> Self {
        Self {
            name,
            size: (700, 700),
            encoding: Encoding::Linear,
            orbit: Orbit::new(Vec3::zeros(), distance),
            lens: (45.0, 50.0),
            angle: 0.0,
            step: 10.0,
            choices: &[],
            choice: 0,
            texture_size: None,
        }
    }

    /// The camera of assignments 5 and 6, which looks from `eye` along −z.
    pub fn traced(name: &'static str, eye: Vec3) -> Self {
        let orbit = Orbit::new(eye - Vec3::z() * 10.0, 10.0);
        Self { size: (1280, 960), orbit, lens: (90.0, 1000.0), step: 0.0, ..Self::new(name, 1.0) }
    }

    /// Saves, times or shows what `draw` draws with the library, as `flags` ask.
    pub fn show<'a>(self, flags: &Flags, draw: impl Fn(&View, &mut Pass<'a, Rgb>)) -> Result<()> {
        let mut frame = flags.frame(self.size)?;
        self.run(flags, &mut |view, probe, canvas| {
            probe.render(&mut frame, canvas, |pass| draw(view, pass)).map(drop)
        })
    }

    /// Likewise, for what `draw` draws with the textbook.
    pub fn show_textbook(self, flags: &Flags, draw: impl Fn(&View, &mut Framebuffer)) -> Result<()> {
        self.show_image(flags, |view| {
            let mut frame = view.framebuffer()?;
            draw(view, &mut frame);
            Ok(frame.resolve())
        })
    }

    /// Likewise, for the image that `draw` returns.
    pub fn show_image(self, flags: &Flags, mut draw: impl FnMut(&View) -> Result<Image<Rgb>>) -> Result<()> {
        // A frame refuses too many samples, before an answer tries to allocate them.
        flags.raster.aa.map(|_| flags.frame(self.size)).transpose()?;
        // Only the rasterizers' scenes turn, and only they have fragments to look into.
        let has_fragments = flags.task.mine && self.step != 0.0;
        self.run(flags, &mut |view, probe, mut canvas| {
            let image = draw(view)?;
            if has_fragments && (probe.inspect.is_some() || probe.show.is_some()) {
                let fragments = record_fragments(|| draw(&View { antialias: Antialias::None, ..*view }))?;
                return replay(probe, &fragments, &image, canvas);
            }
            canvas.show(&image);
            Ok(())
        })
    }

    /// Likewise, for a `draw` that fills the canvas in any way it likes.
    pub fn run(mut self, flags: &Flags, draw: &mut Draw) -> Result<()> {
        let (name, flags) = (flags.task.name(self.name), &flags.raster);
        self.size = flags.common.size.unwrap_or(self.size);
        let (probe, antialias) = (flags.probe(self.texture_size), flags.aa.unwrap_or_default());
        let mut app = StageApp { stage: self, probe, antialias, is_turning: false, draw };
        raster_viewer::run(&name, &flags.common, flags.frames, self.encoding, &mut app)
    }
}

type Draw<'a> = dyn FnMut(&View, &mut Probe, Canvas) -> Result<()> + 'a;

struct StageApp<'a, 'b> {
    stage: Stage<'b>,
    probe: Probe,
    antialias: Antialias,
    is_turning: bool,
    draw: &'b mut Draw<'a>,
}

impl App for StageApp<'_, '_> {
    fn draw(&mut self, canvas: Canvas) -> Result<()> {
        let Stage { size, orbit, lens: (fov, far), angle, choice, .. } = self.stage;
        let camera =
            orbit.aim(Camera::perspective(degrees(fov), size.0 as f32 / size.1 as f32, 0.1, far)?)?;
        let view = View { camera, angle: degrees(angle), size, antialias: self.antialias, choice };
        (self.draw)(&view, &mut self.probe, canvas)
    }

    fn probe(&mut self) -> Option<&mut Probe> {
        Some(&mut self.probe)
    }

    fn handle(&mut self, event: Event) -> Result<bool> {
        let Event::Key { key, .. } = event else { return Ok(self.stage.orbit.handle(event)) };
        match (key, raster_viewer::choice(key, self.stage.choices.len())) {
            _ if self.stage.step == 0.0 => return Ok(false),
            (Key::A, _) => self.stage.angle += self.stage.step,
            (Key::D, _) => self.stage.angle -= self.stage.step,
            (Key::Space, _) => self.is_turning ^= true,
            (_, Some(choice)) => self.stage.choice = choice,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn title(&self) -> String {
        let Stage { name, angle, step, choices, choice, .. } = self.stage;
        let choice = choices.get(choice).map(|choice| format!(" {choice} | 1 to {} choose", choices.len()));
        let angle = (step != 0.0).then(|| format!(" | angle {angle}, Space turns"));
        format!("{name}{}{}", choice.unwrap_or_default(), angle.unwrap_or_default())
    }

    fn advance(&mut self) {
        self.stage.angle += 1.0;
    }

    fn tick(&mut self) -> bool {
        if self.is_turning {
            self.advance();
        }
        self.is_turning
    }
}
