//! Photon maps: light followed from its sources, and measured by the density of its photons.
//!
//! Measuring over a disc blurs, so the disc shrinks from pass to pass, slowly enough that the noise of the
//! mean vanishes too (Hachisuka and Jensen, 2009). One schedule serves all pixels (Knaus and Zwicker, 2011),
//! so nothing but the picture is kept between passes.

mod emit;
mod grid;
mod map;
mod plan;
mod probes;
mod radius;
mod shoot;
mod targets;

pub use self::{
    map::{MOST_PHOTONS, PhotonMap},
    plan::{Carried, PhotonPlan},
    targets::Targets,
};
