//! Energy compensation: the light that meets more than one microfacet (Kulla and Conty, 2017).
//!
//! Cook-Torrance counts one reflection only, so its directional albedo `E(μ)` is below 1 even for white facets:
//! 0.31 at worst. The rest bounces on and leaves in all directions. With `μ` a direction's cosine, and `Ē` and `F̄`
//! the cosine-weighted means of `E` and of the Fresnel term, this reciprocal lobe returns it:
//! ```text
//! f = (1 − E(μo)) (1 − E(μi)) / (π (1 − Ē))  ·  F̄² Ē / (1 − F̄ (1 − Ē))
//! ```

use std::f32::consts::FRAC_1_PI;

use super::{Beckmann, Distribution, Ggx, positive};
use crate::{Rgb, fast};

/// A distribution whose albedo under height-correlated masking is known. The coefficients are minimax fits to
/// numerical integrals, since a table would need a gather in each SIMD lane.
pub trait AlbedoFit: Distribution {
    /// `1 − E(μ) = x (1 − x) Σ LOSS[i][j] (2x − 1)ⁱ αʲ`, where `x = μ / (μ + α)`.
    const LOSS: [[f32; 4]; 5];
    /// `1 − Ē = α Σ MEAN_LOSS[j] (√α)ʲ`.
    const MEAN_LOSS: [f32; 7];
}

impl AlbedoFit for Ggx {
    const LOSS: [[f32; 4]; 5] = [
        [0.445, -0.199, 4.426, -1.889],
        [0.118, -0.565, 3.278, -0.882],
        [-0.862, 3.517, -8.118, 10.83],
        [-0.515, 2.576, -14.28, 21.103],
        [0.833, -4.94, 2.844, 7.993],
    ];
    const MEAN_LOSS: [f32; 7] = [0.0454, -0.4002, 6.6568, -13.0526, 12.9043, -7.7568, 2.1969];
}

impl AlbedoFit for Beckmann {
    const LOSS: [[f32; 4]; 5] = [
        [0.262, 1.084, -3.196, 4.028],
        [-0.171, 1.277, -7.823, 12.142],
        [-1.161, 1.915, -15.575, 19.547],
        [-0.123, 3.93, -18.102, 9.957],
        [1.421, -1.513, 2.805, -9.035],
    ];
    const MEAN_LOSS: [f32; 7] = [0.4476, -2.2548, 9.405, -30.7005, 57.155, -49.749, 16.0327];
}

/// The lobe of one material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MultipleScattering {
    /// The share of the lost light that gets out: the formula's second factor.
    tint: Rgb,
    alpha: f32,
    /// `1 − Ē`.
    mean_loss: f32,
}

impl MultipleScattering {
    #[inline(always)]
    pub fn new<D: AlbedoFit>(f0: Rgb, alpha: f32) -> Self {
        let mean_loss = alpha * fast::polynomial(alpha.sqrt(), D::MEAN_LOSS);
        // 1/21 is the cosine-weighted mean of (1 − cos θ)⁵.
        let f = f0.lerp(Rgb::WHITE, 1.0 / 21.0).map(fast::saturate);
        Self { tint: f * f * (1.0 - mean_loss) / (Rgb::WHITE - f * mean_loss), alpha, mean_loss }
    }

    #[inline(always)]
    pub fn evaluate<D: AlbedoFit>(&self, mu_o: f32, mu_i: f32) -> Rgb {
        self.tint * (self.loss::<D>(mu_o) * FRAC_1_PI / self.mean_loss * self.loss::<D>(mu_i))
    }

    /// Its directional albedo.
    #[inline(always)]
    pub fn albedo<D: AlbedoFit>(&self, mu: f32) -> Rgb {
        self.tint * self.loss::<D>(mu)
    }

    /// How often to sample the hemisphere uniformly. On a smooth surface the lobe is all at grazing angles, where
    /// cosine-weighted samples would give fireflies.
    #[inline(always)]
    pub fn grazing_probability<D: AlbedoFit>(&self, mu: f32) -> f32 {
        2.0 * self.albedo::<D>(mu).max_channel() * fast::saturate(1.0 - 8.0 * self.alpha)
    }

    /// `1 − E(μ)`, or zero below the surface.
    #[inline(always)]
    fn loss<D: AlbedoFit>(&self, mu: f32) -> f32 {
        let (alpha, [a, b, c, d, e]) = (self.alpha, D::LOSS);
        let x = fast::max(mu, 0.0) / positive(mu + alpha);
        let in_x = [
            fast::polynomial(alpha, a),
            fast::polynomial(alpha, b),
            fast::polynomial(alpha, c),
            fast::polynomial(alpha, d),
            fast::polynomial(alpha, e),
        ];
        fast::max(x * (1.0 - x) * fast::polynomial(2.0 * x - 1.0, in_x), 0.0)
    }
}
