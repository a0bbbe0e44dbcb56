//! Cutting a pass into regions of the screen, and each region into batches of draws.
//!
//! A pass holds all its shaded vertices at once, and then needs no samples but those of one tile. A thousand
//! instances of a mesh outweigh the frame's samples, so it is cheaper to keep those and draw a few at a time.
//! Where each draw's scissor is small, the samples of one region at a time are enough, and draws that are sorted
//! together need meet only where they overlap.

use super::{
    bounds::Bounds,
    draw::Draw,
    tile::{Format, TILE},
};

/// About what a batch's vertices may take for each thread. A region's samples may take twice that.
const BYTES_PER_THREAD: usize = 1 << 19;
/// A smaller pass is never cut, since that takes time.
const LEAST_BYTES: usize = 64 << 20;
/// How many times over a region's vertices may be shaded on average, to save samples and to save sorted draws.
const MOST_REPEATS: [f32; 2] = [1.5, 5.0];
/// The side of the smallest region.
const SMALLEST: usize = 16;

/// Some whole tiles or a part of one, and the numbers of the draws that may touch them.
pub struct Region {
    pub pixels: Bounds,
    pub batches: Vec<Vec<usize>>,
}

impl Region {
    /// The numbers of the tiles that it lies in.
    pub fn tiles(&self, format: &Format) -> impl Iterator<Item = usize> {
        let tiles = self.pixels.coarsen(TILE);
        tiles.rows().flat_map(move |row| {
            tiles.columns().map(move |column| format.tile_at(column as usize, row as usize))
        })
    }

    /// Whether its tiles are finished once it is drawn. The parts of a tile come together, the bottom right one last.
    pub fn ends_its_tiles(&self, format: &Format) -> bool {
        let ends = |end: i32, length: usize| end as usize == length || end % TILE as i32 == 0;
        ends(self.pixels.right, format.width) && ends(self.pixels.bottom, format.height)
    }
}

/// The regions of the frame, if they would take much less memory than one pass.
pub fn regions(format: &Format, draws: &[Draw]) -> Option<Vec<Region>> {
    let planner = Planner { format, draws, budget: BYTES_PER_THREAD * rayon::current_num_threads().max(2) };
    let whole: usize = draws.iter().map(size).sum();
    if whole < LEAST_BYTES {
        return None;
    }
    let mut regions = Vec::new();
    planner.divide(format.bounds(), &Vec::from_iter(0..draws.len()), 1.0, &mut regions);
    let need = |region: &Region| planner.samples(region.pixels) + planner.largest(&region.batches);
    regions.iter().all(|region| 2 * need(region) < whole).then_some(regions)
}

struct Planner<'a> {
    format: &'a Format,
    draws: &'a [Draw<'a>],
    budget: usize,
}

impl Planner<'_> {
    /// Halves `pixels` while they are over the budget, and while few of `members` would be drawn in both halves.
    fn divide(&self, pixels: Bounds, members: &[usize], repeats: f32, regions: &mut Vec<Region>) {
        let batches = self.batches(members);
        let is_crowded = self.largest(&batches) > 2 * self.budget;
        let is_large = is_crowded || self.samples(pixels) > 2 * self.budget;
        if let Some(halves) = halves(pixels).filter(|_| is_large) {
            let touches = |draw: usize, half| {
                !Bounds::from(self.draws[draw].input.state.scissor).intersect(half).is_empty()
            };
            let [first, second] =
                halves.map(|half| Vec::from_iter(members.iter().copied().filter(|&i| touches(i, half))));
            let (before, after) = (self.vertices(members), self.vertices(&first) + self.vertices(&second));
            let growth = if after <= self.budget { 1.0 } else { after as f32 / before as f32 };
            let repeats = repeats * growth;
            if repeats < MOST_REPEATS[usize::from(is_crowded)] {
                self.divide(halves[0], &first, repeats, regions);
                return self.divide(halves[1], &second, repeats, regions);
            }
        }
        regions.push(Region { pixels, batches });
    }

    /// Each run of draws that are sorted together is a batch of its own.
    fn batches(&self, members: &[usize]) -> Vec<Vec<usize>> {
        let mut bytes = 0;
        let stay_together = |&a: &usize, &b: &usize| {
            bytes += size(&self.draws[a]);
            let (run, next) = (self.draws[a].sorted_until, self.draws[b].sorted_until);
            let stay = run == next && (run.is_some() || bytes < self.budget);
            bytes *= usize::from(stay);
            stay
        };
        members.chunk_by(stay_together).map(Vec::from).collect()
    }

    fn vertices(&self, members: &[usize]) -> usize {
        members.iter().map(|&draw| size(&self.draws[draw])).sum()
    }

    fn largest(&self, batches: &[Vec<usize>]) -> usize {
        batches.iter().map(|batch| self.vertices(batch)).max().unwrap_or(0)
    }

    fn samples(&self, pixels: Bounds) -> usize {
        let samples = pixels.columns().len() * pixels.rows().len() * self.format.antialias.samples();
        samples.saturating_mul(size_of::<f32>() * (self.format.background.len() + 1))
    }
}

/// `pixels` cut across their longer side, between two tiles if they have several.
fn halves(pixels: Bounds) -> Option<[Bounds; 2]> {
    let side = if pixels.columns().len().max(pixels.rows().len()) > TILE { TILE } else { SMALLEST };
    let cells = pixels.coarsen(side);
    let [x, y] =
        [cells.left.midpoint(cells.right), cells.top.midpoint(cells.bottom)].map(|cell| cell * side as i32);
    match (cells.columns().len(), cells.rows().len()) {
        (1, 1) => None,
        (columns, rows) if columns > rows => {
            Some([Bounds { right: x, ..pixels }, Bounds { left: x, ..pixels }])
        }
        _ => Some([Bounds { bottom: y, ..pixels }, Bounds { top: y, ..pixels }]),
    }
}

/// A vertex has its position in clip space and on the screen, and its varyings. A primitive has its entries in the bins.
fn size(Draw { input, .. }: &Draw) -> usize {
    let vertices = input.vertex_count.min(input.topology.indices().map_or(usize::MAX, <[_]>::len));
    input.instances * (vertices * size_of::<f32>() * (8 + input.varyings) + 4 * input.topology.count())
}
