//! A value at any time, from its values at a few.

use std::ops::{Add, Mul};

use crate::math::Vec3;

/// A rotation by θ about the unit axis `n` is `(cos θ/2, n sin θ/2)`. So `q` and `−q` are the same rotation.
pub type Quaternion = nalgebra::Quaternion<f32>;

/// What happens between two keyframes.
#[derive(Clone, Debug, PartialEq)]
pub enum Interpolation<T> {
    /// The earlier value holds.
    Step,
    /// The value changes at a steady rate. Rotations use [`slerp`].
    Linear,
    /// A cubic Hermite spline, with the rates of change per second into and out of each keyframe.
    Cubic(Vec<[T; 2]>),
}

/// A value that changes with time.
///
/// ```
/// # use raster_scene::animation::{Interpolation, Keyframes};
/// let height = Keyframes { times: vec![0.0, 2.0], values: vec![1.0, 5.0], interpolation: Interpolation::Linear };
/// assert_eq!([height.at(0.5), height.at(9.0)], [2.0, 5.0]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframes<T> {
    /// In seconds, in rising order. There must be at least one.
    pub times: Vec<f32>,
    /// One for each time.
    pub values: Vec<T>,
    /// What happens between them.
    pub interpolation: Interpolation<T>,
}

impl<T: Interpolate> Keyframes<T> {
    /// The value at `time`. Before the first keyframe and after the last it stands still.
    pub fn at(&self, time: f32) -> T {
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() {
            return self.values[next.saturating_sub(1)];
        }
        let (p0, p1) = (self.values[next - 1], self.values[next]);
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;
        match &self.interpolation {
            Interpolation::Step => p0,
            Interpolation::Linear => p0.linear(p1, t),
            Interpolation::Cubic(rates) => {
                let ([_, leaving], [arriving, _]) = (rates[next - 1], rates[next]);
                hermite(p0, leaving * span, p1, arriving * span, t)
            }
        }
    }
}

/// The cubic that leaves `p0` with tangent `m0` at t = 0, and reaches `p1` with tangent `m1` at t = 1.
fn hermite<T: Interpolate>(p0: T, m0: T, p1: T, m1: T, t: f32) -> T {
    let (t2, t3) = (t * t, t * t * t);
    p0 * (2.0 * t3 - 3.0 * t2 + 1.0) + m0 * (t3 - 2.0 * t2 + t) + p1 * (3.0 * t2 - 2.0 * t3) + m1 * (t3 - t2)
}

/// Spherical linear interpolation: turns from the unit quaternion `a` to `b` at a steady rate, the shorter way.
///
/// ```text
/// slerp(a, b, t) = (a sin((1 − t) Ω) + b sin(t Ω)) / sin Ω,   where cos Ω = a · b
/// ```
pub fn slerp(a: Quaternion, b: Quaternion, t: f32) -> Quaternion {
    let b = if a.dot(&b) < 0.0 { -b } else { b };
    let omega = a.dot(&b).min(1.0).acos();
    if omega < 1e-3 {
        // So short an arc is its own chord, and the formula would be 0 / 0.
        return a * (1.0 - t) + b * t;
    }
    (a * ((1.0 - t) * omega).sin() + b * (t * omega).sin()) / omega.sin()
}

/// What [`Keyframes`] can hold.
pub trait Interpolate: Copy + Add<Output = Self> + Mul<f32, Output = Self> {
    /// The value a share `t` of the way to `other`.
    fn linear(self, other: Self, t: f32) -> Self {
        self * (1.0 - t) + other * t
    }
}

impl Interpolate for f32 {}

impl Interpolate for Vec3 {}

impl Interpolate for Quaternion {
    fn linear(self, other: Self, t: f32) -> Self {
        slerp(self, other, t)
    }
}
