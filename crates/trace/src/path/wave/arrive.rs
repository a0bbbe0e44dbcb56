//! The first stage of a bounce: seeing what the rays have hit, and collecting the light that they ran into.

use raster_scene::{Rgb, math::*};

use super::{Round, Wave};
use crate::{
    Bsdf, Interaction, RayCone, Scene,
    batch::{BATCH, Rays, Triples, padded, select},
    light::place,
    path::bounce::mis,
    photon::PhotonMap,
};

impl Wave {
    /// Collects the light of the disc lights that the rays passed through on their way.
    #[inline(always)]
    pub(super) fn cross_discs(&self, scene: &Scene, light: &mut [Rgb]) {
        for (index, &disc) in scene.discs.iter().enumerate() {
            let mut pdfs = [0.0; BATCH];
            for (i, pdf) in pdfs[..padded(self.count)].iter_mut().enumerate() {
                *pdf = disc.crossing(&self.rays.ray(i)).unwrap_or(-1.0);
            }
            for (i, pdf) in pdfs[..self.count].iter().enumerate().filter(|(_, pdf)| **pdf >= 0.0) {
                self.collect(i, disc.radiance, pdf * scene.emitters.chance(index), light);
            }
        }
    }

    /// Collects the photons round each hit on a rough surface, where light may still bounce `depth_left` times.
    pub(super) fn gather_caustics(&self, scene: &Scene, map: &PhotonMap, depth_left: u32, light: &mut [Rgb]) {
        for i in (0..self.count).filter(|&i| self.rays.target[i] != Rays::NOTHING) {
            let ray = self.rays.ray(i);
            if map.may_reach(ray.at(ray.far)) {
                let at = scene.interaction(&self.rays, i, self.cone(i));
                if !at.bsdf.is_smooth() {
                    self.collect(
                        i,
                        map.reflected(&at, |photon| u32::from(photon.bounces) < depth_left),
                        0.0,
                        light,
                    );
                }
            }
        }
    }

    /// Looks at what each ray has hit, and collects the light that comes straight from there.
    #[inline(always)]
    pub(super) fn arrive(&mut self, round: &Round, light: &mut [Rgb]) {
        let scene = round.scene;
        self.glossy.clear();
        self.outcomes.clear();
        for i in 0..self.count.min(BATCH) {
            if self.rays.target[i] == Rays::NOTHING {
                self.albedo.set(i, Rgb::BLACK);
                self.shadows.far[i] = 0.0;
            } else if let Some(at) = scene.plain_interaction(&self.rays, i) {
                self.land(i, &at, scene);
            } else {
                self.land_anywhere(i, round, light);
            }
        }
    }

    /// Collects the light of the rays that have left the scene.
    #[inline(always)]
    pub(super) fn escape(&mut self, scene: &Scene, backdrop: Option<Rgb>, light: &mut [Rgb]) {
        let even = backdrop.unwrap_or(scene.environment().mean());
        if even == Rgb::BLACK {
            return;
        }
        let mut list = [0; BATCH];
        let gone = select(self.count, &mut list, |i| self.rays.target[i] == Rays::NOTHING);
        let Some(map) = scene.environment().map().filter(|_| backdrop.is_none()) else {
            return gone.iter().for_each(|&i| self.collect(i.into(), even, 0.0, light));
        };
        for (slot, &i) in gone.iter().enumerate() {
            self.sky.set(slot, self.rays.direction.get(i.into()));
        }
        for slot in 0..padded(gone.len()) {
            let (place, sin) = place(self.sky.get(slot));
            self.sky.set(slot, vec3(place.x, place.y, map.per_solid_angle(sin)));
        }
        // A local array cannot be part of the texture, so this loop may read many texels at once.
        let mut radiance = Triples::<Rgb>::ZERO;
        for slot in 0..padded(gone.len()) {
            radiance.set(slot, map.radiance(self.sky.get(slot).xy()));
        }
        let chance = scene.emitters.environment_chance();
        for (slot, &i) in gone.iter().enumerate() {
            let sky = self.sky.get(slot);
            let rival = if chance > 0.0 { chance * map.chance(sky.xy()) * sky.z } else { 0.0 };
            self.collect(i.into(), radiance.get(slot), rival, light);
        }
    }

    #[inline(always)]
    fn land(&mut self, i: usize, at: &Interaction, scene: &Scene) {
        self.origin.set(i, at.origin());
        self.normal.set(i, at.facing_normal());
        self.shading_normal.set(i, at.shading_normal);
        self.albedo.set(i, if let Bsdf::Lambert(matt) = at.bsdf { matt.albedo } else { Rgb::BLACK });
        self.shadows.far[i] = f32::from(!at.bsdf.is_smooth());
        if scene.has_maps {
            self.set_cone(i, RayCone::default());
        }
        if !at.bsdf.is_smooth() && !matches!(at.bsdf, Bsdf::Lambert(_)) {
            self.tangent.set(i, at.basis().tangent);
            self.glossy.push((i, at.bsdf));
        }
    }

    #[inline(never)]
    fn land_anywhere(&mut self, i: usize, round: &Round, light: &mut [Rgb]) {
        let scene = round.scene;
        let at = scene.interaction(&self.rays, i, self.cone(i));
        self.land(i, &at, scene);
        if at.emitted != Rgb::BLACK {
            self.collect(i, at.emitted, scene.light_pdf(self.rays.origin.get(i), &at), light);
        }
        if at.bsdf.is_smooth() {
            self.bounce_smooth(i, &at, round);
        }
    }

    /// Adds `radiance` that path `i` ran into, and that aiming at lamps finds with pdf `rival`.
    #[inline(always)]
    fn collect(&self, i: usize, radiance: Rgb, rival: f32, light: &mut [Rgb]) {
        let share = mis(self.pdf[i], rival) * self.compression[i];
        light[self.pixel[i] as usize] += self.throughput.get(i) * radiance * share;
    }
}
