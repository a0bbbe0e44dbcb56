//! Whitted ray tracing: sharp shadows, mirrors and glass, and no other indirect light.

use raster_scene::{Camera, Illumination, Image, Result, Rgb, math::*};

use crate::{Interaction, LightSample, Ray, RayCone, Scatter, Scene, path::mis, pixel_ray};

/// Follows both the reflected and the refracted ray at smooth surfaces, and lights any other surface
/// by the point, directional and spot lights that it can see.
#[derive(Clone, Copy, Debug)]
pub struct Whitted<F = fn(&Interaction, &Illumination) -> Rgb> {
    /// Rays that have bounced more often than this are black.
    pub max_depth: u32,
    /// The radiance that one visible light gives to one point.
    pub shade: F,
}

/// What a ray of the tree carries.
#[derive(Clone, Copy)]
struct Branch {
    /// What multiplies its light.
    weight: Rgb,
    depth: u32,
    cone: RayCone,
    /// Picks a point of each lamp that has a size. Without it those give no light.
    u: Option<Vec2>,
}

impl Branch {
    fn first(cone: RayCone, u: Option<Vec2>) -> Self {
        Self { weight: Rgb::WHITE, depth: 0, cone, u }
    }
}

/// Five bounces, and each material's own BRDF.
impl Default for Whitted {
    fn default() -> Self {
        Self { max_depth: 5, shade: |at, light| at.reflected(light.to_light) * light.irradiance }
    }
}

impl<F: Fn(&Interaction, &Illumination) -> Rgb + Sync> Whitted<F> {
    /// Rays that count for less than this are dropped. In glass their number doubles at each bounce.
    const NEGLIGIBLE: f32 = 1e-4;

    /// Among more lights than this, [`sample`](Self::sample) picks one instead of trying them all.
    const MOST_LIGHTS: usize = 32;

    /// One ray through the centre of each pixel, on all threads; see [`Image::new`] for the errors.
    pub fn render(&self, scene: &Scene, camera: &Camera, width: usize, height: usize) -> Result<Image<Rgb>> {
        let cone = RayCone::of_pixel(camera, height);
        Image::from_fn(width, height, |x, y| {
            let ray = pixel_ray(camera, (width, height), vec2(x as f32 + 0.5, y as f32 + 0.5));
            self.follow(scene, &ray, Branch::first(cone, None))
        })
    }

    /// The light that comes back along `ray`, whose direction has length 1.
    pub fn radiance(&self, scene: &Scene, ray: &Ray) -> Rgb {
        self.follow(scene, ray, Branch::first(RayCone::default(), None))
    }

    /// Like [`radiance`](Self::radiance), but lamps with a size and a panorama give light too, each from the
    /// point that `u`, uniform in the unit square, picks. The mean over many `u` has soft shadows.
    pub fn sample(&self, scene: &Scene, ray: &Ray, cone: RayCone, u: Vec2) -> Rgb {
        self.follow(scene, ray, Branch::first(cone, Some(u)))
    }

    /// The light on `ray`, times the branch's weight.
    fn follow(&self, scene: &Scene, ray: &Ray, branch: Branch) -> Rgb {
        let (Branch { weight, depth, cone, u }, mut light) = (branch, Rgb::BLACK);
        let at = scene.intersect_cone(ray, cone);
        if depth > 0 {
            let passed = Ray { far: at.map_or(ray.far, |at| at.t), ..*ray };
            light += weight * scene.discs_crossed(passed).map(|(radiance, _)| radiance).sum::<Rgb>();
        }
        let Some(at) = at else { return light + weight * scene.environment().radiance(ray.direction) };
        light += weight * at.emitted;
        if !at.bsdf.is_smooth() {
            light += weight * self.direct(scene, &at, u);
        } else if depth < self.max_depth.min(raster_scene::limits::NESTING as u32) {
            let (reflected, steps) = at.smooth_rays();
            for (share, step) in [reflected, 1.0 - reflected].into_iter().zip(steps) {
                let Some(step) = step else { continue };
                let weight = weight * step.weight * share;
                if weight.max_channel() > Self::NEGLIGIBLE {
                    light += self.follow(
                        scene,
                        &step.ray,
                        Branch { weight, depth: depth + 1, cone: at.cone_of(&step), u },
                    );
                }
            }
        }
        light
    }

    /// What the lights that `at` can see give to it.
    fn direct(&self, scene: &Scene, at: &Interaction, u: Option<Vec2>) -> Rgb {
        let (emitters, origin) = (&scene.emitters.list, at.origin());
        let lit_by = |lamp: LightSample| {
            if lamp.weight == Rgb::BLACK || scene.blocks(&lamp.shadow_ray(origin)) {
                return Rgb::BLACK;
            }
            let distance = lamp.distance / Ray::ALMOST;
            (self.shade)(at, &Illumination { to_light: lamp.to_light, distance, irradiance: lamp.weight })
        };
        let sample = |emitter, u| scene.sample_emitter(emitter, 1.0, origin, u);
        let Some(u) = u else {
            let sizeless = emitters.iter().filter(|emitter| emitter.is_sizeless());
            return sizeless.map(|emitter| lit_by(sample(emitter, Vec2::zeros()))).sum();
        };
        // A panorama's own samples go to its bright spots, so a sample of the BRDF shares the work with them.
        let weighed = |lamp: LightSample| {
            let is_sky = lamp.distance.is_infinite() && lamp.pdf.is_finite();
            let share = if is_sky { mis(lamp.pdf, at.pdf(lamp.to_light)) } else { 1.0 };
            lit_by(LightSample { weight: lamp.weight * share, ..lamp })
        };
        let (sky, tries_all) = (scene.environment(), emitters.len() <= Self::MOST_LIGHTS);
        let from_sky =
            sky.map().and_then(|_| at.scatter(u)).map_or(Rgb::BLACK, |Scatter { ray, pdf, .. }| {
                let chance =
                    if tries_all { f32::from(sky.is_uneven()) } else { scene.emitters.environment_chance() };
                let radiance = sky.radiance(ray.direction) * mis(pdf, chance * sky.pdf(ray.direction));
                lit_by(LightSample::new(ray.direction, f32::INFINITY, radiance, pdf))
            });
        from_sky
            + if tries_all {
                emitters.iter().map(|emitter| weighed(sample(emitter, u))).sum()
            } else {
                weighed(scene.sample_light(origin, u))
            }
    }
}
