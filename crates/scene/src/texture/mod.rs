//! Images that shaders look up by uv: storage and wrapping here, the filters beside it.

mod filter;
mod mipmap;
mod texel;

use std::sync::Arc;

pub use self::{
    filter::{Filter, Footprint, Taps},
    texel::{Linear8, Srgb8, Texel},
};
use crate::{Image, fast};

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

impl Wrap {
    /// Brings any coordinate into `0..=1`.
    #[inline(always)]
    fn fold(self, t: f32) -> f32 {
        // Plain choices between numbers, since branches would cost a shading loop dearly.
        let period = if self == Self::Mirror { 2.0 } else { 1.0 };
        let frequency = match self {
            Self::Repeat => 1.0,
            Self::Clamp => 0.0,
            Self::Mirror => 0.5,
        };
        let within = t - fast::floor(t * frequency) * period;
        let turned = if self == Self::Mirror { 2.0 } else { f32::INFINITY } - within;
        fast::saturate(fast::min(turned, within))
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
    /// Every level, largest first, each row by row from the top. Never empty.
    texels: Arc<[T]>,
    /// Where each level starts in `texels`.
    starts: [i32; 16],
    width: i32,
    height: i32,
    coarsest: i32,
    wrap: [Wrap; 2],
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
        Self { texels: texels.into(), starts, width, height, coarsest, wrap: [Wrap::Repeat; 2] }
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
        Self { wrap: [along_u, along_v], ..self }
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
        gather(&self.texels, index).value()
    }
}

/// `values[index]`, or the last value if `index` is out of range, in a form that can be vectorised.
///
/// # Panics
/// If `values` is empty.
#[inline(always)]
#[allow(unsafe_code)]
pub fn gather<T: Copy>(values: &[T], index: i32) -> T {
    assert!(!values.is_empty());
    // Keeping to 31 bits lets one instruction gather 16 lanes rather than 8.
    let last = (values.len() - 1).min(i32::MAX as usize) as u32;
    let index = (index as u32).min(last) & i32::MAX as u32;
    // SAFETY: index <= last < values.len(). The compiler cannot see that, and its check makes
    // shading up to 3.5 times slower.
    unsafe { *values.get_unchecked(index as usize) }
}

impl<T> std::fmt::Debug for Texture<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}x{}, {:?})", self.width, self.height, self.wrap)
    }
}
