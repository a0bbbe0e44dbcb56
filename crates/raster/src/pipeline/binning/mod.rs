//! Stage 2, binning: list, for each tile, the triangles that may touch it. Back faces are culled on the way.
//!
//! Triangles are taken 16 at a time. Those that follow each other in a mesh mostly lie together, so a tile's list has one
//! entry for all of them, with a bit for each.

pub mod lists;
pub mod queue;

use std::ops::Range;

use fearless_simd::{f32x16, mask32x16, prelude::*};
use rayon::prelude::*;

use self::lists::{Bins, Entry, PIECES_PER_RUN, RUNS, TileLists};
use super::{
    bounds::{Bounds, GroupBounds},
    geometry::{
        assemble::{Classified, MOST_PIECES, assemble, pieces},
        group::{GROUP, Triangle, TriangleBuffer, TriangleGroup, first_lanes, set_lanes},
        vertex::Primitives,
    },
    memory::{PassError, grow, prefetch, try_push},
    stats::Stats,
    tile::{CELL, CELLS_ACROSS, Format, TILE, cell_bits},
};
use crate::{antialias::SUBPIXELS, geometry::Topology, inline, vectorized};

/// So many primitives are worth cutting into two jobs.
const LONG_RUN: u32 = 2048;

/// Several groups are read at once, which lets their cache misses overlap.
type Buffers = [TriangleBuffer; 4];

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
        fill(bins, format, draws, first..total.min(first + length))
    });
    let stats = stats.try_reduce(Stats::default, |a, b| Ok(a + b))?;
    Ok((TileLists(runs), stats))
}

/// Bins one run of primitives.
fn fill(bins: &mut Bins, format: &Format, draws: &[Primitives], ids: Range<u32>) -> Result<Stats, PassError> {
    bins.clear(format.tile_count())?;
    let (first, mut stats) = (draws.partition_point(|draw| draw.ids.end <= ids.start), Stats::default());
    let mut buffers = Default::default();
    for (draw, primitives) in
        (first as u32..).zip(&draws[first..]).take_while(|(_, own)| own.ids.start < ids.end)
    {
        let ids = primitives.ids.start.max(ids.start)..primitives.ids.end.min(ids.end);
        let (count, mut binner) = (ids.len() as u64, Binner { bins, format, primitives, draw });
        if primitives.scissor.is_empty() {
            stats = stats + Stats { primitives: count, culled: count, ..Stats::default() };
        } else if let Topology::Screen = primitives.topology {
            let cells = primitives.scissor.coarsen(CELL);
            binner.add_to_tiles(cells.coarsen(CELLS_ACROSS), cells, ids.start, f32::NEG_INFINITY)?;
        } else {
            stats = stats + vectorized!(|simd| binner.add_primitives(simd, ids, &mut buffers))?;
        }
    }
    Ok(stats)
}

/// Adds the primitives of one draw to the lists.
struct Binner<'a> {
    bins: &'a mut Bins,
    format: &'a Format,
    primitives: &'a Primitives<'a>,
    draw: u32,
}

impl Binner<'_> {
    #[inline(always)]
    fn add_primitives<S: Simd>(
        &mut self,
        simd: S,
        ids: Range<u32>,
        buffers: &mut Buffers,
    ) -> Result<Stats, PassError> {
        let mut stats = Stats { primitives: ids.len() as u64, culled: ids.len() as u64, ..Stats::default() };
        for start in ids.clone().step_by(GROUP * buffers.len()) {
            assemble_run(
                self.primitives,
                start..ids.end.min(start + (GROUP * buffers.len()) as u32),
                buffers,
            );
            for (first, buffer) in (start..ids.end).step_by(GROUP).zip(&mut *buffers) {
                let (group, len) = (buffer.group(simd), GROUP.min((ids.end - first) as usize));
                let classified = Classified::of(group, first_lanes(len), self.primitives);
                stats.clipped += u64::from(classified.clipped.count_ones());
                stats.culled -= if classified.in_pieces == 0 {
                    self.add_group(group, buffer, first, classified.whole)?.count_ones().into()
                } else {
                    self.add_in_pieces(buffer, first, classified)?
                };
            }
        }
        Ok(stats)
    }

    /// Bins a group of primitives as [`pieces`]. To keep the order, a whole one among them becomes a piece too. Returns
    /// how many of them are listed.
    fn add_in_pieces(
        &mut self,
        buffer: &mut TriangleBuffer,
        first: u32,
        classified: Classified,
    ) -> Result<u64, PassError> {
        let stored = &mut self.bins.pieces;
        let start = stored.len();
        if start + MOST_PIECES * GROUP > PIECES_PER_RUN as usize {
            return Err(PassError::TooManyPrimitives);
        }
        stored.try_reserve(MOST_PIECES * GROUP)?;
        for lane in set_lanes(classified.whole | classified.in_pieces) {
            let (id, has) = (first + lane as u32, |lanes: u64| lanes >> lane & 1 == 1);
            if has(classified.whole) {
                stored.push((id, buffer.get(lane)));
            } else {
                pieces(self.primitives, id, has(classified.clipped), &mut |piece| stored.push((id, piece)));
            }
        }
        let mut listed = 0u32;
        for start in (start..stored.len()).step_by(GROUP) {
            let (code, pieces) = (self.bins.piece_code(start), &self.bins.pieces[start..]);
            let len = pieces.len().min(GROUP);
            (0..len).for_each(|lane| buffer.put(lane, pieces[lane].1.each_ref()));
            let kept =
                vectorized!(|simd| self.add_group(buffer.group(simd), buffer, code, first_lanes(len)))?;
            set_lanes(kept).for_each(|lane| listed |= 1 << (self.bins.pieces[start + lane].0 - first));
        }
        Ok(listed.count_ones().into())
    }

    /// Bins those of the triangles `chosen` that may cover a sample, and returns them. Their codes count from `first`.
    #[inline(always)]
    fn add_group<S: Simd>(
        &mut self,
        group: TriangleGroup<S>,
        buffer: &TriangleBuffer,
        first: u32,
        chosen: u64,
    ) -> Result<u64, PassError> {
        let (simd, state) = (group.0[0].x.simd, &self.primitives.input.state);
        let pixels = group.pixels(self.format.antialias.offsets(), self.primitives.scissor);
        let kept = pixels.is_not_empty() & mask32x16::from_bitmask(simd, chosen);
        let bits = kept.to_bitmask();
        if bits == 0 {
            return Ok(0);
        }
        let infinity = f32x16::splat(simd, f32::INFINITY);
        let nearest =
            if state.biases_nearer() { -infinity } else { group.nearest(state.depth_test.farther()) };
        let cells = pixels.coarsen(CELL);
        let (all_cells, all_nearest) = (cells.enclose(kept), kept.select(nearest, infinity).reduce_min());
        let (tiles, all_tiles) = (cells.coarsen(CELLS_ACROSS), all_cells.coarsen(CELLS_ACROSS));
        if all_tiles.count() == 1 {
            self.add((all_tiles.left, all_tiles.top), all_cells, first, bits as u16, all_nearest)?;
        } else if all_tiles.count() as u32 <= bits.count_ones() {
            for row in all_tiles.rows() {
                for column in all_tiles.columns() {
                    let inside = bits & tiles.contain(column, row).to_bitmask();
                    if inside != 0 {
                        self.add((column, row), all_cells, first, inside as u16, all_nearest)?;
                    }
                }
            }
        } else {
            self.add_singly((tiles, cells), buffer, first, bits, nearest)?;
        }
        Ok(bits)
    }

    /// Gives each of the triangles `chosen` its own entries.
    #[inline(always)]
    fn add_singly<S: Simd>(
        &mut self,
        (tiles, cells): (GroupBounds<S>, GroupBounds<S>),
        buffer: &TriangleBuffer,
        first: u32,
        chosen: u64,
        nearest: f32x16<S>,
    ) -> Result<(), PassError> {
        let in_one_tile = tiles.count().simd_eq(1).to_bitmask();
        for lane in set_lanes(chosen) {
            let (tiles, cells, code) = (tiles.get(lane), cells.get(lane), first + lane as u32);
            if in_one_tile >> lane & 1 == 1 {
                self.add((tiles.left, tiles.top), cells, code, 1, nearest[lane])?;
            } else if tiles.columns().len().min(tiles.rows().len()) <= 2
                || self.primitives.topology.is_points()
            {
                self.add_to_tiles(tiles, cells, code, nearest[lane])?;
            } else {
                for column in tiles.columns() {
                    let crossed = tiles_crossed(buffer.get(lane), column).intersect(tiles);
                    self.add_to_tiles(crossed, cells, code, nearest[lane])?;
                }
            }
        }
        Ok(())
    }

    /// Lists one triangle, whose bounding box is `cells`, in all of `tiles`.
    #[inline(always)]
    fn add_to_tiles(
        &mut self,
        tiles: Bounds,
        cells: Bounds,
        code: u32,
        nearest: f32,
    ) -> Result<(), PassError> {
        for column in tiles.columns() {
            for row in tiles.rows() {
                self.add((column, row), cells, code, 1, nearest)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add(
        &mut self,
        (column, row): (i32, i32),
        cells: Bounds,
        first: u32,
        lanes: u16,
        nearest: f32,
    ) -> Result<(), PassError> {
        let entry = Entry { draw: self.draw, first, lanes, cells: cell_bits(cells, (column, row)), nearest };
        let list = &mut self.bins.tiles[self.format.tile_at(column as usize, row as usize)];
        // The processor cannot follow hundreds of lists that grow at once.
        prefetch(list.as_ptr().wrapping_add(list.len() + 4));
        try_push(list, entry)
    }
}

/// Fills `buffers` with the primitives `ids`.
#[inline(never)]
fn assemble_run(primitives: &Primitives, ids: Range<u32>, buffers: &mut Buffers) {
    let mut len = 0;
    assemble(
        primitives,
        ids,
        inline!(|_, corners| {
            buffers[len / GROUP % buffers.len()].put(len, corners);
            len += 1;
        }),
    );
}

/// The tiles of one `column` that a triangle crosses. A long, thin one misses nearly all of its bounding box.
fn tiles_crossed(triangle: Triangle, column: i32) -> Bounds {
    let in_tiles = |subpixels: i32| f64::from(subpixels) / f64::from(TILE as i32 * SUBPIXELS);
    let [a, b, c] = triangle.map(|corner| [in_tiles(corner.x), in_tiles(corner.y)]);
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
    Bounds { left: column, right: column + 1, top: top as i32, bottom: (bottom + 1.0) as i32 }
}
