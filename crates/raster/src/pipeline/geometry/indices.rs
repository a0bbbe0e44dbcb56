//! A draw's indices: which of its vertices they use, and repeating them for each instance.
//!
//! Many draws often share one vertex buffer, each with its own part of the indices. Each must then shade only its own
//! vertices.

use std::ops::Range;

use rayon::prelude::*;

use crate::{geometry::Topology, vectorized};

/// So many indices are worth a job of their own.
const CHUNK: usize = 1 << 14;
/// How many vertices the post-transform cache remembers.
const CACHE: usize = 1 << 14;

/// The vertices that a draw shades for each instance.
pub enum UsedVertices {
    /// From its least index to its greatest.
    Range(Range<usize>),
    /// Its indices are scattered through the buffer. These new ones point into a list of the vertices that they named.
    Listed { vertices: Vec<u32>, indices: Vec<u32> },
}

impl UsedVertices {
    /// Those that `topology` uses of a buffer of `count`.
    pub fn of(topology: Topology, count: usize) -> Self {
        // A whole mesh has six indices to a vertex, so one with nearly that many is not worth searching.
        let Some(indices) = topology.indices().filter(|indices| indices.len() / 4 < count) else {
            return Self::Range(0..count);
        };
        let (least, most) = vectorized!(|_| extremes(indices));
        let end = (most as usize).saturating_add(1).min(count);
        let range = (least as usize).min(end)..end;
        let listed = (range.len() > indices.len()).then(|| Self::list(indices, count));
        listed.flatten().unwrap_or(Self::Range(range))
    }

    /// Lists each vertex as it is first used, and again only if it has left the cache since. `None` if memory is short.
    fn list(old: &[u32], count: usize) -> Option<Self> {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        vertices.try_reserve_exact(old.len()).and(indices.try_reserve_exact(old.len())).ok()?;
        let slots = old.len().min(CACHE).next_power_of_two();
        let mut cache = vec![u32::MAX; slots];
        indices.extend(old.iter().map(|&index| {
            if index as usize >= count {
                return u32::MAX;
            }
            let cached = &mut cache[index as usize & (slots - 1)];
            if vertices.get(*cached as usize) != Some(&index) {
                *cached = vertices.len() as u32;
                vertices.push(index);
            }
            *cached
        }));
        Some(Self::Listed { vertices, indices })
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::Listed { vertices, .. } => vertices.len(),
        }
    }

    /// The vertex that comes `nth`, and those after it that are next to it in the buffer.
    pub fn run_from(&self, nth: usize) -> Range<usize> {
        match self {
            Self::Range(range) => range.start + nth..range.end,
            Self::Listed { vertices, .. } => vertices[nth] as usize..vertices[nth] as usize + 1,
        }
    }

    /// The topology of all `instances` together, as if they were one mesh, and the index in it of the first vertex that
    /// is shaded. The [`repeated`] indices are written at the start of `buffer`, and cut off it.
    pub fn topology<'a>(
        &'a self,
        own: Topology<'a>,
        instances: usize,
        buffer: &mut &'a mut [u32],
    ) -> (Topology<'a>, u32) {
        let (own, first) = match self {
            Self::Range(range) => (own, range.start as u32),
            Self::Listed { indices, .. } => (own.with_indices(indices), 0),
        };
        match own {
            _ if instances == 1 => (own, first),
            Topology::Points(count, size) => (Topology::Points(count * instances, size), 0),
            Topology::SizedPoints(count, sizes) => (Topology::SizedPoints(count * instances, sizes), 0),
            _ => {
                let merged =
                    buffer.split_off_mut(..repeated(own, instances)).expect("the buffer holds them all");
                repeat(own.indices().unwrap_or_default(), first, self.count() as u32, merged);
                (own.with_indices(merged), 0)
            }
        }
    }
}

/// How many indices must be written out for so many `instances`.
pub fn repeated(topology: Topology, instances: usize) -> usize {
    if instances == 1 { 0 } else { topology.indices().map_or(0, <[_]>::len).saturating_mul(instances) }
}

/// Fills `merged` with copies of the indices `own`, whose `count` vertices start at `first`.
fn repeat(own: &[u32], first: u32, count: u32, merged: &mut [u32]) {
    let length = own.len().max(1);
    let copies = merged.par_chunks_mut(length).with_min_len(CHUNK.div_ceil(length));
    copies.enumerate().for_each(|(instance, copy)| {
        for (merged, index) in copy.iter_mut().zip(own) {
            // An index that is out of range must not reach the next instance's vertices.
            let index = index.wrapping_sub(first);
            *merged = if index < count { index + instance as u32 * count } else { u32::MAX };
        }
    });
}

#[inline(always)]
fn extremes(indices: &[u32]) -> (u32, u32) {
    let (mut least, mut most) = (u32::MAX, 0);
    for &index in indices {
        (least, most) = (least.min(index), most.max(index));
    }
    (least, most)
}
