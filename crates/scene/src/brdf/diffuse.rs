//! Diffuse surfaces, alone and beneath a highlight.

use std::f32::consts::FRAC_1_PI;

use super::{Brdf, if_above, keep_above, warp};
use crate::{Rgb, fast, math::*};

/// A surface that looks equally bright from everywhere: `f = albedo / π`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lambert {
    /// The share of light that is reflected.
    pub albedo: Rgb,
}

impl Lambert {
    /// A diffuse surface of this colour.
    #[inline(always)]
    pub const fn new(albedo: Rgb) -> Self {
        Self { albedo }
    }
}

impl Brdf for Lambert {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        self.albedo * if_above(wo, wi, FRAC_1_PI)
    }

    #[inline(always)]
    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        keep_above(wo, warp::cosine_hemisphere(u))
    }

    #[inline(always)]
    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32 {
        if_above(wo, wi, wi.z * FRAC_1_PI)
    }

    #[inline(always)]
    fn brightness(&self, _: Vec3) -> f32 {
        self.albedo.max_channel()
    }
}

/// The sum of a diffuse base and a highlight, as made by [`Brdf::over`].
/// It conserves energy if their colours add up to at most 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WithDiffuse<S> {
    /// The base.
    pub diffuse: Lambert,
    /// The highlight.
    pub specular: S,
}

impl<S: Brdf> WithDiffuse<S> {
    #[inline(always)]
    fn specular_probability(&self, wo: Vec3) -> f32 {
        fast::saturate(self.specular.brightness(wo) / self.brightness(wo))
    }
}

impl<S: Brdf> Brdf for WithDiffuse<S> {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        self.diffuse.evaluate(wo, wi) + self.specular.evaluate(wo, wi)
    }

    #[inline(always)]
    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        match warp::choose(u.x, self.specular_probability(wo)) {
            (true, rest) => self.specular.sample(wo, vec2(rest, u.y)),
            (false, rest) => self.diffuse.sample(wo, vec2(rest, u.y)),
        }
    }

    #[inline(always)]
    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32 {
        let probability = self.specular_probability(wo);
        probability * self.specular.pdf(wo, wi) + (1.0 - probability) * self.diffuse.pdf(wo, wi)
    }

    #[inline(always)]
    fn brightness(&self, wo: Vec3) -> f32 {
        self.diffuse.brightness(wo) + self.specular.brightness(wo)
    }
}
