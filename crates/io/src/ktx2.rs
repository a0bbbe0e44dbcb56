//! KTX2 pictures that hold Basis Universal data, as glTF's do.

use std::path::Path;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, RgbaImage};
use raster_scene::{Error, Result};

/// Decodes the largest level. `check` is given its size before anything is made.
pub(crate) fn decode(
    bytes: &[u8],
    path: &Path,
    check: impl Fn(u32, u32) -> Result<()>,
) -> Result<DynamicImage> {
    let broken = |why: &str| {
        Error::file(path, format!("cannot decode it as Basis Universal KTX2 ({why}); convert it to PNG"))
    };
    let failed = |error: basisu::Error| broken(&format!("{error:?}"));
    let texture = Transcoder::new(bytes).map_err(failed)?;
    let (width, height) = texture.base_dimensions();
    check(width, height)?;
    let texels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(failed)?;
    Ok(RgbaImage::from_raw(width, height, texels).ok_or_else(|| broken("too few texels"))?.into())
}
