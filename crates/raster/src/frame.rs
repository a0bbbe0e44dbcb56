//! The frame: the thing that is drawn into.

use raster_scene::{Canvas, Error, Image, Result, Rgb, limits, math::Vec4};

use crate::{
    Antialias, Channels, Fragment, Geometry, Output, Pass,
    pipeline::{
        self, Buffers,
        draw::Draw,
        output::{
            Framebuffer,
            resolve::{Destination, Resolver},
        },
        stats::Stats,
        tile::{Format, TILE, Tile},
    },
    wide::{assemble, scatter},
};

/// A grid of pixels of type `P`, each with one or more samples of colour and depth.
///
/// There are two ways to use it. [`draw`](Self::draw) and [`pass`](Self::pass) add to the samples that the
/// frame keeps, and [`resolve`](Self::resolve) averages those into an image. [`render`](Self::render) does
/// all of that for one pass without the samples ever leaving the cache, which is faster, but leaves none to read.
/// Either way, keep the frame for the next picture and it reuses its buffers.
///
/// `P` may be a struct (see [`channels!`](crate::channels!)), which is how a shader writes several targets.
/// Its first field is then the colour that is resolved.
pub struct Frame<P = Rgb> {
    pub(crate) format: Format,
    background: P,
    /// The samples that are kept. Tiles past the last are clear.
    tiles: Vec<Tile>,
    /// Whether the last picture went straight to a canvas, and so is not in `tiles`.
    rendered: bool,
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
        let mut frame =
            Self { format, background, tiles: Vec::new(), rendered: false, buffers: Buffers::default() };
        frame.clear_to(background, 1.0);
        Ok(frame)
    }

    /// The frame, cleared, with its edges smoothed by `antialias`.
    ///
    /// # Errors
    /// If that makes more than [`limits::SAMPLES`] samples, or memory is short.
    pub fn antialias(self, antialias: Antialias) -> Result<Self> {
        let mut frame = Self::for_render(self.format.width, self.format.height, self.background, antialias)?;
        frame.format.clear_depth = self.format.clear_depth;
        frame.check_memory()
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

    /// Returns every sample to the background. This costs almost nothing.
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

    /// A pass of one [`Pass::draw`].
    pub fn draw<'a, In: Sync + 'a, V: Channels, O: Output<Value = P>>(
        &mut self,
        geometry: impl Into<Geometry<'a, In>>,
        vertex: impl Fn(&In) -> (Vec4, V) + Sync + 'a,
        fragment: impl Fn(&Fragment<V>) -> O + Sync + 'a,
    ) -> Stats {
        self.pass(|pass| _ = pass.draw(geometry, vertex, fragment))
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
        self.run(&Pass::record(self.size(), record), None)
    }

    /// Clears, draws and resolves in one step, into a `&mut Picture` or a `&mut Image<Rgb>`, which takes
    /// the frame's size. No samples are kept: the next [`pass`](Self::pass) starts on a clear frame, and until then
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
        canvas: impl Into<Canvas<'c>>,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Stats {
        or_panic(self.try_render(canvas, record))
    }

    /// [`render`](Self::render), with the errors of [`try_pass`](Self::try_pass).
    pub fn try_render<'a, 'c>(
        &mut self,
        canvas: impl Into<Canvas<'c>>,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Result<Stats> {
        self.run(&Pass::record(self.size(), record), Some(Self::colors(canvas.into())))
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
        self.run(&Pass::record(self.size(), record), Some(Destination::Depth(depth)))
    }

    /// Draws straight to `destination`, or without one into the samples that the frame keeps.
    pub(crate) fn run(&mut self, draws: &[Draw], destination: Option<Destination>) -> Result<Stats> {
        if destination.is_some() {
            self.clear();
        }
        self.rendered = destination.is_some();
        // After an error, or a shader's panic, the buffers are dropped with whatever was half done in them.
        let mut buffers = std::mem::take(&mut self.buffers);
        let framebuffer = match destination {
            Some(destination) => Resolver::new(&self.format, destination).map(Framebuffer::Resolved),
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

    /// The mean of each pixel's samples. To use it as a texture, hand it to [`Texture::new`](crate::Texture::new).
    ///
    /// # Panics
    /// Here and wherever samples are read, if the last picture was made by [`render`](Self::render), which keeps none.
    #[track_caller]
    pub fn resolve(&self) -> Image<Rgb> {
        let mut image = self.blank(Rgb::BLACK);
        self.resolve_to(&mut image);
        image
    }

    /// [`resolve`](Self::resolve) into an existing canvas. For a `Picture`, samples are clamped to `0..=1`
    /// before they are averaged, so that edges of very bright things are smooth too.
    #[track_caller]
    pub fn resolve_to<'c>(&self, canvas: impl Into<Canvas<'c>>) {
        self.resolve_into(Self::colors(canvas.into()));
    }

    /// The depth of each pixel's first sample, from −1 on the near plane to 1 on the far one.
    #[track_caller]
    pub fn depth(&self) -> Image<f32> {
        let mut image = self.blank(0.0);
        self.resolve_into(Destination::Depth(&mut image));
        image
    }

    /// One sample of each pixel, whole: the way to read a struct's other fields.
    ///
    /// # Panics
    /// If `sample` is not below [`Antialias::samples`].
    #[track_caller]
    pub fn samples(&self, sample: usize) -> Image<P> {
        assert!(sample < self.format.antialias.samples(), "the frame has no sample {sample}");
        let tiles = self.kept_tiles();
        let pixel = |x, y| {
            let tile = tiles.get(self.format.tile_at(x / TILE, y / TILE)).filter(|tile| !tile.is_clear());
            tile.map_or(self.background, |tile| assemble(tile.sample((x, y), sample)))
        };
        Image::from_fn(self.size().0, self.size().1, pixel).expect("the frame's size was checked")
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
    fn resolve_into(&self, destination: Destination) {
        or_panic(Resolver::new(&self.format, destination).map_err(Error::from))
            .resolve_all(self.kept_tiles());
    }

    fn colors(canvas: Canvas<'_>) -> Destination<'_> {
        const { assert!(P::COUNT >= 3, "only a pixel that starts with an Rgb can be resolved") };
        Destination::Colors(canvas)
    }

    fn blank<Q: Copy + Send + Sync>(&self, fill: Q) -> Image<Q> {
        Image::from_fn(self.size().0, self.size().1, |_, _| fill).expect("the frame's size was checked")
    }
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
