//! From clip space to the screen.

use crate::antialias::SUBPIXELS;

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
    // Adding 1.5 · 2⁵² rounds to a whole number, and leaves it in the low bits. `round` would be a call into the C
    // library.
    let snap = |pixels: f64| (pixels * f64::from(SUBPIXELS) + 6_755_399_441_055_744.0).to_bits() as i32;
    ScreenVertex { x: snap(x * inverse_w), y: snap(y * inverse_w), depth: (z * inverse_w) as f32, outcode: 0 }
}
