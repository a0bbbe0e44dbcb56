//! From clip space to the screen.

use crate::{antialias::SUBPIXELS, simd::hints::round_to_i32};

/// A vertex on the screen.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub struct ScreenVertex {
    /// In subpixels from the left.
    pub x: i32,
    /// In subpixels from the top.
    pub y: i32,
    pub depth: f32,
    /// One bit for each clipping plane that it is beyond. Unless this is 0, the rest means nothing.
    pub outcode: u32,
}

/// The perspective division, and the snap to subpixels.
#[inline(always)]
pub fn project([x, y, z, w]: [f64; 4]) -> ScreenVertex {
    let inverse_w = 1.0 / w;
    let snap = |pixels: f64| round_to_i32(pixels * f64::from(SUBPIXELS));
    ScreenVertex { x: snap(x * inverse_w), y: snap(y * inverse_w), depth: (z * inverse_w) as f32, outcode: 0 }
}
