//! The rasterizer's scene, handed to the path tracer.

use std::f32::consts::PI;

use raster::{MaterialPoint, Result, brdf::*, prelude::*};
use raster_effects::{Ambient, Facets, Scene, Settings, Shading, ToneMap};
use raster_trace::{Bsdf, Environment, Material, PathTracer};
use raster_viewer::{Progressive, is_interrupted};

/// One view, being refined.
pub struct Traced {
    scene: raster_trace::Scene,
    tracer: PathTracer,
    settings: Settings,
}

impl Traced {
    pub fn new(
        scene: &Scene,
        camera: Camera,
        settings: Settings,
        (width, height): (usize, usize),
    ) -> Result<Self> {
        let mut builder = raster_trace::Scene::builder();
        let convert = |material: &raster::Material| {
            Material::mapped_with(&settings.material(material), move |point| bsdf(&settings, point))
        };
        for object in &scene.objects {
            builder.instances_with(object.model(), &Vec::from_iter(object.transforms()), convert);
        }
        builder
            .lights(scene.sources.iter().map(|source| source.light))
            .environment(environment(&scene.ambient)?);
        let tracer = PathTracer::new(camera, width, height)?.backdrop(scene.background).until(is_interrupted);
        Ok(Self { scene: builder.build().cut_away(&camera), tracer, settings })
    }

    pub fn samples(&self) -> u32 {
        self.tracer.samples()
    }
}

impl Progressive for Traced {
    fn refine(&mut self, steps: u32) {
        self.tracer.refine(&self.scene, steps);
    }

    fn image(&self) -> Image<Rgb> {
        ToneMap::Clip.apply(self.tracer.image(), self.settings.exposure)
    }

    fn develop(&self, light: &Image<Rgb>) -> Picture {
        self.settings.tone_map.apply(light.clone(), 0.0).encode(Encoding::Srgb)
    }

    /// The viewer knows the model, and explains a blank picture itself.
    fn diagnose(&self, _: &Picture) -> Option<String> {
        None
    }
}

fn environment(ambient: &Ambient) -> Result<Environment> {
    Ok(Environment::panorama(&match ambient {
        Ambient::Gradient { sky, ground } => {
            Image::from_fn(4, 32, |_, y| ground.lerp(*sky, 0.5 + 0.5 * (PI * (y as f32 + 0.5) / 32.0).cos()))?
        }
        Ambient::Environment(environment) => environment.panorama(),
    }))
}

/// The BRDF that the rasterizer gives `point`, or the nearest that the tracer has.
fn bsdf(settings: &Settings, point: &MaterialPoint) -> Bsdf {
    let (color, specular, diffuse) = (point.albedo(), point.reflectance(), point.diffuse());
    let (alpha, ward) = (point.roughness * point.roughness, settings.parameters.ward);
    match settings.shading {
        Shading::Lambert | Shading::Normal | Shading::Wireframe => Bsdf::Lambert(Lambert::new(color)),
        Shading::Phong => Bsdf::Phong(Phong::new(specular, point.shininess).over(diffuse)),
        Shading::BlinnPhong | Shading::Gouraud => {
            Bsdf::BlinnPhong(BlinnPhong::new(specular, point.shininess).over(diffuse))
        }
        Shading::CookTorrance(Facets::Ggx, _) => Bsdf::Ggx(CookTorrance::new(specular, alpha).over(diffuse)),
        Shading::CookTorrance(..) => Bsdf::Beckmann(CookTorrance::new(specular, alpha).over(diffuse)),
        Shading::Ward => Bsdf::Ward(Ward::new(specular, ward.x, ward.y).over(diffuse)),
        Shading::Pbr => Bsdf::Pbr(Pbr::new(color, point.metallic, point.roughness)),
    }
}
