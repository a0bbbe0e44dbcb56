//! The rasterizer's scene, handed to the path tracer.

use std::f32::consts::PI;

use raster::{MaterialPoint, Result, brdf::*, prelude::*};
use raster_effects::{Ambient, Facets, Scene, Settings, Shading, ToneMap};
use raster_trace::{Bsdf, Environment, Material, PathTracer};
use raster_viewer::Progressive;

/// A backdrop so bright that nothing in a scene counts beside it.
const BLINDING: f32 = 1e12;

/// One view, being refined.
pub struct Traced {
    scene: raster_trace::Scene,
    tracer: PathTracer,
    /// For a backdrop: the same camera rays without their bounces, which tell how much of it each pixel shows.
    matte: Option<PathTracer>,
    settings: Settings,
}

impl Traced {
    pub fn new(
        scene: &Scene,
        camera: Camera,
        settings: Settings,
        (width, height): (usize, usize),
        should_stop: fn() -> bool,
    ) -> Result<Self> {
        let mut builder = raster_trace::Scene::builder();
        // A ray's cone is narrower than a pixel, so trilinear filtering would save little, and blur.
        let filter = if settings.filter == Filter::Trilinear { Filter::Anisotropic } else { settings.filter };
        let convert = |material: &raster::Material| {
            Material::mapped_with(&settings.material(material), move |point| bsdf(&settings, point))
                .filtered(filter)
        };
        for object in &scene.objects {
            builder.instances_with(object.model(), &Vec::from_iter(object.transforms()), convert);
        }
        for source in &scene.sources {
            builder.light_within(source.light, source.range);
        }
        builder.environment(environment(&scene.ambient)?);
        let over = |color| Ok(PathTracer::new(camera, width, height)?.backdrop(color).until(should_stop));
        let (tracer, matte): (Result<_>, _) = match settings.backdrop {
            Some(_) => (over(settings.backdrop_light()), Some(over(Some(Rgb::gray(BLINDING)))?.max_depth(0))),
            None => (over(scene.background), None),
        };
        Ok(Self { scene: builder.build().cut_away(&camera), tracer: tracer?, matte, settings })
    }

    pub fn samples(&self) -> u32 {
        self.tracer.samples()
    }

    /// `light`, put through `curve` and laid over the backdrop.
    fn finish(&self, light: &Image<Rgb>, curve: ToneMap) -> Image<Rgba> {
        let (Some(matte), Some(backdrop)) = (&self.matte, self.settings.backdrop) else {
            return curve.apply(light.clone(), 0.0).map(|&color| color.into());
        };
        // A pixel's shares do not quite add up to 1, so the ends are rounded.
        let alphas = matte.image().map(|seen| ((1.0 - seen.g / BLINDING) * 1e4).round().max(0.0) / 1e4);
        let mut straight = light.clone();
        for (color, &alpha) in straight.pixels_mut().iter_mut().zip(alphas.pixels()) {
            // The backdrop was traced for glass to show it. Where it is seen directly, it is taken out again.
            let own = (*color - backdrop.rgb * (backdrop.alpha * (1.0 - alpha))).map(|x| x.max(0.0));
            *color = Rgba::from_premultiplied(own, alpha).rgb;
        }
        let mut shown = curve.apply(straight, 0.0).map(|&color| Rgba::from(color));
        for (color, &alpha) in shown.pixels_mut().iter_mut().zip(alphas.pixels()) {
            *color = blend::alpha(color.rgb.with_alpha(alpha), backdrop);
        }
        shown
    }
}

impl Progressive for Traced {
    fn refine(&mut self, steps: u32) {
        // After a stop, the matte may be ahead.
        let wanted = self.samples().saturating_add(steps);
        self.matte
            .iter_mut()
            .for_each(|matte| matte.refine(&self.scene, wanted.saturating_sub(matte.samples())));
        self.tracer.refine(&self.scene, steps);
    }

    fn image(&self) -> Image<Rgb> {
        ToneMap::Clip.apply(self.tracer.image(), self.settings.exposure)
    }

    fn with_alpha(&self, light: &Image<Rgb>) -> Image<Rgba> {
        self.finish(light, ToneMap::Clip)
    }

    fn develop(&self, light: &Image<Rgb>) -> Picture {
        self.finish(light, self.settings.tone_map).encode_rgba(Encoding::Srgb)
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
        Shading::Pbr => Bsdf::Pbr(point.pbr()),
    }
}
