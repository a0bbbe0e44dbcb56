//! The frame: the thing that is drawn into.

use raster_scene::{Error, Image, Result, Rgb, limits, math::Vec4};
use rayon::prelude::*;

use crate::{
    Antialias, Batch, Channels, Color, Destination, DrawState, Drawable, Fragment, Output, Pass, Wide,
    pipeline::{
        self, Buffers, batches,
        bounds::Bounds,
        draw::{Draw, FragmentStage, join_draws},
        output::{Framebuffer, depth_map::DepthMap, resolve::Resolver},
        stats::Stats,
        tile::{Format, Tile},
    },
    wide::scatter,
};

/// A grid of pixels of type `P`, each with one or more samples of colour and depth.
///
/// There are two ways to use it. [`draw`](Self::draw) and [`pass`](Self::pass) add to the samples that the
/// frame keeps, and [`resolve`](Self::resolve) averages those into an image. [`render`](Self::render) does
/// all of that for one pass without the samples ever leaving the cache, which is faster, but leaves none to read.
/// Either way, keep the frame for the next picture and it reuses its buffers.
///
/// `P` may be a struct (see [`channels!`](crate::channels!)), which is how a shader writes several targets.
/// Its first field is then the colour that is resolved. With `Rgba`, the picture has alpha.
pub struct Frame<P = Rgb> {
    pub(crate) format: Format,
    background: P,
    pub(crate) defaults: DrawState,
    /// The samples that are kept. Tiles past the last are clear.
    tiles: Vec<Tile>,
    /// Whether the last picture went straight to a canvas, and so is not in `tiles`.
    rendered: bool,
    /// See [`in_batches`](Self::in_batches).
    in_batches: bool,
    buffers: Buffers,
}

impl Frame {
    /// A black frame.
    ///
    /// # Errors
    /// If a side is zero or above [`limits::SIDE`], or memory is short.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Self::filled(width, height, Rgb::BLACK)
    }
}

impl<P: Channels> Frame<P> {
    /// A frame whose pixels start as `background`. With `()` it holds depth alone. Errors as in [`Frame::new`].
    pub fn filled(width: usize, height: usize, background: P) -> Result<Self> {
        Self::for_render(width, height, background, Antialias::None)?.check_memory()
    }

    /// A frame for [`render`](Self::render) alone. That stores no samples, so there need be no memory for them.
    ///
    /// # Errors
    /// If a side is zero or above [`limits::SIDE`], there are more than [`limits::SAMPLES`] samples, or there is no
    /// memory even for the picture.
    pub fn for_render(width: usize, height: usize, background: P, antialias: Antialias) -> Result<Self> {
        limits::check_room(width, height, size_of::<Rgb>())?;
        if width * height > limits::SAMPLES / antialias.samples() {
            return Err(Error::Invalid(format!(
                "{width}x{height} pixels of {} samples pass the limit of 2^28 samples; use a smaller size or less anti-aliasing",
                antialias.samples()
            )));
        }
        let format = Format { width, height, antialias, background: Vec::new(), clear_depth: 1.0 };
        let mut frame = Self {
            format,
            background,
            defaults: DrawState::new(width, height),
            tiles: Vec::new(),
            rendered: false,
            in_batches: false,
            buffers: Buffers::default(),
        };
        frame.clear_to(background, 1.0);
        Ok(frame)
    }

    /// Lets [`render`](Self::render) keep the frame's samples and take the draws a few at a time, whenever that needs
    /// less memory than holding all their vertices. The picture is the same. It suits many draws of one mesh.
    /// If each has a [scissor](DrawState::scissor) round it, only a part of the samples is kept at a time.
    #[must_use]
    pub fn in_batches(self) -> Self {
        Self { in_batches: true, ..self }
    }

    /// The frame, cleared, with its edges smoothed by `antialias`.
    ///
    /// # Errors
    /// If that makes more than [`limits::SAMPLES`] samples, or memory is short.
    pub fn antialias(self, antialias: Antialias) -> Result<Self> {
        let mut frame = Self::for_render(self.format.width, self.format.height, self.background, antialias)?;
        (frame.format.clear_depth, frame.defaults) = (self.format.clear_depth, self.defaults);
        Self { in_batches: self.in_batches, ..frame }.check_memory()
    }

    /// Checks that there is memory for the colour and depth of every sample, and for the resolved image.
    fn check_memory(self) -> Result<Self> {
        let samples = self.format.antialias.samples() * (P::COUNT + 1) * size_of::<f32>();
        limits::check_room(self.format.width, self.format.height, samples + size_of::<Rgb>()).map(|()| self)
    }

    /// `(width, height)`.
    pub fn size(&self) -> (usize, usize) {
        (self.format.width, self.format.height)
    }

    /// Returns every sample to the background, and its stencil to 0. This costs almost nothing.
    pub fn clear(&mut self) {
        self.tiles.iter_mut().for_each(Tile::clear);
        self.rendered = false;
    }

    /// Clears, now and from now on, to `background` at `depth`. The usual depth is 1, the far plane.
    pub fn clear_to(&mut self, background: P, depth: f32) {
        let format = &mut self.format;
        (self.background, format.clear_depth) = (background, depth);
        format.background.clear();
        scatter(background, |_, channel| format.background.push(channel));
        self.clear();
    }

    /// The settings with which every later draw starts. It is how [`draw`](Self::draw) culls:
    /// `frame.defaults().cull(Cull::Back);`
    pub fn defaults(&mut self) -> &mut DrawState {
        &mut self.defaults
    }

    /// A pass of one [`Pass::draw`], with the frame's [`defaults`](Self::defaults).
    pub fn draw<'a, In, V: Channels, O: Output<Value = P>>(
        &mut self,
        geometry: impl Drawable<'a, In>,
        vertex: impl Fn(&In) -> (Vec4, V) + Sync + 'a,
        fragment: impl Fn(&Fragment<V>) -> O + Sync + 'a,
    ) -> Stats {
        self.pass(|pass| _ = pass.draw(geometry, vertex, fragment))
    }

    /// A pass of one [`Pass::draw_batches`].
    pub fn draw_batches<'a, In, V: Channels, O: Output<Value = P>>(
        &mut self,
        geometry: impl Drawable<'a, In>,
        vertex: impl Fn(&In) -> (Vec4, V) + Sync + 'a,
        shader: impl Fn(&Batch<V>) -> Wide<O> + Sync + 'a,
    ) -> Stats {
        self.pass(|pass| _ = pass.draw_batches(geometry, vertex, shader))
    }

    /// Adds the draws that `record` lists to what the frame holds.
    ///
    /// # Panics
    /// Here and in the other passes, where [`try_pass`](Self::try_pass) returns an error.
    pub fn pass<'a>(&mut self, record: impl FnOnce(&mut Pass<'a, P>)) -> Stats {
        or_panic(self.try_pass(record))
    }

    /// [`pass`](Self::pass), for geometry that may be too large.
    ///
    /// # Errors
    /// If memory is short, or the draws have 2³¹ primitives or more between them. The frame is then clear.
    pub fn try_pass<'a>(&mut self, record: impl FnOnce(&mut Pass<'a, P>)) -> Result<Stats> {
        self.run(&Pass::record(self.defaults, record), None)
    }

    /// Clears, draws and resolves in one step, into a `&mut Picture`, or any other [`Destination`].
    /// No samples are kept: the next [`pass`](Self::pass) starts on a clear frame, and until then
    /// there is nothing for [`resolve`](Self::resolve) or [`depth`](Self::depth) to read.
    ///
    /// ```
    /// # use raster::prelude::*;
    /// let corners = [vec4(-1.0, -1.0, 0.0, 1.0), vec4(1.0, -1.0, 0.0, 1.0), vec4(0.0, 1.0, 0.0, 1.0)];
    /// let triangle = Mesh::from_triangles([corners]);
    /// let mut picture = Picture::new(9, 9, Encoding::Srgb)?;
    /// Frame::new(9, 9)?.render(&mut picture, |pass| {
    ///     pass.draw(&triangle, |&corner| (corner, ()), |_| Rgb::new(1.0, 0.0, 0.0));
    /// });
    /// assert_eq!(picture.bytes(4, 4), [255, 0, 0]);
    /// # Ok::<(), raster::Error>(())
    /// ```
    pub fn render<'a, 'c>(
        &mut self,
        destination: impl Destination<'c, P>,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Stats {
        or_panic(self.try_render(destination, record))
    }

    /// [`render`](Self::render), with the errors of [`try_pass`](Self::try_pass).
    pub fn try_render<'a, 'c>(
        &mut self,
        destination: impl Destination<'c, P>,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Result<Stats> {
        let resolver = destination.attach(Resolver::new(self.size()))?;
        self.run_resolved(Pass::record(self.defaults, record), resolver)
    }

    /// Like [`render`](Self::render), but the result is [`depth`](Self::depth): a shadow map.
    pub fn render_depth<'a>(
        &mut self,
        depth: &mut Image<f32>,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Stats {
        or_panic(self.try_render_depth(depth, record))
    }

    /// [`render_depth`](Self::render_depth), with the errors of [`try_pass`](Self::try_pass).
    pub fn try_render_depth<'a>(
        &mut self,
        depth: &mut Image<f32>,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Result<Stats> {
        let resolver = Resolver::new(self.size()).depths(depth)?;
        self.run_resolved(Pass::record(self.defaults, record), resolver)
    }

    /// [`try_render_depth`](Self::try_render_depth) for a frame that is cleared to 1, and draws whose depths only come nearer.
    #[doc(hidden)]
    pub fn try_render_depth_map<'a>(
        &mut self,
        map: &mut DepthMap,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Result<Stats> {
        let resolver = Resolver::new(self.size()).depth_map(map)?;
        self.run_resolved(Pass::record(self.defaults, record), resolver)
    }

    fn run_resolved(&mut self, draws: Vec<Draw>, resolver: Resolver) -> Result<Stats> {
        let Some(regions) = self.in_batches.then(|| batches::regions(&self.format, &draws)).flatten() else {
            return self.run(&draws, Some(resolver));
        };
        self.clear();
        let count = |Draw { input, .. }: &Draw| (input.instances * input.topology.count()) as u64;
        let primitives: u64 = draws
            .iter()
            .filter(|draw| !matches!(draw.fragment, FragmentStage::Update { .. }))
            .map(count)
            .sum();
        let mut draws: Vec<_> = draws.into_iter().map(Some).collect();
        let (mut is_drawn, mut stats) = (vec![false; self.format.tile_count()], Stats::default());
        // Each region hands its tiles' memory on to the next.
        let mut spare: Vec<Tile> = Vec::new();
        self.tiles.resize_with(self.format.tile_count(), Tile::default);
        for region in regions {
            let indices = Vec::from_iter(region.tiles(&self.format));
            for &index in &indices {
                if self.tiles[index].is_clear() {
                    self.tiles[index] = spare.pop().unwrap_or_default();
                }
            }
            for numbers in &region.batches {
                stats = stats + self.run_within(region.pixels, &mut draws, numbers)?;
            }
            if region.ends_its_tiles(&self.format) {
                let (format, tiles) = (&self.format, &self.tiles);
                let drawn = indices.par_iter().filter(|&&index| !tiles[index].is_clear());
                drawn.for_each(|&index| resolver.resolve(format, index, &tiles[index]));
                for index in indices {
                    is_drawn[index] = !self.tiles[index].is_clear();
                    self.tiles[index].clear();
                    spare.push(std::mem::take(&mut self.tiles[index]));
                }
            }
        }
        let fill = |row| resolver.fill_background(&self.format, row, &|index| !is_drawn[index]);
        (0..self.format.rows()).into_par_iter().for_each(fill);
        self.rendered = true;
        // A draw in several regions was submitted to each.
        let culled = (stats.culled + primitives).saturating_sub(stats.primitives);
        Ok(Stats { primitives, culled, ..stats })
    }

    /// Adds to the kept samples what the `draws` of these `numbers` have within `pixels`.
    fn run_within(&mut self, pixels: Bounds, draws: &mut [Option<Draw>], numbers: &[usize]) -> Result<Stats> {
        let mut batch: Vec<_> = numbers.iter().filter_map(|&number| draws[number].take()).collect();
        let scissors: Vec<_> = batch.iter().map(|draw| draw.input.state.scissor).collect();
        for (draw, &scissor) in batch.iter_mut().zip(&scissors) {
            draw.input.state.scissor = pixels.intersect(scissor.into()).into();
        }
        join_draws(&mut batch);
        let stats = self.run(&batch, None);
        for ((mut draw, scissor), &number) in batch.into_iter().zip(scissors).zip(numbers) {
            draw.input.state.scissor = scissor;
            draws[number] = Some(draw);
        }
        stats
    }

    /// Draws straight to `resolver`, or without one into the samples that the frame keeps.
    pub(crate) fn run(&mut self, draws: &[Draw], resolver: Option<Resolver>) -> Result<Stats> {
        if resolver.is_some() {
            self.clear();
        }
        self.rendered = resolver.is_some();
        // After an error, or a shader's panic, the buffers are dropped with whatever was half done in them.
        let mut buffers = std::mem::take(&mut self.buffers);
        let framebuffer = match resolver {
            Some(resolver) => Ok(Framebuffer::Resolved(&self.format, resolver)),
            None => Framebuffer::kept(&self.format, &mut self.tiles),
        };
        let stats = framebuffer
            .and_then(|framebuffer| pipeline::run(&self.format, draws, &mut buffers, &framebuffer));
        match stats {
            Ok(_) => self.buffers = buffers,
            Err(_) => drop((buffers, std::mem::take(&mut self.tiles))),
        }
        Ok(stats?)
    }

    /// The mean colour of each pixel's samples, as an `Rgb` or an `Rgba`.
    /// To use it as a texture, hand it to [`Texture::new`](crate::Texture::new).
    ///
    /// # Panics
    /// Here and wherever samples are read, if the last picture was made by [`render`](Self::render), which keeps none.
    #[track_caller]
    pub fn resolve(&self) -> Image<P::Color> {
        const { assert!(P::COUNT >= 3, "only a pixel that starts with a colour can be resolved") };
        let mut image = blank(P::Color::default());
        self.resolve_to(P::Color::canvas(&mut image));
        image
    }

    /// [`resolve`](Self::resolve) into any [`Destination`]. For a `Picture`, samples are clamped to `0..=1`
    /// before they are averaged, so that edges of very bright things are smooth too.
    #[track_caller]
    pub fn resolve_to<'c>(&self, destination: impl Destination<'c, P>) {
        self.resolve_into(destination.attach(Resolver::new(self.size())));
    }

    /// The depth of each pixel's first sample, from −1 on the near plane to 1 on the far one.
    #[track_caller]
    pub fn depth(&self) -> Image<f32> {
        let mut image = blank(0.0);
        self.resolve_into(Resolver::new(self.size()).depths(&mut image));
        image
    }

    /// The stencil value of each pixel's first sample.
    #[track_caller]
    pub fn stencil(&self) -> Image<u8> {
        let mut image = blank(0);
        self.resolve_into(Resolver::new(self.size()).stencils(&mut image));
        image
    }

    /// One sample of each pixel, whole, and not averaged with the others.
    ///
    /// # Panics
    /// If `sample` is not below [`Antialias::samples`].
    #[track_caller]
    pub fn samples(&self, sample: usize) -> Image<P> {
        let mut image = blank(self.background);
        self.samples_to(sample, &mut image);
        image
    }

    /// [`samples`](Self::samples) into an image that is kept from frame to frame, which spares the cost of new memory.
    /// It takes the frame's size.
    #[track_caller]
    pub fn samples_to(&self, sample: usize, image: &mut Image<P>) {
        assert!(sample < self.format.antialias.samples(), "the frame has no sample {sample}");
        self.resolve_into(Resolver::new(self.size()).whole(image, Some(sample)));
    }

    #[track_caller]
    fn kept_tiles(&self) -> &[Tile] {
        assert!(
            !self.rendered,
            "`render` keeps no samples to read; call `clear` and `pass` instead, and then `resolve_to`, `depth` or `samples`"
        );
        &self.tiles
    }

    #[track_caller]
    fn resolve_into(&self, resolver: Result<Resolver, impl Into<Error>>) {
        or_panic(resolver.map_err(Into::into)).resolve_all(&self.format, self.kept_tiles());
    }
}

/// An image that a resolve is yet to give its size.
fn blank<Q: Clone>(fill: Q) -> Image<Q> {
    or_panic(Image::new(1, 1, fill))
}

impl<P> std::fmt::Debug for Frame<P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Format { width, height, antialias, .. } = self.format;
        write!(f, "Frame({width}x{height}, {antialias:?})")
    }
}

/// For the methods that return no `Result`.
#[track_caller]
pub(crate) fn or_panic<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| panic!("{error}"))
}
