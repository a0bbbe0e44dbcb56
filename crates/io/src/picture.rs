//! Decoding pictures, whose format is told by content and never by name.

use std::{io::Cursor, path::Path};

use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, metadata::Orientation,
};
use raster_scene::{
    Encoding, Error, Image, Picture, Result, Rgb, Rgba, Texture, limits, texture::Texel, vectorized,
};

use crate::{
    file::{self, Open},
    format::needs_feature,
    hdr,
};

/// The largest finite half float. It stands in for infinity, which an overexposed sun often is.
const BRIGHTEST: f32 = 65_504.0;

impl<T: Texel<Value = Rgba> + From<[u8; 4]>> Open for Texture<T> {
    /// Reads a picture file as a texture. The light in an HDR or EXR file is clamped to 1.
    fn from_bytes(bytes: impl Into<Vec<u8>>, name: impl AsRef<Path>) -> Result<Self> {
        Ok(texture(decode(&bytes.into(), name.as_ref(), false, 1)?))
    }
}

impl Open for Picture {
    /// Reads the bytes of a picture file; HDR and EXR become sRGB.
    fn from_bytes(bytes: impl Into<Vec<u8>>, name: impl AsRef<Path>) -> Result<Self> {
        match decode(&bytes.into(), name.as_ref(), false, 1)? {
            picture if holds_light(&picture) => Ok(light(picture).encode(Encoding::Srgb)),
            picture => Self::try_from(&picture.into_rgba8()),
        }
    }
}

impl Open for Image<Rgb> {
    /// Reads a picture file as linear light: HDR and EXR as they are, the others from sRGB.
    fn from_bytes(bytes: impl Into<Vec<u8>>, name: impl AsRef<Path>) -> Result<Self> {
        match decode(&bytes.into(), name.as_ref(), false, 1)? {
            picture if holds_light(&picture) => Ok(light(picture)),
            picture => Ok(Picture::try_from(&picture.into_rgb8())?.decode()),
        }
    }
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

/// A decoded picture as a texture. The usual kinds go straight into its rows.
pub(crate) fn texture<T: Texel<Value = Rgba> + From<[u8; 4]>>(picture: DynamicImage) -> Texture<T> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    match picture {
        DynamicImage::ImageRgb8(bytes) => Texture::from_rows(width, height, |y, row| {
            let pixels = &bytes.as_raw().as_chunks().0[y * width..];
            vectorized!(|_| row
                .iter_mut()
                .zip(pixels)
                .for_each(|(texel, &[r, g, b])| *texel = [r, g, b, 255].into()));
        }),
        DynamicImage::ImageRgba8(bytes) => Texture::from_rows(width, height, |y, row| {
            let pixels = &bytes.as_raw().as_chunks().0[y * width..];
            vectorized!(|_| row.iter_mut().zip(pixels).for_each(|(texel, &pixel)| *texel = T::from(pixel)));
        }),
        _ => Ok(Texture::new(texels(picture))),
    }
    .expect("decode checked the size")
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

/// Decodes a picture, and turns it upright unless it `ignores_exif`. Errors name `path`, where its bytes are from.
/// There must be memory for `at_once` such pictures.
pub(crate) fn decode(bytes: &[u8], path: &Path, ignores_exif: bool, at_once: usize) -> Result<DynamicImage> {
    let check_size =
        |width, height, bytes_per_pixel| check_size(path, (width, height), bytes_per_pixel, at_once);
    if bytes.starts_with(b"DDS ") {
        #[cfg(feature = "dds")]
        return crate::dds::decode(bytes, path, |width, height| check_size(width, height, 4));
        #[cfg(not(feature = "dds"))]
        return Err(Error::file(path, needs_feature("dds")));
    }
    if bytes.starts_with(b"\xabKTX 20") {
        #[cfg(feature = "ktx2")]
        return crate::ktx2::decode(bytes, path, |width, height| check_size(width, height, 4));
        #[cfg(not(feature = "ktx2"))]
        return Err(Error::file(path, needs_feature("ktx2")));
    }
    let radiance = hdr::standardized(bytes);
    let bytes = radiance.as_ref().map_or(bytes, |(bytes, _)| bytes);
    let format = format_of(bytes).map_err(|why| Error::file(path, why))?;
    let broken = |error: ImageError| Error::file(path, explain(&error, format)).caused_by(error);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = Limits::default();
    allowed.max_alloc = Some(2 * size_of::<Rgba>() as u64 * (limits::SIDE as u64).pow(2));
    reader.limits(allowed);
    let mut decoder = reader.into_decoder().map_err(broken)?;

    let (width, height) = decoder.dimensions();
    check_size(width, height, decoder.color_type().bytes_per_pixel())?;
    let exif = decoder.orientation().ok().filter(|_| !ignores_exif);
    let orientation = radiance.as_ref().map(|&(_, orientation)| orientation).or(exif);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(broken)?;
    picture.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));

    // These formats often have a fourth byte that is only padding.
    if let (ImageFormat::Tga | ImageFormat::Bmp, Some(rgba)) = (format, picture.as_mut_rgba8())
        && rgba.pixels().all(|pixel| pixel[3] == 0)
    {
        rgba.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(picture)
}

fn check_size(path: &Path, (width, height): (u32, u32), bytes_per_pixel: u8, at_once: usize) -> Result<()> {
    let (width, height) = (width as usize, height as usize);
    limits::check_size(width, height).map_err(|error| Error::file(path, format!("{error}, so scale it")))?;
    // The decoder's buffers, and then the texels with their mipmaps or the light.
    file::check_memory(
        path,
        (width * height).saturating_mul(at_once * (2 * usize::from(bytes_per_pixel) + 16)),
    )
}

/// Tells a valid file of a variant that cannot be read from a damaged one.
fn explain(error: &ImageError, format: ImageFormat) -> String {
    let why = error.to_string().replace(char::is_control, " ");
    let (variant, remedy) = match (format, error) {
        (ImageFormat::Tiff, _) if why.contains("Palette") => ("TIFF with a palette", "RGB TIFF or PNG"),
        (ImageFormat::Tiff, ImageError::Unsupported(_))
            if why.contains("Unknown(32)") || why.contains("IEEEFP") =>
        {
            ("TIFF of grey floats, or of 32-bit integers,", "RGB float TIFF, EXR or 16-bit PNG")
        }
        (ImageFormat::OpenExr, _) if why.contains("rgb channels") => {
            ("EXR without R, G and B channels, such as a luminance or deep one,", "RGB EXR")
        }
        (_, ImageError::Unsupported(_)) => {
            return format!(
                "this variant of {format:?} is not supported ({}); convert it to PNG",
                why.trim()
            );
        }
        _ => return format!("cannot decode it as {format:?} ({}); save or download it again", why.trim()),
    };
    format!("{variant} is not supported; convert it to {remedy}")
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, String> {
    // TGA has no signature, but few other files begin with a palette flag and one of its image types.
    let is_tga = matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]);
    match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() => Ok(format),
        Ok(ImageFormat::OpenExr) => Err(needs_feature("exr")),
        Ok(ImageFormat::Tiff) => Err(needs_feature("tiff")),
        Ok(ImageFormat::WebP) => Err(needs_feature("webp")),
        _ if is_tga => Ok(ImageFormat::Tga),
        Ok(format) => Err(format!("it is a {format:?} picture, which cannot be read; convert it to PNG")),
        Err(_) => Err(
            "it is not a PNG, JPEG, WebP, KTX2, DDS, TGA, BMP, TIFF, PPM, HDR or EXR picture; convert it to PNG"
                .into(),
        ),
    }
}
