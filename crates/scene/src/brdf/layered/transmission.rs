//! Light that crosses a rough boundary, followed from facet to facet (Heitz and others, 2016).
//!
//! A BTDF of one refraction loses the light that meets a second facet, so frosted glass would be grey. A random walk
//! on Smith's microsurface loses none and is reciprocal. It can be sampled but not evaluated, as with smooth glass.

use crate::{
    Rgb,
    brdf::{fresnel, microfacet::AnisotropicGgx},
    fast,
    math::*,
};

/// Hardly a walk is longer.
const MAX_FACETS: usize = 32;

/// Where light that crosses a surface comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transmitted {
    /// The direction. It is on the viewer's side if the light was turned back.
    pub wi: Vec3,
    /// BSDF × cosine / pdf.
    pub weight: Rgb,
    /// The index of refraction on `wi`'s side over that on the viewer's. Radiance must also be divided by its square.
    pub eta: f32,
}

/// The Beer-Lambert law: the share of light that is left after a `distance` in a medium of this `absorption`.
#[inline(always)]
pub fn beer_lambert(absorption: Rgb, distance: f32) -> Rgb {
    let depth = absorption * -distance;
    Rgb::new(fast::exp(depth.r), fast::exp(depth.g), fast::exp(depth.b))
}

/// What lies beyond the surface.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Boundary {
    /// Air again. The second face undoes the first one's bend, but not its blur.
    ThinWall,
    /// A volume of this index of refraction.
    Entering(f32),
    /// Air, seen from such a volume.
    Leaving(f32),
}

impl Boundary {
    /// The index of refraction beyond it over that on the viewer's side.
    #[inline(always)]
    pub fn eta(self) -> f32 {
        match self {
            Self::ThinWall => 1.0,
            Self::Entering(ior) => ior,
            Self::Leaving(ior) => 1.0 / ior,
        }
    }

    /// Follows a ray from `wo` until it leaves the `facets`. They reflect `reflectance` of the cosine on the side of the
    /// air. From outside, a ray that leaves after one reflection is the BRDF's, so no such walk is taken.
    pub fn walk(
        self,
        facets: AnisotropicGgx,
        reflectance: impl Fn(f32) -> f32,
        wo: Vec3,
        u: Vec2,
    ) -> Option<Walk> {
        let mut random = Random::seeded(u);
        // The ray is always thought of as above the facets: when it crosses them, the world is turned over.
        let (mut ray, mut eta, mut crossings, mut weight) = (-wo, self.eta(), 0, 1.0);
        // A height is the share of the microsurface that lies below. A ray escapes from it with this probability.
        let escape = |ray: Vec3, height: f32| if ray.z > 0.0 { height.powf(facets.lambda(ray)) } else { 0.0 };
        let (mut height, mut must_stay) = (1.0, false);
        for facet in 0..MAX_FACETS {
            let (escapes, xi) = (escape(ray, height), random.next());
            let xi = if must_stay { escapes + (1.0 - escapes) * xi } else { xi };
            if xi <= escapes {
                let up = if crossings % 2 == 0 { 1.0 } else { -1.0 };
                return Some(Walk { wi: vec3(ray.x, ray.y, ray.z * up), weight, crossings });
            }
            let lambda = facets.lambda(vec3(ray.x, ray.y, ray.z.abs()));
            height = fast::min(height * xi.powf(1.0 / if ray.z > 0.0 { -lambda } else { 1.0 + lambda }), 1.0);

            let normal = facets.sample(-ray, if facet == 0 { u } else { vec2(random.next(), random.next()) });
            let ((refracted, reflects), mirrored) =
                (cross(-ray, normal, eta, &reflectance), reflect(-ray, normal));
            let is_first_outside = facet == 0 && !matches!(self, Self::Leaving(_));
            let taken = if is_first_outside { 1.0 - reflects * escape(mirrored, height) } else { 1.0 };
            let through = refracted.filter(|_| random.next() * taken < 1.0 - reflects);
            (weight, must_stay) = (weight * taken, is_first_outside && through.is_none());
            crossings += u8::from(through.is_some());
            match through.filter(|_| self != Self::ThinWall) {
                Some(wi) => (ray, eta, height) = (vec3(wi.x, wi.y, -wi.z), 1.0 / eta, 1.0 - height),
                // A thin wall's lobe is the reflected one, mirrored through the wall.
                None => ray = mirrored,
            }
        }
        None
    }
}

/// How a walk ends.
pub(super) struct Walk {
    pub wi: Vec3,
    pub weight: f32,
    /// How often it went through the surface.
    pub crossings: u8,
}

/// The refracted direction at a smooth facet, if there is one, and the share of light that is reflected.
pub(super) fn cross(
    wo: Vec3,
    normal: Vec3,
    eta: f32,
    reflectance: impl Fn(f32) -> f32,
) -> (Option<Vec3>, f32) {
    let refracted = fresnel::refract(wo, normal, eta);
    let in_air = |wi: Vec3| if eta < 1.0 { -wi.dot(&normal) } else { wo.dot(&normal) };
    (refracted, refracted.map_or(1.0, |wi| reflectance(in_air(wi))))
}

/// The numbers that a walk needs after its first facet (SplitMix64).
struct Random(u64);

impl Random {
    fn seeded(u: Vec2) -> Self {
        Self(u64::from(u.x.to_bits()) << 32 | u64::from(u.y.to_bits()))
    }

    /// Above 0 and below 1.
    fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z >> 41) as f32 + 0.5) / (1 << 23) as f32
    }
}
