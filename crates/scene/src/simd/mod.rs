//! The choice of instruction set, made at run time.
//!
//! The widest set that the processor has is used. Set the environment variable `RASTER_SIMD` to `avx2`,
//! `sse4` or `baseline`, or call [`limit`], to see how a program runs on a lesser one. The picture is the same.

#[doc(hidden)]
pub mod hints;

use std::sync::{
    LazyLock,
    atomic::{AtomicU8, Ordering::Relaxed},
};

use fearless_simd::Level;
#[doc(hidden)]
pub use fearless_simd::dispatch;

/// A ceiling on the instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// What every processor of this architecture has: SSE2 or NEON.
    Baseline,
    /// 128-bit vectors at most.
    Sse4,
    /// 256-bit vectors at most.
    Avx2,
    /// No ceiling.
    Widest,
}

static LIMIT: LazyLock<AtomicU8> = LazyLock::new(|| {
    AtomicU8::new(match std::env::var("RASTER_SIMD").as_deref() {
        Ok("baseline") => Limit::Baseline,
        Ok("sse4") => Limit::Sse4,
        Ok("avx2") => Limit::Avx2,
        _ => Limit::Widest,
    } as u8)
});

/// Holds all of the process's rasterizing and ray tracing to `limit` from now on.
pub fn limit(limit: Limit) {
    LIMIT.store(limit as u8, Relaxed);
}

/// The name of the instruction set in use, such as `Avx2`.
pub fn name() -> String {
    format!("{:?}", level()).chars().take_while(|&c| c != '(').collect()
}

/// The instruction set in use.
#[doc(hidden)]
#[inline]
pub fn level() -> Level {
    match LIMIT.load(Relaxed) {
        limit if limit == Limit::Baseline as u8 => Level::baseline(),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        limit if limit == Limit::Sse4 as u8 => Level::new().as_sse4_2().map_or(Level::new(), Level::Sse4_2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        limit if limit == Limit::Avx2 as u8 => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
        _ => Level::new(),
    }
}

/// Compiles a closure once for each instruction set, and runs the chosen one: `vectorized!(|simd| …)`.
/// What it calls must be `#[inline(always)]` to be compiled along with it.
#[doc(hidden)]
#[macro_export]
macro_rules! vectorized {
    (|$simd:pat_param| $work:expr) => {
        $crate::simd::dispatch!($crate::simd::level(), $simd => $work)
    };
    ($simd:pat => $work:expr) => {
        $crate::simd::dispatch!($crate::simd::level(), $simd => $work)
    };
}
