//! Making each mipmap level from the one before.

use rayon::prelude::*;

use super::Texel;
use crate::vectorized;

/// Has `fill(y, row)` write each row of a level, and copies its opposite edges into the border round it.
pub(super) fn fill_level<T: Texel>(level: &mut [T], width: usize, fill: &(dyn Fn(usize, &mut [T]) + Sync)) {
    let (stride, last) = (width + 2, level.len() - (width + 2));
    level[stride..last].par_chunks_mut(stride).with_min_len(32).enumerate().for_each(|(y, row)| {
        fill(y, &mut row[1..=width]);
        (row[0], row[width + 1]) = (row[width], row[1]);
    });
    level.copy_within(last - stride..last, 0);
    level.copy_within(stride..2 * stride, last);
}

/// Row `y` of the next smaller level: each texel is the mean of the area that it covers in `finer`, which has a border.
pub(super) fn halve<T: Texel>(finer: &[T], (width, height): (usize, usize), y: usize, row: &mut [T]) {
    let finer_row = |y: usize| &finer[(y + 1) * (width + 2) + 1..][..width];
    if width.is_multiple_of(2) && height.is_multiple_of(2) {
        let [upper, lower] = [2 * y, 2 * y + 1].map(|y| finer_row(y).as_chunks().0);
        return vectorized!(|_| mean_of_fours(upper, lower, row));
    }
    for (x, texel) in row.iter_mut().enumerate() {
        *texel = mean(covered(y, height).flat_map(|(row, tall)| {
            covered(x, width).map(move |(column, wide)| (finer_row(row)[column], tall * wide))
        }));
    }
}

/// The usual case, in a form that the compiler vectorises.
#[inline(always)]
fn mean_of_fours<T: Texel>(upper: &[[T; 2]], lower: &[[T; 2]], row: &mut [T]) {
    for ((texel, [a, b]), [c, d]) in row.iter_mut().zip(upper).zip(lower) {
        let [a, b, c, d] = [a.value(), b.value(), c.value(), d.value()];
        let sum = T::premultiplied(a) + T::premultiplied(b) + T::premultiplied(c) + T::premultiplied(d);
        *texel = T::from_value(T::straight(sum * 0.25));
    }
}

/// The weighted mean of some texels, whose weights add up to 1.
#[inline(always)]
pub(super) fn mean<T: Texel>(texels: impl IntoIterator<Item = (T, f32)>) -> T {
    let mut sum = T::Value::default();
    for (texel, weight) in texels {
        sum = sum + T::premultiplied(texel.value()) * weight;
    }
    T::from_value(T::straight(sum))
}

/// Which of `count` texels lie under texel `i` of the halved row, and their shares.
/// With an odd count each covers a little more than two.
#[inline]
fn covered(i: usize, count: usize) -> impl Iterator<Item = (usize, f32)> {
    let half = count / 2;
    let (weights, used) = match count {
        1 => ([1.0, 0.0, 0.0], 1),
        _ if count.is_multiple_of(2) => ([0.5, 0.5, 0.0], 2),
        _ => ([half - i, half, i + 1].map(|share| share as f32 / count as f32), 3),
    };
    (0..used).map(move |k| (2 * i + k, weights[k]))
}
