//! How a scalar operation becomes a wide one.
//!
//! Each operation is a loop over the 64 lanes that [chooses its own instruction set](super::dispatch).

use std::mem::MaybeUninit;

use raster_scene::{Rgb, Rgba, math::*};

use super::{Channels, LANES, Output, Wide, dispatch::dispatch, scatter};
use crate::inline;

/// An argument of a wide operation: a wide value, or a *uniform*, which is the same in every lane.
/// Either may be a reference.
#[diagnostic::on_unimplemented(
    note = "wide values mix with other wide values, and with `f32`s, vectors and colours"
)]
pub trait Operand {
    /// The type of one lane.
    type Scalar: Channels;

    /// The value in one lane.
    fn lane(&self, lane: usize) -> Self::Scalar;
}

impl<T: Channels> Operand for T {
    type Scalar = T;

    #[inline(always)]
    fn lane(&self, _: usize) -> T {
        *self
    }
}

impl<T: Channels> Operand for Wide<T> {
    type Scalar = T;

    #[inline(always)]
    fn lane(&self, lane: usize) -> T {
        self.get(lane)
    }
}

macro_rules! references {
    ($($(<$T:ident>)? &$Type:ty),*) => {$(
        impl$(<$T: Channels>)? Operand for &$Type {
            type Scalar = <$Type as Operand>::Scalar;

            #[inline(always)]
            fn lane(&self, lane: usize) -> Self::Scalar {
                Operand::lane(*self, lane)
            }
        }
    )*};
}
references!(<T> &Wide<T>, &f32, &Vec2, &Vec3, &Vec4, &Rgb, &Rgba);

/// `operation(a, b, lane)` for each lane.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn lanewise<A, B, T: Output>(a: &A, b: &B, operation: impl Fn(&A, &B, usize) -> T) -> Wide<T> {
    dispatch(
        a,
        b,
        inline!(move |a, b| {
            let mut result = MaybeUninit::uninit();
            Wide::write_lanes(&mut result, inline!(|lane| operation(a, b, lane)));
            // SAFETY: `write_lanes` has written every lane of every row.
            unsafe { result.assume_init() }
        }),
    )
}

/// `*a = operation(a, b)` in each lane, with no copy in between.
#[inline(always)]
pub(super) fn assign<T: Channels, B: Operand>(a: &mut Wide<T>, b: &B, operation: impl Fn(T, B::Scalar) -> T) {
    dispatch(
        a,
        b,
        inline!(move |a, b| {
            for lane in 0..LANES {
                let value = operation(a.get(lane), b.lane(lane));
                scatter(value, inline!(|channel, float| a.rows.as_mut()[channel].0[lane] = float));
            }
        }),
    );
}

#[inline(always)]
pub(super) fn unary<A: Channels, T: Output>(a: &Wide<A>, operation: impl Fn(A) -> T) -> Wide<T> {
    lanewise(a, &(), inline!(move |a, (), lane| operation(a.get(lane))))
}

#[inline(always)]
pub(super) fn binary<A: Operand, B: Operand, T: Output>(
    a: &A,
    b: &B,
    operation: impl Fn(A::Scalar, B::Scalar) -> T,
) -> Wide<T> {
    lanewise(a, b, inline!(move |a, b, lane| operation(a.lane(lane), b.lane(lane))))
}

#[inline(always)]
pub(super) fn ternary<A: Operand, B: Operand, C: Operand, T: Output>(
    a: &A,
    (b, c): (&B, &C),
    operation: impl Fn(A::Scalar, B::Scalar, C::Scalar) -> T,
) -> Wide<T> {
    lanewise(
        a,
        &(b, c),
        inline!(move |a, (b, c), lane| operation(a.lane(lane), B::lane(b, lane), C::lane(c, lane))),
    )
}
