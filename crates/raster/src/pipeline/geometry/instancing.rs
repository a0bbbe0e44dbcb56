//! Instancing: repeat a draw's indices for each copy of its vertices, so that later stages see one merged mesh.

use rayon::prelude::*;

use super::vertex::DrawInput;
use crate::geometry::Topology;

/// So many indices are worth a job of their own.
const CHUNK: usize = 1 << 14;

/// The indices that must be repeated: those of one instance, if there are several.
pub fn repeated<'a>(input: &DrawInput<'a>) -> &'a [u32] {
    match input.topology {
        _ if input.instances == 1 => &[],
        Topology::Triangles(triangles) | Topology::Wireframe(triangles, _) => triangles.as_flattened(),
        Topology::Lines(lines, _) => lines.as_flattened(),
        Topology::Points(..) | Topology::SizedPoints(..) | Topology::Screen => &[],
    }
}

/// The topology of all the instances together. Its indices are written at the start of `buffer`, and cut off it.
pub fn merge<'a>(input: &DrawInput<'a>, buffer: &mut &'a mut [u32]) -> Topology<'a> {
    if input.instances == 1 {
        return input.topology;
    }
    let (own, vertices) = (repeated(input), input.vertex_count as u32);
    let merged = buffer.split_off_mut(..own.len() * input.instances).expect("the buffer holds every draw's");
    let length = own.len().max(1);
    let copies = merged.par_chunks_mut(length).with_min_len(CHUNK.div_ceil(length));
    copies.enumerate().for_each(|(instance, copy)| {
        for (merged, &index) in copy.iter_mut().zip(own) {
            // An index that is out of range must not reach the next instance's vertices.
            *merged = if index < vertices { index + instance as u32 * vertices } else { u32::MAX };
        }
    });
    match input.topology {
        Topology::Triangles(_) => Topology::Triangles(merged.as_chunks().0),
        Topology::Wireframe(_, width) => Topology::Wireframe(merged.as_chunks().0, width),
        Topology::Lines(_, width) => Topology::Lines(merged.as_chunks().0, width),
        Topology::Points(count, size) => Topology::Points(count * input.instances, size),
        Topology::SizedPoints(count, sizes) => Topology::SizedPoints(count * input.instances, sizes),
        Topology::Screen => Topology::Screen,
    }
}
