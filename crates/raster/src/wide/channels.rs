//! Seeing a struct as a list of floats, so that the pipeline can interpolate and store any type.

use std::fmt::Debug;

use super::rows::{Row, Rows};
use crate::{Color, inline};

/// A value made of `f32`s: the type of a draw's varyings, or of a frame's pixels.
///
/// Numbers, vectors, colours, arrays of floats, tuples of up to four of these and the library's vertices are all
/// `Channels`. As varyings, `u32`, `i32` and `bool` are *flat*: each fragment has the first corner's, exactly.
/// Declare a struct of your own inside [`channels!`](crate::channels!).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as varyings or as a pixel",
    label = "not made of `f32`s, as far as raster knows",
    note = "declare the struct inside `channels! {{ … }}`, or use a tuple of `f32`s, vectors and colours"
)]
pub trait Channels: Copy + Debug + Send + Sync + 'static {
    /// How many floats there are.
    const COUNT: usize = Self::Rows::LEN;

    #[doc(hidden)]
    type Rows: Rows;

    /// What a [`Wide`](crate::Wide) of this type dereferences to: a struct with the same fields, each wide.
    type Fields: OnlyRows;

    /// What a frame of these [resolves](crate::Frame::resolve) to: `Rgba` if it starts with one, and otherwise `Rgb`.
    type Color: Color;

    /// Builds the value from the floats that `next` gives, in order.
    fn from_channels(next: &mut impl FnMut() -> f32) -> Self;

    /// Hands each float to `put`, in the same order.
    fn to_channels(self, put: &mut impl FnMut(f32));

    /// Whether a channel holds the bits of an integer, which is not interpolated: it is the primitive's first corner's.
    #[inline(always)]
    fn is_flat(_channel: usize) -> bool {
        false
    }

    /// The name and length of each innermost field, for the pixel inspector. `name` is the whole value's.
    fn fields(name: &'static str) -> Vec<(&'static str, usize)> {
        (Self::COUNT > 0).then_some((name, Self::COUNT)).into_iter().collect()
    }
}

/// Gives the [`Channels::fields`] of some type.
pub(crate) type Layout = fn() -> Vec<(&'static str, usize)>;

/// A type that is nothing but [`Row`]s.
///
/// # Safety
/// It must have a row's alignment and no padding, and be valid whatever its floats are.
#[allow(unsafe_code)]
pub unsafe trait OnlyRows {}

/// What a fragment shader may return: any [`Channels`]; an `Option` of it, where `None` discards the fragment;
/// a [`Masked`] one; or any of those [with a depth](Self::with_depth).
pub trait Output: Copy {
    /// The type of the value itself.
    type Value: Channels;

    /// No rows; one that holds the sample masks; or that and one of depths.
    #[doc(hidden)]
    type Kept: Rows;

    /// The value, and the samples that take it.
    fn masked(self) -> Masked<Self::Value>;

    /// The depth that the shader gave, if it gave one.
    #[doc(hidden)]
    #[inline(always)]
    fn written_depth(self) -> f32 {
        0.0
    }

    /// This result, to be tested and stored at `depth` instead of at its primitive's own.
    #[inline(always)]
    fn with_depth(self, depth: f32) -> WithDepth<Self::Value> {
        WithDepth { result: self.masked(), depth }
    }
}

/// A shader's result [with a depth](Output::with_depth) of its own, which is held within −1 to 1.
///
/// Such a draw has no early-Z, so all its fragments are shaded. Under MSAA a fragment's samples share the one depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WithDepth<T> {
    result: Masked<T>,
    depth: f32,
}

impl<T: Channels> Output for WithDepth<T> {
    type Value = T;
    type Kept = [Row; 2];

    #[inline(always)]
    fn masked(self) -> Masked<T> {
        self.result
    }

    #[inline(always)]
    fn written_depth(self) -> f32 {
        self.depth
    }
}

/// A shader's result with a *sample mask*, which discards the fragment in only some of its samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Masked<T> {
    /// The result.
    pub value: T,
    /// Under MSAA, bit i keeps sample i. Otherwise a fragment has one sample, and bit 0 keeps it.
    pub samples: u32,
}

impl<T: Channels> Output for T {
    type Value = T;
    type Kept = [Row; 0];

    #[inline(always)]
    fn masked(self) -> Masked<T> {
        Masked { value: self, samples: !0 }
    }
}

impl<T: Channels> Output for Option<T> {
    type Value = T;
    type Kept = [Row; 1];

    #[inline(always)]
    fn masked(self) -> Masked<T> {
        Masked {
            value: self.unwrap_or(assemble(inline!(|_| 0.0))),
            samples: if self.is_some() { !0 } else { 0 },
        }
    }
}

impl<T: Channels> Output for Masked<T> {
    type Value = T;
    type Kept = [Row; 1];

    #[inline(always)]
    fn masked(self) -> Self {
        self
    }
}

/// The value whose channel number `i` is `channel(i)`.
#[inline(always)]
pub(crate) fn assemble<T: Channels>(channel: impl Fn(usize) -> f32) -> T {
    let mut count = 0;
    T::from_channels(&mut inline!(|| {
        count += 1;
        channel(count - 1)
    }))
}

/// Calls `put(i, channel)` for each channel of `value`.
#[inline(always)]
pub(crate) fn scatter<T: Channels>(value: T, mut put: impl FnMut(usize, f32)) {
    let mut count = 0;
    value.to_channels(&mut inline!(|channel| {
        put(count, channel);
        count += 1;
    }));
}
