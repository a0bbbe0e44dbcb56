//! Direct light: what one of the scene's lights delivers, after its range and its shadow.

use raster::{Illumination, Lamp, Wide, prelude::*};

use crate::{Source, shadow::ShadowMap, surface::Surfaces};

/// A [`Source`], ready for shaders.
pub(crate) struct SceneLight<'a> {
    lamp: Lamp,
    inverse_range: f32,
    shadow: Option<&'a ShadowMap>,
}

impl<'a> SceneLight<'a> {
    pub fn new(source: &Source, shadow: Option<&'a ShadowMap>) -> Self {
        let inverse_range = source.position().map_or(0.0, |_| 1.0 / source.range);
        Self { lamp: source.light.lamp(), inverse_range, shadow }
    }

    /// The light that arrives at the `surfaces`.
    pub fn arriving(&self, surfaces: &Surfaces) -> Wide<Illumination> {
        let mut arriving = lanes!(|i| {
            let full = self.lamp.illuminate(surfaces.points.position.get(i));
            // Karis's window, (1 − (d / range)⁴)², takes the inverse-square law smoothly to zero.
            let out = fast::saturate(full.distance * self.inverse_range);
            let window = 1.0 - (out * out) * (out * out);
            Illumination { irradiance: full.irradiance * (window * window), ..full }
        });
        if let Some(shadow) = self.shadow {
            arriving.irradiance *= shadow.visibility(&surfaces.points);
        }
        arriving
    }
}
