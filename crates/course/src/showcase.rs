//! The camera, the keys and the window of the examples that show real-time effects.

use raster::{Canvas, Probe, Result, prelude::*};
use raster_effects::{Renderer, Scene, Settings};
use raster_viewer::{App, Event, Key, Orbit, RasterFlags};

/// How such an example is first seen.
#[derive(Clone, Copy, Debug)]
pub struct Showcase<'a> {
    /// The example's name, for the window and the output file.
    pub name: &'static str,
    /// Where the camera stands.
    pub eye: Vec3,
    /// What it looks at.
    pub target: Vec3,
    /// What the number keys choose between. The first is shown at the start.
    pub choices: &'a [(&'static str, Settings)],
}

impl Showcase<'_> {
    /// Saves, times or shows `scene(angle)`, as `flags` ask. Space sets the angle turning.
    pub fn show(self, flags: &RasterFlags, scene: impl Fn(Angle) -> Scene) -> Result<()> {
        let (width, height) = flags.common.size.unwrap_or((1280, 720));
        let mut app = ShowcaseApp {
            renderer: Renderer::new(width, height, flags.aa.unwrap_or(Antialias::Msaa4))?,
            lens: Camera::perspective(degrees(35.0), width as f32 / height as f32, 0.1, 200.0)?,
            showcase: self,
            orbit: Orbit::from_eye(self.eye, self.target),
            scene: &scene,
            choice: 0,
            angle: 0.0,
            turning: false,
        };
        app.renderer.probe = flags.probe(None);
        raster_viewer::run(self.name, &flags.common, flags.frames, Encoding::Srgb, &mut app)
    }
}

struct ShowcaseApp<'a> {
    showcase: Showcase<'a>,
    renderer: Renderer,
    lens: Camera,
    orbit: Orbit,
    scene: &'a dyn Fn(Angle) -> Scene,
    choice: usize,
    angle: f32,
    turning: bool,
}

impl App for ShowcaseApp<'_> {
    fn draw(&mut self, canvas: Canvas) -> Result<()> {
        let (scene, camera) = ((self.scene)(degrees(self.angle)), self.orbit.aim(self.lens)?);
        self.renderer.render(&scene, &camera, &self.showcase.choices[self.choice].1, canvas).map(drop)
    }

    fn handle(&mut self, event: Event) -> Result<bool> {
        let Event::Key { key, .. } = event else { return Ok(self.orbit.handle(event)) };
        match raster_viewer::choice(key, self.showcase.choices.len()) {
            Some(choice) => self.choice = choice,
            None => self.turning ^= key == Key::Space,
        }
        Ok(true)
    }

    fn title(&self) -> String {
        let Showcase { name, choices, .. } = self.showcase;
        format!("{name} {} | 1 to {} choose, Space turns", choices[self.choice].0, choices.len())
    }

    fn probe(&mut self) -> Option<&mut Probe> {
        Some(&mut self.renderer.probe)
    }

    fn advance(&mut self) {
        self.angle += 1.0;
    }

    fn tick(&mut self) -> bool {
        if self.turning {
            self.advance();
        }
        self.turning
    }
}
