//! The metallic-roughness material of glTF and of game engines.

use std::{f32::consts::TAU, marker::PhantomData};

use super::{
    AlbedoFit, Brdf, CookTorrance, Ggx, Lambert, MIN_ALPHA, WithDiffuse, if_above, interface::Interface,
    keep_above, warp,
};
use crate::{Rgb, fast, math::*};

/// What glass, plastic and most other non-metals reflect head-on.
pub const DIELECTRIC_F0: f32 = 0.04;

/// A microfacet highlight over a diffuse base. A metal colours the highlight and has no base; anything else has a
/// white highlight and a coloured base.
///
/// The base gets just the light that the highlight lets in, and multiple scattering among the facets is included.
/// So a white surface reflects everything, at any roughness and angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pbr<D = Ggx> {
    pub(super) color: Rgb,
    /// What its non-metal part reflects head-on.
    pub(super) specular: Rgb,
    pub(super) metallic: f32,
    pub(super) alpha: f32,
    distribution: PhantomData<D>,
}

impl Pbr {
    /// `metallic` and `roughness` run from 0 to 1. The width α of the GGX distribution is `roughness²`.
    #[inline(always)]
    pub fn new(base_color: Rgb, metallic: f32, roughness: f32) -> Self {
        Self::with_distribution(base_color, metallic, roughness)
    }
}

impl<D: AlbedoFit> Pbr<D> {
    /// Like [`new`](Pbr::new), with the microfacet distribution `D`.
    #[inline(always)]
    pub fn with_distribution(base_color: Rgb, metallic: f32, roughness: f32) -> Self {
        let (metallic, alpha) =
            (fast::saturate(metallic), fast::clamp(roughness * roughness, MIN_ALPHA, 1.0));
        Self {
            color: base_color,
            specular: Rgb::gray(DIELECTRIC_F0),
            metallic,
            alpha,
            distribution: PhantomData,
        }
    }

    /// The same, but its non-metal part reflects `f0` head-on, in place of 4%.
    #[inline(always)]
    pub fn with_specular(self, f0: Rgb) -> Self {
        Self { specular: f0.map(fast::saturate), ..self }
    }

    /// Whether its highlight is as sharp as a mirror's.
    #[inline(always)]
    pub fn is_smooth(&self) -> bool {
        self.alpha <= MIN_ALPHA
    }

    #[inline(always)]
    fn reflectance(&self) -> Rgb {
        self.specular.lerp(self.color, self.metallic)
    }

    #[inline(always)]
    fn interface(&self) -> Interface<D> {
        Interface::new(self.reflectance(), 1.0, self.alpha).mixing(
            Interface::new(self.specular, 1.0, self.alpha),
            self.color,
            self.metallic,
        )
    }

    /// The boundary of the part that is not metal.
    #[inline(always)]
    fn dielectric(&self) -> Interface<D> {
        Interface::new(Rgb::gray(self.specular.max_channel()), 1.0, self.alpha)
    }

    #[inline(always)]
    fn highlight(&self) -> CookTorrance<D> {
        CookTorrance::new(self.reflectance(), self.alpha)
    }

    #[inline(always)]
    fn diffuse(&self) -> Rgb {
        self.color * (1.0 - self.metallic)
    }

    /// What most directions are drawn from. Multiple scattering is wide enough to share the base's samples.
    #[inline(always)]
    fn lobes(&self, wo: Vec3) -> WithDiffuse<CookTorrance<D>> {
        self.highlight().over(self.diffuse() + self.interface().multiple_albedo(wo.z) * 2.0)
    }
}

impl<D: AlbedoFit> Brdf for Pbr<D> {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        Lambert::new(self.diffuse()).evaluate(wo, wi) * self.dielectric().in_and_out(wo.z, wi.z)
            + self.highlight().evaluate(wo, wi)
            + self.interface().multiple(wo.z, wi.z)
    }

    #[inline(always)]
    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        match warp::choose(u.x, self.interface().grazing_probability(wo.z)) {
            (true, rest) => keep_above(wo, warp::cap(vec2(rest, u.y), 1.0)),
            (false, rest) => self.lobes(wo).sample(wo, vec2(rest, u.y)),
        }
    }

    #[inline(always)]
    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32 {
        let uniform = self.interface().grazing_probability(wo.z);
        if_above(wo, wi, uniform / TAU) + (1.0 - uniform) * self.lobes(wo).pdf(wo, wi)
    }

    #[inline(always)]
    fn brightness(&self, wo: Vec3) -> f32 {
        self.highlight().over(self.diffuse() * (1.0 - self.specular.max_channel())).brightness(wo)
    }
}
