//! The light that leaves 64 surface points for the eye. Forward, deferred and Gouraud shading all end here.
//!
//! ```text
//! radiance = emission + ambient + bounce + Σ lights  BRDF · cosine · irradiance · share not in shadow
//! ```

use std::f32::consts::FRAC_1_PI;

use raster::{Illumination, Lamp, Lanes, brdf::*, prelude::*};

use crate::{
    Ambient, Facets, Masking, Settings, Shading, Source,
    culling::Reaches,
    ibl,
    rsm::Bounce,
    shadow::ShadowMap,
    surface::{Surfaces, View},
};

/// A [`Source`], ready for shaders.
pub(crate) struct Shining<'a> {
    lamp: Lamp,
    inverse_range: f32,
    shadow: Option<&'a ShadowMap>,
}

impl<'a> Shining<'a> {
    pub fn new(source: &Source, shadow: Option<&'a ShadowMap>) -> Self {
        let inverse_range = source.position().map_or(0.0, |_| 1.0 / source.range);
        Self { lamp: source.light.lamp(), inverse_range, shadow }
    }

    /// The light that arrives at the `surfaces`.
    pub fn arriving(&self, surfaces: &Surfaces) -> Lanes<Illumination> {
        let unshadowed = || {
            lanes!(|i| {
                let full = self.lamp.illuminate(surfaces.place.get(i).position);
                // Karis's window, (1 − (d / range)⁴)², takes the inverse-square law smoothly to zero.
                let out = fast::saturate(full.distance * self.inverse_range);
                let window = 1.0 - (out * out) * (out * out);
                Illumination { irradiance: full.irradiance * (window * window), ..full }
            })
        };
        let Some(shadow) = self.shadow else { return unshadowed() };
        let (unshadowed, shares) = (unshadowed(), shadow.visibility(&surfaces.place));
        lanes!(|i| Illumination {
            irradiance: unshadowed.get(i).irradiance * shares.get(i),
            ..unshadowed.get(i)
        })
    }
}

/// All the light in one frame.
pub(crate) struct Lighting<'a> {
    pub view: View,
    pub settings: &'a Settings,
    pub lights: Vec<Shining<'a>>,
    /// With these, lights that cannot reach a batch are skipped.
    pub reaches: Option<Reaches>,
    pub ambient: &'a Ambient,
    pub bounce: Option<Bounce>,
}

channels! {
    /// The axes in which a point's BRDF is written, and the direction `wo` to the eye in them.
    pub(crate) struct Local { tangent: Vec3, bitangent: Vec3, normal: Vec3, pub wo: Vec3 }
}

impl Local {
    #[inline(always)]
    fn new(basis: Basis, to_eye: Vec3) -> Self {
        let (Basis { tangent, bitangent, normal }, wo) = (basis, basis.to_local(unit(to_eye)));
        // Near an outline a smoothed or bumped normal may face away from the eye, where a BRDF is black.
        Self { tangent, bitangent, normal, wo: vec3(wo.x, wo.y, fast::max(wo.z.abs(), 0.01)) }
    }

    #[inline(always)]
    pub fn basis(&self) -> Basis {
        Basis { tangent: self.tangent, bitangent: self.bitangent, normal: self.normal }
    }
}

impl Lighting<'_> {
    /// The colour of fragments.
    pub fn shade(&self, surfaces: &Surfaces) -> Lanes<Rgb> {
        match self.settings.shading {
            Shading::Gouraud => surfaces.emission,
            Shading::Normal => lanes!(|i| {
                let byte = (Rgb::from(surfaces.place.get(i).normal) + 1.0) * 0.5;
                Rgb::new(from_srgb(byte.r), from_srgb(byte.g), from_srgb(byte.b))
            }),

            _ => self.radiance(surfaces),
        }
    }

    /// The sum at the top of this file.
    pub fn radiance(&self, surfaces: &Surfaces) -> Lanes<Rgb> {
        macro_rules! in_basis {
            (|$i:ident| $basis:expr) => {
                lanes!(|$i| Local::new($basis, self.view.towards_eye(surfaces.place.get($i).position)))
            };
        }
        let local = match self.settings.shading {
            Shading::Ward => {
                in_basis!(|i| Basis::with_tangent(surfaces.place.get(i).normal, surfaces.tangent.get(i)))
            }
            _ => in_basis!(|i| Basis::new(surfaces.place.get(i).normal)),
        };
        let mut sum = ibl::reflected(self.ambient, self.settings.shading, surfaces, &local);
        if let Some(bounce) = &self.bounce {
            let irradiance = bounce.irradiance(&surfaces.place);
            sum.accumulate(inline!(|i| surfaces.diffuse(i) * irradiance.get(i) * FRAC_1_PI));
        }
        let add = |light: &Shining| self.add(&mut sum, surfaces, &local, &light.arriving(surfaces));
        match &self.reaches {
            Some(reaches) => reaches.touching(&surfaces.place).map(|index| &self.lights[index]).for_each(add),
            None => self.lights.iter().for_each(add),
        }
        sum
    }

    /// Adds to `sum` what the shading model reflects of one more light.
    fn add(&self, sum: &mut Lanes<Rgb>, s: &Surfaces, local: &Lanes<Local>, light: &Lanes<Illumination>) {
        macro_rules! reflect {
            (|$i:ident| $brdf:expr) => {
                sum.accumulate(inline!(|$i| {
                    let (local, light) = (local.get($i), light.get($i));
                    $brdf.reflected(local.wo, local.basis().to_local(light.to_light)) * light.irradiance
                }))
            };
        }
        macro_rules! microfacets {
            ($D:ty, $G:ty) => {
                reflect!(|i| CookTorrance::<$D, $G>::new(s.reflectance(i), roughness(s, i) * roughness(s, i))
                    .over(s.diffuse(i)))
            };
        }
        let ward = self.settings.parameters.ward;
        match self.settings.shading {
            Shading::Lambert | Shading::Normal | Shading::Wireframe => {
                reflect!(|i| Lambert::new(s.color.get(i).rgb))
            }
            Shading::Phong => reflect!(|i| Phong::new(s.reflectance(i), s.shininess(i)).over(s.diffuse(i))),
            Shading::BlinnPhong | Shading::Gouraud => {
                reflect!(|i| BlinnPhong::new(s.reflectance(i), s.shininess(i)).over(s.diffuse(i)))
            }
            Shading::CookTorrance(Facets::BlinnPhong, Masking::VCavity) => microfacets!(BlinnFacets, VCavity),
            Shading::CookTorrance(Facets::BlinnPhong, Masking::Smith) => {
                microfacets!(BlinnFacets, SmithCorrelated)
            }
            Shading::CookTorrance(Facets::Beckmann, Masking::VCavity) => microfacets!(Beckmann, VCavity),
            Shading::CookTorrance(Facets::Beckmann, Masking::Smith) => {
                microfacets!(Beckmann, SmithCorrelated)
            }
            Shading::CookTorrance(Facets::Ggx, Masking::VCavity) => microfacets!(Ggx, VCavity),
            Shading::CookTorrance(Facets::Ggx, Masking::Smith) => microfacets!(Ggx, SmithCorrelated),
            Shading::Ward => reflect!(|i| Ward::new(s.reflectance(i), ward.x, ward.y).over(s.diffuse(i))),
            Shading::Pbr => reflect!(|i| Pbr::new(s.color.get(i).rgb, s.metallic.get(i), roughness(s, i))),
        }
    }
}

/// A perfect mirror would show a light without size as less than a pixel, or not at all.
#[inline(always)]
fn roughness(surfaces: &Surfaces, i: usize) -> f32 {
    fast::max(surfaces.roughness.get(i), 0.06)
}

/// The light that an sRGB picture stores as the fraction `x` of 255.
#[inline(always)]
fn from_srgb(x: f32) -> f32 {
    if x < 0.040_45 { x / 12.92 } else { fast::pow((x + 0.055) / 1.055, 2.4) }
}
