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

/// About what a batch's vertices may take for each thread, and a region's samples.
const BYTES_PER_THREAD: usize = 1 << 20;

/// Some whole tiles, and the numbers of the draws that may touch them.
pub struct Region {
    pub pixels: Bounds,
    pub batches: Vec<Vec<usize>>,
}

/// The regions of the frame, if they would take much less memory than one pass.
pub fn regions(format: &Format, draws: &[Draw]) -> Option<Vec<Region>> {
    let planner = Planner { format, draws, budget: BYTES_PER_THREAD * rayon::current_num_threads().max(2) };
    let whole: usize = draws.iter().map(size).sum();
    if whole < 16 * planner.budget {
        return None;
    }
    let mut regions = Vec::new();
    planner.divide(format.bounds(), &Vec::from_iter(0..draws.len()), &mut regions);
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
    fn divide(&self, pixels: Bounds, members: &[usize], regions: &mut Vec<Region>) {
        let batches = self.batches(members);
        let is_large = self.samples(pixels) > self.budget || self.largest(&batches) > 2 * self.budget;
        if let Some(halves) = halves(pixels).filter(|_| is_large) {
            let touches = |draw: usize, half| {
                !Bounds::from(self.draws[draw].input.state.scissor).intersect(half).is_empty()
            };
            let [first, second] =
                halves.map(|half| Vec::from_iter(members.iter().copied().filter(|&i| touches(i, half))));
            let (before, after) = (self.vertices(members), self.vertices(&first) + self.vertices(&second));
            if after <= before + (before / 3).max(self.budget) {
                self.divide(halves[0], &first, regions);
                return self.divide(halves[1], &second, regions);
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

/// `pixels` cut across their longer side, between two tiles.
fn halves(pixels: Bounds) -> Option<[Bounds; 2]> {
    let tiles = pixels.coarsen(TILE);
    let (x, y) =
        (tiles.left.midpoint(tiles.right) * TILE as i32, tiles.top.midpoint(tiles.bottom) * TILE as i32);
    match (tiles.columns().len(), tiles.rows().len()) {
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
