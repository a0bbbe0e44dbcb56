//! The spot light of scene files.

use raster_scene::{Illumination, Rgb, fast, math::*};

/// A point light that shines into a cone with a sharp edge.
///
/// With `c` the cosine to the axis, its intensity inside is scaled by `c / (1 + falloff · (1 − c))`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BeamLight {
    /// Where it is.
    pub position: Vec3,
    /// The cone's axis.
    pub direction: UnitVec3,
    /// The irradiance that it gives at distance 1 on the axis.
    pub intensity: Rgb,
    /// The cosine of the angle from the axis beyond which it is dark.
    pub cos_edge: f32,
    /// From 0 up: how much faster than the cosine it dims towards the edge.
    pub falloff: f32,
}

impl BeamLight {
    /// The light that arrives at `point`.
    #[inline(always)]
    pub fn illuminate(&self, point: Vec3) -> Illumination {
        let full = Illumination::from_point(self.position, self.intensity, point);
        Illumination { irradiance: full.irradiance * self.share(-full.to_light), ..full }
    }

    /// The share of its intensity that goes along the unit `direction`.
    #[inline(always)]
    pub(crate) fn share(&self, direction: Vec3) -> f32 {
        let c = fast::min(self.direction.dot(&direction), 1.0);
        if c > self.cos_edge.max(0.0) { c / (1.0 + self.falloff * (1.0 - c)) } else { 0.0 }
    }
}
