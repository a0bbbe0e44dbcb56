//! `--background`: reading it, and showing a transparent one in the window.

use raster::prelude::*;

/// Pixels along a side of the chequerboard's squares.
const SQUARE: usize = 12;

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

/// Lays `picture` over a chequerboard, since a window has no alpha.
pub fn show_transparency(picture: &mut Picture) {
    if picture.is_opaque() {
        return;
    }
    let (colors, encoding) = (picture.decode_rgba(), picture.encoding);
    for (((x, y), &color), pixel) in colors.enumerate().zip(picture.packed.pixels_mut()) {
        let gray = if (x / SQUARE + y / SQUARE).is_multiple_of(2) { 0.1 } else { 0.16 };
        *pixel = encoding.pack(blend::alpha(color, Rgb::gray(gray)));
    }
}
