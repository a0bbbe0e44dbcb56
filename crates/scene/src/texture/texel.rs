//! The ways in which a texture can store its values.

use std::ops::{Add, Mul, Sub};

use crate::{Encoding, Rgb, Rgba};

/// One stored element of a [`Texture`](super::Texture).
pub trait Texel: Copy + Send + Sync + 'static {
    /// What a lookup returns, and what filters average.
    type Value: Copy
        + Default
        + Add<Output = Self::Value>
        + Sub<Output = Self::Value>
        + Mul<f32, Output = Self::Value>;

    /// The value that this texel stands for.
    fn value(self) -> Self::Value;

    /// The texel nearest to `value`.
    fn from_value(value: Self::Value) -> Self;
}

/// A colour in four bytes, `0xAARRGGBB`, which lookups decode from sRGB to linear light. Alpha is linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Srgb8(pub u32);

/// Data in four bytes, `0xAARRGGBB`, each standing for `byte / 255`: normals, heights, roughness,
/// and the course's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Linear8(pub u32);

macro_rules! byte_texel {
    ($Texel:ty, $encoding:expr) => {
        impl Texel for $Texel {
            type Value = Rgba;

            #[inline(always)]
            fn value(self) -> Rgba {
                $encoding.unpack(self.0).with_alpha(Encoding::Linear.decode((self.0 >> 24) as u8))
            }

            #[inline(always)]
            fn from_value(color: Rgba) -> Self {
                Self(u32::from(Encoding::Linear.encode(color.alpha)) << 24 | $encoding.pack(color.rgb))
            }
        }

        impl From<[u8; 4]> for $Texel {
            /// From red, green, blue and alpha.
            #[inline]
            fn from([r, g, b, a]: [u8; 4]) -> Self {
                Self(u32::from_be_bytes([a, r, g, b]))
            }
        }
    };
}
byte_texel!(Srgb8, Encoding::Srgb);
byte_texel!(Linear8, Encoding::Linear);

macro_rules! float_texels {
    ($($Texel:ty),*) => {$(
        impl Texel for $Texel {
            type Value = Self;

            #[inline(always)]
            fn value(self) -> Self {
                self
            }

            #[inline(always)]
            fn from_value(value: Self) -> Self {
                value
            }
        }
    )*};
}
float_texels!(f32, crate::math::Vec2, crate::math::Vec3, Rgb, Rgba);
