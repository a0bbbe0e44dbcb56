//! Wide values, which hold a float, a vector or a colour for each of 64 fragments.
//!
//! ```text
//! 64 colours as Wide<Rgb>:    r r r r … r      Each channel has a row of its own, so
//!                             g g g g … g      the compiler can run 16 turns of a loop
//!                             b b b b … b      over the lanes in one instruction.
//! ```

mod channels;
pub(crate) mod dispatch;
mod fields;
mod functions;
mod integers;
mod masks;
mod operand;
mod operators;
mod rows;
mod texel_cells;
mod texel_windows;
pub(crate) mod texture;
mod tuples;
mod vectors;

use std::{
    mem::MaybeUninit,
    ops::{Deref, DerefMut},
    ptr,
};

pub(crate) use self::channels::{Layout, assemble, scatter};
pub use self::{
    channels::{Channels, Masked, OnlyRows, Output, WithDepth},
    functions::Real,
    operand::Operand,
    rows::{LANES, Row, Rows},
};
use crate::{inline, simd::hints::only_caller, vectorized};

/// One `T` for each of the [`LANES`] fragments in a [`Batch`](crate::Batch), worked on in SIMD.
///
/// It has the operators, the fields and most of the methods of a `T`, and mixes with plain values. In place of
/// `if`, compare and [`select`](Wide::select).
///
/// ```
/// # use raster::prelude::*;
/// let x = Wide::from_fn(|lane| lane as f32);
/// let arrow = Wide::vec3(3.0, x, 0.0) + Vec3::y();
/// let length = arrow.y.lt(10.0).select(arrow.norm(), -1.0);
/// assert_eq!((length.get(3), length.get(20)), (5.0, -1.0));
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Wide<T: Output> {
    pub(crate) rows: <T::Value as Channels>::Rows,
    pub(crate) kept: T::Kept,
}

impl<T: Output> Wide<T> {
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
        Self::fill(unsafe { &mut *ptr::from_mut(self).cast() }, &value);
    }

    /// The loop is vectorised only if `wide` cannot overlap what `value` reads. The compiler knows that of a `&mut`
    /// argument, and the loop's closure passes its captures as arguments as long as there are just these two.
    #[inline(never)]
    fn fill(wide: &mut MaybeUninit<Self>, value: &impl Fn(usize) -> T) {
        vectorized!(|_| {
            let call = only_caller();
            Self::write_lanes(wide, inline!(|lane| call(value, lane)));
        });
    }

    /// Writes `value(lane)` to each lane, and nothing but floats.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn write_lanes(wide: &mut MaybeUninit<Self>, value: impl Fn(usize) -> T) {
        let count = size_of::<Self>() / size_of::<Row>();
        // SAFETY: `Self` is nothing but rows, and each of those nothing but floats.
        let rows: &mut [[MaybeUninit<f32>; LANES]] =
            unsafe { std::slice::from_raw_parts_mut(wide.as_mut_ptr().cast(), count) };
        #[allow(clippy::needless_range_loop, reason = "`lane` counts along each row, not over the rows")]
        for lane in 0..LANES {
            let output = value(lane);
            let (Masked { value, samples }, mut written) = (output.masked(), 0);
            let put = &mut inline!(|channel| {
                rows[written][lane].write(channel);
                written += 1;
            });
            value.to_channels(put);
            if T::Kept::LEN > 0 {
                put(f32::from_bits(samples));
            }
            if T::Kept::LEN > 1 {
                put(output.written_depth());
            }
            assert!(written == count, "`to_channels` gives one float for each channel");
        }
    }

    /// The value in `lane`. A discarded lane holds zeros.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> T::Value {
        assemble(inline!(|i| self.rows.as_ref()[i].0[lane]))
    }

    /// [`Output::with_depth`] for each lane.
    #[inline]
    pub fn with_depth(&self, depth: Wide<f32>) -> Wide<WithDepth<T::Value>> {
        let samples = self.kept.as_ref().first().copied().unwrap_or(Row([f32::from_bits(!0); LANES]));
        Wide { rows: self.rows, kept: [samples, depth.rows[0]] }
    }

    /// Applies a scalar function to each lane. It is the way to use one that has no wide form, and is vectorised on the
    /// same terms as a scalar shader.
    #[inline]
    pub fn map<U: Output>(&self, f: impl Fn(T::Value) -> U) -> Wide<U> {
        Wide::from_fn(inline!(|lane| f(self.get(lane))))
    }
}

impl<T: Channels> Wide<T> {
    /// The same value in every lane.
    #[inline]
    pub fn splat(value: T) -> Self {
        operand::binary(&value, &(), inline!(|value, ()| value))
    }

    /// Adds `term(lane)` to each lane, for a sum over lights or over a filter's taps.
    #[inline]
    pub fn accumulate(&mut self, term: impl Fn(usize) -> T)
    where
        T: std::ops::Add<Output = T>,
    {
        Self::add_to(self, &term);
    }

    /// It has two arguments and no more, for the reason that [`fill`](Self::fill) has.
    #[inline(never)]
    fn add_to(wide: &mut Self, term: &impl Fn(usize) -> T)
    where
        T: std::ops::Add<Output = T>,
    {
        vectorized!(|_| Self::add_lanes(wide, term));
    }

    #[inline(always)]
    fn add_lanes(wide: &mut Self, term: &impl Fn(usize) -> T)
    where
        T: std::ops::Add<Output = T>,
    {
        let call = only_caller();
        for lane in 0..LANES {
            let sum = wide.get(lane) + call(term, lane);
            scatter(sum, inline!(|i, channel| wide.rows.as_mut()[i].0[lane] = channel));
        }
    }

    /// The value in every lane, if all have the same one. Work on it can then be done once.
    ///
    /// ```
    /// # use raster::prelude::*;
    /// assert_eq!(Wide::splat(Vec3::y()).uniform(), Some(Vec3::y()));
    /// assert_eq!(Wide::from_fn(|lane| lane == 40).uniform(), None);
    /// ```
    #[inline]
    pub fn uniform(&self) -> Option<T> {
        let are_uniform = inline!(|rows: &T::Rows, ()| {
            for row in rows.as_ref() {
                if !row.is_uniform() {
                    return false;
                }
            }
            true
        });
        dispatch::dispatch(&self.rows, (), are_uniform).then(|| self.get(0))
    }

    /// The wide value that these rows are.
    ///
    /// # Panics
    /// Unless there is one for each channel.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn of_rows(rows: &[Row]) -> &Self {
        assert!(size_of_val(rows) == size_of::<Self>(), "there is a row for each channel");
        // SAFETY: `Self` is nothing but rows, and as many of them.
        unsafe { &*rows.as_ptr().cast() }
    }

    /// The value in each lane.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = T> {
        (0..LANES).map(|lane| self.get(lane))
    }
}

impl Wide<f32> {
    /// The largest value in any lane, for skipping a stage that no lane needs. NaNs do not count.
    #[inline]
    pub fn largest(&self) -> f32 {
        self.range().1
    }

    /// The smallest value in any lane, and the [`largest`](Self::largest).
    #[inline]
    pub fn range(&self) -> (f32, f32) {
        self.rows[0].range()
    }
}

/// Zero in every lane.
impl<T: Channels> Default for Wide<T> {
    #[inline]
    fn default() -> Self {
        Self::ZERO
    }
}

impl<T: Channels> Deref for Wide<T> {
    type Target = T::Fields;

    #[inline(always)]
    #[allow(unsafe_code)]
    fn deref(&self) -> &T::Fields {
        const { assert!(size_of::<Self>() == size_of::<T::Fields>()) };
        // SAFETY: both types are nothing but rows, and as many of them.
        unsafe { &*ptr::from_ref(self).cast() }
    }
}

impl<T: Channels> DerefMut for Wide<T> {
    #[inline(always)]
    #[allow(unsafe_code)]
    fn deref_mut(&mut self) -> &mut T::Fields {
        const { assert!(size_of::<Self>() == size_of::<T::Fields>()) };
        // SAFETY: as in `deref`.
        unsafe { &mut *ptr::from_mut(self).cast() }
    }
}

impl<T: Channels> std::fmt::Debug for Wide<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
