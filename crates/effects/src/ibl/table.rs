//! The split sum's second factor: how much of an even white light a GGX highlight reflects.
//!
//! Schlick's Fresnel term is linear in `F₀`, so the answer is `F₀ A + B`, where `A` and `B` depend only on the
//! viewing angle and the roughness. One small table serves every material and every environment.

use std::sync::LazyLock;

use raster::{
    LANES, Wide,
    brdf::{Distribution, Ggx, MIN_ALPHA, fresnel},
    prelude::*,
    texture::Texel,
};

use super::texels::Pair16;

const ROWS: usize = 33;
const SAMPLES: u32 = 1024;

/// `(A, B)` for a surface seen at `cosine` to its normal: under an even light of radiance 1, a GGX highlight with
/// height-correlated masking and `α = roughness²` reflects `F₀ A + B`.
///
/// ```
/// let mirror = raster_effects::split_sum(0.8, 0.0);
/// assert!((mirror.x + mirror.y - 1.0).abs() < 1e-3);
/// ```
pub fn split_sum(cosine: f32, roughness: f32) -> Vec2 {
    table().bilinear(uv(cosine, roughness))
}

/// [`split_sum`] for each lane.
pub(crate) fn split_sums(cosines: &Wide<f32>, roughness: &Wide<f32>) -> Wide<Vec2> {
    table().bilinear(lanes!(|i| uv(cosines.get(i), roughness.get(i))))
}

/// Across runs the cosine's square root, since most of the change is at grazing angles. Up runs the roughness.
fn table() -> &'static Texture<Pair16> {
    static TABLE: LazyLock<Texture<Pair16>> = LazyLock::new(|| {
        let rows = (0..ROWS).rev().map(|row| integrate(row as f32 / (ROWS - 1) as f32));
        let texels = rows.flat_map(|row| row.iter().map(Pair16::from_value).collect::<Vec<_>>()).collect();
        Texture::new(Image::from_pixels(LANES, ROWS, texels).expect("the rows are whole"))
            .wrapped(Wrap::Clamp)
    });
    &TABLE
}

#[inline(always)]
fn uv(cosine: f32, roughness: f32) -> Vec2 {
    // The first and last texels' centres stand for 0 and 1.
    let (x, y) = (cosine.sqrt() * (LANES - 1) as f32, roughness * (ROWS - 1) as f32);
    vec2((x + 0.5) * (1.0 / LANES as f32), (y + 0.5) * (1.0 / ROWS as f32))
}

/// One row of the table. With facets drawn as the eye sees them, each sample's weight is the probability that the
/// light can see its facet too.
fn integrate(roughness: f32) -> Wide<Vec2> {
    let alpha = (roughness * roughness).max(MIN_ALPHA);
    let eyes = lanes!(|i| {
        let cosine = fast::max((i as f32 / (LANES - 1) as f32).powi(2), 1e-4);
        vec3((1.0 - cosine * cosine).sqrt(), 0.0, cosine)
    });
    let mut sum = Wide::splat(Vec2::zeros());
    for sample in 0..SAMPLES {
        let u = hammersley(sample, SAMPLES);
        sum.accumulate(inline!(|i| {
            let wo = eyes.get(i);
            let half = Ggx::sample(alpha, wo, u);
            let (wi, seen) = (reflect(wo, half), 1.0 + Ggx::lambda(alpha, wo));
            let weight = if wi.z > 0.0 { seen / (seen + Ggx::lambda(alpha, wi)) } else { 0.0 };
            let grazing = fresnel::schlick_weight(wo.dot(&half));
            vec2(1.0 - grazing, grazing) * (weight / SAMPLES as f32)
        }));
    }
    sum
}

/// Point number `index` of `count` that are spread evenly over the unit square. `count` is a power of two.
pub(super) fn hammersley(index: u32, count: u32) -> Vec2 {
    vec2(index as f32 + 0.5, (index.reverse_bits() >> (32 - count.ilog2())) as f32 + 0.5) / count as f32
}
