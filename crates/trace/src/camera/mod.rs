//! From pixels to rays, and from samples back to pixels.

mod film;
mod optics;

pub(crate) use self::film::Tile;
pub use self::{
    film::Film,
    optics::{Optics, PixelFilter, RayCone, ThinLens, pixel_ray},
};
