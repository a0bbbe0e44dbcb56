//! Whitted ray tracing: sharp shadows, mirrors and glass, and no other indirect light.

use raster_scene::{Camera, Illumination, Image, Result, Rgb, math::*};

use super::next_event;
use crate::{
    Interaction, LightSample, Ray, RayCone, Scatter, Scene, light::SceneLight, pixel_ray,
    sampling::power_heuristic,
};

/// Follows both the reflected and the refracted ray at specular surfaces, and lights any other surface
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
    /// Picks a point of each area light. Without it those give no light.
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

    /// Like [`radiance`](Self::radiance), but area lights and a panorama give light too, each from the
    /// point that `u`, uniform in the unit square, picks. The mean over many `u` has soft shadows.
    pub fn sample(&self, scene: &Scene, ray: &Ray, cone: RayCone, u: Vec2) -> Rgb {
        self.follow(scene, ray, Branch::first(cone, Some(u)))
    }

    /// The light on `ray`, times the branch's weight.
    fn follow(&self, scene: &Scene, ray: &Ray, branch: Branch) -> Rgb {
        let (Branch { weight, depth, cone, u }, mut light) = (branch, Rgb::BLACK);
        let at = scene.objects.intersect(ray, cone, depth == 0);
        if depth > 0 {
            let passed = Ray { far: at.map_or(ray.far, |at| at.t), ..*ray };
            light +=
                weight * scene.lights.discs_crossed(passed).map(|(_, radiance, _)| radiance).sum::<Rgb>();
        }
        let Some(at) = at else { return light + weight * scene.environment().radiance(ray.direction) };
        light += weight * at.emitted;
        let steps = if at.bsdf.is_specular() {
            let (share, [reflected, refracted]) = at.specular_rays();
            let scaled = |step: Scatter, share: f32| Scatter { weight: step.weight * share, ..step };
            [reflected.map(|step| scaled(step, share)), refracted.map(|step| scaled(step, 1.0 - share))]
        } else if let Some((bsdf, steps)) = at.as_smooth() {
            light += weight * self.direct(scene, &Interaction { bsdf, ..at }, u);
            steps
        } else {
            return light + weight * self.direct(scene, &at, u);
        };
        for step in steps.into_iter().flatten() {
            let weight = weight * step.weight;
            if depth < self.max_depth.min(raster_scene::limits::NESTING as u32)
                && weight.max_channel() > Self::NEGLIGIBLE
            {
                light += self.follow(
                    scene,
                    &step.ray,
                    Branch { weight, depth: depth + 1, cone: at.cone_of(&step), u },
                );
            }
        }
        light
    }

    /// What the lights that `at` can see give to it.
    fn direct(&self, scene: &Scene, at: &Interaction, u: Option<Vec2>) -> Rgb {
        let (lights, origin) = (&scene.lights, at.origin());
        // A light's own samples serve badly if it is huge, or a panorama, so there a sample of the BRDF joins them by MIS.
        let has_huge_light = lights.largest_area > 64.0 * at.t * at.t;
        let lit_by = |index: usize, probability: f32, u: Vec2| {
            let light = lights.sample(&scene.objects, index, probability, origin, u);
            if light.weight == Rgb::BLACK || !next_event::is_visible(scene, at, &light) {
                return Rgb::BLACK;
            }
            let mis = || {
                power_heuristic(light.pdf * lights.probability(index) / probability, at.pdf(light.to_light))
            };
            let weight = match lights.all[index] {
                SceneLight::Environment => mis(),
                SceneLight::Area(_) if has_huge_light => mis(),
                _ => 1.0,
            };
            self.shaded(at, &light) * weight
        };
        let all = 0..lights.all.len();
        let Some(u) = u else {
            let delta = all.filter(|&index| lights.all[index].is_delta());
            return delta.map(|index| lit_by(index, 1.0, Vec2::zeros())).sum();
        };
        let by_lights = match lights.choose(u) {
            Some((index, u)) if all.len() > Self::MOST_LIGHTS => lit_by(index, lights.probability(index), u),
            _ => all.map(|index| lit_by(index, 1.0, u)).sum(),
        };
        by_lights + self.by_brdf(scene, at, u, has_huge_light).unwrap_or(Rgb::BLACK)
    }

    /// The direct light that one sample of the BRDF finds: a panorama's, and that of emissive objects if wanted.
    fn by_brdf(&self, scene: &Scene, at: &Interaction, u: Vec2, from_objects: bool) -> Option<Rgb> {
        let has_panorama = !scene.environment().is_uniform();
        let Scatter { ray, pdf, .. } = (has_panorama || from_objects).then(|| at.scatter(u))??;
        let (distance, radiance, light_pdf) = match from_objects.then(|| scene.intersect(&ray)).flatten() {
            Some(seen) => (seen.t, seen.emitted, scene.light_pdf(ray.origin, &seen)),
            None if has_panorama && (from_objects || !scene.blocks(&ray)) => (
                f32::INFINITY,
                scene.environment().radiance(ray.direction),
                scene.environment_pdf(ray.direction),
            ),
            None => return None,
        };
        let light = LightSample::new(ray.direction, distance, radiance, pdf);
        Some(self.shaded(at, &light) * power_heuristic(pdf, light_pdf))
    }

    fn shaded(&self, at: &Interaction, light: &LightSample) -> Rgb {
        let distance = light.distance / Ray::ALMOST;
        (self.shade)(
            at,
            &Illumination {
                to_light: light.to_light,
                distance,
                irradiance: light.occluded(at.occlusion).weight,
            },
        )
    }
}
