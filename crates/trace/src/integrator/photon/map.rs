//! The photons of one round, and the density estimate.

use std::f32::consts::FRAC_1_PI;

use raster_scene::{Camera, Rgb, math::*};
use rayon::prelude::*;

use super::{
    grid::{Grid, Photon},
    plan::PhotonPlan,
    radius,
    shoot::{self, Deposits},
};
use crate::{
    Bsdf, Interaction, SamplePoint,
    batch::{BATCH, Rays},
};

/// The share of its new photons that a disc keeps as it shrinks. Less gives a sharper, noisier picture.
const ALPHA: f32 = 0.7;

/// The most photons that a search reads from one cell: all of a caustic's, and enough of the diffused ones.
const ENOUGH: [usize; 2] = [usize::MAX, 24];

/// The most photons in memory at once.
pub const MOST_PHOTONS: u32 = 1 << 19;

/// The photons of one round.
#[derive(Clone, Debug, Default)]
pub struct PhotonMap {
    /// For caustics and for diffused light. Unless given, they are chosen when the first photons have landed.
    pub radii: Option<[f32; 2]>,
    deposits: Vec<Deposits>,
    grids: [Grid; 2],
    /// One over the number of photons that were sent.
    share: f32,
}

impl PhotonMap {
    /// Replaces the photons with `count` new ones, on all threads: those of this `round` of the sequence that
    /// `seed` selects. They are to be seen by `camera`, in a picture of this `height`.
    pub fn renew(
        &mut self,
        plan: &PhotonPlan,
        count: u32,
        (seed, round): (u64, u32),
        (camera, height): (&Camera, usize),
    ) {
        let (point, sent) = (SamplePoint::new(!seed, round), u64::from(round) * u64::from(count));
        self.share = 1.0 / count as f32;
        self.deposits.resize_with((count as usize).div_ceil(BATCH), Deposits::default);
        self.deposits.par_iter_mut().enumerate().for_each_init(Rays::boxed, |rays, (batch, deposits)| {
            let first = sent + (batch * BATCH) as u64;
            let numbers = first..(sent + u64::from(count)).min(first + BATCH as u64);
            shoot::shoot(plan, &point, numbers, rays, deposits);
        });
        let deposits = &self.deposits;
        let radii = self
            .radii
            .get_or_insert_with(|| radius::starting(plan.scene, &plan.probes, camera, height, deposits));
        self.grids.par_iter_mut().enumerate().for_each(|(kind, grid)| {
            grid.fill(deposits.iter().map(|batch| &batch[kind][..]), radii[kind], ENOUGH[kind]);
        });
    }

    /// Narrows the search, now that there have been this many `passes`.
    pub fn shrink(&mut self, passes: u32) {
        let factor = ((passes as f32 + ALPHA) / (passes as f32 + 1.0)).sqrt();
        self.radii.iter_mut().flatten().for_each(|radius| *radius *= factor);
    }

    /// Whether any photon may be near `point`. That is quicker to see than what is there.
    #[inline]
    pub fn may_reach(&self, point: Vec3) -> bool {
        self.grids.iter().any(|grid| grid.may_reach(point))
    }

    /// Those photons round `at` that `count`, as it reflects them: `L = Σ f Φ / area`.
    pub fn reflected(&self, at: &Interaction, count: impl Fn(&Photon) -> bool) -> Rgb {
        let (point, normal) = (at.surface.position, at.facing_normal());
        let is_flat = at.shading_normal.dot(&normal) > 0.9999;
        let from = |grid: &Grid| match at.bsdf {
            Bsdf::Lambert(diffuse) if is_flat => {
                let flux = |photon: &Photon, weight: f32| {
                    photon.power * (weight * f32::from((photon.to_light.dot(&normal) > 0.0) & count(photon)))
                };
                grid.estimate(point, flux) * diffuse.albedo * FRAC_1_PI
            }
            _ => grid.estimate(point, |photon, weight| {
                let (wi, cosine) = (photon.to_light, photon.to_light.dot(&at.shading_normal));
                // The density of the photons already holds the cosine.
                if weight > 0.0 && cosine > 0.0 && at.is_on_near_side(wi) && count(photon) {
                    at.reflected(wi) * photon.power * (weight * at.cosine_ratio(wi) / cosine)
                } else {
                    Rgb::BLACK
                }
            }),
        };
        self.grids.iter().map(from).sum::<Rgb>() * self.share
    }
}
