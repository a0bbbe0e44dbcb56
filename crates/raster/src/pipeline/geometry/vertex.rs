//! Running the vertex shader once for each vertex, and finding where that lands on the screen.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    clip::outcode,
    screen::{ScreenVertex, project},
};
use crate::{DrawState, Rect, geometry::Topology, pipeline::bounds::Bounds};

/// Vertices in one thread's job: enough to be worth handing over, few enough to stay in the cache.
const CHUNK: usize = 512;

/// Runs the vertex shader from some vertex onwards, until the records are full.
pub type VertexShader<'a> = Box<dyn Fn(usize, &mut [[f32; 4]]) + Sync + 'a>;

/// All that the stages before shading need to know of a draw.
pub struct DrawInput<'a> {
    /// This and `vertex_count` are those of one instance.
    pub topology: Topology<'a>,
    pub vertex_count: usize,
    pub instances: usize,
    /// How many floats the varyings have.
    pub varyings: usize,
    pub vertex_shader: VertexShader<'a>,
    pub state: DrawState,
}

/// The length of a vertex's record: its position and then its varyings, in groups of four floats.
#[inline(always)]
pub const fn record_length(varyings: usize) -> usize {
    1 + varyings.div_ceil(4)
}

/// A draw's primitives, with their shaded vertices.
pub struct Primitives<'a> {
    pub input: &'a DrawInput<'a>,
    /// That of all the instances together.
    pub topology: Topology<'a>,
    /// The vertices' records. A position is homogeneous, with the viewport applied: x / w and y / w are in pixels.
    pub records: &'a mut [[f32; 4]],
    /// The [`record_length`].
    pub stride: usize,
    pub screen: &'a mut [ScreenVertex],
    /// Primitive IDs count through the whole pass. These are this draw's.
    pub ids: Range<u32>,
    /// The pixels that it may touch.
    pub scissor: Bounds,
}

impl Primitives<'_> {
    /// Fills in the records and the screen positions.
    pub fn shade_vertices(&mut self) {
        let (input, stride) = (self.input, self.stride);
        let chunks = self.records.par_chunks_mut(CHUNK * stride).zip(self.screen.par_chunks_mut(CHUNK));
        chunks.enumerate().for_each(|(chunk, (records, screen))| {
            (input.vertex_shader)(chunk * CHUNK, records);
            apply_viewport(records, stride, screen, input.state.viewport);
        });
    }

    /// The index in `draws` of the one that owns primitive `id`.
    pub fn owner(draws: &[Self], id: u32) -> usize {
        draws.partition_point(|draw| draw.ids.end <= id)
    }

    /// The vertices of primitive `id`.
    #[inline(always)]
    pub fn corners(&self, id: u32) -> [usize; 3] {
        self.topology.corners((id - self.ids.start) as usize)
    }

    #[inline(always)]
    pub fn position(&self, vertex: usize) -> [f32; 4] {
        self.records[vertex * self.stride]
    }
}

fn apply_viewport(records: &mut [[f32; 4]], stride: usize, screen: &mut [ScreenVertex], viewport: Rect) {
    let (half_width, half_height) = (viewport.width as f32 / 2.0, viewport.height as f32 / 2.0);
    let (center_x, center_y) = (viewport.x as f32 + half_width, viewport.y as f32 + half_height);
    for (record, screen) in records.chunks_exact_mut(stride).zip(screen) {
        let [x, y, z, w] = record[0];
        record[0] = [center_x * w + half_width * x, center_y * w - half_height * y, z, w];
        let position = record[0].map(f64::from);
        *screen = ScreenVertex { outcode: outcode(position), ..project(position) };
    }
}
