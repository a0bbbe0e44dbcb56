//! Reflection from microfacets.

use std::marker::PhantomData;

use super::{Brdf, Distribution, Ggx, MIN_ALPHA, fresnel, if_above, keep_above, positive, reflected_pdf};
use crate::{Rgb, fast, math::*};

/// A model of how facets shadow and mask each other.
pub trait GeometryTerm: Copy + Default {
    /// `G`: the share of the facets facing along `half` that both `wo` and `wi` can see.
    fn visible<D: Distribution>(alpha: f32, wo: Vec3, wi: Vec3, half: Vec3) -> f32;
}

/// Facets that pair up into grooves: `G = min(1, 2 h.z wo.z / wo·h, 2 h.z wi.z / wo·h)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VCavity;

impl GeometryTerm for VCavity {
    #[inline(always)]
    fn visible<D: Distribution>(_: f32, wo: Vec3, wi: Vec3, half: Vec3) -> f32 {
        fast::saturate(2.0 * half.z * fast::min(wo.z, wi.z) / positive(wo.dot(&half)))
    }
}

/// Smith's model with shadowing and masking independent: `G = 1 / ((1 + Λ(wo)) (1 + Λ(wi)))`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SmithSeparable;

impl GeometryTerm for SmithSeparable {
    #[inline(always)]
    fn visible<D: Distribution>(alpha: f32, wo: Vec3, wi: Vec3, _: Vec3) -> f32 {
        1.0 / ((1.0 + D::lambda(alpha, wo)) * (1.0 + D::lambda(alpha, wi)))
    }
}

/// Smith's model in which a high facet tends to be both lit and seen: `G = 1 / (1 + Λ(wo) + Λ(wi))`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SmithCorrelated;

impl GeometryTerm for SmithCorrelated {
    #[inline(always)]
    fn visible<D: Distribution>(alpha: f32, wo: Vec3, wi: Vec3, _: Vec3) -> f32 {
        1.0 / (1.0 + D::lambda(alpha, wo) + D::lambda(alpha, wi))
    }
}

/// The Cook-Torrance highlight, `f = D G F / (4 wo.z wi.z)`, with Schlick's Fresnel term.
///
/// ```
/// # use raster_scene::{brdf::*, prelude::*};
/// let classic = CookTorrance::<Beckmann, VCavity>::new(Rgb::gray(0.04), 0.5);
/// assert!((classic.evaluate(Vec3::z(), Vec3::z()).r - 0.012_73).abs() < 1e-5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CookTorrance<D = Ggx, G = SmithCorrelated> {
    f0: Rgb,
    f90: Rgb,
    alpha: f32,
    model: PhantomData<(D, G)>,
}

impl<D: Distribution, G: GeometryTerm> CookTorrance<D, G> {
    /// Facets that reflect the share `f0` head-on and everything at a grazing angle.
    /// `alpha`, from 0 to 1, is the width of their distribution: the square of an artist's "roughness".
    #[inline(always)]
    pub fn new(f0: Rgb, alpha: f32) -> Self {
        Self { f0, f90: Rgb::WHITE, alpha: fast::clamp(alpha, MIN_ALPHA, 1.0), model: PhantomData }
    }

    /// The same facets, reflecting `f90` at a grazing angle. Passing `f0` turns the Fresnel effect off.
    #[inline(always)]
    pub fn grazing(self, f90: Rgb) -> Self {
        Self { f90, ..self }
    }
}

impl<D: Distribution, G: GeometryTerm> Brdf for CookTorrance<D, G> {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        let half = unit(wo + wi);
        let d = D::ndf(self.alpha, half);
        let g = G::visible::<D>(self.alpha, wo, wi, half);
        let f = fresnel::schlick(self.f0, self.f90, wo.dot(&half));
        f * if_above(wo, wi, d * g / (4.0 * positive(wo.z) * positive(wi.z)))
    }

    #[inline(always)]
    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        keep_above(wo, reflect(wo, D::sample(self.alpha, wo, u)))
    }

    #[inline(always)]
    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32 {
        let half = unit(wo + wi);
        reflected_pdf(wo, wi, half, D::pdf(self.alpha, wo, half))
    }

    #[inline(always)]
    fn brightness(&self, wo: Vec3) -> f32 {
        // Tilted facets are seen at a slant even from straight above, so some of `f90` always shows.
        fresnel::schlick(self.f0, self.f90, fast::min(wo.z, 0.7)).max_channel()
    }
}
