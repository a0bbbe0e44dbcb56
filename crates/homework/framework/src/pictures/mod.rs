//! Pictures drawn with a set of [`Answers`]: the student's own for `--mine`, and both sides of the report.
//!
//! The textbook draws them, and an answer enters it as an ordinary value: a matrix, a shader or a shape.

pub mod balls;
mod fragments;
mod rasterized;
mod traced;

use raster::prelude::*;

pub use self::{
    fragments::{Recorded, record_fragments},
    rasterized::*,
    traced::*,
};
#[cfg(doc)]
use crate::Answers;

/// Width and height.
pub type Size = (usize, usize);

/// `pixel(x, y)` on all threads. Through `dyn`, the threading is compiled only once.
pub fn paint(
    (width, height): Size,
    pixel: &(dyn Fn(usize, usize) -> Rgb + Sync),
) -> raster::Result<Image<Rgb>> {
    Image::from_fn(width, height, pixel)
}
