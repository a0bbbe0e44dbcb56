//! The alpha test, which cuts a fence or a leaf out of its triangles.
//!
//! Filtered alpha will not do from afar: a fence's mean is below the cutoff everywhere, so the fence would vanish.
//! Each sample tests a point of the full-size texture instead, as a ray does, and points fall on the fence as often
//! as it covers the view.

use raster::prelude::*;

use super::{
    item::Item,
    maps::Lookups,
    varyings::{Varyings, with_lookups},
};

/// Where MSAA's samples are, in pixels from the centre. The first serves a fragment that has only one.
const SAMPLES: [Vec2; 4] =
    [vec2(-0.125, 0.375), vec2(0.375, 0.125), vec2(-0.375, -0.125), vec2(0.125, -0.375)];

/// The samples of each fragment whose opacity reaches `cutoff`, as bits. `filtered` is its mean over the pixel.
#[inline(never)]
pub(super) fn alpha_test<V: Varyings>(
    batch: &Batch<V>,
    item: &Item,
    filtered: &Wide<f32>,
    cutoff: f32,
) -> Wide<u32> {
    let is_mipmapped = matches!(item.filter, Some(Filter::Trilinear | Filter::Anisotropic));
    let may_differ = is_mipmapped && !filtered.ge(item.material.opacity).all();
    let tested = may_differ.then(|| {
        with_lookups(batch, item, Filter::Bilinear, |lookups| test_points(batch, item, lookups, cutoff))
    });
    tested.flatten().unwrap_or_else(|| filtered.ge(cutoff).select(!0u32, 0u32))
}

/// `None` if the alpha is not minified, so that its mean will do.
fn test_points<V: Varyings>(
    batch: &Batch<V>,
    item: &Item,
    lookups: &mut Lookups,
    cutoff: f32,
) -> Option<Wide<u32>> {
    let material = &item.material;
    let spans = match (&material.alpha_map, &material.color_map) {
        (Some(map), _) => lookups.footprints(map).map(inline!(|at| map.span(at))),
        (_, Some(map)) if !map.texture.is_opaque() => lookups.footprints(map).map(inline!(|at| map.span(at))),
        _ => return None,
    };
    // A fixed pattern of samples could beat with a regular fence and miss it everywhere. So the R2 sequence shifts
    // each pixel's, once texels are smaller than pixels.
    let (pixel, count) = (batch.pixel(), if batch.is_multisampled() { 4 } else { 1 });
    let jitter =
        Wide::vec2(pixel.dot(&vec2(0.754_877_7, 0.569_840_3)), pixel.dot(&vec2(0.569_840_3, -0.754_877_7)));
    let (alpha, spread) = (batch.map(inline!(|f| f.alpha())), (spans - 1.0).clamp(0.0, 1.0));
    if spread.le(0.0).all() {
        return None;
    }
    let (mut kept, mut last) = (Wide::splat(0), Wide::splat(Vec2::zeros()));
    for (bit, sample) in SAMPLES[..count].iter().enumerate() {
        let offset = (jitter + sample).fract_gl().add_scalar(-0.5) * spread;
        let step = offset - std::mem::replace(&mut last, offset);
        for footprints in [&mut *lookups.first].into_iter().chain(&mut lookups.more) {
            let shift = footprints.ddx * step.x + footprints.ddy * step.y;
            footprints.uv += shift;
        }
        let opacity = item.reads.opacity(material, lookups);
        kept |= (opacity * alpha).ge(cutoff).select(1u32 << bit, 0u32);
    }
    Some(kept)
}
