//! Ray casting: one ray a pixel and Phong's formula, with no shadows and no bounces.

use raster_scene::{Camera, Illumination, Image, Result, Rgb, brdf::Brdf, math::*};

use crate::{Bsdf, Interaction, RayCone, Scene, light::SceneLight, pixel_ray};

/// The picture of the first assignment of Tsinghua's course; see [`Image::new`] for the errors.
///
/// Each ray passes through its pixel's lower left corner. With `R` the direction `L` to a light mirrored
/// about the normal `N`, and `V` the direction to the eye, a [`Bsdf::Phong`] surface shows
/// ```text
/// Σ colour · (diffuse · max(N·L, 0) + specular · max(R·V, 0)^shininess)
/// ```
/// Point and spot lights do not fade with distance. A Phong surface is lit by its front's normal from
/// whichever side it is seen; the others have two sides, and mirrors and glass show their tint.
pub fn ray_cast(scene: &Scene, camera: &Camera, width: usize, height: usize) -> Result<Image<Rgb>> {
    Image::from_fn(width, height, |x, y| ray_cast_pixel(scene, camera, (width, height), (x, y)))
}

/// One pixel of [`ray_cast`]'s picture of this `size`.
#[inline]
pub fn ray_cast_pixel(scene: &Scene, camera: &Camera, size: (usize, usize), (x, y): (usize, usize)) -> Rgb {
    let ray = pixel_ray(camera, size, vec2(x as f32, y as f32 + 1.0));
    let Some(at) = scene.objects.intersect(&ray, RayCone::of_pixel(camera, size.1), true) else {
        return scene.environment().radiance(ray.direction);
    };
    let arriving = scene.lights.all.iter().filter_map(|light| arriving(light, at.surface.position));
    at.emitted + arriving.map(|(to_light, color)| color * shade(&at, to_light)).sum::<Rgb>()
}

/// The direction to `light` from `point`, and its colour there.
fn arriving(light: &SceneLight, point: Vec3) -> Option<(Vec3, Rgb)> {
    let unfaded = |Illumination { to_light, distance, irradiance }| {
        Some((to_light, irradiance * if distance.is_finite() { distance * distance } else { 1.0 }))
    };
    match light {
        SceneLight::Delta(light, _) => unfaded(light.illuminate(point)),
        SceneLight::Beam(beam) => unfaded(beam.illuminate(point)),
        // A disc's colour is a radiance, so it counts by the share of the sky that the disc fills.
        SceneLight::Disc(disc) => {
            let (to_light, distance) = (unit(disc.center - point), (disc.center - point).norm());
            let share = 1.0 / (1.0 + (distance / disc.radius).powi(2));
            Some((to_light, disc.radiance * share * (-disc.normal.dot(&to_light)).max(0.0)))
        }
        SceneLight::Area(_) | SceneLight::Environment => None,
    }
}

fn shade(at: &Interaction, to_light: Vec3) -> Rgb {
    match at.bsdf {
        Bsdf::Phong(phong) => {
            let normal = if at.front { at.shading_normal } else { -at.shading_normal };
            let highlight = reflect(to_light, normal).dot(&at.to_viewer).max(0.0);
            phong.diffuse.albedo * normal.dot(&to_light).max(0.0)
                + phong.specular.specular() * highlight.powf(phong.specular.shininess())
        }
        Bsdf::Mirror(tint) | Bsdf::Glass { tint, .. } => tint * at.shading_normal.dot(&to_light).max(0.0),
        bsdf => {
            let basis = at.basis();
            bsdf.reflected(basis.to_local(at.to_viewer), basis.to_local(to_light)) * std::f32::consts::PI
        }
    }
}
