//! Stage 3: list, for each tile, the triangles that may touch it.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};
use rayon::prelude::*;

use super::{
    Format,
    area::Area,
    assemble::{Assembled, assemble, pieces},
    draw::Prepared,
    group::{Collector, GROUP, lanes},
    lists::{Bins, Entry, PIECE, RUNS, Runs},
    tile::TILE,
    vertex::{SUBPIXELS, ScreenVertex},
};
use crate::{Stats, geometry::Topology, simd::vectorized};

/// So many primitives are worth cutting into two jobs.
const LONG_RUN: u32 = 2048;

/// Bins all the primitives of a pass, and returns the runs that it used.
pub fn sort_into_tiles<'a>(
    format: &Format,
    draws: &[Prepared],
    runs: &'a mut Vec<Bins>,
) -> (Runs<'a>, Stats) {
    let total = draws.last().map_or(0, |draw| draw.ids.end);
    // A power of two of equal runs shares out evenly.
    let length = total.div_ceil(total.div_ceil(LONG_RUN).next_power_of_two().min(RUNS)).max(1);
    let count = total.div_ceil(length) as usize;
    runs.resize_with(count.max(runs.len()), Bins::default);
    let stats = runs[..count].par_iter_mut().enumerate().with_max_len(1).map(|(run, bins)| {
        let first = run as u32 * length;
        bins.run = run as u32;
        bins.fill(format, draws, first..total.min(first + length))
    });
    let stats = stats.reduce(Stats::default, std::ops::Add::add);
    (Runs(&runs[..count]), stats)
}

impl Bins {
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
                self.add(format, prepared.scissor.coarsen(TILE), Entry { code: ids.start, nearest: 0.0 });
            } else {
                stats = stats + vectorized!(simd => self.add_primitives(simd, format, prepared, ids));
            }
        }
        stats
    }

    #[inline(always)]
    fn add_primitives<S: Simd>(
        &mut self,
        simd: S,
        format: &Format,
        prepared: &Prepared,
        ids: Range<u32>,
    ) -> Stats {
        let (topology, screen, first) =
            (prepared.draw.topology, &prepared.vertices.screen[..], prepared.ids.start);
        let mut stats = Stats { primitives: ids.len() as u64, culled: ids.len() as u64, ..Stats::default() };
        let (mut queue, mut len) =
            (Queue { triangles: Collector::default(), codes: [0; GROUP], last_binned: u32::MAX }, 0);
        for id in ids {
            match assemble(topology, screen, (id - first) as usize) {
                Assembled::Dropped => {}
                Assembled::Whole(triangle) => len = queue.put(len, id, &triangle),
                Assembled::InPieces { clipped } => {
                    stats.clipped += u64::from(clipped);
                    let before = self.pieces.len();
                    pieces(prepared, id, clipped, &mut |piece| self.pieces.push((id, piece)));
                    for piece in before..self.pieces.len() {
                        if len == GROUP {
                            stats.culled -=
                                self.add_group(simd, format, prepared, &mut queue, std::mem::take(&mut len));
                        }
                        len = queue.put(len, self.piece_code(piece), &self.pieces[piece].1.each_ref());
                    }
                }
            }
            if len == GROUP {
                stats.culled -= self.add_group(simd, format, prepared, &mut queue, std::mem::take(&mut len));
            }
        }
        stats.culled -= self.add_group(simd, format, prepared, &mut queue, len);
        stats
    }

    /// Bins those of the first `len` triangles that face the right way and may cover a sample. Returns how many
    /// new primitives they belong to.
    #[inline(always)]
    fn add_group<S: Simd>(
        &mut self,
        simd: S,
        format: &Format,
        prepared: &Prepared,
        queue: &mut Queue,
        len: usize,
    ) -> u64 {
        let group = queue.triangles.group(simd);
        let pixels = group.pixels(format.antialias.offsets(), prepared.scissor);
        // Pieces were culled before they were cut.
        let is_piece = u32x16::load_array(simd, queue.codes).simd_ge(PIECE);
        let faces_right =
            is_piece | (group.signed_area() * prepared.draw.state.cull.wanted_sign()).simd_ge(0.0);
        let kept = (pixels.hold_any() & faces_right).to_bitmask() & ((1 << len) - 1);
        let tiles = pixels.coarsen(TILE);
        let in_one_tile = tiles.count().simd_eq(1).to_bitmask();
        // As in `Format::tile_at`.
        let first_tile = tiles.top * format.columns() as i32 + tiles.left;
        let nearest = group.nearest();
        for lane in lanes(kept) {
            let entry = Entry { code: queue.codes[lane], nearest: nearest[lane] };
            if in_one_tile >> lane & 1 == 1 {
                self.tiles[first_tile[lane] as usize].push(entry);
            } else {
                self.add_wide(format, tiles.get(lane), entry, &queue.triangles, lane);
            }
        }
        let mut binned = u64::from((kept & !is_piece.to_bitmask()).count_ones());
        for id in lanes(kept & is_piece.to_bitmask()).map(|lane| self.piece(queue.codes[lane]).0) {
            binned += u64::from(std::mem::replace(&mut queue.last_binned, id) != id);
        }
        binned
    }

    /// Lists a triangle whose bounding box spans several `tiles`.
    #[inline(always)]
    fn add_wide(&mut self, format: &Format, tiles: Area, entry: Entry, triangles: &Collector, lane: usize) {
        if tiles.columns().len().min(tiles.rows().len()) <= 2 {
            self.add(format, tiles, entry);
        } else {
            self.add_large(format, tiles, entry, triangles.positions(lane));
        }
    }

    /// Lists `entry` in only those of `tiles` that its triangle crosses, column by column. A long, thin
    /// one misses nearly all of its bounding box.
    fn add_large(&mut self, format: &Format, tiles: Area, entry: Entry, corners: [[i32; 2]; 3]) {
        let [a, b, c] =
            corners.map(|corner| corner.map(|c| f64::from(c) / f64::from(TILE as i32 * SUBPIXELS)));
        for column in tiles.columns() {
            let (left, right) = (f64::from(column), f64::from(column + 1));
            let (mut top, mut bottom) = (f64::INFINITY, f64::NEG_INFINITY);
            for ([x0, y0], [x1, y1]) in [(a, b), (b, c), (c, a)] {
                let (from, to) = (x0.min(x1).max(left), x0.max(x1).min(right));
                if from <= to && x0 != x1 {
                    let [p, q] = [from, to].map(|x| y0 + (y1 - y0) * (x - x0) / (x1 - x0));
                    (top, bottom) = (top.min(p).min(q), bottom.max(p).max(q));
                }
            }
            // No sample lies on a tile's border, so rounding here cannot lose one.
            let crossed =
                Area { left: column, right: column + 1, top: top as i32, bottom: (bottom + 1.0) as i32 };
            self.add(format, crossed.intersect(tiles), entry);
        }
    }

    /// Lists `entry` in all of `tiles`.
    #[inline(always)]
    fn add(&mut self, format: &Format, tiles: Area, entry: Entry) {
        for column in tiles.columns() {
            for row in tiles.rows() {
                self.tiles[format.tile_at(column as usize, row as usize)].push(entry);
            }
        }
    }
}

/// Triangles that wait to be binned together.
struct Queue {
    triangles: Collector,
    codes: [u32; GROUP],
    last_binned: u32,
}

impl Queue {
    /// Adds a triangle after the first `len`, and returns the new length.
    #[inline(always)]
    fn put(&mut self, len: usize, code: u32, triangle: &[&ScreenVertex; 3]) -> usize {
        self.codes[len % GROUP] = code;
        self.triangles.put(len, triangle);
        len + 1
    }
}
