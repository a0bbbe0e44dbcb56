//! Rectangles of pixels, blocks or tiles.

use std::ops::Range;

use crate::Rect;

/// The cells `left..right` by `top..bottom`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Bounds {
    /// No cells. Its union with any rectangle is that rectangle.
    pub const NOTHING: Self = Self { left: i32::MAX, top: i32::MAX, right: i32::MIN, bottom: i32::MIN };

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.left >= self.right) | (self.top >= self.bottom)
    }

    pub fn contains(self, (x, y): (i32, i32)) -> bool {
        self.columns().contains(&x) && self.rows().contains(&y)
    }

    #[inline(always)]
    pub fn intersect(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The cells of a grid `side` times coarser that this rectangle touches. `side` is a power of two.
    #[inline(always)]
    pub fn coarsen(self, side: usize) -> Self {
        let (shift, slack) = (side.ilog2(), side as i32 - 1);
        Self {
            left: self.left >> shift,
            top: self.top >> shift,
            right: (self.right + slack) >> shift,
            bottom: (self.bottom + slack) >> shift,
        }
    }

    #[inline(always)]
    pub fn columns(self) -> Range<i32> {
        self.left..self.right
    }

    #[inline(always)]
    pub fn rows(self) -> Range<i32> {
        self.top..self.bottom
    }
}

impl From<Rect> for Bounds {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        let [x, y, width, height] = [x, y, width, height].map(|length| length.min(1 << 29) as i32);
        Self { left: x, top: y, right: x + width, bottom: y + height }
    }
}

impl From<Bounds> for Rect {
    fn from(bounds: Bounds) -> Self {
        let [x, y] = [bounds.left, bounds.top].map(|start| start.max(0) as usize);
        Self { x, y, width: bounds.columns().len(), height: bounds.rows().len() }
    }
}
