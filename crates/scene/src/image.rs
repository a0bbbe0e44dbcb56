//! A rectangle of pixels of any type.

use std::ops::{Index, IndexMut};

use rayon::prelude::*;

use crate::{Error, Result, Rgb, limits, non_empty::NonEmpty};

/// Pixels in rows, with row 0 on top. Index it with `(x, y)`.
///
/// An `Image<Rgb>` holds linear light, and is what `Image::open` reads and `save` writes.
///
/// ```
/// # use raster_scene::prelude::*;
/// let mut ramp = Image::from_fn(4, 2, |x, _| Rgb::gray(x as f32 / 4.0))?;
/// ramp[(0, 1)] = Rgb::WHITE;
/// assert_eq!(ramp.map(|color| color.g).pixels(), [0.0, 0.25, 0.5, 0.75, 1.0, 0.25, 0.5, 0.75]);
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Image<P> {
    width: usize,
    height: usize,
    pixels: NonEmpty<Vec<P>>,
}

impl<P> Image<P> {
    /// An image with `fill` in every pixel.
    ///
    /// # Errors
    /// Here and in the other constructors, if a side is zero or above [`limits::SIDE`], or memory is short.
    pub fn new(width: usize, height: usize, fill: P) -> Result<Self>
    where
        P: Clone,
    {
        limits::check_room(width, height, size_of::<P>())?;
        Self::from_pixels(width, height, vec![fill; width * height])
    }

    /// An image with `pixel(x, y)` at each place, computed on all threads.
    pub fn from_fn(width: usize, height: usize, pixel: impl Fn(usize, usize) -> P + Sync) -> Result<Self>
    where
        P: Send,
    {
        limits::check_room(width, height, size_of::<P>())?;
        let pixels = (0..width * height).into_par_iter().map(|i| pixel(i % width, i / width)).collect();
        Self::from_pixels(width, height, pixels)
    }

    /// An image of `pixels`, given row by row from the top.
    pub fn from_pixels(width: usize, height: usize, pixels: Vec<P>) -> Result<Self> {
        limits::check_size(width, height)?;
        if pixels.len() != width * height {
            let count = pixels.len();
            return Err(Error::Invalid(format!("{count} pixels do not make a {width}x{height} image")));
        }
        Ok(Self { width, height, pixels: NonEmpty::new(pixels) })
    }

    /// Pixels in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// `(width, height)`.
    #[inline]
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// All pixels, row by row.
    #[inline]
    pub fn pixels(&self) -> &[P] {
        &self.pixels
    }

    /// All pixels, row by row, for writing.
    #[inline]
    pub fn pixels_mut(&mut self) -> &mut [P] {
        self.pixels.as_mut_slice()
    }

    /// Gives up the pixels, row by row.
    pub fn into_pixels(self) -> Vec<P> {
        self.pixels.into_vec()
    }

    /// Each pixel with its `(x, y)`.
    pub fn enumerate(&self) -> impl Iterator<Item = ((usize, usize), &P)> {
        self.pixels.iter().enumerate().map(|(i, pixel)| ((i % self.width, i / self.width), pixel))
    }

    /// An image of the same size with `f` applied to each pixel.
    pub fn map<Q>(&self, f: impl FnMut(&P) -> Q) -> Image<Q> {
        Image {
            width: self.width,
            height: self.height,
            pixels: NonEmpty::new(self.pixels.iter().map(f).collect()),
        }
    }

    /// [`map`](Self::map), on all threads.
    pub(crate) fn par_map<Q: Send>(&self, f: impl Fn(&P) -> Q + Send + Sync) -> Image<Q>
    where
        P: Sync,
    {
        let pixels = self.pixels.par_iter().with_min_len(1 << 14).map(f).collect();
        Image { width: self.width, height: self.height, pixels: NonEmpty::new(pixels) }
    }

    /// The pixel at `(x, y)`, or the nearest one inside. Unlike indexing, this lets a shader be vectorised.
    #[inline(always)]
    pub fn clamped(&self, x: i32, y: i32) -> P
    where
        P: Copy,
    {
        let (width, height) = (self.width as i32, self.height as i32);
        self.pixels.clamped(y.max(0).min(height - 1) * width + x.max(0).min(width - 1))
    }

    #[inline]
    #[track_caller]
    fn offset(&self, (x, y): (usize, usize)) -> usize {
        assert!(x < self.width && y < self.height, "pixel ({x}, {y}) is outside the image");
        y * self.width + x
    }
}

impl<P> Index<(usize, usize)> for Image<P> {
    type Output = P;
    #[inline]
    #[track_caller]
    fn index(&self, place: (usize, usize)) -> &P {
        &self.pixels[self.offset(place)]
    }
}

impl<P> IndexMut<(usize, usize)> for Image<P> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, place: (usize, usize)) -> &mut P {
        let offset = self.offset(place);
        &mut self.pixels_mut()[offset]
    }
}

impl From<&Image<Rgb>> for ::image::Rgb32FImage {
    fn from(image: &Image<Rgb>) -> Self {
        let pixel = |x, y| ::image::Rgb(image[(x as usize, y as usize)].into());
        Self::from_fn(image.width as u32, image.height as u32, pixel)
    }
}

impl TryFrom<&::image::Rgb32FImage> for Image<Rgb> {
    type Error = Error;
    fn try_from(image: &::image::Rgb32FImage) -> Result<Self> {
        let pixels = image.pixels().map(|pixel| pixel.0.into()).collect();
        Self::from_pixels(image.width() as usize, image.height() as usize, pixels)
    }
}
