//! Deciding which light photons carry. The eye's paths find all the rest.
//!
//! Photons serve only if many of them get near what the camera sees. Those of a huge, far or mostly hidden light do
//! not, and the few that do show as blotches. So each light first sends some on trial.

use raster_scene::{Camera, math::*};

use super::{
    emit::{Emission, Emitted, environment_share},
    probes::Probes,
    targets::Targets,
};
use crate::{Interaction, Ray, Scene, light::SceneLight, sampling::Distribution1d};

/// The photons of one trial. Only so many lights are tried, too; the others pass.
const TRIAL: u32 = 256;

/// What one light's photons carry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Carried {
    Nothing,
    /// The light whose first bounce keeps it in focus.
    Caustics,
    /// All that has bounced.
    Everything,
}

/// A scene's lights, as sources of photons for one view.
pub struct PhotonPlan<'a> {
    pub scene: &'a Scene,
    pub targets: Targets,
    /// For each light.
    pub carried: Vec<Carried>,
    /// If set, photons end where they lose their focus, or after this many bounces.
    pub(super) caustic_depth: Option<u32>,
    pub(super) probes: Probes,
    pub(super) distribution: Option<Distribution1d>,
}

impl<'a> PhotonPlan<'a> {
    /// For photon mapping: as much as photons can carry well.
    pub fn for_all_light(scene: &'a Scene, camera: &Camera) -> Self {
        Self::new(scene, camera, None, |plan, index, light| {
            if light.is_distant() {
                plan.caustics_of(light)
            } else if index >= TRIAL as usize || plan.lights_the_view(light) {
                Carried::Everything
            } else if light.is_delta() || plan.lights_the_targets(light) {
                plan.caustics_of(light)
            } else {
                Carried::Nothing
            }
        })
    }

    /// For path tracing: only the caustics of delta lights, which no path can hit.
    pub fn for_delta_caustics(scene: &'a Scene, camera: &Camera, max_depth: u32) -> Self {
        Self::new(scene, camera, Some(max_depth), |plan, _, light| {
            if light.is_delta() { plan.caustics_of(light) } else { Carried::Nothing }
        })
    }

    fn new(
        scene: &'a Scene,
        camera: &Camera,
        caustic_depth: Option<u32>,
        decide: impl Fn(&Self, usize, &SceneLight) -> Carried,
    ) -> Self {
        let (probes, lights) = (Probes::new(scene, camera), &scene.lights);
        let targets = Targets::new(scene, &probes);
        let plan = Self { scene, targets, carried: Vec::new(), caustic_depth, probes, distribution: None };
        let carried: Vec<_> =
            lights.all.iter().enumerate().map(|(index, light)| decide(&plan, index, light)).collect();
        let weight = |index: usize| lights.probability(index) * f32::from(carried[index] != Carried::Nothing);
        Self { distribution: Distribution1d::new((0..carried.len()).map(weight)), carried, ..plan }
    }

    /// Whether there are any photons to send.
    pub fn has_photons(&self) -> bool {
        self.distribution.is_some()
    }

    /// The share that photons carry of what light number `index` sends from `to_light` and `at` scatters to its viewer.
    #[inline]
    pub fn share(&self, index: usize, at: &Interaction, to_light: Vec3) -> f32 {
        let light = &self.scene.lights.all[index];
        match self.carried[index] {
            Carried::Everything => 1.0,
            Carried::Caustics if self.starts_caustic(light, at, to_light) => match light {
                SceneLight::Environment => environment_share(self.scene.environment().pdf(to_light)),
                _ => 1.0,
            },
            _ => 0.0,
        }
    }

    /// Whether a first bounce at `at` makes a caustic that photons carry. Mostly it must be on a target, but
    /// nothing else could find a point light or the sun in a vast mirror.
    #[inline]
    pub(super) fn starts_caustic(&self, light: &SceneLight, at: &Interaction, direction: Vec3) -> bool {
        (self.targets.contains(at.object) || self.gets_everywhere(light))
            && self.targets.keeps_focus(at, direction)
    }

    pub(super) fn emission(&self) -> Emission<'_> {
        Emission { scene: self.scene, targets: &self.targets }
    }

    fn caustics_of(&self, light: &SceneLight) -> Carried {
        let has_any = !self.targets.spheres.is_empty()
            || self.gets_everywhere(light) && self.scene.objects.may_be_specular;
        if has_any { Carried::Caustics } else { Carried::Nothing }
    }

    /// Whether its photons reach all that it lights, and not only the targets.
    fn gets_everywhere(&self, light: &SceneLight) -> bool {
        if light.is_distant() { self.targets.view.is_some() } else { light.is_delta() }
    }

    /// Whether an eighth of its flux lands nearby, in sight of the eye or of something that the eye sees.
    fn lights_the_view(&self, light: &SceneLight) -> bool {
        let Probes { eye, points, distance } = &self.probes;
        let viewers = [eye].into_iter().chain(points.iter().step_by(points.len() / 8 + 1));
        // Both ends are clear of their surfaces. A ray that stopped short would see a wall's far side from its near one.
        let is_seen = |at: Interaction| {
            (at.origin() - eye).norm() < 4.0 * distance
                && viewers
                    .clone()
                    .any(|&viewer| !self.scene.blocks(&Ray { far: 1.0, ..Ray::between(at.origin(), viewer) }))
        };
        let (mut seen, mut all) = (0.0, 0.0);
        for (power, at) in self.trial(light) {
            (seen, all) = (seen + power * f64::from(at.is_some_and(is_seen)), all + power);
        }
        seen > all / 8.0
    }

    /// Whether enough of its photons hit targets, and with like powers: `(Σ Φ)² / Σ Φ²` is their effective number.
    fn lights_the_targets(&self, light: &SceneLight) -> bool {
        let hits = self.trial(light).filter(|(_, at)| at.is_some_and(|at| self.targets.contains(at.object)));
        let (sum, squares) =
            hits.fold((0.0, 0.0), |(sum, squares), (power, _)| (sum + power, squares + power * power));
        sum * sum > 8.0 * squares
    }

    /// The power and the first hit of some of its photons.
    fn trial(&self, light: &SceneLight) -> impl Iterator<Item = (f64, Option<Interaction>)> {
        (0..TRIAL).filter_map(move |number| {
            let [a, b, c, d] = sobol_burley::sample_4d(number, 0, 0);
            let Emitted { ray, power, .. } = self.emission().sample(light, vec2(c, d), vec2(a, b))?;
            Some((power.max_channel().into(), self.scene.intersect(&ray)))
        })
    }
}
