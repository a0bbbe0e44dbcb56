//! Where a frame's finished pixels can go.

use std::any::{Any, type_name};

use raster_scene::{Canvas, Error, Image, Picture, Result, Rgb, Rgba};

use crate::{Channels, Color, pipeline::output::resolve::Resolver};

/// What [`Frame::render`](crate::Frame::render) and [`resolve_to`](crate::Frame::resolve_to) fill, from a frame with
/// pixels of type `P`. It takes the frame's size.
///
/// | Destination | Gets |
/// |---|---|
/// | `&mut Picture`, `&mut Image<Rgb>`, `&mut Image<Rgba>` or a [`Canvas`] | the colour that each pixel starts with |
/// | `&mut Image<P>` | whole pixels: a G-buffer. Floats are averaged, and integers are the first sample's |
/// | `(one of those, &mut Image<f32>)` | that, and the [depth](crate::Frame::depth) |
///
/// Samples are weighted by their alpha, if they have one. An `Image<Rgb>` has none, and shows them over black.
#[diagnostic::on_unimplemented(
    note = "render to a `&mut Picture` or a `&mut Image`, or to a pair of that and a `&mut Image<f32>` for the depth"
)]
pub trait Destination<'a, P> {
    #[doc(hidden)]
    fn attach(self, resolver: Resolver<'a>) -> Result<Resolver<'a>>;
}

impl<'a, P: Channels> Destination<'a, P> for Canvas<'a> {
    fn attach(self, resolver: Resolver<'a>) -> Result<Resolver<'a>> {
        const { assert!(P::COUNT >= 3, "only a pixel that starts with a colour can be resolved to a picture") };
        attach_colors::<P>(self, resolver)
    }
}

impl<'a, P: Channels> Destination<'a, P> for &'a mut Picture {
    fn attach(self, resolver: Resolver<'a>) -> Result<Resolver<'a>> {
        Destination::<P>::attach(Canvas::Bytes(self), resolver)
    }
}

impl<'a, P: Channels, Q: Channels> Destination<'a, P> for &'a mut Image<Q> {
    fn attach(self, resolver: Resolver<'a>) -> Result<Resolver<'a>> {
        // These cannot be three impls, since `P` may itself be a colour.
        let image: &mut dyn Any = self;
        if image.is::<Image<Rgb>>() {
            attach_colors::<P>(Canvas::Light(image.downcast_mut().expect("just checked")), resolver)
        } else if image.is::<Image<Rgba>>() {
            attach_colors::<P>(Canvas::LightAndAlpha(image.downcast_mut().expect("just checked")), resolver)
        } else if let Some(image) = image.downcast_mut::<Image<P>>() {
            Ok(resolver.whole(image, None)?)
        } else {
            let (own, given) = (type_name::<P>(), type_name::<Q>());
            Err(Error::Invalid(format!(
                "a frame of {own} cannot fill an image of {given}; give one of colours or of its own pixels, \
                 or for depth call `render_depth`"
            )))
        }
    }
}

impl<'a, P: Channels, D: Destination<'a, P>> Destination<'a, P> for (D, &'a mut Image<f32>) {
    fn attach(self, resolver: Resolver<'a>) -> Result<Resolver<'a>> {
        Ok(self.0.attach(resolver)?.depths(self.1)?)
    }
}

fn attach_colors<'a, P: Channels>(canvas: Canvas<'a>, resolver: Resolver<'a>) -> Result<Resolver<'a>> {
    if P::COUNT < 3 || (0..3).any(P::is_flat) {
        let own = type_name::<P>();
        return Err(Error::Invalid(format!(
            "{own} does not start with a colour; resolve it to an image of its own type"
        )));
    }
    Ok(resolver.colors(canvas, P::Color::HAS_ALPHA)?)
}
