//! A whole frame, step by step.

use raster::{Canvas, Channels, DrawState, Error, Probe, Result, Stats, Wide, prelude::*};

use crate::{
    Scene, Settings, Shading, Shadows, ToneMap,
    deferred::{self, GBuffer},
    frustum,
    glass::{self, BehindGlass},
    gouraud, ibl,
    lighting::{LightCulling, Lighting, OpaqueFrame, SceneLight, VirtualLights},
    material::{self, Item, Shade},
    occlusion::OcclusionCulling,
    points_and_lines::PointsAndLines,
    shadow::ShadowMap,
    surface::{Surfaces, View},
    tone::ToneMapper,
    transparency,
};

/// Draws [`Scene`]s at one size. Keep it for the next picture and it reuses its buffers.
pub struct Renderer {
    /// Set this to inspect a pixel of the next picture, or to draw depth, overdraw and the like.
    pub probe: Probe,
    plain: Frame<Rgb>,
    /// For frames with a G-buffer.
    g_buffer: Frame<GBuffer>,
    /// The same two for a backdrop.
    with_alpha: (Frame<Rgba>, Frame<(Rgba, GBuffer)>),
    shadows: ShadowMaps,
    /// For the picture that glass shows.
    behind_glass: (Frame<BehindGlass>, Image<Rgb>),
    occlusion: OcclusionCulling,
    /// [0, 1], [2, 3], … as far as any part has lines.
    segments: Vec<[u32; 2]>,
}

impl Renderer {
    /// A renderer of `width` by `height` pixels.
    ///
    /// # Errors
    /// If that is past the limits of a [`Frame`].
    pub fn new(width: usize, height: usize, antialias: Antialias) -> Result<Self> {
        Ok(Self {
            probe: Probe::default(),
            plain: Frame::for_render(width, height, Rgb::BLACK, antialias)?.in_batches(),
            g_buffer: Frame::for_render(width, height, GBuffer::default(), antialias)?.in_batches(),
            with_alpha: (
                Frame::for_render(width, height, Rgba::CLEAR, antialias)?.in_batches(),
                Frame::for_render(width, height, Default::default(), antialias)?.in_batches(),
            ),
            shadows: ShadowMaps { frame: Frame::filled(1, 1, ())?, maps: Vec::new() },
            behind_glass: (
                Frame::for_render(width, height, BehindGlass::default(), antialias)?.in_batches(),
                Image::new(1, 1, Rgb::BLACK)?,
            ),
            occlusion: OcclusionCulling::new(width, height, antialias)?,
            segments: Vec::new(),
        })
    }

    /// `(width, height)`.
    pub fn size(&self) -> (usize, usize) {
        self.plain.size()
    }

    /// Draws `scene` from scratch, shadow maps included, into a `&mut Picture` or a `&mut Image<Rgb>`.
    /// The counters are those of the camera's pass.
    ///
    /// # Errors
    /// If [`Settings::shadow_size`] is out of range, the probe's pixel is outside the picture, or memory is short.
    pub fn render<'c>(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        canvas: impl Into<Canvas<'c>>,
    ) -> Result<Stats> {
        self.render_to(scene, camera, settings, canvas.into())
    }

    fn render_to(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        canvas: Canvas,
    ) -> Result<Stats> {
        self.make_room(scene)?;
        if let Shading::CookTorrance(..) = settings.shading {
            // The table is made now, or threads would wait for it in the middle of a pass.
            ibl::split_sum(1.0, 0.0);
        }
        let world_to_clip = camera.world_to_clip();
        let mut instances = frustum::in_view(&scene.objects, &world_to_clip, self.size());
        // The inspector and the debug views are there to show what is hidden too.
        if self.probe.show.is_none() && self.probe.inspect.is_none() && settings.shading != Shading::Wireframe
        {
            self.occlusion.cull(&mut instances, &world_to_clip)?;
        } else {
            instances.iter_mut().for_each(|instance| instance.is_closed = false);
        }
        let mut items = Item::all(&instances, settings);

        let lighting = self.shadows.light(scene, camera, settings)?;
        if settings.shading == Shading::Gouraud {
            items.iter_mut().try_for_each(|item| gouraud::light_vertices(item, &lighting))?;
        }
        let tone_mapper = match (settings.shading, &canvas) {
            (Shading::Normal | Shading::Wireframe, _) => ToneMapper::IDENTITY,
            (_, Canvas::Bytes(_)) => ToneMapper { gain: settings.exposure.exp2(), curve: settings.tone_map },
            _ => ToneMapper { gain: settings.exposure.exp2(), curve: ToneMap::Clip },
        };
        let has_sky = scene.background.is_none() && settings.backdrop.is_none() && self.probe.show.is_none();
        let points_and_lines = PointsAndLines {
            objects: &scene.objects,
            segments: &self.segments,
            height: self.plain.size().1 as f32,
        };
        let mut camera_pass = CameraPass {
            scene,
            camera,
            size: self.plain.size(),
            items: &items,
            points_and_lines,
            lighting,
            tone_mapper,
            has_sky,
        };
        camera_pass.draw_opaque_frame(&mut self.behind_glass)?;

        let (probe, (plain, g_buffer)) = (&mut self.probe, &mut self.with_alpha);
        let is_wireframe = settings.shading == Shading::Wireframe;
        let stats = match settings.backdrop {
            None if is_wireframe => {
                camera_pass.wireframe(&mut self.plain, camera_pass.background(), probe, canvas)
            }
            None if settings.deferred => camera_pass.deferred(&mut self.g_buffer, probe, canvas),
            None => camera_pass.forward(&mut self.plain, probe, canvas),
            Some(backdrop) if is_wireframe => camera_pass.wireframe(plain, backdrop, probe, canvas),
            Some(backdrop) if settings.deferred => {
                camera_pass.deferred_over(g_buffer, backdrop, probe, canvas)
            }
            Some(backdrop) => camera_pass.forward_over(plain, backdrop, probe, canvas),
        };
        if settings.deferred && !is_wireframe {
            probe.found.iter_mut().for_each(deferred::explain);
        }
        stats
    }

    /// Checks that there is memory for the scene's instances, and lists enough `segments` for its lines.
    fn make_room(&mut self, scene: &Scene) -> Result<()> {
        let (mut draws, mut lines) = (0, 0);
        for object in &scene.objects {
            draws += object.transforms().len() * object.model().parts.len();
            lines =
                object.model().lines.iter().fold(lines, |most, part| most.max(part.mesh.vertices.len() / 2));
        }
        let bytes = 8 * draws as u64 * size_of::<Item>() as u64
            + 16 * lines.saturating_sub(self.segments.len()) as u64;
        raster::limits::check_memory(bytes).map_err(|why| {
            Error::Invalid(format!("a scene of {draws} instances and {lines} lines: {why}"))
        })?;
        self.segments.extend((self.segments.len() as u32..lines as u32).map(|line| [2 * line, 2 * line + 1]));
        Ok(())
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Renderer({:?})", self.plain)
    }
}

struct ShadowMaps {
    frame: Frame<()>,
    /// One for each source.
    maps: Vec<ShadowMap>,
}

impl ShadowMaps {
    /// The passes from the lights' points of view.
    fn light<'a>(
        &'a mut self,
        scene: &'a Scene,
        camera: &Camera,
        settings: &'a Settings,
    ) -> Result<Lighting<'a>> {
        let size = settings.shadow_size;
        if size < 16 {
            return Err(Error::Invalid(format!(
                "a shadow map cannot be {size} texels wide; use at least 16"
            )));
        }
        if self.frame.size().0 != size {
            self.frame = Frame::for_render(size, size, (), Antialias::None)?.in_batches();
        }
        let are_needed = settings.shadows != Shadows::None || settings.rsm;
        let casters = scene.objects.iter().take_while(|_| are_needed).filter(|object| object.casts_shadow);
        let casters: Vec<_> = casters.flat_map(|object| object.corners()).collect();
        let is_lit = !matches!(settings.shading, Shading::Normal | Shading::Wireframe);
        self.maps.resize_with(scene.sources.len(), ShadowMap::new);
        let mut lights = Vec::new();
        for (source, map) in scene.sources.iter().zip(&mut self.maps) {
            let shadowed = is_lit && source.casts_shadow && settings.shadows != Shadows::None;
            if shadowed {
                map.draw(&mut self.frame, source, &scene.objects, &casters, settings)?;
            }
            lights.push(SceneLight::new(source, shadowed.then_some(map)));
        }
        Ok(Lighting {
            view: View::new(camera),
            settings,
            lights,
            culling: settings.deferred.then(|| LightCulling::new(&scene.sources)),
            ambient: &scene.ambient,
            bounce: (is_lit && settings.rsm)
                .then(|| VirtualLights::new(scene, settings, &casters))
                .transpose()?,
            opaque_frame: None,
        })
    }
}

/// Everything that the camera's pass needs.
struct CameraPass<'a> {
    scene: &'a Scene,
    camera: &'a Camera,
    size: (usize, usize),
    items: &'a [Item<'a>],
    points_and_lines: PointsAndLines<'a>,
    lighting: Lighting<'a>,
    tone_mapper: ToneMapper,
    has_sky: bool,
}

impl CameraPass<'_> {
    /// If there is glass, draws the picture that it shows, in linear light.
    fn draw_opaque_frame(&mut self, (frame, image): &mut (Frame<BehindGlass>, Image<Rgb>)) -> Result<()> {
        if !self.items.iter().any(|item| item.material.transmits()) {
            return Ok(());
        }
        let pixels = OpaqueFrame::pixels_seen_through(self.items, &self.lighting.view, frame.size());
        let items = &Vec::from_iter(self.items.iter().filter_map(|item| item.within(pixels)));
        let lighting = &self.lighting;
        let stored = |colors: &Wide<Rgb>| colors.map(BehindGlass::opaque);
        let opaque = |surfaces: &Surfaces| stored(&lighting.shade(surfaces));
        let layer = |surfaces: &Surfaces| glass::shade(lighting, surfaces);
        frame.clear_to(BehindGlass::opaque(self.background()), 1.0);
        frame.try_render(&mut *image, |pass| {
            self.draw_opaque(pass, items.iter().filter(|item| !item.material.transmits()), &opaque);
            if let Some(sky) = self.draw_unlit(pass, stored) {
                sky.scissor(pixels);
            }
            glass::draw_layers(pass, items, &lighting.view, &layer);
        })?;
        self.lighting.opaque_frame = Some(OpaqueFrame::new(image, pixels)?);
        Ok(())
    }

    /// Each fragment is lit as it is drawn.
    fn forward(&self, frame: &mut Frame<Rgb>, probe: &mut Probe, canvas: Canvas) -> Result<Stats> {
        let (early, late) = self.tone_mappers();
        let opaque = |surfaces: &Surfaces| early.apply(&self.lighting.shade(surfaces));
        let transparent = |surfaces: &Surfaces| transparency::shade(&self.lighting, surfaces);
        frame.clear_to(early.apply(&Wide::splat(self.background())).get(0), 1.0);
        probe.render(frame, canvas, |pass| {
            self.draw_opaque(pass, self.items.iter(), &opaque);
            self.draw_unlit(pass, |sky| early.apply(sky));
            if let Some(late) = late {
                transparency::draw(pass, self.items, &self.lighting.view, &transparent, blend::alpha);
                pass.update(move |colors, _| late.apply(colors));
            }
        })
    }

    /// Opaque things fill a G-buffer, which is then lit. What it has no room for, and transparent things, go over that.
    /// All of it happens to one tile before the next is begun.
    fn deferred(&self, frame: &mut Frame<GBuffer>, probe: &mut Probe, canvas: Canvas) -> Result<Stats> {
        let (lighting, (early, late)) = (&self.lighting, self.tone_mappers());
        let stored = |colors: &Wide<Rgb>| colors.map(GBuffer::of);
        let store = |surfaces: &Surfaces| deferred::store(lighting, surfaces);
        let forward = |surfaces: &Surfaces| stored(&early.apply(&lighting.shade(surfaces)));
        let transparent = |surfaces: &Surfaces| transparency::shade(lighting, surfaces);
        frame.clear_to(GBuffer::of(self.background()), 1.0);
        probe.render(frame, canvas, |pass| {
            self.draw_opaque(pass, self.items.iter().filter(|item| item.fits_g_buffer()), &store);
            self.draw_unlit(pass, stored);
            pass.update(move |tile, positions| {
                stored(&early.apply(&deferred::light(lighting, tile, positions)))
            });
            self.draw_opaque(pass, self.items.iter().filter(|item| !item.fits_g_buffer()), &forward);
            if let Some(late) = late {
                let over = inline!(|new, behind: GBuffer| GBuffer::of(blend::alpha(new, behind.color)));
                transparency::draw(pass, self.items, &lighting.view, &transparent, over);
                pass.update(move |tile, _| stored(&late.apply(&tile.color)));
            }
        })
    }

    /// [`forward`](Self::forward) on a clear frame, which is then laid over `backdrop`.
    fn forward_over(
        &self,
        frame: &mut Frame<Rgba>,
        backdrop: Rgba,
        probe: &mut Probe,
        canvas: Canvas,
    ) -> Result<Stats> {
        let opaque = |surfaces: &Surfaces| self.lighting.shade(surfaces).with_alpha(1.0);
        let transparent = |surfaces: &Surfaces| transparency::shade(&self.lighting, surfaces);
        probe.render(frame, canvas, |pass| {
            self.draw_opaque(pass, self.items.iter(), &opaque);
            self.draw_unlit(pass, |sky| sky.with_alpha(1.0));
            transparency::draw(pass, self.items, &self.lighting.view, &transparent, blend::alpha);
            pass.update(move |light, _| self.lay_over(light, backdrop));
        })
    }

    /// Likewise for [`deferred`](Self::deferred).
    fn deferred_over(
        &self,
        frame: &mut Frame<(Rgba, GBuffer)>,
        backdrop: Rgba,
        probe: &mut Probe,
        canvas: Canvas,
    ) -> Result<Stats> {
        let lighting = &self.lighting;
        let stored = |colors: Wide<Rgba>| Wide::from((colors, Wide::default()));
        let opaque = |surfaces: &Surfaces| {
            let surfaces = deferred::store(lighting, surfaces);
            Wide::from((surfaces.color.with_alpha(1.0), surfaces))
        };
        let forward = |surfaces: &Surfaces| stored(lighting.shade(surfaces).with_alpha(1.0));
        let transparent = |surfaces: &Surfaces| transparency::shade(lighting, surfaces);
        probe.render(frame, canvas, |pass| {
            self.draw_opaque(pass, self.items.iter().filter(|item| item.fits_g_buffer()), &opaque);
            self.draw_unlit(pass, move |sky| stored(sky.with_alpha(1.0)));
            pass.update(move |tile, positions| {
                stored(deferred::light(lighting, &tile.1, positions).with_alpha(tile.0.alpha))
            });
            self.draw_opaque(pass, self.items.iter().filter(|item| !item.fits_g_buffer()), &forward);
            let over = inline!(|new, (behind, rest): (Rgba, GBuffer)| (blend::alpha(new, behind), rest));
            transparency::draw(pass, self.items, &lighting.view, &transparent, over);
            pass.update(move |tile, _| stored(self.lay_over(&tile.0, backdrop)));
        })
    }

    fn lay_over(&self, light: &Wide<Rgba>, backdrop: Rgba) -> Wide<Rgba> {
        let shown = self.tone_mapper.apply(&light.rgb).with_alpha(light.alpha);
        shown.map(inline!(|color| blend::alpha(color, backdrop)))
    }

    /// The tone map for opaque things, and the one after transparent things, if there are any. Blending mixes light,
    /// so then the tone map must wait.
    fn tone_mappers(&self) -> (ToneMapper, Option<ToneMapper>) {
        if self.items.iter().any(Item::is_blended) {
            (ToneMapper::IDENTITY, Some(self.tone_mapper))
        } else {
            (self.tone_mapper, None)
        }
    }

    /// Dark faces, set back a little, hide the edges behind them.
    fn wireframe<C: Channels + From<Rgb>>(
        &self,
        frame: &mut Frame<C>,
        background: C,
        probe: &mut Probe,
        canvas: Canvas,
    ) -> Result<Stats> {
        frame.clear_to(background, 1.0);
        probe.render(frame, canvas, |pass| {
            self.points_and_lines.draw(pass, &self.lighting.view, |colors| colors.map(C::from));
            for item in self.items {
                let model_to_clip = self.lighting.view.world_to_clip * item.model_to_world;
                let place = move |vertex: &Vertex| (apply(&model_to_clip, vertex.position), ());
                for (geometry, color, bias) in [
                    ((&item.part.mesh).into(), 0.01, 1.0),
                    (Geometry::wireframe(&item.part.mesh, 1.0), 0.7, 0.0),
                ] {
                    let state =
                        pass.draw_batches(geometry, place, move |_| Wide::splat(C::from(Rgb::gray(color))));
                    state.cull(item.cull).scissor(item.pixels).depth_bias(1e-6 * bias, 1.5 * bias);
                }
            }
        })
    }

    /// Draws those of the `items` that are not blended.
    fn draw_opaque<'a, P: Channels>(
        &'a self,
        pass: &mut Pass<'a, P>,
        items: impl Iterator<Item = &'a Item<'a>> + Clone,
        shade: Shade<'a, P>,
    ) {
        let items = items.filter(|item| !item.is_blended());
        // Cut-outs are shaded as they come, so they go last, when most of what hides them is known.
        let is_solid = |item: &&Item| item.material.alpha_mode == raster::AlphaMode::Opaque;
        for item in items.clone().filter(is_solid).chain(items.filter(|item| !is_solid(item))) {
            let cull = if item.cull == Cull::None { item.hidden } else { item.cull };
            material::draw(item, pass, &self.lighting.view, shade).cull(cull);
        }
    }

    /// Draws the points, the lines and the sky. The state is the sky's, if there is one.
    fn draw_unlit<'a, 'p, P: Channels>(
        &'a self,
        pass: &'p mut Pass<'a, P>,
        finish: impl Fn(&Wide<Rgb>) -> Wide<P> + Copy + Sync + 'a,
    ) -> Option<&'p mut DrawState> {
        self.points_and_lines.draw(pass, &self.lighting.view, finish);
        self.has_sky.then(|| ibl::draw_skybox(pass, &self.scene.ambient, (self.camera, self.size), finish))
    }

    fn background(&self) -> Rgb {
        self.lighting.settings.backdrop_light().or(self.scene.background).unwrap_or_default()
    }
}
