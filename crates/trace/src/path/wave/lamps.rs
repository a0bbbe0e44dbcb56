//! Direct light: a shadow ray from each rough surface to a point of a lamp.

use raster_scene::{Rgb, math::*};

use super::{Round, Wave};
use crate::{
    LightSample, Scene,
    batch::{BATCH, Column, Triples, padded, select},
    light::{Emitter, Form, Map, Portion},
    sampler::Pair,
};

impl Wave {
    /// Picks a point of a lamp for each path that is at a rough surface.
    #[inline(always)]
    pub(super) fn aim_at_lamps(&mut self, &Round { scene, for_lamp, .. }: &Round) {
        let Some(lamps) = &scene.emitters.portions else {
            for &i in select(self.count, &mut [0; BATCH], |i| self.shadows.far[i] > 0.0) {
                let i = usize::from(i);
                self.set_lamp(i, scene.sample_light(self.origin.get(i), for_lamp.flipped(self.key[i])));
            }
            return;
        };
        if lamps.is_empty() {
            (0..padded(self.count)).for_each(|i| self.set_lamp(i, LightSample::DARK));
        }
        for &lamp in lamps {
            // Works out `$sample` for all the paths, and keeps it for those that pick this lamp.
            macro_rules! aim {
                (|$viewer:ident, $u:pat_param| $sample:expr) => {
                    for i in 0..padded(self.count) {
                        let ($viewer, (picked, $u)) =
                            (self.origin.get(i), lamp.pick(for_lamp.flipped(self.key[i])));
                        let sample = $sample;
                        if picked {
                            self.set_lamp(i, sample);
                        }
                    }
                };
            }
            let chance = lamp.chance;
            match lamp.form {
                Form::Panel(panel) => aim!(|viewer, u| panel.sample(viewer, u, chance)),
                Form::Ball(ball) => aim!(|viewer, u| ball.sample(viewer, u, chance)),
                Form::Cap(cap) => aim!(|viewer, u| cap.sample(viewer, u, chance)),
                Form::Whole(index) => match (&scene.emitters.list[index], scene.environment().map()) {
                    (&Emitter::Disc(disc), _) => aim!(|viewer, u| disc.sample(viewer, u, chance)),
                    (&Emitter::Sizeless(light), _) => {
                        let light = light.lamp();
                        aim!(|viewer, _| LightSample::sizeless(light.illuminate(viewer), chance));
                    }
                    (Emitter::Environment, Some(map)) => self.aim_at_panorama(map, lamp, for_lamp),
                    (emitter, _) => self.aim_one_by_one(scene, emitter, lamp, for_lamp),
                },
            }
        }
    }

    /// The paths at rough surfaces that pick `lamp`.
    #[inline(always)]
    fn picking<'a>(&self, lamp: Portion, for_lamp: Pair, list: &'a mut Column<u16>) -> &'a [u16] {
        select(self.count, list, |i| (self.shadows.far[i] > 0.0) & lamp.pick(for_lamp.flipped(self.key[i])).0)
    }

    #[inline(never)]
    fn aim_one_by_one(&mut self, scene: &Scene, emitter: &Emitter, lamp: Portion, for_lamp: Pair) {
        for i in self.picking(lamp, for_lamp, &mut [0; BATCH]).iter().map(|&i| usize::from(i)) {
            let (_, u) = lamp.pick(for_lamp.flipped(self.key[i]));
            self.set_lamp(i, scene.sample_emitter(emitter, lamp.chance, self.origin.get(i), u));
        }
    }

    #[inline(always)]
    fn aim_at_panorama(&mut self, map: &Map, lamp: Portion, for_lamp: Pair) {
        let mut list = [0; BATCH];
        let paths = self.picking(lamp, for_lamp, &mut list);
        for (slot, &i) in paths.iter().enumerate() {
            let (place, chance) = map.pick(lamp.pick(for_lamp.flipped(self.key[usize::from(i)])).1);
            self.sky.set(slot, vec3(place.x, place.y, chance * lamp.chance));
        }
        // A local array cannot be part of the texture, so this loop may read many texels at once.
        let (mut directions, mut light, mut pdfs) =
            (Triples::<Vec3>::ZERO, Triples::<Rgb>::ZERO, [0.0; BATCH]);
        for (slot, pdf) in pdfs[..padded(paths.len())].iter_mut().enumerate() {
            let (direction, radiance);
            let sky = self.sky.get(slot);
            (direction, radiance, *pdf) = map.look(vec2(sky.x, sky.y), sky.z);
            directions.set(slot, direction);
            light.set(slot, radiance);
        }
        for (slot, &i) in paths.iter().enumerate() {
            self.set_lamp(
                i.into(),
                LightSample::new(directions.get(slot), f32::INFINITY, light.get(slot), pdfs[slot]),
            );
        }
    }

    #[inline(always)]
    fn set_lamp(&mut self, i: usize, lamp: LightSample) {
        self.shadows.direction.set(i, lamp.to_light);
        self.lamp_light.set(i, lamp.weight);
        (self.shadows.far[i], self.lamp_pdf[i]) = (lamp.distance, lamp.pdf);
    }

    /// A shadow ray that would bring no light is not worth tracing.
    #[inline(always)]
    pub(super) fn cancel_dark_shadows(&mut self) {
        for i in 0..padded(self.count) {
            let bright = (i < self.count) & (self.lamp_light.get(i).max_channel() > 0.0);
            self.shadows.far[i] = if bright { self.shadows.far[i] } else { 0.0 };
        }
    }

    pub(super) fn gather_lamp_light(&self, light: &mut [Rgb]) {
        for &i in select(self.count, &mut [0; BATCH], |i| self.shadows.is_open::<false>(i)) {
            light[self.pixel[usize::from(i)] as usize] += self.lamp_light.get(i.into());
        }
    }
}
