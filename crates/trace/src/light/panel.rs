//! Glowing triangles, set out so that a loop over many viewers is vectorised.

use raster_scene::{Rgb, math::*};

use super::{Emitter, LightSample};
use crate::{
    Scene,
    shape::{Facet, Triangle, solid_angle_density, uniform_weights},
};

/// One evenly glowing triangle.
#[derive(Clone, Copy)]
pub(crate) struct Panel {
    /// The range of `u.x` that picks it.
    share: (f32, f32),
    triangle: Triangle,
    facet: Facet,
    /// Its area over the probability of picking it.
    spread: f32,
    front: Rgb,
    back: Rgb,
}

impl Panel {
    /// With more, trying each panel for each viewer is slower than picking one.
    const MOST: usize = 16;

    /// The scene's light as panels, if a few of them are all of it.
    pub fn all_of(scene: &Scene) -> Option<Vec<Self>> {
        let (choice, mut panels) = (scene.emitters.choice.as_ref()?, Vec::<Self>::new());
        for (index, emitter) in scene.emitters.list.iter().enumerate() {
            let Emitter::Mesh { object, faces, area, .. } = emitter else { return None };
            let [front, back] = scene.materials[*object].even_emission()?;
            for (number, face) in scene.meshes.faces_of(*object).enumerate() {
                if panels.len() == Self::MOST {
                    return None;
                }
                let start = panels.last().map_or(0.0, |panel| panel.share.1);
                let share = (start, start + choice.chance(index) * faces.chance(number));
                let (triangle, spread) = (scene.meshes.triangle(face), area / choice.chance(index));
                panels.push(Self {
                    share,
                    triangle,
                    facet: Facet::new(triangle.positions()),
                    spread,
                    front,
                    back,
                });
            }
        }
        panels.last_mut()?.share.1 = 1.0;
        Some(panels)
    }

    /// What [`Scene::sample_light`] gives if `u` picks this panel, and whether it does.
    #[inline(always)]
    pub fn sample(&self, viewer: Vec3, u: Vec2) -> (LightSample, bool) {
        let ((start, end), [a, b, c]) = (self.share, &self.triangle.0);
        let weights = uniform_weights(vec2((u.x - start) * (1.0 / (end - start)), u.y));
        let point = self.facet.surface([a, b, c], weights);
        let (front, back) = (self.front, self.back);
        let radiance = if point.normal.dot(&(viewer - point.position)) > 0.0 { front } else { back };
        let density = solid_angle_density(self.spread, viewer, &point);
        (LightSample::of_point(&point, viewer, radiance, density), (start <= u.x) & (u.x < end))
    }
}
