//! The light that a scene has from all round.

use std::sync::Arc;

use raster::Rgb;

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
