//! A profile as a chain of short cubic Bézier pieces.
//!
//! That is exact for curves up to degree 3. One of a higher degree is cut until the pieces differ from
//! it by no more than rounding does.

use raster_scene::{curve::Curve, nalgebra::Vector2};

/// The signed distance from the axis, and the height.
pub(super) type Point = Vector2<f64>;

/// About the most pieces that a profile is cut into for the sake of accuracy.
const MOST: usize = 4096;
/// How far a piece may stray from the curve, relative to the curve's coordinates.
const TOLERANCE: f64 = 5e-7;
/// Long pieces are halved until about this many would reach across the profile, so that few are near a ray.
const ACROSS: f64 = 8.0;

/// Four control points. The piece stays inside their hull.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cubic(pub [Point; 4]);

impl Cubic {
    /// The piece that passes through these points at s = 0, ⅓, ⅔ and 1.
    fn through([a, b, c, d]: [Point; 4]) -> Self {
        let inner = |a: Point, b: Point, c: Point, d: Point| {
            a + ((b - a) * 18.0 - (c - a) * 9.0 + (d - a) * 2.0) / 6.0
        };
        Self([a, inner(a, b, c, d), inner(d, c, b, a), d])
    }

    /// The point and the velocity at `s`, by de Casteljau's algorithm.
    #[inline]
    pub fn at(&self, s: f64) -> (Point, Point) {
        let ([a, b, c, d], mix) = (self.0, |from: Point, to: Point| from + (to - from) * s);
        let (ab, bc, cd) = (mix(a, b), mix(b, c), mix(c, d));
        let (abc, bcd) = (mix(ab, bc), mix(bc, cd));
        (mix(abc, bcd), (bcd - abc) * 3.0)
    }

    /// How sharply it turns left at `s`, as one over the radius.
    pub fn curvature(&self, s: f64) -> f64 {
        let ([a, b, c, d], velocity) = (self.0, self.at(s).1);
        let acceleration = ((a - b * 2.0 + c) * (1.0 - s) + (b - c * 2.0 + d) * s) * 6.0;
        velocity.perp(&acceleration) / (velocity.norm().powi(3) + f64::MIN_POSITIVE)
    }

    /// The same curve as two pieces, which meet at s = ½.
    #[inline]
    pub fn halves(&self) -> [Self; 2] {
        let [a, b, c, d] = self.0;
        let (ab, bc, cd) = ((a + b) * 0.5, (b + c) * 0.5, (c + d) * 0.5);
        let (abc, bcd) = ((ab + bc) * 0.5, (bc + cd) * 0.5);
        let middle = (abc + bcd) * 0.5;
        [Self([a, ab, abc, middle]), Self([middle, bcd, cd, d])]
    }

    /// From its start to its end.
    pub fn chord(&self) -> Point {
        self.0[3] - self.0[0]
    }
}

/// The pieces of `profile`, in order. There is at least one, and each starts exactly where the last ended.
pub(super) fn pieces(profile: &impl Curve<2>) -> Vec<Cubic> {
    let outline: Vec<Point> = profile.parameters(64).iter().map(|&t| profile.point(t).cast()).collect();
    let reach = outline.iter().map(|p| p.amax()).fold(0.0, f64::max);
    let span = outline.iter().map(|p| (p - outline[0]).amax()).fold(0.0, f64::max);
    let joints = profile.joints();
    let mut cutter =
        Cutter { profile, tolerance: TOLERANCE * reach, longest: span / ACROSS, pieces: Vec::new() };
    for ends in joints.windows(2) {
        cutter.cut(ends[0], ends[1], (MOST / joints.len()).max(1).ilog2());
    }
    cutter.pieces
}

struct Cutter<'a, C> {
    profile: &'a C,
    tolerance: f64,
    longest: f64,
    pieces: Vec<Cubic>,
}

impl<C: Curve<2>> Cutter<'_, C> {
    /// Adds the curve from `start` to `end`, which has no joint in between.
    fn cut(&mut self, start: f32, end: f32, halvings: u32) {
        let point = |s: f32| self.profile.point(start * (1.0 - s) + end * s).cast::<f64>();
        let piece = Cubic::through([0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0].map(point));
        let strays = |s: f32| {
            // A rounded parameter slides a point along the curve, which does no harm.
            let (place, velocity) = piece.at(s.into());
            (point(s) - place).perp(&velocity).abs() > self.tolerance * velocity.norm()
        };
        if halvings > 0 && [0.13, 0.5, 0.87].into_iter().any(strays) {
            let middle = 0.5 * start + 0.5 * end;
            self.cut(start, middle, halvings - 1);
            self.cut(middle, end, halvings - 1);
        } else {
            self.add(piece, halvings.min(5));
        }
    }

    fn add(&mut self, piece: Cubic, halvings: u32) {
        let length: f64 = piece.0.windows(2).map(|side| (side[1] - side[0]).norm()).sum();
        if halvings > 0 && length > self.longest {
            piece.halves().into_iter().for_each(|half| self.add(half, halvings - 1));
        } else {
            self.pieces.push(piece);
        }
    }
}
