//! The light that leaves 64 surface points for the eye. Forward, deferred and Gouraud shading all end here.
//!
//! ```text
//! radiance = emission + ambient + bounce + Σ lights  BRDF · cosine · irradiance · visibility
//! ```

mod culling;
mod direct;
mod rsm;

use std::f32::consts::FRAC_1_PI;

use raster::{Illumination, Wide, brdf::*, prelude::*};

pub(crate) use self::{culling::LightCulling, direct::SceneLight, rsm::VirtualLights};
use crate::{
    Ambient, Facets, Masking, Settings, Shading, ibl,
    surface::{ShadingFrame, Surfaces, View},
};

/// All the light in one frame.
pub(crate) struct Lighting<'a> {
    pub view: View,
    pub settings: &'a Settings,
    pub lights: Vec<SceneLight<'a>>,
    /// With this, lights that cannot reach a batch are skipped.
    pub culling: Option<LightCulling>,
    pub ambient: &'a Ambient,
    pub bounce: Option<VirtualLights>,
}

impl Lighting<'_> {
    /// The colour of fragments.
    pub fn shade(&self, surfaces: &Surfaces) -> Wide<Rgb> {
        match self.settings.shading {
            Shading::Gouraud => surfaces.material.emission,
            Shading::Normal => lanes!(|i| {
                let byte = (Rgb::from(surfaces.points.get(i).normal) + 1.0) * 0.5;
                Rgb::new(from_srgb(byte.r), from_srgb(byte.g), from_srgb(byte.b))
            }),
            _ => self.radiance(surfaces),
        }
    }

    /// The sum at the top of this file.
    pub fn radiance(&self, surfaces: &Surfaces) -> Wide<Rgb> {
        let Surfaces { points, tangent, material } = surfaces;
        let frame = inline!(|i, basis| ShadingFrame::new(
            basis,
            self.view.towards_eye(points.position.get(i)),
            material.get(i)
        ));
        let frames = match self.settings.shading {
            Shading::Ward => lanes!(|i| frame(i, Basis::with_tangent(points.normal.get(i), tangent.get(i)))),
            _ => lanes!(|i| frame(i, Basis::new(points.normal.get(i)))),
        };
        let mut sum = ibl::reflected(self.ambient, self.settings.shading, surfaces, &frames);
        if let Some(bounce) = &self.bounce {
            sum += frames.diffuse * bounce.irradiance(points) * FRAC_1_PI;
        }
        let add = |light: &SceneLight| {
            let light = &light.arriving(surfaces);
            Reflection { surfaces, frames: &frames, light }.add_to(&mut sum, self.settings);
        };
        match &self.culling {
            Some(culling) => culling.touching(points).map(|index| &self.lights[index]).for_each(add),
            None => self.lights.iter().for_each(add),
        }
        sum
    }
}

/// One light on 64 points.
struct Reflection<'a> {
    surfaces: &'a Surfaces,
    frames: &'a Wide<ShadingFrame>,
    light: &'a Wide<Illumination>,
}

impl Reflection<'_> {
    /// Adds to `sum` what the shading model reflects of it.
    fn add_to(&self, sum: &mut Wide<Rgb>, settings: &Settings) {
        let (material, frames, ward) = (&self.surfaces.material, self.frames, settings.parameters.ward);
        let (albedo, diffuse, ks, p) =
            (&frames.albedo, &frames.diffuse, &frames.reflectance, &material.shininess);
        match settings.shading {
            Shading::Lambert | Shading::Normal | Shading::Wireframe => {
                self.add(sum, inline!(|i| Lambert::new(albedo.get(i))))
            }
            Shading::Phong => {
                self.add(sum, inline!(|i| Phong::new(ks.get(i), p.get(i)).over(diffuse.get(i))))
            }
            Shading::BlinnPhong | Shading::Gouraud => {
                self.add(sum, inline!(|i| BlinnPhong::new(ks.get(i), p.get(i)).over(diffuse.get(i))))
            }
            Shading::CookTorrance(Facets::BlinnPhong, masking) => {
                self.add_microfacets::<BlinnFacets>(sum, masking)
            }
            Shading::CookTorrance(Facets::Beckmann, masking) => {
                self.add_microfacets::<Beckmann>(sum, masking)
            }
            Shading::CookTorrance(Facets::Ggx, masking) => self.add_microfacets::<Ggx>(sum, masking),
            Shading::Ward => {
                self.add(sum, inline!(|i| Ward::new(ks.get(i), ward.x, ward.y).over(diffuse.get(i))))
            }
            Shading::Pbr => self
                .add(sum, inline!(|i| Pbr::new(albedo.get(i), material.metallic.get(i), self.roughness(i)))),
        }
    }

    fn add_microfacets<D: Distribution>(&self, sum: &mut Wide<Rgb>, masking: Masking) {
        let (diffuse, f0) = (&self.frames.diffuse, &self.frames.reflectance);
        let alpha = inline!(|i| self.roughness(i) * self.roughness(i));
        match masking {
            Masking::VCavity => self.add(
                sum,
                inline!(|i| CookTorrance::<D, VCavity>::new(f0.get(i), alpha(i)).over(diffuse.get(i))),
            ),
            Masking::Smith => {
                self.add(
                    sum,
                    inline!(
                        |i| CookTorrance::<D, SmithCorrelated>::new(f0.get(i), alpha(i)).over(diffuse.get(i))
                    ),
                )
            }
        }
    }

    /// Adds BRDF · cosine · irradiance, where lane `i` has `brdf(i)`.
    #[inline(always)]
    fn add<B: Brdf>(&self, sum: &mut Wide<Rgb>, brdf: impl Fn(usize) -> B) {
        sum.accumulate(inline!(|i| {
            let (frame, light) = (self.frames.get(i), self.light.get(i));
            brdf(i).reflected(frame.wo, frame.basis().to_local(light.to_light)) * light.irradiance
        }));
    }

    /// A perfect mirror would show a light without size as less than a pixel, or not at all.
    #[inline(always)]
    fn roughness(&self, i: usize) -> f32 {
        fast::max(self.surfaces.material.roughness.get(i), 0.06)
    }
}

/// The light that an sRGB picture stores as the fraction `x` of 255.
#[inline(always)]
fn from_srgb(x: f32) -> f32 {
    if x < 0.040_45 { x / 12.92 } else { fast::pow((x + 0.055) / 1.055, 2.4) }
}
