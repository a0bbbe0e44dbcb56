//! Vertex colours as OBJ and JSON files write them.

use raster_scene::{Encoding, Rgb};

/// The light that a vertex colour stands for. They are sRGB, from 0 to `white`.
pub(crate) fn vertex_color(color: Rgb, white: f32) -> Rgb {
    Encoding::Srgb.unpack(Encoding::Linear.pack(color / white))
}

/// What white is among `channels`: some programs write 255 where others write 1.
pub(crate) fn white_of(mut channels: impl Iterator<Item = f32>) -> f32 {
    if channels.any(|channel| channel >= 2.0) { 255.0 } else { 1.0 }
}
