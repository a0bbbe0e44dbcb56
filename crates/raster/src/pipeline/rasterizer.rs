//! Drawing one tile: each of its triangles through coverage and depth into the visibility buffer, and that through
//! shading.

use fearless_simd::{mask32x16, prelude::*};

use super::{
    binning::lists::{Entries, JoinedList},
    bounds::Bounds,
    coverage::{setup::Setup, traversal::BlockTraversal},
    depth::{
        DepthStage, DepthState, GroupStencil,
        front_to_back::{WORTH_SORTING, depth_slabs, in_slab},
        hierarchical_z::HierarchicalZ,
        sorted::Peeling,
        visibility::{LAYERS, NO_PRIMITIVE},
    },
    draw::{BinnedPass, FragmentStage},
    geometry::group::{GROUP, TriangleBuffer},
    memory::{PassError, grow},
    output::update::update_plane,
    pending::PendingShading,
    stats::Stats,
    tile::{SamplePlane, Tile},
};
use crate::{
    antialias::{Offset, ShadingPoint},
    geometry::Topology,
    vectorized,
};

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
    list: JoinedList,
    /// Some of the list's codes, in another order.
    reordered: Vec<u32>,
    traversal: Box<BlockTraversal>,
    shading: Box<PendingShading>,
}

impl TileScratch {
    /// Calls `draw(rasterizer, triangles)` for each plane of `tile`, whose number is `index`.
    pub fn for_each_plane(
        &mut self,
        pass: BinnedPass,
        index: usize,
        tile: &mut Tile,
        mut draw: impl FnMut(&mut TileRasterizer, Entries),
    ) -> Result<Stats, PassError> {
        let Self { list, reordered, traversal, shading } = self;
        let (bounds, mut stats) = (pass.format.tile_bounds(index), Stats::default());
        let entries = list.join(pass.lists, index)?;
        let reordered = grow(reordered, entries.codes.len(), || 0)?;
        for (plane, point) in tile.open(pass.format)?.iter_mut().zip(pass.format.antialias.shading_points()) {
            if shading.visibility.layers.is_empty() {
                shading.visibility.add_layer(plane.samples);
            }
            shading.interpolants.begin(point);
            let (hierarchical_z, peeling) = (HierarchicalZ::UNKNOWN, Peeling::default());
            let mut rasterizer = TileRasterizer {
                pass,
                bounds,
                point,
                plane,
                traversal,
                shading,
                reordered,
                hierarchical_z,
                peeling,
                stats,
            };
            draw(&mut rasterizer, entries);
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
    reordered: &'a mut [u32],
    hierarchical_z: HierarchicalZ,
    peeling: Peeling,
    stats: Stats,
}

/// Some triangles of one draw.
#[derive(Clone, Copy)]
struct Triangles<'a> {
    draw: usize,
    codes: &'a [u32],
    /// Whether triangles that were submitted after them may have been drawn already.
    reordered: bool,
}

impl TileRasterizer<'_> {
    /// Takes `entries` through coverage and depth, draw by draw. Shading is put off for as long as the draws are
    /// opaque.
    pub fn rasterize(&mut self, mut entries: Entries) {
        let BinnedPass { draws, primitives, .. } = self.pass;
        while let Some(draw) = self.pass.first_draw(entries) {
            let own = self.pass.take_draws(&mut entries, draws[draw].sorted_until.unwrap_or(draw));
            if let Some(&(earlier, _)) = self.shading.visibility.waiting.last()
                && !(draws[draw].is_opaque() && draws[earlier].is_opaque())
            {
                self.shade();
            }
            if let FragmentStage::Update(update) = &draws[draw].fragment {
                update_plane(
                    self.plane,
                    primitives[draw].scissor.intersect(self.bounds),
                    self.point.in_pixel(),
                    update,
                );
            } else if draws[draw].sorted_until.is_some() {
                self.rasterize_sorted(own);
            } else if own.codes.len() >= WORTH_SORTING
                && self.depth_state(draw).favors_front_to_back(&primitives[draw])
            {
                self.rasterize_front_to_back(draw, own);
            } else {
                self.rasterize_triangles(Triangles { draw, codes: own.codes, reordered: false });
            }
        }
    }

    /// Shades every sample that waits in the visibility buffer.
    pub fn shade(&mut self) {
        self.shading.shade(self.pass, self.point, self.plane, &mut self.stats);
    }

    #[inline(always)]
    fn depth_state(&self, draw: usize) -> DepthState {
        DepthState::of(&self.pass.primitives[draw], &self.pass.draws[draw], self.bounds)
    }

    fn rasterize_front_to_back(&mut self, draw: usize, entries: Entries) {
        let buffer = std::mem::take(&mut self.reordered);
        for (number, slab) in depth_slabs(entries).enumerate() {
            let hidden_from = self.hierarchical_z.hides_all_from(self.plane);
            if slab.start >= hidden_from {
                break;
            }
            let (visible, buffer) = (slab.start..slab.end.min(hidden_from), &mut *buffer);
            let codes = vectorized!(|simd| in_slab(simd, entries, visible, buffer));
            self.rasterize_triangles(Triangles { draw, codes, reordered: number > 0 });
        }
        self.reordered = buffer;
    }

    /// Rasterizes and shades draws that are sorted together, in as many rounds of depth peeling as they need.
    fn rasterize_sorted(&mut self, entries: Entries) {
        let mut first_round = None;
        loop {
            let mut rest = entries;
            while let Some(draw) = self.pass.first_draw(rest) {
                let codes = self.pass.take_draws(&mut rest, draw).codes;
                self.rasterize_triangles(Triangles { draw, codes, reordered: false });
            }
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

    /// Chooses the copy of [`Self::rasterize_groups`] that is compiled for these samples and this state.
    fn rasterize_triangles(&mut self, triangles: Triangles) {
        if self.pass.draws[triangles.draw].input.state.stencil.is_some() {
            self.plane.use_stencil();
        }
        match (self.point.samples, self.depth_state(triangles.draw) == DepthState::DEFAULT) {
            (&[a, b, c, d], true) => self.dispatch::<4, true>(triangles, &[a, b, c, d]),
            (&[a, b, c, d], false) => self.dispatch::<4, false>(triangles, &[a, b, c, d]),
            (_, true) => self.dispatch::<1, true>(triangles, &[self.point.at]),
            (_, false) => self.dispatch::<1, false>(triangles, &[self.point.at]),
        }
    }

    fn dispatch<const N: usize, const DEFAULT: bool>(&mut self, triangles: Triangles, samples: &[Offset; N]) {
        vectorized!(|simd| self.rasterize_groups::<_, N, DEFAULT>(simd, triangles, samples));
    }

    /// Stages 3 and 4, for 16 triangles at a time. `DEFAULT` lets the compiler drop the tests for other states.
    #[inline(always)]
    fn rasterize_groups<S: Simd, const N: usize, const DEFAULT: bool>(
        &mut self,
        simd: S,
        Triangles { draw, codes, reordered }: Triangles,
        samples: &[Offset; N],
    ) {
        let primitives = &self.pass.primitives[draw];
        let state = if DEFAULT { DepthState::DEFAULT } else { self.depth_state(draw) };
        let shaded = !matches!(self.pass.draws[draw].fragment, FragmentStage::DepthOnly);
        let (scissor, mut triangles) = (primitives.scissor.intersect(self.bounds), TriangleBuffer::default());
        let hierarchical_test = state.hierarchical_test(&primitives.input.state);
        for codes in codes.chunks(GROUP) {
            let ids = self.pass.lists.collect(codes, primitives, &mut triangles);
            let ids = if shaded { ids } else { [NO_PRIMITIVE; GROUP] };
            let setup = Setup::new(triangles.group(simd), scissor, samples, &primitives.input.state);
            let mut live = setup.live & mask32x16::from_bitmask(simd, (1 << codes.len()) - 1);
            let touched = setup.blocks.union(live);
            live &= !self.hierarchical_z.hides(hierarchical_test, touched, &setup, &self.plane.depths);
            if live.all_false() {
                continue;
            }

            if shaded {
                self.shading.visibility.wait(draw, touched);
            }
            let (mut visits, mut depth) =
                (self.traversal.list(&setup, live), DepthStage::new(simd, &setup, &ids, state));
            if let (true, Some(faces)) = (state.stenciled, &primitives.input.state.stencil) {
                let backs = triangles.group(simd).signed_area().simd_lt(0.0).to_bitmask();
                let is_filled = matches!(primitives.topology, Topology::Triangles(_));
                depth.stencil = Some(GroupStencil { faces, backs: if is_filled { backs } else { 0 } });
            }
            if !state.in_order {
                depth.replace(visits, DEFAULT && reordered, self.plane, &mut self.shading.visibility);
            } else if self.pass.draws[draw].sorted_until.is_some() {
                depth.sort(visits, self.plane, &mut self.shading.visibility, &mut self.peeling);
            } else {
                while !depth.queue(&mut visits, self.plane, &mut self.shading.visibility) {
                    if self.shading.visibility.layers.len() < LAYERS {
                        self.shading.visibility.add_layer(N);
                    } else {
                        self.shading.shade(self.pass, self.point, self.plane, &mut self.stats);
                        self.shading.visibility.wait(draw, touched);
                    }
                }
            }
            self.stats.samples_covered += depth.covered.reduce_sum() as u64;
            self.stats.samples_passed += depth.passed.reduce_sum() as u64;
            self.hierarchical_z.note(setup.blocks, live);
        }
    }
}
