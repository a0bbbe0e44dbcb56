//! The sheen of cloth: fibres that stand up from the surface, and catch light at grazing angles.

use std::f32::consts::TAU;

use crate::{
    Rgb,
    brdf::{albedo::polynomial_2d, if_above, positive},
    fast,
    math::*,
};

/// Conty and Kulla's distribution (2017) under Ashikhmin's visibility term, with `α = roughness²`:
///
/// ```text
/// f = color · (2 + 1/α) sin^(1/α) θh / 2π  /  4 (μo + μi − μo μi)
/// ```
#[derive(Clone, Copy)]
pub(super) struct Sheen {
    color: Rgb,
    roughness: f32,
}

impl Sheen {
    /// Below this the sheen is a line at the very outline.
    const MIN_ROUGHNESS: f32 = 0.12;

    #[inline(always)]
    pub fn new(color: Rgb, roughness: f32) -> Self {
        Self { color, roughness: fast::clamp(roughness, Self::MIN_ROUGHNESS, 1.0) }
    }

    #[inline(always)]
    pub fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        if self.color.max_channel() == 0.0 {
            return Rgb::BLACK;
        }
        let (half, sharpness) = (unit(wo + wi), 1.0 / (self.roughness * self.roughness));
        let ndf = (2.0 + sharpness) / TAU * fast::pow(1.0 - half.z * half.z, 0.5 * sharpness);
        // At grazing angles the formula reflects more than arrives.
        let excess = fast::max(fast::max(self.white_albedo(wo.z), self.white_albedo(wi.z)), 1.0);
        self.color * if_above(wo, wi, ndf / (4.0 * positive(wo.z + wi.z - wo.z * wi.z) * excess))
    }

    /// Its directional albedo.
    #[inline(always)]
    pub fn albedo(&self, mu: f32) -> Rgb {
        if self.color.max_channel() == 0.0 {
            return Rgb::BLACK;
        }
        self.color * fast::min(self.white_albedo(mu), 1.0)
    }

    /// The formula's albedo, by a fit that is within 0.014 of the numerical integral.
    #[inline(always)]
    fn white_albedo(&self, mu: f32) -> f32 {
        const FIT: [[f32; 3]; 4] =
            [[0.728, 0.057, 0.074], [-0.595, -0.106, -0.169], [0.421, 1.329, 0.025], [-0.779, -1.87, -0.137]];
        let x = positive(mu) / (positive(mu) + self.roughness);
        let root = fast::max(polynomial_2d(x, self.roughness, FIT), 0.0);
        root * root * root / self.roughness
    }
}
