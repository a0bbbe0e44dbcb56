//! The visibility buffer: remember which primitive each sample shows, so as to shade it later.
//!
//! Rasterizing writes only depth and the primitive's ID. When the tile is
//! finished each sample is shaded once, for the primitive that won it, however many were drawn there.
//!
//! Blending and discarding need what lies behind, so there a later primitive cannot replace an earlier one.
//! It goes in the sample's next free *layer* instead, and the layers are shaded in turn.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};

use crate::{
    pipeline::{
        bounds::{Bounds, GroupBounds},
        geometry::group::{first_lanes, set_lanes},
        tile::{BLOCKS, BLOCKS_ACROSS, Block},
    },
    simd::hints::overwrite,
};

/// The ID held by a sample that is not waiting to be shaded.
pub const NO_PRIMITIVE: u32 = u32::MAX;
/// How many primitives may wait in one sample, in their order of submission.
pub const LAYERS: usize = 8;

/// Primitive IDs with a sign, so that [`NO_PRIMITIVE`] is −1. SIMD compares those in fewer steps.
#[inline(always)]
pub fn signed<S: Simd>(ids: u32x16<S>) -> i32x16<S> {
    ids.bitcast()
}

#[inline(always)]
pub fn is_primitive<S: Simd>(ids: u32x16<S>) -> mask32x16<S> {
    signed(ids).simd_gt(-1)
}

/// One primitive for each sample of a tile's plane, by block and then sample.
#[derive(Clone)]
pub struct Layer {
    pub ids: Vec<Block<u32>>,
    /// Their depths, for a draw that cannot store those until it knows which fragments are kept, or that is sorted.
    pub depths: Vec<Block<f32>>,
    /// The blocks in which such a draw, or one that blends, has samples. Most of a deep layer is empty.
    pub occupied: BlockSet,
}

/// Some of a tile's blocks: for each row, a bit for each column.
#[derive(Clone, Copy, Default)]
pub struct BlockSet([u16; BLOCKS_ACROSS]);

impl BlockSet {
    pub const ALL: Self = Self([u16::MAX; _]);

    #[inline(always)]
    pub fn insert_if(&mut self, block: usize, condition: bool) {
        self.0[block / BLOCKS_ACROSS % BLOCKS_ACROSS] |= u16::from(condition) << (block % BLOCKS_ACROSS);
    }

    /// Calls `visit(column, row)` for those among `blocks`, which are counted across the frame.
    ///
    /// It goes to and fro. That stays longer inside a triangle, whose corners then need not be loaded again.
    #[inline(always)]
    pub fn for_each_in(&self, blocks: Bounds, mut visit: impl FnMut(i32, i32)) {
        let (skipped, width) = (blocks.left as usize % BLOCKS_ACROSS, blocks.columns().len());
        for row in blocks.rows() {
            let mut columns = u64::from(self.0[row as usize % BLOCKS_ACROSS] >> skipped) & first_lanes(width);
            while columns != 0 {
                let column = if row % 2 == 0 { columns.trailing_zeros() } else { columns.ilog2() };
                visit(blocks.left + column as i32, row);
                columns ^= 1 << column;
            }
        }
    }
}

/// The samples that wait to be shaded. Between tiles there are none.
#[derive(Default)]
pub struct Visibility {
    pub layers: Vec<Layer>,
    /// The last layer that is in use.
    pub deepest: usize,
    /// The draws that have samples waiting, and the blocks that those lie in.
    pub waiting: Vec<(usize, Bounds)>,
    /// The [`LateDepths::owners`](crate::pipeline::output::late_depths::LateDepths::owners). It is empty until a plane
    /// needs them.
    pub owners: Vec<Block<u32>>,
}

impl Visibility {
    /// Puts layer `number` to use. If it is the first past the last, it is made, for pixels of so many `samples`.
    #[inline(always)]
    pub fn layer(&mut self, number: usize, samples: usize) -> &mut Layer {
        if number == self.layers.len() {
            self.add_layer(samples);
        }
        self.deepest = self.deepest.max(number);
        &mut self.layers[number]
    }

    #[cold]
    pub fn add_layer(&mut self, samples: usize) {
        let blocks = BLOCKS * samples;
        self.layers.push(Layer {
            ids: vec![Block([NO_PRIMITIVE; 16]); blocks],
            depths: vec![Block([0.0; 16]); blocks],
            occupied: BlockSet::default(),
        });
    }

    /// Notes that the `chosen` triangles of a group, each of one of `draws`, may have samples waiting in their `blocks`.
    #[inline(always)]
    pub fn wait<S: Simd>(&mut self, draws: u32x16<S>, blocks: GroupBounds<S>, mut chosen: mask32x16<S>) {
        while let Some(lane) = set_lanes(chosen.to_bitmask()).next() {
            let (draw, own) = (draws[lane] as usize, chosen & draws.simd_eq(draws[lane]));
            let touched = blocks.enclose(own);
            match self.waiting.last_mut() {
                Some((last, bounds)) if *last == draw => *bounds = bounds.union(touched),
                _ => self.waiting.push((draw, touched)),
            }
            chosen &= !own;
        }
    }

    /// Lists each of the waiting draws just once, however their triangles were interleaved.
    pub fn merge_waiting(&mut self) {
        self.waiting.sort_unstable_by_key(|&(draw, _)| draw);
        self.waiting.dedup_by(|(draw, blocks), (kept, bounds)| {
            if draw == kept {
                *bounds = bounds.union(*blocks);
            }
            draw == kept
        });
    }
}

/// Puts `id` and `depth` behind whatever already waits in the samples `new` of block `at`, and returns the deepest
/// layer that this took. The last layer must be free. Given the `sign` of distance, they go before what is farther.
#[inline(always)]
pub fn enqueue<S: Simd, const N: usize>(
    layers: &mut [Layer],
    (at, mut new): (usize, mask32x16<S>),
    (mut id, mut depth): (u32x16<S>, Option<f32x16<S>>),
    sign: Option<f32>,
) -> usize {
    for (number, layer) in layers.iter_mut().enumerate() {
        let stored = &mut layer.ids[at].0;
        let ids = u32x16::load_array(id.simd, *stored);
        let is_free = ids.simd_eq(NO_PRIMITIVE);
        let (mut here, arriving) = (new & is_free, id);
        if let Some(depth) = &mut depth {
            let (stored, arriving) = (&mut layer.depths[at].0, *depth);
            if let Some(sign) = sign {
                // What is displaced goes on to the next layer.
                let waiting = f32x16::load_array(id.simd, *stored);
                here |= new & (arriving * sign).simd_lt(waiting * sign);
                (id, *depth) = (here.select(ids, id), here.select(waiting, arriving));
            }
            overwrite(stored, here, arriving);
        }
        here.select(arriving, ids).store_array(stored);
        layer.occupied.insert_if(at / N, here.any_true());
        new &= !is_free;
        if new.all_false() {
            return number;
        }
    }
    unreachable!("the last layer was free")
}
