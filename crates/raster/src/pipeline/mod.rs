//! The pipeline, stage by stage.
//!
//! ```text
//! for each vertex     1. vertex       run the vertex shader; project onto the screen
//! for each primitive  2. assemble     cull; clip (clip.rs); widen lines and points into triangles
//!                     3. bin          note it in each 64x64 tile that it may touch (lists.rs)
//! for each tile                       take the nearest triangles first (order.rs); drop hidden ones (occlusion.rs)
//!                     4. coverage     find the blocks (setup.rs, reach.rs) and the samples inside each triangle
//!                     5. visibility   test their depth (depth.rs); remember which primitive each sample shows
//!                     6. shade        gather 64 visible fragments (queue.rs); load their corners, and weigh those
//!                     7. (the fragment shader)
//!                     8. target       discard, blend and store
//!                     9. resolve      average the samples into pixels
//! ```
//! Each of the three loops is shared between threads. Bins keep the order of submission and tiles are
//! independent, so the picture does not depend on how many threads there are.

mod area;
mod assemble;
mod bin;
mod clip;
mod corners;
mod coverage;
mod depth;
mod draw;
mod group;
mod inspect;
pub mod interpolate;
mod lists;
mod occlusion;
mod order;
mod paint;
mod queue;
mod reach;
mod resolve;
mod setup;
mod shade;
mod share;
mod target;
mod tile;
mod update;
pub mod vertex;
mod visibility;

use rayon::prelude::*;

use self::{
    draw::Prepared,
    lists::{Bins, Runs},
    paint::Brushes,
    resolve::Resolver,
    share::{Job, share},
    tile::{TILE, Tile},
    vertex::Vertices,
};
pub use self::{
    draw::{Draw, Shading},
    resolve::Destination,
    tile::Format,
};
use crate::{Stats, lanes::Row};

/// A frame's samples, and the buffers that each pass reuses.
pub struct Pipeline {
    pub format: Format,
    tiles: Vec<Tile>,
    /// One for each draw.
    vertices: Vec<Vertices>,
    /// One for each run of primitives.
    bins: Vec<Bins>,
    jobs: Vec<Job<Part>>,
    /// One for each thread.
    workers: Vec<Worker>,
}

/// Aligned so that no two threads write to the same line of the cache.
#[derive(Default)]
#[repr(align(128))]
struct Worker {
    brushes: Brushes,
    /// Takes the place of the frame's own tile when the samples need not be kept.
    scratch: Tile,
}

/// A share of the work of [`Pipeline::render`].
enum Part {
    Tile(usize),
    /// Filling in the empty tiles of one row.
    Background {
        row: usize,
    },
}

impl Pipeline {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            tiles: Vec::new(),
            vertices: Vec::new(),
            bins: Vec::new(),
            jobs: Vec::new(),
            workers: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.tiles.iter_mut().for_each(Tile::clear);
    }

    /// Draws into the frame's own tiles.
    pub fn draw(&mut self, draws: &[Draw]) -> Stats {
        let Self { format, tiles, vertices, bins, workers, .. } = self;
        tiles.resize_with(format.tile_count(), Tile::default);
        let (pass, stats) = prepare(format, draws, vertices, bins);
        let jobs = tiles.iter_mut().enumerate().filter_map(|(index, tile)| pass.job(index, (index, tile)));
        let draw = |worker: &mut Worker, (index, tile): &mut (usize, &mut Tile)| {
            worker.brushes.draw_tile(&pass, *index, tile)
        };
        stats + share(workers, &mut jobs.collect::<Vec<_>>(), draw)
    }

    /// Draws each tile afresh, and resolves it at once.
    pub fn render(&mut self, draws: &[Draw], destination: Destination) -> Stats {
        let Self { format, vertices, bins, jobs, workers, .. } = self;
        let resolver = Resolver::new(format, destination);
        let (pass, binned) = prepare(format, draws, vertices, bins);
        jobs.clear();
        for row in 0..format.rows() {
            let tiles = (0..format.columns()).map(|column| format.tile_at(column, row));
            jobs.extend(tiles.filter_map(|index| pass.job(index, Part::Tile(index))));
            jobs.push(Job { cost: 0, place: row, part: Part::Background { row } });
        }
        let drawn = share(workers, jobs, |Worker { brushes, scratch }, part| match *part {
            Part::Tile(index) => {
                scratch.clear();
                let stats = brushes.draw_tile(&pass, index, scratch);
                resolver.resolve(index, scratch);
                stats
            }
            Part::Background { row } => {
                resolver.fill_background(row, |index| pass.runs.miss(index));
                Stats::default()
            }
        });
        binned + drawn
    }

    /// Resolves the frame's own tiles.
    pub fn resolve(&self, destination: Destination) {
        let resolver = Resolver::new(&self.format, destination);
        let drawn = self.tiles.par_iter().enumerate().filter(|(_, tile)| !tile.is_clear());
        drawn.for_each(|(index, tile)| resolver.resolve(index, tile));
        let is_clear = |index: usize| self.tiles.get(index).is_none_or(Tile::is_clear);
        (0..self.format.rows()).into_par_iter().for_each(|row| resolver.fill_background(row, is_clear));
    }

    /// The rows and lane that hold one sample, unless its tile is still clear.
    pub fn stored(&self, x: usize, y: usize, sample: usize) -> Option<(&[Row], usize)> {
        let tile = self.tiles.get(self.format.tile_at(x / TILE, y / TILE))?;
        let (block, lane) = tile::locate(x, y);
        (!tile.is_clear()).then(|| (tile.strip(block / 4, sample), block % 4 * 16 + lane))
    }
}

/// Everything that the tiles need to know about a pass.
struct Binned<'a> {
    format: &'a Format,
    draws: Vec<Prepared<'a>>,
    runs: Runs<'a>,
}

impl Binned<'_> {
    /// The job of drawing a tile, unless that is empty. One beside an empty tile is on an outline, and costs about as
    /// much as it has triangles. Any other is likely to be covered all over.
    fn job<P>(&self, index: usize, part: P) -> Option<Job<P>> {
        let triangles = Some(self.runs.count(index)).filter(|&count| count > 0)?;
        let (columns, tiles) = (self.format.columns(), self.format.tile_count());
        let around = [index.wrapping_sub(1), index + 1, index.wrapping_sub(columns), index + columns];
        let on_outline = around.into_iter().any(|tile| tile < tiles && self.runs.miss(tile));
        Some(Job { cost: if on_outline { triangles } else { usize::MAX }, place: index, part })
    }
}

/// Stages 1 to 3.
fn prepare<'a>(
    format: &'a Format,
    draws: &'a [Draw],
    vertices: &'a mut Vec<Vertices>,
    bins: &'a mut Vec<Bins>,
) -> (Binned<'a>, Stats) {
    vertices.resize_with(draws.len().max(vertices.len()), Vertices::default);
    vertices.par_iter_mut().zip(draws).for_each(|(vertices, draw)| vertices.shade(draw));
    let draws = Prepared::number(format, draws, vertices);
    let (runs, stats) = bin::sort_into_tiles(format, &draws, bins);
    (Binned { format, draws, runs }, stats)
}
