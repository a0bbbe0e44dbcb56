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

use raster::{MaterialPoint, Wide, brdf::*, prelude::*};

pub(crate) use self::{
    culling::LightCulling, direct::SceneLight, refraction::OpaqueFrame, rsm::VirtualLights,
};
use self::{direct::Incident, layered::LayeredPoints};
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
        LayeredPoints::with(surfaces, &frames, layers, |points| {
            (points.radiance(self), points.transmittance())
        })
    }

    /// The sum at the top of this file.
    pub fn radiance(&self, surfaces: &Surfaces) -> Wide<Rgb> {
        let frames = self.frames(surfaces);
        if let Some(layers) = &surfaces.layers {
            return LayeredPoints::with(surfaces, &frames, layers, |points| points.radiance(self));
        }
        let reflected = || match self.settings.shading {
            Shading::Pbr => self.pbr(surfaces, &frames),
            _ => self.classic(surfaces, &frames),
        };
        match self.bounce {
            Some(_) => {
                reflected() + self.bounced(surfaces.points, &lanes!(|i| surfaces.material.get(i).diffuse()))
            }
            None => reflected(),
        }
    }

    fn frames(&self, Surfaces { points, tangent, .. }: &Surfaces) -> Wide<ShadingFrame> {
        let frame =
            inline!(|i, basis| ShadingFrame::new(basis, self.view.towards_eye(points.position.get(i))));
        match tangent {
            Some(tangent) => lanes!(|i| frame(i, Basis::with_tangent(points.normal.get(i), tangent.get(i)))),
            None => lanes!(|i| frame(i, Basis::new(points.normal.get(i)))),
        }
    }

    /// Under the metallic-roughness model. Most of its work depends only on the viewer, and serves all the light.
    fn pbr(&self, surfaces: &Surfaces, frames: &Wide<ShadingFrame>) -> Wide<Rgb> {
        let seen = inline!(|material: MaterialPoint, i| {
            let roughness = fast::max(material.roughness, MIN_LIT_ROUGHNESS);
            MaterialPoint { roughness, ..material }.pbr().seen_from(frames.wo.get(i))
        });
        // Half of that work depends only on the material.
        let lobes = match surfaces.uniform {
            Some(material) => &lanes!(|i| seen(material, i)),
            None => &lanes!(|i| seen(surfaces.material.get(i), i)),
        };
        let response = inline!(|i| (lobes.diffuse.get(i) + lobes.multiple.get(i), lobes.specular.get(i)));
        let mut sum = ibl::reflected(self.ambient, surfaces, frames, response);
        self.for_each_light(surfaces.points, frames, &mut |light| {
            // A processor overlaps the turns of two short loops better than those of one long one.
            let highlight = lanes!(|i| lobes.get(i).highlight::<Ggx>(light.wi.get(i)));
            sum.accumulate(inline!(|i| {
                let Incident { wi, irradiance, .. } = light.get(i);
                (highlight.get(i) + lobes.get(i).scattered(wi)) * irradiance * fast::max(wi.z, 0.0)
            }));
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
        Reflection { lighting: self, surfaces, frames, diffuse, reflectance }.add_to(&mut sum);
        sum
    }

    /// What diffuse `points` of this `albedo` reflect of the light that has bounced once.
    fn bounced(&self, points: &Wide<SurfacePoint>, albedo: &Wide<Rgb>) -> Wide<Rgb> {
        let reflect = |bounce: &VirtualLights| *albedo * bounce.irradiance(points) * FRAC_1_PI;
        self.bounce.as_ref().map_or(Wide::splat(Rgb::BLACK), reflect)
    }

    /// Adds to `sum` the light of each source that may reach the `points`. `reflected(lane, wi)` is BRDF · cosine.
    #[inline(always)]
    fn add_direct(
        &self,
        sum: &mut Wide<Rgb>,
        points: &Wide<SurfacePoint>,
        frames: &Wide<ShadingFrame>,
        reflected: impl Fn(usize, Vec3) -> Rgb,
    ) {
        self.for_each_light(points, frames, &mut |light| {
            sum.accumulate(inline!(|i| reflected(i, light.wi.get(i)) * light.irradiance.get(i)));
        });
    }

    /// Calls `add` with what arrives from each such source.
    fn for_each_light(
        &self,
        points: &Wide<SurfacePoint>,
        frames: &Wide<ShadingFrame>,
        add: &mut dyn FnMut(&Wide<Incident>),
    ) {
        let add = |light: &SceneLight| light.shine(points, frames, add);
        match &self.culling {
            Some(culling) => culling.touching(points).map(|index| &self.lights[index]).for_each(add),
            None => self.lights.iter().for_each(add),
        }
    }
}

/// Direct light on 64 points, under a classic shading model.
struct Reflection<'a> {
    lighting: &'a Lighting<'a>,
    surfaces: &'a Surfaces<'a>,
    frames: &'a Wide<ShadingFrame>,
    diffuse: &'a Wide<Rgb>,
    reflectance: &'a Wide<Rgb>,
}

impl Reflection<'_> {
    /// Adds to `sum` what the shading model reflects of it.
    fn add_to(&self, sum: &mut Wide<Rgb>) {
        let settings = self.lighting.settings;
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
        let reflected = inline!(|i, wi| brdf(i).reflected(self.frames.wo.get(i), wi));
        self.lighting.add_direct(sum, self.surfaces.points, self.frames, reflected);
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
