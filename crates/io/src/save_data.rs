//! Saving numbers that are not colours, such as depths, normals and IDs. They get no sRGB curve, and are never clamped.

use std::path::Path;

use image::{ImageFormat, Luma};
use raster_scene::{Error, Image, Result, math::*};

use crate::{
    file::check_memory,
    save::{COPIES, Save, buffer, format, write_picture},
};

impl Save for Image<f32> {
    /// `.exr` holds the numbers themselves. In 16-bit `.png`, −1 is 0 and 1 is 65,535, which is the range of depth.
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if is_exr(self, path)? {
            return write_picture(path, buffer(self, |&value| image::Rgb([value; 3])).into());
        }
        check_range(self.pixels().iter(), path)?;
        write_picture(path, buffer(self, |&value| Luma([quantize(value)])).into())
    }
}

impl Save for Image<Vec3> {
    /// As for `Image<f32>`, with x, y and z in red, green and blue. Unit normals fit a `.png`.
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if is_exr(self, path)? {
            return write_picture(path, buffer(self, |&vector| image::Rgb::<f32>(vector.into())).into());
        }
        check_range(self.pixels().iter().flatten(), path)?;
        write_picture(path, buffer(self, |vector| image::Rgb::<u16>(vector.map(quantize).into())).into())
    }
}

impl Save for Image<u32> {
    /// Both formats hold the integers exactly: `.exr` any of them, and 16-bit `.png` those up to 65,535.
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if is_exr(self, path)? {
            #[cfg(feature = "exr")]
            return write_integer_exr(self, path);
        }
        if let Some(large) = self.pixels().iter().find(|&&value| value > u16::MAX.into()) {
            return Err(Error::file(
                path,
                format!("a PNG holds integers up to 65535, not {large}; save it as .exr"),
            ));
        }
        write_picture(path, buffer(self, |&value| Luma([value as u16])).into())
    }
}

/// Whether `path` is an EXR file, and not a PNG one.
fn is_exr<P>(image: &Image<P>, path: &Path) -> Result<bool> {
    check_memory(path, COPIES * size_of::<Vec3>() * image.pixels().len())?;
    match format(path)? {
        ImageFormat::OpenExr => Ok(true),
        ImageFormat::Png => Ok(false),
        _ => Err(Error::file(
            path,
            "this format is for colours, and would spoil the numbers; use .exr or .png",
        )),
    }
}

fn check_range<'a>(mut values: impl Iterator<Item = &'a f32>, path: &Path) -> Result<()> {
    // A unit vector's coordinate may be a little over 1.
    values.find(|value| !(-1.0001..=1.0001).contains(*value)).map_or(Ok(()), |value| {
        let remedy = "save it as .exr, or scale it to whole numbers in an Image<u32>";
        Err(Error::file(path, format!("a PNG holds numbers from -1 to 1, not {value}; {remedy}")))
    })
}

fn quantize(value: f32) -> u16 {
    ((value + 1.0) / 2.0 * f32::from(u16::MAX)).round() as u16
}

/// The `image` crate writes only floats, which lose integers past 2²⁴.
#[cfg(feature = "exr")]
fn write_integer_exr(image: &Image<u32>, path: &Path) -> Result<()> {
    use exr::prelude::{SpecificChannels, Vec2, WritableImage};

    let channels = SpecificChannels::rgb(|Vec2(x, y)| (image[(x, y)], image[(x, y)], image[(x, y)]));
    let mut bytes = std::io::Cursor::new(Vec::new());
    let written = exr::image::Image::from_channels(image.size(), channels).write().to_buffered(&mut bytes);
    written.map_err(|error| Error::file(path, &error).caused_by(error))?;
    crate::write_file(path, bytes.get_ref())
}
