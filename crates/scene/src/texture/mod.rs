//! Images that shaders look up by uv: storage here, the filters beside it.

mod bilinear;
mod cube;
mod filter;
mod mipmap;
mod texel;
mod wrap;

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use self::wrap::Wrapping;
pub use self::{
    bilinear::{Cell, TexelStore},
    cube::{CubeMap, CubeTexel, Direction},
    filter::{Filter, Footprint, Taps, Uv},
    texel::{Linear8, Srgb8, Texel, TexelBits},
    wrap::Wrap,
};
use crate::{Image, Result, Rgba, limits, math::vec2, non_empty::NonEmpty, pages};

/// An image with its mipmaps, looked up by uv: (0, 0) is the bottom left corner and (1, 1) the top right.
///
/// Any uv is safe, NaN included. Clones share their texels. The type parameter says how texels are
/// stored: [`Srgb8`] for colour, [`Linear8`] for data, `Rgb` or `f32` for unbounded values.
/// Filters weight the colours of `Srgb8` and `Rgba` by their alpha, so a clear texel's colour counts for nothing.
///
/// ```
/// # use raster_scene::prelude::*;
/// let ramp = Texture::new(Image::from_pixels(2, 1, vec![0.0, 1.0])?).wrapped(Wrap::Clamp);
/// assert_eq!(ramp.nearest(vec2(0.4, 0.5)), 0.0);
/// assert_eq!(ramp.bilinear(vec2(0.5, 0.5)), 0.5);
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone)]
pub struct Texture<T = Srgb8> {
    /// Every level, largest first, each row by row from the top. Round each runs a border copied from its
    /// opposite edges, so that the four texels of a bilinear lookup are always neighbours in memory too.
    texels: NonEmpty<Arc<[T]>>,
    /// Where each level's top left texel is in `texels`.
    starts: [i32; 16],
    width: i32,
    height: i32,
    coarsest: i32,
    wrap: [Wrapping; 2],
    opaque: bool,
    /// The texels of [`without_alpha`](Self::without_alpha), once any clone has asked for them.
    opaque_texels: Arc<OnceLock<NonEmpty<Arc<[T]>>>>,
}

/// A texture's size and wrapping. Where two agree in that, a uv has the same [`Cell`] in both.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout([i32; 2], [Wrapping; 2]);

/// The place and size of one mipmap level.
#[derive(Clone, Copy)]
struct Level {
    start: i32,
    width: i32,
    height: i32,
}

impl Level {
    /// Where a texel is, for a column and row from −1 to the level's size.
    #[inline(always)]
    fn index(self, column: i32, row: i32) -> i32 {
        row * (self.width + 2) + (column + self.start)
    }
}

impl<T: Texel> Texture<T> {
    /// A repeating texture of `image`, with mipmaps averaged in linear light.
    pub fn new(image: Image<T>) -> Self {
        let (width, height) = image.size();
        Self::from_rows(width, height, |y, row| row.copy_from_slice(&image.pixels()[y * width..][..width]))
            .expect("it is an image's size")
    }

    /// The same without an image: `fill(y, row)` writes each row, counted from the top.
    ///
    /// # Errors
    /// If a side is zero or above [`limits::SIDE`].
    pub fn from_rows(width: usize, height: usize, fill: impl Fn(usize, &mut [T]) + Sync) -> Result<Self> {
        limits::check_size(width, height)?;
        Ok(Self::build(width, height, &fill))
    }

    fn build(width: usize, height: usize, fill: &(dyn Fn(usize, &mut [T]) + Sync)) -> Self {
        let coarsest = width.max(height).ilog2() as usize;
        let size = |level: usize| ((width >> level).max(1), (height >> level).max(1));
        let length = |level| (size(level).0 + 2) * (size(level).1 + 2);
        let blank = T::from_value(T::Value::default());
        let mut texels = pages::filled(blank, (0..=coarsest).map(length).sum());
        let mut rest = Arc::get_mut(&mut texels).expect("nothing shares them yet");
        let (mut starts, mut start, mut finer) = ([0; 16], 0, &[][..]);
        let opaque = AtomicBool::new(true);
        for (level, first) in starts[..=coarsest].iter_mut().enumerate() {
            let own = rest.split_off_mut(..length(level)).expect("the lengths add up");
            mipmap::fill_level(own, size(level).0, &|y, row| {
                if level > 0 {
                    return mipmap::halve(finer, size(level - 1), y, row);
                }
                fill(y, row);
                if !row.iter().fold(true, |all, texel| all & texel.is_opaque()) {
                    opaque.store(false, Ordering::Relaxed);
                }
            });
            (*first, start, finer) = ((start + size(level).0 + 3) as i32, start + own.len(), own);
        }
        Self {
            texels: NonEmpty::new(texels),
            starts,
            width: width as i32,
            height: height as i32,
            coarsest: coarsest as i32,
            wrap: [Wrapping::REPEAT; 2],
            opaque: opaque.into_inner(),
            opaque_texels: Arc::default(),
        }
    }

    /// A texture of one texel.
    pub fn solid(value: T::Value) -> Self {
        Self::new(Image::new(1, 1, T::from_value(value)).expect("1x1 is a valid size"))
    }

    /// The same texels, wrapped by `wrap` in both directions.
    pub fn wrapped(self, wrap: Wrap) -> Self {
        self.wrapped_each(wrap, wrap)
    }

    /// The same texels, wrapped one way along u and another along v.
    pub fn wrapped_each(self, along_u: Wrap, along_v: Wrap) -> Self {
        Self { wrap: [along_u, along_v].map(Wrapping::new), ..self }
    }

    /// Whether it is wrapped by [`Wrap::Repeat`] in both directions.
    #[inline]
    pub fn repeats(&self) -> bool {
        self.wrap == [Wrapping::REPEAT; 2]
    }

    /// Whether every texel [is opaque](Texel::is_opaque).
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.opaque
    }

    /// The same colours with an alpha of 1, so that all of them count in filtering. It is made only once.
    pub fn without_alpha(&self) -> Self {
        if self.opaque {
            return self.clone();
        }
        let texels = self.opaque_texels.get_or_init(|| {
            let texels = self.texels().map(|texel| T::from_value(T::opaque(texel.value()))).collect();
            Self::new(Image::from_pixels(self.width(), self.height(), texels).expect("the size is the same"))
                .texels
        });
        Self { texels: texels.clone(), opaque: true, ..self.clone() }
    }

    /// Whether `other` is a clone of this one, wrapped alike.
    pub fn is_same(&self, other: &Self) -> bool {
        self.texels.as_ptr() == other.texels.as_ptr() && self.wrap == other.wrap
    }

    /// Its size and wrapping, for comparing.
    #[inline]
    pub fn layout(&self) -> Layout {
        Layout([self.width, self.height], self.wrap)
    }

    /// Texels in a row of the full-size level.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// Rows in the full-size level.
    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height as usize
    }

    /// The full-size level, row by row from the top.
    pub fn texels(&self) -> impl Iterator<Item = &T> {
        let rows = self.texels[self.starts[0] as usize..].chunks(self.width() + 2).take(self.height());
        rows.flat_map(|row| &row[..self.width()])
    }

    /// The full-size level, with each texel as its value.
    pub fn to_image(&self) -> Image<T::Value> {
        Image::from_pixels(self.width(), self.height(), self.texels().map(|texel| texel.value()).collect())
            .expect("it was made from an image")
    }

    #[inline(always)]
    fn level(&self, level: i32) -> Level {
        let level = level.max(0).min(self.coarsest) & 15;
        Level {
            start: self.starts[level as usize],
            width: (self.width >> level).max(1),
            height: (self.height >> level).max(1),
        }
    }

    #[inline(always)]
    fn full_size(&self) -> Level {
        Level { start: self.starts[0], width: self.width, height: self.height }
    }
}

impl<T> std::fmt::Debug for Texture<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}x{})", self.width, self.height)
    }
}

impl Texture<Srgb8> {
    /// The same colours with the alpha `combine(own, mask's)`, at the finer of the two sizes. Filters then take no
    /// notice of the colours that `mask` clears.
    pub fn masked<M: Texel<Value = Rgba>>(
        &self,
        mask: &Texture<M>,
        combine: impl Fn(f32, f32) -> f32 + Sync,
    ) -> Self {
        let (width, height) = (self.width().max(mask.width()), self.height().max(mask.height()));
        let texel = |x: usize, y: usize| {
            let uv = vec2((x as f32 + 0.5) / width as f32, 1.0 - (y as f32 + 0.5) / height as f32);
            let is_full_size = (self.width(), self.height()) == (width, height);
            let own = if is_full_size { self.nearest(uv) } else { self.bilinear(uv) };
            Srgb8::from_value(own.rgb.with_alpha(combine(own.alpha, mask.nearest(uv).alpha)))
        };
        Self {
            wrap: self.wrap,
            ..Self::new(Image::from_fn(width, height, texel).expect("each side is a texture's"))
        }
    }
}
