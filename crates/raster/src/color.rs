//! The two kinds of colour that a frame can hold.

use raster_scene::{Canvas, Image, Rgb, Rgba};

/// [`Rgb`] or [`Rgba`].
pub trait Color: Copy + Default + Send + Sync + From<Rgb> + Into<Rgba> {
    /// Whether it is `Rgba`.
    const HAS_ALPHA: bool;

    /// The colour whose [premultiplied](Rgba::over_black) form is `color`. An `Rgb` shows it over black.
    fn from_premultiplied(color: Rgb, alpha: f32) -> Self;

    /// An image of these as a canvas.
    fn canvas(image: &mut Image<Self>) -> Canvas<'_>;
}

impl Color for Rgb {
    const HAS_ALPHA: bool = false;

    #[inline(always)]
    fn from_premultiplied(color: Rgb, _: f32) -> Self {
        color
    }

    fn canvas(image: &mut Image<Self>) -> Canvas<'_> {
        image.into()
    }
}

impl Color for Rgba {
    const HAS_ALPHA: bool = true;

    #[inline(always)]
    fn from_premultiplied(color: Rgb, alpha: f32) -> Self {
        Self::from_premultiplied(color, alpha)
    }

    fn canvas(image: &mut Image<Self>) -> Canvas<'_> {
        image.into()
    }
}
