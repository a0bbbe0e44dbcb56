//! Iridescence: light from the top of a thin film interferes with light from beneath it.
//!
//! With `r₁` and `r₂` the amplitudes that the two faces reflect, and `a = r₁ r₂`, Airy's sum over all the bounces is
//! ```text
//! R = 1 − (1 − r₁²) (1 − r₂²) / (1 − a²) · (1 + 2 Σ (−a)ᵐ cos(2π m Δ / λ)),   m = 1, 2, …
//! ```
//! where `Δ = 2 n d cos θ′` is the extra path of one round trip. The eye sums each cosine over the wavelengths λ.
//! With Gaussians for its sensitivities that has a closed form (Belcour and Barla, 2017).

use std::f32::consts::TAU;

use crate::{Rgb, brdf::fresnel, fast, math::*};

/// A film in air, at one angle of incidence.
#[derive(Clone, Copy)]
pub(super) struct ThinFilm {
    r1: f32,
    r2: Rgb,
    /// Δ, in nanometres.
    path: f32,
}

impl ThinFilm {
    /// A film of this `ior` and `thickness`, seen at `cosine`, on a base that would reflect `f0` if it were bare.
    #[inline(always)]
    pub fn new(ior: f32, thickness: f32, f0: Rgb, cosine: f32) -> Self {
        let inner = fast::max(fresnel::refracted_cosine_squared(cosine, ior), 0.0).sqrt();
        // The base's index of refraction is (1 + √F₀) / (1 − √F₀).
        let root = Rgb::new(f0.r.sqrt(), f0.g.sqrt(), f0.b.sqrt());
        let (film, base) = ((Rgb::WHITE - root) * ior, Rgb::WHITE + root);
        let r2 = (film - base) / (film + base);
        Self {
            r1: amplitude((1.0 - ior) / (1.0 + ior), cosine),
            r2: Rgb::new(amplitude(r2.r, inner), amplitude(r2.g, inner), amplitude(r2.b, inner)),
            path: 2.0 * ior * thickness * inner,
        }
    }

    /// `R`, from the first two terms of the sum.
    #[inline(always)]
    pub fn reflectance(&self) -> Rgb {
        let (a, one) = (self.r2 * self.r1, Rgb::WHITE);
        let mean = (one - self.r2 * self.r2) * (1.0 - self.r1 * self.r1) / (one - a * a);
        let fringes = a * a * seen_cosine(2.0 * self.path) - a * seen_cosine(self.path);
        let (r, peak) = (one - mean * (one + fringes * 2.0), self.peak());
        // Pure spectral colours lie outside RGB.
        Rgb::new(fast::clamp(r.r, 0.0, peak.r), fast::clamp(r.g, 0.0, peak.g), fast::clamp(r.b, 0.0, peak.b))
    }

    /// The most that it reflects at any thickness, which is when the two waves are in phase.
    #[inline(always)]
    pub fn peak(&self) -> Rgb {
        let (r1, r2) = (self.r1.abs(), self.r2.map(f32::abs));
        let sum = (r2 + r1) / (r2 * r1 + 1.0);
        sum * sum
    }
}

/// The amplitude at `cosine` by Schlick's formula, from the one `head_on`. It is negative if the phase flips.
#[inline(always)]
fn amplitude(head_on: f32, cosine: f32) -> f32 {
    let f0 = head_on * head_on;
    fast::min(f0 + (1.0 - f0) * fresnel::schlick_weight(cosine), 0.9999).sqrt().copysign(head_on)
}

/// The colour of the spectrum `cos(2π path / λ)`; white at zero.
#[inline(always)]
fn seen_cosine(path: f32) -> Rgb {
    /// A Gaussian of sensitivity round `wavelength` gives a cosine that dies away over the length `coherence`.
    #[inline(always)]
    fn band(path: f32, wavelength: f32, coherence: f32) -> f32 {
        fast::cos(TAU / wavelength * path) * fast::exp(-path * path / (coherence * coherence))
    }
    let x = 0.846 * band(path, 594.9, 2419.0) + 0.154 * band(path, 446.4, 2365.0);
    let xyz = vec3(x, band(path, 557.0, 1650.0), band(path, 452.8, 1957.0));
    // From CIE XYZ to sRGB's primaries, with each row scaled to add up to 1.
    let [r, g, b] = [vec3(2.69, -1.276, -0.414), vec3(-1.022, 1.978, 0.044), vec3(0.061, -0.224, 1.163)];
    Rgb::new(r.dot(&xyz), g.dot(&xyz), b.dot(&xyz))
}
