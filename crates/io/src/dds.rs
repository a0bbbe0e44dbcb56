//! DirectDraw Surface pictures, as games ship their textures.

use std::{io::Cursor, path::Path};

use ::dds::{ColorFormat, Decoder, DecodingError, Format, ImageViewMut, header::ParseOptions};
use image::{DynamicImage, RgbaImage};
use raster_scene::{Error, Result, math::Vec2};

/// Decodes the largest level of the first surface. `check` is given its size before anything is made.
pub(crate) fn decode(
    bytes: &[u8],
    path: &Path,
    check: impl Fn(u32, u32) -> Result<()>,
) -> Result<DynamicImage> {
    let broken = |error: DecodingError| {
        Error::file(path, format!("cannot decode it as DDS ({error}); convert it to PNG")).caused_by(error)
    };
    let options = ParseOptions::new_permissive(Some(bytes.len() as u64));
    let mut decoder = Decoder::new_with_options(Cursor::new(bytes), &options).map_err(broken)?;
    let size = decoder.main_size();
    check(size.width, size.height)?;
    let mut picture = RgbaImage::new(size.width, size.height);
    let view = ImageViewMut::new(&mut picture, size, ColorFormat::RGBA_U8).expect("it is of that size");
    decoder.read_surface(view).map_err(broken)?;
    // BC5 holds the x and y of a normal map, and leaves z to follow from the length.
    if matches!(decoder.format(), Format::BC5_UNORM | Format::BC5_SNORM) {
        for image::Rgba([x, y, z, _]) in picture.pixels_mut() {
            let slope = Vec2::from([*x, *y].map(|byte| f32::from(byte) / 127.5 - 1.0));
            *z = (128.0 + 127.5 * (1.0 - slope.norm_squared()).max(0.0).sqrt()) as u8;
        }
    }
    Ok(picture.into())
}
