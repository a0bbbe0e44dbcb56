//! How wide operations come by their instruction set.
//!
//! Each one asks which set its thread uses, and calls the loop that was compiled for it. So it is SIMD in any
//! function, inlined or not. A shader starts by [`pin`]ning the answer. In whatever is inlined into it the compiler
//! then knows the answer, drops the questions and fuses the loops, which keeps their results in registers.

use crate::{inline, simd::hints::only_caller};

/// `shader(fragments)`, compiled for each instruction set that wide operations have.
#[inline(always)]
pub(crate) fn run<'a, F, T>(shader: &impl Fn(&'a F) -> T, fragments: &'a F) -> T {
    sets::pin(shader, fragments, inline!(|shader, fragments| only_caller()(shader, fragments)))
}

pub(super) use sets::dispatch;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod sets {
    use std::cell::Cell;

    use fearless_simd::{Level, Simd};

    use crate::{inline, simd};

    thread_local! {
        /// A copy of [`simd::level`]. The compiler can follow a value through it, as it cannot through an atomic.
        static LEVEL: Cell<Option<Level>> = const { Cell::new(None) };
    }

    /// `kernel(a, b)`, compiled for this thread's instruction set.
    ///
    /// It is `vectorized!` with as few instructions as can be at the call, since a shader makes hundreds. The kernel should
    /// capture nothing: with all that it reads as two arguments, the compiler sees that operands need not be copied.
    #[inline(always)]
    pub fn dispatch<A, B, T>(a: A, b: B, kernel: impl FnOnce(A, B) -> T) -> T {
        let work = inline!(move || kernel(a, b));
        match LEVEL.get().unwrap_or_else(refresh) {
            Level::Avx512(simd) => simd.vectorize(work),
            Level::Avx2(simd) => simd.vectorize(work),
            _ => narrow(work),
        }
    }

    /// [`dispatch`] for a kernel that itself dispatches.
    #[inline(always)]
    pub fn pin<A, B, T>(a: A, b: B, kernel: impl FnOnce(A, B) -> T) -> T {
        let work = inline!(move |level| {
            LEVEL.set(Some(level));
            kernel(a, b)
        });
        match simd::level() {
            Level::Avx512(simd) => simd.vectorize(inline!(move || work(simd.level()))),
            Level::Avx2(simd) => simd.vectorize(inline!(move || work(simd.level()))),
            level => narrow(inline!(move || work(level))),
        }
    }

    #[cold]
    fn refresh() -> Level {
        LEVEL.set(Some(simd::level()));
        simd::level()
    }

    #[cold]
    #[inline]
    fn narrow<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// ARM and WebAssembly have one instruction set each.
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
mod sets {
    pub use self::dispatch as pin;

    #[inline(always)]
    pub fn dispatch<A, B, T>(a: A, b: B, kernel: impl FnOnce(A, B) -> T) -> T {
        kernel(a, b)
    }
}
