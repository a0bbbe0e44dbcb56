//! Branch-free arithmetic for shaders.
//!
//! `powf`, `exp` and their kin call the C library, one number at a time, and so stop a shading loop from
//! being vectorised. These do not. They use only `+ − × ÷`, square roots and bit operations, so they
//! also give the same bits on every processor.

use std::f32::consts::{FRAC_PI_2, LN_2, LOG2_E, PI, TAU};

/// Adding 1.5 · 2²³ pushes a float's fraction off the end, and leaves its integer part in the low bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

/// The larger of the two, in one instruction. If either is NaN the result is `limit`.
#[inline(always)]
pub fn max(x: f32, limit: f32) -> f32 {
    if x > limit { x } else { limit }
}

/// The smaller of the two, in one instruction. If either is NaN the result is `limit`.
#[inline(always)]
pub fn min(x: f32, limit: f32) -> f32 {
    if x < limit { x } else { limit }
}

/// `x` held within `low..=high`. NaN becomes `low`.
#[inline(always)]
pub fn clamp(x: f32, low: f32, high: f32) -> f32 {
    min(max(x, low), high)
}

/// `x` held within `0..=1`. NaN becomes 0.
#[inline(always)]
pub fn saturate(x: f32) -> f32 {
    clamp(x, 0.0, 1.0)
}

/// The nearest whole number, ties to even, for |x| < 2²².
#[inline(always)]
pub fn round(x: f32) -> f32 {
    (x + ROUNDER) - ROUNDER
}

/// [`round`], as an integer.
#[inline(always)]
pub fn round_to_int(x: f32) -> i32 {
    (x + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

/// The largest whole number that is not above `x`, for |x| < 2²².
#[inline(always)]
pub fn floor(x: f32) -> f32 {
    let nearest = round(x);
    if nearest > x { nearest - 1.0 } else { nearest }
}

/// [`floor`], as an integer.
#[inline(always)]
pub fn floor_to_int(x: f32) -> i32 {
    round_to_int(x).wrapping_sub(i32::from(round(x) > x))
}

/// [`floor_to_int`] of `x` held within `0..=last`, in half the instructions. NaN becomes 0.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn floor_within(x: f32, last: u16) -> i32 {
    // SAFETY: whatever `x` is, the clamped value is a number from 0 to 65,535.
    unsafe { clamp(x, 0.0, f32::from(last)).to_int_unchecked() }
}

/// `x − floor(x)`, for |x| < 2²².
#[inline(always)]
pub fn fract(x: f32) -> f32 {
    x - floor(x)
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
#[inline(always)]
pub fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let t = saturate((x - low) / (high - low));
    t * t * (3.0 - 2.0 * t)
}

/// `c[0] + c[1] x + c[2] x² + …`, by Horner's rule in x² on pairs of terms. The pairs do not wait for
/// each other, which makes it nearly twice as quick as the plain rule.
#[inline(always)]
pub(crate) fn polynomial<const N: usize>(x: f32, c: [f32; N]) -> f32 {
    let pair = |i: usize| if 2 * i + 1 < N { c[2 * i] + c[2 * i + 1] * x } else { c[2 * i] };
    let mut sum = pair((N - 1) / 2);
    for i in (0..(N - 1) / 2).rev() {
        sum = sum * (x * x) + pair(i);
    }
    sum
}

/// The base-2 logarithm of a positive `x`, within 10⁻⁵ of its value. Zero gives −127.
#[inline(always)]
pub fn log2(x: f32) -> f32 {
    // Split x into 2^exponent · (1 + m), with 1 + m between √½ and √2.
    let exponent = (x.to_bits() as i32).wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let m = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32)) - 1.0;
    let fit = [1.442_701_6, -0.721_206_4, 0.479_811_6, -0.366_492_27, 0.318_203_48, -0.206_193_03];
    exponent as f32 + m * polynomial(m, fit)
}

/// 2ˣ, within 10⁻⁵ of its value. Results below 2⁻⁶⁴ are zero, which keeps slow subnormal numbers
/// out of the products that follow.
#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    let held = clamp(x, -64.0, 127.0);
    let whole = f32::from_bits(((round_to_int(held) + 127) << 23) as u32);
    let fit = [1.0, 0.693_124_2, 0.240_240_99, 0.055_906_48, 0.009_582_873];
    if x > -64.0 { whole * polynomial(held - round(held), fit) } else { 0.0 }
}

/// eˣ; see [`exp2`].
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    exp2(x * LOG2_E)
}

/// The natural logarithm; see [`log2`].
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    log2(x) * LN_2
}

/// `base` to the power `exponent`. A negative or NaN base counts as zero, and 0⁰ is 1.
///
/// ```
/// # use raster_scene::fast;
/// assert!((fast::pow(0.99, 150.0) - 0.99f32.powf(150.0)).abs() < 1e-5);
/// ```
#[inline(always)]
pub fn pow(base: f32, exponent: f32) -> f32 {
    let logarithm = if base > 0.0 { log2(base) } else { -1e30 };
    exp2(exponent * logarithm)
}

/// `base` to a whole power, by repeated squaring. If the exponent is a constant this is a handful of
/// multiplications, and far quicker than [`pow`]. Results below 2⁻⁶⁰ in size are zero, as in [`exp2`].
///
/// ```
/// # use raster_scene::fast;
/// assert_eq!(fast::powi(-3.0, 5), -243.0);
/// ```
#[inline(always)]
pub fn powi(base: f32, exponent: u16) -> f32 {
    let base = if base.abs() < exp2(-60.0 / f32::from(exponent)) { 0.0 } else { base };
    let (mut power, mut square) = (1.0, base);
    for bit in 0..u16::BITS {
        power *= if exponent >> bit & 1 == 1 { square } else { 1.0 };
        square *= if exponent >> bit > 1 { square } else { 1.0 };
    }
    power
}

/// The sine of `x` radians, within 10⁻⁵ for |x| < 50.
#[inline(always)]
pub fn sin(x: f32) -> f32 {
    let turns = x * (1.0 / TAU);
    let turns = turns - round(turns);
    // sin(π − a) = sin a folds the angle into ±π/2, where Taylor's series is short.
    let a = min(turns.abs(), 0.5 - turns.abs()).copysign(turns) * TAU;
    a * polynomial(a * a, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0])
}

/// The cosine; see [`sin`].
#[inline(always)]
pub fn cos(x: f32) -> f32 {
    sin(x + FRAC_PI_2)
}

/// The angle of the point `(x, y)` from the x axis, in −π..=π, within 10⁻⁵.
#[inline(always)]
pub fn atan2(y: f32, x: f32) -> f32 {
    let slope = min(x.abs(), y.abs()) / max(max(x.abs(), y.abs()), f32::MIN_POSITIVE);
    let fit = [0.999_977_2, -0.332_622_78, 0.193_540_06, -0.116_425_66, 0.052_646_42, -0.011_718_756];
    let octant = slope * polynomial(slope * slope, fit);
    let quadrant = if y.abs() > x.abs() { FRAC_PI_2 - octant } else { octant };
    (if x < 0.0 { PI - quadrant } else { quadrant }).copysign(y)
}
