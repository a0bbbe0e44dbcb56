//! Wide integers, for hashes and IDs, and the conversions that take the place of `as`.

use super::{
    Operand, Wide,
    operand::{binary, unary},
};
use crate::inline;

macro_rules! methods {
    ($($Type:ty: $($name:ident),*;)*) => {$(
        impl Wide<$Type> {$(
            #[doc = concat!("`", stringify!($name), "` in each lane.")]
            #[inline(always)]
            pub fn $name(&self, other: impl Operand<Scalar = $Type>) -> Self {
                binary(self, &other, <$Type>::$name)
            }
        )*}
    )*};
}
methods! {
    u32: wrapping_add, wrapping_sub, wrapping_mul, rotate_left;
    i32: wrapping_add, wrapping_sub, wrapping_mul;
}

macro_rules! conversions {
    ($($From:ty, $name:ident -> $To:ty = $convert:expr;)*) => {$(
        impl Wide<$From> {
            #[doc = concat!("Each lane `as ", stringify!($To), "`.")]
            #[inline(always)]
            pub fn $name(&self) -> Wide<$To> {
                unary(self, inline!($convert))
            }
        }
    )*};
}
conversions! {
    f32, to_i32 -> i32 = |x| truncate(x);
    f32, to_u32 -> u32 = |x| if x >= LIMIT { LIMIT as u32 + truncate(x - LIMIT) as u32 } else { truncate(x).max(0) as u32 };
    i32, to_f32 -> f32 = |i| i as f32;
    i32, to_u32 -> u32 = |i| i as u32;
    u32, to_f32 -> f32 = |i| i as f32;
    u32, to_i32 -> i32 = |i| i as i32;
    bool, to_f32 -> f32 = |is| if is { 1.0 } else { 0.0 };
}

/// 2³¹, the first float that an `i32` cannot hold.
const LIMIT: f32 = 2_147_483_648.0;

/// `x as i32`, which the compiler would work out one lane at a time.
#[inline(always)]
#[allow(unsafe_code)]
fn truncate(x: f32) -> i32 {
    let fits = x.abs() < LIMIT;
    // SAFETY: the value is either 0, or a number that fits.
    let exact: i32 = unsafe { (if fits { x } else { 0.0 }).to_int_unchecked() };
    let beyond = if x > 0.0 { i32::MAX } else { i32::MIN };
    if fits | x.is_nan() { exact } else { beyond }
}

impl Wide<f32> {
    /// The bits of each lane, as a seed for a hash.
    #[inline(always)]
    pub fn to_bits(&self) -> Wide<u32> {
        Wide { rows: self.rows, kept: [] }
    }
}
