//! How a smooth boundary divides light between reflection and refraction.
//!
//! `eta` is the index of refraction beyond the boundary over the index on the viewer's side:
//! 1.5 when looking into glass, and 1 / 1.5 when looking out of it.

use crate::{Rgb, fast, math::*};

/// Schlick's approximation: `F = F₀ + (F₉₀ − F₀) (1 − cos θ)⁵`. Real materials have a white `f90`.
#[inline(always)]
pub fn schlick(f0: Rgb, f90: Rgb, cosine: f32) -> Rgb {
    f0.lerp(f90, schlick_weight(cosine))
}

/// `(1 − cos θ)⁵`.
#[inline(always)]
pub fn schlick_weight(cosine: f32) -> f32 {
    let m = fast::saturate(1.0 - cosine);
    (m * m) * (m * m) * m
}

/// The share of light that a dielectric reflects head-on: `F₀ = ((η − 1) / (η + 1))²`.
#[inline(always)]
pub fn head_on(eta: f32) -> f32 {
    let amplitude = (eta - 1.0) / (eta + 1.0);
    amplitude * amplitude
}

/// The exact share of unpolarised light that a dielectric reflects at `cosine` (from 0 to 1) to its normal.
///
/// ```
/// # use raster_scene::brdf::fresnel;
/// assert!((fresnel::dielectric(1.0, 1.5) - 0.04).abs() < 1e-6);
/// assert_eq!(fresnel::dielectric(0.5, 1.0 / 1.5), 1.0); // total internal reflection
/// ```
#[inline(always)]
pub fn dielectric(cosine: f32, eta: f32) -> f32 {
    let near = super::positive(cosine);
    let far = fast::max(refracted_cosine_squared(near, eta), 0.0).sqrt();
    let s = (near - eta * far) / (near + eta * far);
    let p = (eta * near - far) / (eta * near + far);
    0.5 * (s * s + p * p)
}

/// Where `outgoing`, which points away from the surface on the side of the unit `normal`, continues
/// on the other side. `None` under total internal reflection.
#[inline(always)]
pub fn refract(outgoing: Vec3, normal: Vec3, eta: f32) -> Option<Vec3> {
    let near = outgoing.dot(&normal);
    let far_squared = refracted_cosine_squared(near, eta);
    (far_squared > 0.0).then(|| (normal * near - outgoing) * (1.0 / eta) - normal * far_squared.sqrt())
}

/// Snell's law, `sin θ = η sin θ′`, solved for `cos² θ′`.
#[inline(always)]
pub(super) fn refracted_cosine_squared(cosine: f32, eta: f32) -> f32 {
    1.0 - (1.0 - cosine * cosine) / (eta * eta)
}
