//! How light becomes bytes, and back.

use crate::{Rgb, Rgba, fast};

/// How a value from 0 to 1 is stored in a byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    /// The curve that displays and picture files expect, which spends more of the bytes on the darks.
    #[default]
    Srgb,
    /// `255 · value`, as in the course's assignments.
    Linear,
}

impl Encoding {
    /// The byte for `value`. Values outside `0..=1` saturate, and NaN is 0.
    #[inline(always)]
    pub fn encode(self, value: f32) -> u8 {
        let x = fast::saturate(value);
        let curved = match self {
            Self::Linear => x,
            Self::Srgb if x < 0.003_130_8 => 12.92 * x,
            Self::Srgb => {
                // 1.055 x^(1/2.4) − 0.055 to a hundredth of a byte, as a polynomial in x^(1/4).
                let fit = [-0.064_800_81, 0.197_812_59, 1.117_549_1, -0.329_034_92, 0.078_474_04];
                fast::polynomial(x.sqrt().sqrt(), fit)
            }
        };
        fast::round_to_int(255.0 * curved) as u8
    }

    /// The value that `byte` stands for.
    #[inline(always)]
    pub fn decode(self, byte: u8) -> f32 {
        let x = f32::from(byte) * (1.0 / 255.0);
        match self {
            Self::Linear => x,
            Self::Srgb if x < 0.040_45 => x * (1.0 / 12.92),
            // ((x + 0.055) / 1.055)^2.4 within 0.04%, without a table lookup.
            Self::Srgb => fast::polynomial(
                x,
                [0.000_891_5, 0.033_654_17, 0.510_323_1, 0.699_183, -0.350_826_25, 0.106_774_54],
            ),
        }
    }

    /// The colour as `0x00RRGGBB`.
    #[inline(always)]
    pub fn pack(self, color: Rgb) -> u32 {
        u32::from(self.encode(color.r)) << 16
            | u32::from(self.encode(color.g)) << 8
            | u32::from(self.encode(color.b))
    }

    /// The colour as `0xTTRRGGBB`, where the transparency `TT` is 255 less the alpha, which is always linear.
    #[inline(always)]
    pub fn pack_rgba(self, color: Rgba) -> u32 {
        u32::from(!Self::Linear.encode(color.alpha)) << 24 | self.pack(color.rgb)
    }

    /// The colour that `0x00RRGGBB` stands for.
    ///
    /// ```
    /// # use raster_scene::{Encoding, Rgb};
    /// let orange = Encoding::Srgb.unpack(0xff8000);
    /// assert!((orange.g - 0.216).abs() < 1e-3);
    /// ```
    #[inline(always)]
    pub fn unpack(self, packed: u32) -> Rgb {
        Rgb::new(
            self.decode((packed >> 16) as u8),
            self.decode((packed >> 8) as u8),
            self.decode(packed as u8),
        )
    }
}
