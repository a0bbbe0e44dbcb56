//! A few rays from the camera, which tell what part of a scene matters and how large it is.

use raster_scene::{Camera, math::*};

use crate::{RayCone, Scene, pixel_ray};

/// Rays along each side of the picture.
const SIDE: usize = 12;

/// What a grid of camera rays finds.
pub struct Probes {
    pub eye: Vec3,
    /// Just clear of each surface that they hit.
    pub points: Vec<Vec3>,
    /// The median distance to those; infinite if there are none.
    pub distance: f32,
}

impl Probes {
    pub fn new(scene: &Scene, camera: &Camera) -> Self {
        let probe = |i: usize| {
            let ray = pixel_ray(camera, (SIDE, SIDE), vec2((i % SIDE) as f32 + 0.5, (i / SIDE) as f32 + 0.5));
            scene.objects.intersect(&ray, RayCone::default(), true).map(|at| (at.origin(), at.t))
        };
        let (points, distances) = (0..SIDE * SIDE).filter_map(probe).unzip();
        Self { eye: camera.eye(), points, distance: median(distances).unwrap_or(f32::INFINITY) }
    }
}

pub fn median(values: Vec<f32>) -> Option<f32> {
    ranked(values.len() / 2, values)
}

pub fn ranked(rank: usize, mut values: Vec<f32>) -> Option<f32> {
    (rank < values.len()).then(|| *values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
