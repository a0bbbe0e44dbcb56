//! Pixels as a screen or a PNG file holds them.

use crate::{Encoding, Error, Image, Result, Rgb, Rgba};

/// An 8-bit picture, ready for a window or a file.
///
/// ```
/// # use raster_scene::prelude::*;
/// let half_light = Image::new(2, 2, Rgb::gray(0.5))?;
/// assert_eq!(half_light.encode(Encoding::Srgb).bytes(0, 0), [188; 3]);
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// One `0xTTRRGGBB` for each pixel. The transparency `TT` is 255 less the alpha, so 0 in an opaque picture.
    pub packed: Image<u32>,
    /// How light is turned into those bytes.
    pub encoding: Encoding,
}

impl Picture {
    /// A black picture; see [`Image::new`] for the errors.
    pub fn new(width: usize, height: usize, encoding: Encoding) -> Result<Self> {
        Ok(Self { packed: Image::new(width, height, 0)?, encoding })
    }

    /// The red, green and blue bytes at `(x, y)`.
    pub fn bytes(&self, x: usize, y: usize) -> [u8; 3] {
        bytes(self.packed[(x, y)])
    }

    /// The alpha at `(x, y)`, from 0 (clear) to 255.
    pub fn alpha(&self, x: usize, y: usize) -> u8 {
        alpha(self.packed[(x, y)])
    }

    /// Whether no pixel is at all transparent.
    pub fn is_opaque(&self) -> bool {
        alpha(self.packed.pixels().iter().fold(0, |any, pixel| any | pixel)) == u8::MAX
    }

    /// The light and the opacity that the bytes stand for.
    pub fn decode_rgba(&self) -> Image<Rgba> {
        self.packed.map(|&pixel| self.encoding.unpack(pixel).with_alpha(f32::from(alpha(pixel)) / 255.0))
    }

    /// The light that the red, green and blue bytes stand for.
    pub fn decode(&self) -> Image<Rgb> {
        self.packed.map(|&pixel| self.encoding.unpack(pixel))
    }

    /// How far each byte is from the one in `other`.
    ///
    /// # Errors
    /// If the sizes differ.
    pub fn difference(&self, other: &Self) -> Result<Image<[u8; 3]>> {
        let ((width, height), (other_width, other_height)) = (self.packed.size(), other.packed.size());
        if (width, height) != (other_width, other_height) {
            return Err(Error::Invalid(format!(
                "cannot compare a {width}x{height} picture with a {other_width}x{other_height} one; render both at one size"
            )));
        }
        Image::from_fn(width, height, |x, y| {
            let (a, b) = (self.bytes(x, y), other.bytes(x, y));
            [0, 1, 2].map(|channel| a[channel].abs_diff(b[channel]))
        })
    }

    /// The peak signal-to-noise ratio against `other`, in decibels over 8-bit RGB. Equal pictures give
    /// infinity, and differences are hard to see above 40.
    ///
    /// # Errors
    /// If the sizes differ.
    pub fn psnr(&self, other: &Self) -> Result<f64> {
        let difference = self.difference(other)?;
        let errors = difference.pixels().as_flattened();
        let mean_square = errors.iter().map(|&e| f64::from(e).powi(2)).sum::<f64>() / errors.len() as f64;
        Ok(10.0 * (255.0 * 255.0 / mean_square).log10())
    }
}

fn bytes(packed: u32) -> [u8; 3] {
    let [_, r, g, b] = packed.to_be_bytes();
    [r, g, b]
}

fn alpha(packed: u32) -> u8 {
    !packed.to_be_bytes()[0]
}

impl Image<Rgba> {
    /// The light and the opacity as bytes.
    pub fn encode_rgba(&self, encoding: Encoding) -> Picture {
        Picture { packed: self.par_map(|&color| encoding.pack_rgba(color)), encoding }
    }
}

impl Image<Rgb> {
    /// The light as bytes.
    pub fn encode(&self, encoding: Encoding) -> Picture {
        // Naming each encoding here keeps the choice out of the inner loop.
        let packed = match encoding {
            Encoding::Srgb => self.par_map(|&color| Encoding::Srgb.pack(color)),
            Encoding::Linear => self.par_map(|&color| Encoding::Linear.pack(color)),
        };
        Picture { packed, encoding }
    }
}

impl From<&Picture> for image::RgbImage {
    fn from(picture: &Picture) -> Self {
        let (width, height) = picture.packed.size();
        let raw = picture.packed.map(|&pixel| bytes(pixel)).into_pixels().into_flattened();
        Self::from_raw(width as u32, height as u32, raw).expect("there are three bytes for each pixel")
    }
}

impl TryFrom<&image::RgbImage> for Picture {
    type Error = Error;
    fn try_from(image: &image::RgbImage) -> Result<Self> {
        let pixels = image.pixels().map(|&image::Rgb([r, g, b])| u32::from_be_bytes([0, r, g, b])).collect();
        let packed = Image::from_pixels(image.width() as usize, image.height() as usize, pixels)?;
        Ok(Self { packed, encoding: Encoding::Srgb })
    }
}

impl From<&Picture> for image::RgbaImage {
    fn from(picture: &Picture) -> Self {
        let (width, height) = picture.packed.size();
        let raw = picture.packed.map(|pixel| (pixel.rotate_left(8) ^ 0xff).to_be_bytes());
        Self::from_raw(width as u32, height as u32, raw.into_pixels().into_flattened())
            .expect("there are four bytes for each pixel")
    }
}

impl TryFrom<&image::RgbaImage> for Picture {
    type Error = Error;
    fn try_from(image: &image::RgbaImage) -> Result<Self> {
        let pixels =
            image.pixels().map(|&image::Rgba([r, g, b, a])| u32::from_be_bytes([!a, r, g, b])).collect();
        let packed = Image::from_pixels(image.width() as usize, image.height() as usize, pixels)?;
        Ok(Self { packed, encoding: Encoding::Srgb })
    }
}
