//! The ways in which a texture can store its values.

use std::ops::{Add, Mul, Sub};

use super::bilinear::lerp_twice;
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

    /// The bilinear blend of four texels in reading order, `s` of the way across and `t` down.
    #[inline(always)]
    fn blend([a, b, c, d]: [Self; 4], s: f32, t: f32) -> Self::Value {
        lerp_twice([a.value(), b.value(), c.value(), d.value()], s, t)
    }

    /// Whether the texel has an alpha, and that is 1. Filters need not blend alpha where all texels say so.
    #[inline(always)]
    fn is_opaque(self) -> bool {
        false
    }

    /// `value` with an alpha of 1.
    #[inline(always)]
    fn opaque(value: Self::Value) -> Self::Value {
        value
    }
}

/// A colour in four bytes, `0xAARRGGBB`, which lookups decode from sRGB to linear light. Alpha is linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Srgb8(pub u32);

/// Data in four bytes, `0xAARRGGBB`, each standing for `byte / 255`: normals, heights, roughness,
/// and the course's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Linear8(pub u32);

macro_rules! byte_texel {
    ($Texel:ty, $encoding:expr $(, $blend:item)?) => {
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

            #[inline(always)]
            fn is_opaque(self) -> bool {
                self.0 >> 24 == 255
            }

            #[inline(always)]
            fn opaque(color: Rgba) -> Rgba {
                color.rgb.with_alpha(1.0)
            }

            $($blend)?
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
byte_texel!(
    Linear8,
    Encoding::Linear,
    /// Blends the bytes themselves, and so decodes one value instead of four.
    #[inline(always)]
    fn blend([a, b, c, d]: [Self; 4], s: f32, t: f32) -> Rgba {
        lerp_twice([a.bytes(), b.bytes(), c.bytes(), d.bytes()], s, t) * Encoding::Linear.decode(1)
    }
);

impl Linear8 {
    /// Each channel, from 0 to 255.
    #[inline(always)]
    fn bytes(self) -> Rgba {
        let byte = |shift: u32| f32::from((self.0 >> shift) as u8);
        Rgb::new(byte(16), byte(8), byte(0)).with_alpha(byte(24))
    }
}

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
