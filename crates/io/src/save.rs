//! Saving pictures, in the format that the file's extension names.

use std::{io::Cursor, path::Path};

use image::{DynamicImage, ImageEncoder, ImageFormat, codecs::pnm};
use raster_scene::{Encoding, Error, Image, Picture, Result, Rgb};

use crate::{
    file::check_memory,
    format::needs_feature,
    write::{check_writable, write_file},
};

/// Saving takes a copy of the pixels, and a buffer for the file that may grow to twice their size.
const COPIES: usize = 3;

/// What can be saved as a picture file: an `Image<Rgb>` or a `Picture`.
pub trait Save {
    /// Writes the picture in the format that the extension names, creating folders as needed.
    ///
    /// `.hdr` and `.exr` hold the linear light itself; the others hold 8-bit sRGB.
    ///
    /// # Errors
    /// If the format is unknown or the file cannot be written. An earlier file then stays whole.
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

impl Save for Picture {
    /// Writes the bytes as they are.
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        if check_format(path.as_ref())? {
            check_memory(path.as_ref(), size_of::<Rgb>() * self.packed.pixels().len())?;
            self.decode().save(path)
        } else {
            check_memory(path.as_ref(), COPIES * 3 * self.packed.pixels().len())?;
            write_picture(path.as_ref(), DynamicImage::ImageRgb8(self.into()))
        }
    }
}

/// The contents of a PNG file, as for a web page.
pub fn to_png(picture: &Picture) -> Result<Vec<u8>> {
    encode(Path::new("picture.png"), DynamicImage::ImageRgb8(picture.into()))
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

fn format(path: &Path) -> Result<ImageFormat> {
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

fn write_picture(path: &Path, picture: DynamicImage) -> Result<()> {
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
