//! Stage 2, binning: list, for each tile, the triangles that may touch it. Back faces are culled on the way.

pub mod lists;

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};
use rayon::prelude::*;

use self::lists::{Bins, Entry, PIECE, RUNS, TileLists};
use super::{
    bounds::Bounds,
    geometry::{
        assemble::{Assembled, MOST_PIECES, classify, pieces},
        group::{GROUP, TriangleBuffer, set_lanes},
        screen::ScreenVertex,
        vertex::Primitives,
    },
    memory::{PassError, grow, try_push},
    stats::Stats,
    tile::{Format, TILE},
};
use crate::{antialias::SUBPIXELS, geometry::Topology, vectorized};

/// So many primitives are worth cutting into two jobs.
const LONG_RUN: u32 = 2048;

/// Bins all the primitives of a pass. Each thread takes runs of consecutive ones, and fills one of `runs` for each.
pub fn sort_into_tiles<'a>(
    format: &Format,
    draws: &[Primitives],
    runs: &'a mut Vec<Bins>,
) -> Result<(TileLists<'a>, Stats), PassError> {
    let total = draws.last().map_or(0, |draw| draw.ids.end);
    // A power of two of equal runs shares out evenly.
    let length = total.div_ceil(total.div_ceil(LONG_RUN).next_power_of_two().min(RUNS)).max(1);
    let runs = grow(runs, total.div_ceil(length) as usize, Bins::default)?;
    let stats = runs.par_iter_mut().enumerate().with_max_len(1).map(|(run, bins)| {
        let first = run as u32 * length;
        bins.run = run as u32;
        bins.fill(format, draws, first..total.min(first + length))
    });
    let stats = stats.try_reduce(Stats::default, |a, b| Ok(a + b))?;
    Ok((TileLists(runs), stats))
}

impl Bins {
    fn fill(&mut self, format: &Format, draws: &[Primitives], ids: Range<u32>) -> Result<Stats, PassError> {
        self.clear(format.tile_count())?;
        let mut stats = Stats::default();
        let owners =
            draws[Primitives::owner(draws, ids.start)..].iter().take_while(|draw| draw.ids.start < ids.end);
        for primitives in owners {
            let ids = primitives.ids.start.max(ids.start)..primitives.ids.end.min(ids.end);
            if primitives.scissor.is_empty() {
                stats = stats
                    + Stats { primitives: ids.len() as u64, culled: ids.len() as u64, ..Stats::default() };
            } else if let Topology::Screen = primitives.topology {
                self.add(format, primitives.scissor.coarsen(TILE), Entry { code: ids.start, nearest: 0.0 })?;
            } else {
                stats = stats + vectorized!(|simd| self.add_primitives(simd, format, primitives, ids))?;
            }
        }
        Ok(stats)
    }

    #[inline(always)]
    fn add_primitives<S: Simd>(
        &mut self,
        simd: S,
        format: &Format,
        primitives: &Primitives,
        ids: Range<u32>,
    ) -> Result<Stats, PassError> {
        let (topology, screen, first) = (primitives.topology, &*primitives.screen, primitives.ids.start);
        let mut stats = Stats { primitives: ids.len() as u64, culled: ids.len() as u64, ..Stats::default() };
        let mut pending = PendingTriangles {
            triangles: TriangleBuffer::default(),
            codes: [0; GROUP],
            last_binned: u32::MAX,
        };
        let mut len = 0;
        for id in ids {
            match classify(topology, screen, (id - first) as usize) {
                Assembled::Dropped => {}
                Assembled::Whole(triangle) => len = pending.put(len, id, &triangle),
                Assembled::InPieces { clipped } => {
                    stats.clipped += u64::from(clipped);
                    for piece in self.add_pieces(primitives, id, clipped)? {
                        if len == GROUP {
                            stats.culled -= self.add_group(simd, format, primitives, &mut pending, len)?;
                            len = 0;
                        }
                        len = pending.put(len, self.piece_code(piece), &self.pieces[piece].1.each_ref());
                    }
                }
            }
            if len == GROUP {
                stats.culled -= self.add_group(simd, format, primitives, &mut pending, len)?;
                len = 0;
            }
        }
        stats.culled -= self.add_group(simd, format, primitives, &mut pending, len)?;
        Ok(stats)
    }

    /// Stores the [`pieces`] of a primitive, and returns where they are.
    fn add_pieces(
        &mut self,
        primitives: &Primitives,
        id: u32,
        clipped: bool,
    ) -> Result<Range<usize>, PassError> {
        let first = self.pieces.len();
        if first + MOST_PIECES > (PIECE / RUNS) as usize {
            return Err(PassError::TooManyPrimitives);
        }
        self.pieces.try_reserve(MOST_PIECES)?;
        pieces(primitives, id, clipped, &mut |piece| self.pieces.push((id, piece)));
        Ok(first..self.pieces.len())
    }

    /// Bins those of the first `len` triangles that face the right way and may cover a sample. Returns how many
    /// new primitives they belong to.
    #[inline(always)]
    fn add_group<S: Simd>(
        &mut self,
        simd: S,
        format: &Format,
        primitives: &Primitives,
        pending: &mut PendingTriangles,
        len: usize,
    ) -> Result<u64, PassError> {
        let group = pending.triangles.group(simd);
        let pixels = group.pixels(format.antialias.offsets(), primitives.scissor);
        // Pieces were culled before they were cut.
        let is_piece = u32x16::load_array(simd, pending.codes).simd_ge(PIECE);
        let faces_right =
            is_piece | (group.signed_area() * primitives.input.state.cull.wanted_sign()).simd_ge(0.0);
        let kept = (pixels.is_not_empty() & faces_right).to_bitmask() & ((1 << len) - 1);
        let tiles = pixels.coarsen(TILE);
        let in_one_tile = tiles.count().simd_eq(1).to_bitmask();
        // As in `Format::tile_at`.
        let first_tile = tiles.top * format.columns() as i32 + tiles.left;
        let nearest = group.nearest();
        for lane in set_lanes(kept) {
            let entry = Entry { code: pending.codes[lane], nearest: nearest[lane] };
            if in_one_tile >> lane & 1 == 1 {
                try_push(&mut self.tiles[first_tile[lane] as usize], entry)?;
            } else if tiles.get(lane).columns().len().min(tiles.get(lane).rows().len()) <= 2 {
                self.add(format, tiles.get(lane), entry)?;
            } else {
                self.add_large(format, tiles.get(lane), entry, pending.triangles.positions(lane))?;
            }
        }
        let mut binned = u64::from((kept & !is_piece.to_bitmask()).count_ones());
        for id in set_lanes(kept & is_piece.to_bitmask()).map(|lane| self.piece(pending.codes[lane]).0) {
            binned += u64::from(std::mem::replace(&mut pending.last_binned, id) != id);
        }
        Ok(binned)
    }

    /// Lists `entry` in only those of `tiles` that its triangle crosses, column by column. A long, thin
    /// one misses nearly all of its bounding box.
    fn add_large(
        &mut self,
        format: &Format,
        tiles: Bounds,
        entry: Entry,
        corners: [[i32; 2]; 3],
    ) -> Result<(), PassError> {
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
                Bounds { left: column, right: column + 1, top: top as i32, bottom: (bottom + 1.0) as i32 };
            self.add(format, crossed.intersect(tiles), entry)?;
        }
        Ok(())
    }

    /// Lists `entry` in all of `tiles`.
    #[inline(always)]
    fn add(&mut self, format: &Format, tiles: Bounds, entry: Entry) -> Result<(), PassError> {
        for column in tiles.columns() {
            for row in tiles.rows() {
                try_push(&mut self.tiles[format.tile_at(column as usize, row as usize)], entry)?;
            }
        }
        Ok(())
    }
}

/// Triangles that wait to be binned together.
struct PendingTriangles {
    triangles: TriangleBuffer,
    codes: [u32; GROUP],
    last_binned: u32,
}

impl PendingTriangles {
    /// Adds a triangle after the first `len`, and returns the new length.
    #[inline(always)]
    fn put(&mut self, len: usize, code: u32, triangle: &[&ScreenVertex; 3]) -> usize {
        self.codes[len % GROUP] = code;
        self.triangles.put(len, triangle);
        len + 1
    }
}
