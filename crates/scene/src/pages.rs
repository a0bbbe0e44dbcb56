//! Huge pages, for large buffers.
//!
//! Linux maps new memory as it is first written, 4 kB at a time unless it is asked. That costs more than the writing. And
//! the rows of a large texture or the leaves of a BVH then lie on so many pages that reads keep missing the TLB.

use std::{mem::MaybeUninit, sync::Arc};

/// Linux's `MADV_HUGEPAGE` and `MADV_COLLAPSE`. The `libc` crate lacks the second for some C libraries.
const WHEN_WRITTEN: i32 = 14;
const AT_ONCE: i32 = 25;

/// Asks for them, for `memory` that is about to be written.
pub fn ask_for_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    advise(memory, WHEN_WRITTEN);
}

/// Asks for `items` to be moved onto them.
pub fn collapse<T>(items: &[T]) {
    advise(items, AT_ONCE);
}

/// Gives that `advice` for the whole huge pages that lie within `memory`.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "`std` has no `madvise`")]
fn advise<T>(memory: &[T], advice: i32) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `memory`, and neither advice changes a byte of it. A refusal does no harm.
        unsafe { libc::madvise(start.add(skipped).cast_mut().cast(), length, advice) };
    }
}

/// Other systems cannot be asked.
#[cfg(not(target_os = "linux"))]
fn advise<T>(_: &[T], _: i32) {}

/// An empty list with room for `count` items, on huge pages.
pub fn with_capacity<T>(count: usize) -> Vec<T> {
    let mut list = Vec::with_capacity(count);
    ask_for_huge_pages(list.spare_capacity_mut());
    list
}

/// So many copies of `item`, on huge pages.
#[allow(unsafe_code)]
pub(crate) fn filled<T: Copy>(item: T, count: usize) -> Arc<[T]> {
    let mut items = Arc::new_uninit_slice(count);
    let memory = Arc::get_mut(&mut items).expect("nothing shares them yet");
    ask_for_huge_pages(memory);
    memory.fill(MaybeUninit::new(item));
    // SAFETY: each has just been written.
    unsafe { items.assume_init() }
}
