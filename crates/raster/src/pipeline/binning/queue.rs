//! Unpacking a tile's entries, most of which hold fewer than 16 triangles, into full groups.

use fearless_simd::Simd;

use super::lists::{Entry, TileLists};
use crate::{
    inline,
    pipeline::geometry::{
        group::{GROUP, TriangleBuffer, TriangleGroup},
        vertex::Primitives,
    },
    simd::prefetch_many,
};

/// So many groups are read at once, which lets their cache misses overlap.
const GROUPS: usize = 4;
/// The triangles in those.
pub const QUEUED: usize = GROUPS * GROUP;
/// Vertices are asked for so many entries before they are read. They come while the queue is being rasterized.
const LOOK_AHEAD: usize = 6;
/// A pass of no more primitives than this has them in the cache already.
const CACHED: u32 = 1 << 16;

/// A group of triangles, with the primitive and the draw of each.
pub struct Queued<'a, S: Simd> {
    pub triangles: TriangleGroup<S>,
    pub ids: &'a [u32; GROUP],
    pub draws: &'a [u32; GROUP],
    pub len: usize,
}

/// Triangles that wait to be rasterized. After [`QUEUED`] there is room for what an entry has left over.
pub struct TriangleQueue {
    triangles: TriangleBuffer<{ QUEUED + GROUP }>,
    ids: [u32; QUEUED + GROUP],
    draws: [u32; QUEUED + GROUP],
    len: usize,
}

impl Default for TriangleQueue {
    fn default() -> Self {
        Self { triangles: TriangleBuffer::default(), ids: [0; _], draws: [0; _], len: 0 }
    }
}

impl TriangleQueue {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Takes from `entries` until the queue is full, and drops those that `is_hidden`.
    #[inline(always)]
    pub fn fill(
        &mut self,
        entries: &mut &[Entry],
        (lists, draws): (TileLists, &[Primitives]),
        is_hidden: impl Fn(&Entry) -> bool,
    ) {
        let (mut len, mut rest) = (self.len, *entries);
        let is_large = draws.last().is_some_and(|last| last.ids.end > CACHED);
        while len < QUEUED
            && let Some(entry) = rest.split_off_first()
        {
            if is_large {
                // An entry's draw must have come before its indices can be asked for, and those before its vertices.
                if let Some(last) = rest.get(3 * LOOK_AHEAD).filter(|last| last.draw != entry.draw) {
                    prefetch_many(&draws[last.draw as usize], 1);
                }
                let shown =
                    inline!(|ahead: usize| rest.get(ahead).filter(inline!(|entry| !is_hidden(entry))));
                if let Some(later) = shown(2 * LOOK_AHEAD) {
                    later.prefetch_indices(draws);
                }
                if let Some(soon) = shown(LOOK_AHEAD) {
                    soon.prefetch_vertices(draws);
                }
            }
            if !is_hidden(entry) {
                self.draws[len..len + GROUP].fill(entry.draw);
                lists.read(
                    entry,
                    draws,
                    inline!(|id, triangle| {
                        self.triangles.put(len, triangle);
                        self.ids[len] = id;
                        len += 1;
                    }),
                );
            }
        }
        (self.len, *entries) = (len, rest);
    }

    /// How many groups are ready.
    #[inline(always)]
    pub fn groups(&self) -> usize {
        self.len.min(QUEUED).div_ceil(GROUP)
    }

    /// One of those.
    #[inline(always)]
    pub fn group<S: Simd>(&self, simd: S, number: usize) -> Queued<'_, S> {
        Queued {
            triangles: self.triangles.group(simd, number),
            ids: &self.ids.as_chunks().0[number],
            draws: &self.draws.as_chunks().0[number],
            len: GROUP.min(self.len - number * GROUP),
        }
    }

    /// Removes them.
    pub fn advance(&mut self) {
        self.len = self.len.saturating_sub(QUEUED);
        if self.len > 0 {
            self.triangles.shift(QUEUED);
            self.ids.copy_within(QUEUED.., 0);
            self.draws.copy_within(QUEUED.., 0);
        }
    }
}
