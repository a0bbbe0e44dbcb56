//! Choosing how far round a point to look for photons, from the scene itself.
//!
//! Too small a radius finds no photons and gives speckle; too large a one blurs. So it starts just wide
//! enough to hold a few photons of the first pass, and no narrower than a pixel.

use raster_scene::{Camera, math::*};
use rayon::prelude::*;

use super::shoot::Landings;
use crate::{RayCone, Scene, pixel_ray};

/// The photons that a search should hold: in a caustic, whose detail matters, and in diffused light.
const WANTED: [usize; 2] = [4, 16];
/// Rays along each side of the picture, to see how large things are.
const PROBES: usize = 12;
/// No more photons than this are looked at.
const SAMPLE: usize = 8192;

/// The first radius for caustics, and for diffused light.
pub(super) fn starting(scene: &Scene, camera: &Camera, height: usize, landings: &[Landings]) -> [f32; 2] {
    let (cone, seen) = (RayCone::of_pixel(camera, height), visible(scene, camera));
    let fallback = || cone.after(scene.bounds().size().norm().min(1e6)).width;
    let pixel = median(seen.iter().map(|&(_, distance)| cone.after(distance).width).collect());
    let pixel = pixel.unwrap_or_else(fallback).max(1e-18);
    [0, 1].map(|kind| {
        let all = || landings.iter().flat_map(|batch| &batch[kind]).map(|photon| photon.position);
        let stride = all().count().div_ceil(SAMPLE).max(1);
        let photons: Vec<Vec3> = all().step_by(stride).collect();
        // Caustics cover little of a picture, so they are measured where they are.
        let places: Vec<Vec3> = match kind {
            0 => photons.iter().copied().step_by(photons.len() / 128 + 1).collect(),
            _ => seen.iter().map(|&(point, _)| point).collect(),
        };
        let reach =
            median(places.par_iter().filter_map(|&place| reach(place, &photons, WANTED[kind])).collect());
        // Photons lie on surfaces, so their spacing goes with the square root of their number.
        let wanted = reach.map_or(f32::INFINITY, |reach| reach / (stride as f32).sqrt());
        wanted.min(pixel * height as f32 * [0.02, 0.08][kind]).max(pixel)
    })
}

/// Some points of the picture, each with its distance from the eye.
fn visible(scene: &Scene, camera: &Camera) -> Vec<(Vec3, f32)> {
    let probe = |i: usize| {
        let place = vec2((i % PROBES) as f32 + 0.5, (i / PROBES) as f32 + 0.5);
        scene.intersect(&pixel_ray(camera, (PROBES, PROBES), place)).map(|at| (at.surface.position, at.t))
    };
    (0..PROBES * PROBES).filter_map(probe).collect()
}

/// The radius round `place` that holds `count` of the `photons`.
fn reach(place: Vec3, photons: &[Vec3], count: usize) -> Option<f32> {
    ranked(photons.iter().map(|photon| (photon - place).norm()).collect(), count)
}

fn median(values: Vec<f32>) -> Option<f32> {
    let middle = values.len() / 2;
    ranked(values, middle)
}

fn ranked(mut values: Vec<f32>, rank: usize) -> Option<f32> {
    (rank < values.len()).then(|| *values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
