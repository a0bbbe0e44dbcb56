//! Choosing how far round a point to look for photons, from the scene itself.
//!
//! Too small a radius finds no photons and gives speckle; too large a one blurs. So it starts just wide
//! enough to hold a few photons of the first pass, and no narrower than a pixel.

use raster_scene::{Camera, math::*};
use rayon::prelude::*;

use super::{
    probes::{Probes, median, ranked},
    shoot::Deposits,
};
use crate::{RayCone, Scene};

/// The photons that a search should hold: in a caustic, whose detail matters, and in diffused light.
const WANTED: [usize; 2] = [4, 16];
/// No more photons than this are looked at.
const SAMPLE: usize = 8192;

/// The first radius for caustics, and for diffused light.
pub(super) fn starting(
    scene: &Scene,
    probes: &Probes,
    camera: &Camera,
    height: usize,
    deposits: &[Deposits],
) -> [f32; 2] {
    let distance =
        if probes.points.is_empty() { scene.bounds().size().norm().min(1e6) } else { probes.distance };
    let pixel = RayCone::of_pixel(camera, height).after(distance).width.max(1e-18);
    [0, 1].map(|kind| {
        let all = || deposits.iter().flat_map(|batch| &batch[kind]).map(|photon| photon.position);
        let stride = all().count().div_ceil(SAMPLE).max(1);
        let photons: Vec<Vec3> = all().step_by(stride).collect();
        // Caustics cover little of a picture, so they are measured where they are.
        let places: Vec<Vec3> = match kind {
            0 => photons.iter().copied().step_by(photons.len() / 128 + 1).collect(),
            _ => probes.points.clone(),
        };
        // The distance to the k-th nearest photon.
        let kth = |p: &Vec3| ranked(WANTED[kind], photons.iter().map(|photon| (photon - p).norm()).collect());
        let radius = median(places.par_iter().filter_map(kth).collect());
        // Photons lie on surfaces, so their spacing goes with the square root of their number.
        let wanted = radius.map_or(f32::INFINITY, |radius| radius / (stride as f32).sqrt());
        wanted.min(pixel * height as f32 * [0.02, 0.08][kind]).max(pixel)
    })
}
