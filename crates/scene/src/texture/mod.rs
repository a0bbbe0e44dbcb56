//! Images that shaders look up by uv: storage and wrapping here, the filters beside it.

mod cube;
mod filter;
mod mipmap;
mod texel;

use std::sync::Arc;

pub use self::{
    cube::{CubeMap, CubeTexel},
    filter::{Filter, Footprint, Taps},
    texel::{Linear8, Srgb8, Texel},
};
use crate::{Image, fast, non_empty::NonEmpty};

/// What lies beyond a texture's edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// The nearest edge texel.
    Clamp,
    /// The texture again, with every second copy mirrored.
    Mirror,
}

/// A [`Wrap`] as numbers, since a `match` would keep a shading loop from being vectorised.
#[derive(Clone, Copy)]
struct Folding {
    /// The length after which the pattern starts again, and its inverse; zero if it never does.
    period: f32,
    frequency: f32,
    /// Twice the place of the mirror.
    mirror: f32,
    /// Whether the last texel is next to the first.
    joined: bool,
}

impl Folding {
    fn new(wrap: Wrap) -> Self {
        match wrap {
            Wrap::Repeat => Self { period: 1.0, frequency: 1.0, mirror: f32::INFINITY, joined: true },
            Wrap::Clamp => Self { period: 0.0, frequency: 0.0, mirror: f32::INFINITY, joined: false },
            Wrap::Mirror => Self { period: 2.0, frequency: 0.5, mirror: 2.0, joined: false },
        }
    }

    /// Brings any coordinate into `0..=1`.
    #[inline(always)]
    fn fold(self, t: f32) -> f32 {
        let within = t - fast::floor(t * self.frequency) * self.period;
        fast::saturate(fast::min(self.mirror - within, within))
    }
}

/// An image with its mipmaps, looked up by uv: (0, 0) is the bottom left corner and (1, 1) the top right.
///
/// Any uv is safe, NaN included. Clones share their texels. The type parameter says how texels are
/// stored: [`Srgb8`] for colour, [`Linear8`] for data, `Rgb` or `f32` for unbounded values.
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
    /// Every level, largest first, each row by row from the top.
    texels: NonEmpty<Arc<[T]>>,
    /// Where each level starts in `texels`.
    starts: [i32; 16],
    width: i32,
    height: i32,
    coarsest: i32,
    wrap: [Folding; 2],
}

/// The place and size of one mipmap level.
#[derive(Clone, Copy)]
struct Level {
    start: i32,
    width: i32,
    height: i32,
}

impl<T: Texel> Texture<T> {
    /// A repeating texture of `image`, with mipmaps averaged in linear light.
    pub fn new(image: Image<T>) -> Self {
        let (width, height) = image.size();
        let coarsest = width.max(height).ilog2() as usize;
        let (mut texels, mut starts) = (image.into_pixels(), [0; 16]);
        for level in 0..coarsest {
            let size = ((width >> level).max(1), (height >> level).max(1));
            let smaller = mipmap::halve(&texels[starts[level] as usize..], size);
            starts[level + 1] = texels.len() as i32;
            texels.extend(smaller);
        }
        let (width, height, coarsest) = (width as i32, height as i32, coarsest as i32);
        Self {
            texels: NonEmpty::new(texels.into()),
            starts,
            width,
            height,
            coarsest,
            wrap: [Folding::new(Wrap::Repeat); 2],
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
        Self { wrap: [along_u, along_v].map(Folding::new), ..self }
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
    pub fn texels(&self) -> &[T] {
        &self.texels[..self.width() * self.height()]
    }

    #[inline(always)]
    fn level(&self, level: i32) -> Level {
        let level = level & 15;
        Level {
            start: self.starts[level as usize],
            width: (self.width >> level).max(1),
            height: (self.height >> level).max(1),
        }
    }

    #[inline(always)]
    fn fetch(&self, index: i32) -> T::Value {
        self.texels.clamped(index).value()
    }
}

impl<T> std::fmt::Debug for Texture<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}x{})", self.width, self.height)
    }
}
