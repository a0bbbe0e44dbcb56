//! The energy balance of a rough boundary, with the light that meets more than one microfacet (Kulla and Conty, 2017).
//!
//! Cook-Torrance counts one reflection only, so its directional albedo `E(μ)` is below 1 even for white facets:
//! 0.31 at worst. The rest bounces on and leaves in all directions. With `μ` a direction's cosine, and `Ē` and `F̄`
//! the cosine-weighted means of `E` and of the Fresnel term, this reciprocal lobe returns it:
//! ```text
//! f = (1 − E(μo)) (1 − E(μi)) / (π (1 − Ē))  ·  F̄² Ē / (1 − F̄ (1 − Ē))
//! ```

use std::{f32::consts::FRAC_1_PI, marker::PhantomData};

use super::{AlbedoFit, positive};
use crate::{Rgb, fast};

/// Where the light goes that meets a rough boundary: into one reflection, into several, or through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interface<D> {
    f0: Rgb,
    f90: f32,
    alpha: f32,
    /// The share of the lost light that gets out: the formula's second factor.
    pub tint: Rgb,
    /// `1 − Ē`.
    pub mean_loss: f32,
    distribution: PhantomData<D>,
}

impl<D: AlbedoFit> Interface<D> {
    /// Facets of width `alpha` that reflect `f0` head-on and `f90` at a grazing angle.
    #[inline(always)]
    pub fn new(f0: Rgb, f90: f32, alpha: f32) -> Self {
        // 1/21 is the cosine-weighted mean of (1 − cos θ)⁵.
        let (f, mean_loss) = (f0.lerp(Rgb::gray(f90), 1.0 / 21.0).map(fast::saturate), D::mean_loss(alpha));
        let tint = f * f * (1.0 - mean_loss) / (Rgb::WHITE - f * mean_loss);
        Self { f0, f90, alpha, tint, mean_loss, distribution: PhantomData }
    }

    /// The same, as a blend of the two boundaries that `metallic` mixes. One reflection is linear in `F₀`, but several
    /// are not: facets of the mean `F₀` would lose a quarter of a white surface's light.
    #[inline(always)]
    pub fn mixing(self, dielectric: Self, metal_f0: Rgb, metallic: f32) -> Self {
        Self { tint: dielectric.tint.lerp(Self::new(metal_f0, 1.0, self.alpha).tint, metallic), ..self }
    }

    /// The lobe of multiple scattering.
    #[inline(always)]
    pub fn multiple(&self, mu_o: f32, mu_i: f32) -> Rgb {
        self.tint * (D::loss(self.alpha, mu_o) * FRAC_1_PI / self.mean_loss * D::loss(self.alpha, mu_i))
    }

    /// That lobe's directional albedo.
    #[inline(always)]
    pub fn multiple_albedo(&self, mu: f32) -> Rgb {
        self.tint * D::loss(self.alpha, mu)
    }

    /// The directional albedo of one reflection.
    #[inline(always)]
    pub fn single_albedo(&self, mu: f32) -> Rgb {
        self.once(D::loss(self.alpha, mu), D::grazing(self.alpha, mu))
    }

    /// The share of light that is not reflected.
    #[inline(always)]
    pub fn transmittance(&self, mu: f32) -> f32 {
        fast::saturate(1.0 - (self.single_albedo(mu) + self.multiple_albedo(mu)).max_channel())
    }

    /// What multiplies a diffuse base beneath: `T(μo) T(μi) / T̄`, for the transmittance `T`. It is reciprocal, and a
    /// white base then returns just what is not reflected (Kelemen and Szirmay-Kalos, 2001).
    #[inline(always)]
    pub fn in_and_out(&self, mu_o: f32, mu_i: f32) -> f32 {
        self.transmittance(mu_o) / self.mean_transmittance() * self.transmittance(mu_i)
    }

    /// `T̄`. It is never zero.
    #[inline(always)]
    pub fn mean_transmittance(&self) -> f32 {
        let reflected = self.once(self.mean_loss, D::mean_grazing(self.alpha)) + self.tint * self.mean_loss;
        positive(1.0 - reflected.max_channel())
    }

    /// How often to sample the hemisphere uniformly. On a smooth surface multiple scattering is all at grazing angles,
    /// where cosine-weighted samples would give fireflies.
    #[inline(always)]
    pub fn grazing_probability(&self, mu: f32) -> f32 {
        2.0 * self.multiple_albedo(mu).max_channel() * fast::saturate(1.0 - 8.0 * self.alpha)
    }

    #[inline(always)]
    fn once(&self, loss: f32, grazing: f32) -> Rgb {
        self.f0 * (1.0 - loss - grazing) + self.f90 * grazing
    }
}
