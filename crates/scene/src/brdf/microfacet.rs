//! Rough surfaces as crowds of tiny mirrors: which way the facets face, and how they hide each other.

use std::f32::consts::PI;

use super::{if_above, positive, warp};
use crate::{fast, math::*};

/// The narrowest distribution. Smaller widths, zero included, are raised to it.
pub const MIN_ALPHA: f32 = 1e-3;

/// A distribution of facet normals, whose width `alpha` is from [`MIN_ALPHA`] to 1.
pub trait Distribution: Copy + Default {
    /// The normal distribution function `D(h)`: the area of facets that face along `half`, per unit of solid angle and of surface.
    fn ndf(alpha: f32, half: Vec3) -> f32;

    /// Smith's `Λ(w)`: the facet area hidden from `w`, over the area visible from it.
    #[inline(always)]
    fn lambda(alpha: f32, w: Vec3) -> f32 {
        // Walter's fit (2007) for Gaussian slopes, in a = 1 / (α tan θ).
        let a = positive(w.z) / (alpha * (w.x * w.x + w.y * w.y).sqrt());
        let fit = (1.0 - 1.259 * a + 0.396 * a * a) / (3.535 * a + 2.181 * a * a);
        if a < 1.6 { fast::max(fit, 0.0) } else { 0.0 }
    }

    /// The BRDF of white facets, `D G / (4 wo.z wi.z)`, with height-correlated masking, for directions above the surface.
    #[inline(always)]
    fn reflection(alpha: f32, wo: Vec3, wi: Vec3) -> f32 {
        let masking = 1.0 + Self::lambda(alpha, wo) + Self::lambda(alpha, wi);
        Self::ndf(alpha, unit(wo + wi)) / (4.0 * masking * positive(wo.z) * positive(wi.z))
    }

    /// Draws a facet normal to mirror `wo` about.
    fn sample(alpha: f32, wo: Vec3, u: Vec2) -> Vec3;

    /// The pdf with which [`sample`](Self::sample) gives `half`.
    #[inline(always)]
    fn pdf(alpha: f32, _wo: Vec3, half: Vec3) -> f32 {
        Self::ndf(alpha, half) * half.z
    }
}

/// The long-tailed distribution of Trowbridge and Reitz: `D = α² / (π (sin² θ + α² cos² θ)²)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ggx;

impl Distribution for Ggx {
    #[inline(always)]
    fn ndf(alpha: f32, h: Vec3) -> f32 {
        let spread = fast::max(h.x * h.x + h.y * h.y + alpha * alpha * h.z * h.z, 1e-9);
        alpha * alpha / (PI * spread * spread)
    }

    #[inline(always)]
    fn lambda(alpha: f32, w: Vec3) -> f32 {
        AnisotropicGgx(vec2(alpha, alpha)).lambda(w)
    }

    /// The cosines cancel those in `Λ`, and `h` need not be normalised, which leaves one division of five.
    #[inline(always)]
    fn reflection(alpha: f32, wo: Vec3, wi: Vec3) -> f32 {
        #[inline(always)]
        fn root(alpha2: f32, w: Vec3) -> f32 {
            (alpha2 * (w.x * w.x + w.y * w.y) + w.z * w.z).sqrt()
        }
        let (h, alpha2) = (wo + wi, alpha * alpha);
        let spread = h.x * h.x + h.y * h.y + alpha2 * h.z * h.z;
        let masking = positive(wi.z) * root(alpha2, wo) + positive(wo.z) * root(alpha2, wi);
        alpha2 * h.dot(&h) * h.dot(&h) / fast::max(2.0 * PI * masking * spread * spread, f32::MIN_POSITIVE)
    }

    #[inline(always)]
    fn sample(alpha: f32, wo: Vec3, u: Vec2) -> Vec3 {
        AnisotropicGgx(vec2(alpha, alpha)).sample(wo, u)
    }

    #[inline(always)]
    fn pdf(alpha: f32, wo: Vec3, half: Vec3) -> f32 {
        let facing_area = positive(wo.z) * (1.0 + Self::lambda(alpha, wo));
        Self::ndf(alpha, half) * positive(wo.dot(&half)) / facing_area
    }
}

/// [`Ggx`] with one width α along x and another along y, as on brushed metal. The methods are [`Distribution`]'s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct AnisotropicGgx(pub Vec2);

impl AnisotropicGgx {
    /// `D = 1 / (π αx αy ((h.x / αx)² + (h.y / αy)² + h.z²)²)`.
    #[inline(always)]
    pub fn ndf(self, h: Vec3) -> f32 {
        let stretched = vec3(h.x / self.0.x, h.y / self.0.y, h.z);
        let spread = positive(stretched.dot(&stretched));
        1.0 / (PI * self.0.x * self.0.y * spread * spread)
    }

    #[inline(always)]
    pub fn lambda(self, w: Vec3) -> f32 {
        let stretched = vec3(self.0.x * w.x, self.0.y * w.y, positive(w.z));
        0.5 * (stretched.dot(&stretched).sqrt() / stretched.z - 1.0)
    }

    /// Visible-normal sampling: draws only facets that `wo` can see. Stretched by 1 / α they form a
    /// hemisphere, and a hemisphere mirrors parallel rays evenly over a cap (Dupuy and Benyoub, 2023).
    #[inline(always)]
    pub fn sample(self, wo: Vec3, u: Vec2) -> Vec3 {
        let view = unit(vec3(self.0.x * wo.x, self.0.y * wo.y, wo.z));
        let half = view + warp::cap(u, 1.0 + view.z);
        unit(vec3(self.0.x * half.x, self.0.y * half.y, half.z))
    }

    /// The BRDF of white facets, `D G / (4 wo.z wi.z)`, with height-correlated masking.
    #[inline(always)]
    pub fn reflection(self, wo: Vec3, wi: Vec3) -> f32 {
        let masking = 1.0 + self.lambda(wo) + self.lambda(wi);
        if_above(wo, wi, self.ndf(unit(wo + wi)) / (4.0 * masking * positive(wo.z) * positive(wi.z)))
    }

    /// The pdf of `wi`, when `wo` is mirrored about a [`sample`](Self::sample).
    #[inline(always)]
    pub fn reflection_pdf(self, wo: Vec3, wi: Vec3) -> f32 {
        if_above(wo, wi, self.ndf(unit(wo + wi)) / (4.0 * (1.0 + self.lambda(wo)) * positive(wo.z)))
    }
}

/// Gaussian slopes: `D = exp(−tan² θ / α²) / (π α² cos⁴ θ)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Beckmann;

impl Distribution for Beckmann {
    #[inline(always)]
    fn ndf(alpha: f32, h: Vec3) -> f32 {
        let cos2 = positive(h.z * h.z);
        let width = alpha * alpha * cos2;
        fast::exp(-(h.x * h.x + h.y * h.y) / width) / (PI * width * cos2)
    }

    #[inline(always)]
    fn sample(alpha: f32, _: Vec3, u: Vec2) -> Vec3 {
        warp::gaussian_slopes(u, vec2(alpha, alpha))
    }
}

/// The Blinn-Phong distribution: `D = cosⁿ θ / (π α²)`, with `n = 2 / α² − 2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BlinnFacets;

impl Distribution for BlinnFacets {
    #[inline(always)]
    fn ndf(alpha: f32, h: Vec3) -> f32 {
        // Near the normal the cosine rounds to 1, so its logarithm comes from the sine.
        let sin2 = h.x * h.x + h.y * h.y;
        let ln_cos2 = if sin2 < 1e-3 { -sin2 * (1.0 + 0.5 * sin2) } else { fast::ln(h.z * h.z) };
        let sharpness = 1.0 / (alpha * alpha);
        fast::exp((sharpness - 1.0) * ln_cos2) * sharpness * (1.0 / PI)
    }

    #[inline(always)]
    fn sample(alpha: f32, _: Vec3, u: Vec2) -> Vec3 {
        warp::cosine_power(u, 2.0 / (alpha * alpha) - 1.0)
    }
}
