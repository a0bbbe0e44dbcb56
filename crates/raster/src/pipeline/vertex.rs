//! Stage 1: run the vertex shader once for each vertex, and find where it lands on the screen.

use rayon::prelude::*;

use super::{Draw, clip};
use crate::Rect;

/// Positions are snapped to 256ths of a pixel, so that coverage can be decided exactly, in integers.
pub const SUBPIXEL_BITS: u32 = 8;
/// Steps in one pixel.
pub const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;

/// Vertices in one thread's job: enough to be worth handing over, few enough to stay in the cache.
const CHUNK: usize = 512;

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
    pub outside: u32,
}

/// The shaded vertices of one draw.
#[derive(Default)]
pub struct Vertices {
    /// For each vertex, its position and then its varyings, in groups of four floats. The position is
    /// homogeneous, with the viewport applied: x / w and y / w are in pixels.
    pub records: Vec<[f32; 4]>,
    pub stride: usize,
    pub screen: Vec<ScreenVertex>,
}

/// The length of a vertex's record.
#[inline(always)]
pub const fn quads_per_vertex(varyings: usize) -> usize {
    1 + varyings.div_ceil(4)
}

impl Vertices {
    pub fn shade(&mut self, draw: &Draw) {
        let stride = quads_per_vertex(draw.varyings);
        self.stride = stride;
        self.records.resize(draw.vertex_count * stride, [0.0; 4]);
        self.screen.resize(draw.vertex_count, ScreenVertex::default());
        let chunks = self.records.par_chunks_mut(CHUNK * stride).zip(self.screen.par_chunks_mut(CHUNK));
        chunks.enumerate().for_each(|(chunk, (records, screen))| {
            (draw.shade_vertices)(chunk * CHUNK, records);
            place(records, stride, screen, draw.state.viewport);
        });
    }

    #[inline(always)]
    pub fn position(&self, vertex: usize) -> [f32; 4] {
        self.records[vertex * self.stride]
    }
}

fn place(records: &mut [[f32; 4]], stride: usize, screen: &mut [ScreenVertex], viewport: Rect) {
    let (half_width, half_height) = (viewport.width as f32 / 2.0, viewport.height as f32 / 2.0);
    let (center_x, center_y) = (viewport.x as f32 + half_width, viewport.y as f32 + half_height);
    for (record, screen) in records.chunks_exact_mut(stride).zip(screen) {
        let [x, y, z, w] = record[0];
        record[0] = [center_x * w + half_width * x, center_y * w - half_height * y, z, w];
        let position = record[0].map(f64::from);
        *screen = ScreenVertex { outside: clip::planes_beyond(position), ..project(position) };
    }
}

/// The perspective division, and the snap to subpixels.
#[inline(always)]
pub fn project([x, y, z, w]: [f64; 4]) -> ScreenVertex {
    let nearness = 1.0 / w;
    // Adding 1.5 · 2⁵² rounds to a whole number, and leaves it in the low bits.
    let snap = |pixels: f64| (pixels * f64::from(SUBPIXELS) + 6_755_399_441_055_744.0).to_bits() as i32;
    ScreenVertex { x: snap(x * nearness), y: snap(y * nearness), depth: (z * nearness) as f32, outside: 0 }
}
