//! What a ray stops at. It passes through cut-outs, through a half-clear surface half of the time, and, if it
//! comes from the camera, through the backs of one-sided surfaces.

use std::cmp::Ordering;

use raster_scene::{Camera, Projection, math::*};
use rayon::prelude::*;

use super::Objects;
use crate::{
    Hit, Interaction, Ray, RayCone, Surface,
    batch::Rays,
    sampling::{fraction, mix},
};

impl Objects {
    /// The first thing on a ray whose direction has length 1.
    #[inline]
    pub fn intersect(&self, ray: &Ray, cone: RayCone, from_camera: bool) -> Option<Interaction> {
        let (target, hit) = self.first_solid(ray, from_camera && self.has_one_sided)?;
        Some(self.interact(ray, target, hit, self.surface(ray, target, hit), cone))
    }

    /// Whether anything is on the ray.
    #[inline]
    pub fn blocks(&self, ray: &Ray) -> bool {
        let touches = self.shapes.blocks(ray) || self.meshes.bvh.blocks(ray);
        touches && (!self.has_holes || self.first_solid(ray, false).is_some())
    }

    /// Records the `FIRST` hit, or else any, of each of `count` new rays.
    pub fn trace_all<const FIRST: bool>(&self, rays: &mut Rays, count: usize, from_camera: bool) {
        let culls = from_camera && self.has_one_sided;
        let ends = (self.has_holes || culls).then_some(rays.far);
        self.meshes.bvh.trace_all::<FIRST>(rays, count, self.has_holes);
        self.shapes.trace_all::<FIRST>(rays, count);
        if FIRST {
            self.meshes.prefetch(rays, count);
        }
        for (i, &far) in ends.iter().flat_map(|ends| &ends[..count]).enumerate() {
            let (ray, target, hit) = (Ray { far, ..rays.ray(i) }, rays.target[i], rays.hit(i));
            if target == Rays::NOTHING {
                continue;
            }
            let (point, tie) = (ray.at(hit.t), tie_distance(&ray, hit.t));
            let may_tie = FIRST
                && self.blended.min.add_scalar(-tie) <= point
                && point <= self.blended.max.add_scalar(tie);
            if may_tie || !self.stops(&ray, target, hit, culls) {
                let near = if FIRST { (hit.t - tie).max(0.0) } else { 0.0 };
                let solid = self.first_solid(&Ray { near, ..ray }, culls);
                let (target, hit) = solid.unwrap_or((Rays::NOTHING, Hit::at(far)));
                rays.record(i, target, hit);
            }
        }
    }

    /// Removes the one-sided faces through whose backs `camera` looks, unless they emit.
    pub fn cut_away(&mut self, camera: &Camera) {
        let (eye, backwards) = (camera.eye(), camera.axes() * Vec3::z());
        let is_culled = |face: u32, direction: Vec3| {
            self.materials[self.meshes.part_of(face)].is_one_sided()
                && self.meshes.surface(face, Vec2::zeros()).normal.dot(&direction) > 0.0
        };
        let is_seen_through = |face: u32| {
            let center = self.meshes.surface(face, Vec2::repeat(1.0 / 3.0)).position;
            let origin = match camera.projection() {
                Projection::Perspective { .. } => eye,
                Projection::Orthographic { .. } => center + backwards * (eye - center).dot(&backwards),
            };
            // It goes a little past the face, to meet the other side of a sheet of two.
            let ray = Ray { far: 1.0 / Ray::ALMOST, ..Ray::new(origin, center - origin) };
            let emits = self.materials[self.meshes.part_of(face)].max_emission() > 0.0;
            let mut is_seen = is_culled(face, ray.direction) && !emits && !self.shapes.blocks(&ray);
            if is_seen {
                self.meshes.bvh.for_each_hit(&ray, &mut |hit, far| {
                    if !is_culled(hit.piece, ray.direction) {
                        (is_seen, *far) = (false, 0.0);
                    }
                });
            }
            is_seen
        };
        let faces = 0..if self.has_one_sided { self.meshes.face_count() } else { 0 };
        let is_cut: Vec<bool> = faces.into_par_iter().map(is_seen_through).collect();
        self.has_holes |= is_cut.contains(&true);
        self.is_cut = is_cut;
    }

    /// The first hit at which the ray [stops](Self::stops). Of surfaces in one place, a blended one lies on top of
    /// an opaque one, and a later blended one on an earlier, as when they are rasterized.
    #[inline]
    fn first_solid(&self, ray: &Ray, culls: bool) -> Option<(u32, Hit)> {
        let is_solid = !self.has_holes && !culls;
        let on_mesh =
            if is_solid { self.meshes.bvh.intersect(ray) } else { self.first_solid_face(ray, culls) };
        let end =
            |hit: Hit| hit.t - if is_solid || self.layer(hit) == 0 { 0.0 } else { tie_distance(ray, hit.t) };
        let mut nearer = Ray { far: on_mesh.map_or(ray.far, end), ..*ray };
        while let Some((shape, hit)) = self.shapes.intersect(&nearer) {
            if is_solid || self.stops(ray, shape as u32, hit, culls) {
                return Some((shape as u32, hit));
            }
            nearer.near = hit.t;
        }
        on_mesh.map(|hit| (Rays::MESH, hit))
    }

    fn first_solid_face(&self, ray: &Ray, culls: bool) -> Option<Hit> {
        let mut best: Option<Hit> = None;
        self.meshes.bvh.for_each_hit(ray, &mut |hit, far| {
            let tie = tie_distance(ray, hit.t);
            let is_on_top = |best: Hit| {
                let by_layer = if (hit.t - best.t).abs() <= tie {
                    self.layer(hit).cmp(&self.layer(best))
                } else {
                    Ordering::Equal
                };
                by_layer.then(best.t.total_cmp(&hit.t)).is_gt()
            };
            if best.is_none_or(is_on_top) && self.stops(ray, Rays::MESH, hit, culls) {
                (best, *far) = (Some(hit), far.min(hit.t + tie));
            }
        });
        best
    }

    /// Zero for a face that is not blended. Of two in one place, the higher layer is on top.
    fn layer(&self, hit: Hit) -> usize {
        let part = self.meshes.part_of(hit.piece);
        if self.materials[part].is_blended() { part + 1 } else { 0 }
    }

    /// Whether the ray stops at this hit. If it `culls`, it passes through one-sided backs.
    #[inline]
    fn stops(&self, ray: &Ray, target: u32, hit: Hit, culls: bool) -> bool {
        let material = &self.materials[self.object(target, hit)];
        let is_cut = target == Rays::MESH && self.is_cut.get(hit.piece as usize) == Some(&true);
        let is_back = || self.surface(ray, target, hit).normal.dot(&ray.direction) > 0.0;
        if is_cut || culls && material.is_one_sided() && is_back() {
            return false;
        }
        let key = if target == Rays::MESH { hit.piece } else { hit.t.to_bits() };
        !material.has_holes() || hashed_random(ray, key) < material.opacity(&self.surface(ray, target, hit))
    }
}

/// Hits that are no further apart than this, near `t`, are in one place but for rounding.
#[inline]
fn tie_distance(ray: &Ray, t: f32) -> f32 {
    1e-5 * t + Surface::ROUNDING * ray.origin.abs().sum()
}

/// A number in `0..1` that looks random, but is always the same for one `key` on one ray.
fn hashed_random(ray: &Ray, key: u32) -> f32 {
    let numbers = ray.origin.iter().chain(&ray.direction);
    fraction(numbers.fold(mix(key.into()), |hash, number| mix(hash ^ u64::from(number.to_bits()))) as u32)
}
