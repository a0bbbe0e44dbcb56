//! The stretched highlight of brushed metal.

use std::f32::consts::PI;

use super::{Brdf, MIN_ALPHA, if_above, keep_above, positive, reflected_pdf, warp};
use crate::{Rgb, fast, math::*};

/// Ward's anisotropic highlight, in the form given by Walter (2005):
///
/// ```text
/// f = specular · exp(−((h.x / αx)² + (h.y / αy)²) / h.z²) / (4π αx αy √(wo.z wi.z))
/// ```
/// Shade it in a [`Basis::with_tangent`](super::Basis::with_tangent), since x and y differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ward {
    specular: Rgb,
    widths: Vec2,
}

impl Ward {
    /// A highlight `alpha_x` wide along the tangent and `alpha_y` across it, each from 0 to 1.
    #[inline(always)]
    pub fn new(specular: Rgb, alpha_x: f32, alpha_y: f32) -> Self {
        Self {
            specular,
            widths: vec2(fast::clamp(alpha_x, MIN_ALPHA, 1.0), fast::clamp(alpha_y, MIN_ALPHA, 1.0)),
        }
    }

    /// The pdf of the slopes of the facet that faces along `half`.
    #[inline(always)]
    fn slopes(&self, half: Vec3) -> f32 {
        let (x, y) = (half.x / self.widths.x, half.y / self.widths.y);
        fast::exp(-(x * x + y * y) / (half.z * half.z)) / (PI * self.widths.x * self.widths.y)
    }
}

impl Brdf for Ward {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        // Slopes do not depend on the half vector's length.
        let value = self.slopes(wo + wi) / (4.0 * (positive(wo.z) * positive(wi.z)).sqrt());
        self.specular * if_above(wo, wi, value)
    }

    #[inline(always)]
    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        keep_above(wo, reflect(wo, warp::gaussian_slopes(u, self.widths)))
    }

    #[inline(always)]
    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32 {
        let half = unit(wo + wi);
        reflected_pdf(wo, wi, half, self.slopes(half) / positive(half.z * half.z * half.z))
    }

    #[inline(always)]
    fn brightness(&self, _: Vec3) -> f32 {
        self.specular.max_channel()
    }
}
