//! The viewer's state, and how it answers the window.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use raster::{Canvas, Error, Material, Probe, Result, limits, prelude::*};
use raster_effects::Renderer;
use raster_viewer::{App, Event, Key, Progressive, remark, say};

use super::{
    args::{Args, LightKind},
    background, controls, diagnosis, panel,
    player::Player,
    screenshot,
    studio::Studio,
    subject::Subject,
    traced::Traced,
    viewpoint::Viewpoint,
};

/// Tracing is slow, so it waits until the user has stopped moving things for this long.
const PAUSE: Duration = Duration::from_millis(300);
/// What the tracer needs for each triangle while it builds the BVH, if no vertex is shared.
const TRACED_BYTES: u64 = 300;
/// How long a frame of `--turntable` lasts if no animation sets the pace, and one of `--frames`, in seconds.
const TURNTABLE_FRAME: f32 = 1.0 / 25.0;
const TIMED_FRAME: f32 = 1.0 / 60.0;

pub struct Viewer {
    args: Args,
    /// What the Home key returns to.
    first: (Args, Viewpoint, Player),
    viewpoint: Viewpoint,
    /// Whether the window is yet to start playing.
    plays_at_once: bool,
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
    /// The picture's size is checked before time is spent on loading.
    pub fn new(args: &Args) -> Result<Self> {
        let (width, height) = args.size();
        let mut renderer = Renderer::new(width, height, args.flags.aa.unwrap_or(Antialias::Msaa4))?;
        let (studio, mut args) = (Studio::new(Subject::load(args)?, args)?, args.clone());
        let maps = studio.subject.materials().filter_map(|material| material.color_map.as_ref());
        renderer.probe = args.flags.probe(maps.map(|map| (map.texture.width(), map.texture.height())).max());
        args.surface.shading.get_or_insert(studio.natural_shading());
        if !studio.subject.lights(1.0).is_empty() {
            args.lighting.light.get_or_insert(LightKind::File);
        }
        let viewpoint = Viewpoint::new(&args, &studio.subject)?;
        Ok(Self {
            viewpoint,
            first: (args.clone(), viewpoint, studio.subject.player.clone()),
            plays_at_once: args.plays_at_once(),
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
        // Each point or end of a line becomes up to four triangles.
        let size =
            |model: &raster::Model| model.triangle_count() + 4 * model.line_and_point_positions().count();
        let triangles: usize = self.studio.subject.objects.iter().map(|object| size(object.model())).sum();
        limits::check_memory(TRACED_BYTES * triangles as u64)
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

    /// Saves one turn of the model, during which its chosen animation plays once.
    pub fn save_turntable(&mut self, frames: u32, path: &Path) -> Result<()> {
        let (angle, start, duration) =
            (self.args.pose.angle, self.studio.subject.player.clone(), self.studio.subject.player.duration());
        let plays = self.args.animation.animation.is_some() && duration > 0.0;
        let seconds = if plays { duration } else { frames as f32 * TURNTABLE_FRAME };
        raster::io::save_animation(path, frames, seconds, |frame| {
            let share = frame as f32 / frames as f32;
            self.args.pose.angle = angle + 360.0 * share;
            if plays {
                self.studio.subject.player = start.clone();
                self.studio.subject.player.skip(duration * share);
                self.studio.subject.pose();
            }
            self.traced = self.args.effects.trace.then(|| self.start_tracing()).transpose()?;
            self.traced.iter_mut().for_each(|traced| traced.refine(self.args.effects.spp));
            let picture = self.picture()?;
            (frame == 0)
                .then(|| self.diagnose(&picture))
                .flatten()
                .inspect(|cause| remark!("warning: {cause}"));
            Ok(picture)
        })?;
        say!("wrote {}", path.display());
        Ok(())
    }

    fn camera(&self) -> Result<Camera> {
        self.viewpoint.camera(&self.args, &self.studio.subject)
    }

    fn material(&self) -> Material {
        self.args.settings().material(self.studio.subject.main_material().unwrap_or(&Material::default()))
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

    fn spin(&mut self) {
        self.args.pose.angle = (self.args.pose.angle + 1.0) % 360.0;
        self.changed();
    }

    /// Notes that the player has changed.
    fn posed(&mut self) {
        self.studio.subject.pose();
        self.changed();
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
                (self.args, self.viewpoint, self.studio.subject.player) = self.first.clone();
                self.plays_at_once = self.args.plays_at_once();
                self.posed();
            }
            Event::Key { key: Key::J, shift } => {
                self.viewpoint.next_camera(&self.studio.subject, shift);
                self.changed();
            }
            Event::Key { key, shift } if self.studio.subject.player.press(key, shift) => self.posed(),
            Event::Key { key, shift } => {
                let (material, axes) = (self.material(), self.camera()?.axes());
                if !controls::press(&mut self.args, &material, &axes, key, shift) {
                    return Ok(false);
                }
                self.studio.prepare(&self.args)?;
                self.changed();
            }
            mouse if self.viewpoint.handle(mouse, &self.camera()?) => self.changed(),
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
            "raster view | {file} | {}{}{}",
            controls::shading_name(&self.args),
            self.studio.subject.player.status().map(|status| format!(" | {status}")).unwrap_or_default(),
            progress.unwrap_or_default()
        )
    }

    fn probe(&mut self) -> Option<&mut Probe> {
        // A traced picture has no fragments to tell of.
        self.traced.is_none().then_some(&mut self.renderer.probe)
    }

    fn advance(&mut self) {
        self.spin();
        if self.studio.subject.player.duration() > 0.0 {
            self.studio.subject.player.skip(TIMED_FRAME);
            self.posed();
        }
    }

    fn tick(&mut self) -> bool {
        if self.spinning {
            self.spin();
        }
        let player = &mut self.studio.subject.player;
        if std::mem::take(&mut self.plays_at_once) {
            *player = player.started();
        }
        let is_playing = player.tick();
        if is_playing {
            self.posed();
        }
        self.spinning || is_playing || self.has_tracing_to_do()
    }

    fn diagnose(&self, picture: &Picture) -> Option<String> {
        let camera = self.camera().ok()?;
        diagnosis::diagnose(&self.args, &self.studio.models(&self.args), &camera, picture)
    }

    fn decorate(&self, picture: &mut Picture) {
        background::show_transparency(picture);
        if self.shows_panel {
            let mut rows = self.studio.subject.player.rows();
            rows.extend(self.viewpoint.row(&self.studio.subject));
            rows.extend(controls::rows(&self.args, &self.material()));
            panel::draw(picture, &rows);
        }
        if !self.status.is_empty() {
            panel::status(picture, &self.status);
        }
    }
}
