//! The storage of wide values: one row of floats for each channel.

use fearless_simd::{f32x16, prelude::*, u32x16};

use crate::vectorized;

/// How many fragments are shaded together.
pub const LANES: usize = 64;

/// One float for each lane: for each fragment of a batch, or each pixel of a 16x4 strip of a tile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Row(pub(crate) [f32; LANES]);

impl Row {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);

    /// The [`range`] of its values.
    #[inline]
    pub(crate) fn range(&self) -> (f32, f32) {
        range(self.0.as_chunks().0)
    }

    /// One of the row's four runs of 16 lanes.
    #[inline(always)]
    pub(crate) fn quarter(&self, i: usize) -> &[f32; 16] {
        &self.0.as_chunks().0[i % 4]
    }

    /// The bits of such a quarter.
    #[inline(always)]
    pub(crate) fn bits<S: Simd>(&self, simd: S, quarter: usize) -> u32x16<S> {
        f32x16::load_array_ref(simd, self.quarter(quarter)).bitcast()
    }

    /// Whether all its lanes have the same bits.
    #[inline(always)]
    pub(crate) fn is_uniform(&self) -> bool {
        let difference = |lane: &f32| lane.to_bits() ^ self.0[0].to_bits();
        difference(&self.0[LANES - 1]) == 0 && self.0.iter().map(difference).fold(0, u32::max) == 0
    }

    #[inline(always)]
    pub(crate) fn quarter_mut(&mut self, i: usize) -> &mut [f32; 16] {
        &mut self.0.as_chunks_mut().0[i % 4]
    }
}

/// The smallest of some values and the largest. NaNs do not count.
pub(crate) fn range(values: &[[f32; 16]]) -> (f32, f32) {
    vectorized!(|simd| {
        let (mut least, mut most) =
            (f32x16::splat(simd, f32::INFINITY), f32x16::splat(simd, f32::NEG_INFINITY));
        for values in values {
            let values = f32x16::load_array_ref(simd, values);
            (least, most) =
                (values.simd_lt(least).select(values, least), values.simd_gt(most).select(values, most));
        }
        (least.reduce_min(), most.reduce_max())
    })
}

/// An array of rows, whose length generic code cannot name.
pub trait Rows: AsRef<[Row]> + AsMut<[Row]> + Copy + Send + Sync {
    const LEN: usize;
    const ZERO: Self;

    /// As many rows, a quarter as long.
    type Quarter: AsMut<[[f32; 16]]>;
    const ZERO_QUARTER: Self::Quarter;
}

impl<const N: usize> Rows for [Row; N] {
    const LEN: usize = N;
    const ZERO: Self = [Row::ZERO; N];

    type Quarter = [[f32; 16]; N];
    const ZERO_QUARTER: Self::Quarter = [[0.0; 16]; N];
}
