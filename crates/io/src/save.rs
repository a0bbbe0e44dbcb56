//! Saving pictures, in the format that the file's extension names.

use std::{io::Cursor, path::Path};

use image::{DynamicImage, ImageEncoder, ImageFormat, codecs::pnm};
use raster_scene::{Encoding, Error, Image, Picture, Result, Rgb, Rgba};

use crate::{
    file::check_memory,
    format::needs_feature,
    write::{check_writable, write_file},
};

/// Saving takes a copy of the pixels, and a buffer for the file that may grow to twice their size.
pub(crate) const COPIES: usize = 3;

/// What can be saved as a picture file: a `Picture`, or an `Image` of colours, depths, normals or IDs.
pub trait Save {
    /// Writes the picture in the format that the extension names, creating folders as needed.
    ///
    /// `.hdr` and `.exr` hold the linear light itself; the others hold 8-bit sRGB. Numbers that are not colours go in
    /// `.exr` or 16-bit `.png`.
    ///
    /// # Errors
    /// If the format is unknown, it cannot hold the picture's alpha or its numbers, or the file cannot be written.
    /// An earlier file then stays whole.
    fn save(&self, path: impl AsRef<Path>) -> Result<()>;
}

impl Save for Image<Rgb> {
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        if check_format(path.as_ref())? {
            check_memory(path.as_ref(), COPIES * size_of_val(self.pixels()))?;
            write_picture(path.as_ref(), DynamicImage::ImageRgb32F(self.into()))
        } else {
            check_memory(path.as_ref(), 4 * self.pixels().len())?;
            self.encode(Encoding::Srgb).save(path)
        }
    }
}

impl Save for Image<Rgba> {
    /// In `.exr` the light is premultiplied by alpha, as that format requires.
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        check_memory(path, COPIES * size_of_val(self.pixels()))?;
        if !check_format(path)? {
            return self.encode_rgba(Encoding::Srgb).save(path);
        }
        if self.pixels().iter().all(|pixel| pixel.alpha == 1.0) {
            return self.map(|pixel| pixel.rgb).save(path);
        }
        check_alpha(path)?;
        let light = buffer(self, |pixel| image::Rgba(pixel.over_black().with_alpha(pixel.alpha).into()));
        write_picture(path, DynamicImage::ImageRgba32F(light))
    }
}

impl Save for Picture {
    /// Writes the bytes as they are.
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        if check_format(path.as_ref())? {
            check_memory(path.as_ref(), size_of::<Rgba>() * self.packed.pixels().len())?;
            self.decode_rgba().save(path)
        } else {
            check_memory(path.as_ref(), COPIES * size_of_val(self.packed.pixels()))?;
            write_picture(path.as_ref(), bytes(self, path.as_ref())?)
        }
    }
}

/// The bytes to write to `path`, with alpha only if some pixel needs it.
fn bytes(picture: &Picture, path: &Path) -> Result<DynamicImage> {
    if picture.is_opaque() {
        return Ok(DynamicImage::ImageRgb8(picture.into()));
    }
    check_alpha(path).map(|()| DynamicImage::ImageRgba8(picture.into()))
}

pub(crate) fn buffer<P, Q: image::Pixel>(
    image: &Image<P>,
    convert: impl Fn(&P) -> Q,
) -> image::ImageBuffer<Q, Vec<Q::Subpixel>> {
    let pixel = |x, y| convert(&image[(x as usize, y as usize)]);
    image::ImageBuffer::from_fn(image.width() as u32, image.height() as u32, pixel)
}

/// Checks that `path` names a format that can hold alpha.
pub fn check_alpha(path: &Path) -> Result<()> {
    match format(path)? {
        // Most programs take a BMP's alpha for padding.
        ImageFormat::Png | ImageFormat::Tga | ImageFormat::Tiff | ImageFormat::OpenExr => Ok(()),
        _ => Err(Error::file(
            path,
            "this format cannot hold transparency; end the name with .png, .tga or .exr, or give the picture a background",
        )),
    }
}

/// The contents of a PNG file, as for a web page.
pub fn to_png(picture: &Picture) -> Result<Vec<u8>> {
    let path = Path::new("picture.png");
    encode(path, bytes(picture, path)?)
}

/// Checks, ahead of a long render, that `path` names a format that can be written.
/// Returns whether that format holds linear light rather than bytes.
pub fn check_format(path: &Path) -> Result<bool> {
    Ok(matches!(format(path)?, ImageFormat::Hdr | ImageFormat::OpenExr))
}

/// Checks, ahead of a long render, that a picture could be saved as `path`. Nothing is left behind.
pub fn check_destination(path: &Path) -> Result<()> {
    check_format(path)?;
    check_writable(path)
}

pub(crate) fn format(path: &Path) -> Result<ImageFormat> {
    // Of the Netpbm family, only PPM is written.
    let is_ppm = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ppm"));
    let is_written =
        |format: &ImageFormat| format.writing_enabled() && (*format != ImageFormat::Pnm || is_ppm);
    let message = match ImageFormat::from_path(path) {
        Ok(format) if is_written(&format) => return Ok(format),
        Ok(ImageFormat::OpenExr) => needs_feature("exr"),
        Ok(ImageFormat::Tiff) => needs_feature("tiff"),
        _ => {
            let known = ImageFormat::all().filter(ImageFormat::writing_enabled).map(|format| match format {
                ImageFormat::Pnm => "ppm",
                _ => format.extensions_str()[0],
            });
            let known = known.collect::<Vec<_>>().join(", .");
            format!("cannot write this kind of picture; end the name with one of .{known}")
        }
    };
    Err(Error::file(path, message))
}

pub(crate) fn write_picture(path: &Path, picture: DynamicImage) -> Result<()> {
    write_file(path, &encode(path, picture)?)
}

fn encode(path: &Path, picture: DynamicImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    match format(path)? {
        // The encoder's default is PAM, which programs that expect the course's PPM cannot read.
        ImageFormat::Pnm => pnm::PnmEncoder::new(&mut bytes)
            .with_subtype(pnm::PnmSubtype::Pixmap(pnm::SampleEncoding::Binary))
            .write_image(picture.as_bytes(), picture.width(), picture.height(), picture.color().into()),
        format => picture.write_to(&mut bytes, format),
    }
    .map_err(|error| Error::file(path, &error).caused_by(error))?;
    Ok(bytes.into_inner())
}
