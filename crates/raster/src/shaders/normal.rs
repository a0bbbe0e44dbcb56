//! The normal shader, which shows that interpolation works before any light is involved.

use crate::{Fragment, Rgb, Vertex, math::*};

/// Shows the unit normal `n` as a colour, by moving each coordinate from −1..1 to 0..1.
#[inline(always)]
pub fn normal(f: &Fragment<Vertex>) -> Rgb {
    // A blend of unit vectors is shorter than 1.
    let n = unit(f.normal);
    (Rgb::from(n) + 1.0) / 2.0
}
