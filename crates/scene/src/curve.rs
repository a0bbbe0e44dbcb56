//! Bézier curves and B-splines, in any number of dimensions.

use std::ops::RangeInclusive;

use nalgebra::SVector;

use crate::{Error, Result};

/// The highest degree of a curve. A point costs the degree squared, and past about 1030 the binomial coefficients overflow an `f64`.
pub const HIGHEST_DEGREE: usize = 999;

/// A point of a curve: a `Vec2` if `D` is 2, a `Vec3` if it is 3.
type Point<const D: usize> = SVector<f32, D>;

/// A point that moves with a parameter `t`.
pub trait Curve<const D: usize> {
    /// The values of `t` for which the curve is defined.
    fn range(&self) -> RangeInclusive<f32>;

    /// Where the curve is at `t`.
    fn point(&self, t: f32) -> Point<D>;

    /// Its velocity there: a tangent, whose length is not 1.
    fn derivative(&self, t: f32) -> Point<D>;

    /// The values of `t` at which its polynomial pieces start and end, in order.
    fn joints(&self) -> Vec<f32> {
        self.parameters(1)
    }

    /// `segments + 1` evenly spaced values of `t`, from one end to the other.
    fn parameters(&self, segments: usize) -> Vec<f32> {
        let (start, end) = self.range().into_inner();
        let fractions = (0..=segments).map(|i| i as f32 / segments.max(1) as f32);
        fractions.map(|fraction| start * (1.0 - fraction) + end * fraction).collect()
    }
}

/// A Bézier curve of any degree. It runs from its first control point at `t = 0` to its last at `t = 1`.
///
/// ```
/// # use raster_scene::{curve::*, prelude::*};
/// let arch = Bezier::new(vec![vec2(0.0, 0.0), vec2(1.0, 2.0), vec2(2.0, 0.0)])?;
/// assert_eq!((arch.point(0.5), arch.derivative(0.5)), (vec2(1.0, 1.0), vec2(2.0, 0.0)));
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Bezier<const D: usize> {
    controls: Vec<Point<D>>,
}

impl<const D: usize> Bezier<D> {
    /// The curve whose degree is one less than the number of `controls`.
    ///
    /// # Errors
    /// Unless there are from 1 to 1000 points, all finite.
    pub fn new(controls: Vec<Point<D>>) -> Result<Self> {
        check(&controls, controls.len().saturating_sub(1))?;
        Ok(Self { controls })
    }

    /// The control points.
    pub fn controls(&self) -> &[Point<D>] {
        &self.controls
    }

    /// The same point as [`Curve::point`], as a weighted sum of the control points `bᵢ`:
    /// ```text
    /// b(t) = Σ C(n, i) · tⁱ · (1 − t)ⁿ⁻ⁱ · bᵢ
    /// ```
    pub fn bernstein(&self, t: f32) -> Point<D> {
        // At a high degree, the binomial coefficients and the powers are out of an f32's range.
        let (n, t) = (self.controls.len() as i32 - 1, f64::from(t));
        let (mut sum, mut binomial) = (Point::zeros(), 1.0);
        for (i, control) in (0..).zip(&self.controls) {
            sum += control * (binomial * t.powi(i) * (1.0 - t).powi(n - i)) as f32;
            binomial *= f64::from(n - i) / f64::from(i + 1);
        }
        sum
    }
}

impl<const D: usize> Curve<D> for Bezier<D> {
    fn range(&self) -> RangeInclusive<f32> {
        0.0..=1.0
    }

    fn point(&self, t: f32) -> Point<D> {
        de_casteljau(self.controls.clone(), t)
    }

    /// The derivative is a Bézier curve too, whose control points are `n · (bᵢ₊₁ − bᵢ)`.
    fn derivative(&self, t: f32) -> Point<D> {
        let degree = (self.controls.len() - 1) as f32;
        de_casteljau(self.controls.windows(2).map(|pair| (pair[1] - pair[0]) * degree).collect(), t)
    }
}

/// Replaces each side of the polygon by the point `t` of the way along it, until one point is left.
fn de_casteljau<const D: usize>(mut points: Vec<Point<D>>, t: f32) -> Point<D> {
    for sides in (1..points.len()).rev() {
        for i in 0..sides {
            points[i] = points[i].lerp(&points[i + 1], t);
        }
    }
    points.first().copied().unwrap_or_else(Point::zeros)
}

/// A B-spline: polynomial pieces that join smoothly at its knots, each shaped by `degree + 1` control points.
///
/// ```
/// # use raster_scene::{curve::*, prelude::*};
/// let controls = vec![vec2(0.0, 0.0), vec2(6.0, 6.0), vec2(12.0, 6.0), vec2(18.0, 0.0)];
/// let spline = BSpline::uniform(controls, 3)?;
/// assert!((spline.point(*spline.range().start()) - vec2(6.0, 5.0)).norm() < 1e-5);
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct BSpline<const D: usize> {
    controls: Vec<Point<D>>,
    knots: Vec<f32>,
}

impl<const D: usize> BSpline<D> {
    /// The spline of degree `knots − controls − 1`. A knot that is repeated makes it less smooth there.
    ///
    /// # Errors
    /// Unless the degree is from 1 to one less than the number of `controls`, all numbers are finite,
    /// the knots never fall, and the [`range`](Curve::range) has some length.
    pub fn new(controls: Vec<Point<D>>, knots: Vec<f32>) -> Result<Self> {
        let count = controls.len();
        if !(count + 2..=2 * count).contains(&knots.len()) {
            return Err(Error::Invalid(format!(
                "a B-spline cannot have {count} control points and {} knots; give at least 2 points, \
                 and points + degree + 1 knots for a degree from 1 to points - 1",
                knots.len()
            )));
        }
        let degree = knots.len() - count - 1;
        check(&controls, degree)?;
        let span = knots[knots.len() - 1] - knots[0];
        if !(knots.is_sorted() && span.is_finite() && knots[degree] < knots[count]) {
            return Err(Error::Invalid(format!(
                "a B-spline's knots must be finite and never fall, and knot {degree} must be below knot {count}, \
                 counting from 0"
            )));
        }
        Ok(Self { controls, knots })
    }

    /// The spline with evenly spaced knots from 0 to 1. It does not reach its first and last control points.
    ///
    /// # Errors
    /// Unless `degree` is from 1 to one less than the number of `controls`, and those are finite.
    pub fn uniform(controls: Vec<Point<D>>, degree: usize) -> Result<Self> {
        check(&controls, degree)?;
        let last = controls.len() + degree;
        Self::new(controls, (0..=last).map(|i| i as f32 / last as f32).collect())
    }

    /// The degree of each piece.
    pub fn degree(&self) -> usize {
        self.knots.len() - self.controls.len() - 1
    }

    /// De Boor's algorithm, which is de Casteljau's with a fraction for each side that depends on the knots.
    /// It stops one round early, at a side that is tangent to the curve, and returns the point and derivative.
    fn de_boor(&self, t: f32) -> (Point<D>, Point<D>) {
        let (degree, (start, end)) = (self.degree(), self.range().into_inner());
        let t = t.clamp(start, end);
        // The piece that holds `t`. The end of the range belongs to the last piece that has any length.
        let first = self.knots[degree + 1..].partition_point(|&knot| knot <= t && knot < end);
        let (mut points, knots) = (self.controls[first..=first + degree].to_vec(), &self.knots[first + 1..]);
        let fraction = |from: f32, to: f32| (t - from) / (to - from);
        for round in 0..degree - 1 {
            for i in 0..degree - round {
                points[i] = points[i].lerp(&points[i + 1], fraction(knots[i + round], knots[i + degree]));
            }
        }
        let (from, to) = (knots[degree - 1], knots[degree]);
        let derivative = (points[1] - points[0]) * (degree as f32 / (to - from));
        (points[0].lerp(&points[1], fraction(from, to)), derivative)
    }
}

/// A `t` outside the range counts as the nearer end.
impl<const D: usize> Curve<D> for BSpline<D> {
    fn range(&self) -> RangeInclusive<f32> {
        self.knots[self.degree()]..=self.knots[self.controls.len()]
    }

    fn joints(&self) -> Vec<f32> {
        let mut joints = self.knots[self.degree()..=self.controls.len()].to_vec();
        joints.dedup();
        joints
    }

    fn point(&self, t: f32) -> Point<D> {
        self.de_boor(t).0
    }

    fn derivative(&self, t: f32) -> Point<D> {
        self.de_boor(t).1
    }
}

fn check<const D: usize>(controls: &[Point<D>], degree: usize) -> Result<()> {
    let count = controls.len();
    let fault = if degree > HIGHEST_DEGREE {
        format!("a curve's degree is at most {HIGHEST_DEGREE}, not {degree}; split it into pieces")
    } else if count <= degree {
        format!("a curve of degree {degree} needs more than {count} control points")
    } else if controls.iter().flatten().any(|coordinate| !coordinate.is_finite()) {
        "a curve's control points must be finite".into()
    } else {
        return Ok(());
    };
    Err(Error::Invalid(fault))
}
