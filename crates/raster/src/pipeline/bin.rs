//! Stage 3: list, for each tile, the triangles that may touch it.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    Format,
    area::Area,
    assemble::{Assembled, Spread, Triangle, assemble, pieces},
    draw::Prepared,
    tile::TILE,
};
use crate::{Stats, geometry::Topology, simd::vectorized};

/// The fewest primitives that are worth a job of their own.
const SHORTEST_RUN: u32 = 2048;
/// Marks an entry as an index into [`Bins::pieces`] rather than a primitive's number.
const PIECE: u32 = 1 << 31;

/// The tiles' lists for one run of consecutive primitives. Reading the runs in order gives a tile its
/// triangles in the order of submission.
#[derive(Default)]
pub struct Bins {
    /// For each tile, its entries.
    pub tiles: Vec<Vec<u32>>,
    /// Triangles made by clipping or widening, each with the number of the primitive that it came from.
    pieces: Vec<(u32, Triangle)>,
}

/// Bins all the primitives of a pass, and returns the runs that it used.
pub fn sort_into_tiles<'a>(
    format: &Format,
    draws: &[Prepared],
    runs: &'a mut Vec<Bins>,
) -> (&'a [Bins], Stats) {
    let total = draws.last().map_or(0, |draw| draw.ids.end);
    let length = total.div_ceil(4 * rayon::current_num_threads() as u32).max(SHORTEST_RUN);
    let count = total.div_ceil(length) as usize;
    runs.resize_with(count.max(runs.len()), Bins::default);
    let stats = runs[..count].par_iter_mut().enumerate().with_max_len(1).map(|(run, bins)| {
        let first = run as u32 * length;
        bins.fill(format, draws, first..total.min(first + length))
    });
    let stats = stats.reduce(Stats::default, std::ops::Add::add);
    (&runs[..count], stats)
}

impl Bins {
    /// The number of the primitive that an entry belongs to.
    #[inline(always)]
    pub fn id(&self, entry: u32) -> u32 {
        if entry & PIECE == 0 { entry } else { self.pieces[(entry - PIECE) as usize].0 }
    }

    /// An entry's triangle. A whole one is looked up again, which is cheaper than storing it.
    #[inline(always)]
    pub fn triangle(&self, entry: u32, prepared: &Prepared) -> Triangle {
        if entry & PIECE == 0 {
            let ([a, b, c], screen) = (prepared.corners(entry), &prepared.vertices.screen);
            Triangle([screen[a], screen[b], screen[c]])
        } else {
            self.pieces[(entry - PIECE) as usize].1
        }
    }

    fn fill(&mut self, format: &Format, draws: &[Prepared], ids: Range<u32>) -> Stats {
        self.tiles.resize_with(format.tile_count(), Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
        self.pieces.clear();
        let mut stats = Stats::default();
        let owners =
            draws[Prepared::owner(draws, ids.start)..].iter().take_while(|draw| draw.ids.start < ids.end);
        for prepared in owners {
            let ids = prepared.ids.start.max(ids.start)..prepared.ids.end.min(ids.end);
            if let Topology::Screen = prepared.draw.topology {
                self.add(format, prepared.scissor, ids.start);
            } else {
                stats = stats + vectorized!(_ => self.add_primitives(format, prepared, ids));
            }
        }
        stats
    }

    #[inline(always)]
    fn add_primitives(&mut self, format: &Format, prepared: &Prepared, ids: Range<u32>) -> Stats {
        let spread = Spread::of(format.antialias.offsets());
        let mut stats = Stats { primitives: ids.len() as u64, ..Stats::default() };
        for id in ids {
            let binned = match assemble(prepared, id) {
                Assembled::Dropped => false,
                Assembled::Whole(triangle) => {
                    self.add(format, triangle.pixels(spread).intersect(prepared.scissor), id)
                }
                Assembled::InPieces { clipped } => {
                    stats.clipped += u64::from(clipped);
                    self.add_pieces(format, prepared, id, clipped, spread)
                }
            };
            stats.culled += u64::from(!binned);
        }
        stats
    }

    fn add_pieces(
        &mut self,
        format: &Format,
        prepared: &Prepared,
        id: u32,
        clipped: bool,
        spread: [Spread; 2],
    ) -> bool {
        let before = self.pieces.len();
        pieces(prepared, id, clipped, &mut |piece| {
            if self.add(
                format,
                piece.pixels(spread).intersect(prepared.scissor),
                PIECE | self.pieces.len() as u32,
            ) {
                self.pieces.push((id, piece));
            }
        });
        self.pieces.len() > before
    }

    /// Lists `entry` in every tile that `pixels` touches. Returns whether there was one.
    #[inline(always)]
    fn add(&mut self, format: &Format, pixels: Area, entry: u32) -> bool {
        if pixels.is_empty() {
            return false;
        }
        let tiles = pixels.coarsen(TILE);
        for column in tiles.columns() {
            for row in tiles.rows() {
                self.tiles[format.tile_at(column as usize, row as usize)].push(entry);
            }
        }
        true
    }
}
