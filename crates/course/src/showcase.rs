//! The stage of the examples that show real-time effects.

use raster::{Result, prelude::*};
use raster_effects::{Renderer, Scene, Settings};
use raster_viewer::{Orbit, RasterFlags};

use crate::{Flags, Stage};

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
        let stage = Stage {
            size: flags.common.size.unwrap_or((1280, 720)),
            encoding: Encoding::Srgb,
            orbit: Orbit { fov: 35.0, ..Orbit::from_eye(self.eye, self.target) },
            far: 200.0,
            choices: &Vec::from_iter(self.choices.iter().map(|choice| choice.0)),
            ..Stage::new(self.name, 1.0)
        };
        let new_renderer =
            |(width, height)| Renderer::new(width, height, flags.aa.unwrap_or(Antialias::Msaa4));
        let mut renderer = new_renderer(stage.size)?;
        stage.run(&Flags { raster: flags.clone(), ..Flags::default() }, &mut |view, probe, canvas| {
            if renderer.size() != view.size {
                renderer = new_renderer(view.size)?;
            }
            std::mem::swap(probe, &mut renderer.probe);
            let drawn =
                renderer.render(&scene(view.angle), &view.camera, &self.choices[view.choice].1, canvas);
            std::mem::swap(probe, &mut renderer.probe);
            drawn.map(drop)
        })
    }
}
