//! The choice of instruction set, made at run time.
//!
//! The widest set that the processor has is used. Set the environment variable `RASTER_SIMD` to `avx2`,
//! `sse4` or `baseline`, or call [`limit`], to see how a program runs on a lesser one. The picture is the same.

use std::sync::{
    LazyLock,
    atomic::{AtomicU8, Ordering::Relaxed},
};

use fearless_simd::{Level, f32x16, mask32x16, prelude::*, u32x16};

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

/// Holds all of the process's rasterizing to `limit` from now on.
pub fn limit(limit: Limit) {
    LIMIT.store(limit as u8, Relaxed);
}

/// The name of the instruction set in use, such as `Avx2`.
pub fn name() -> String {
    format!("{:?}", level()).chars().take_while(|&c| c != '(').collect()
}

#[inline]
pub(crate) fn level() -> Level {
    match LIMIT.load(Relaxed) {
        limit if limit == Limit::Baseline as u8 => Level::baseline(),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        limit if limit == Limit::Sse4 as u8 => Level::new().as_sse4_2().map_or(Level::new(), Level::Sse4_2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        limit if limit == Limit::Avx2 as u8 => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
        _ => Level::new(),
    }
}

/// Replaces the `chosen` lanes of `stored` by those of `new`.
#[inline(always)]
pub(crate) fn overwrite<S: Simd>(stored: &mut [f32; 16], chosen: mask32x16<S>, new: f32x16<S>) {
    // A choice between floats would be compiled to a masked store, which is very slow on AMD's AVX2.
    let old: u32x16<S> = f32x16::load_array_ref(new.simd, stored).bitcast();
    chosen.select(new.bitcast::<u32x16<S>>(), old).bitcast::<f32x16<S>>().store_array(stored);
}

/// A function that calls a closure, by way of which a shader of any size is compiled into its loop.
///
/// The compiler inlines a large function only if that has a single caller, and the loop exists once for each
/// instruction set. So all of them call `call`, which is the one caller. It would itself be inlined first, and so
/// spoil that, if the compiler could see at once where the pointer leads; the loop hides that for long enough.
#[inline(always)]
pub(crate) fn only_caller<A, T, F: Fn(A) -> T>() -> fn(&F, A) -> T {
    #[inline(always)]
    fn call<A, T, F: Fn(A) -> T>(closure: &F, argument: A) -> T {
        closure(argument)
    }
    let mut pointer: fn(&F, A) -> T = |_, _| unreachable!();
    for _ in 0..2 {
        pointer = call;
    }
    pointer
}

/// Marks a closure `#[inline(always)]`, where it is passed to a function.
///
/// A shader runs in SIMD lanes only if all that it calls is compiled into it. The compiler does that by itself
/// for a closure that is called in one place, and needs telling for a large one that is called in several.
///
/// ```
/// # use raster::prelude::*;
/// let ripples = shaders::relief(inline!(|uv| 0.01 * fast::sin(uv.x * 90.0)), vec2(0.001, 0.001));
/// ```
#[macro_export]
macro_rules! inline {
    ($closure:expr) => {
        #[inline(always)]
        $closure
    };
}

/// Compiles an expression once for each instruction set, and runs the chosen one.
/// What it calls must be `#[inline(always)]` to be compiled along with it.
macro_rules! vectorized {
    ($simd:pat => $work:expr) => {
        fearless_simd::dispatch!($crate::simd::level(), $simd => $work)
    };
}
pub(crate) use vectorized;
