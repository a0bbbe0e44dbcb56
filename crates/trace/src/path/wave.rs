//! Following a few hundred paths together, one bounce at a time.
//!
//! One path alone keeps a processor waiting: each step needs the one before, and each branch is a coin
//! toss. Here each stage is a short loop over all the paths, and most of the loops are vectorised.

use fearless_simd::{Level, Simd, dispatch};
use raster_scene::{Rgb, brdf::*, math::*};

use super::bounce::{Bounce, Lens, Step, mis, roulette};
use crate::{
    Bsdf, Interaction, LightSample, Optics, RayCone, SamplePoint, Scene,
    batch::{BATCH, Column, Rays, Selection, Triples, padded, select},
    film::Run,
    light::{Emitter, Map, place},
    sampler::Pair,
};

/// The paths that are still going, and the working space of one bounce.
#[repr(C)]
pub(super) struct Wave {
    rays: Rays,
    /// What multiplies the light on each ray before it reaches the pixel.
    throughput: Triples<Rgb>,
    /// See [`Step::density`].
    density: Column,
    /// The part of the throughput that comes from having crossed into glass. Roulette ignores it.
    compression: Column,
    /// Each path's pixel in the run, and the key of its random numbers.
    pixel: Column<u32>,
    key: Column<u32>,

    /// Where each ray arrived; see [`Bounce`].
    origin: Triples,
    normal: Triples,
    shading_normal: Triples,
    /// Black if the surface is not Lambertian, or there is none.
    albedo: Triples<Rgb>,

    /// The rays towards the lamps, and the light that each brings if it is clear.
    shadows: Rays,
    lamp_light: Triples<Rgb>,
    lamp_density: Column,
    /// Places on the panorama, each with a factor of its density.
    sky: Triples,

    count: usize,
    /// Arrivals at surfaces that are not Lambertian.
    others: Vec<(usize, Interaction)>,
    /// What becomes of their paths: the index, the direct light, the step and its origin.
    outcomes: Vec<(usize, Rgb, Step, Vec3)>,
}

/// What sets the camera's own rays apart from later ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Sight {
    pub cone: RayCone,
    /// What they see in place of the environment.
    pub backdrop: Option<Rgb>,
}

/// What all the paths share during one bounce.
#[derive(Clone, Copy)]
struct Round<'a> {
    scene: &'a Scene,
    lens: Lens,
    depth: u32,
    for_lamp: Pair,
    for_step: Pair,
    for_roulette: Pair,
}

impl Wave {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            rays: Rays::OFF,
            throughput: Triples::ZERO,
            density: [0.0; BATCH],
            compression: [0.0; BATCH],
            pixel: [0; BATCH],
            key: [0; BATCH],
            origin: Triples::ZERO,
            normal: Triples::ZERO,
            shading_normal: Triples::ZERO,
            albedo: Triples::ZERO,
            shadows: Rays::OFF,
            lamp_light: Triples::ZERO,
            lamp_density: [0.0; BATCH],
            sky: Triples::ZERO,
            count: 0,
            others: Vec::new(),
            outcomes: Vec::new(),
        })
    }

    /// Starts a path for each of the first `count` pixels of `run`, in a picture of this `size`.
    #[inline(always)]
    pub fn start(
        &mut self,
        point: &SamplePoint,
        run: &Run,
        count: usize,
        optics: Optics,
        size: (usize, usize),
    ) {
        self.count = count;
        for i in 0..padded(count) {
            let pixel = run.first + i as u32;
            let ray = optics.ray(size, vec2(run.x[i], run.y[i]), &mut point.sampler(pixel));
            self.rays.set(i, ray.origin, ray.direction, f32::INFINITY);
            self.throughput.set(i, Rgb::WHITE);
            (self.density[i], self.compression[i]) = (f32::INFINITY, 1.0);
            (self.pixel[i], self.key[i]) = (i as u32, point.key(pixel));
        }
    }

    /// Follows the paths to their ends, and adds what each one finds to its pixel's `light`.
    pub fn trace(
        &mut self,
        scene: &Scene,
        point: &SamplePoint,
        max_depth: u32,
        sight: Sight,
        light: &mut [Rgb],
    ) {
        let (level, lens) = (Level::new(), Lens::of(scene));
        for depth in 0..=max_depth {
            let [for_lamp, for_step, for_roulette] = [2, 3, 4].map(|n| point.pair(3 * depth + n));
            let round = Round { scene, lens, depth, for_lamp, for_step, for_roulette };
            scene.trace_all::<true>(&mut self.rays, self.count);
            if depth > 0 && !scene.discs.is_empty() {
                self.cross_discs(scene, light);
            }
            dispatch!(level, _ => self.arrive(scene, if depth == 0 { sight } else { Sight::default() }, light));
            if depth == max_depth {
                break;
            }
            dispatch!(level, _ => self.aim_at_lamps(&round));
            self.bounce_others(&round);
            dispatch!(level, _ => self.bounce_lambertian(&round));
            self.store_others(&round);
            dispatch!(level, _ => self.cancel_dark_shadows());
            scene.trace_all::<false>(&mut self.shadows, self.count);
            self.gather_lamp_light(light);
            dispatch!(level, simd => self.keep_survivors(simd));
            if self.count == 0 {
                break;
            }
        }
    }

    /// Collects the light of the disc lights that the rays passed through on their way.
    fn cross_discs(&self, scene: &Scene, light: &mut [Rgb]) {
        for i in 0..self.count {
            for (radiance, rival) in scene.discs_crossed(self.rays.ray(i)) {
                self.collect(i, radiance, rival, light);
            }
        }
    }

    /// Looks at what each ray has hit, and collects the light that comes straight from there.
    #[inline(always)]
    fn arrive(&mut self, scene: &Scene, sight: Sight, light: &mut [Rgb]) {
        self.escape(scene, sight.backdrop, light);
        self.others.clear();
        for i in 0..self.count.min(BATCH) {
            if self.rays.target[i] == Rays::NOTHING {
                self.albedo.set(i, Rgb::BLACK);
                self.shadows.far[i] = 0.0;
            } else if let Some(at) = scene.plain_interaction(&self.rays, i) {
                self.land(i, &at);
            } else {
                self.land_anywhere(i, scene, sight.cone, light);
            }
        }
    }

    /// Collects the light of the rays that have left the scene.
    #[inline(always)]
    fn escape(&mut self, scene: &Scene, backdrop: Option<Rgb>, light: &mut [Rgb]) {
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
        for slot in 0..padded(gone.len()) {
            self.lamp_light.set(slot, map.radiance(self.sky.get(slot).xy()));
        }
        let chance = scene.emitters.environment_chance();
        for (slot, &i) in gone.iter().enumerate() {
            let sky = self.sky.get(slot);
            let rival = if chance > 0.0 { chance * map.chance(sky.xy()) * sky.z } else { 0.0 };
            self.collect(i.into(), self.lamp_light.get(slot), rival, light);
        }
    }

    #[inline(always)]
    fn land(&mut self, i: usize, at: &Interaction) {
        self.origin.set(i, at.origin());
        self.normal.set(i, at.facing_normal());
        self.shading_normal.set(i, at.shading_normal);
        self.albedo.set(i, if let Bsdf::Lambert(matt) = at.bsdf { matt.albedo } else { Rgb::BLACK });
        self.shadows.far[i] = f32::from(!at.bsdf.is_smooth());
    }

    #[inline(never)]
    fn land_anywhere(&mut self, i: usize, scene: &Scene, cone: RayCone, light: &mut [Rgb]) {
        let at = scene.interaction(&self.rays, i, cone);
        self.land(i, &at);
        if at.emitted != Rgb::BLACK {
            self.collect(i, at.emitted, scene.light_density(self.rays.origin.get(i), &at), light);
        }
        if !matches!(at.bsdf, Bsdf::Lambert(_)) {
            self.others.push((i, at));
        }
    }

    /// Adds `radiance` that path `i` ran into, and that aiming at lamps finds with density `rival`.
    #[inline(always)]
    fn collect(&self, i: usize, radiance: Rgb, rival: f32, light: &mut [Rgb]) {
        let share = mis(self.density[i], rival) * self.compression[i];
        light[self.pixel[i] as usize] += self.throughput.get(i) * radiance * share;
    }

    /// Picks a point of a lamp for each path that is at a rough surface.
    #[inline(always)]
    fn aim_at_lamps(&mut self, &round: &Round) {
        if let Some(panels) = &round.scene.emitters.panels {
            for &panel in panels {
                for i in 0..padded(self.count) {
                    let (lamp, picked) =
                        panel.sample(self.origin.get(i), round.for_lamp.flipped(self.key[i]));
                    if picked {
                        self.set_lamp(i, lamp);
                    }
                }
            }
        } else if let (Some(map), [Emitter::Environment]) =
            (round.scene.environment().map(), &round.scene.emitters.list[..])
        {
            self.aim_at_panorama(map, round.for_lamp);
        } else {
            for i in select(self.count, &mut [0; BATCH], |i| self.shadows.far[i] > 0.0)
                .iter()
                .map(|&i| usize::from(i))
            {
                self.set_lamp(
                    i,
                    round.scene.sample_light(self.origin.get(i), round.for_lamp.flipped(self.key[i])),
                );
            }
        }
    }

    /// The same, where a panorama is the only light.
    #[inline(always)]
    fn aim_at_panorama(&mut self, map: &Map, for_lamp: Pair) {
        for &i in select(self.count, &mut [0; BATCH], |i| self.shadows.far[i] > 0.0) {
            let (place, chance) = map.pick(for_lamp.flipped(self.key[usize::from(i)]));
            self.sky.set(i.into(), vec3(place.x, place.y, chance));
        }
        for i in 0..padded(self.count) {
            let sky = self.sky.get(i);
            let (to_light, radiance, density) = map.look(vec2(sky.x, sky.y), sky.z);
            self.set_lamp(i, LightSample::new(to_light, f32::INFINITY, radiance, density));
        }
    }

    #[inline(always)]
    fn set_lamp(&mut self, i: usize, lamp: LightSample) {
        self.shadows.direction.set(i, lamp.to_light);
        self.lamp_light.set(i, lamp.weight);
        (self.shadows.far[i], self.lamp_density[i]) = (lamp.distance, lamp.density);
    }

    /// Bounces every path as if off a Lambertian surface. Most surfaces are, and one BRDF for all the
    /// paths is what lets this loop be vectorised.
    #[inline(always)]
    fn bounce_lambertian(&mut self, round: &Round) {
        for i in 0..padded(self.count) {
            let (brdf, basis) = (Lambert::new(self.albedo.get(i)), Basis::new(self.shading_normal.get(i)));
            let (direct, step) = self.bounce(i, brdf, basis, Vec3::z(), round);
            self.store(i, direct, &step, self.origin.get(i), round);
        }
    }

    /// Works out the remaining paths one by one, before the loop above overwrites what they need.
    fn bounce_others(&mut self, round: &Round) {
        self.outcomes.clear();
        for &(i, ref at) in &self.others {
            let outcome = if !at.bsdf.is_smooth() {
                let basis = at.basis();
                let (direct, step) = self.bounce(i, at.bsdf, basis, basis.to_local(at.to_viewer), round);
                (i, direct, step, at.origin())
            } else if let Some(next) = at.scatter(round.for_step.flipped(self.key[i])) {
                self.compression[i] /= next.eta * next.eta;
                let weight = self.throughput.get(i) * next.weight;
                (
                    i,
                    Rgb::BLACK,
                    Step { direction: next.ray.direction, weight, density: f32::INFINITY },
                    next.ray.origin,
                )
            } else {
                continue;
            };
            self.outcomes.push(outcome);
        }
    }

    fn store_others(&mut self, round: &Round) {
        let outcomes = std::mem::take(&mut self.outcomes);
        for (i, direct, step, origin) in &outcomes {
            self.store(*i, *direct, step, *origin, round);
        }
        self.outcomes = outcomes;
    }

    /// The direct light that path `i` brings to its pixel, and its next step with the throughput so far.
    #[inline(always)]
    fn bounce(&self, i: usize, brdf: impl Brdf, basis: Basis, wo: Vec3, round: &Round) -> (Rgb, Step) {
        let at = Bounce { brdf, origin: self.origin.get(i), normal: self.normal.get(i), basis, wo };
        let lamp = LightSample {
            to_light: self.shadows.direction.get(i),
            distance: self.shadows.far[i],
            weight: self.lamp_light.get(i),
            density: self.lamp_density[i],
        };
        let (throughput, step) =
            (self.throughput.get(i), at.step(&round.lens, round.for_step.flipped(self.key[i])));
        (
            throughput * at.direct_light(&lamp) * self.compression[i],
            Step { weight: throughput * step.weight, ..step },
        )
    }

    #[inline(always)]
    fn store(&mut self, i: usize, direct: Rgb, step: &Step, origin: Vec3, round: &Round) {
        self.lamp_light.set(i, direct);
        self.shadows.origin.set(i, origin);
        self.shadows.target[i] = Rays::NOTHING;
        self.rays.set(i, origin, step.direction, f32::INFINITY);
        self.throughput.set(i, roulette(step.weight, round.depth, round.for_roulette.flipped(self.key[i]).x));
        self.density[i] = step.density;
    }

    /// A shadow ray that would bring no light is not worth tracing.
    #[inline(always)]
    fn cancel_dark_shadows(&mut self) {
        for i in 0..padded(self.count) {
            let bright = (i < self.count) & (self.lamp_light.get(i).max_channel() > 0.0);
            self.shadows.far[i] = if bright { self.shadows.far[i] } else { 0.0 };
        }
    }

    fn gather_lamp_light(&self, light: &mut [Rgb]) {
        for &i in select(self.count, &mut [0; BATCH], |i| self.shadows.is_open::<false>(i)) {
            light[self.pixel[usize::from(i)] as usize] += self.lamp_light.get(i.into());
        }
    }

    /// Moves the paths that go on to the front.
    #[inline(always)]
    fn keep_survivors<S: Simd>(&mut self, simd: S) {
        let survivors = Selection::of_bright(simd, &self.throughput, self.count);
        let triples = [&mut self.rays.origin.0, &mut self.rays.direction.0, &mut self.throughput.0];
        for column in triples.into_iter().flatten().chain([&mut self.density, &mut self.compression]) {
            survivors.pack::<S::f32s>(column);
        }
        survivors.pack::<S::u32s>(&mut self.pixel);
        self.count = survivors.pack::<S::u32s>(&mut self.key);
    }
}
