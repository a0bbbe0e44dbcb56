//! The metallic-roughness material of glTF and of game engines.

use std::f32::consts::TAU;

use super::{
    AlbedoFit, Brdf, CookTorrance, Ggx, Lambert, MIN_ALPHA, WithDiffuse, fresnel::schlick_weight, if_above,
    keep_above, multiple_scattering::MultipleScattering, warp,
};
use crate::{Rgb, fast, math::*};

/// What glass, plastic and most other non-metals reflect head-on.
const DIELECTRIC_F0: f32 = 0.04;

/// A microfacet highlight over a diffuse base. A metal colours the highlight and has no base; anything else has a
/// white highlight and a coloured base.
///
/// The base gets only the light that the highlight lets in and out again (Shirley and others, 1997),
/// so a white surface does not glow at its outline. Multiple scattering among the facets is included, so white metal
/// reflects everything at any roughness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pbr<D = Ggx> {
    diffuse: Lambert,
    specular: CookTorrance<D>,
    multiple: MultipleScattering,
}

impl Pbr {
    /// `metallic` and `roughness` run from 0 to 1. The width α of the GGX distribution is `roughness²`.
    #[inline(always)]
    pub fn new(base_color: Rgb, metallic: f32, roughness: f32) -> Self {
        Self::with_distribution(base_color, metallic, roughness)
    }

    /// What the highlight of such a material reflects head-on.
    #[inline(always)]
    pub fn f0(base_color: Rgb, metallic: f32) -> Rgb {
        Rgb::gray(DIELECTRIC_F0).lerp(base_color, metallic)
    }
}

impl<D: AlbedoFit> Pbr<D> {
    /// Like [`new`](Pbr::new), with the microfacet distribution `D`.
    #[inline(always)]
    pub fn with_distribution(base_color: Rgb, metallic: f32, roughness: f32) -> Self {
        let (metallic, alpha) =
            (fast::saturate(metallic), fast::clamp(roughness * roughness, MIN_ALPHA, 1.0));
        let f0 = Pbr::f0(base_color, metallic);
        Self {
            diffuse: Lambert::new(base_color * ((1.0 - metallic) * (1.0 - DIELECTRIC_F0))),
            specular: CookTorrance::new(f0, alpha),
            multiple: MultipleScattering::new::<D>(f0, alpha),
        }
    }

    /// What most directions are drawn from. Multiple scattering is wide enough to share the base's samples.
    #[inline(always)]
    fn lobes(&self, wo: Vec3) -> WithDiffuse<CookTorrance<D>> {
        self.specular.over(self.diffuse.albedo + self.multiple.albedo::<D>(wo.z) * 2.0)
    }
}

impl<D: AlbedoFit> Brdf for Pbr<D> {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        // 20/21 is the cosine-weighted mean of 1 − (1 − cos θ)⁵.
        let through = (21.0 / 20.0) * (1.0 - schlick_weight(wo.z)) * (1.0 - schlick_weight(wi.z));
        self.diffuse.evaluate(wo, wi) * through
            + self.specular.evaluate(wo, wi)
            + self.multiple.evaluate::<D>(wo.z, wi.z)
    }

    #[inline(always)]
    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        match warp::choose(u.x, self.multiple.grazing_probability::<D>(wo.z)) {
            (true, rest) => keep_above(wo, warp::cap(vec2(rest, u.y), 1.0)),
            (false, rest) => self.lobes(wo).sample(wo, vec2(rest, u.y)),
        }
    }

    #[inline(always)]
    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32 {
        let uniform = self.multiple.grazing_probability::<D>(wo.z);
        if_above(wo, wi, uniform / TAU) + (1.0 - uniform) * self.lobes(wo).pdf(wo, wi)
    }

    #[inline(always)]
    fn brightness(&self, wo: Vec3) -> f32 {
        self.specular.over(self.diffuse.albedo).brightness(wo)
    }
}
