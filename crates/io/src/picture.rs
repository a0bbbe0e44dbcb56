//! Decoding pictures, whose format is told by content and never by name.

use std::{io::Cursor, path::Path};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use raster_scene::{Encoding, Error, Image, Picture, Result, Rgb, Rgba, Texture, limits, texture::Texel};

use crate::{
    file::{self, Open},
    format::needs_feature,
};

/// The largest finite half float. It stands in for infinity, which an overexposed sun often is.
const BRIGHTEST: f32 = 65_504.0;

impl<T: Texel<Value = Rgba> + From<[u8; 4]>> Open for Texture<T> {
    /// Reads a picture file as a texture. The light in an HDR or EXR file is clamped to 1.
    fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(texels(open(path.as_ref())?)))
    }
}

impl Open for Picture {
    /// Reads the bytes of a picture file; HDR and EXR become sRGB.
    fn open(path: impl AsRef<Path>) -> Result<Self> {
        match open(path.as_ref())? {
            picture if holds_light(&picture) => Ok(light(picture).encode(Encoding::Srgb)),
            picture => Self::try_from(&picture.into_rgb8()),
        }
    }
}

impl Open for Image<Rgb> {
    /// Reads a picture file as linear light: HDR and EXR as they are, the others from sRGB.
    fn open(path: impl AsRef<Path>) -> Result<Self> {
        match open(path.as_ref())? {
            picture if holds_light(&picture) => Ok(light(picture)),
            picture => Ok(Picture::try_from(&picture.into_rgb8())?.decode()),
        }
    }
}

fn open(path: &Path) -> Result<DynamicImage> {
    decode(&file::read_bytes(path)?, path)
}

fn holds_light(picture: &DynamicImage) -> bool {
    matches!(picture, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_))
}

fn light(picture: DynamicImage) -> Image<Rgb> {
    let finite = |c: f32| match c {
        f32::INFINITY => BRIGHTEST,
        _ if c.is_finite() => c,
        _ => 0.0,
    };
    convert(&picture.into_rgb32f(), |pixel| Rgb::from(pixel.0.map(finite)))
}

/// The texels of a decoded picture.
pub(crate) fn texels<T: Texel<Value = Rgba> + From<[u8; 4]>>(picture: DynamicImage) -> Image<T> {
    match picture {
        DynamicImage::ImageRgb8(bytes) => convert(&bytes, |&image::Rgb([r, g, b])| [r, g, b, 255].into()),
        DynamicImage::ImageLuma8(bytes) => convert(&bytes, |&image::Luma([y])| [y, y, y, 255].into()),
        _ if holds_light(&picture) => convert(&picture.into_rgba32f(), |pixel| T::from_value(pixel.0.into())),
        _ => convert(&picture.into_rgba8(), |pixel| pixel.0.into()),
    }
}

fn convert<P: image::Pixel, Q>(
    picture: &image::ImageBuffer<P, Vec<P::Subpixel>>,
    f: impl Fn(&P) -> Q,
) -> Image<Q> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    Image::from_pixels(width, height, picture.pixels().map(f).collect()).expect("decode checked the size")
}

/// Decodes a picture. Errors name `path`, where its bytes are from.
pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<DynamicImage> {
    let format = format_of(bytes).map_err(|why| Error::file(path, why))?;
    let broken = |error: ImageError| {
        let why = error.to_string().replace(char::is_control, " ");
        let message = format!("cannot decode it as {format:?} ({}); save or download it again", why.trim());
        Error::file(path, message).caused_by(error)
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = Limits::default();
    allowed.max_alloc = Some(2 * size_of::<Rgba>() as u64 * (limits::SIDE as u64).pow(2));
    reader.limits(allowed);
    let decoder = reader.into_decoder().map_err(broken)?;

    let (width, height) = decoder.dimensions();
    limits::check_size(width as usize, height as usize)
        .map_err(|error| Error::file(path, format!("{error}, so scale it")))?;
    // The decoder's buffers, and then the texels with their mipmaps or the light.
    let bytes = 2 * decoder.total_bytes() + 16 * u64::from(width) * u64::from(height);
    file::check_memory(path, bytes.try_into().unwrap_or(usize::MAX))?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(broken)?;

    // These formats often have a fourth byte that is only padding.
    if let (ImageFormat::Tga | ImageFormat::Bmp, Some(rgba)) = (format, picture.as_mut_rgba8())
        && rgba.pixels().all(|pixel| pixel[3] == 0)
    {
        rgba.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(picture)
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, String> {
    // TGA has no signature, but few other files begin with a palette flag and one of its image types.
    let is_tga = matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]);
    match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() && format != ImageFormat::Dds => Ok(format),
        Ok(ImageFormat::OpenExr) => Err(needs_feature("exr")),
        Ok(ImageFormat::Tiff) => Err(needs_feature("tiff")),
        _ if is_tga => Ok(ImageFormat::Tga),
        Ok(format) => Err(format!("it is a {format:?} picture, which cannot be read; convert it to PNG")),
        Err(_) => {
            Err("it is not a PNG, JPEG, TGA, BMP, TIFF, PPM, HDR or EXR picture; convert it to PNG".into())
        }
    }
}
