//! Clipping: cutting primitives down to what can be projected.
//!
//! Whatever is behind the eye would be mirrored by the division by w, so the near plane must cut first.
//! The frame's sides need no cutting, as pixels outside them are simply never visited. Only at a *guard
//! band*, thousands of pixels further out, is it needed again, to keep the integers from overflowing.
//!
//! Only positions are cut. Varyings are interpolated from the original corners, wherever those are.

use raster_scene::limits;

use super::screen::{ScreenVertex, project};

/// A homogeneous position in pixels. Doubles keep the cut accurate when a corner is very far away.
pub type Position = [f64; 4];

/// The ends of the guard band, in pixels. They are less than 2²³ subpixels apart even after lines are widened.
const GUARD: (f64, f64) = (-7000.0, limits::SIDE as f64 + 7000.0);
const PLANES: usize = 6;
/// The bit of [`ScreenVertex::outcode`] for a position that no cutting can help.
pub const UNUSABLE: u32 = 1 << PLANES;

/// How far inside each plane a position is: near, far, left, right, top, bottom.
#[inline(always)]
fn distances([x, y, z, w]: Position) -> [f64; PLANES] {
    let (low, high) = (GUARD.0 * w, GUARD.1 * w);
    [w + z, w - z, x - low, high - x, y - low, high - y]
}

/// One bit for each plane that `position` is beyond.
#[inline(always)]
pub fn outcode(position: Position) -> u32 {
    let [x, y, z, w] = position;
    let mut beyond = 0;
    for (plane, distance) in distances(position).into_iter().enumerate() {
        beyond |= u32::from(distance < 0.0) << plane;
    }
    // Only the eye itself has no positive w and yet is beyond no plane.
    if !(x + y + z + w).is_finite() | ((beyond == 0) & (w <= 0.0)) { UNUSABLE } else { beyond }
}

/// A convex polygon. Each plane can add one corner to a triangle.
#[derive(Default)]
pub struct Polygon<T> {
    corners: [T; 3 + PLANES],
    len: usize,
}

impl<T> Polygon<T> {
    pub fn corners(&self) -> &[T] {
        &self.corners[..self.len]
    }

    fn push(&mut self, corner: T) {
        // Rounding can dent a degenerate polygon, which then gains more corners than it should.
        if let Some(free) = self.corners.get_mut(self.len) {
            *free = corner;
            self.len += 1;
        }
    }
}

/// The part of a triangle that is inside all the planes, by Sutherland and Hodgman's method.
pub fn clip_triangle(corners: [Position; 3]) -> Polygon<ScreenVertex> {
    let mut polygon = Polygon::default();
    corners.into_iter().for_each(|corner| polygon.push(corner));
    for plane in 0..PLANES {
        let whole = std::mem::take(&mut polygon);
        for (i, &from) in whole.corners().iter().enumerate() {
            if is_inside(from, plane) {
                polygon.push(from);
            }
            if let Some(crossing) = crossing(from, whole.corners[(i + 1) % whole.len], plane) {
                polygon.push(crossing);
            }
        }
    }
    let mut on_screen = Polygon::default();
    polygon
        .corners()
        .iter()
        .filter_map(|&corner| to_screen(corner))
        .for_each(|corner| on_screen.push(corner));
    on_screen
}

/// The part of a line that is inside all the planes.
pub fn clip_line([mut a, mut b]: [Position; 2]) -> Option<[ScreenVertex; 2]> {
    for plane in 0..PLANES {
        match (is_inside(a, plane), is_inside(b, plane)) {
            (true, true) => {}
            (true, false) => b = crossing(a, b, plane)?,
            (false, _) => a = crossing(a, b, plane)?,
        }
    }
    Some([to_screen(a)?, to_screen(b)?])
}

fn is_inside(position: Position, plane: usize) -> bool {
    distances(position)[plane] >= 0.0
}

/// Where the edge between `a` and `b` crosses `plane`, if it does.
fn crossing(a: Position, b: Position, plane: usize) -> Option<Position> {
    // Starting from the inner end gives two triangles that share the edge the very same point: no crack.
    let (inner, outer) = match (is_inside(a, plane), is_inside(b, plane)) {
        (true, false) => (a, b),
        (false, true) => (b, a),
        _ => return None,
    };
    let (before, after) = (distances(inner)[plane], -distances(outer)[plane]);
    // This form stays accurate whichever end is the far one.
    Some(std::array::from_fn(|i| (inner[i] * after + outer[i] * before) / (before + after)))
}

/// Projects a clipped position, which rounding may have left a little outside.
fn to_screen([x, y, z, w]: Position) -> Option<ScreenVertex> {
    (w > 0.0 && w.is_finite()).then(|| {
        let guarded = |c: f64| c.clamp(GUARD.0 * w, GUARD.1 * w);
        project([guarded(x), guarded(y), z.clamp(-w, w), w])
    })
}
