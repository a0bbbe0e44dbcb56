//! The functions of `f32`, for wide floats and for each channel of wide vectors and colours.

use std::f32::consts::{FRAC_PI_2, LN_2};

use raster_scene::{Rgb, Rgba, fast, math::*};

use super::{
    Channels, Operand, Wide, assemble,
    operand::{lanewise, ternary},
    scatter,
};
use crate::inline;

/// A float, a vector or a colour: a type whose channels are all real numbers.
pub trait Real: Channels {}
impl Real for f32 {}
impl Real for Vec2 {}
impl Real for Vec3 {}
impl Real for Vec4 {}
impl Real for Rgb {}
impl Real for Rgba {}

/// Channel `channel` of a vector or colour, or a float itself.
#[inline(always)]
fn channel_of<T: Real, A: Real>(argument: A, channel: usize) -> f32 {
    const {
        assert!(
            A::COUNT == 1 || A::COUNT == T::COUNT,
            "the argument must be a float, or have as many channels"
        )
    };
    let mut channels = [0.0; 4];
    scatter(argument, inline!(|i, value| channels[i] = value));
    channels[channel % A::COUNT]
}

/// Defines `name(&self, arguments)` as `formula` of each channel `x`, and of the arguments' channels.
macro_rules! channelwise {
    ($($(#[$doc:meta])* $name:ident($x:ident $(, $argument:ident)*) = $formula:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(&self $(, $argument: impl Operand<Scalar: Real>)*) -> Self {
            lanewise(self, &($(&$argument,)*), inline!(|wide, ($($argument,)*), lane| {
                assemble(inline!(|channel| {
                    let $x = wide.rows.as_ref()[channel].0[lane];
                    $(let $argument = channel_of::<T, _>(Operand::lane(*$argument, lane), channel);)*
                    $formula
                }))
            }))
        }
    )*};
}

/// These mean what they do for an `f32`. Powers, logarithms and trigonometry are [`fast`]'s, right to about five digits.
/// An argument is uniform or wide, and a float or a value of the same type.
impl<T: Real> Wide<T> {
    channelwise! {
        /// The absolute value.
        abs(x) = x.abs();
        /// 1 or −1, by the sign.
        signum(x) = 1f32.copysign(x);
        /// `x` with the sign of `sign`.
        copysign(x, sign) = x.copysign(sign);
        /// Rounds down.
        floor(x) = x.floor();
        /// Rounds up.
        ceil(x) = x.ceil();
        /// Rounds to the nearest whole number, and halves away from zero.
        round(x) = x.round();
        /// Rounds towards zero.
        trunc(x) = x.trunc();
        /// `x − trunc(x)`, which is negative where `x` is.
        fract(x) = x - x.trunc();
        /// `x − floor(x)`, from 0 to 1: GLSL's `fract`.
        fract_gl(x) = x - x.floor();
        /// What is left after taking away whole `period`s, from 0 to `period`: GLSL's `mod`.
        rem_euclid(x, period) = remainder(x, period.abs(), f64::floor);
        /// The larger of `x` and `limit`. A NaN becomes `limit`.
        max(x, limit) = fast::max(x, limit);
        /// The smaller of `x` and `limit`. A NaN becomes `limit`.
        min(x, limit) = fast::min(x, limit);
        /// Held within `low..=high`. A NaN becomes `low`.
        clamp(x, low, high) = fast::clamp(x, low, high);
        /// Rises smoothly from 0 at `low` to 1 at `high`.
        smoothstep(x, low, high) = fast::smoothstep(0.0, 1.0, (x - low) * (1.0 / (high - low)));
        /// `1 / x`.
        recip(x) = 1.0 / x;
        /// The square root.
        sqrt(x) = x.sqrt();
        /// `x` to the power `exponent`. Results below 2⁻⁶⁴ in size are zero.
        powf(x, exponent) = powf(x, exponent);
        /// eˣ.
        exp(x) = fast::exp(x);
        /// 2ˣ.
        exp2(x) = fast::exp2(x);
        /// The natural logarithm.
        ln(x) = log2(x) * LN_2;
        /// The base-2 logarithm.
        log2(x) = log2(x);
        /// The sine of `x` radians.
        sin(x) = fast::sin(x);
        /// The cosine.
        cos(x) = fast::cos(x);
        /// The tangent.
        tan(x) = fast::sin(x) / fast::cos(x);
        /// The hyperbolic tangent.
        tanh(x) = 1.0 - 2.0 / (fast::exp(2.0 * x) + 1.0);
        /// The angle whose sine is `x`.
        asin(x) = asin(x);
        /// The angle whose cosine is `x`.
        acos(x) = FRAC_PI_2 - asin(x);
        /// The angle whose tangent is `x`.
        atan(x) = fast::atan2(x, 1.0);
        /// The angle of the point (`across`, `self`) from the x axis.
        atan2(y, across) = fast::atan2(y, across);
    }

    /// The sine and the cosine.
    #[inline(always)]
    pub fn sin_cos(&self) -> (Self, Self) {
        (self.sin(), self.cos())
    }

    /// To a whole power. The small ones are a few multiplications.
    #[inline(always)]
    pub fn powi(&self, exponent: i32) -> Self {
        match exponent {
            2 => self.power::<2>(),
            3 => self.power::<3>(),
            4 => self.power::<4>(),
            5 => self.power::<5>(),
            _ => self.powf(exponent as f32),
        }
    }

    #[inline(always)]
    fn power<const N: i32>(&self) -> Self {
        lanewise(
            self,
            &(),
            inline!(|wide, (), lane| assemble(inline!(|i| wide.rows.as_ref()[i].0[lane].powi(N)))),
        )
    }

    /// This value where `t` is 0, and `other` where it is 1: GLSL's `mix`.
    #[inline(always)]
    pub fn lerp(&self, other: impl Operand<Scalar = T>, t: impl Operand<Scalar = f32>) -> Self
    where
        T: std::ops::Add<Output = T> + std::ops::Sub<Output = T> + std::ops::Mul<f32, Output = T>,
    {
        ternary(self, (&other, &t), inline!(|a, b, t| a + (b - a) * t))
    }
}

/// Unlike [`fast::pow`], this gives a negative base its whole powers.
#[inline(always)]
fn powf(base: f32, exponent: f32) -> f32 {
    let is_even = fast::round(0.5 * exponent) == 0.5 * exponent;
    let of_minus_one = if is_even {
        1.0
    } else if fast::round(exponent) == exponent {
        -1.0
    } else {
        f32::NAN
    };
    fast::pow(base.abs(), exponent) * if base < 0.0 { of_minus_one } else { 1.0 }
}

#[inline(always)]
fn asin(x: f32) -> f32 {
    let cosine = ((1.0 - x) * (1.0 + x)).sqrt();
    if cosine.is_nan() { cosine } else { fast::atan2(x, cosine) }
}

#[inline(always)]
fn log2(x: f32) -> f32 {
    let outside = if x == 0.0 { f32::NEG_INFINITY } else { f32::NAN };
    if x > 0.0 { fast::log2(x) } else { outside }
}

/// `x − whole(x / period) · period`. In `f64` that is exact up to 2²⁹ periods, and unlike `%` it is vectorised.
#[inline(always)]
pub(super) fn remainder(x: f32, period: f32, whole: fn(f64) -> f64) -> f32 {
    let (x, period) = (f64::from(x), f64::from(period));
    (x - whole(x / period) * period) as f32
}
