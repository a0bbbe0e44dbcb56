//! Stage 5b: remember which primitive each sample shows, so as to shade it later.
//!
//! Rasterizing writes only depth and the primitive's number, into a *visibility buffer*. When the tile is
//! finished each sample is shaded once, for the primitive that won it, however many were drawn there.
//!
//! Blending and discarding need what lies behind, so there a later primitive cannot replace an earlier one.
//! It goes in the sample's next free *layer* instead, and the layers are shaded in turn.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::{
    area::Area,
    tile::{BLOCKS, Block},
};
use crate::simd::overwrite;

/// The number held by a sample that is not waiting to be shaded.
pub const NOBODY: u32 = u32::MAX;
/// How many primitives may wait in one sample.
const LAYERS: usize = 8;

/// One primitive for each sample of a tile's plane, by block and then sample.
pub struct Layer {
    pub ids: Vec<Block<u32>>,
    /// Their depths, for a draw that cannot store those until it knows which fragments are kept.
    pub depths: Vec<Block<f32>>,
}

/// The samples that wait to be shaded. Between tiles there are none.
#[derive(Default)]
pub struct Visibility {
    pub layers: Vec<Layer>,
    /// The last layer that is in use.
    pub deepest: usize,
    /// The draws that have samples waiting, and the blocks that those lie in.
    pub waiting: Vec<(usize, Area)>,
}

impl Visibility {
    /// Makes sure that one more primitive can be queued in any of `samples` samples of a pixel, unless the
    /// layers are all in use.
    #[inline(always)]
    pub fn make_room(&mut self, samples: usize) -> bool {
        let wanted = (self.deepest + 2).min(LAYERS);
        while self.layers.len() < wanted {
            self.add_layer(BLOCKS * samples);
        }
        self.deepest + 1 < LAYERS
    }

    #[cold]
    fn add_layer(&mut self, blocks: usize) {
        self.layers
            .push(Layer { ids: vec![Block([NOBODY; 16]); blocks], depths: vec![Block([0.0; 16]); blocks] });
    }

    /// Puts `id` and `depth` behind whatever already waits in the samples `new` of block `at`.
    #[inline(always)]
    pub fn queue<S: Simd>(
        &mut self,
        at: usize,
        mut new: mask32x16<S>,
        id: u32x16<S>,
        depth: Option<f32x16<S>>,
    ) {
        for (number, layer) in self.layers.iter_mut().enumerate() {
            let ids = u32x16::load_array(id.simd, layer.ids[at].0);
            let here = new & ids.simd_eq(NOBODY);
            here.select(id, ids).store_array(&mut layer.ids[at].0);
            if let Some(depth) = depth {
                overwrite(&mut layer.depths[at].0, here, depth);
            }
            new &= !here;
            if new.all_false() {
                self.deepest = self.deepest.max(number);
                return;
            }
        }
    }

    /// Notes that a draw may have samples waiting in `blocks`.
    pub fn wait(&mut self, draw: usize, blocks: Area) {
        match self.waiting.last_mut() {
            Some((last, area)) if *last == draw => *area = area.union(blocks),
            _ => self.waiting.push((draw, blocks)),
        }
    }
}
