//! Making each mipmap level from the one before.

use rayon::prelude::*;

use super::Texel;

/// The next smaller level: each texel is the mean of the area that it covers in `texels`.
pub(super) fn halve<T: Texel>(texels: &[T], (width, height): (usize, usize)) -> Vec<T> {
    let half_width = (width / 2).max(1);
    let mut smaller = vec![texels[0]; half_width * (height / 2).max(1)];
    let rows = smaller.par_chunks_mut(half_width).with_min_len(32).enumerate();
    rows.for_each(|(y, row)| {
        if width.is_multiple_of(2) && height.is_multiple_of(2) {
            // The usual case, in a form that the compiler vectorises.
            let pairs = |row: usize| texels[row * width..][..width].as_chunks::<2>().0;
            for ((texel, [a, b]), [c, d]) in row.iter_mut().zip(pairs(2 * y)).zip(pairs(2 * y + 1)) {
                *texel = T::from_value((a.value() + b.value() + c.value() + d.value()) * 0.25);
            }
            return;
        }
        for (x, texel) in row.iter_mut().enumerate() {
            let mut sum = T::Value::default();
            for (row, tall) in covered(y, height) {
                for (column, wide) in covered(x, width) {
                    sum = sum + texels[row * width + column].value() * (tall * wide);
                }
            }
            *texel = T::from_value(sum);
        }
    });
    smaller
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
