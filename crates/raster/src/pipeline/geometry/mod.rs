//! Stage 1, geometry: from a draw's vertices to triangles on the screen.
//!
//! The vertex shader runs here (`vertex.rs`), followed by the perspective division (`screen.rs`). Primitive assembly
//! (`assemble.rs`) and clipping (`clip.rs`) run as binning asks for each triangle, so their results need not be stored.

pub mod assemble;
pub mod clip;
pub mod group;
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
}

/// Shades the vertices of all the draws of a pass, and gives their primitives IDs.
pub fn process_vertices<'a>(
    format: &Format,
    inputs: impl ExactSizeIterator<Item = &'a DrawInput<'a>> + Clone,
    buffer: &'a mut VertexBuffer,
) -> Result<Vec<Primitives<'a>>, PassError> {
    let records = inputs.clone().map(|input| input.vertex_count * record_length(input.varyings)).sum();
    let mut records = grow(&mut buffer.records, records, Default::default)?;
    let mut screen =
        grow(&mut buffer.screen, inputs.clone().map(|input| input.vertex_count).sum(), Default::default)?;
    let (mut draws, mut first) = (Vec::new(), 0);
    draws.try_reserve_exact(inputs.len())?;
    for input in inputs {
        let (stride, end) = (record_length(input.varyings), first + input.topology.count());
        i32::try_from(end).map_err(|_| PassError::TooManyPrimitives)?;
        let scissor = format.bounds().intersect(input.state.scissor.into());
        draws.push(Primitives {
            input,
            records: records.split_off_mut(..input.vertex_count * stride).expect("counted above"),
            stride,
            screen: screen.split_off_mut(..input.vertex_count).expect("counted above"),
            ids: first as u32..end as u32,
            scissor: match input.topology {
                Topology::Screen => scissor,
                _ => scissor.intersect(input.state.viewport.into()),
            },
        });
        first = end;
    }
    draws.par_iter_mut().for_each(Primitives::shade_vertices);
    Ok(draws)
}
