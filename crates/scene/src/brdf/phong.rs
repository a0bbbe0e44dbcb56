//! Highlights shaped as a power of a cosine, scaled so that they reflect no more light than they receive.

use std::f32::consts::{PI, TAU};

use super::{Basis, Brdf, if_above, keep_above, reflected_pdf, warp};
use crate::{Rgb, fast, math::*};

/// Above this a highlight is narrower than a float's cosine can resolve.
const MAX_SHININESS: f32 = 1e5;

/// Phong's highlight round the mirror direction `r`: `f = specular · (n + 2) / 2π · (r·wi)ⁿ`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Phong {
    specular: Rgb,
    shininess: f32,
}

impl Phong {
    /// A highlight that reflects the share `specular` head-on. `shininess` is the exponent n.
    #[inline(always)]
    pub fn new(specular: Rgb, shininess: f32) -> Self {
        Self { specular, shininess: fast::clamp(shininess, 0.0, MAX_SHININESS) }
    }

    /// The share that it reflects head-on.
    pub fn specular(&self) -> Rgb {
        self.specular
    }

    /// The exponent n.
    pub fn shininess(&self) -> f32 {
        self.shininess
    }

    #[inline(always)]
    fn lobe(&self, wo: Vec3, wi: Vec3) -> f32 {
        let cosine = mirror(wo).dot(&wi);
        let power = fast::pow(fast::min(cosine, 1.0), self.shininess);
        if_above(wo, wi, if cosine > 0.0 { power } else { 0.0 })
    }
}

#[inline(always)]
fn mirror(wo: Vec3) -> Vec3 {
    vec3(-wo.x, -wo.y, wo.z)
}

impl Brdf for Phong {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        self.specular * ((self.shininess + 2.0) * (1.0 / TAU) * self.lobe(wo, wi))
    }

    #[inline(always)]
    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        keep_above(wo, Basis::new(mirror(wo)).to_world(warp::cosine_power(u, self.shininess)))
    }

    #[inline(always)]
    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32 {
        (self.shininess + 1.0) * (1.0 / TAU) * self.lobe(wo, wi)
    }

    #[inline(always)]
    fn brightness(&self, _: Vec3) -> f32 {
        self.specular.max_channel()
    }
}

/// Blinn's highlight, which is brightest where the half vector `h` meets the normal:
///
/// ```text
/// f = specular · (n + 2)(n + 4) / (8π (n + 2^(−n/2))) · (h.z)ⁿ
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlinnPhong {
    specular: Rgb,
    shininess: f32,
}

impl BlinnPhong {
    /// A highlight that reflects the share `specular` head-on. `shininess` is the exponent n.
    #[inline(always)]
    pub fn new(specular: Rgb, shininess: f32) -> Self {
        Self { specular, shininess: fast::clamp(shininess, 0.0, MAX_SHININESS) }
    }

    #[inline(always)]
    fn lobe(&self, half: Vec3) -> f32 {
        fast::pow(fast::min(half.z, 1.0), self.shininess)
    }
}

impl Brdf for BlinnPhong {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        let n = self.shininess;
        let scale = (n + 2.0) * (n + 4.0) / (8.0 * PI * (n + fast::exp2(-0.5 * n)));
        self.specular * if_above(wo, wi, scale * self.lobe(unit(wo + wi)))
    }

    #[inline(always)]
    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        keep_above(wo, reflect(wo, warp::cosine_power(u, self.shininess)))
    }

    #[inline(always)]
    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32 {
        let half = unit(wo + wi);
        reflected_pdf(wo, wi, half, (self.shininess + 1.0) * (1.0 / TAU) * self.lobe(half))
    }

    #[inline(always)]
    fn brightness(&self, _: Vec3) -> f32 {
        self.specular.max_channel()
    }
}
