//! The tricks that lean on how LLVM behaves. None changes a result, so if LLVM changes only speed is lost.
//!
//! | Trick | A frame without it takes |
//! |---|---|
//! | [`inline!`](crate::inline), [`only_caller`] | 6 to 9 times as long, for a textured scalar shader |
//! | `clamp_index` | 8% longer with AVX2, for a scalar shader's texture lookups |
//! | [`overwrite`] | no longer on Zen 5; it is for Zen 3 and before |
//!
//! These are Spot at 1400x1400 on Zen 5, with the trick taken out for a moment. More serve the
//! `raster` crate, and all but the first cannot be moved from where they act:
//!
//! | Trick | A frame without it takes |
//! |---|---|
//! | [`round_to_i32`] | 9% longer, for a million triangles |
//! | `unpack_cut` is kept out of line, in `output/bands.rs` | 5 to 9% longer |
//! | the usual depth state is a constant, `DEFAULT`, in `rasterizer.rs` | 8% longer with MSAA |
//! | a wide shader pins its instruction set, in `wide/dispatch.rs` | up to 3 times as long, if all of it is inlined |
//! | `zip` is two byte shuffles that become one instruction, in `transpose.rs` | 6% longer with AVX2, for a million triangles |
//! | `reach` is kept out of line, in `geometry/assemble.rs` | no longer on Zen 5; it is for processors that are slow with subnormal numbers |
//! | the usual lengths of a vertex's record are constants, in `shading/corners.rs` | 4% longer, for triangles of a few pixels |
//! | `Row::is_uniform` folds by `max` and not by OR, in `wide/rows.rs` | 2% longer, for a textured PBR model |
//! | `assemble_run`, `rasterize_splats`, `PendingShading::shade` and `LayerShader::shade` are kept out of line | under 3% longer |
//!
//! These are kept out of line too, and have no figure:
//!
//! | Function | Why |
//! |---|---|
//! | `fill` and `add_to`, in `wide/mod.rs`; the tracer's `fill`, in `batch.rs` | Their `&mut` argument tells the compiler that the result overlaps no operand. |
//! | `read`, in `wide/texel_cells.rs` | It is compiled once for each kind of texel. |
//! | `in_level` and `in_cube_level`, in `wide/texture.rs` | They write their results in place. |
//! | `read_pairs`, in `non_empty.rs` | It is then not vectorised, and plain reads are quicker than gathers. |
//! | `test_and_update` in `depth/stencil.rs`, and `run_past_edge` in `full_screen.rs` | A rare case stays out of the usual one's loop. |

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

/// Marks a closure `#[inline(always)]`, where it is passed to a function.
///
/// A scalar shader runs in SIMD lanes only if all that it calls is compiled into it. The compiler does that by itself
/// for a closure that is called in one place, and needs telling for a large one that is called in several.
///
/// ```
/// # use raster_scene::inline;
/// let squares = [1.0, 2.0].map(inline!(|x: f32| x * x));
/// let cube = inline!(|x: f32| x * x * x);
/// assert_eq!(squares.map(cube), [1.0, 64.0]);
/// ```
#[macro_export]
macro_rules! inline {
    ($closure:expr) => {{
        #[inline(always)]
        $closure
    }};
}

/// A function that calls a closure, by way of which a scalar shader of any size is compiled into its loop.
///
/// The compiler inlines a large function only if that has a single caller, and the loop exists once for each
/// instruction set. So all of them call `call`, which is the one caller. It would itself be inlined first, and so
/// spoil that, if the compiler could see at once where the pointer leads; the loop hides that for long enough.
#[inline(always)]
pub fn only_caller<A, T, F: Fn(A) -> T>() -> fn(&F, A) -> T {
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

/// Replaces the `chosen` lanes of `stored` by those of `new`.
///
/// A choice between floats would be compiled to a masked store, which is very slow on AMD's AVX2.
#[inline(always)]
pub fn overwrite<S: Simd>(stored: &mut [f32; 16], chosen: mask32x16<S>, new: f32x16<S>) {
    let old: u32x16<S> = f32x16::load_array_ref(new.simd, stored).bitcast();
    chosen.select(new.bitcast::<u32x16<S>>(), old).bitcast::<f32x16<S>>().store_array(stored);
}

/// The nearest integer, ties to even, or anything if that does not fit.
///
/// Adding 1.5 · 2⁵² leaves it in the low bits. `round` would be a call into the C library, and `as` is not vectorised.
#[inline(always)]
pub fn round_to_i32(x: f64) -> i32 {
    (x + 6_755_399_441_055_744.0).to_bits() as i32
}

/// `index.clamp(0, last)`, for a `last` that is not negative, in the form that makes the quickest gather.
#[inline(always)]
pub(crate) fn clamp_index(index: i32, last: i32) -> usize {
    // Without a quick gather instruction, the compiler works out an address one lane at a time, and so too
    // everything that went into it, back to the last branch. This is that branch.
    (if index as u32 > last as u32 { index.min(last).max(0) } else { index }) as usize
}
