//! From clip space to the screen.

use raster_scene::math::*;

use crate::{Rect, antialias::SUBPIXELS, simd::hints::round_to_i32};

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

/// The viewport transform. It comes before the perspective division, so that clipping and shading can work in pixels.
#[derive(Clone, Copy)]
pub struct Viewport {
    center: Vec4,
    scale: Vec4,
}

impl Viewport {
    pub fn of(Rect { x, y, width, height }: Rect) -> Self {
        let half = vec2(width as f32, height as f32) / 2.0;
        Self {
            center: vec4(x as f32 + half.x, y as f32 + half.y, 0.0, 0.0),
            scale: vec4(half.x, -half.y, 1.0, 1.0),
        }
    }

    #[inline(always)]
    pub fn apply(&self, clip: Vec4) -> [f32; 4] {
        std::array::from_fn(|i| self.center[i] * clip.w + self.scale[i] * clip[i])
    }
}

/// The perspective division, and the snap to subpixels.
#[inline(always)]
pub fn project([x, y, z, w]: [f64; 4]) -> ScreenVertex {
    let inverse_w = 1.0 / w;
    let snap = |pixels: f64| round_to_i32(pixels * f64::from(SUBPIXELS));
    ScreenVertex { x: snap(x * inverse_w), y: snap(y * inverse_w), depth: (z * inverse_w) as f32, outcode: 0 }
}
