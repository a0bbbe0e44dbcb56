//! Looking inside the pipeline: the pixel inspector, debug views and statistics. An ordinary frame pays for none but
//! the last.

mod inspector;
pub mod report;
mod statistics;
pub mod views;

use raster_scene::{Canvas, Encoding, Error};

use self::{inspector::inspect_pixel, report::Inspection, views::Show};
use crate::{Channels, Frame, Pass, frame::or_panic, pipeline::stats::Stats};

impl<P: Channels> Frame<P> {
    /// Like [`render`](Self::render), but draws depth, overdraw, normals, uv or mipmap levels.
    pub fn show<'a, 'c>(
        &self,
        show: Show,
        canvas: impl Into<Canvas<'c>>,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> Stats {
        or_panic(self.try_show(show, canvas.into(), record))
    }

    fn try_show<'a>(
        &self,
        show: Show,
        canvas: Canvas,
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> crate::Result<Stats> {
        let (image, stats) =
            show.picture(self.size(), self.format.clear_depth, Pass::record(self.defaults, record))?;
        match canvas {
            // These are numbers to be read off, not light, so they skip the sRGB curve.
            Canvas::Bytes(picture) => picture.packed = image.encode(Encoding::Linear).packed,
            mut light => light.show(&image),
        }
        Ok(stats)
    }

    /// Tells what [`render`](Self::render) would do to one pixel, counted from the top left.
    ///
    /// ```
    /// # use raster::{prelude::*, Outcome};
    /// let (ball, camera) = (Mesh::sphere(8), Camera::orthographic(2.0, 1.0, -2.0, 2.0)?);
    /// let found = Frame::new(64, 64)?.inspect((20, 25), |pass| {
    ///     pass.draw(&ball, camera.vertex_stage(Mat4::identity()), shaders::normal);
    /// })?;
    /// assert_eq!(found.fragments.len(), 2); // The ball's front and its back.
    /// println!("{found}");
    /// # Ok::<(), raster::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the pixel is outside the frame, or memory is short.
    pub fn inspect<'a>(
        &self,
        (x, y): (usize, usize),
        record: impl FnOnce(&mut Pass<'a, P>),
    ) -> crate::Result<Inspection> {
        let (width, height) = self.size();
        if x >= width || y >= height {
            return Err(Error::Invalid(format!(
                "pixel {x},{y} is outside the {width}x{height} picture; count from 0,0 at the top left"
            )));
        }
        let draws = Pass::record(self.defaults, record);
        Ok(inspect_pixel(&self.format, &draws, (x, y), || P::fields(""))?)
    }
}

/// A request to look inside the next picture, for a program to hand down to where it renders.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// What to draw instead of the colours.
    pub show: Option<Show>,
    /// A pixel to inspect, once.
    pub inspect: Option<(usize, usize)>,
    /// Whether only the inspection is wanted, so that the canvas may be left as it is.
    pub skips_picture: bool,
    /// What the last inspection found.
    pub found: Option<Inspection>,
}

impl Probe {
    /// [`Frame::render`], or [`Frame::show`], after any [`Frame::inspect`].
    ///
    /// # Errors
    /// If the pixel is outside the frame, or memory is short.
    pub fn render<'a, P: Channels>(
        &mut self,
        frame: &mut Frame<P>,
        canvas: Canvas,
        record: impl Fn(&mut Pass<'a, P>),
    ) -> crate::Result<Stats> {
        if let Some(pixel) = self.inspect.take() {
            self.found = Some(frame.inspect(pixel, &record)?);
        }
        match self.show {
            _ if self.skips_picture => Ok(Stats::default()),
            Some(show) => frame.try_show(show, canvas, &record),
            None => frame.try_render(canvas, &record),
        }
    }
}
