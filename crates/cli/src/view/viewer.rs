//! The viewer's state, and how it answers the window.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use raster::{Canvas, Error, Material, Probe, Result, limits, prelude::*};
use raster_effects::Renderer;
use raster_viewer::{
    App, CHECKPOINT, Event, Key, Progressive, Row, Size, has_input, is_interrupted, remark, say,
};

use super::{
    args::{Args, LightKind},
    controls, diagnosis,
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
    /// Of traces and screenshots. It follows the window, unless the picture [keeps its shape](App::keeps_shape).
    size: Size,
    /// Whether the window is yet to start playing.
    plays_at_once: bool,
    studio: Studio,
    renderer: Renderer,
    /// The present view's path-traced picture, once it is begun.
    traced: Option<Traced>,
    /// Where the first traced picture is yet to be saved.
    trace_path: Option<PathBuf>,
    saved_at: Instant,
    changed_at: Instant,
    spinning: bool,
    notice: Option<String>,
}

fn new_renderer(args: &Args, (width, height): Size) -> Result<Renderer> {
    Renderer::new(width, height, args.flags.aa.unwrap_or(Antialias::Msaa4))
}

impl Viewer {
    /// The picture's size is checked before time is spent on loading.
    pub fn new(args: &Args) -> Result<Self> {
        let mut renderer = new_renderer(args, args.size())?;
        let (studio, mut args) = (Studio::new(Subject::load(args)?, args)?, args.clone());
        let maps = studio.subject.materials().filter_map(|material| material.color_map.as_ref());
        renderer.probe = args.flags.probe(maps.map(|map| (map.texture.width(), map.texture.height())).max());
        args.surface.shading.get_or_insert(studio.natural_shading());
        if !studio.subject.lights(1.0).is_empty() {
            args.lighting.light.get_or_insert(LightKind::File);
        }
        let viewpoint = Viewpoint::new(&args, &studio)?;
        Ok(Self {
            viewpoint,
            size: args.size(),
            first: (args.clone(), viewpoint, studio.subject.player.clone()),
            plays_at_once: args.plays_at_once(),
            args,
            studio,
            renderer,
            traced: None,
            trace_path: None,
            saved_at: Instant::now(),
            changed_at: Instant::now(),
            spinning: false,
            notice: None,
        })
    }

    pub fn start_tracing(&self, should_stop: fn() -> bool) -> Result<Traced> {
        // Each point or end of a line becomes up to four triangles.
        let size =
            |model: &raster::Model| model.triangle_count() + 4 * model.line_and_point_positions().count();
        let triangles: usize = self.studio.subject.objects.iter().map(|object| size(object.model())).sum();
        limits::check_memory(TRACED_BYTES * triangles as u64)
            .map_err(|why| Error::file(&self.args.models[0], format!("cannot trace it: {why}")))?;
        let camera = self.camera(self.size)?;
        Traced::new(
            &self.studio.scene(&self.args, &camera),
            camera,
            self.args.settings(),
            self.size,
            should_stop,
        )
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
            self.traced = self.args.effects.trace.then(|| self.start_tracing(is_interrupted)).transpose()?;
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

    fn camera(&self, size: Size) -> Result<Camera> {
        self.viewpoint.camera(&self.args, &self.studio.subject, size)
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

    /// Traces until one more path has gone through each pixel, or the user does something. Returns whether it has.
    fn trace(&mut self) -> Result<bool> {
        let should_stop = || is_interrupted() || has_input();
        let mut traced = self.traced.take().map_or_else(|| self.start_tracing(should_stop), Ok)?;
        let before = traced.samples();
        traced.refine(1);
        let has_sample = traced.samples() > before;
        self.traced = Some(traced);
        if !self.has_tracing_to_do() {
            self.save_trace()?;
        } else if let Some(path) = self.trace_path.clone().filter(|_| self.saved_at.elapsed() > CHECKPOINT) {
            let picture = self.picture()?;
            _ = raster_viewer::uninterrupted(|| picture.save(path));
            self.saved_at = Instant::now();
        }
        Ok(has_sample)
    }

    fn rasterize(&mut self, size: Size, canvas: Canvas) -> Result<()> {
        if self.renderer.size() != size {
            let probe = std::mem::take(&mut self.renderer.probe);
            self.renderer = new_renderer(&self.args, size)?;
            self.renderer.probe = probe;
        }
        let camera = self.camera(size)?;
        self.renderer
            .render(&self.studio.scene(&self.args, &camera), &camera, &self.args.settings(), canvas)
            .map(drop)
    }

    /// What the window shows, in full and without the panel.
    fn picture(&mut self) -> Result<Picture> {
        let mut picture = Picture::new(1, 1, Encoding::Srgb)?;
        self.draw(self.size, (&mut picture).into())?;
        Ok(picture)
    }

    /// A failure is reported, but the window stays open with the view that the user set up.
    fn screenshot(&mut self) {
        match self.picture().and_then(|picture| raster_viewer::uninterrupted(|| screenshot::save(&picture))) {
            Ok(path) => say!("{}", self.notice.insert(format!("wrote {}", path.display()))),
            Err(error) => remark!("{}", self.notice.insert(format!("error: {error}"))),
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
    }
}

impl App for Viewer {
    fn size(&self) -> Size {
        self.size
    }

    /// What is yet to be saved at the size that the flags ask for must not take the window's.
    fn keeps_shape(&self) -> bool {
        let args = &self.first.0;
        args.effects.trace
            || args.flags.common.size.is_some_and(|size| size != raster_viewer::opening_size(size))
    }

    /// The traced picture if there is one, which has a size of its own, and otherwise a rasterized one.
    fn draw(&mut self, size: Size, canvas: Canvas) -> Result<()> {
        // A trace has no fragments, so the inspector tells of the rasterizer's.
        let is_shown = |traced: &&Traced| traced.samples() > 0 && !self.renderer.probe.skips_picture;
        match (self.traced.as_ref().filter(is_shown), canvas) {
            (Some(traced), Canvas::Bytes(picture)) => {
                *picture = traced.develop(&traced.image());
                Ok(())
            }
            (_, canvas) => self.rasterize(size, canvas),
        }
    }

    fn handle(&mut self, event: Event) -> Result<bool> {
        let (camera, before) = (self.camera(self.size)?, self.viewpoint);
        match event {
            Event::Resize(size) if !self.keeps_shape() => {
                self.size = size;
                self.changed();
            }
            _ if self.viewpoint.handle(event, &camera, &self.args, &self.studio) => {
                if !self.viewpoint.sees_as(&before) {
                    self.changed();
                }
            }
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
                let (material, axes) = (self.material(), camera.axes());
                if !controls::press(&mut self.args, &material, &axes, key, shift) {
                    return Ok(false);
                }
                self.studio.prepare(&self.args)?;
                self.changed();
            }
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
        Some(&mut self.renderer.probe)
    }

    fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    fn advance(&mut self) {
        self.spin();
        if self.studio.subject.player.duration() > 0.0 {
            self.studio.subject.player.skip(TIMED_FRAME);
            self.posed();
        }
    }

    fn tick(&mut self) -> Result<bool> {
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
        Ok(self.spinning || is_playing || self.has_tracing_to_do() && self.trace()?)
    }

    fn diagnose(&self, picture: &Picture) -> Option<String> {
        let camera = self.camera(self.size).ok()?;
        diagnosis::diagnose(&self.args, &self.studio.models(&self.args), &camera, picture)
    }

    fn shows_panel(&self) -> bool {
        true
    }

    fn panel(&self) -> Vec<Row> {
        let Ok(camera) = self.camera(self.size) else { return Vec::new() };
        let orbit = self.viewpoint.orbit(&camera, &self.args, &self.studio);
        let others =
            [self.studio.subject.player.rows(), controls::rows(&self.args, &self.material())].concat();
        let mut rows = orbit.rows();
        rows.extend(self.viewpoint.row(&self.studio.subject));
        rows.extend(others.into_iter().filter(|[key, ..]| !orbit.takes(key)));
        rows
    }
}
