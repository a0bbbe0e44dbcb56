//! The loop that turns a scalar closure into SIMD.
//!
//! ```text
//! 64 colours as Lanes<Rgb>:   r r r r … r      Each channel has a row of its own, so
//!                             g g g g … g      the compiler can run 16 turns of a loop
//!                             b b b b … b      over the lanes in one instruction.
//! ```

use std::{convert::identity, mem::MaybeUninit};

use fearless_simd::{f32x16, prelude::*};

use crate::{
    channels::{Channels, assemble, scatter},
    inline,
    simd::{only_caller, vectorized},
};

/// How many fragments are shaded together.
pub const LANES: usize = 64;

/// One float for each lane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Row(pub(crate) [f32; LANES]);

impl Row {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);

    /// The [`range`] of its values.
    #[inline]
    pub(crate) fn range(&self) -> (f32, f32) {
        range(self.0.as_chunks().0)
    }

    /// One of the row's four runs of 16 lanes.
    #[inline(always)]
    pub(crate) fn quarter(&self, i: usize) -> &[f32; 16] {
        &self.0.as_chunks().0[i % 4]
    }

    #[inline(always)]
    pub(crate) fn quarter_mut(&mut self, i: usize) -> &mut [f32; 16] {
        &mut self.0.as_chunks_mut().0[i % 4]
    }
}

/// The smallest of some values and the largest. NaNs do not count.
pub(crate) fn range(values: &[[f32; 16]]) -> (f32, f32) {
    vectorized!(simd => {
        let (mut least, mut most) = (f32x16::splat(simd, f32::INFINITY), f32x16::splat(simd, f32::NEG_INFINITY));
        for values in values {
            let values = f32x16::load_array_ref(simd, values);
            (least, most) = (values.simd_lt(least).select(values, least), values.simd_gt(most).select(values, most));
        }
        (least.reduce_min(), most.reduce_max())
    })
}

/// An array of rows, whose length generic code cannot name.
pub trait Rows: AsRef<[Row]> + AsMut<[Row]> + Copy + Send + Sync {
    const LEN: usize;
    const ZERO: Self;

    /// As many rows, a quarter as long.
    type Quarter: AsMut<[[f32; 16]]>;
    const ZERO_QUARTER: Self::Quarter;
}

impl<const N: usize> Rows for [Row; N] {
    const LEN: usize = N;
    const ZERO: Self = [Row::ZERO; N];

    type Quarter = [[f32; 16]; N];
    const ZERO_QUARTER: Self::Quarter = [[0.0; 16]; N];
}

/// What a fragment shader may return: any [`Channels`], or an `Option` of it, where `None` discards
/// the fragment.
pub trait Output: Copy {
    /// The type without its `Option`.
    type Value: Channels;

    /// No rows, or one that says which lanes are kept.
    #[doc(hidden)]
    type Kept: Rows;

    /// The value, unless it is discarded.
    fn kept(self) -> Option<Self::Value>;
}

impl<T: Channels> Output for T {
    type Value = T;
    type Kept = [Row; 0];

    #[inline(always)]
    fn kept(self) -> Option<T> {
        Some(self)
    }
}

impl<T: Channels> Output for Option<T> {
    type Value = T;
    type Kept = [Row; 1];

    #[inline(always)]
    fn kept(self) -> Self {
        self
    }
}

/// One `T` for each of the [`LANES`] fragments in a [`Batch`](crate::Batch).
///
/// It carries results from one stage of a shader to the next.
///
/// ```
/// # use raster::Lanes;
/// let numbers = Lanes::from_fn(|lane| lane as f32);
/// assert_eq!(numbers.map(|x| x * x).get(7), 49.0);
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Lanes<T: Output> {
    pub(crate) rows: <T::Value as Channels>::Rows,
    pub(crate) kept: T::Kept,
}

impl<T: Output> Lanes<T> {
    pub(crate) const ZERO: Self = Self { rows: Rows::ZERO, kept: Rows::ZERO };

    /// Computes `value(lane)` for each lane, in the loop that the compiler vectorises.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn from_fn(value: impl Fn(usize) -> T) -> Self {
        // Zeroing the lanes first and copying them out afterwards would add a tenth to a short shader's time.
        let mut lanes = MaybeUninit::uninit();
        Self::fill(&mut lanes, &value);
        // SAFETY: `fill` has written every lane of every row.
        unsafe { lanes.assume_init() }
    }

    /// [`from_fn`](Self::from_fn), in place.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn set(&mut self, value: impl Fn(usize) -> T) {
        // SAFETY: `fill` only ever writes floats.
        Self::fill(unsafe { &mut *std::ptr::from_mut(self).cast() }, &value);
    }

    /// The loop is vectorised only if `lanes` cannot overlap what `value` reads. The compiler knows that of a `&mut`
    /// argument, and the loop's closure passes its captures as arguments as long as there are just these two.
    #[inline(never)]
    #[allow(unsafe_code)]
    fn fill(lanes: &mut MaybeUninit<Self>, value: &impl Fn(usize) -> T) {
        vectorized!(_ => {
            let (count, call) = (size_of::<Self>() / size_of::<Row>(), only_caller());
            // SAFETY: `Self` is nothing but rows, and each of those nothing but floats.
            let rows: &mut [[MaybeUninit<f32>; LANES]] =
                unsafe { std::slice::from_raw_parts_mut(lanes.as_mut_ptr().cast(), count) };
            let mut last = [0.0; 3];
            #[allow(clippy::needless_range_loop, reason = "`lane` counts along each row, not over the rows")]
            for lane in 0..LANES {
                let (kept, mut written) = (call(value, lane).kept(), 0);
                let put = &mut identity(inline!(|channel| {
                    rows[written][lane].write(channel);
                    last[written % 3] = channel;
                    written += 1;
                }));
                kept.unwrap_or(assemble(inline!(|_| 0.0))).to_channels(put);
                if T::Kept::LEN > 0 {
                    put(f32::from(u8::from(kept.is_some())));
                }
                assert!(written == count, "`to_channels` gives one float for each channel");
            }
            if count == 3 {
                // If the loop could not be vectorised, wanting one colour as a vector of four leads the compiler to work
                // on the three channels at once instead. If it could, this costs next to nothing.
                let [r, g, b] = last;
                std::hint::black_box(&[r, g, b, r]);
            }
        });
    }

    /// The value in `lane`. A discarded lane holds zeros.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> T::Value {
        assemble(inline!(|i| self.rows.as_ref()[i].0[lane]))
    }

    /// Applies `f` to the value in each lane; see [`from_fn`](Self::from_fn).
    #[inline]
    pub fn map<U: Output>(&self, f: impl Fn(T::Value) -> U) -> Lanes<U> {
        Lanes::from_fn(inline!(|lane| f(self.get(lane))))
    }
}

impl<T: Channels> Lanes<T> {
    /// The same value in every lane.
    #[inline]
    pub fn splat(value: T) -> Self {
        let mut lanes = Self::ZERO;
        scatter(value, |i, channel| lanes.rows.as_mut()[i] = Row([channel; LANES]));
        lanes
    }

    /// Adds `term(lane)` to each lane, for a sum over lights or over a filter's taps.
    #[inline]
    pub fn accumulate(&mut self, term: impl Fn(usize) -> T)
    where
        T: std::ops::Add<Output = T>,
    {
        *self = Self::from_fn(inline!(|lane| self.get(lane) + term(lane)));
    }

    /// The value in each lane.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = T> {
        (0..LANES).map(|lane| self.get(lane))
    }
}

impl Lanes<f32> {
    /// The largest value in any lane, for skipping a stage that no lane needs. NaNs do not count.
    #[inline]
    pub fn largest(&self) -> f32 {
        self.rows[0].range().1
    }
}

impl<T: Channels> std::fmt::Debug for Lanes<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
