//! Bounding PCSS's blocker search, by a pyramid of the shadow map's least depths.
//!
//! A texel blocks a point only if it is near the cone from that point to the light. Most of a picture has no such
//! texel, or has them only in a narrow ring of distances, and one look at a coarse level shows that for a whole batch.

use raster::{Wide, prelude::*};
use rayon::prelude::*;

use super::Receiver;
use crate::surface;

/// Texels along the side of a cell in the finest level.
const FINEST: usize = 8;
/// A look takes in this many cells each way, one in each lane.
const WINDOW: usize = 8;
/// PCF reads texels this far from its point.
const PCF_REACH: f32 = 3.0;

/// The least depth in each cell. Each level has half as many cells across as the one before.
#[derive(Clone, Default)]
pub(super) struct DepthPyramid(Vec<Level>);

#[derive(Clone)]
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
    pub fn build(&mut self, map: &Image<f32>) {
        self.0 = vec![Level::reducing::<FINEST>(map.pixels(), map.width(), map.width())];
        while let Some(Level { side, depths }) = self.0.last().filter(|level| level.side > 1) {
            self.0.push(Level::reducing::<2>(depths, *side, side + WINDOW));
        }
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
    /// The least of each `N` by `N` of some `depths`, which are a square of this `side` in rows `stride` apart.
    fn reducing<const N: usize>(depths: &[f32], side: usize, stride: usize) -> Self {
        let (cells, least) = (side.div_ceil(N), |run: &[f32]| run.iter().copied().fold(1.0, fast::min));
        let mut level = vec![1.0; (cells + WINDOW).pow(2)];
        let bands = depths[..side * stride].par_chunks(N * stride).zip(level.par_chunks_mut(cells + WINDOW));
        bands.with_min_len(16).for_each_init(
            || vec![1.0; side],
            |columns, (band, cells)| {
                columns.fill(1.0);
                for row in band.chunks(stride) {
                    columns.iter_mut().zip(row).for_each(|(least, &depth)| *least = fast::min(*least, depth));
                }
                cells.iter_mut().zip(columns.chunks(N)).for_each(|(cell, run)| *cell = least(run));
            },
        );
        Self { side: cells, depths: level }
    }
}
