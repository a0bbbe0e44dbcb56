//! Whitted ray tracing: sharp shadows, mirrors and glass, and no other indirect light.

use raster_scene::{Camera, Illumination, Image, Result, Rgb, math::*};

use crate::{Interaction, Ray, Scene, pixel_ray};

/// Follows both the reflected and the refracted ray at smooth surfaces, and lights any other surface
/// by the point, directional and spot lights that it can see.
#[derive(Clone, Copy, Debug)]
pub struct Whitted<F = fn(&Interaction, &Illumination) -> Rgb> {
    /// Rays that have bounced more often than this are black.
    pub max_depth: u32,
    /// The radiance that one visible light gives to one point.
    pub shade: F,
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

    /// One ray through the centre of each pixel, on all threads; see [`Image::new`] for the errors.
    pub fn render(&self, scene: &Scene, camera: &Camera, width: usize, height: usize) -> Result<Image<Rgb>> {
        Image::from_fn(width, height, |x, y| {
            self.radiance(scene, &pixel_ray(camera, (width, height), vec2(x as f32 + 0.5, y as f32 + 0.5)))
        })
    }

    /// The light that comes back along `ray`, whose direction has length 1.
    pub fn radiance(&self, scene: &Scene, ray: &Ray) -> Rgb {
        self.follow(scene, ray, Rgb::WHITE, self.max_depth.min(raster_scene::limits::NESTING as u32))
    }

    /// `weight` times the light on `ray`.
    fn follow(&self, scene: &Scene, ray: &Ray, weight: Rgb, bounces_left: u32) -> Rgb {
        let Some(at) = scene.intersect(ray) else {
            return weight * scene.environment().radiance(ray.direction);
        };
        let mut light = weight * at.emitted;
        if !at.bsdf.is_smooth() {
            let arriving = scene.lights().iter().map(|light| light.illuminate(at.surface.position));
            let visible = arriving.filter(|light| !scene.blocks(&Ray::to_light(at.origin(), light)));
            light += weight * visible.map(|light| (self.shade)(&at, &light)).sum::<Rgb>();
        } else if bounces_left > 0 {
            let (reflected, steps) = at.smooth_rays();
            for (share, step) in [reflected, 1.0 - reflected].into_iter().zip(steps) {
                let Some(step) = step else { continue };
                let weight = weight * step.weight * share;
                if weight.max_channel() > Self::NEGLIGIBLE {
                    light += self.follow(scene, &step.ray, weight, bounces_left - 1);
                }
            }
        }
        light
    }
}
