//! Stage 1, geometry: from a draw's vertices to triangles on the screen.
//!
//! The vertex shader runs here (`vertex.rs`), followed by the perspective division (`screen.rs`). Primitive assembly
//! (`assemble.rs`) and clipping (`clip.rs`) run as binning asks for each triangle, so their results need not be stored.

pub mod assemble;
pub mod clip;
pub mod group;
pub mod instancing;
pub mod screen;
pub mod vertex;

use rayon::prelude::*;

use self::{
    screen::ScreenVertex,
    vertex::{DrawInput, Primitives, record_length},
};
use super::{
    memory::{PassError, grow},
    tile::Format,
};
use crate::geometry::Topology;

/// The shaded vertices of a pass, one draw after another. It never holds more than the largest pass needed.
#[derive(Default)]
pub struct VertexBuffer {
    records: Vec<[f32; 4]>,
    screen: Vec<ScreenVertex>,
    /// Those of the instanced draws.
    indices: Vec<u32>,
}

/// Shades the vertices of all the draws of a pass, and gives their primitives IDs.
pub fn process_vertices<'a>(
    format: &Format,
    inputs: impl ExactSizeIterator<Item = &'a DrawInput<'a>> + Clone,
    buffer: &'a mut VertexBuffer,
) -> Result<Vec<Primitives<'a>>, PassError> {
    let total = |each: fn(&DrawInput) -> usize| {
        inputs
            .clone()
            .fold(0usize, |sum, input| sum.saturating_add(each(input).saturating_mul(input.instances)))
    };
    let vertices = total(|input| input.vertex_count);
    if i32::try_from(total(|input| input.topology.count())).is_err() || u32::try_from(vertices).is_err() {
        return Err(PassError::TooManyPrimitives);
    }
    let records = total(|input| input.vertex_count * record_length(input.varyings));
    let mut records = grow(&mut buffer.records, records, Default::default)?;
    let mut screen = grow(&mut buffer.screen, vertices, Default::default)?;
    let mut indices = grow(&mut buffer.indices, total(|input| instancing::repeated(input).len()), || 0)?;
    let (mut draws, mut first) = (Vec::new(), 0);
    draws.try_reserve_exact(inputs.len())?;
    for input in inputs {
        let (topology, vertices) =
            (instancing::merge(input, &mut indices), input.vertex_count * input.instances);
        let (stride, end) = (record_length(input.varyings), first + topology.count());
        let scissor = format.bounds().intersect(input.state.scissor.into());
        draws.push(Primitives {
            input,
            topology,
            records: records.split_off_mut(..vertices * stride).expect("counted above"),
            stride,
            screen: screen.split_off_mut(..vertices).expect("counted above"),
            ids: first as u32..end as u32,
            scissor: match topology {
                Topology::Screen => scissor,
                _ => scissor.intersect(input.state.viewport.into()),
            },
        });
        first = end;
    }
    draws.par_iter_mut().for_each(Primitives::shade_vertices);
    Ok(draws)
}
