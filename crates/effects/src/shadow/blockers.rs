//! Sparing the filters their taps, by a pyramid of the shadow map's least depths.
//!
//! A texel blocks a point only if it is near the cone from that point to the light. Most of a picture has no such
//! texel, or has them only in a narrow ring of distances, and one look at a coarse level shows that for a whole batch.

use raster::{DepthMap, Wide, prelude::*};

use super::Receiver;
use crate::surface;

/// Texels along the side of a cell in the finest level.
const FINEST: usize = DepthMap::SQUARE;
/// A look takes in this many cells each way, one in each lane.
const WINDOW: usize = 8;
/// PCF reads texels this far from its point.
const PCF_REACH: f32 = 3.0;

/// The least depth in each cell. Each level has half as many cells across as the one before.
#[derive(Default)]
pub(super) struct DepthPyramid(Vec<Level>);

struct Level {
    /// Cells across. Every row has [`WINDOW`] empty cells more, and so has every column.
    side: usize,
    depths: Vec<f32>,
}

/// What may block some points. Lengths are in texels.
pub(super) struct Blockers {
    /// How near to a point one may be, and how far. If there can be none, the first is the larger.
    pub nearest: f32,
    pub furthest: f32,
    /// The widest penumbra that one may cast.
    pub radius: f32,
    /// The least and the most that any point's search must reach.
    pub search: [f32; 2],
}

impl DepthPyramid {
    pub fn build(&mut self, map: &DepthMap) {
        let side = map.image().width().div_ceil(FINEST);
        if self.0.first().is_none_or(|finest| finest.side != side) {
            let sides = std::iter::successors(Some(side), |&side| (side > 1).then_some(side.div_ceil(2)));
            self.0 = sides.map(|side| Level { side, depths: vec![1.0; (side + WINDOW).pow(2)] }).collect();
        }
        for (y, row) in self.0[0].rows().enumerate() {
            row.as_chunks_mut()
                .0
                .iter_mut()
                .zip(map.least_in_row(y))
                .for_each(|(cells, least)| *cells = *least);
        }
        for level in 1..self.0.len() {
            let [finer, coarser] = self.0.get_disjoint_mut([level - 1, level]).expect("they are two levels");
            coarser.halve(finer);
        }
    }

    /// Whether any texel that PCF reads for the `receivers` may block one.
    pub fn may_block_pcf(&self, receivers: &Wide<Receiver>) -> bool {
        let last = self.0[0].side - 1;
        let [columns, rows] = [&receivers.at.x, &receivers.at.y].map(|at| {
            let (low, high) = at.range();
            [low - PCF_REACH, high + PCF_REACH].map(|texel| (texel as usize / FINEST).min(last))
        });
        let cells = columns[1].abs_diff(columns[0]).max(rows[1].abs_diff(rows[0]));
        let deepest = receivers.depth.largest().min(1.0);
        let level_of = |span: usize| (cells / span).checked_ilog2().map_or(0, |log| log as usize + 1);
        let blocks = |level: usize, column: usize, row: usize| {
            self.0[level].depths[row * (self.0[level].side + WINDOW) + column] < deepest
        };
        // Mostly the four coarse cells that hold them all are enough to tell.
        let (coarse, fine) = (level_of(1), level_of(WINDOW));
        let corner = |x: usize, y: usize| blocks(coarse, columns[x] >> coarse, rows[y] >> coarse);
        (corner(0, 0) | corner(1, 0) | corner(0, 1) | corner(1, 1))
            && (rows[0] >> fine..(rows[1] >> fine) + 1).any(|row| {
                (columns[0] >> fine..(columns[1] >> fine) + 1).any(|column| blocks(fine, column, row))
            })
    }

    /// The blockers of the `wanted` ones of the `receivers`, whose search reaches no further than `widest`.
    pub fn bound(
        &self,
        receivers: &Wide<Receiver>,
        wanted: &Wide<bool>,
        spread: f32,
        widest: f32,
    ) -> Blockers {
        let place = inline!(|i| vec3(receivers.at.x.get(i), receivers.at.y.get(i), receivers.depth.get(i)));
        let points = surface::bounds(inline!(|i| wanted.get(i)), place);
        let search = [points.min.z, points.max.z].map(|depth| (spread * (depth + 1.0)).min(widest));
        let reach = search[0].abs().max(search[1].abs());
        let mut blockers = Blockers { nearest: 0.0, furthest: reach, radius: widest, search };
        // A shorter reach fits a finer level, which may shorten it again.
        let mut last = usize::MAX;
        while blockers.nearest <= blockers.furthest {
            let reach = blockers.furthest.max(PCF_REACH) + 1.0;
            let cells = (points.size().xy().amax() + 2.0 * reach) / ((WINDOW - 1) * FINEST) as f32;
            let level = (cells.ceil().min(1e6) as usize).next_power_of_two().ilog2() as usize;
            if level >= last.min(self.0.len()) {
                break;
            }
            (blockers, last) = (self.look(level, &points, reach, spread, blockers), level);
        }
        blockers
    }

    /// Narrows what is `known` by the cells of one `level` that lie within `reach` of the `points`.
    fn look(&self, level: usize, points: &Bounds, reach: f32, spread: f32, known: Blockers) -> Blockers {
        let (Level { side, depths }, cell) = (&self.0[level], (FINEST << level) as f32);
        let [left, top] =
            [points.min.x, points.min.y].map(|start| (((start - reach) / cell) as usize).min(side - 1));
        let window: [[f32; WINDOW]; WINDOW] = std::array::from_fn(|row| {
            *depths[(top + row) * (side + WINDOW) + left..]
                .first_chunk()
                .expect("rows have room for a window")
        });
        // A tap beyond the map reads its outermost texels.
        let within = |at: Vec3| vec2(at.x, at.y).map(|x| x.clamp(0.0, *side as f32 * cell));
        let (low, high, deepest) = (within(points.min), within(points.max), points.max.z);
        let first = vec2(left as f32, top as f32);
        let found = lanes!(|i| {
            let corner = (first + vec2((i % WINDOW) as i32 as f32, (i / WINDOW) as i32 as f32)) * cell;
            let gap = inline!(|start: f32, low: f32, high: f32| fast::max(
                fast::max(start - high, low - start - cell),
                0.0
            ));
            let (x, y, depth) =
                (gap(corner.x, low.x, high.x), gap(corner.y, low.y, high.y), window.as_flattened()[i]);
            let (distance, radius) = ((x * x + y * y).sqrt(), spread * (deepest - depth));
            let may_block =
                (depth < fast::min(deepest, 1.0)) & (distance <= fast::min(2.0 * radius + PCF_REACH, reach));
            if may_block { vec2(-distance, radius) } else { Vec2::repeat(f32::NEG_INFINITY) }
        });
        let (nearest, radius) = (-found.x.largest(), found.y.largest());
        let (furthest, radius) = ((2.0 * radius + 1.0).min(known.furthest), radius.min(known.radius));
        // What is too far for the search may still be near enough for PCF.
        Blockers {
            nearest,
            furthest: if nearest <= PCF_REACH { furthest.max(nearest) } else { furthest },
            radius,
            ..known
        }
    }
}

impl Level {
    fn rows(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.depths.chunks_mut(self.side + WINDOW).take(self.side)
    }

    /// Takes the least of each two by two cells of `finer`.
    fn halve(&mut self, finer: &Self) {
        let stride = finer.side + WINDOW;
        for (row, pair) in self.rows().zip(finer.depths.chunks_exact(2 * stride)) {
            let (upper, lower) = pair.split_at(stride);
            for ((cell, [a, b]), [c, d]) in row.iter_mut().zip(upper.as_chunks().0).zip(lower.as_chunks().0) {
                *cell = fast::min(fast::min(*a, *b), fast::min(*c, *d));
            }
        }
    }
}
