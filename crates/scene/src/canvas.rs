//! One destination type for both bytes and linear light.

use crate::{Image, Picture, Rgb, Rgba};

/// Where a renderer puts its finished pixels. A `&mut Picture`, `Image<Rgb>` or `Image<Rgba>` converts to it.
#[derive(Debug)]
pub enum Canvas<'a> {
    /// Bytes, for a window or an ordinary picture file.
    Bytes(&'a mut Picture),
    /// Linear light, not clamped. Whatever is transparent is shown over black.
    Light(&'a mut Image<Rgb>),
    /// The same with its opacity.
    LightAndAlpha(&'a mut Image<Rgba>),
}

impl Canvas<'_> {
    /// `(width, height)`.
    pub fn size(&self) -> (usize, usize) {
        match self {
            Self::Bytes(picture) => picture.packed.size(),
            Self::Light(image) => image.size(),
            Self::LightAndAlpha(image) => image.size(),
        }
    }

    /// Replaces what the canvas holds, and its size, with `light`.
    pub fn show(&mut self, light: &Image<Rgb>) {
        match self {
            Self::Bytes(picture) => **picture = light.encode(picture.encoding),
            Self::Light(image) => image.clone_from(light),
            Self::LightAndAlpha(image) => **image = light.map(|&color| color.into()),
        }
    }
}

impl<'a> From<&'a mut Picture> for Canvas<'a> {
    fn from(picture: &'a mut Picture) -> Self {
        Self::Bytes(picture)
    }
}

impl<'a> From<&'a mut Image<Rgb>> for Canvas<'a> {
    fn from(image: &'a mut Image<Rgb>) -> Self {
        Self::Light(image)
    }
}

impl<'a> From<&'a mut Image<Rgba>> for Canvas<'a> {
    fn from(image: &'a mut Image<Rgba>) -> Self {
        Self::LightAndAlpha(image)
    }
}
