//! The step from depth to shading, which is put off until a tile ends or a draw needs what is behind it.

use super::{
    depth::visibility::{BlockSet, Layer, NO_PRIMITIVE, Visibility},
    draw::{BinnedPass, FragmentStage},
    output::late_depths::LateDepths,
    shading::{FragmentQueues, LayerShader, interpolate::Interpolants},
    stats::Stats,
    tile::{Block, SamplePlane},
};
use crate::{antialias::ShadingPoint, simd::prefetch_many};

/// The visibility buffer, and what it takes to shade it.
#[derive(Default)]
pub struct PendingShading {
    pub visibility: Visibility,
    queues: FragmentQueues,
    pub interpolants: Interpolants,
}

impl PendingShading {
    /// Stages 5 and 6, for every waiting sample: layer by layer, and in each draw by draw.
    #[inline(never)]
    pub fn shade(
        &mut self,
        pass: BinnedPass,
        point: ShadingPoint,
        plane: &mut SamplePlane,
        stats: &mut Stats,
    ) {
        let Self { visibility, queues, interpolants } = self;
        visibility.merge_waiting();
        for Layer { ids, depths, occupied } in &mut visibility.layers[..=visibility.deepest] {
            let occupied = std::mem::take(occupied);
            for (i, &(draw, blocks)) in visibility.waiting.iter().enumerate() {
                // Among many small draws, each is far from the last in memory.
                if let Some(&(soon, _)) = visibility.waiting.get(i + 2) {
                    prefetch_many(&pass.draws[soon], 1);
                    prefetch_many(&pass.primitives[soon], 1);
                }
                let FragmentStage::Shaded { shader, .. } = &pass.draws[draw].fragment else {
                    continue;
                };
                let (primitives, point) = (&pass.primitives[draw], point.in_pixel());
                let (state, tests_late) = (&primitives.input.state, pass.draws[draw].tests_late());
                let late_depths =
                    (pass.draws[draw].in_order() && state.depth_write && !tests_late).then(|| {
                        visibility.owners.resize(ids.len(), Block([NO_PRIMITIVE; 16]));
                        LateDepths { test: state.depth_test, depths, owners: &mut visibility.owners }
                    });
                // Sorting keeps distances in place of depths.
                let sign =
                    if pass.draws[draw].sorted_until.is_some() { state.depth_test.farther() } else { 1.0 };
                let untested = tests_late.then_some((&depths[..], sign));
                let occupied = if pass.draws[draw].in_order() { &occupied } else { &BlockSet::ALL };
                LayerShader { primitives, shader, point, late_depths, untested, plane, interpolants, stats }
                    .run(ids, (occupied, blocks), queues);
            }
        }
        visibility.waiting.clear();
        visibility.deepest = 0;
    }
}
