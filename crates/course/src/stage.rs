//! The camera, the keys and the window of every example that orbits round a scene.

use homework::pictures::{View, record_fragments};
use raster::{Canvas, Probe, Result, prelude::*};
use raster_viewer::{App, Event, Key, Orbit, Row, Size};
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
    /// The distance to its far plane.
    pub far: f32,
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
            far: 50.0,
            angle: 0.0,
            step: 10.0,
            choices: &[],
            choice: 0,
            texture_size: None,
        }
    }

    /// The camera of assignments 5 and 6, which looks from `eye` along −z.
    pub fn traced(name: &'static str, eye: Vec3) -> Self {
        let orbit = Orbit { fov: 90.0, ..Orbit::new(eye - Vec3::z() * 10.0, 10.0) };
        Self { size: (1280, 960), orbit, far: 1000.0, step: 0.0, ..Self::new(name, 1.0) }
    }

    /// Saves, times or shows what `draw` draws with the library, as `flags` ask.
    pub fn show<'a>(self, flags: &Flags, draw: impl Fn(&View, &mut Pass<'a, Rgb>)) -> Result<()> {
        let mut frame = None;
        self.run(flags, &mut |view, probe, canvas| {
            probe.render(flags.frame(&mut frame, view.size)?, canvas, |pass| draw(view, pass)).map(drop)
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
        flags.raster.aa.map(|_| flags.frame(&mut None, flags.size(self.size)).map(drop)).transpose()?;
        // Only the rasterizers' scenes turn, and only they have fragments to look into.
        let has_fragments = flags.task.mine && self.step != 0.0;
        self.run(flags, &mut |view, probe, mut canvas| {
            if probe.skips_picture && !has_fragments {
                return Ok(());
            }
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
        self.size = flags.size(self.size);
        let has_fixed_lens = flags.task.mine || flags.task.textbook;
        let (name, flags) = (flags.task.name(self.name), &flags.raster);
        let (probe, antialias) = (flags.probe(self.texture_size), flags.aa.unwrap_or_default());
        let (viewport, home) = (self.size, self.orbit);
        let mut app = StageApp {
            stage: self,
            viewport,
            home,
            has_fixed_lens,
            probe,
            antialias,
            is_turning: false,
            draw,
        };
        raster_viewer::run(&name, &flags.common, flags.frames, self.encoding, &mut app)
    }
}

type Draw<'a> = dyn FnMut(&View, &mut Probe, Canvas) -> Result<()> + 'a;

struct StageApp<'a, 'b> {
    stage: Stage<'b>,
    viewport: Size,
    /// Where the Home key puts the camera.
    home: Orbit,
    /// The exercises and the textbook have the hand-out's field of view and near plane built in.
    has_fixed_lens: bool,
    probe: Probe,
    antialias: Antialias,
    is_turning: bool,
    draw: &'b mut Draw<'a>,
}

impl StageApp<'_, '_> {
    fn camera(&self, (width, height): Size) -> Result<Camera> {
        let Stage { orbit, far, .. } = self.stage;
        let near = if self.has_fixed_lens { 0.1 } else { (0.05 * orbit.distance).min(0.1) };
        orbit.camera(width as f32 / height as f32, near, far)
    }
}

impl App for StageApp<'_, '_> {
    fn size(&self) -> Size {
        self.stage.size
    }

    fn draw(&mut self, size: Size, canvas: Canvas) -> Result<()> {
        let (Stage { angle, choice, .. }, camera) = (self.stage, self.camera(size)?);
        let view = View { camera, angle: degrees(angle), size, antialias: self.antialias, choice };
        (self.draw)(&view, &mut self.probe, canvas)
    }

    fn probe(&mut self) -> Option<&mut Probe> {
        Some(&mut self.probe)
    }

    fn handle(&mut self, event: Event) -> Result<bool> {
        match event {
            Event::Resize(size) => self.viewport = size,
            Event::Key { key: Key::Minus | Key::Equal, .. } if self.has_fixed_lens => return Ok(false),
            _ if self.stage.orbit.handle(event, &self.camera(self.viewport)?) => return Ok(true),
            _ => {}
        }
        let Event::Key { key, .. } = event else { return Ok(false) };
        match (key, raster_viewer::choice(key, self.stage.choices.len())) {
            (Key::Home, _) => self.stage.orbit = self.home,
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
        let choice = choices.get(choice).map(|choice| format!(" {choice}")).unwrap_or_default();
        let angle = if step == 0.0 { String::new() } else { format!(" | angle {angle}") };
        format!("{name}{choice}{angle} | Tab lists the keys")
    }

    fn panel(&self) -> Vec<Row> {
        let Stage { orbit, angle, step, choices, choice, .. } = self.stage;
        let row = |key: &str, name: &str, value: &str| [key, name, value].map(String::from);
        let mut rows = Vec::new();
        rows.extend(choices.get(choice).map(|choice| row(&format!("1-{}", choices.len()), "choose", choice)));
        rows.extend((step != 0.0 && !orbit.is_walking).then(|| row("A D", "turn", &angle.to_string())));
        rows.extend((step != 0.0).then(|| row("Space", "keep turning", "")));
        rows.extend(orbit.rows().into_iter().filter(|[key, ..]| !(self.has_fixed_lens && key == "- =")));
        rows.extend([row("Home", "first view", ""), row("Tab", "hide this; Esc quits", "")]);
        rows
    }

    fn advance(&mut self) {
        self.stage.angle += 1.0;
    }

    fn tick(&mut self) -> Result<bool> {
        if self.is_turning {
            self.advance();
        }
        Ok(self.is_turning)
    }
}
