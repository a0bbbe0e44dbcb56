//! Stage 5, shading: turn the visibility buffer into batches of fragments, and run the draws' shaders on them.
//!
//! Fragments are packed into a batch (`queue.rs`), given their primitives' corners (`corners.rs`), and then their
//! perspective-correct barycentric coordinates (`interpolate.rs`).

pub mod corners;
pub mod interpolate;
mod merging;
pub mod queue;

use std::ops::Range;

use fearless_simd::{mask32x16, prelude::*, u32x16};
use raster_scene::math::*;

use self::{
    interpolate::Interpolants,
    queue::{FragmentBlock, FragmentQueue},
};
use super::{
    bounds::Bounds,
    depth::visibility::{BlockSet, NO_PRIMITIVE, is_primitive},
    geometry::vertex::Primitives,
    output::{late_depths::LateDepths, late_tests::LateTests, target::Target},
    stats::Stats,
    tile::{BLOCKS, Block, FULL_BLOCK, SamplePlane, block_at},
};
use crate::{geometry::Topology, inline, vectorized, wide::Row};

/// Runs the fragment shader on a batch, and stores the results.
pub type BatchShader<'a> = Box<dyn Fn(&Interpolants, &mut Target) + Sync + 'a>;

/// Whole blocks wait by themselves, so that they need neither packing nor unpacking.
#[derive(Default)]
pub struct FragmentQueues {
    whole: FragmentQueue,
    partial: FragmentQueue,
}

/// One layer of one draw, being shaded. No two of its fragments share a sample, so they may go in any order.
pub struct LayerShader<'a> {
    pub primitives: &'a Primitives<'a>,
    pub shader: &'a BatchShader<'a>,
    /// Where in its pixel each fragment is shaded.
    pub point: Vec2,
    /// The layer's depths, if the draw stores those only once it knows which fragments are kept.
    pub late_depths: Option<LateDepths<'a>>,
    /// If the draw is tested after shading, [`LateTests::depths`] and their sign.
    pub untested: Option<(&'a [Block<f32>], f32)>,
    pub plane: &'a mut SamplePlane,
    pub interpolants: &'a mut Interpolants,
    pub stats: &'a mut Stats,
}

impl LayerShader<'_> {
    /// Takes the draw's fragments out of the layer `ids`, where they lie in a set of `blocks` and within bounds, and shades them.
    pub fn run(&mut self, ids: &mut [Block<u32>], blocks: (&BlockSet, Bounds), queues: &mut FragmentQueues) {
        match self.plane.samples {
            4 => vectorized!(|simd| self.gather::<_, 4>(simd, ids, blocks, queues)),
            _ => vectorized!(|simd| self.gather::<_, 1>(simd, ids, blocks, queues)),
        }
        self.finish(queues);
    }

    /// Queues the draw's fragments in `blocks` of the layer `ids`, whose pixels have `N` samples.
    #[inline(always)]
    fn gather<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        ids: &mut [Block<u32>],
        (blocks, bounds): (&BlockSet, Bounds),
        queues: &mut FragmentQueues,
    ) {
        let ids = ids[..BLOCKS * N].as_chunks_mut::<N>().0;
        let own = self.primitives.ids.clone();
        let (mut occupied, mut count) = ([(0, 0); BLOCKS], 0);
        // Finding the blocks with edges first takes no branch that is hard to foresee.
        blocks.for_each_in(
            bounds,
            inline!(|column, row| {
                let block = block_at(column, row);
                let samples = &mut ids[block];
                if let Some(late) = &self.late_depths {
                    for (at, stored) in (block * N..).zip(&mut *samples) {
                        let ids = u32x16::load_array(simd, stored.0);
                        let hidden = is_among(ids, &own) & !late.pass(self.plane, at, ids);
                        hidden.select(u32x16::splat(simd, NO_PRIMITIVE), ids).store_array(&mut stored.0);
                    }
                }
                let (shown, is_whole) = coverage(simd, samples, &own);
                if is_whole {
                    let (ids, masks) = (u32x16::load_array(simd, samples[0].0), u64::MAX >> (64 - 16 * N));
                    samples.fill(Block([NO_PRIMITIVE; 16]));
                    self.add(
                        &mut queues.whole,
                        FragmentBlock { ids, pixels: FULL_BLOCK, masks },
                        (column, row),
                    );
                } else {
                    occupied[count % BLOCKS] = (column as u16, row as u16);
                    count += usize::from(shown.any_true());
                }
            }),
        );
        // What is stored after shading needs each sample's own primitive.
        let merges = self.primitives.input.state.merges_fragments
            && self.late_depths.is_none()
            && self.untested.is_none();
        for &(column, row) in &occupied[..count] {
            let block = (column.into(), row.into());
            let mut visible = BlockIds::new(simd, &mut ids[block_at(block.0, block.1)], &own);
            if let (true, Ok(samples)) = (merges, (&mut visible.0[..]).try_into()) {
                merging::merge(samples, self.primitives);
            }
            for _ in 0..N {
                let fragments = visible.next_fragments();
                match fragments.pixels {
                    0 => break,
                    FULL_BLOCK => self.add(&mut queues.whole, fragments, block),
                    _ => self.add(&mut queues.partial, fragments, block),
                }
                if fragments.masks == u64::MAX {
                    break;
                }
            }
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, queue: &mut FragmentQueue, fragments: FragmentBlock<S>, block: (i32, i32)) {
        if !queue.fits(fragments.pixels.count_ones() as usize) {
            self.shade(queue);
        }
        queue.push(fragments, block, self.point);
    }

    /// Empties both queues, in one batch if that holds them.
    fn finish(&mut self, FragmentQueues { whole, partial }: &mut FragmentQueues) {
        if whole.fits(partial.fragments()) {
            whole.append(partial);
        }
        for queue in [whole, partial].into_iter().filter(|queue| queue.fragments() > 0) {
            self.shade(queue);
        }
    }

    /// Runs the draw's shader on what is in `queue`.
    #[inline(never)]
    fn shade(&mut self, queue: &mut FragmentQueue) {
        self.stats.fragments_shaded += queue.fragments() as u64;
        self.interpolants.load(queue, self.primitives);
        let mut target = Target::new(self.plane, queue.slots());
        if let Some((depths, sign)) = self.untested {
            let is_filled = matches!(self.primitives.topology, Topology::Triangles(_));
            let facing = if is_filled { self.interpolants.facing() } else { &Row::ZERO };
            target.late_tests = Some(LateTests { state: &self.primitives.input.state, depths, sign, facing });
        }
        (self.shader)(self.interpolants, &mut target);
        if let Some(late) = &mut self.late_depths {
            vectorized!(
                |simd| queue.for_each_slot(simd, inline!(|slot, ids| late.store(self.plane, slot, ids)))
            );
        }
        queue.clear();
    }
}

#[inline(always)]
fn is_among<S: Simd>(ids: u32x16<S>, own: &Range<u32>) -> mask32x16<S> {
    (ids - own.start).simd_lt(own.end - own.start)
}

/// The pixels of a block whose `samples` show any of the primitives `own`, and whether each shows just one of them in all.
#[inline(always)]
fn coverage<S: Simd>(simd: S, samples: &[Block<u32>], own: &Range<u32>) -> (mask32x16<S>, bool) {
    let first = u32x16::load_array(simd, samples[0].0);
    let (mut least, mut differences) = (first - own.start, u32x16::splat(simd, 0));
    for sample in &samples[1..] {
        let ids = u32x16::load_array(simd, sample.0);
        (least, differences) = (least.min(ids - own.start), differences | (ids ^ first));
    }
    let shown = least.simd_lt(own.end - own.start);
    (shown, (shown & differences.simd_eq(0)).all_true())
}

/// One draw's primitives, taken out of the `N` samples of a block.
struct BlockIds<S: Simd, const N: usize>([u32x16<S>; N]);

impl<S: Simd, const N: usize> BlockIds<S, N> {
    #[inline(always)]
    fn new(simd: S, stored: &mut [Block<u32>; N], own: &Range<u32>) -> Self {
        let none = u32x16::splat(simd, NO_PRIMITIVE);
        let mut taken = [none; N];
        for (taken, stored) in taken.iter_mut().zip(stored) {
            let ids = u32x16::load_array(simd, stored.0);
            let is_own = is_among(ids, own);
            is_own.select(none, ids).store_array(&mut stored.0);
            *taken = is_own.select(ids, none);
        }
        Self(taken)
    }

    /// Takes one primitive from each pixel that has any left. Under MSAA a pixel may show up to four.
    #[inline(always)]
    fn next_fragments(&mut self) -> FragmentBlock<S> {
        let mut fragments = FragmentBlock { ids: self.0[0], pixels: 0, masks: 0 };
        // NO_PRIMITIVE is the largest number.
        for ids in self.0 {
            fragments.ids = fragments.ids.min(ids);
        }
        for (sample, ids) in self.0.iter_mut().enumerate() {
            let same = ids.simd_eq(fragments.ids);
            let pixels = (same & is_primitive(*ids)).to_bitmask();
            (fragments.pixels, fragments.masks) =
                (fragments.pixels | pixels as u16, fragments.masks | pixels << (16 * sample));
            *ids = same.select(u32x16::splat(ids.simd, NO_PRIMITIVE), *ids);
        }
        fragments
    }
}
