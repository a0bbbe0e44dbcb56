//! Running the vertex shader once for each vertex, and finding where that lands on the screen.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    clip::outcode,
    indices::UsedVertices,
    screen::{ScreenVertex, Viewport, project},
};
use crate::{DrawState, geometry::Topology, pipeline::bounds::Bounds, simd::prefetch, vectorized};

/// Vertices in one thread's job: enough to be worth handing over, few enough to stay in the cache.
const CHUNK: usize = 512;

/// They are shaded and then projected so many at a time, which stay in the nearest cache.
const RUN: usize = 64;

/// Given `(instance, vertex, output)`, runs the vertex shader from that vertex onwards until the output is full.
pub type VertexShader<'a> = Box<dyn Fn(usize, usize, VertexOutput) + Sync + 'a>;

/// Where some vertices go as they are shaded.
pub struct VertexOutput<'a> {
    pub viewport: &'a Viewport,
    pub records: &'a mut [[f32; 4]],
    /// The records' positions again, side by side.
    pub positions: &'a mut [[f32; 4]],
}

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
    /// The vertices that are shaded, and the index by which `topology` names the first of them.
    pub used: &'a UsedVertices,
    pub first_index: u32,
    /// Their records. A position is homogeneous, with the viewport applied: x / w and y / w are in pixels.
    pub records: &'a mut [[f32; 4]],
    /// The [`record_length`].
    pub stride: usize,
    pub screen: &'a mut [ScreenVertex],
    /// Whether they are binned as [splats](crate::pipeline::binning::splat).
    pub splats: bool,
    /// Primitive IDs count through the whole pass. These are this draw's.
    pub ids: Range<u32>,
    /// The pixels that it may touch.
    pub scissor: Bounds,
}

impl Primitives<'_> {
    /// Fills in the records and the screen positions.
    pub fn shade_vertices(&mut self) {
        let (input, used, stride) = (self.input, self.used, self.stride);
        let shade = |(chunk, (records, screen)): (usize, (&mut [[f32; 4]], &mut [ScreenVertex]))| {
            let (viewport, mut positions) = (&Viewport::of(input.state.viewport), [[0.0; 4]; RUN]);
            for (run, (records, screen)) in
                records.chunks_mut(RUN * stride).zip(screen.chunks_mut(RUN)).enumerate()
            {
                let positions = &mut positions[..screen.len()];
                run_shader(
                    input,
                    used,
                    chunk * CHUNK + run * RUN,
                    VertexOutput { viewport, records, positions },
                );
                vectorized!(|_| project_all(positions, screen));
            }
        };
        match self.screen.len() {
            0 => {}
            1..=CHUNK => shade((0, (self.records, self.screen))),
            _ => self
                .records
                .par_chunks_mut(CHUNK * stride)
                .zip(self.screen.par_chunks_mut(CHUNK))
                .enumerate()
                .for_each(shade),
        }
    }

    /// Where the vertices of primitive `id` are among those that are shaded.
    #[inline(always)]
    pub fn corners(&self, id: u32) -> [usize; 3] {
        let [a, b, c] = self.topology.corners((id - self.ids.start) as usize);
        let place = |index: u32| index.wrapping_sub(self.first_index) as usize;
        [place(a), place(b), place(c)]
    }

    /// Asks for the record of one vertex.
    #[inline(always)]
    pub fn prefetch_record(&self, vertex: usize) {
        let record = self.records.as_ptr().wrapping_add(vertex.wrapping_mul(self.stride));
        prefetch(record);
        prefetch(record.wrapping_add(self.stride - 1));
    }

    #[inline(always)]
    pub fn position(&self, vertex: usize) -> [f32; 4] {
        self.records[vertex * self.stride]
    }
}

/// Shades the `used` vertices from the `first`. They are counted through all the instances.
fn run_shader(input: &DrawInput, used: &UsedVertices, first: usize, mut output: VertexOutput) {
    let (mut instance, mut nth) = (first / used.count(), first % used.count());
    while !output.positions.is_empty() {
        let run = used.run_from(nth);
        let count = run.len().min(output.positions.len());
        let records = output.records.split_off_mut(..count * record_length(input.varyings));
        let (records, positions) =
            records.zip(output.positions.split_off_mut(..count)).expect("each has its record");
        (input.vertex_shader)(
            instance,
            run.start,
            VertexOutput { viewport: output.viewport, records, positions },
        );
        nth += count;
        if nth == used.count() {
            (instance, nth) = (instance + 1, 0);
        }
    }
}

#[inline(always)]
fn project_all(positions: &[[f32; 4]], screen: &mut [ScreenVertex]) {
    for (&[x, y, z, w], screen) in positions.iter().zip(screen) {
        let position = [x.into(), y.into(), z.into(), w.into()];
        *screen = ScreenVertex { outcode: outcode(position), ..project(position) };
    }
}
