//! Reading `--background`.

use raster::prelude::*;

pub fn parse(text: &str) -> Result<Rgba, String> {
    if text.eq_ignore_ascii_case("transparent") {
        return Ok(Rgba::CLEAR);
    }
    let is_byte = |value: &f32| (0.0..=255.0).contains(value) && value.fract() == 0.0;
    let bytes = match raster_viewer::vector(text) {
        Ok(color) if color.min() >= 0.0 && color.max() <= 1.0 => color * 255.0,
        Ok(color) if color.iter().all(is_byte) => color,
        _ => return Err("give `transparent`, or a colour like 255,240,200 or 1,0.94,0.78".into()),
    };
    Ok(Rgb::from(bytes).map(|byte| Encoding::Srgb.decode(byte.round() as u8)).into())
}
