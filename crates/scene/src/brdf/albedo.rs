//! The directional albedo of a microfacet highlight: how much of an even light it reflects.
//!
//! Schlick's Fresnel term is linear in its two colours, so at a direction's cosine `μ` one reflection gives
//! ```text
//! F₀ E(μ) + (F₉₀ − F₀) B(μ)
//! ```
//! `E` is the albedo of white facets, and `B` that of facets which reflect `(1 − cos θ)⁵`. Both are fits to numerical
//! integrals, since a table would need a gather in each SIMD lane. A bar marks a cosine-weighted mean.

use super::{Beckmann, Distribution, Ggx, positive};
use crate::fast;

/// A distribution whose albedo under height-correlated masking is known. Below, `x = μ / (μ + α)` and `r = √α`.
pub trait AlbedoFit: Distribution {
    /// `1 − E(μ) = x (1 − x) Σ LOSS[i][j] (2x − 1)ⁱ αʲ`.
    const LOSS: [[f32; 4]; 5];
    /// `1 − Ē = α Σ MEAN_LOSS[j] rʲ`.
    const MEAN_LOSS: [f32; 7];
    /// `B(μ) = (1 − μ + (1 − x) (a + b x + c (1 − μ)))⁵`, where these are `a`, `b` and `c` as polynomials in `r`.
    const GRAZING: [[f32; 3]; 3];
    /// `B̄ = Σ MEAN_GRAZING[j] rʲ`.
    const MEAN_GRAZING: [f32; 4];

    /// The fits for facets of width `alpha`.
    #[inline(always)]
    fn curve(alpha: f32) -> AlbedoCurve {
        AlbedoCurve { alpha, loss: in_x(alpha, Self::LOSS), tilt: in_x(alpha.sqrt(), Self::GRAZING) }
    }

    /// [`AlbedoCurve::loss`].
    #[inline(always)]
    fn loss(alpha: f32, mu: f32) -> f32 {
        Self::curve(alpha).loss(mu)
    }

    /// `1 − Ē`.
    #[inline(always)]
    fn mean_loss(alpha: f32) -> f32 {
        alpha * fast::polynomial(alpha.sqrt(), Self::MEAN_LOSS)
    }

    /// [`AlbedoCurve::grazing`].
    #[inline(always)]
    fn grazing(alpha: f32, mu: f32) -> f32 {
        Self::curve(alpha).grazing(mu)
    }

    /// `B̄`.
    #[inline(always)]
    fn mean_grazing(alpha: f32) -> f32 {
        fast::polynomial(alpha.sqrt(), Self::MEAN_GRAZING)
    }
}

/// An [`AlbedoFit`] at one width, where it is a function of `μ` alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AlbedoCurve {
    /// The width.
    pub alpha: f32,
    /// [`AlbedoFit::LOSS`], as a polynomial in `2x − 1`.
    pub loss: [f32; 5],
    /// The `a`, `b` and `c` of [`AlbedoFit::GRAZING`].
    pub tilt: [f32; 3],
}

impl AlbedoCurve {
    /// `1 − E(μ)`, or zero below the surface.
    #[inline(always)]
    pub fn loss(&self, mu: f32) -> f32 {
        let x = self.x(mu);
        fast::max(x * (1.0 - x) * fast::polynomial(2.0 * x - 1.0, self.loss), 0.0)
    }

    /// `B(μ)`.
    #[inline(always)]
    pub fn grazing(&self, mu: f32) -> f32 {
        let (x, [a, b, c]) = (self.x(mu), self.tilt);
        super::fresnel::schlick_weight(mu - (1.0 - x) * (a + b * x + c * (1.0 - mu)))
    }

    #[inline(always)]
    fn x(&self, mu: f32) -> f32 {
        fast::max(mu, 0.0) / positive(mu + self.alpha)
    }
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
    const GRAZING: [[f32; 3]; 3] =
        [[0.368, 0.893, -0.094], [-0.023, -0.414, -1.374], [-0.331, -1.572, 0.263]];
    const MEAN_GRAZING: [f32; 4] = [0.0512, -0.0307, -0.1135, 0.0982];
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
    const GRAZING: [[f32; 3]; 3] = [[0.38, 0.501, 0.471], [-0.071, 0.253, -2.096], [-0.324, -0.942, -0.502]];
    const MEAN_GRAZING: [f32; 4] = [0.0471, 0.0364, -0.2206, 0.1452];
}

/// `Σ c[i][j] xⁱ yʲ`.
#[inline(always)]
pub(super) fn polynomial_2d<const I: usize, const J: usize>(x: f32, y: f32, c: [[f32; J]; I]) -> f32 {
    fast::polynomial(x, in_x(y, c))
}

/// That sum at one `y`, as a polynomial in `x`.
#[inline(always)]
fn in_x<const I: usize, const J: usize>(y: f32, c: [[f32; J]; I]) -> [f32; I] {
    let mut in_x = [0.0; I];
    for i in 0..I {
        in_x[i] = fast::polynomial(y, c[i]);
    }
    in_x
}
