//! The choice of instruction set, made at run time.
//!
//! The widest set that the processor has is used. Set the environment variable `RASTER_SIMD` to `avx2`,
//! `sse4` or `baseline`, or call [`limit`], to see how a program runs on a lesser one. The picture is the same.

#[doc(hidden)]
pub mod hints;

use crossbeam_utils::atomic::AtomicCell;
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

/// A wide shader asks for this at every operation, so it is a single byte to read.
static LEVEL: AtomicCell<Option<Level>> = AtomicCell::new(None);

/// Holds all of the process's rasterizing and ray tracing to `limit` from now on.
pub fn limit(limit: Limit) {
    LEVEL.store(Some(widest_within(limit)));
}

fn widest_within(limit: Limit) -> Level {
    let widest = Level::new();
    match limit {
        Limit::Baseline => Level::baseline(),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Limit::Sse4 => widest.as_sse4_2().map_or(widest, Level::Sse4_2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Limit::Avx2 => widest.as_avx2().map_or(widest, Level::Avx2),
        _ => widest,
    }
}

/// The name of the instruction set in use, such as `Avx2`.
pub fn name() -> String {
    format!("{:?}", level()).chars().take_while(|&c| c != '(').collect()
}

/// The instruction set in use.
#[doc(hidden)]
#[inline(always)]
pub fn level() -> Level {
    LEVEL.load().unwrap_or_else(level_from_environment)
}

#[cold]
fn level_from_environment() -> Level {
    limit(match std::env::var("RASTER_SIMD").as_deref() {
        Ok("baseline") => Limit::Baseline,
        Ok("sse4") => Limit::Sse4,
        Ok("avx2") => Limit::Avx2,
        _ => Limit::Widest,
    });
    level()
}

/// Asks for the cache line at `place`, which is about to be used. Any address will do.
#[doc(hidden)]
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    branches::prefetch_read_data::<T, 0>(place);
}

/// Asks for `count` items from `first`.
#[doc(hidden)]
#[inline(always)]
pub fn prefetch_many<T>(first: *const T, count: usize) {
    const LINE: usize = 64;
    for line in 0..(count * size_of::<T>()).div_ceil(LINE) {
        prefetch(first.wrapping_byte_add(line * LINE));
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
}
