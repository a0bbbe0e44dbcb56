//! A scene's lights, and the choice among them.

use std::f32::consts::{PI, TAU};

use raster_scene::{Light, Rgb, fast, math::*};

use super::{AreaLight, BeamLight, DiscLight, Environment, LightSample};
use crate::{Ray, objects::Objects, sampling::Distribution1d};

/// Any light that next-event estimation can sample.
pub(crate) enum SceneLight {
    Disc(DiscLight),
    Beam(BeamLight),
    Area(AreaLight),
    /// A point, spot or directional light, and its range.
    Delta(Light, f32),
    Environment,
}

impl SceneLight {
    /// Whether it has no size, so that no ray can hit it.
    pub fn is_delta(&self) -> bool {
        matches!(self, Self::Delta(..) | Self::Beam(_))
    }

    pub fn is_distant(&self) -> bool {
        matches!(self, Self::Delta(Light::Directional { .. }, _) | Self::Environment)
    }

    /// Roughly the flux that it sends into a scene of this `cross_section`.
    fn power(&self, objects: &Objects, environment: &Environment, cross_section: f32) -> f32 {
        match self {
            Self::Disc(disc) => PI * disc.area() * disc.radiance.max_channel(),
            Self::Beam(beam) => TAU * (1.0 - beam.cos_edge) * beam.intensity.max_channel(),
            Self::Area(light) => PI * light.area * objects.materials[light.object].max_emission(),
            Self::Delta(Light::Point { intensity, .. }, _) => 4.0 * PI * intensity.max_channel(),
            Self::Delta(Light::Spot { intensity, cos_outer, .. }, _) => {
                TAU * (1.0 - cos_outer) * intensity.max_channel()
            }
            Self::Delta(Light::Directional { irradiance, .. }, _) => cross_section * irradiance.max_channel(),
            Self::Environment => 4.0 * PI * cross_section * environment.mean().max_channel(),
        }
    }
}

/// The lights, and the probability of choosing each.
pub(crate) struct Lights {
    /// The discs come first, and the environment last.
    pub all: Vec<SceneLight>,
    pub environment: Environment,
    /// That of the largest emissive object; infinite if one cannot be sampled.
    pub largest_area: f32,
    distribution: Option<Distribution1d>,
    /// For each object, its place in `all`.
    of_object: Vec<Option<usize>>,
}

impl Lights {
    /// The lights that were `given`, and those among the `objects`.
    pub fn new(given: Vec<SceneLight>, environment: Environment, objects: &Objects) -> Self {
        let (mut all, mut largest_area) = (given, 0f32);
        for object in (0..objects.materials.len()).filter(|&i| objects.materials[i].max_emission() > 0.0) {
            let light = AreaLight::new(objects, object);
            largest_area = largest_area.max(light.as_ref().map_or(f32::INFINITY, |light| light.area));
            all.extend(light.map(SceneLight::Area));
        }
        // The BRDF's own samples already suit an even environment.
        all.extend(environment.is_uneven.then_some(SceneLight::Environment));
        all.sort_by_key(|light| !matches!(light, SceneLight::Disc(_)));

        let radius = if objects.bounds().is_empty() { 1.0 } else { 0.5 * objects.bounds().size().norm() };
        let power = |light: &SceneLight| light.power(objects, &environment, PI * radius * radius);
        all.retain(|light| matches!(light, SceneLight::Area(_)) || power(light) > 0.0);
        // Mostly by power, but a weak light may be the near one, so each gets an even share as well.
        let total: f32 = all.iter().map(power).sum();
        let weights = all.iter().map(|light| fast::saturate(power(light) / total) + 0.5 / all.len() as f32);
        let mut of_object = vec![None; objects.materials.len()];
        for (index, light) in all.iter().enumerate() {
            if let SceneLight::Area(light) = light {
                of_object[light.object] = Some(index);
            }
        }
        Self { distribution: Distribution1d::new(weights), all, environment, largest_area, of_object }
    }

    /// Whether some emissive object can be found only by rays that hit it.
    pub fn has_unsampled(&self) -> bool {
        self.largest_area.is_infinite()
    }

    /// The index of the light that `u` chooses, and a uniform point of the unit square again.
    #[inline(always)]
    pub fn choose(&self, u: Vec2) -> Option<(usize, Vec2)> {
        let (index, rest) = self.distribution.as_ref()?.sample(u.x);
        Some((index, vec2(rest, u.y)))
    }

    #[inline]
    pub fn probability(&self, index: usize) -> f32 {
        self.distribution.as_ref().map_or(0.0, |distribution| distribution.probability(index))
    }

    /// The environment's index, if it is sampled.
    #[inline]
    pub fn environment_index(&self) -> Option<usize> {
        matches!(self.all.last(), Some(SceneLight::Environment)).then(|| self.all.len() - 1)
    }

    #[inline]
    pub fn environment_probability(&self) -> f32 {
        self.environment_index().map_or(0.0, |index| self.probability(index))
    }

    /// The light that `object` is, and its index.
    pub fn of_object(&self, object: usize) -> Option<(usize, &AreaLight)> {
        let index = self.of_object[object]?;
        if let SceneLight::Area(light) = &self.all[index] { Some((index, light)) } else { None }
    }

    /// The disc lights, with their indices.
    #[inline]
    pub fn discs(&self) -> impl Iterator<Item = (usize, &DiscLight)> {
        self.all
            .iter()
            .map_while(|light| if let SceneLight::Disc(disc) = light { Some(disc) } else { None })
            .enumerate()
    }

    /// The index and radiance of each disc light that `ray` crosses, and the pdf of sampling that point.
    pub fn discs_crossed(&self, ray: Ray) -> impl Iterator<Item = (usize, Rgb, f32)> {
        self.discs()
            .filter_map(move |(i, disc)| Some((i, disc.radiance, disc.crossing(&ray)? * self.probability(i))))
    }

    /// A point of light number `index`, which was chosen with this `probability`.
    #[inline(always)]
    pub fn sample(
        &self,
        objects: &Objects,
        index: usize,
        probability: f32,
        viewer: Vec3,
        u: Vec2,
    ) -> LightSample {
        match &self.all[index] {
            SceneLight::Delta(light, range) => {
                LightSample::of_delta(light.illuminate(viewer).within(*range), probability)
            }
            SceneLight::Beam(beam) => LightSample::of_delta(beam.illuminate(viewer), probability),
            SceneLight::Disc(disc) => disc.sample(viewer, u, probability),
            SceneLight::Area(light) => {
                light.sample(objects, viewer, u, probability).unwrap_or(LightSample::DARK)
            }
            SceneLight::Environment => {
                let (to_light, radiance, pdf) = self.environment.sample(u);
                LightSample::new(to_light, f32::INFINITY, radiance, probability * pdf)
            }
        }
    }
}
