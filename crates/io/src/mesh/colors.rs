//! Vertex colours as most files write them.

use raster_scene::{Encoding, Rgb, Rgba};

/// The light that a vertex colour stands for. They are sRGB, from 0 to `white`.
pub(crate) fn vertex_color(color: Rgb, white: f32) -> Rgb {
    Encoding::Srgb.unpack(Encoding::Linear.pack(color / white))
}

/// What white is among `channels`: some programs write 255 where others write 1.
pub(crate) fn white_of(mut channels: impl Iterator<Item = f32>) -> f32 {
    if channels.any(|channel| channel >= 2.0) { 255.0 } else { 1.0 }
}

/// The light of the `colors` with these `numbers`, and white where one is missing. `None` if there are none at all.
pub(crate) fn vertex_colors(colors: &[Option<Rgb>], numbers: impl Iterator<Item = u32>) -> Option<Vec<Rgba>> {
    let white = white_of(colors.iter().flatten().map(|color| color.max_channel()));
    let color = |number: u32| {
        let given = colors.get(number as usize).copied().flatten();
        given.map_or(Rgb::WHITE, |color| vertex_color(color, white)).into()
    };
    (!colors.is_empty()).then(|| numbers.map(color).collect())
}
