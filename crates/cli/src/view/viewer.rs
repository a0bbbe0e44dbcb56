//! The viewer's state, and how it answers the window.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use raster::{Canvas, Error, Material, Model, Probe, Result, limits, prelude::*};
use raster_effects::Renderer;
use raster_viewer::{App, Event, Key, Orbit, Progressive, remark, say};

use super::{
    args::Args,
    controls, diagnosis, panel, screenshot,
    studio::{self, Studio},
    traced::Traced,
};

/// Tracing is slow, so it waits until the user has stopped moving things for this long.
const PAUSE: Duration = Duration::from_millis(300);
/// What the tracer needs for each triangle while it builds the BVH, if no vertex is shared.
const TRACED_BYTES: u64 = 300;

pub struct Viewer {
    args: Args,
    /// What the Home key returns to.
    first_args: Args,
    orbit: Orbit,
    studio: Studio,
    renderer: Renderer,
    /// The present view's path-traced picture, once it is begun.
    traced: Option<Traced>,
    /// Where the first traced picture is yet to be saved.
    trace_path: Option<PathBuf>,
    changed_at: Instant,
    spinning: bool,
    shows_panel: bool,
    status: String,
}

impl Viewer {
    /// The picture's size is checked before time is spent on `load`.
    pub fn new(args: &Args, load: fn(&Args) -> Result<Model>) -> Result<Self> {
        let (width, height) = args.size();
        let mut renderer = Renderer::new(width, height, args.flags.aa.unwrap_or(Antialias::Msaa4))?;
        let (studio, mut args) = (Studio::new(load(args)?, args)?, args.clone());
        let maps = studio.model.model().materials.iter().filter_map(|material| material.color_map.as_ref());
        renderer.probe = args.flags.probe(maps.map(|map| (map.texture.width(), map.texture.height())).max());
        args.surface.shading.get_or_insert(studio.natural_shading());
        Ok(Self {
            orbit: studio::first_orbit(&args),
            first_args: args.clone(),
            args,
            studio,
            renderer,
            traced: None,
            trace_path: None,
            changed_at: Instant::now(),
            spinning: false,
            shows_panel: true,
            status: String::new(),
        })
    }

    pub fn start_tracing(&self) -> Result<Traced> {
        limits::check_memory(TRACED_BYTES * self.studio.model.model().triangle_count() as u64)
            .map_err(|why| Error::file(&self.args.models[0], format!("cannot trace it: {why}")))?;
        let camera = self.camera()?;
        Traced::new(&self.studio.scene(&self.args, &camera), camera, self.args.settings(), self.args.size())
    }

    /// Has the traced picture saved as soon as it is finished.
    pub fn save_trace_to(&mut self, path: Option<PathBuf>) {
        self.trace_path = path;
    }

    /// Saves the picture as it is now, unless that has been done.
    pub fn save_trace(&mut self) -> Result<()> {
        let Some(path) = self.trace_path.take() else { return Ok(()) };
        let picture = self.picture()?;
        self.diagnose(&picture).inspect(|cause| remark!("warning: {cause}"));
        raster_viewer::save(&picture, &path)
    }

    fn camera(&self) -> Result<Camera> {
        studio::camera(&self.args, &self.orbit)
    }

    /// The material of the largest part, whose values stand for the model's.
    fn material(&self) -> Material {
        let model = self.studio.model.model();
        let largest = model.parts.iter().max_by_key(|part| part.mesh.triangles.len());
        self.args
            .settings()
            .material(largest.map_or(&Material::default(), |part| &model.materials[part.material]))
    }

    fn has_tracing_to_do(&self) -> bool {
        let wanted = self.args.effects.trace && controls::is_lit(self.args.settings().shading);
        wanted
            && self.changed_at.elapsed() > PAUSE
            && self.traced.as_ref().map_or(0, Traced::samples) < self.args.effects.spp
    }

    /// The traced picture if there is one, and otherwise a fresh rasterized one.
    fn paint(&mut self, canvas: Canvas) -> Result<()> {
        match (&self.traced, canvas) {
            (Some(traced), Canvas::Bytes(picture)) => *picture = traced.develop(&traced.image()),
            (_, canvas) => {
                let camera = self.camera()?;
                self.renderer.render(
                    &self.studio.scene(&self.args, &camera),
                    &camera,
                    &self.args.settings(),
                    canvas,
                )?;
            }
        }
        Ok(())
    }

    /// What the window shows, without the panel.
    fn picture(&mut self) -> Result<Picture> {
        let mut picture = Picture::new(1, 1, Encoding::Srgb)?;
        self.paint((&mut picture).into())?;
        Ok(picture)
    }

    /// A failure is reported, but the window stays open with the view that the user set up.
    fn screenshot(&mut self) {
        match self.picture().and_then(|picture| raster_viewer::uninterrupted(|| screenshot::save(&picture))) {
            Ok(path) => {
                self.status = format!("wrote {}", path.display());
                say!("{}", self.status);
            }
            Err(error) => {
                self.status = format!("error: {error}");
                remark!("{}", self.status);
            }
        }
    }

    /// Notes that the scene or the camera is no longer as it was.
    fn changed(&mut self) {
        (self.traced, self.changed_at) = (None, Instant::now());
        self.status.clear();
    }
}

impl App for Viewer {
    fn draw(&mut self, canvas: Canvas) -> Result<()> {
        if self.has_tracing_to_do() {
            let mut traced = self.traced.take().map_or_else(|| self.start_tracing(), Ok)?;
            traced.refine(1);
            self.traced = Some(traced);
            if !self.has_tracing_to_do() {
                self.save_trace()?;
            }
        }
        self.paint(canvas)
    }

    fn handle(&mut self, event: Event) -> Result<bool> {
        match event {
            Event::Key { key: Key::Tab, .. } => self.shows_panel ^= true,
            Event::Key { key: Key::Space, .. } => self.spinning ^= true,
            Event::Key { key: Key::P, .. } => self.screenshot(),
            Event::Key { key: Key::Home, .. } => {
                (self.args, self.orbit) = (self.first_args.clone(), studio::first_orbit(&self.first_args));
                self.changed();
            }
            Event::Key { key, shift } => {
                let (material, axes) = (self.material(), self.camera()?.axes());
                if !controls::press(&mut self.args, &material, &axes, key, shift) {
                    return Ok(false);
                }
                self.studio.prepare(&self.args)?;
                self.changed();
            }
            mouse if self.orbit.handle(mouse) => self.changed(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn title(&self) -> String {
        let file = self.args.models[0].file_name().unwrap_or_default().display();
        let progress = self
            .traced
            .as_ref()
            .map(|traced| format!(" | {} of {} spp", traced.samples(), self.args.effects.spp));
        format!(
            "raster view | {file} | {}{}",
            controls::shading_name(&self.args),
            progress.unwrap_or_default()
        )
    }

    fn probe(&mut self) -> Option<&mut Probe> {
        // A traced picture has no fragments to tell of.
        self.traced.is_none().then_some(&mut self.renderer.probe)
    }

    fn advance(&mut self) {
        self.args.pose.angle = (self.args.pose.angle + 1.0) % 360.0;
        self.changed();
    }

    fn tick(&mut self) -> bool {
        if self.spinning {
            self.advance();
        }
        self.spinning || self.has_tracing_to_do()
    }

    fn diagnose(&self, picture: &Picture) -> Option<String> {
        let camera = self.camera().ok()?;
        diagnosis::diagnose(&self.args, &self.studio.scene(&self.args, &camera).objects[0], &camera, picture)
    }

    fn decorate(&self, picture: &mut Picture) {
        if self.shows_panel {
            panel::draw(picture, &controls::rows(&self.args, &self.material()));
        }
        if !self.status.is_empty() {
            panel::status(picture, &self.status);
        }
    }
}
