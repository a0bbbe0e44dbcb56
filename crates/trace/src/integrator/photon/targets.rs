//! The objects that cast caustics, at which photons and paths are aimed.

use arrayvec::ArrayVec;
use raster_scene::{brdf::Brdf, math::*};

use super::probes::{Probes, median};
use crate::{Interaction, Scene, Sphere};

/// With more targets than this, photons are aimed at them all as one.
const MOST: usize = 12;

pub type PerTarget<T> = ArrayVec<T, MOST>;

/// Where a BRDF is above this, it is the peak of a highlight. A white diffuse surface has 1/π.
const PEAK: f32 = 1.0;

/// The mirrors, glass and polished objects, but for those so large that photons would be spread too thinly.
pub struct Targets {
    /// For each object.
    is_target: Vec<bool>,
    pub has_polished: bool,
    /// The AABB of them all.
    pub bounds: Bounds,
    /// Their bounding spheres.
    pub(super) spheres: PerTarget<Sphere>,
    /// Round half of what the camera sees, if some mirror or glass is far larger than that, as the sea is.
    pub(super) view: Option<Sphere>,
}

impl Targets {
    pub(super) fn new(scene: &Scene, probes: &Probes) -> Self {
        let materials = &scene.objects.materials;
        let (mut is_target, mut has_polished, mut each) = (vec![false; materials.len()], false, Vec::new());
        for &(object, bounds) in &scene.objects.caustic_casters {
            // Paths can find the light that a polished surface reflects, so photons give up on it sooner.
            let is_polished = !materials[object].is_specular();
            let largest = if is_polished && !materials[object].transmits() { 3.0 } else { 100.0 };
            if bounds.size().norm() < probes.distance * largest {
                (is_target[object], has_polished) = (true, has_polished || is_polished);
                each.push(bounds);
            }
        }
        let bounds = each.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let aabbs = if each.len() > MOST { vec![bounds] } else { each };
        let spheres = aabbs.iter().map(bounding_sphere).collect();
        let is_vast = |&(object, bounds): &(usize, Bounds)| {
            (materials[object].is_specular() || materials[object].transmits())
                && bounds.size().norm() > 4.0 * probes.distance
        };
        let view =
            scene.objects.caustic_casters.iter().any(is_vast).then(|| middle_of(&probes.points)).flatten();
        Self { is_target, has_polished, bounds, spheres, view }
    }

    #[inline]
    pub fn contains(&self, object: usize) -> bool {
        self.is_target[object]
    }

    /// Whether light that turns at `at`, between its viewer and `direction`, can still form a caustic: the surface is
    /// specular or glass, or that is the peak of a target's highlight. Photons and the eye's paths divide their work by this.
    #[inline]
    pub fn keeps_focus(&self, at: &Interaction, direction: Vec3) -> bool {
        let is_peak = || {
            let basis = at.basis();
            at.bsdf.evaluate(basis.to_local(at.to_viewer), basis.to_local(direction)).max_channel() > PEAK
        };
        at.bsdf.is_specular()
            || at.is_transmitted(direction)
            || self.contains(at.object) && at.is_on_near_side(direction) && is_peak()
    }
}

/// A sphere that holds half of the `points`, and takes no notice of the farthest.
fn middle_of(points: &[Vec3]) -> Option<Sphere> {
    let middle = |value: &dyn Fn(&Vec3) -> f32| median(points.iter().map(value).collect());
    let center = vec3(middle(&|point| point.x)?, middle(&|point| point.y)?, middle(&|point| point.z)?);
    Some(Sphere::new(center, middle(&|point| (point - center).norm())?)).filter(|sphere| sphere.radius > 0.0)
}

pub(super) fn bounding_sphere(bounds: &Bounds) -> Sphere {
    Sphere::new(bounds.center(), 0.5 * bounds.size().norm())
}
