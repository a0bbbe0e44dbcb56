//! The metallic-roughness material of glTF and of game engines.

use std::{
    f32::consts::{FRAC_1_PI, TAU},
    marker::PhantomData,
};

use super::{
    AlbedoCurve, AlbedoFit, Brdf, CookTorrance, Distribution, Ggx, MIN_ALPHA, WithDiffuse, fresnel, if_above,
    interface::Interface, keep_above, warp,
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

    /// The part of the BRDF that is the same for every light.
    #[inline(always)]
    pub fn seen_from(&self, wo: Vec3) -> PbrLobes {
        let (interface, dielectric) = (self.interface(), self.dielectric());
        PbrLobes {
            wo,
            specular: interface.single_albedo(wo.z),
            multiple: interface.multiple_albedo(wo.z),
            diffuse: self.diffuse() * dielectric.transmittance(wo.z),
            f0: self.reflectance(),
            curve: D::curve(self.alpha),
            dielectric_f0: self.specular.max_channel(),
            dielectric_tint: dielectric.tint.g,
            per_loss: FRAC_1_PI / interface.mean_loss,
            per_transmittance: FRAC_1_PI / dielectric.mean_transmittance(),
        }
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

/// A [`Pbr`] material as one viewer sees it. A shader works this out once, and then evaluates it for each light.
///
/// The two wide lobes are each a directional albedo times a function of `wi` that integrates to 1:
/// ```text
/// f = highlight + multiple · (1 − E(μi)) / (π (1 − Ē)) + diffuse · T(μi) / (π T̄)
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PbrLobes {
    /// The direction to the viewer.
    pub wo: Vec3,
    /// The share of an even light that one reflection by the facets sends that way.
    pub specular: Rgb,
    /// The share that more than one reflection sends.
    pub multiple: Rgb,
    /// The share that the base sends.
    pub diffuse: Rgb,
    /// What the facets reflect head-on.
    pub f0: Rgb,
    /// Their albedo.
    pub curve: AlbedoCurve,
    /// What the facets over the base reflect head-on.
    pub dielectric_f0: f32,
    /// The share of their multiply scattered light that gets out.
    pub dielectric_tint: f32,
    /// `1 / (π (1 − Ē))`.
    pub per_loss: f32,
    /// `1 / (π T̄)`.
    pub per_transmittance: f32,
}

impl PbrLobes {
    /// [`Brdf::evaluate`], for facets of the material's own distribution `D`.
    #[inline(always)]
    pub fn evaluate<D: Distribution>(&self, wi: Vec3) -> Rgb {
        self.highlight::<D>(wi) + self.scattered(wi)
    }

    /// The first term.
    #[inline(always)]
    pub fn highlight<D: Distribution>(&self, wi: Vec3) -> Rgb {
        // The half vector's cosine to either direction is half the length of their sum.
        let (wo, sum) = (self.wo, self.wo + wi);
        fresnel::schlick(self.f0, Rgb::WHITE, 0.5 * sum.dot(&sum).sqrt())
            * if_above(wo, wi, D::reflection(self.curve.alpha, wo, wi))
    }

    /// The other two.
    #[inline(always)]
    pub fn scattered(&self, wi: Vec3) -> Rgb {
        let (loss, grazing) = (self.curve.loss(wi.z), self.curve.grazing(wi.z));
        let reflected = self.dielectric_f0 * (1.0 - loss - grazing) + grazing + self.dielectric_tint * loss;
        let entering = if_above(self.wo, wi, fast::saturate(1.0 - reflected));
        self.multiple * (loss * self.per_loss) + self.diffuse * (entering * self.per_transmittance)
    }
}

impl<D: AlbedoFit> Brdf for Pbr<D> {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        self.seen_from(wo).evaluate::<D>(wi)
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
