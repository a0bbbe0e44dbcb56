//! Everything that gives light, and how to aim a ray at it.

mod environment;
mod fixture;
mod portion;

use std::f32::consts::{PI, TAU};

use raster_scene::{Illumination, Light, Rgb, math::*};

pub use self::{
    environment::Environment,
    fixture::{BeamLight, DiscLight},
};
pub(crate) use self::{
    environment::{Map, place},
    portion::{Form, Portion},
};
use crate::{Discrete, Interaction, Ray, Scene, Shape, Surface, shape::solid_angle_pdf};

/// Light that reaches a point from one random direction, if nothing is in the way.
#[derive(Clone, Copy, Debug)]
pub struct LightSample {
    /// The unit direction towards the light.
    pub to_light: Vec3,
    /// How far that way must be clear.
    pub distance: f32,
    /// The light that arrives, divided by the probability of this sample. It may be black.
    pub weight: Rgb,
    /// The probability per unit of solid angle; infinite for a light without size, which no ray can hit.
    pub pdf: f32,
}

/// One source of light.
pub(crate) enum Emitter {
    Sizeless(Light),
    Beam(BeamLight),
    Disc(DiscLight),
    /// A glowing mesh, whose faces are picked by area.
    Mesh {
        object: usize,
        first_face: u32,
        faces: Discrete,
        area: f32,
    },
    Shape {
        object: usize,
    },
    Environment,
}

/// A scene's sources, and the probability of picking each.
#[derive(Default)]
pub(crate) struct Emitters {
    pub list: Vec<Emitter>,
    pub choice: Option<Discrete>,
    /// The same light again, if it is only a few portions.
    pub portions: Option<Vec<Portion>>,
    /// For each object, its place in the list.
    of_object: Vec<Option<usize>>,
}

impl Emitters {
    /// Gives `scene` the list of its sources.
    pub fn find(scene: &mut Scene) {
        scene.emitters = Self::new(scene);
        scene.emitters.portions = Portion::all_of(scene);
    }

    fn new(scene: &Scene) -> Self {
        let radius = if scene.bounds().is_empty() { 1.0 } else { 0.5 * scene.bounds().size().norm() };
        let cross_section = PI * radius * radius;
        // The discs come first, so that each has the same place here as in the scene.
        let flux = |disc: &DiscLight| PI * disc.area() * disc.radiance.max_channel();
        let mut found: Vec<_> = scene.discs.iter().map(|disc| (Emitter::Disc(*disc), flux(disc))).collect();
        let flux = |beam: &BeamLight| TAU * (1.0 - beam.cos_edge) * beam.intensity.max_channel();
        found.extend(scene.beams.iter().map(|beam| (Emitter::Beam(*beam), flux(beam))));
        let mut of_object = vec![None; scene.materials.len()];
        for (object, material) in
            scene.materials.iter().enumerate().filter(|(_, material)| material.glow() > 0.0)
        {
            if let Some((emitter, area)) = Emitter::of_object(scene, object) {
                of_object[object] = Some(found.len());
                found.push((emitter, PI * area * material.glow()));
            }
        }
        let powers = scene.lights().iter().map(|&light| (light, power(&light, cross_section)));
        found.extend(
            powers.filter(|(_, power)| *power > 0.0).map(|(light, power)| (Emitter::Sizeless(light), power)),
        );
        // The BRDF's own samples already suit an even environment.
        if scene.environment().is_uneven() {
            found.push((
                Emitter::Environment,
                4.0 * PI * cross_section * scene.environment().mean().max_channel(),
            ));
        }
        // Mostly by power, but a weak light may be the near one, so each gets an even share as well.
        let total = found.iter().map(|(_, power)| power).sum::<f32>();
        let share = |power: f32| raster_scene::fast::saturate(power / total) + 0.5 / found.len() as f32;
        let choice = Discrete::new(found.iter().map(|(_, power)| share(*power)));
        Self {
            list: found.into_iter().map(|(emitter, _)| emitter).collect(),
            choice,
            portions: None,
            of_object,
        }
    }

    #[inline]
    pub fn environment_chance(&self) -> f32 {
        if let Some(Emitter::Environment) = self.list.last() { self.chance(self.list.len() - 1) } else { 0.0 }
    }

    pub fn chance(&self, index: usize) -> f32 {
        self.choice.as_ref().map_or(0.0, |choice| choice.chance(index))
    }
}

/// Roughly the flux that `light` sends into a scene of this `cross_section`.
fn power(light: &Light, cross_section: f32) -> f32 {
    match *light {
        Light::Point { intensity, .. } => 4.0 * PI * intensity.max_channel(),
        Light::Spot { intensity, cos_outer, .. } => TAU * (1.0 - cos_outer) * intensity.max_channel(),
        Light::Directional { irradiance, .. } => cross_section * irradiance.max_channel(),
    }
}

impl Emitter {
    pub fn is_sizeless(&self) -> bool {
        matches!(self, Self::Sizeless(_) | Self::Beam(_))
    }

    pub fn is_distant(&self) -> bool {
        matches!(self, Self::Sizeless(Light::Directional { .. }) | Self::Environment)
    }

    /// The emitter for a glowing object and its area, if points can be drawn on it.
    fn of_object(scene: &Scene, object: usize) -> Option<(Self, f32)> {
        if let Some(shape) = scene.shape(object) {
            return (shape.area() > 0.0).then(|| (Self::Shape { object }, shape.area()));
        }
        let range = scene.meshes.faces_of(object);
        let areas = || {
            range
                .clone()
                .map(|face| scene.meshes.triangle(face).area())
                .map(|area| if area.is_finite() { area } else { 0.0 })
        };
        let area = areas().map(f64::from).sum::<f64>() as f32;
        Some((Self::Mesh { object, first_face: range.start, faces: Discrete::new(areas())?, area }, area))
    }
}

impl Scene {
    /// Turns `u`, uniform in the unit square, into a choice of a light and of a point on it.
    /// `viewer` is usually an [`Interaction::origin`].
    #[inline(always)]
    pub fn sample_light(&self, viewer: Vec3, u: Vec2) -> LightSample {
        let Some(choice) = &self.emitters.choice else { return LightSample::DARK };
        let (index, rest) = choice.sample(u.x);
        self.sample_emitter(&self.emitters.list[index], choice.chance(index), viewer, vec2(rest, u.y))
    }

    /// A point of one `emitter`, which was picked with this `chance`.
    #[inline(always)]
    pub(crate) fn sample_emitter(
        &self,
        emitter: &Emitter,
        chance: f32,
        viewer: Vec3,
        u: Vec2,
    ) -> LightSample {
        match emitter {
            Emitter::Sizeless(light) => LightSample::sizeless(light.illuminate(viewer), chance),
            Emitter::Beam(beam) => LightSample::sizeless(beam.illuminate(viewer), chance),
            Emitter::Disc(disc) => disc.sample(viewer, u, chance),
            Emitter::Mesh { object, first_face, faces, area } => {
                let (face, rest) = faces.sample(u.x);
                let point = self.meshes.sample(first_face + face as u32, vec2(rest, u.y));
                self.light_from(*object, &point, viewer, chance * solid_angle_pdf(*area, viewer, &point))
            }
            Emitter::Shape { object } => {
                let Some(shape) = self.shape(*object) else { return LightSample::DARK };
                let Some(point) = shape.sample_from(viewer, u) else { return LightSample::DARK };
                self.light_from(*object, &point, viewer, chance * shape.pdf_from(viewer, &point))
            }
            Emitter::Environment => {
                let (to_light, radiance, pdf) = self.environment().sample(u);
                LightSample::new(to_light, f32::INFINITY, radiance, chance * pdf)
            }
        }
    }

    #[inline(always)]
    fn light_from(&self, object: usize, point: &Surface, viewer: Vec3, pdf: f32) -> LightSample {
        let (material, back) = (&self.materials[object], viewer - point.position);
        let radiance = material.emitted(point, back) * material.opacity(point);
        LightSample::of_point(point, viewer, radiance, pdf)
    }

    /// The pdf with which [`sample_light`](Self::sample_light), lighting `viewer`, picks the point `seen`.
    pub fn light_pdf(&self, viewer: Vec3, seen: &Interaction) -> f32 {
        let Some(index) = self.emitters.of_object[seen.object] else { return 0.0 };
        self.emitters.chance(index)
            * match &self.emitters.list[index] {
                Emitter::Mesh { area, .. } => solid_angle_pdf(*area, viewer, &seen.surface),
                _ => self.shape(seen.object).map_or(0.0, |shape| shape.pdf_from(viewer, &seen.surface)),
            }
    }

    /// The radiance of each disc light that `ray` crosses, and the pdf with which
    /// [`sample_light`](Self::sample_light) picks that point.
    pub(crate) fn discs_crossed(&self, ray: Ray) -> impl Iterator<Item = (Rgb, f32)> {
        let discs = self.discs.iter().enumerate();
        discs.filter_map(move |(i, disc)| {
            Some((disc.radiance, disc.crossing(&ray)? * self.emitters.chance(i)))
        })
    }

    /// The pdf with which [`sample_light`](Self::sample_light) picks the environment along `direction`.
    #[inline]
    pub fn environment_pdf(&self, direction: Vec3) -> f32 {
        self.emitters.environment_chance() * self.environment().pdf(direction)
    }
}

impl LightSample {
    pub(crate) const DARK: Self =
        Self { to_light: vec3(0.0, 0.0, 1.0), distance: 0.0, weight: Rgb::BLACK, pdf: 1.0 };

    #[inline(always)]
    pub(crate) fn new(to_light: Vec3, distance: f32, radiance: Rgb, pdf: f32) -> Self {
        Self { to_light, distance, weight: radiance * if pdf > 0.0 { 1.0 / pdf } else { 0.0 }, pdf }
    }

    #[inline(always)]
    pub(crate) fn sizeless(
        Illumination { to_light, distance, irradiance }: Illumination,
        chance: f32,
    ) -> Self {
        Self { to_light, distance: distance * Ray::ALMOST, weight: irradiance / chance, pdf: f32::INFINITY }
    }

    #[inline(always)]
    fn of_point(point: &Surface, viewer: Vec3, radiance: Rgb, pdf: f32) -> Self {
        let offset = point.lifted(viewer - point.position) - viewer;
        let distance = offset.dot(&offset).sqrt();
        Self::new(offset * (1.0 / distance), distance * Ray::ALMOST, radiance, pdf)
    }

    /// The ray from the sample's `viewer` that must be clear.
    #[inline]
    pub fn shadow_ray(&self, viewer: Vec3) -> Ray {
        Ray { far: self.distance, ..Ray::new(viewer, self.to_light) }
    }
}
