//! The frame: the thing that is drawn into.

use raster_scene::{Canvas, Encoding, Error, Image, Result, Rgb, limits, math::Vec4};

use crate::{
    Antialias, Channels, Fragment, Geometry, Inspection, Output, Pass, Show, Stats,
    channels::{assemble, scatter},
    pipeline::{Destination, Format, Pipeline},
};

/// A grid of pixels of type `P`, each with one or more samples of colour and depth.
///
/// There are two ways to use it. [`draw`](Self::draw) and [`pass`](Self::pass) add to the samples that the
/// frame keeps, and [`resolve`](Self::resolve) averages those into an image. [`render`](Self::render) does
/// all of that for one pass without the samples ever leaving the cache, which is faster. Either way, keep
/// the frame for the next picture and it reuses its buffers.
///
/// `P` may be a struct (see [`channels!`](crate::channels!)), which is how a shader writes several targets.
/// Its first field is then the colour that is resolved.
pub struct Frame<P = Rgb> {
    pub(crate) pipeline: Pipeline,
    background: P,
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
        // Room for the finished picture, and for saving it.
        limits::check_room(width, height, 12)?;
        let format =
            Format { width, height, antialias: Antialias::None, background: Vec::new(), far_depth: 1.0 };
        let mut frame = Self { pipeline: Pipeline::new(format), background };
        frame.clear_to(background, 1.0);
        Ok(frame)
    }

    /// The frame, cleared, with its edges smoothed by `antialias`.
    ///
    /// # Errors
    /// If that makes more than [`limits::SAMPLES`] samples.
    pub fn antialias(self, antialias: Antialias) -> Result<Self> {
        let (width, height) = self.size();
        if width * height > limits::SAMPLES / antialias.samples() {
            return Err(Error::Invalid(format!(
                "{width}x{height} pixels of {} samples pass the limit of 2^28 samples; use a smaller size or less anti-aliasing",
                antialias.samples()
            )));
        }
        Ok(Self { pipeline: Pipeline::new(Format { antialias, ..self.pipeline.format }), ..self })
    }

    /// `(width, height)`.
    pub fn size(&self) -> (usize, usize) {
        (self.pipeline.format.width, self.pipeline.format.height)
    }

    /// Returns every sample to the background. This costs almost nothing.
    pub fn clear(&mut self) {
        self.pipeline.clear();
    }

    /// Clears, now and from now on, to `background` at `depth`. The usual depth is 1, the far plane.
    pub fn clear_to(&mut self, background: P, depth: f32) {
        let format = &mut self.pipeline.format;
        (self.background, format.far_depth) = (background, depth);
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
    /// Here and in the other passes, if the draws have 2³¹ primitives or more between them.
    pub fn pass<'a>(&mut self, record: impl FnOnce(&mut Pass<'a, P>)) -> Stats {
        self.pipeline.draw(&Pass::record(self.size(), record))
    }

    /// Clears, draws and resolves in one step, into a `&mut Picture` or a `&mut Image<Rgb>`, which takes
    /// the frame's size. The samples that the frame keeps are neither read nor changed.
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
        self.pipeline.render(&Pass::record(self.size(), record), Self::colors(canvas.into()))
    }

    /// Like [`render`](Self::render), but the result is [`depth`](Self::depth): a shadow map.
    pub fn render_depth<'a>(
        &mut self,
        depth: &mut Image<f32>,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Stats {
        self.pipeline.render(&Pass::record(self.size(), record), Destination::Depth(depth))
    }

    /// Like [`render`](Self::render), but draws depth, overdraw, normals, uv or mipmap levels.
    pub fn show<'a, 'c>(
        &self,
        show: Show,
        canvas: impl Into<Canvas<'c>>,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Stats {
        let (image, stats) = show.picture(self.size(), Pass::record(self.size(), record));
        match canvas.into() {
            // These are numbers to be read off, not light, so they skip the sRGB curve.
            Canvas::Bytes(picture) => picture.packed = image.encode(Encoding::Linear).packed,
            Canvas::Light(light) => *light = image,
        }
        stats
    }

    /// Tells what [`render`](Self::render) would do to one pixel, counted from the top left.
    ///
    /// ```
    /// # use raster::{prelude::*, Outcome};
    /// let (ball, camera) = (Mesh::sphere(8), Camera::orthographic(2.0, 1.0, -2.0, 2.0)?);
    /// let found = Frame::new(64, 64)?.inspect((20, 25), |pass| {
    ///     pass.draw(&ball, camera.vertex_stage(Mat4::identity()), shaders::normal);
    /// })?;
    /// assert_eq!(found.hits.len(), 2); // The ball's front and its back.
    /// println!("{found}");
    /// # Ok::<(), raster::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the pixel is outside the frame.
    pub fn inspect<'a>(
        &mut self,
        (x, y): (usize, usize),
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Result<Inspection> {
        let (width, height) = self.size();
        if x >= width || y >= height {
            return Err(Error::Invalid(format!(
                "pixel {x},{y} is outside the {width}x{height} picture; count from 0,0 at the top left"
            )));
        }
        Ok(self.pipeline.inspect(&Pass::record((width, height), record), (x, y), || P::fields("")))
    }

    /// The mean of each pixel's samples. To use it as a texture, hand it to [`Texture::new`](crate::Texture::new).
    pub fn resolve(&self) -> Image<Rgb> {
        let mut image = self.blank(Rgb::BLACK);
        self.resolve_to(&mut image);
        image
    }

    /// [`resolve`](Self::resolve) into an existing canvas. For a `Picture`, samples are clamped to `0..=1`
    /// before they are averaged, so that edges of very bright things are smooth too.
    pub fn resolve_to<'c>(&self, canvas: impl Into<Canvas<'c>>) {
        self.pipeline.resolve(Self::colors(canvas.into()));
    }

    /// The depth of each pixel's first sample, from −1 on the near plane to 1 on the far one.
    pub fn depth(&self) -> Image<f32> {
        let mut image = self.blank(0.0);
        self.pipeline.resolve(Destination::Depth(&mut image));
        image
    }

    /// One sample of each pixel, whole: the way to read a struct's other fields.
    ///
    /// # Panics
    /// If `sample` is not below [`Antialias::samples`].
    pub fn samples(&self, sample: usize) -> Image<P> {
        assert!(sample < self.pipeline.format.antialias.samples(), "the frame has no sample {sample}");
        let pixel = |x, y| {
            let stored = self.pipeline.stored(x, y, sample);
            stored.map_or(self.background, |(rows, lane)| assemble(|i| rows[i].0[lane]))
        };
        Image::from_fn(self.size().0, self.size().1, pixel).expect("the frame's size was checked")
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
        let Format { width, height, antialias, .. } = self.pipeline.format;
        write!(f, "Frame({width}x{height}, {antialias:?})")
    }
}
