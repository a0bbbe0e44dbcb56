//! Ray casting: one ray a pixel and Phong's formula, with no shadows and no bounces.

use raster_scene::{Camera, Illumination, Image, Result, Rgb, brdf::Brdf, math::*};

use crate::{Bsdf, Interaction, Ray, RayCone, Scene, pixel_ray};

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
    let cone = RayCone::of_pixel(camera, height);
    Image::from_fn(width, height, |x, y| {
        let ray = pixel_ray(camera, (width, height), vec2(x as f32, y as f32 + 1.0));
        color(scene, &ray, cone)
    })
}

fn color(scene: &Scene, ray: &Ray, cone: RayCone) -> Rgb {
    let Some(at) = scene.intersect_cone(ray, cone) else {
        return scene.environment().radiance(ray.direction);
    };
    let point = at.surface.position;
    let points = scene.lights().iter().map(|light| light.illuminate(point));
    let unfaded = points.chain(scene.beams.iter().map(|beam| beam.illuminate(point))).map(|light| {
        let Illumination { to_light, distance, irradiance } = light;
        (to_light, irradiance * if distance.is_finite() { distance * distance } else { 1.0 })
    });
    // A disc's colour is a radiance, so it counts by the share of the sky that the disc fills.
    let discs = scene.discs.iter().map(|disc| {
        let (to_light, distance) = (unit(disc.center - point), (disc.center - point).norm());
        let share = 1.0 / (1.0 + (distance / disc.radius).powi(2));
        (to_light, disc.radiance * share * (-disc.normal.dot(&to_light)).max(0.0))
    });
    at.emitted + unfaded.chain(discs).map(|(to_light, color)| color * shade(&at, to_light)).sum::<Rgb>()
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
