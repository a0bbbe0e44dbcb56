//! How surfaces reflect light, written once for the rasterizer and the tracers.
//!
//! Directions are unit vectors in the surface's own [`Basis`], where the normal is +z and the tangent +x.
//! Both point away from the surface: `wo` to the eye and `wi` to the light.
//!
//! ```
//! # use raster_scene::{brdf::*, prelude::*};
//! let plastic = BlinnPhong::new(Rgb::gray(0.04), 100.0).over(Rgb::new(0.6, 0.1, 0.1));
//! let (basis, to_eye, to_light) = (Basis::new(Vec3::y()), unit(vec3(1.0, 1.0, 0.0)), Vec3::y());
//! let seen = plastic.reflected(basis.to_local(to_eye), basis.to_local(to_light));
//! assert!((seen.r - 0.6 / std::f32::consts::PI).abs() < 1e-3);
//! ```
//!
//! Each model is a small value, cheap to build for every fragment, and its `evaluate` has no loop or
//! library call, so shading loops that use it are vectorised.

mod albedo;
mod basis;
mod cook_torrance;
mod diffuse;
pub mod fresnel;
mod interface;
mod layered;
mod microfacet;
mod pbr;
mod phong;
#[cfg(test)]
mod tests;
mod ward;
pub mod warp;

pub use self::{
    albedo::{AlbedoCurve, AlbedoFit},
    basis::Basis,
    cook_torrance::{CookTorrance, GeometryTerm, SmithCorrelated, SmithSeparable, VCavity},
    diffuse::{Lambert, WithDiffuse},
    layered::{Albedos, Layered, Layers, Transmitted, beer_lambert},
    microfacet::{Beckmann, BlinnFacets, Distribution, Ggx, MIN_ALPHA},
    pbr::{DIELECTRIC_F0, Pbr, PbrLobes},
    phong::{BlinnPhong, Phong},
    ward::Ward,
};
use crate::{Rgb, fast, math::*};

/// A bidirectional reflectance distribution function. No method gives NaN for unit directions.
pub trait Brdf: Copy {
    /// Radiance towards `wo` per unit of irradiance from `wi`, **without** the cosine `wi.z`.
    /// Black if either direction is below the surface.
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb;

    /// Turns `u`, uniform in the unit square, into a `wi` that favours where the BRDF is large.
    /// `None` if `wo` or that direction is below the surface; it still counts as a sample, of no light.
    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3>;

    /// The pdf, per unit of solid angle, with which [`sample`](Self::sample) gives `wi`.
    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32;

    /// Roughly what share of white light is reflected towards `wo`. It only steers sampling.
    fn brightness(&self, wo: Vec3) -> f32;

    /// The BRDF times the cosine: multiply by a light's irradiance to get the radiance seen.
    #[inline(always)]
    fn reflected(&self, wo: Vec3, wi: Vec3) -> Rgb {
        self.evaluate(wo, wi) * fast::max(wi.z, 0.0)
    }

    /// This highlight, added to a Lambertian base of albedo `diffuse`.
    #[inline(always)]
    fn over(self, diffuse: Rgb) -> WithDiffuse<Self> {
        WithDiffuse { diffuse: Lambert::new(diffuse), specular: self }
    }
}

/// `value` if both directions are above the surface, and otherwise zero.
#[inline(always)]
fn if_above(wo: Vec3, wi: Vec3, value: f32) -> f32 {
    if fast::min(wo.z, wi.z) > 0.0 { value } else { 0.0 }
}

/// `wi`, if both directions are above the surface.
#[inline(always)]
fn keep_above(wo: Vec3, wi: Vec3) -> Option<Vec3> {
    (wo.z > 0.0 && wi.z > 0.0).then_some(wi)
}

/// A cosine that is safe to divide by.
#[inline(always)]
fn positive(cosine: f32) -> f32 {
    fast::max(cosine, 1e-6)
}

/// The pdf of `wi` when `wo` is mirrored about a half vector drawn with pdf `of_half`.
/// Mirroring spreads solid angle by `4 wo·h`.
#[inline(always)]
fn reflected_pdf(wo: Vec3, wi: Vec3, half: Vec3, of_half: f32) -> f32 {
    if_above(wo, wi, of_half / (4.0 * positive(wo.dot(&half))))
}
