//! What happens to a path at one rough surface: the mathematics of path tracing.
//!
//! A bounce finds light in two ways: by aiming at a lamp, which suits small lamps, and by following the
//! BRDF, which suits shiny surfaces. Multiple importance sampling weighs the two so that all light counts
//! once, and mostly by the way that was likelier to find it.

use std::f32::consts::TAU;

use raster_scene::{
    Rgb,
    brdf::{Basis, Brdf, warp},
    fast,
    math::*,
};

use crate::{LightSample, Scene};

/// A point of a rough surface, as a path arrives at it.
pub(super) struct Bounce<B> {
    pub brdf: B,
    /// Just clear of the surface.
    pub origin: Vec3,
    /// The true normal, on the side that the path came from. No light comes from behind it.
    pub normal: Vec3,
    pub basis: Basis,
    pub wo: Vec3,
}

/// Where a path goes next.
pub(super) struct Step {
    pub direction: Vec3,
    /// BRDF × cosine / probability. Black ends the path.
    pub weight: Rgb,
    /// The BRDF's pdf for the direction, to weigh against a lamp's. Infinite if no lamp was aimed at.
    pub pdf: f32,
}

impl<B: Brdf> Bounce<B> {
    /// The light reflected from one point of one lamp, if nothing is in the way.
    #[inline(always)]
    pub fn direct_light(&self, lamp: &LightSample) -> Rgb {
        let wi = self.basis.to_local(lamp.to_light);
        let share = mis(lamp.pdf, self.brdf.pdf(self.wo, wi));
        self.brdf.reflected(self.wo, wi)
            * lamp.weight
            * if self.normal.dot(&lamp.to_light) > 0.0 { share } else { 0.0 }
    }

    /// Draws the next direction: mostly from the BRDF, and sometimes towards the `lens`.
    #[inline(always)]
    pub fn step(&self, lens: &Lens, u: Vec2) -> Step {
        let cone = lens.seen_from(self.origin, self.normal);
        let (aimed, rest) = warp::choose(u.x, cone.chance);
        let u = vec2(rest, u.y);
        let at_lens = self.basis.to_local(Basis::new(cone.axis).to_world(warp::cap(u, cone.height)));
        let by_brdf = self.brdf.sample(self.wo, u).unwrap_or_default();
        let wi = if aimed { at_lens } else { by_brdf };

        let (direction, pdf) = (self.basis.to_world(wi), self.brdf.pdf(self.wo, wi));
        let in_cone = aimed | (direction.dot(&cone.axis) > 1.0 - cone.height);
        let either =
            (1.0 - cone.chance) * pdf + if in_cone { cone.chance / (TAU * cone.height) } else { 0.0 };
        let scale = if (either > 0.0) & (self.normal.dot(&direction) > 0.0) { 1.0 / either } else { 0.0 };
        Step { direction, weight: self.brdf.reflected(self.wo, wi) * scale, pdf }
    }
}

/// Veach's power heuristic: the share of a sample drawn with pdf `own`, when another way would have
/// drawn it with pdf `other`.
#[inline(always)]
pub(crate) fn mis(own: f32, other: f32) -> f32 {
    let ratio = fast::max(other / own, 0.0);
    1.0 / (1.0 + ratio * ratio)
}

/// Russian roulette: dim paths mostly stop, and the survivors stand in for them. Returns the throughput
/// after it, which is black for a path that stops.
#[inline(always)]
pub(crate) fn roulette(throughput: Rgb, depth: u32, u: f32) -> Rgb {
    // Deep down survival is never certain, so that even between mirrors paths end.
    let survival = fast::min(4.0 * throughput.max_channel(), if depth < 16 { 1.0 } else { 0.95 });
    throughput * if u < survival { 1.0 / survival } else { 0.0 }
}

/// The ball round a scene's mirrors and glass.
///
/// Shadow rays cannot find light that comes by way of those, so caustics are the noisiest part of a
/// picture. Sending more paths that way, each with less weight, calms them and changes no mean.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    center: Vec3,
    radius: f32,
}

/// The directions in which a point sees the lens, and the probability of taking one of them on purpose.
struct Cone {
    axis: Vec3,
    /// One minus the cosine of its half angle.
    height: f32,
    chance: f32,
}

impl Lens {
    pub fn of(scene: &Scene) -> Self {
        // Under an even sky alone there are no caustics to aim for.
        let bounds = scene.smooth_bounds;
        if bounds.is_empty() || scene.emitters.list.is_empty() {
            Self { center: Vec3::zeros(), radius: 0.0 }
        } else {
            Self { center: bounds.center(), radius: 0.5 * bounds.size().max() }
        }
    }

    #[inline(always)]
    fn seen_from(&self, point: Vec3, normal: Vec3) -> Cone {
        let offset = self.center - point;
        let nearness = 1.0 / (offset.dot(&offset) + f32::MIN_POSITIVE).sqrt();
        let (axis, sin) = (offset * nearness, fast::min(self.radius * nearness, 1.0));
        let height = fast::max(sin * sin / (1.0 + (1.0 - sin * sin).sqrt()), 1e-4);
        // The BRDF alone would go there with a probability of about sin² × cos.
        let natural = sin * sin * fast::saturate(axis.dot(&normal) + 0.5 * sin);
        Cone { axis, height, chance: if sin < 1.0 { fast::min(24.0 * natural, 0.35) } else { 0.0 } }
    }
}
