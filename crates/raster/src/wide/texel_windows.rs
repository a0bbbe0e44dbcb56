//! Reading the texels of neighbouring pixels together.
//!
//! Unless a texture is minified, the 16 pixels of a block read the same few texels over and over. So the *window* of
//! texels that holds all their cells is loaded row by row, and a shuffle hands each lane its own.
//!
//! ```text
//! origin → . a b . . . . .      A window is 8 texels by 5, and so has 7 by 4 cells. The first four rows hold each
//!          . c d . . . . .      cell's upper pair, `a b`, and the last four hold its lower pair in the same place.
//!          . . . . . . . .
//!          . . . . . . . .
//!          . . . . . . . .
//! ```

use std::mem::MaybeUninit;

use fearless_simd::{i32x16, mask32x16, prelude::*, u32x8, u32x16};
use raster_scene::texture::{Texel, TexelBits};

use super::{LANES, Row};
use crate::{inline, simd::prefetch};

/// The cells' upper pairs of texels, and their lower ones.
pub(super) type Pairs<T> = [[[T; 2]; LANES]; 2];

/// Texels across a window.
const WIDTH: usize = 8;
/// Cells down it.
const HEIGHT: usize = 4;
/// About what a core's own cache holds.
const CACHED_BYTES: usize = 1 << 20;

/// A window for each quarter of the lanes.
pub(super) struct Windows {
    /// Where each starts among the texels.
    origins: [u32; 4],
    /// From one row of texels to the next.
    stride: u32,
    /// Whether pixels further down read texels further up.
    is_upside_down: bool,
    /// For each lane, the numbers of the four bytes of its window that are its cell's `a`.
    places: [[u32; 16]; 4],
}

impl Windows {
    /// The windows round the cells that start at `upper` and `lower`, if they fit. There are none either where a
    /// register is narrower than 16 lanes, since such a wide shuffle then takes longer than reading each lane's texels.
    #[inline(always)]
    pub fn round<S: Simd>(simd: S, upper: &Row, lower: &Row) -> Option<Self> {
        if S::u32s::LEN < 16 {
            return None;
        }
        let stride = lower.0[0].to_bits().wrapping_sub(upper.0[0].to_bits()) as i32;
        let down = upper.0[12].to_bits().wrapping_sub(upper.0[0].to_bits()) as i32;
        // Under minification a block's diagonals cross too many rows, which is much sooner seen than that it does not fit.
        let apart = |a: usize, b: usize| upper.0[a].to_bits().abs_diff(upper.0[b].to_bits());
        let longest = apart(0, 15).max(apart(3, 12)).max(apart(48, 63)).max(apart(51, 60));
        if longest > (stride as u32).wrapping_mul(2 * HEIGHT as u32 - 1) / 2 {
            return None;
        }
        let is_upside_down = down < -(WIDTH as i32);
        let mut windows =
            Self { origins: [0; _], is_upside_down, stride: stride.try_into().ok()?, places: [[0; _]; _] };
        for quarter in 0..4 {
            let (upper, lower): (i32x16<S>, i32x16<S>) =
                (upper.bits(simd, quarter).bitcast(), lower.bits(simd, quarter).bitcast());
            // The first cell is in the top row, though others may be further left.
            let start = upper.reduce_min() - stride / 2;
            let offset = upper - start;
            let (mut column, mut row_start) = (offset, i32x16::splat(simd, 0));
            for row in 1..HEIGHT as i32 {
                let is_reached = offset.simd_ge(stride.saturating_mul(row));
                column = is_reached.select(column - stride, column);
                row_start = is_reached.select(i32x16::splat(simd, row * WIDTH as i32), row_start);
            }
            let left = column.reduce_min();
            let fits: mask32x16<S> =
                (column - left).simd_lt(WIDTH as i32 - 1) & (lower - upper).simd_eq(stride);
            if fits.any_false() {
                return None;
            }
            let place: u32x16<S> = (row_start + column - left).bitcast();
            (place * 0x0404_0404 + 0x0302_0100).store_array(&mut windows.places[quarter]);
            windows.origins[quarter] = (start + left).try_into().ok()?;
        }
        Some(windows)
    }

    /// Whether the `texels` can be shuffled, and no window runs past their end.
    #[inline(always)]
    pub fn can_read<T: Texel>(&self, texels: &[T]) -> bool {
        T::BITS.is_some()
            && self.origins.iter().all(|&origin| origin as usize + self.length() <= texels.len())
    }

    /// Asks memory for the rows that the next strip down the screen will read, if the cache cannot hold the `texels`.
    #[inline(always)]
    fn prefetch_next<T>(&self, texels: &[T]) {
        if size_of_val(texels) > CACHED_BYTES {
            let first = if self.is_upside_down { -(HEIGHT as isize) } else { HEIGHT as isize + 1 };
            for y in first..first + HEIGHT as isize {
                let row = texels.as_ptr().wrapping_offset(y * self.stride as isize);
                prefetch(row.wrapping_add(self.origins[0] as usize));
                prefetch(row.wrapping_add(self.origins[3] as usize + WIDTH - 1));
            }
        }
    }

    /// From a window's first texel to the end of its last row.
    #[inline(always)]
    fn length(&self) -> usize {
        HEIGHT * self.stride as usize + WIDTH
    }

    /// The cells' pairs, from `texels` that it [can read](Self::can_read).
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn read<'a, S: Simd, T: Texel>(
        &self,
        simd: S,
        texels: &[T],
        buffer: &'a mut MaybeUninit<Pairs<T>>,
    ) -> &'a Pairs<T> {
        let TexelBits { of: bits, texel } = T::BITS.expect("they can be shuffled");
        // SAFETY: this is as many texels, none of which need have been written.
        let pairs: &mut [[[[MaybeUninit<T>; 16]; 2]; 4]; 2] = unsafe { &mut *buffer.as_mut_ptr().cast() };
        self.prefetch_next(texels);
        let stride = self.stride as usize;
        for quarter in 0..4 {
            let window = &texels[self.origins[quarter] as usize..][..self.length()];
            let row = inline!(|y: usize| {
                let row = &window[y * stride..][..WIDTH];
                u32x8::from_fn(simd, inline!(|x| bits(row[x])))
            });
            let rows = [row(0), row(1), row(2), row(3), row(HEIGHT)];
            let a = u32x16::load_array_ref(simd, &self.places[quarter]);
            let (first_eight, last_eight) = a.interleave(a + 0x0404_0404);
            for (y, pairs) in pairs.iter_mut().enumerate() {
                let (top, bottom) = (rows[y].combine(rows[y + 1]), rows[y + 2].combine(rows[y + 3]));
                for (own, places) in pairs[quarter].iter_mut().zip([first_eight, last_eight]) {
                    let shuffled = top.concat_swizzle_dyn(bottom, places.to_bytes()).to_array();
                    own.iter_mut().zip(shuffled).for_each(|(own, bits)| _ = own.write(texel(bits)));
                }
            }
        }
        // SAFETY: the loops have written each of them.
        unsafe { buffer.assume_init_ref() }
    }
}
