//! Exposure and tone mapping: fitting unbounded light into what a screen can show.

use raster::{LANES, Wide, prelude::*};
use rayon::prelude::*;

/// The neutral curve changes nothing below this.
const KNEE: f32 = 0.76;

/// A curve from scene light to display light between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToneMap {
    /// None: whatever is brighter than white is cut off.
    Clip,
    /// Leaves colours below 0.76 as they are. Brighter ones bend towards 1 and lose their saturation.
    Neutral,
    /// Narkowicz's fit to the ACES film curve, which has more contrast.
    Aces,
}

impl ToneMap {
    /// `light`, brightened by `exposure` stops and put through this curve.
    pub fn apply(self, mut light: Image<Rgb>, exposure: f32) -> Image<Rgb> {
        let tone_mapper = ToneMapper { gain: exposure.exp2(), curve: self };
        light.pixels_mut().par_chunks_mut(LANES).for_each(|pixels| {
            let mapped = tone_mapper.apply(&Wide::from_fn(|i| pixels.get(i).copied().unwrap_or_default()));
            pixels.iter_mut().zip(mapped.iter()).for_each(|(pixel, color)| *pixel = color);
        });
        light
    }
}

/// The last step of shading.
#[derive(Clone, Copy)]
pub(crate) struct ToneMapper {
    pub gain: f32,
    pub curve: ToneMap,
}

impl ToneMapper {
    /// Leaves light as it is.
    pub const IDENTITY: Self = Self { gain: 1.0, curve: ToneMap::Clip };

    pub fn apply(self, light: &Wide<Rgb>) -> Wide<Rgb> {
        let exposed = inline!(|i| light.get(i) * self.gain);
        match self.curve {
            ToneMap::Neutral if lanes!(|i| exposed(i).max_channel() > KNEE).any() => {
                lanes!(|i| neutral(exposed(i)))
            }
            ToneMap::Clip | ToneMap::Neutral => lanes!(|i| exposed(i)),
            ToneMap::Aces => lanes!(|i| aces(exposed(i))),
        }
    }
}

/// The shoulder of Khronos's PBR Neutral curve.
#[inline(always)]
fn neutral(color: Rgb) -> Rgb {
    const HEADROOM: f32 = 1.0 - KNEE;
    let peak = fast::max(color.max_channel(), KNEE);
    let bent = 1.0 - HEADROOM * HEADROOM / (peak - KNEE + HEADROOM);
    (color * (bent / peak)).lerp(Rgb::gray(bent), 1.0 - 1.0 / (0.15 * (peak - bent) + 1.0))
}

#[inline(always)]
fn aces(color: Rgb) -> Rgb {
    let x = color * 0.6;
    x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14)
}
