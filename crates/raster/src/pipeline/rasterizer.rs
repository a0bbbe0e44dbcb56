//! Drawing one tile: each of its triangles through coverage and depth into the visibility buffer, and that through
//! shading.

use std::hint::select_unpredictable;

use fearless_simd::{mask32x16, prelude::*, u32x16};

use super::{
    binning::{
        lists::Entry,
        queue::{Queued, TriangleQueue},
        splat,
    },
    bounds::Bounds,
    coverage::{setup::Setup, traversal::BlockTraversal},
    depth::{
        DepthStage, DepthState, GroupStencil, front_to_back,
        hierarchical_z::HierarchicalZ,
        sorted::Peeling,
        tiny::{CoveredSamples, SampleTest, are_tiny},
        visibility::{LAYERS, NO_PRIMITIVE, Visibility},
    },
    draw::{BinnedPass, FragmentStage},
    geometry::{
        assemble::assembled,
        group::{GROUP, first_lanes},
    },
    memory::{PassError, grow},
    output::{background::shade_background, update::update_plane},
    pending::PendingShading,
    stats::Stats,
    tile::{BLOCK, BLOCKS, SamplePlane, Tile, block_and_lane},
};
use crate::{
    antialias::{Offset, ShadingPoint},
    geometry::Topology,
    inline, vectorized,
};

/// Fewer opaque triangles than this are drawn as they come.
const WORTH_SORTING: usize = 2 * GROUP;
/// Triangles whose bounding boxes have so many blocks on average are drawn a span at a time.
const LARGE: usize = 64;

/// One thread's memory, aligned so that no two threads write to the same line of the cache.
#[derive(Default)]
#[repr(align(128))]
pub struct Worker {
    pub scratch: TileScratch,
    /// Takes the place of the frame's own tile when the samples need not be kept.
    pub tile: Tile,
}

/// The working memory for drawing a tile.
#[derive(Default)]
pub struct TileScratch {
    list: Vec<Entry>,
    /// Some of the list, in another order.
    reordered: Vec<Entry>,
    traversal: Box<BlockTraversal>,
    queue: Option<Box<TriangleQueue>>,
    tiny: Box<CoveredSamples>,
    shading: Box<PendingShading>,
}

impl TileScratch {
    /// Calls `draw(rasterizer, triangles)` for each plane of `tile`, whose number is `index`.
    pub fn for_each_plane(
        &mut self,
        pass: BinnedPass,
        index: usize,
        tile: &mut Tile,
        mut draw: impl FnMut(&mut TileRasterizer, &[Entry]),
    ) -> Result<Stats, PassError> {
        let Self { list, reordered, traversal, queue, tiny, shading } = self;
        let (bounds, mut stats) = (pass.format.tile_bounds(index), Stats::default());
        pass.lists.join(index, list)?;
        let reordered = grow(reordered, list.len(), Entry::default)?;
        for (plane, point) in tile.open(pass.format)?.iter_mut().zip(pass.format.antialias.shading_points()) {
            if shading.visibility.layers.is_empty() {
                shading.visibility.add_layer(plane.samples);
            }
            shading.visibility.owners.clear();
            shading.interpolants.begin(point);
            let (hierarchical_z, peeling) = (HierarchicalZ::UNKNOWN, Peeling::default());
            let mut rasterizer = TileRasterizer {
                pass,
                bounds,
                point,
                plane,
                traversal,
                queue,
                tiny,
                shading,
                reordered,
                hierarchical_z,
                peeling,
                stats,
            };
            draw(&mut rasterizer, list);
            stats = rasterizer.stats;
        }
        Ok(stats)
    }
}

/// One plane of one tile, being drawn.
pub struct TileRasterizer<'a> {
    pub pass: BinnedPass<'a>,
    pub bounds: Bounds,
    pub point: ShadingPoint,
    pub plane: &'a mut SamplePlane,
    pub traversal: &'a mut BlockTraversal,
    pub shading: &'a mut PendingShading,
    queue: &'a mut Option<Box<TriangleQueue>>,
    tiny: &'a mut CoveredSamples,
    reordered: &'a mut [Entry],
    hierarchical_z: HierarchicalZ,
    peeling: Peeling,
    stats: Stats,
}

/// How the triangles of some draws that are alike are rasterized.
#[derive(Clone, Copy)]
struct Series {
    /// Any one of the draws.
    draw: usize,
    state: DepthState,
    /// Whether the order of their triangles cannot change the picture.
    any_order: bool,
    /// Whether they are taken from front to back.
    reordered: bool,
}

impl TileRasterizer<'_> {
    /// Takes `entries` through coverage and depth. Shading is put off for as long as the draws are opaque.
    pub fn rasterize(&mut self, mut entries: &[Entry]) {
        let BinnedPass { draws, primitives, .. } = self.pass;
        while let Some(first) = entries.first() {
            let draw = &draws[first.draw as usize];
            let last = draw.sorted_until.unwrap_or(draw.alike_until);
            let own;
            (own, entries) = entries.split_at(entries.partition_point(|entry| entry.draw as usize <= last));
            if let Some(&(earlier, _)) = self.shading.visibility.waiting.last()
                && !(draw.is_opaque() && draws[earlier].is_opaque())
            {
                self.shade();
            }
            if let FragmentStage::Update { shader, only_background } = &draw.fragment {
                let pixels = primitives[first.draw as usize].scissor.intersect(self.bounds);
                if *only_background {
                    shade_background(
                        self.plane,
                        (pixels, self.point.in_pixel()),
                        self.pass.format.clear_depth,
                        shader,
                    );
                } else {
                    update_plane(self.plane, pixels, self.point.in_pixel(), shader);
                }
            } else if draw.sorted_until.is_some() {
                self.rasterize_sorted(own);
            } else {
                self.rasterize_series(own);
            }
        }
    }

    /// Shades every sample that waits in the visibility buffer.
    pub fn shade(&mut self) {
        self.shading.shade(self.pass, self.point, self.plane, &mut self.stats);
    }

    /// Rasterizes and shades draws that are sorted together, in as many rounds of depth peeling as they need.
    fn rasterize_sorted(&mut self, entries: &[Entry]) {
        let mut first_round = None;
        loop {
            entries.chunk_by(|a, b| a.draw == b.draw).for_each(|own| self.rasterize_series(own));
            // Later rounds find the same samples again.
            self.stats = Stats {
                fragments_shaded: self.stats.fragments_shaded,
                ..*first_round.get_or_insert(self.stats)
            };
            let unfinished = self.peeling.end_round(&self.shading.visibility);
            self.shade();
            if !unfinished {
                break;
            }
        }
    }

    /// Rasterizes the entries of draws that are alike, from front to back if that cannot change the picture.
    fn rasterize_series(&mut self, entries: &[Entry]) {
        let number = entries[0].draw as usize;
        let (draw, primitives) = (&self.pass.draws[number], &self.pass.primitives[number]);
        let state = DepthState::of(primitives, draw, self.bounds);
        if draw.input.state.stencil.is_some() {
            self.plane.use_stencil();
        }
        self.hierarchical_z.follow(state.hierarchical_sign(&draw.input.state));

        let any_order = state.nearest_wins(draw);
        if primitives.splats && any_order && !state.in_order {
            return entries.chunk_by(|a, b| a.draw == b.draw).for_each(|own| self.rasterize_splats(own));
        }

        // Lines and points hide too little to repay sorting. A cut-out that comes too soon is even shaded in vain.
        let triangles: u32 = entries.iter().take(WORTH_SORTING).map(|entry| entry.lanes.count_ones()).sum();
        let is_worth_it = entries.len() > 1
            && matches!(primitives.topology, Topology::Triangles(_))
            && (state.in_order || triangles as usize >= WORTH_SORTING);
        let series = Series { draw: number, state, any_order, reordered: any_order && is_worth_it };
        let buffer = std::mem::take(&mut self.reordered);
        let mut entries = if series.reordered { front_to_back::sort(entries, buffer) } else { entries };

        let mut queue = self.queue.take().unwrap_or_default();
        while !(entries.is_empty() && queue.is_empty()) {
            self.update_hierarchical_z(series);
            let (known, draws) = (&self.hierarchical_z, self.pass.primitives);
            vectorized!(|simd| queue.fill(
                &mut entries,
                (self.pass.lists, draws),
                inline!(|entry| !primitives.splats && known.hides_entry(simd, entry))
            ));
            match (self.point.samples, state == DepthState::DEFAULT) {
                (&[a, b, c, d], true) => self.dispatch::<4, true>(series, &queue, &[a, b, c, d]),
                (&[a, b, c, d], false) => self.dispatch::<4, false>(series, &queue, &[a, b, c, d]),
                (_, true) => self.dispatch::<1, true>(series, &queue, &[self.point.at]),
                (_, false) => self.dispatch::<1, false>(series, &queue, &[self.point.at]),
            }
            queue.advance();
        }
        (self.reordered, *self.queue) = (buffer, Some(queue));
    }

    /// Stages 3 and 4 for the opaque splats of one draw, which need no setup.
    #[inline(never)]
    fn rasterize_splats(&mut self, entries: &[Entry]) {
        let number = entries[0].draw as usize;
        let (draw, primitives) = (&self.pass.draws[number], &self.pass.primitives[number]);
        let (shaded, Visibility { layers, waiting, .. }) = (draw.is_opaque(), &mut self.shading.visibility);
        let (test, depths) = (draw.input.state.depth_test, &mut self.plane.depths);
        let mut samples = SampleTest::<1>::new(test, depths, &mut layers[0].ids);
        let (mut touched, mut covered, mut passed) = (splat::unpack(entries[0].cells), 0, 0);
        for &Entry { first, cells, nearest: depth, .. } in entries {
            let (pixels, id, mut wins) = (splat::unpack(cells), if shaded { first } else { NO_PRIMITIVE }, 0);
            for y in pixels.rows() {
                for x in pixels.columns() {
                    wins += u64::from(samples.replace_scattered(
                        block_and_lane(x as usize, y as usize),
                        depth,
                        id,
                    ));
                }
            }
            // Its vertex may be anywhere in memory, and can come from there before it is shaded.
            let vertex = select_unpredictable(shaded & (wins > 0), first - primitives.ids.start, 0);
            primitives.prefetch_record(vertex as usize);
            (touched, covered, passed) =
                (touched.union(pixels), covered + pixels.count() as u64, passed + wins);
        }
        if shaded {
            waiting.push((number, touched.moved(self.bounds.left, self.bounds.top).coarsen(BLOCK)));
        }
        self.stats.samples_covered += covered;
        self.stats.samples_passed += passed;
    }

    /// Renews it, if enough has been drawn since the last time. Cut-outs hide nothing until they are shaded.
    #[inline(always)]
    fn update_hierarchical_z(&mut self, series: Series) {
        if self.hierarchical_z.work >= if series.state.in_order { 2 * BLOCKS } else { BLOCKS } {
            if series.reordered && series.state.in_order {
                self.shade();
            }
            self.hierarchical_z.renew(self.plane);
        }
    }

    fn dispatch<const N: usize, const DEFAULT: bool>(
        &mut self,
        series: Series,
        queue: &TriangleQueue,
        samples: &[Offset; N],
    ) {
        vectorized!(|simd| self.rasterize_groups::<_, N, DEFAULT>(simd, series, queue, samples));
    }

    /// Stages 3 and 4, for 16 triangles at a time. `DEFAULT` lets the compiler drop the tests for other states.
    #[inline(always)]
    fn rasterize_groups<S: Simd, const N: usize, const DEFAULT: bool>(
        &mut self,
        simd: S,
        series: Series,
        queue: &TriangleQueue,
        samples: &[Offset; N],
    ) {
        let (draw, primitives) = (&self.pass.draws[series.draw], &self.pass.primitives[series.draw]);
        let state = if DEFAULT { DepthState::DEFAULT } else { series.state };
        let shaded = !matches!(draw.fragment, FragmentStage::DepthOnly);
        let scissor = primitives.scissor.intersect(self.bounds);
        for number in 0..queue.groups() {
            self.update_hierarchical_z(series);
            let Queued { triangles, ids, draws, len } = queue.group(simd, number);
            let ids = if shaded { ids } else { &[NO_PRIMITIVE; GROUP] };
            let group = assembled(triangles, state.points);
            let (pixels, draws) = (group.pixels(samples, scissor), u32x16::load_array_ref(simd, draws));
            let live = pixels.is_not_empty() & mask32x16::from_bitmask(simd, first_lanes(len));
            if series.any_order && !state.in_order && are_tiny(group, pixels, live) {
                let blocks = pixels.coarsen(BLOCK);
                if shaded {
                    self.shading.visibility.wait(draws, blocks, live);
                }
                // They cover little of their blocks.
                self.hierarchical_z.work += blocks.total(live) as usize / 2;
                for (sample, &offset) in samples.iter().enumerate() {
                    let pixels = group.pixels(&[offset], scissor);
                    self.tiny.find(group, (pixels, live), offset, &draw.input.state, state.points);
                    let shown = &mut self.shading.visibility.layers[0].ids;
                    let test = SampleTest::<N>::new(state.depth_test, &mut self.plane.depths, shown);
                    let (covered, passed) = self.tiny.replace(ids, sample, test);
                    self.stats.samples_covered += covered;
                    self.stats.samples_passed += passed;
                }
                continue;
            }

            let setup = Setup::new(group, scissor, samples, &draw.input.state, state.points);
            let mut live = live & setup.live;
            live &= !self.hierarchical_z.hides(&setup, live);
            if live.all_false() {
                continue;
            }
            if shaded {
                self.shading.visibility.wait(draws, setup.blocks, live);
            }
            let blocks = setup.blocks.total(live) as usize;
            self.hierarchical_z.work += blocks;
            self.traversal.find(&setup, live);
            let mut depth = DepthStage::new(simd, &setup, ids, state);
            if let (true, Some(faces)) = (state.stenciled, &draw.input.state.stencil) {
                let backs = group.signed_area().simd_lt(0.0).to_bitmask();
                let is_filled = matches!(primitives.topology, Topology::Triangles(_));
                depth.stencil = Some(GroupStencil { faces, backs: if is_filled { backs } else { 0 } });
            }
            if DEFAULT && blocks >= LARGE * live.to_bitmask().count_ones() as usize {
                depth.replace(
                    self.traversal.spans(),
                    series.reordered,
                    self.plane,
                    &mut self.shading.visibility,
                );
            } else if !state.in_order {
                depth.replace(
                    self.traversal.blocks(simd),
                    series.reordered,
                    self.plane,
                    &mut self.shading.visibility,
                );
            } else if draw.sorted_until.is_some() {
                depth.sort(
                    self.traversal.blocks(simd),
                    self.plane,
                    &mut self.shading.visibility,
                    &mut self.peeling,
                );
            } else {
                let mut blocks = self.traversal.blocks(simd);
                while !depth.queue(&mut blocks, series.reordered, self.plane, &mut self.shading.visibility) {
                    if self.shading.visibility.layers.len() < LAYERS {
                        self.shading.visibility.add_layer(N);
                    } else {
                        self.shading.shade(self.pass, self.point, self.plane, &mut self.stats);
                        self.shading.visibility.wait(draws, setup.blocks, live);
                    }
                }
            }
            self.stats.samples_covered += depth.covered.reduce_sum() as u64;
            self.stats.samples_passed += depth.passed.reduce_sum() as u64;
        }
    }
}
