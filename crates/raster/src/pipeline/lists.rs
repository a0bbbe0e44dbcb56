//! The tiles' lists of triangles: what binning writes and rasterizing reads.

use super::{
    draw::Prepared,
    group::{Collector, GROUP, Triangle},
};
use crate::geometry::Topology;

/// The most jobs that binning is cut into.
pub const RUNS: u32 = 32;
/// Marks a code as the place of one of [`Bins::pieces`] rather than a primitive's number.
pub const PIECE: u32 = 1 << 31;

/// One triangle in a tile's list.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Its primitive's number, or [`Bins::piece_code`].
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
    /// Triangles made by clipping or widening, each with the number of the primitive that it came from.
    pub pieces: Vec<(u32, Triangle)>,
}

impl Bins {
    /// The code of one of the pieces.
    #[inline]
    pub fn piece_code(&self, piece: usize) -> u32 {
        assert!(piece < (PIECE / RUNS) as usize, "a pass has too many lines; split it in two");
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
pub struct Runs<'a>(pub &'a [Bins]);

impl<'a> Runs<'a> {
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

    /// The number of the primitive that a code belongs to.
    #[inline(always)]
    pub fn id(self, code: u32) -> u32 {
        if code & PIECE == 0 { code } else { self.piece(code).0 }
    }

    /// Collects the triangles of up to [`GROUP`] codes of one draw, and returns their primitives' numbers.
    /// A whole triangle is looked up again, which is cheaper than storing it.
    #[inline(always)]
    pub fn collect(self, codes: &[u32], prepared: &Prepared, collector: &mut Collector) -> [u32; GROUP] {
        let (screen, first) = (&prepared.vertices.screen[..], prepared.ids.start);
        let triangles =
            if let Topology::Triangles(triangles) = prepared.draw.topology { triangles } else { &[] };
        let mut ids = [0; GROUP];
        for (lane, (id, &code)) in ids.iter_mut().zip(codes).enumerate() {
            if let Some(&[a, b, c]) = triangles.get((code - first) as usize) {
                *id = code;
                collector.put(lane, &[&screen[a as usize], &screen[b as usize], &screen[c as usize]]);
            } else {
                let (source, piece) = self.piece(code);
                *id = *source;
                collector.put(lane, &piece.each_ref());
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

/// Room for all the entries of one tile.
#[derive(Default)]
pub struct List {
    codes: Vec<u32>,
    nearest: Vec<f32>,
}

impl List {
    /// Joins a tile's lists from all the runs.
    pub fn join(&mut self, runs: Runs, tile: usize) -> Entries<'_> {
        self.codes.clear();
        self.nearest.clear();
        for entries in runs.0.iter().map(|bins| &bins.tiles[tile]).filter(|entries| !entries.is_empty()) {
            self.codes.extend(entries.iter().map(|entry| entry.code));
            self.nearest.extend(entries.iter().map(|entry| entry.nearest));
        }
        Entries { codes: &self.codes, nearest: &self.nearest }
    }
}
