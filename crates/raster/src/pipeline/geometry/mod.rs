//! Stage 1, geometry: from a draw's vertices to triangles on the screen.
//!
//! The vertex shader runs here (`vertex.rs`), followed by the perspective division (`screen.rs`). Primitive assembly
//! (`assemble.rs`) and clipping (`clip.rs`) run as binning asks for each triangle, so their results need not be stored.

pub mod assemble;
pub mod clip;
pub mod group;
pub mod indices;
pub mod screen;
pub mod vertex;

use rayon::prelude::*;

use self::{
    indices::{UsedVertices, repeated},
    screen::ScreenVertex,
    vertex::{DrawInput, Primitives, record_length},
};
use super::{
    binning::splat,
    memory::{PassError, grow, reserve},
    tile::Format,
};
use crate::{Antialias, geometry::Topology};

/// The shaded vertices of a pass, one draw after another. It never holds more than the largest pass needed.
#[derive(Default)]
pub struct VertexBuffer {
    used: Vec<UsedVertices>,
    records: Vec<[f32; 4]>,
    screen: Vec<ScreenVertex>,
    /// Those of the instanced draws.
    indices: Vec<u32>,
}

/// Shades the vertices of all the draws of a pass, and gives their primitives IDs.
pub fn process_vertices<'a>(
    format: &Format,
    inputs: &'a [impl AsRef<DrawInput<'a>> + Sync],
    VertexBuffer { used, records, screen, indices }: &'a mut VertexBuffer,
) -> Result<Vec<Primitives<'a>>, PassError> {
    used.clear();
    used.try_reserve_exact(inputs.len())?;
    used.par_extend(
        inputs
            .par_iter()
            .map(AsRef::as_ref)
            .map(|input| UsedVertices::of(input.topology, input.vertex_count)),
    );
    let inputs = inputs.iter().map(AsRef::as_ref).zip(&*used);

    let mut totals = [0usize; 4];
    for (input, used) in inputs.clone() {
        let vertices = used.count().saturating_mul(input.instances);
        let own = [
            input.topology.count().saturating_mul(input.instances),
            vertices,
            vertices.saturating_mul(record_length(input.varyings)),
            repeated(input.topology, input.instances),
        ];
        totals = std::array::from_fn(|i| totals[i].saturating_add(own[i]));
    }
    let [primitives, vertices, quads, repeats] = totals;
    if i32::try_from(primitives).and(u32::try_from(vertices)).and(u32::try_from(inputs.len())).is_err() {
        return Err(PassError::TooManyPrimitives);
    }
    let mut records = grow(records, quads, Default::default)?;
    let mut screen = grow(screen, vertices, Default::default)?;
    let mut indices = grow(indices, repeats, || 0)?;

    let (mut draws, mut first) = (Vec::new(), 0);
    reserve(&mut draws, inputs.len())?;
    for (input, used) in inputs {
        let (topology, first_index) = used.topology(input.topology, input.instances, &mut indices);
        let vertices = used.count() * input.instances;
        let (stride, end) = (record_length(input.varyings), first + topology.count());
        let scissor = format.bounds().intersect(input.state.scissor.into());
        draws.push(Primitives {
            input,
            topology,
            used,
            first_index,
            records: records.split_off_mut(..vertices * stride).expect("counted above"),
            stride,
            screen: screen.split_off_mut(..vertices).expect("counted above"),
            splats: splat::fit(topology) && format.antialias == Antialias::None,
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
