//! A scene's few lights, set out so that a loop over many viewers is vectorised.

use std::any::Any;

use raster_scene::{Rgb, fast, math::*};

use crate::{
    LightSample, Scene, Sphere, Surface,
    light::SceneLight,
    shape::{Cap, FacePlane, Triangle},
};

/// One [`SceneLight`], or one triangle of it.
#[derive(Clone, Copy)]
pub struct BatchLight {
    /// Its light's index, and the probability of choosing that.
    pub index: usize,
    pub probability: f32,
    /// If it emits evenly: its shape, and the radiance of its front and back.
    pub even: Option<(LightShape, [Rgb; 2])>,
    /// The range of `u.x` that chooses it.
    range: (f32, f32),
}

#[derive(Clone, Copy)]
pub enum LightShape {
    /// With the area of its whole mesh.
    Triangle(Triangle, FacePlane, f32),
    Sphere(Sphere),
    Cap(Cap),
}

/// With more, sampling each for each viewer is slower than choosing one.
const MOST: usize = 16;

impl BatchLight {
    /// `None` if there would be too many.
    pub fn all_of(scene: &Scene) -> Option<Vec<Self>> {
        let mut all = Vec::<Self>::new();
        for (index, light) in scene.lights.all.iter().enumerate() {
            let probability = scene.lights.probability(index);
            let mut add = |even, share: f32| {
                let start = all.last().map_or(0.0, |last| last.range.1);
                all.push(Self { index, probability, even, range: (start, start + probability * share) });
            };
            match even_shapes(scene, light) {
                Some((shapes, sides)) => {
                    shapes.into_iter().for_each(|(shape, share)| add(Some((shape, sides)), share))
                }
                None => add(None, 1.0),
            }
            if all.len() > MOST {
                return None;
            }
        }
        all.last_mut().into_iter().for_each(|last| last.range.1 = 1.0);
        Some(all)
    }

    /// Whether `u` chooses it, and if so a uniform point of the unit square again.
    #[inline(always)]
    pub fn choose(&self, u: Vec2) -> (bool, Vec2) {
        let (start, end) = self.range;
        let rest = fast::clamp((u.x - start) * (1.0 / (end - start)), 0.0, 1f32.next_down());
        ((start <= u.x) & (u.x < end), vec2(rest, u.y))
    }
}

/// The shapes that make up an even area light, each with its share of it, and the radiance of their sides.
#[expect(clippy::type_complexity)]
fn even_shapes(scene: &Scene, light: &SceneLight) -> Option<(Vec<(LightShape, f32)>, [Rgb; 2])> {
    let (SceneLight::Area(light), objects) = (light, &scene.objects) else { return None };
    let sides = objects.materials[light.object].even_emission()?;
    let Some((faces, by_area)) = &light.faces else {
        let shape: &dyn Any = objects.shape(light.object)?;
        let sphere = shape.downcast_ref().copied().map(LightShape::Sphere);
        return Some((vec![(sphere.or(shape.downcast_ref().copied().map(LightShape::Cap))?, 1.0)], sides));
    };
    let triangle = |(number, face)| {
        let triangle = objects.meshes.triangle(face);
        let plane = FacePlane::new(triangle.positions());
        (LightShape::Triangle(triangle, plane, light.area), by_area.probability(number))
    };
    (faces.len() <= MOST).then(|| (faces.clone().enumerate().map(triangle).collect(), sides))
}

/// The sample for a `point` of an even light.
#[inline(always)]
pub fn even_sample(point: &Surface, [front, back]: [Rgb; 2], viewer: Vec3, pdf: f32) -> LightSample {
    let radiance = if point.normal.dot(&(viewer - point.position)) > 0.0 { front } else { back };
    LightSample::of_point(point, viewer, radiance, pdf)
}
