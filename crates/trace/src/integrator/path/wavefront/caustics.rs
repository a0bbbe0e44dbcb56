//! The caustics of delta lights, which come from photons.
//!
//! A polished surface's highlight can be found both by photons and by next-event estimation. Seen from the camera, the
//! latter is exact. Seen from a diffuse surface it gives fireflies, so there photons take over.

use raster_scene::Rgb;

use super::state::{Shared, Wavefront};
use crate::batch::{BATCH, Rays};

/// Collects the photons round each hit on a rough surface.
pub(super) fn gather(wave: &mut Wavefront, shared: &Shared, depth: u32, pixels: &mut [Rgb]) {
    let (Some((map, targets)), objects) = (shared.caustics, &shared.scene.objects) else { return };
    wave.at_casters.clear();
    for i in (0..wave.count).filter(|&i| wave.rays.target[i] != Rays::NOTHING) {
        let (ray, is_diffused) = (wave.rays.ray(i), wave.is_diffused[i] != 0);
        let may_cast = targets.has_polished && {
            let object = objects.object(wave.rays.target[i], wave.rays.hit(i));
            targets.contains(object)
                || objects.may_be_specular && objects.materials[object].as_plain().is_none()
        };
        let has_photons = map.may_reach(ray.at(ray.far));
        if !has_photons && !may_cast {
            continue;
        }
        let at = objects.interaction(&wave.rays, i, wave.cone(i));
        if has_photons && !at.bsdf.is_specular() {
            // A photon that stays in focus goes on, and counts where the path was diffused. If the path was not, next-event
            // estimation further on finds that light, unless all that lies between is specular.
            let radiance = map.reflected(&at, |photon| {
                u32::from(photon.bounces) < shared.max_depth - depth
                    && (photon.is_delta_caustic && !is_diffused
                        || !may_cast
                        || !targets.keeps_focus(&at, photon.to_light))
            });
            wave.collect(i, radiance, 0.0, pixels);
        }
        if may_cast {
            wave.at_casters.push((i, at, is_diffused));
        }
    }
}

/// Drops the light samples whose light photons have brought already.
pub(super) fn leave_to_photons(wave: &mut Wavefront, shared: &Shared) {
    let Some((_, targets)) = shared.caustics else { return };
    for &(i, ref at, is_diffused) in &wave.at_casters {
        if is_diffused
            && wave.light_pdf[i].is_infinite()
            && targets.keeps_focus(at, wave.shadows.direction.get(i))
        {
            wave.direct.set(i, Rgb::BLACK);
        }
    }
}

/// Brings `is_diffused` up to date, once the paths have their next rays.
pub(super) fn note_diffusion(wave: &mut Wavefront, shared: &Shared) {
    let Some((_, targets)) = shared.caustics else { return };
    wave.is_diffused = [1; BATCH];
    for &(i, ref at, was_diffused) in &wave.at_casters {
        wave.is_diffused[i] = u32::from(was_diffused || !targets.keeps_focus(at, wave.rays.direction.get(i)));
    }
}
