//! The unchecked reads of the library, and the type that makes them safe.

use std::{mem::MaybeUninit, ops::Deref, sync::Arc};

use crate::simd::hints::clamp_index;

/// A list with at least one element, so that any index can be clamped into it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NonEmpty<L>(L);

/// The lists whose length cannot change behind a shared reference.
pub(crate) trait List: Deref<Target = [Self::Element]> {
    type Element;
}

impl<T> List for Vec<T> {
    type Element = T;
}

impl<T> List for Arc<[T]> {
    type Element = T;
}

impl<L: List> NonEmpty<L> {
    pub fn new(list: L) -> Self {
        assert!(!list.is_empty());
        Self(list)
    }

    /// The element at `index`, or the nearest one if that is out of range.
    ///
    /// A bounds check, even one that cannot fail, is a second way out of a shading loop, which then is not
    /// vectorised and runs four times slower.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn clamped(&self, index: i32) -> L::Element
    where
        L::Element: Copy,
    {
        let index = clamp_index(index, (self.0.len() - 1).min(i32::MAX as usize) as i32);
        // SAFETY: `new` saw that the list is not empty and nothing shortens it, so the clamped index is in range.
        unsafe { *self.0.get_unchecked(index) }
    }

    /// For each of `N` times two indices, the element there and the one after it, or the last two if those are out of
    /// range. They go into `buffer`, which nothing need have filled first.
    ///
    /// # Panics
    /// If there is only one. That does not depend on the indices, so it is checked once.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn clamped_pairs<'a, const N: usize>(
        &self,
        indices: impl Fn(usize) -> [i32; 2],
        buffer: &'a mut MaybeUninit<[[[L::Element; 2]; N]; 2]>,
    ) -> &'a [[[L::Element; 2]; N]; 2]
    where
        L::Element: Copy,
    {
        let last = self.0.len().checked_sub(2).expect("the list holds a pair").min(u32::MAX as usize) as u32;
        let mut firsts = [[0; N]; 2];
        let [uppers, lowers] = &mut firsts;
        for (i, (upper, lower)) in uppers.iter_mut().zip(lowers).enumerate() {
            let [above, below] = indices(i);
            (*upper, *lower) = ((above as u32).min(last), (below as u32).min(last));
        }
        // SAFETY: each pair ends at `last + 2 ≤ len` at the latest.
        unsafe { read_pairs(&self.0, &firsts, buffer) }
    }
}

/// Out of line it is not vectorised, and plain reads are quicker than gathers.
///
/// # Safety
/// `list` must have an element after each of the `firsts`.
#[inline(never)]
#[allow(unsafe_code)]
unsafe fn read_pairs<'a, T: Copy, const N: usize>(
    list: &[T],
    firsts: &[[u32; N]; 2],
    buffer: &'a mut MaybeUninit<[[[T; 2]; N]; 2]>,
) -> &'a [[[T; 2]; N]; 2] {
    let pairs = buffer.as_mut_ptr().cast::<[T; 2]>();
    for (i, &first) in firsts.as_flattened().iter().enumerate() {
        // SAFETY: the caller vouches for the read, and `buffer` holds 2 N pairs.
        unsafe { pairs.add(i).write(*list.as_ptr().add(first as usize).cast()) }
    }
    // SAFETY: the loop has written each of them.
    unsafe { buffer.assume_init_ref() }
}

impl<T> NonEmpty<Vec<T>> {
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0
    }

    pub fn into_vec(self) -> Vec<T> {
        self.0
    }
}

impl<L: List> Deref for NonEmpty<L> {
    type Target = [L::Element];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
