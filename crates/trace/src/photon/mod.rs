//! Photon maps: light followed from its sources, and measured by how thickly it lands.
//!
//! Measuring over a disc blurs, so the disc shrinks from pass to pass, slowly enough that the noise of the
//! mean vanishes too (Hachisuka and Jensen, 2009). One schedule serves all pixels (Knaus and Zwicker, 2011),
//! so nothing but the picture is kept between passes.

mod emit;
mod grid;
mod radius;
mod shoot;

use std::f32::consts::FRAC_1_PI;

use raster_scene::{Camera, Rgb, math::*};
use rayon::prelude::*;

pub(crate) use self::{emit::Sources, grid::Photon};
use self::{grid::Grid, shoot::Landings};
use crate::{
    Bsdf, Interaction, SamplePoint, Scene,
    batch::{BATCH, Rays},
    path::mis,
};

/// The share of its new photons that a disc keeps as it shrinks. Less gives a sharper, noisier picture.
const ALPHA: f32 = 0.7;

/// The most photons that a search reads from one cell: all of a caustic's, and enough of the diffused ones.
const ENOUGH: [usize; 2] = [usize::MAX, 24];

/// The most photons in memory at once.
pub(crate) const MOST_PHOTONS: u32 = 1 << 19;

/// Which light photons carry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Load {
    /// All that has bounced.
    Indirect,
    /// Only what no path from the eye can find: that of a light without size, which has come by way of
    /// mirrors and glass alone, and bounced at most `max_depth` times with its landing.
    SizelessCaustics { max_depth: u32 },
}

/// The photons of one round.
#[derive(Clone, Debug, Default)]
pub(crate) struct PhotonMap {
    /// For caustics and for diffused light. Unless given, they are chosen when the first photons have landed.
    pub radii: Option<[f32; 2]>,
    landings: Vec<Landings>,
    grids: [Grid; 2],
    /// One over the number of photons that were sent.
    share: f32,
}

impl PhotonMap {
    /// Replaces the photons with `count` new ones, on all threads: those of this `round` of the sequence that
    /// `seed` selects. They are to be seen by `camera`, in a picture of this `height`.
    pub fn renew(
        &mut self,
        sources: &Sources,
        count: u32,
        (seed, round): (u64, u32),
        (camera, height): (&Camera, usize),
    ) {
        let (point, sent) = (SamplePoint::new(!seed, round), u64::from(round) * u64::from(count));
        self.share = 1.0 / count as f32;
        self.landings.resize_with((count as usize).div_ceil(BATCH), Landings::default);
        self.landings.par_iter_mut().enumerate().for_each_init(
            || Box::new(Rays::OFF),
            |rays, (batch, landings)| {
                let first = sent + (batch * BATCH) as u64;
                let numbers = first..(sent + u64::from(count)).min(first + BATCH as u64);
                shoot::shoot(sources, &point, numbers, rays, landings);
            },
        );
        let landings = &self.landings;
        let radii =
            self.radii.get_or_insert_with(|| radius::starting(sources.scene, camera, height, landings));
        self.grids.par_iter_mut().enumerate().for_each(|(kind, grid)| {
            grid.fill(landings.iter().map(|batch| &batch[kind][..]), radii[kind], ENOUGH[kind]);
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
            Bsdf::Lambert(matt) if is_flat => {
                let flux = |photon: &Photon, weight: f32| {
                    photon.power * (weight * f32::from((photon.to_light.dot(&normal) > 0.0) & count(photon)))
                };
                grid.estimate(point, flux) * matt.albedo * FRAC_1_PI
            }
            _ => grid.estimate(point, |photon, weight| {
                let (wi, cosine) = (photon.to_light, photon.to_light.dot(&at.shading_normal));
                // How thickly photons land already holds the cosine.
                if weight > 0.0 && cosine > 0.0 && count(photon) {
                    at.reflected(wi) * photon.power * (weight * at.lean(wi) / cosine)
                } else {
                    Rgb::BLACK
                }
            }),
        };
        self.grids.iter().map(from).sum::<Rgb>() * self.share
    }
}

/// The share of a panorama's caustics that photons carry, from a direction that it samples with this `pdf`.
/// Its dim parts send few photons, which would show as specks, so their light is left to the eye's paths.
pub(crate) fn sky_share(pdf: f32) -> f32 {
    mis(pdf, 0.25 * FRAC_1_PI)
}

/// Whether `at` is on the mirrors and glass at which distant lights aim their photons.
pub(crate) fn is_target(scene: &Scene, at: &Interaction) -> bool {
    at.bsdf.is_smooth()
        && scene.materials[at.object].is_smooth()
        && scene.shape(at.object).is_none_or(|shape| shape.bounds().size().sum().is_finite())
}
