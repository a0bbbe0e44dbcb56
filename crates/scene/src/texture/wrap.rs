//! What a texture shows outside the unit square.

use crate::{fast::ROUNDER, math::*};

/// What lies beyond a texture's edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// The nearest edge texel.
    Clamp,
    /// The texture again, with every second copy mirrored.
    Mirror,
}

/// A [`Wrap`] as numbers in one formula, since a `match` would keep a shading loop from being vectorised.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Wrapping {
    /// The middle of the stretch that a coordinate is brought into.
    middle: f32,
    /// Adding this and taking it away again rounds to whole periods of the pattern, as in [`crate::fast::round`].
    rounder: f32,
    /// The bits of those whole periods that are taken off the coordinate: all or none.
    period_bits: u32,
    /// The bits of the result that are kept. Dropping the sign mirrors it.
    kept_bits: u32,
    /// How near an edge filtering may go, in texels. Past the last centre it blends in the opposite edge.
    pub margin: f32,
}

impl Wrapping {
    pub const REPEAT: Self =
        Self { middle: 0.5, rounder: ROUNDER, period_bits: !0, kept_bits: !0, margin: 0.0 };

    pub fn new(wrap: Wrap) -> Self {
        let bounded = Self { margin: 0.5, ..Self::REPEAT };
        match wrap {
            Wrap::Repeat => Self::REPEAT,
            Wrap::Clamp => Self { period_bits: 0, ..bounded },
            Wrap::Mirror => Self { middle: 0.0, rounder: 2.0 * ROUNDER, kept_bits: !0 >> 1, ..bounded },
        }
    }

    #[inline(always)]
    fn apply(&self, t: f32) -> f32 {
        let periods = t - self.middle + self.rounder - self.rounder;
        let wrapped = t - f32::from_bits(periods.to_bits() & self.period_bits);
        f32::from_bits(wrapped.to_bits() & self.kept_bits)
    }
}

/// Brings u and v into `0..=1`, unless they are to be clamped.
#[inline(always)]
pub(super) fn wrap(uv: Vec2, [along_u, along_v]: &[Wrapping; 2]) -> Vec2 {
    vec2(along_u.apply(uv.x), along_v.apply(uv.y))
}
