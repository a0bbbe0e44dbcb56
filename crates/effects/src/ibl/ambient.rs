//! The light that a scene has from all round.

use std::sync::Arc;

use raster::{Wide, prelude::*};

use super::Environment;

/// Light from infinitely far away in every direction.
#[derive(Clone, Debug)]
pub enum Ambient {
    /// Radiance that changes evenly with height.
    Gradient {
        /// What comes from straight above, +y.
        sky: Rgb,
        /// What comes from straight below.
        ground: Rgb,
    },
    /// Radiance from a picture.
    Environment(Arc<Environment>),
}

impl Ambient {
    /// No ambient light.
    pub const NONE: Self = Self::Gradient { sky: Rgb::BLACK, ground: Rgb::BLACK };

    /// The radiance that 1 stands for in the two lookups below. Their sum is multiplied by it just once.
    #[inline(always)]
    pub(crate) fn scale(&self) -> f32 {
        if let Self::Environment(environment) = self { environment.scale } else { 1.0 }
    }

    /// The radiance of white diffuse surfaces that face along `normals`, over the [`scale`](Self::scale).
    #[inline]
    pub(crate) fn diffuse(&self, normals: &Wide<Vec3>) -> Wide<Rgb> {
        match self {
            Self::Environment(environment) => environment.wide_diffuse(normals),
            // Blurring a gradient only flattens it: by a third under the cosine lobe.
            Self::Gradient { sky, ground } => {
                lanes!(|i| ground.lerp(*sky, 0.5 + normals.y.get(i) * (1.0 / 3.0)))
            }
        }
    }

    /// The mean radiance in GGX lobes of this `roughness` round `directions`, likewise.
    #[inline]
    pub(crate) fn prefiltered(&self, directions: &Wide<Vec3>, roughness: &Wide<f32>) -> Wide<Rgb> {
        match self {
            Self::Environment(environment) => environment.wide_prefiltered(directions, roughness),
            Self::Gradient { sky, ground } => {
                lanes!(
                    |i| ground.lerp(*sky, 0.5 + directions.y.get(i) * (0.5 - roughness.get(i) * (1.0 / 6.0)))
                )
            }
        }
    }
}

/// A soft, slightly blue light from above.
impl Default for Ambient {
    fn default() -> Self {
        Self::Gradient { sky: Rgb::new(0.36, 0.39, 0.45), ground: Rgb::new(0.09, 0.08, 0.07) }
    }
}

impl From<Environment> for Ambient {
    fn from(environment: Environment) -> Self {
        Self::Environment(Arc::new(environment))
    }
}
