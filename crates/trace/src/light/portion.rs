//! A scene's few lights, set out so that a loop over many viewers is vectorised.

use std::any::Any;

use raster_scene::{Rgb, fast, math::*};

use super::{Emitter, LightSample};
use crate::{
    Scene, Shape, Sphere, Surface,
    shape::{Cap, Facet, Triangle, solid_angle_pdf, uniform_weights},
};

/// One of the [`Emitter`]s, or one triangle of it.
#[derive(Clone, Copy)]
pub(crate) struct Portion {
    /// The range of `u.x` that picks it.
    share: (f32, f32),
    /// The probability of picking its emitter.
    pub chance: f32,
    pub form: Form,
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
    Panel(Panel),
    Ball(Glowing<Sphere>),
    Cap(Glowing<Cap>),
    /// The emitter with this index, as it is.
    Whole(usize),
}

/// One evenly glowing triangle.
#[derive(Clone, Copy)]
pub(crate) struct Panel {
    triangle: Triangle,
    facet: Facet,
    /// That of its whole mesh.
    area: f32,
    sides: [Rgb; 2],
}

/// An evenly glowing shape.
#[derive(Clone, Copy)]
pub(crate) struct Glowing<S> {
    shape: S,
    sides: [Rgb; 2],
}

impl Portion {
    /// With more, trying each portion for each viewer is slower than picking one.
    const MOST: usize = 16;

    /// The scene's light as portions, if it is only a few.
    pub fn all_of(scene: &Scene) -> Option<Vec<Self>> {
        let (emitters, mut portions) = (&scene.emitters, Vec::<Self>::new());
        for (index, emitter) in emitters.list.iter().enumerate() {
            let chance = emitters.chance(index);
            for (form, part) in Form::of(scene, emitter).unwrap_or_else(|| vec![(Form::Whole(index), 1.0)]) {
                let start = portions.last().map_or(0.0, |portion| portion.share.1);
                portions.push(Self { share: (start, start + chance * part), chance, form });
            }
            if portions.len() > Self::MOST {
                return None;
            }
        }
        portions.last_mut().into_iter().for_each(|last| last.share.1 = 1.0);
        Some(portions)
    }

    /// Whether `u` picks this portion, and if so a uniform point of the unit square again.
    #[inline(always)]
    pub fn pick(&self, u: Vec2) -> (bool, Vec2) {
        let (start, end) = self.share;
        let rest = fast::clamp((u.x - start) * (1.0 / (end - start)), 0.0, 1f32.next_down());
        ((start <= u.x) & (u.x < end), vec2(rest, u.y))
    }
}

impl Form {
    /// The simple parts of `emitter`, each with its share of it.
    fn of(scene: &Scene, emitter: &Emitter) -> Option<Vec<(Self, f32)>> {
        match *emitter {
            Emitter::Mesh { object, ref faces, area, .. } => {
                let (sides, range) =
                    (scene.materials[object].even_emission()?, scene.meshes.faces_of(object));
                let panel = |(number, face)| {
                    let triangle = scene.meshes.triangle(face);
                    let facet = Facet::new(triangle.positions());
                    (Self::Panel(Panel { triangle, facet, area, sides }), faces.chance(number))
                };
                (range.len() <= Portion::MOST).then(|| range.enumerate().map(panel).collect())
            }
            Emitter::Shape { object } => {
                let (shape, sides): (&dyn Any, _) =
                    (scene.shape(object)?, scene.materials[object].even_emission()?);
                let ball = shape.downcast_ref().map(|&shape| Self::Ball(Glowing { shape, sides }));
                let cap = shape.downcast_ref().map(|&shape| Self::Cap(Glowing { shape, sides }));
                Some(vec![(ball.or(cap)?, 1.0)])
            }
            _ => None,
        }
    }
}

impl Panel {
    /// The light that one point of it gives to `viewer`, when its mesh was picked with this `chance`.
    #[inline(always)]
    pub fn sample(&self, viewer: Vec3, u: Vec2, chance: f32) -> LightSample {
        let [a, b, c] = &self.triangle.0;
        let point = self.facet.surface([a, b, c], uniform_weights(u));
        glow(&point, self.sides, viewer, solid_angle_pdf(self.area / chance, viewer, &point))
    }
}

impl Glowing<Sphere> {
    /// The light that one point of it gives to `viewer`, when it was picked with this `chance`.
    #[inline(always)]
    pub fn sample(&self, viewer: Vec3, u: Vec2, chance: f32) -> LightSample {
        let point = self.shape.bare(self.shape.normal_seen_from(viewer, u));
        glow(&point, self.sides, viewer, chance * self.shape.pdf_from(viewer, &point))
    }
}

impl Glowing<Cap> {
    /// Likewise.
    #[inline(always)]
    pub fn sample(&self, viewer: Vec3, u: Vec2, chance: f32) -> LightSample {
        let point = self.shape.ball.bare(self.shape.normal(u));
        glow(&point, self.sides, viewer, solid_angle_pdf(self.shape.area() / chance, viewer, &point))
    }
}

#[inline(always)]
fn glow(point: &Surface, [front, back]: [Rgb; 2], viewer: Vec3, pdf: f32) -> LightSample {
    let radiance = if point.normal.dot(&(viewer - point.position)) > 0.0 { front } else { back };
    LightSample::of_point(point, viewer, radiance, pdf)
}
