//! Emissive objects.

use std::ops::Range;

use raster_scene::{Rgb, math::*};

use super::LightSample;
use crate::{Shape, Surface, objects::Objects, sampling::Distribution1d, shape::solid_angle_pdf};

/// An emissive object on which points can be sampled.
pub(crate) struct AreaLight {
    pub object: usize,
    pub area: f32,
    /// A mesh's faces, which are chosen by area. `None` for a shape.
    pub faces: Option<(Range<u32>, Distribution1d)>,
}

impl AreaLight {
    /// `None` if the object has no area to sample, as an infinite plane has not.
    pub fn new(objects: &Objects, object: usize) -> Option<Self> {
        if let Some(shape) = objects.shape(object) {
            return (shape.area() > 0.0).then(|| Self { object, area: shape.area(), faces: None });
        }
        let faces = objects.meshes.faces_of(object);
        let areas = faces.clone().map(|face| objects.meshes.triangle(face).area());
        let area = areas.clone().filter(|area| area.is_finite()).map(f64::from).sum::<f64>() as f32;
        Some(Self { object, area, faces: Some((faces, Distribution1d::new(areas)?)) })
    }

    /// A point of it, and one over that point's pdf per unit of area.
    #[inline(always)]
    pub fn sample_area(&self, objects: &Objects, u: Vec2) -> Option<(Surface, f32)> {
        let Some((faces, by_area)) = &self.faces else {
            let shape = objects.shape(self.object)?;
            return shape.sample(u).map(|point| (point, shape.area_per_sample(point.normal)));
        };
        let (face, rest) = by_area.sample(u.x);
        Some((objects.meshes.sample(faces.start + face as u32, vec2(rest, u.y)), self.area))
    }

    /// The light that one point of it gives to `viewer`, when it was chosen with this `probability`.
    #[inline(always)]
    pub fn sample(&self, objects: &Objects, viewer: Vec3, u: Vec2, probability: f32) -> Option<LightSample> {
        let point = match objects.shape(self.object) {
            Some(shape) => shape.sample_from(viewer, u)?,
            None => self.sample_area(objects, u)?.0,
        };
        let radiance = self.radiance(objects, &point, viewer - point.position);
        Some(LightSample::of_point(&point, viewer, radiance, probability * self.pdf(objects, viewer, &point)))
    }

    /// The pdf, per unit of solid angle at `viewer`, with which [`sample`](Self::sample) picks `point`.
    #[inline(always)]
    pub fn pdf(&self, objects: &Objects, viewer: Vec3, point: &Surface) -> f32 {
        match objects.shape(self.object) {
            Some(shape) => shape.pdf_from(viewer, point),
            None => solid_angle_pdf(self.area, viewer, point),
        }
    }

    /// What `point` emits along `direction`.
    #[inline(always)]
    pub fn radiance(&self, objects: &Objects, point: &Surface, direction: Vec3) -> Rgb {
        let material = &objects.materials[self.object];
        material.emitted(point, direction) * material.opacity(point)
    }
}
