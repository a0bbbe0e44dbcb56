//! The tiles' lists of triangles: what binning writes and rasterizing reads.

use crate::{
    geometry::Topology,
    pipeline::{
        geometry::{
            group::{GROUP, Triangle, TriangleBuffer},
            vertex::Primitives,
        },
        memory::{PassError, grow},
    },
};

/// The most jobs that binning is cut into.
pub const RUNS: u32 = 32;
/// Marks a code as the place of one of [`Bins::pieces`] rather than a primitive's ID.
pub const PIECE: u32 = 1 << 31;

/// So many unused entries in one run's lists are not worth freeing.
const SPARE_ENTRIES: usize = 1 << 15;

/// One triangle in a tile's list.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Its primitive's ID, or [`Bins::piece_code`].
    pub code: u32,
    /// None of its samples is nearer than this.
    pub nearest: f32,
}

/// The tiles' lists for one run of consecutive primitives.
#[derive(Default)]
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

    /// The code of one of the pieces.
    #[inline]
    pub fn piece_code(&self, piece: usize) -> u32 {
        PIECE + piece as u32 * RUNS + self.run
    }

    /// The piece of this run that has `code`.
    #[inline(always)]
    pub fn piece(&self, code: u32) -> &(u32, Triangle) {
        &self.pieces[((code - PIECE) / RUNS) as usize]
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

    /// How many triangles a tile has.
    pub fn count(self, tile: usize) -> usize {
        self.0.iter().map(|bins| bins.tiles[tile].len()).sum()
    }

    #[inline(always)]
    fn piece(self, code: u32) -> &'a (u32, Triangle) {
        self.0[(code % RUNS) as usize].piece(code)
    }

    /// The ID of the primitive that a code belongs to.
    #[inline(always)]
    pub fn id(self, code: u32) -> u32 {
        if code & PIECE == 0 { code } else { self.piece(code).0 }
    }

    /// Collects the triangles of up to [`GROUP`] codes of one draw, and returns their primitives' IDs.
    /// A whole triangle is looked up again, which is cheaper than storing it.
    #[inline(always)]
    pub fn collect(
        self,
        codes: &[u32],
        primitives: &Primitives,
        buffer: &mut TriangleBuffer,
    ) -> [u32; GROUP] {
        let (screen, first) = (&primitives.screen[..], primitives.ids.start);
        let triangles =
            if let Topology::Triangles(triangles) = primitives.topology { triangles } else { &[] };
        let mut ids = [0; GROUP];
        for (lane, (id, &code)) in ids.iter_mut().zip(codes).enumerate() {
            if let Some(&[a, b, c]) = triangles.get((code - first) as usize) {
                *id = code;
                buffer.put(lane, &[&screen[a as usize], &screen[b as usize], &screen[c as usize]]);
            } else {
                let (source, piece) = self.piece(code);
                *id = *source;
                buffer.put(lane, &piece.each_ref());
            }
        }
        ids
    }
}

/// Some consecutive entries of one tile, a field at a time.
#[derive(Clone, Copy)]
pub struct Entries<'a> {
    pub codes: &'a [u32],
    pub nearest: &'a [f32],
}

impl Entries<'_> {
    /// Removes the first `count`, and returns them.
    pub fn take(&mut self, count: usize) -> Self {
        let taken = Self { codes: &self.codes[..count], nearest: &self.nearest[..count] };
        *self = Self { codes: &self.codes[count..], nearest: &self.nearest[count..] };
        taken
    }
}

/// Memory for all the entries of one tile.
#[derive(Default)]
pub struct JoinedList {
    codes: Vec<u32>,
    nearest: Vec<f32>,
}

impl JoinedList {
    /// Joins a tile's lists from all the runs.
    pub fn join(&mut self, lists: TileLists, tile: usize) -> Result<Entries<'_>, PassError> {
        self.codes.clear();
        self.nearest.clear();
        let count = lists.count(tile);
        self.codes.try_reserve(count)?;
        self.nearest.try_reserve(count)?;
        for entries in lists.0.iter().map(|bins| &bins.tiles[tile]).filter(|entries| !entries.is_empty()) {
            self.codes.extend(entries.iter().map(|entry| entry.code));
            self.nearest.extend(entries.iter().map(|entry| entry.nearest));
        }
        Ok(Entries { codes: &self.codes, nearest: &self.nearest })
    }
}
