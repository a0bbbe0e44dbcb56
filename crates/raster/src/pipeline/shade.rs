//! Stage 6: turn the visibility buffer into batches of fragments, and run the draws' shaders on them.

use fearless_simd::{f32x16, prelude::*};
use raster_scene::math::Vec2;

use super::{
    Shading,
    area::Area,
    draw::{BatchShader, Prepared},
    interpolate::Interpolants,
    paint::Painter,
    queue::{Patch, Queue, WHOLE},
    target::Target,
    tile::{BLOCKS, Block, Plane, block_at},
    visibility::{Claim, Layer},
};
use crate::{Stats, simd::vectorized};

/// Whole blocks wait by themselves, so that they need neither packing nor unpacking.
#[derive(Default)]
pub struct Queues {
    whole: Queue,
    ragged: Queue,
}

impl Painter<'_> {
    /// Shades every waiting sample, draw by draw.
    #[inline(never)]
    pub fn shade_waiting(&mut self) {
        let Self { draws, site, plane, visibility, queues, interpolants, stats, .. } = self;
        for (index, blocks) in visibility.waiting.drain(..) {
            let prepared = &draws[index];
            let Shading::Fragments { shade, .. } = &prepared.draw.shading else { continue };
            for Layer { ids, depths } in &mut visibility.layers[..=visibility.deepest] {
                let tentative =
                    (prepared.in_order() && prepared.draw.state.depth_write).then_some(&depths[..]);
                let coat = &mut Coat {
                    prepared,
                    shade,
                    site: site.in_pixel(),
                    tentative,
                    plane,
                    interpolants,
                    stats,
                };
                match site.samples.len() {
                    4 => vectorized!(simd => coat.gather::<_, 4>(simd, ids, blocks, queues)),
                    _ => vectorized!(simd => coat.gather::<_, 1>(simd, ids, blocks, queues)),
                }
                coat.finish(queues);
            }
        }
        visibility.deepest = 0;
    }
}

/// One layer of one draw, being shaded. No two of its fragments share a sample, so they may go in any order.
struct Coat<'a> {
    prepared: &'a Prepared<'a>,
    shade: &'a BatchShader<'a>,
    site: Vec2,
    /// The layer's depths, if the draw stores those once it knows which fragments are kept.
    tentative: Option<&'a [Block<f32>]>,
    plane: &'a mut Plane,
    interpolants: &'a mut Interpolants,
    stats: &'a mut Stats,
}

impl Coat<'_> {
    /// Queues the draw's fragments in `blocks` of the layer `ids`, whose pixels have `N` samples.
    #[inline(always)]
    fn gather<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        ids: &mut [Block<u32>],
        blocks: Area,
        queues: &mut Queues,
    ) {
        let ids = ids[..BLOCKS * N].as_chunks_mut::<N>().0;
        let (own, tentative) = (self.prepared.ids.clone(), self.tentative);
        for row in blocks.rows() {
            for column in blocks.columns() {
                // Going to and fro stays longer inside a triangle, whose corners then need not be loaded again.
                let column = if row % 2 == 0 { column } else { blocks.left + blocks.right - 1 - column };
                let block = block_at(column, row);
                let mut claim = Claim::new(simd, &mut ids[block], &own);
                if let Some(depths) = tentative {
                    // A fragment that was kept since these were rasterized may have hidden them.
                    for (sample, at) in (block * N..).take(N).enumerate() {
                        let new = f32x16::load_array(simd, depths[at].0);
                        let stored = f32x16::load_array(simd, self.plane.depths[at].0);
                        claim.keep(sample, self.prepared.draw.state.depth_test.passes(new, stored));
                    }
                }
                for _ in 0..N {
                    let patch = claim.next_patch();
                    match patch.pixels {
                        0 => break,
                        WHOLE => self.add(&mut queues.whole, patch, (column, row)),
                        _ => self.add(&mut queues.ragged, patch, (column, row)),
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, queue: &mut Queue, patch: Patch<S>, block: (i32, i32)) {
        if !queue.fits(patch.pixels.count_ones() as usize) {
            self.shade(queue);
        }
        queue.push(patch, block, self.site);
    }

    /// Empties both queues, in one batch if that holds them.
    fn finish(&mut self, Queues { whole, ragged }: &mut Queues) {
        if whole.fits(ragged.fragments()) {
            whole.append(ragged);
        }
        for queue in [whole, ragged].into_iter().filter(|queue| queue.fragments() > 0) {
            self.shade(queue);
        }
    }

    /// Runs the draw's shader on what is in `queue`.
    #[inline(never)]
    fn shade(&mut self, queue: &mut Queue) {
        self.stats.fragments_shaded += queue.fragments() as u64;
        self.interpolants.load(queue, self.prepared);
        (self.shade)(self.interpolants, &mut Target::new(self.plane, queue.slots(), self.tentative));
        queue.clear();
    }
}
