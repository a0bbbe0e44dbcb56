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
                *texel = mean([(*a, 0.25), (*b, 0.25), (*c, 0.25), (*d, 0.25)]);
            }
            return;
        }
        for (x, texel) in row.iter_mut().enumerate() {
            *texel = mean(covered(y, height).flat_map(|(row, tall)| {
                covered(x, width).map(move |(column, wide)| (texels[row * width + column], tall * wide))
            }));
        }
    });
    smaller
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
