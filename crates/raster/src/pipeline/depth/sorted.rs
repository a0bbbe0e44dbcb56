//! Order-independent transparency: each sample's fragments are blended from far to near, however they were submitted.
//!
//! The layers of the visibility buffer serve as a *k-buffer*. Fragments are insertion-sorted into them, so shading the
//! layers in turn blends them in depth order. A sample with more fragments than layers keeps the farthest. Once those
//! are blended the triangles are rasterized again, for the fragments in front of them: *depth peeling*. So any number
//! come out in order, in a fixed amount of memory.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::visibility::{Layer, Visibility, is_primitive, signed};

/// How many fragments of a sample one round of peeling blends.
const K: usize = 64;

/// One fragment in each pixel of a block.
#[derive(Clone, Copy)]
pub struct DepthKey<S: Simd> {
    pub id: u32x16<S>,
    /// Greater is farther, under reversed Z too.
    pub distance: f32x16<S>,
}

impl<S: Simd> DepthKey<S> {
    #[inline(always)]
    fn load(simd: S, layer: &Layer, at: usize) -> Self {
        Self {
            id: u32x16::load_array(simd, layer.ids[at].0),
            distance: f32x16::load_array(simd, layer.depths[at].0),
        }
    }

    /// Of two that are equally deep, the one submitted first is behind.
    #[inline(always)]
    fn is_behind(self, other: Self) -> mask32x16<S> {
        let is_earlier = signed(self.id).simd_lt(signed(other.id));
        self.distance.simd_gt(other.distance) | (self.distance.simd_eq(other.distance) & is_earlier)
    }

    #[inline(always)]
    fn select(chosen: mask32x16<S>, a: Self, b: Self) -> Self {
        Self { id: chosen.select(a.id, b.id), distance: chosen.select(a.distance, b.distance) }
    }
}

/// How far depth peeling has come in one tile.
#[derive(Default)]
pub struct Peeling {
    /// The nearest fragment that earlier rounds blended in each sample. Where that is empty, the sample is finished.
    blended: Option<Layer>,
    /// Whether this round has had to leave a fragment out.
    overflowed: bool,
}

impl Peeling {
    /// Sorts `fragment` into the samples `new` of block `at`, whose pixels have `N` samples.
    #[inline(always)]
    pub fn insert<S: Simd, const N: usize>(
        &mut self,
        visibility: &mut Visibility,
        at: usize,
        mut new: mask32x16<S>,
        mut fragment: DepthKey<S>,
    ) {
        let simd = fragment.id.simd;
        if let Some(blended) = &self.blended {
            let blended = DepthKey::load(simd, blended, at);
            new &= is_primitive(blended.id) & blended.is_behind(fragment);
        }
        if let Some(last) = visibility.layers.get(K - 1) {
            // Spares the walk through all the layers.
            let last = DepthKey::load(simd, last, at);
            let left_out = new & is_primitive(last.id) & last.is_behind(fragment);
            self.overflowed |= left_out.any_true();
            new &= !left_out;
        }
        for number in 0..K {
            if new.all_false() {
                return;
            }
            let layer = visibility.layer(number, N);
            let stored = DepthKey::load(simd, layer, at);
            let is_taken = is_primitive(stored.id);
            // The farther of the two stays, and the nearer goes on to the next layer.
            let swap = new & (!is_taken | fragment.is_behind(stored));
            let stays = DepthKey::select(swap, fragment, stored);
            stays.id.store_array(&mut layer.ids[at].0);
            stays.distance.store_array(&mut layer.depths[at].0);
            layer.occupied.insert_if(at / N, true);
            fragment = DepthKey::select(swap, stored, fragment);
            new &= is_taken;
        }
        self.overflowed |= new.any_true();
    }

    /// Ends a round, before its layers are shaded. Returns whether another is needed.
    pub fn end_round(&mut self, visibility: &Visibility) -> bool {
        self.blended = std::mem::take(&mut self.overflowed).then(|| visibility.layers[K - 1].clone());
        self.blended.is_some()
    }
}
