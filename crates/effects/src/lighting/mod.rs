//! The light that leaves 64 surface points for the eye. Forward, deferred and Gouraud shading all end here.
//!
//! ```text
//! radiance = emission + ambient + bounce + Σ lights  BRDF · cosine · irradiance · visibility
//! ```

mod culling;
mod direct;
mod layered;
mod refraction;
mod rsm;

use std::f32::consts::FRAC_1_PI;

use raster::{Illumination, MaterialPoint, Wide, brdf::*, prelude::*};

use self::layered::LayeredPoints;
pub(crate) use self::{
    culling::LightCulling, direct::SceneLight, refraction::OpaqueFrame, rsm::VirtualLights,
};
use crate::{
    Ambient, Facets, Masking, Settings, Shading, ibl,
    surface::{ShadingFrame, SurfacePoint, Surfaces, View},
};

/// A perfect mirror would show a light without size as less than a pixel, or not at all.
const MIN_LIT_ROUGHNESS: f32 = 0.06;

/// All the light in one frame.
pub(crate) struct Lighting<'a> {
    pub view: View,
    pub settings: &'a Settings,
    pub lights: Vec<SceneLight<'a>>,
    /// With this, lights that cannot reach a batch are skipped.
    pub culling: Option<LightCulling>,
    pub ambient: &'a Ambient,
    pub bounce: Option<VirtualLights>,
    /// What glass shows, once it has been drawn.
    pub opaque_frame: Option<OpaqueFrame>,
}

impl Lighting<'_> {
    /// The colour of fragments.
    pub fn shade(&self, surfaces: &Surfaces) -> Wide<Rgb> {
        match self.settings.shading {
            Shading::Normal => lanes!(|i| {
                let byte = (Rgb::from(surfaces.points.get(i).normal) + 1.0) * 0.5;
                Rgb::new(from_srgb(byte.r), from_srgb(byte.g), from_srgb(byte.b))
            }),
            _ if surfaces.is_unlit => surfaces.material.color,
            Shading::Gouraud => surfaces.material.emission,
            _ => self.radiance(surfaces),
        }
    }

    /// [`shade`](Self::shade), and the share of the light behind the `surfaces` that passes through them.
    pub fn shade_glass(&self, surfaces: &Surfaces) -> (Wide<Rgb>, Wide<Rgb>) {
        let Some(layers) = &surfaces.layers else { return (self.shade(surfaces), Wide::default()) };
        let frames = self.frames(surfaces);
        let points = LayeredPoints::new(surfaces, &frames, layers);
        (points.radiance(self), points.transmittance())
    }

    /// The sum at the top of this file.
    pub fn radiance(&self, surfaces: &Surfaces) -> Wide<Rgb> {
        let frames = self.frames(surfaces);
        if let Some(layers) = &surfaces.layers {
            return LayeredPoints::new(surfaces, &frames, layers).radiance(self);
        }
        let mut sum = match self.settings.shading {
            Shading::Pbr => self.pbr(surfaces, &frames),
            _ => self.classic(surfaces, &frames),
        };
        if self.bounce.is_some() {
            sum += self.bounced(&surfaces.points, &lanes!(|i| surfaces.material.get(i).diffuse()));
        }
        sum
    }

    fn frames(&self, Surfaces { points, tangent, .. }: &Surfaces) -> Wide<ShadingFrame> {
        let frame =
            inline!(|i, basis| ShadingFrame::new(basis, self.view.towards_eye(points.position.get(i))));
        match self.settings.shading {
            Shading::Ward => lanes!(|i| frame(i, Basis::with_tangent(points.normal.get(i), tangent.get(i)))),
            _ => lanes!(|i| frame(i, Basis::new(points.normal.get(i)))),
        }
    }

    /// Under the metallic-roughness model. Most of its work depends only on the viewer, and serves all the light.
    fn pbr(&self, surfaces: &Surfaces, frames: &Wide<ShadingFrame>) -> Wide<Rgb> {
        let lobes = lanes!(|i| {
            let material = surfaces.material.get(i);
            let roughness = fast::max(material.roughness, MIN_LIT_ROUGHNESS);
            MaterialPoint { roughness, ..material }.pbr().seen_from(frames.wo.get(i))
        });
        let response = inline!(|i| (lobes.diffuse.get(i) + lobes.multiple.get(i), lobes.specular.get(i)));
        let mut sum = ibl::reflected(self.ambient, surfaces, frames, response);
        self.for_each_light(surfaces, |light| {
            sum.accumulate(inline!(|i| {
                let wi = frames.get(i).basis().to_local(light.to_light.get(i));
                lobes.get(i).evaluate::<Ggx>(wi) * light.irradiance.get(i) * fast::max(wi.z, 0.0)
            }))
        });
        sum
    }

    /// Under the other shading models.
    fn classic(&self, surfaces: &Surfaces, frames: &Wide<ShadingFrame>) -> Wide<Rgb> {
        let material = &surfaces.material;
        let colors = match self.settings.shading {
            Shading::Lambert => lanes!(|i| (material.get(i).albedo(), Rgb::BLACK)),
            _ => lanes!(|i| (material.get(i).diffuse(), material.get(i).reflectance())),
        };
        let (diffuse, reflectance) = (&colors.0, &colors.1);
        let mut sum = if let Shading::CookTorrance(..) = self.settings.shading {
            let ab = ibl::split_sums(&frames.wo.z, &material.roughness);
            let response = inline!(|i| (diffuse.get(i), reflectance.get(i) * ab.x.get(i) + ab.y.get(i)));
            ibl::reflected(self.ambient, surfaces, frames, response)
        } else {
            // These highlights have no Fresnel term, and borrow the blur of a GGX lobe as wide as theirs.
            ibl::reflected(self.ambient, surfaces, frames, inline!(|i| colors.get(i)))
        };
        self.for_each_light(surfaces, |light| {
            Reflection { surfaces, frames, diffuse, reflectance, light }.add_to(&mut sum, self.settings)
        });
        sum
    }

    /// What diffuse `points` of this `albedo` reflect of the light that has bounced once.
    fn bounced(&self, points: &Wide<SurfacePoint>, albedo: &Wide<Rgb>) -> Wide<Rgb> {
        let reflect = |bounce: &VirtualLights| *albedo * bounce.irradiance(points) * FRAC_1_PI;
        self.bounce.as_ref().map_or(Wide::splat(Rgb::BLACK), reflect)
    }

    /// Calls `add` with what arrives from each light that may reach the `surfaces`.
    fn for_each_light(&self, surfaces: &Surfaces, mut add: impl FnMut(&Wide<Illumination>)) {
        let add = |light: &SceneLight| light.shine(surfaces, &mut add);
        match &self.culling {
            Some(culling) => {
                culling.touching(&surfaces.points).map(|index| &self.lights[index]).for_each(add)
            }
            None => self.lights.iter().for_each(add),
        }
    }
}

/// One light on 64 points, under a classic shading model.
struct Reflection<'a> {
    surfaces: &'a Surfaces,
    frames: &'a Wide<ShadingFrame>,
    diffuse: &'a Wide<Rgb>,
    reflectance: &'a Wide<Rgb>,
    light: &'a Wide<Illumination>,
}

impl Reflection<'_> {
    /// Adds to `sum` what the shading model reflects of it.
    fn add_to(&self, sum: &mut Wide<Rgb>, settings: &Settings) {
        let (diffuse, ks, p) = (self.diffuse, self.reflectance, &self.surfaces.material.shininess);
        let ward = settings.parameters.ward;
        match settings.shading {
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
            _ => self.add(sum, inline!(|i| Lambert::new(diffuse.get(i)))),
        }
    }

    fn add_microfacets<D: Distribution>(&self, sum: &mut Wide<Rgb>, masking: Masking) {
        let (diffuse, f0) = (self.diffuse, self.reflectance);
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

    #[inline(always)]
    fn roughness(&self, i: usize) -> f32 {
        fast::max(self.surfaces.material.roughness.get(i), MIN_LIT_ROUGHNESS)
    }
}

/// The light that an sRGB picture stores as the fraction `x` of 255.
#[inline(always)]
fn from_srgb(x: f32) -> f32 {
    if x < 0.040_45 { x / 12.92 } else { fast::pow((x + 0.055) / 1.055, 2.4) }
}
