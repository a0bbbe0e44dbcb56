//! Tuples as varyings and as pixels, for when a struct in `channels!` is too much ceremony.

#![allow(unsafe_code, reason = "both structs here are `repr(C)`, and made of rows alone")]

use super::{Channels, OnlyRows, Row, Rows, Wide};
use crate::channels;

/// Two arrays end to end. Generic code cannot name the array that is as long as both.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Joined<A, B>(A, B);

impl<A: Rows, B: Rows> Rows for Joined<A, B> {
    const LEN: usize = A::LEN + B::LEN;
    const ZERO: Self = Self(A::ZERO, B::ZERO);

    type Quarter = JoinedQuarters<A, B>;
    const ZERO_QUARTER: Self::Quarter = JoinedQuarters(A::ZERO_QUARTER, B::ZERO_QUARTER);
}

impl<A: Rows, B: Rows> AsRef<[Row]> for Joined<A, B> {
    #[inline(always)]
    fn as_ref(&self) -> &[Row] {
        // SAFETY: only arrays of rows and this struct are `Rows`, so it is `LEN` rows with no padding.
        unsafe { std::slice::from_raw_parts(std::ptr::from_ref(self).cast(), Self::LEN) }
    }
}

impl<A: Rows, B: Rows> AsMut<[Row]> for Joined<A, B> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [Row] {
        // SAFETY: as in `as_ref`.
        unsafe { std::slice::from_raw_parts_mut(std::ptr::from_mut(self).cast(), Self::LEN) }
    }
}

#[repr(C)]
pub struct JoinedQuarters<A: Rows, B: Rows>(A::Quarter, B::Quarter);

impl<A: Rows, B: Rows> AsMut<[[f32; 16]]> for JoinedQuarters<A, B> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [[f32; 16]] {
        // SAFETY: as for the rows that these are quarters of.
        unsafe { std::slice::from_raw_parts_mut(std::ptr::from_mut(self).cast(), A::LEN + B::LEN) }
    }
}

macro_rules! tuples {
    ($($Fields:ident($($T:ident $i:tt),*): $Rows:ty;)*) => {$(
        #[repr(C)]
        pub struct $Fields<$($T: Channels),*>($(pub Wide<$T>),*);
        unsafe impl<$($T: Channels),*> OnlyRows for $Fields<$($T),*> {}

        impl<$($T: Channels),*> Channels for ($($T,)*) {
            type Rows = $Rows;
            type Fields = $Fields<$($T),*>;
            type Color = A::Color;

            #[inline(always)]
            fn from_channels(next: &mut impl FnMut() -> f32) -> Self {
                ($($T::from_channels(next),)*)
            }

            #[inline(always)]
            fn to_channels(self, put: &mut impl FnMut(f32)) {
                $(self.$i.to_channels(put);)*
            }

            #[inline(always)]
            fn is_flat(channel: usize) -> bool {
                channels!(is_flat channel in $($T),*)
            }

            fn fields(_: &'static str) -> Vec<(&'static str, usize)> {
                [$($T::fields(stringify!($i))),*].concat()
            }
        }

        impl<$($T: Channels),*> From<($(Wide<$T>,)*)> for Wide<($($T,)*)> {
            #[inline]
            fn from(parts: ($(Wide<$T>,)*)) -> Self {
                let mut whole = Self::ZERO;
                $(whole.$i = parts.$i;)*
                whole
            }
        }
    )*};
}
tuples! {
    Pair(A 0, B 1): Joined<A::Rows, B::Rows>;
    Triple(A 0, B 1, C 2): Joined<A::Rows, Joined<B::Rows, C::Rows>>;
    Quadruple(A 0, B 1, C 2, D 3): Joined<Joined<A::Rows, B::Rows>, Joined<C::Rows, D::Rows>>;
}
