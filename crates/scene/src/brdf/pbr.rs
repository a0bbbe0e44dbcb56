//! The metallic-roughness material of glTF and of game engines.

use super::{Brdf, CookTorrance, WithDiffuse, fresnel::schlick_weight};
use crate::{Rgb, fast, math::*};

/// What glass, plastic and most other non-metals reflect head-on.
const DIELECTRIC_F0: f32 = 0.04;

/// A GGX highlight over a matt base. A metal colours the highlight and has no base; anything else has a
/// white highlight and a coloured base.
///
/// The base gets only the light that the highlight lets in and out again (Shirley and others, 1997),
/// so a white surface does not glow at its outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pbr(WithDiffuse<CookTorrance>);

impl Pbr {
    /// `metallic` and `roughness` run from 0 to 1. The highlight's width α is `roughness²`.
    #[inline(always)]
    pub fn new(base_color: Rgb, metallic: f32, roughness: f32) -> Self {
        let metallic = fast::saturate(metallic);
        let highlight = CookTorrance::new(Self::f0(base_color, metallic), roughness * roughness);
        Self(highlight.over(base_color * ((1.0 - metallic) * (1.0 - DIELECTRIC_F0))))
    }

    /// What the highlight of such a material reflects head-on.
    #[inline(always)]
    pub fn f0(base_color: Rgb, metallic: f32) -> Rgb {
        Rgb::gray(DIELECTRIC_F0).lerp(base_color, metallic)
    }
}

impl Brdf for Pbr {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        // 20/21 is the cosine-weighted mean of 1 − (1 − cos θ)⁵.
        let through = (21.0 / 20.0) * (1.0 - schlick_weight(wo.z)) * (1.0 - schlick_weight(wi.z));
        self.0.diffuse.evaluate(wo, wi) * through + self.0.specular.evaluate(wo, wi)
    }

    #[inline(always)]
    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        self.0.sample(wo, u)
    }

    #[inline(always)]
    fn density(&self, wo: Vec3, wi: Vec3) -> f32 {
        self.0.density(wo, wi)
    }

    #[inline(always)]
    fn brightness(&self, wo: Vec3) -> f32 {
        self.0.brightness(wo)
    }
}
