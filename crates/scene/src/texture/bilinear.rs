//! Bilinear filtering, in three steps: find the cell, read its four texels, blend them.
//!
//! ```text
//! a ────────── b      a to d are the centres of texels.
//! │       t    │
//! │── s ──•    │      • = lerp(lerp(a, b, s), lerp(c, d, s), t)
//! c ────────── d
//! ```

use super::{Level, Texel, Texture};
use crate::{
    fast,
    math::*,
    non_empty::{List, NonEmpty},
};

/// The square between four texels' centres, and a point in it.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// Where `a` and `c` are among the texels. `b` and `d` follow them.
    pub rows: [i32; 2],
    pub s: f32,
    pub t: f32,
}

impl Cell {
    #[inline(always)]
    pub fn look_up<T: Texel>(self, texels: &NonEmpty<impl List<Element = T>>) -> T::Value {
        let [a, c] = self.rows;
        let (upper, lower) =
            ([texels.clamped(a), texels.clamped(a + 1)], [texels.clamped(c), texels.clamped(c + 1)]);
        blend(&upper, &lower, self.s, self.t)
    }
}

#[inline(always)]
fn blend<T: Texel>([a, b]: &[T; 2], [c, d]: &[T; 2], s: f32, t: f32) -> T::Value {
    let (a, b, c, d) = (a.value(), b.value(), c.value(), d.value());
    let (upper, lower) = (a + (b - a) * s, c + (d - c) * s);
    upper + (lower - upper) * t
}

/// Among `count` texels, the one whose centre comes before `place`, and how far `place` is towards the next.
#[inline(always)]
pub(super) fn before(place: f32, count: i32, margin: f32) -> (i32, f32) {
    let shifted = fast::clamp(place * count as f32, margin, count as f32 - margin) - 1.0;
    // Rounding a tie either way is fine: the fraction is then 0 or 1, and the blend the same.
    (fast::round_to_int(shifted), shifted + 0.5 - fast::round(shifted))
}

impl<T: Texel> Texture<T> {
    #[inline(always)]
    pub(super) fn cell(&self, place: Vec2, level: Level) -> Cell {
        let (column, s) = before(place.x, level.width, self.wrap[0].margin);
        let (row, t) = before(place.y, level.height, self.wrap[1].margin);
        let a = level.index(column, row);
        Cell { rows: [a, a + (level.width + 2)], s, t }
    }

    /// `N` bilinear lookups: `ask(i)` gives a uv and a mipmap level, and `put(i, value)` gets the result.
    ///
    /// Taking each step for all of them before the next is twice as quick as a loop over [`Self::bilinear`].
    /// The arithmetic is vectorised either way, but plain reads of two texels beat SIMD's gathers of one.
    #[inline(always)]
    pub fn bilinear_each<const N: usize>(
        &self,
        ask: impl Fn(usize) -> (Vec2, i32),
        mut put: impl FnMut(usize, T::Value),
    ) {
        let (mut upper, mut lower, mut s, mut t) = ([0; N], [0; N], [0.0; N], [0.0; N]);
        for i in 0..N {
            let (uv, level) = ask(i);
            Cell { rows: [upper[i], lower[i]], s: s[i], t: t[i] } =
                self.cell(self.fold(uv), self.level(level));
        }
        let [mut above, mut below] = [[self.texels.clamped_pair(0); N]; 2];
        for i in 0..N {
            (above[i], below[i]) = (self.texels.clamped_pair(upper[i]), self.texels.clamped_pair(lower[i]));
        }
        for i in 0..N {
            put(i, blend(&above[i], &below[i], s[i], t[i]));
        }
    }
}
