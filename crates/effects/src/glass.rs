//! The picture that glass shows: the scene without the nearest glass at each sample.
//!
//! Glass further back is blended into it from far to near, as what it reflects plus what it lets straight through.
//! A sample cannot know which glass is its last, so it keeps the colour that it had before each.

use raster::{AlphaMode, Wide, prelude::*};

use crate::{
    lighting::Lighting,
    material::{Item, Shade},
    surface::{Surfaces, View},
    transparency,
};

channels! {
    /// A sample of that picture.
    #[derive(Default)]
    pub(crate) struct BehindGlass {
        /// Being first, it is what the frame resolves.
        behind: Rgb,
        /// With every layer so far.
        whole: Rgb,
        has_glass: bool,
    }
}

channels! {
    /// A fragment of glass, or of any other transparent surface.
    pub(crate) struct Layer { light: Rgb, transmittance: Rgb, is_glass: bool }
}

impl BehindGlass {
    #[inline(always)]
    pub fn opaque(color: Rgb) -> Self {
        Self { behind: color, whole: color, has_glass: false }
    }

    #[inline(always)]
    fn under(self, layer: Layer) -> Self {
        let whole = layer.light + self.whole * layer.transmittance;
        let unchanged = if self.has_glass { self.behind } else { whole };
        let behind = if layer.is_glass { self.whole } else { unchanged };
        Self { behind, whole, has_glass: self.has_glass | layer.is_glass }
    }
}

/// Draws the `items` that can be seen through, with [`shade`].
pub(crate) fn draw_layers<'a>(
    pass: &mut Pass<'a, BehindGlass>,
    items: &'a [Item],
    view: &'a View,
    shade: Shade<'a, Layer>,
) {
    for item in items.iter().filter(|item| item.is_blended() || item.material.transmits()) {
        let under = inline!(|layer, sample: BehindGlass| sample.under(layer));
        let state = transparency::draw_sorted(pass, item, view, shade, under);
        // The near side of a volume stands for all of it.
        if item.material.layers.as_ref().is_some_and(|layers| layers.factors.thickness > 0.0) {
            state.cull(item.backs);
        }
    }
}

/// The fragment shader of those items.
pub(crate) fn shade(lighting: &Lighting, surfaces: &Surfaces) -> Wide<Layer> {
    let (light, transmittance) = lighting.shade_glass(surfaces);
    let opacity = &surfaces.material.opacity;
    let coverage = match surfaces.alpha_mode {
        AlphaMode::Opaque => Wide::splat(1.0),
        AlphaMode::CutOut(cutoff) => opacity.ge(cutoff).select(1.0, 0.0),
        AlphaMode::Blend => opacity.clamp(0.0, 1.0),
    };
    lanes!(|i| {
        let (coverage, transmittance) = (coverage.get(i), transmittance.get(i));
        Layer {
            light: light.get(i) * coverage,
            transmittance: Rgb::WHITE.lerp(transmittance, coverage),
            is_glass: transmittance.max_channel() * coverage > 0.0,
        }
    })
}
