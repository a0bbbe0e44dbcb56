//! Lighting for materials with layers. Lights take the tracers' own [`Layered`] BRDF. Ambient light is split as for any
//! other material, lobe by lobe: the lobe's albedo times the light blurred by it.

use raster::{
    MaterialPoint, Wide,
    brdf::{Albedos, Brdf, Layered, Layers, beer_lambert},
    prelude::*,
};

use super::{Lighting, MIN_LIT_ROUGHNESS};
use crate::{
    Ambient,
    surface::{ShadingFrame, SurfaceLayers, Surfaces},
};

/// How many lookups are spread along an anisotropic highlight.
const TAPS: usize = 8;

/// 64 layered points, ready to be lit.
pub(super) struct LayeredPoints<'a> {
    surfaces: &'a Surfaces<'a>,
    frames: &'a Wide<ShadingFrame>,
    world: &'a SurfaceLayers<'a>,
    /// With their directions in the shading frames.
    local: &'a Wide<Layers>,
    albedos: &'a Wide<Albedos>,
    /// A SIMD loop takes both sides of every branch, so points with neither of these get loops of their own.
    has_film_or_sheen: bool,
}

impl LayeredPoints<'_> {
    /// Hands the points to `light`. To return them would be to copy 10 kB.
    pub fn with<T>(
        surfaces: &Surfaces,
        frames: &Wide<ShadingFrame>,
        world: &SurfaceLayers,
        light: impl FnOnce(&LayeredPoints) -> T,
    ) -> T {
        let local = &lanes!(|i| world.values.get(i).to_local(frames.get(i).basis(), frames.wo.get(i)));
        let has_film_or_sheen = (local.iridescence + local.sheen.max_channel()).gt(0.0).any();
        let albedos = &albedos(surfaces.material, frames, local, has_film_or_sheen);
        light(&LayeredPoints { surfaces, frames, world, local, albedos, has_film_or_sheen })
    }

    /// The share of the light from behind that the surface lets in and the volume lets through.
    pub fn transmittance(&self) -> Wide<Rgb> {
        lanes!(|i| self.albedos.transmitted.get(i)
            * beer_lambert(self.world.absorption, self.local.thickness.get(i)))
    }

    /// All the light that leaves for the eye.
    pub fn radiance(&self, lighting: &Lighting) -> Wide<Rgb> {
        let (Surfaces { points, material, .. }, ambient) = (self.surfaces, lighting.ambient);
        let albedos = self.albedos;
        let wide = lanes!(|i| albedos.diffuse.get(i) + albedos.multiple.get(i) + albedos.sheen.get(i));
        let (irradiance, highlight) = (ambient.diffuse(&points.normal), self.in_highlight(ambient));
        let mut sum =
            lanes!(|i| wide.get(i) * irradiance.get(i) + albedos.specular.get(i) * highlight.get(i));
        if albedos.coat.gt(0.0).any() {
            let mirrored = self.mirrored(&self.local.coat_normal);
            sum += ambient.prefiltered(&mirrored, &self.local.coat_roughness) * albedos.coat;
        }
        let scale = ambient.scale();
        let mut sum = lanes!(|i| {
            let through_coat = self.local.get(i).emission_through_coat(self.frames.wo.z.get(i));
            sum.get(i) * (scale * material.occlusion.get(i)) + material.emission.get(i) * through_coat
        });
        if lighting.bounce.is_some() {
            sum += lighting.bounced(points, &wide);
        }
        if let Some(frame) = lighting.opaque_frame.as_ref().filter(|_| self.local.transmission.gt(0.0).any())
        {
            sum += self.transmittance() * frame.behind(&lighting.view, self.surfaces, self.world);
        }
        let reflected = inline!(|i, layers, wi| {
            brdf(material.get(i), layers, MIN_LIT_ROUGHNESS).reflected(self.frames.wo.get(i), wi)
        });
        if self.has_film_or_sheen {
            lighting.add_direct(
                &mut sum,
                points,
                self.frames,
                inline!(|i, wi| reflected(i, self.local.get(i), wi)),
            );
        } else {
            let reflected = inline!(|i, wi| reflected(i, without_film_or_sheen(self.local.get(i)), wi));
            lighting.add_direct(&mut sum, points, self.frames, reflected);
        }
        sum
    }

    /// The mean ambient light in the highlight's lobe. The prefiltered maps hold round lobes only, so a stretched
    /// one is a row of those, mirrored by facets that tilt along the grain.
    fn in_highlight(&self, ambient: &Ambient) -> Wide<Rgb> {
        let roughness = &self.surfaces.material.roughness;
        if self.local.anisotropy.le(0.0).all() {
            return ambient.prefiltered(&self.mirrored(&Wide::splat(Vec3::z())), roughness);
        }
        let (widths, grain) = (lanes!(|i| self.brdf(i).widths()), lanes!(|i| self.brdf(i).grain().tangent));
        let stretch = (widths.x * widths.x - widths.y * widths.y).max(0.0).sqrt();
        let roughness = roughness.max((stretch * (1.5 / TAPS as f32)).sqrt());
        let mut sum = Wide::splat(Rgba::default());
        for tap in 0..TAPS {
            // These slopes divide GGX's into equally likely parts.
            let t = (2 * tap + 1) as f32 / TAPS as f32 - 1.0;
            let facets = (grain * (stretch * (t / (1.0 - t * t).sqrt())) + Vec3::z()).normalize();
            let mirrored = self.mirrored(&facets);
            let weight = mirrored.dot(&self.surfaces.points.normal).max(1e-4);
            sum += (ambient.prefiltered(&mirrored, &roughness) * weight).with_alpha(weight);
        }
        sum.rgb / sum.alpha
    }

    /// The eye's direction mirrored about `normals` of the shading frames, in world space.
    fn mirrored(&self, normals: &Wide<Vec3>) -> Wide<Vec3> {
        lanes!(|i| self.frames.get(i).basis().to_world(reflect(self.frames.wo.get(i), normals.get(i))))
    }

    #[inline(always)]
    fn brdf(&self, i: usize) -> Layered {
        brdf(self.surfaces.material.get(i), self.local.get(i), 0.0)
    }
}

#[inline(never)]
fn albedos(
    material: &Wide<MaterialPoint>,
    frames: &Wide<ShadingFrame>,
    layers: &Wide<Layers>,
    has_film_or_sheen: bool,
) -> Wide<Albedos> {
    let albedos = inline!(|i, layers| brdf(material.get(i), layers, 0.0).albedos(frames.wo.get(i)));
    if has_film_or_sheen {
        lanes!(|i| albedos(i, layers.get(i)))
    } else {
        lanes!(|i| albedos(i, without_film_or_sheen(layers.get(i))))
    }
}

#[inline(always)]
fn without_film_or_sheen(layers: Layers) -> Layers {
    Layers { iridescence: 0.0, sheen: Rgb::BLACK, ..layers }
}

#[inline(always)]
fn brdf(point: MaterialPoint, layers: Layers, least_roughness: f32) -> Layered {
    Layered::new(
        MaterialPoint { roughness: fast::max(point.roughness, least_roughness), ..point }.pbr(),
        Layers { coat_roughness: fast::max(layers.coat_roughness, least_roughness), ..layers },
    )
}
