//! Huge pages, for large buffers.
//!
//! Linux maps new memory as it is first written, 4 kB at a time unless it is asked. That costs more than the writing. And
//! each row of a large texture is then on a page of its own, so that lookups keep missing the TLB.

use std::{mem::MaybeUninit, sync::Arc};

/// Asks for them, where `memory` holds whole ones.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "`std` has no `madvise`")]
pub fn ask_for_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `memory`, and this advice changes no byte of it. A refusal does no harm.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

/// Other systems cannot be asked.
#[cfg(not(target_os = "linux"))]
pub fn ask_for_huge_pages<T>(_: &mut [MaybeUninit<T>]) {}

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
