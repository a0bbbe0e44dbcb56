//! The tiles' lists of triangles: what binning writes and rasterizing reads.

use crate::pipeline::{
    geometry::{
        assemble::assemble,
        group::{Triangle, set_lanes},
        screen::ScreenVertex,
        vertex::Primitives,
    },
    memory::{PassError, grow, try_push},
};
use crate::{geometry::Topology, inline, simd::prefetch};

/// The most jobs that binning is cut into.
pub const RUNS: u32 = 32;
/// Marks a code as the place of one of [`Bins::pieces`] rather than a primitive's ID.
const PIECE: u32 = 1 << 31;
/// How many pieces one run has codes for.
pub const PIECES_PER_RUN: u32 = PIECE / RUNS;

/// So many unused entries in one run's lists are not worth freeing.
const SPARE_ENTRIES: usize = 1 << 14;

/// Some of 16 consecutive triangles of one draw, in a tile's list.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub draw: u32,
    /// The code of the first of the 16: its primitive's ID, or [`Bins::piece_code`].
    pub first: u32,
    /// A bit for each that may touch the tile.
    pub lanes: u16,
    /// A bit for each of the tile's [cells](crate::pipeline::tile::CELL) that they may touch. A
    /// [splat](super::splat) has its pixels here instead.
    pub cells: u16,
    /// None of their samples is at a lesser [distance](crate::DepthTest::farther) than this. A splat has its depth here.
    pub nearest: f32,
}

impl Entry {
    /// The indices of its triangles and of those between them, unless they are pieces.
    #[inline(always)]
    fn indices<'a>(&self, primitives: &Primitives<'a>) -> &'a [u32] {
        let Topology::Triangles(triangles) = primitives.topology else { return &[] };
        let first = (self.first - primitives.ids.start) as usize;
        let (start, end) = (self.lanes.trailing_zeros(), u16::BITS - self.lanes.leading_zeros());
        triangles.get(first + start as usize..first + end as usize).unwrap_or_default().as_flattened()
    }

    /// Asks for the indices of its triangles. A tile takes a little from many parts of a mesh, in an order that the
    /// processor cannot foresee.
    #[inline(always)]
    pub fn prefetch_indices(&self, draws: &[Primitives]) {
        spaced::<4>(self.indices(&draws[self.draw as usize]), inline!(|index| prefetch(index)));
    }

    /// Asks for their vertices, both for setup and for shading. Most are shared or next to each other, so a few will do.
    #[inline(always)]
    pub fn prefetch_vertices(&self, draws: &[Primitives]) {
        let primitives = &draws[self.draw as usize];
        let Primitives { first_index, stride, .. } = *primitives;
        let (screen, records) = (primitives.screen.as_ptr(), primitives.records.as_ptr());
        spaced::<17>(
            self.indices(primitives),
            inline!(|index| {
                let vertex = index.wrapping_sub(first_index) as usize;
                prefetch(screen.wrapping_add(vertex));
                prefetch(records.wrapping_add(vertex.wrapping_mul(stride)));
            }),
        );
    }

    /// An entry for each of its triangles.
    pub fn singly(self) -> impl Iterator<Item = Self> {
        set_lanes(self.lanes.into()).map(move |lane| Self {
            first: self.first + lane as u32,
            lanes: 1,
            ..self
        })
    }
}

/// The tiles' lists for one run of consecutive primitives.
#[derive(Default)]
#[repr(align(128))]
pub struct Bins {
    /// Which run of the pass this is.
    pub run: u32,
    /// For each tile, its entries.
    pub tiles: Vec<Vec<Entry>>,
    /// Triangles made by clipping or widening, each with the ID of the primitive that it came from.
    pub pieces: Vec<(u32, Triangle)>,
}

impl Bins {
    /// Empties the lists. Each keeps its memory, so a mesh that moves would leave a long one in every tile that it
    /// crossed. They are freed when most of that memory has gone unused.
    pub fn clear(&mut self, tile_count: usize) -> Result<(), PassError> {
        let (used, kept) =
            self.tiles.iter().fold((0, 0), |(used, kept), list| (used + list.len(), kept + list.capacity()));
        if kept > 8 * used + SPARE_ENTRIES {
            self.tiles.clear();
        }
        self.pieces.clear();
        grow(&mut self.tiles, tile_count, Vec::new)?.iter_mut().for_each(Vec::clear);
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, tile: usize, entry: Entry) -> Result<(), PassError> {
        let list = &mut self.tiles[tile];
        // The processor cannot follow hundreds of lists that grow at once.
        prefetch(list.as_ptr().wrapping_add(list.len() + 4));
        try_push(list, entry)
    }

    /// The code of one of the pieces.
    pub fn piece_code(&self, piece: usize) -> u32 {
        PIECE + self.run * PIECES_PER_RUN + piece as u32
    }
}

/// All the runs of a pass. Reading them in order gives a tile its triangles in the order of submission.
#[derive(Clone, Copy)]
pub struct TileLists<'a>(pub &'a [Bins]);

impl<'a> TileLists<'a> {
    /// Whether nothing is drawn in a tile.
    pub fn miss(self, tile: usize) -> bool {
        self.0.iter().all(|bins| bins.tiles[tile].is_empty())
    }

    /// Joins a tile's lists from all the runs, in `joined`.
    pub fn join(self, tile: usize, joined: &mut Vec<Entry>) -> Result<(), PassError> {
        joined.clear();
        joined.try_reserve(self.0.iter().map(|bins| bins.tiles[tile].len()).sum())?;
        self.0.iter().for_each(|bins| joined.extend_from_slice(&bins.tiles[tile]));
        Ok(())
    }

    /// Calls `take(primitive ID, corners)` for each triangle of `entry`. A whole one is looked up again, which is cheaper
    /// than storing it.
    #[inline(always)]
    pub fn read(self, entry: &Entry, draws: &[Primitives], mut take: impl FnMut(u32, [&ScreenVertex; 3])) {
        let codes = set_lanes(entry.lanes.into()).map(|lane| entry.first + lane as u32);
        let Some(piece) = entry.first.checked_sub(PIECE) else {
            return assemble(&draws[entry.draw as usize], codes, take);
        };
        let pieces = &self.0[(piece / PIECES_PER_RUN) as usize].pieces;
        for (id, triangle) in codes.map(|code| &pieces[(code % PIECES_PER_RUN) as usize]) {
            take(*id, triangle.each_ref());
        }
    }
}

/// Visits `N` evenly spaced items, from the first to the last. A loop over all would end where the processor cannot foresee.
#[inline(always)]
fn spaced<const N: usize>(items: &[u32], visit: impl Fn(&u32)) {
    if let Some(last) = items.len().checked_sub(1) {
        for i in 0..N {
            visit(&items[last * i / (N - 1)]);
        }
    }
}
