//! The camera and the window of the two ray-casting assignments.

use raster::{Canvas, Result, prelude::*};
use raster_viewer::{App, Event, Flags, Orbit};

/// How the scene of assignment 5 or 6 is first seen: along −z, with a field of view of 90 degrees.
#[derive(Clone, Copy, Debug)]
pub struct Traced {
    /// The example's name, for the window and the output file.
    pub name: &'static str,
    /// Where the camera stands.
    pub eye: Vec3,
    /// How far ahead of it the point is that the mouse orbits round.
    pub distance: f32,
}

impl Traced {
    /// Saves or shows what `trace(camera, width, height)` returns, as `flags` ask.
    pub fn show(
        self,
        flags: &Flags,
        mut trace: impl FnMut(&Camera, usize, usize) -> Result<Image<Rgb>>,
    ) -> Result<()> {
        let (width, height) = flags.size.unwrap_or((1280, 960));
        let lens = Camera::perspective(degrees(90.0), width as f32 / height as f32, 0.1, 1000.0)?;
        let mut app = TracedApp {
            name: self.name,
            orbit: Orbit::new(self.eye - Vec3::z() * self.distance, self.distance),
            trace: &mut |orbit| trace(&orbit.aim(lens)?, width, height),
        };
        raster_viewer::run(self.name, flags, None, Encoding::Linear, &mut app)
    }
}

struct TracedApp<'a> {
    name: &'static str,
    orbit: Orbit,
    trace: &'a mut dyn FnMut(&Orbit) -> Result<Image<Rgb>>,
}

impl App for TracedApp<'_> {
    fn draw(&mut self, mut canvas: Canvas) -> Result<()> {
        canvas.show(&(self.trace)(&self.orbit)?);
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Result<bool> {
        Ok(self.orbit.handle(event))
    }

    fn title(&self) -> String {
        self.name.into()
    }
}
