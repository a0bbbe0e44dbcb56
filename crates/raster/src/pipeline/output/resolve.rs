//! The resolve: average each pixel's samples, into one or more images.

use raster_scene::{Canvas, Encoding, Image, Rgb, Rgba, fast};
use rayon::prelude::*;

use super::{
    bands::Bands,
    depth_map::{DepthMap, DepthMapAttachment},
};
use crate::{
    Channels, Color, inline,
    pipeline::{
        memory::PassError,
        tile::{Format, STRIPS, Tile},
    },
    simd::prefetch_many,
    wide::{LANES, Row, Rows, assemble},
};

/// An image that threads can write tiles into.
pub(super) trait Attachment: Sync {
    /// Writes a tile that has been drawn in.
    fn resolve(&self, format: &Format, index: usize, tile: &Tile);

    /// Writes the background into those tiles of one row that are clear.
    fn fill_background(&self, format: &Format, row: usize, is_clear: &dyn Fn(usize) -> bool);
}

/// The images that a frame is resolved into. Each takes the frame's size as it is added.
pub struct Resolver<'a> {
    size: (usize, usize),
    attachments: Vec<Box<dyn Attachment + 'a>>,
}

impl<'a> Resolver<'a> {
    pub fn new(size: (usize, usize)) -> Self {
        Self { size, attachments: Vec::new() }
    }

    /// Adds an image of the colour that each pixel starts with, which is an `Rgba` if it `has_alpha`.
    pub fn colors(self, canvas: Canvas<'a>, has_alpha: bool) -> Result<Self, PassError> {
        let pixels = match canvas {
            Canvas::Bytes(picture) => {
                Pixels::Bytes(Bands::new(&mut picture.packed, self.size, 0)?, picture.encoding)
            }
            Canvas::Light(image) => Pixels::Light(Bands::new(image, self.size, Rgb::BLACK)?),
            Canvas::LightAndAlpha(image) => Pixels::LightAndAlpha(Bands::new(image, self.size, Rgba::CLEAR)?),
        };
        Ok(self.with(Colors { pixels, has_alpha }))
    }

    /// Adds an image of whole pixels: their means, or one `sample` of each.
    pub fn whole<P: Channels>(
        self,
        image: &'a mut Image<P>,
        sample: Option<usize>,
    ) -> Result<Self, PassError> {
        let bands = Bands::new(image, self.size, assemble(|_| 0.0))?;
        Ok(self.with(Whole { bands, sample }))
    }

    pub fn depths(self, image: &'a mut Image<f32>) -> Result<Self, PassError> {
        let bands = Bands::new(image, self.size, 0.0)?;
        Ok(self.with(Depths(bands)))
    }

    pub fn depth_map(self, map: &'a mut DepthMap) -> Result<Self, PassError> {
        let attachment = DepthMapAttachment::new(map, self.size)?;
        Ok(self.with(attachment))
    }

    pub fn stencils(self, image: &'a mut Image<u8>) -> Result<Self, PassError> {
        let bands = Bands::new(image, self.size, 0)?;
        Ok(self.with(Stencils(bands)))
    }

    fn with(mut self, attachment: impl Attachment + 'a) -> Self {
        self.attachments.push(Box::new(attachment));
        self
    }

    /// Writes all the `tiles` that a frame keeps. Those past the last are clear.
    pub fn resolve_all(&self, format: &Format, tiles: &[Tile]) {
        let drawn = tiles.par_iter().enumerate().filter(|(_, tile)| !tile.is_clear());
        drawn.for_each(|(index, tile)| self.resolve(format, index, tile));
        let is_clear = |index: usize| tiles.get(index).is_none_or(Tile::is_clear);
        (0..format.rows()).into_par_iter().for_each(|row| self.fill_background(format, row, &is_clear));
    }

    pub fn resolve(&self, format: &Format, index: usize, tile: &Tile) {
        self.attachments.iter().for_each(|attachment| attachment.resolve(format, index, tile));
    }

    pub fn fill_background(&self, format: &Format, row: usize, is_clear: &dyn Fn(usize) -> bool) {
        self.attachments.iter().for_each(|attachment| attachment.fill_background(format, row, is_clear));
    }
}

struct Colors<'a> {
    pixels: Pixels<'a>,
    has_alpha: bool,
}

enum Pixels<'a> {
    Bytes(Bands<'a, u32>, Encoding),
    Light(Bands<'a, Rgb>),
    LightAndAlpha(Bands<'a, Rgba>),
}

impl Attachment for Colors<'_> {
    fn resolve(&self, format: &Format, index: usize, tile: &Tile) {
        macro_rules! store {
            ($bands:ident, $average:ident, $limit:expr, $finish:expr) => {
                $bands.write(
                    format,
                    index,
                    inline!(|strip| $average(
                        tile,
                        strip,
                        tile.stored_samples(strip),
                        $limit,
                        inline!($finish)
                    )),
                )
            };
        }
        // For bytes each sample is clamped first, so that the edges of very bright things are smooth too.
        let (clamped, unclamped) = (fast::saturate, std::convert::identity);
        match (&self.pixels, self.has_alpha) {
            // A SIMD loop would work out both encodings, and then choose.
            (Pixels::Bytes(bands, Encoding::Linear), false) => {
                store!(bands, average, clamped, |color| Encoding::Linear.pack(color))
            }
            (Pixels::Bytes(bands, Encoding::Srgb), false) => {
                store!(bands, average, clamped, |color| Encoding::Srgb.pack(color))
            }
            (Pixels::Bytes(bands, encoding), true) => {
                store!(bands, average_by_alpha, clamped, |color| encoding.pack_rgba(color))
            }
            (Pixels::Light(bands), false) => store!(bands, average, unclamped, |color| color),
            (Pixels::Light(bands), true) => {
                store!(bands, average_by_alpha, unclamped, |color| color.over_black())
            }
            (Pixels::LightAndAlpha(bands), false) => store!(bands, average, unclamped, |color| color.into()),
            (Pixels::LightAndAlpha(bands), true) => store!(bands, average_by_alpha, unclamped, |color| color),
        }
    }

    fn fill_background(&self, format: &Format, row: usize, is_clear: &dyn Fn(usize) -> bool) {
        let channels = &format.background;
        let alpha = if self.has_alpha { channels[3] } else { 1.0 };
        let mut color = Rgb::new(channels[0], channels[1], channels[2]).with_alpha(alpha);
        if alpha == 0.0 {
            color = Rgba::CLEAR;
        }
        match &self.pixels {
            Pixels::Bytes(bands, encoding) => bands.fill(format, row, is_clear, encoding.pack_rgba(color)),
            Pixels::Light(bands) => bands.fill(format, row, is_clear, color.over_black()),
            Pixels::LightAndAlpha(bands) => bands.fill(format, row, is_clear, color),
        }
    }
}

/// For the first few channels of one strip, the mean of `limit` of each sample.
#[inline(always)]
fn means<R: Rows>(tile: &Tile, strip: usize, samples: usize, limit: impl Fn(f32) -> f32) -> R {
    let (mut means, share) = (R::ZERO, 1.0 / samples as f32);
    for sample in 0..samples {
        for (mean, row) in means.as_mut().iter_mut().zip(&tile.strip(strip, sample)[..R::LEN]) {
            for lane in 0..LANES {
                mean.0[lane] += limit(row.0[lane]) * share;
            }
        }
    }
    means
}

/// `finish` of the mean of `limit` of each sample, for one strip.
#[inline(always)]
fn average<Q: Copy + Default>(
    tile: &Tile,
    strip: usize,
    samples: usize,
    limit: impl Fn(f32) -> f32,
    finish: impl Fn(Rgb) -> Q,
) -> [Q; LANES] {
    let mean;
    let mut colors = &tile.strip(strip, 0)[..3];
    if samples > 1 {
        mean = means::<[Row; 3]>(tile, strip, samples, limit);
        colors = &mean;
    }
    let mut pixels = [Q::default(); LANES];
    for (lane, pixel) in pixels.iter_mut().enumerate() {
        *pixel = finish(Rgb::new(colors[0].0[lane], colors[1].0[lane], colors[2].0[lane]));
    }
    pixels
}

/// Likewise with alpha. Each colour counts by its opacity, or a clear background would darken every edge.
#[inline(always)]
fn average_by_alpha<Q: Copy + Default>(
    tile: &Tile,
    strip: usize,
    samples: usize,
    limit: impl Fn(f32) -> f32,
    finish: impl Fn(Rgba) -> Q,
) -> [Q; LANES] {
    let ([mut r, mut g, mut b, mut a], share) = ([[0.0; LANES]; 4], 1.0 / samples as f32);
    for sample in 0..samples {
        let rows = &tile.strip(strip, sample)[..4];
        for lane in 0..LANES {
            let weight = fast::saturate(rows[3].0[lane]) * share;
            r[lane] += limit(rows[0].0[lane]) * weight;
            g[lane] += limit(rows[1].0[lane]) * weight;
            b[lane] += limit(rows[2].0[lane]) * weight;
            a[lane] += weight;
        }
    }
    let mut pixels = [Q::default(); LANES];
    for (lane, pixel) in pixels.iter_mut().enumerate() {
        *pixel = finish(Rgba::from_premultiplied(Rgb::new(r[lane], g[lane], b[lane]), a[lane]));
    }
    pixels
}

struct Whole<'a, P> {
    bands: Bands<'a, P>,
    sample: Option<usize>,
}

impl<P: Channels> Attachment for Whole<'_, P> {
    fn resolve(&self, format: &Format, index: usize, tile: &Tile) {
        let samples = format.antialias.samples();
        let strip = inline!(|strip| {
            let mean;
            let mut rows = &tile.strip(strip, self.sample.unwrap_or(0))[..P::COUNT];
            // The samples of a kept G-buffer do not fit the cache.
            if strip + 2 < STRIPS {
                for sample in self.sample.map_or(0..samples, |sample| sample..sample + 1) {
                    prefetch_many(tile.strip(strip + 2, sample).as_ptr(), P::COUNT);
                }
            }
            if samples > 1 && self.sample.is_none() {
                mean = average_channels::<P>(tile, strip, samples);
                rows = mean.as_ref();
            }
            let mut pixels: [P; LANES] = [assemble(|_| 0.0); LANES];
            for (lane, pixel) in pixels.iter_mut().enumerate() {
                *pixel = assemble(inline!(|channel| rows[channel].0[lane]));
            }
            pixels
        });
        self.bands.write(format, index, strip);
    }

    fn fill_background(&self, format: &Format, row: usize, is_clear: &dyn Fn(usize) -> bool) {
        self.bands.fill(format, row, is_clear, assemble(|channel| format.background[channel]));
    }
}

/// The mean of each channel of one strip. The mean of two IDs is neither of them, so integers are the first sample's.
#[inline(always)]
fn average_channels<P: Channels>(tile: &Tile, strip: usize, samples: usize) -> P::Rows {
    let mut means: P::Rows = means(tile, strip, samples, |x| x);
    for channel in (0..P::COUNT).filter(|&channel| P::is_flat(channel)) {
        means.as_mut()[channel] = tile.strip(strip, 0)[channel];
    }
    if P::Color::HAS_ALPHA {
        let colors = average_by_alpha(tile, strip, samples, |x| x, <[f32; 4]>::from);
        for (channel, mean) in means.as_mut()[..4].iter_mut().enumerate() {
            mean.0.iter_mut().zip(&colors).for_each(|(mean, color)| *mean = color[channel]);
        }
    }
    means
}

pub(super) struct Depths<'a>(pub Bands<'a, f32>);

impl Attachment for Depths<'_> {
    fn resolve(&self, format: &Format, index: usize, tile: &Tile) {
        self.0.write(format, index, inline!(|strip| tile.depths(strip)));
    }

    fn fill_background(&self, format: &Format, row: usize, is_clear: &dyn Fn(usize) -> bool) {
        self.0.fill(format, row, is_clear, format.clear_depth);
    }
}

struct Stencils<'a>(Bands<'a, u8>);

impl Attachment for Stencils<'_> {
    fn resolve(&self, format: &Format, index: usize, tile: &Tile) {
        self.0.write(format, index, inline!(|strip| tile.stencils(strip)));
    }

    fn fill_background(&self, format: &Format, row: usize, is_clear: &dyn Fn(usize) -> bool) {
        self.0.fill(format, row, is_clear, 0);
    }
}
