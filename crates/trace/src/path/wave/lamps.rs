//! Direct light: a shadow ray from each rough surface to a point of a lamp.

use raster_scene::{Rgb, math::*};

use super::{Round, Wave};
use crate::{
    LightSample,
    batch::{BATCH, padded, select},
    light::{Emitter, Map},
    sampler::Pair,
};

impl Wave {
    /// Picks a point of a lamp for each path that is at a rough surface.
    #[inline(always)]
    pub(super) fn aim_at_lamps(&mut self, &round: &Round) {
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
        } else if round.scene.emitters.list.is_empty() {
            (0..padded(self.count)).for_each(|i| self.set_lamp(i, LightSample::DARK));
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
