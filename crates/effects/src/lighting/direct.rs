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

    /// Calls `add` with the light that arrives at the `surfaces`, unless none reaches their lit sides.
    pub fn shine(&self, surfaces: &Surfaces, add: &mut impl FnMut(&Wide<Illumination>)) {
        let mut arriving = self.unshadowed(surfaces);
        let is_lit = lanes!(|i| {
            let light = arriving.get(i);
            (light.irradiance.max_channel() > 0.0)
                & (light.to_light.dot(&surfaces.points.normal.get(i)) > 0.0)
        });
        if !is_lit.any() {
            return;
        }
        if let Some(shadow) = self.shadow {
            arriving.irradiance *= shadow.visibility(&surfaces.points, &is_lit);
        }
        add(&arriving);
    }

    /// The light that would arrive if nothing were in the way.
    pub fn unshadowed(&self, surfaces: &Surfaces) -> Wide<Illumination> {
        lanes!(|i| {
            let full = self.lamp.illuminate(surfaces.points.position.get(i));
            // Karis's window, (1 − (d / range)⁴)², takes the inverse-square law smoothly to zero.
            let out = fast::saturate(full.distance * self.inverse_range);
            let window = 1.0 - (out * out) * (out * out);
            Illumination { irradiance: full.irradiance * (window * window), ..full }
        })
    }
}
