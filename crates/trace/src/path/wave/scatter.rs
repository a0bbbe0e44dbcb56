//! Choosing where each path goes next. A loop is vectorised only if all its paths have the same kind of
//! BRDF, so each kind gets a loop of its own.

use raster_scene::{Rgb, brdf::*, math::*};

use super::{Round, Wave};
use crate::{
    Bsdf, Interaction, LightSample,
    batch::{BATCH, LANES, Rays, Triples, padded, vectorized},
    path::bounce::{Bounce, Step, roulette},
};

/// What becomes of a path that is not at a Lambertian surface. It is kept aside until the loop over all the
/// paths has run.
pub(super) struct Outcome {
    path: usize,
    direct: Rgb,
    step: Step,
}

/// One vector of paths that have the same kind of BRDF.
struct Alike<B> {
    paths: [u32; LANES],
    brdfs: [B; LANES],
    count: usize,
}

/// Their outcomes, with one array for each number.
struct Steps {
    direct: Triples<Rgb, LANES>,
    direction: Triples<Vec3, LANES>,
    weight: Triples<Rgb, LANES>,
    pdf: [f32; LANES],
}

impl Steps {
    const NONE: Self =
        Self { direct: Triples::ZERO, direction: Triples::ZERO, weight: Triples::ZERO, pdf: [0.0; LANES] };

    #[inline(always)]
    fn set(&mut self, lane: usize, direct: Rgb, step: &Step) {
        self.direct.set(lane, direct);
        self.direction.set(lane, step.direction);
        self.weight.set(lane, step.weight);
        self.pdf[lane] = step.pdf;
    }

    #[inline]
    fn outcome(&self, lane: usize, path: usize) -> Outcome {
        let (direction, weight) = (self.direction.get(lane), self.weight.get(lane));
        Outcome { path, direct: self.direct.get(lane), step: Step { direction, weight, pdf: self.pdf[lane] } }
    }
}

impl Wave {
    /// Weighs each path's lamp by its BRDF, and gives it its next ray.
    pub(super) fn scatter(&mut self, round: &Round) {
        let glossy = std::mem::take(&mut self.glossy);
        macro_rules! bounce_each {
            ($($kind:ident),*) => {$(
                self.bounce_glossy(round, glossy.iter().filter_map(|&(path, ref bsdf)| {
                    if let Bsdf::$kind(brdf) = *bsdf { Some((path, brdf)) } else { None }
                }));
            )*};
        }
        bounce_each!(Phong, BlinnPhong, Ggx, Beckmann, Ward, Pbr);
        vectorized!(_ => self.bounce_lambertian(round));
        let outcomes = std::mem::take(&mut self.outcomes);
        outcomes.iter().for_each(|Outcome { path, direct, step }| self.store(*path, *direct, step, round));
        (self.glossy, self.outcomes) = (glossy, outcomes);
    }

    /// Sends path `i` on from a mirror or glass.
    pub(super) fn bounce_smooth(&mut self, i: usize, at: &Interaction, round: &Round) {
        let Some(next) = at.scatter(round.for_step.flipped(self.key[i])) else { return };
        self.origin.set(i, next.ray.origin);
        self.set_cone(i, at.cone_of(&next));
        self.compression[i] /= next.eta * next.eta;
        let weight = self.throughput.get(i) * next.weight;
        let step = Step { direction: next.ray.direction, weight, pdf: f32::INFINITY };
        self.outcomes.push(Outcome { path: i, direct: Rgb::BLACK, step });
    }

    /// Bounces these `paths`, a vector at a time.
    fn bounce_glossy<B: Brdf>(&mut self, round: &Round, paths: impl Iterator<Item = (usize, B)>) {
        let mut paths = paths.peekable();
        while let Some(&(_, first)) = paths.peek() {
            let mut alike = Alike { paths: [0; LANES], brdfs: [first; LANES], count: 0 };
            for (lane, (path, brdf)) in paths.by_ref().take(LANES).enumerate() {
                (alike.paths[lane], alike.brdfs[lane], alike.count) = (path as u32, brdf, lane + 1);
            }
            let steps = self.bounce_alike(&alike, round);
            self.outcomes
                .extend((0..alike.count).map(|lane| steps.outcome(lane, alike.paths[lane] as usize)));
        }
    }

    #[inline(never)]
    fn bounce_alike<B: Brdf>(&self, alike: &Alike<B>, round: &Round) -> Steps {
        vectorized!(_ => {
        // The loop writes only to a local, so the compiler can see that its turns are independent.
        let (mut steps, round) = (Steps::NONE, *round);
        for lane in 0..LANES {
            let i = alike.paths[lane].min(BATCH as u32 - 1) as usize;
            let (normal, tangent) = (self.shading_normal.get(i), self.tangent.get(i));
            let basis = Basis { tangent, bitangent: normal.cross(&tangent), normal };
            let wo = basis.to_local(-self.rays.direction.get(i));
            let (light, step) = self.bounce(i, alike.brdfs[lane], basis, wo, &round);
steps.set(lane, light, &step);
} steps })
    }

    /// Bounces every path as if off a Lambertian surface. Most surfaces are, so nothing need be picked out.
    #[inline(always)]
    fn bounce_lambertian(&mut self, round: &Round) {
        for i in 0..padded(self.count) {
            let (brdf, basis) = (Lambert::new(self.albedo.get(i)), Basis::new(self.shading_normal.get(i)));
            let (direct, step) = self.bounce(i, brdf, basis, Vec3::z(), round);
            self.store(i, direct, &step, round);
        }
    }

    /// The direct light that path `i` brings to its pixel, and its next step with the throughput so far.
    #[inline(always)]
    fn bounce(&self, i: usize, brdf: impl Brdf, basis: Basis, wo: Vec3, round: &Round) -> (Rgb, Step) {
        let at = Bounce { brdf, origin: self.origin.get(i), normal: self.normal.get(i), basis, wo };
        let lamp = LightSample {
            to_light: self.shadows.direction.get(i),
            distance: self.shadows.far[i],
            weight: self.lamp_light.get(i),
            pdf: self.lamp_pdf[i],
        };
        let (throughput, step) =
            (self.throughput.get(i), at.step(&round.lens, round.for_step.flipped(self.key[i])));
        (
            throughput * at.direct_light(&lamp) * self.compression[i],
            Step { weight: throughput * step.weight, ..step },
        )
    }

    #[inline(always)]
    fn store(&mut self, i: usize, direct: Rgb, step: &Step, round: &Round) {
        let origin = self.origin.get(i);
        self.lamp_light.set(i, direct);
        self.shadows.origin.set(i, origin);
        self.shadows.target[i] = Rays::NOTHING;
        self.rays.set(i, origin, step.direction, f32::INFINITY);
        self.throughput.set(i, roulette(step.weight, round.depth, round.for_roulette.flipped(self.key[i]).x));
        self.pdf[i] = step.pdf;
    }
}
