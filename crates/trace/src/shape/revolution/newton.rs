//! Where a ray meets a turned cubic piece, by Newton's method.
//!
//! Count `t` from where the ray passes closest to the axis, at distance `m` and height `y₀`. Its distance
//! from the axis and its height are then `r² = m² + a t²` and `y = y₀ + b t`. Without `t`, that is one
//! equation for the profile's point `(r(s), y(s))`:
//! ```text
//! F(s) = b² (r(s)² − m²) − a (y(s) − y₀)² = 0
//! ```
//! Newton's method alone misses roots, which shows as holes at outlines. But `F` is a polynomial, and it
//! has no more roots than its Bernstein coefficients have changes of sign. So a piece is halved until
//! there is one change or none, and the iteration then runs inside a bracket that holds exactly one root.

use raster_scene::math::*;

use super::{
    Ring,
    cubic::{Cubic, Point},
};
use crate::{Hit, Ray};

/// Roots that this many halvings cannot part are a ray that only touches the surface.
const HALVINGS: u32 = 44;

/// A ray as the axis sees it, and its nearest hit so far. The letters are those of the equation above.
pub(super) struct CylindricalRay {
    ray: Ray,
    /// The ray's own `t` at the closest approach.
    closest: f64,
    m2: f64,
    y0: f64,
    a: f64,
    b: f64,
    /// `1 / b`.
    inverse: f64,
    slack: f64,
    pub hit: Option<Hit>,
}

impl CylindricalRay {
    /// `ray`, for a surface of about this `size`.
    pub fn new(ray: &Ray, size: f64) -> Self {
        let (origin, direction) = (ray.origin.cast::<f64>(), ray.direction.cast::<f64>());
        let (a, length2) = (direction.xz().norm_squared(), direction.norm_squared());
        let closest = if a > 1e-18 * length2 { -origin.xz().dot(&direction.xz()) / a } else { 0.0 };
        // A level ray, or one through a pole, would make a double root, at which no sign changes.
        // Nudging it by less than a float can show parts the two.
        let b = direction.y.abs().max(1e-9 * length2.sqrt()).copysign(direction.y);
        let slack = 2e-7 * size;
        let m2 = (origin.xz() + direction.xz() * closest).norm_squared().max(slack * slack);
        Self { ray: *ray, closest, m2, y0: origin.y + b * closest, a, b, inverse: 1.0 / b, slack, hit: None }
    }

    /// Whether the ray passes through `ring` before its nearest hit.
    #[inline]
    pub fn enters(&self, ring: &Ring) -> bool {
        let (low, high) = (ring.bottom - self.slack - self.y0, ring.top + self.slack - self.y0);
        let (low, high) = (low * self.inverse, high * self.inverse);
        let from = low.min(high).max(f64::from(self.ray.near) - self.closest);
        let to = low.max(high).min(f64::from(self.ray.far) - self.closest);
        let (least, most) = (from.max(-to).max(0.0), to.max(-from));
        (from <= to)
            & (self.m2 + self.a * least * least <= (ring.outer + self.slack).powi(2))
            & (self.m2 + self.a * most * most + self.slack * ring.inner >= ring.inner * ring.inner)
    }

    /// Records any nearer hit on the piece with this `number`.
    pub fn intersect(&mut self, piece: &Cubic, number: usize) {
        let lowered = Cubic(piece.0.map(|p| Point::new(p.x, p.y - self.y0)));
        self.isolate(&lowered, number, 0.0, 0);
    }

    /// Finds the roots on `part`, which is what `halvings` have left of a piece from `start` on.
    fn isolate(&mut self, part: &Cubic, number: usize, start: f64, halvings: u32) {
        let (f, width) = (self.coefficients(part), 1.0 / (1u64 << halvings) as f64);
        match f.windows(2).filter(|pair| (pair[0] > 0.0) != (pair[1] > 0.0)).count() {
            1 => {
                let s = self.newton(part, f[0], f[6]);
                self.record(part.at(s).0, number, start + width * s);
            }
            2.. if halvings < HALVINGS => {
                let [first, second] = part.halves();
                self.isolate(&first, number, start, halvings + 1);
                self.isolate(&second, number, start + 0.5 * width, halvings + 1);
            }
            _ => {}
        }
    }

    /// `F` on `part` in the Bernstein basis of degree 6. The first and last are its values at the ends.
    #[inline]
    fn coefficients(&self, part: &Cubic) -> [f64; 7] {
        let product = |i: usize, j: usize| self.form(part.0[i], part.0[j]);
        let squares = [
            product(0, 0),
            product(0, 1),
            0.4 * product(0, 2) + 0.6 * product(1, 1),
            0.1 * product(0, 3) + 0.9 * product(1, 2),
            0.4 * product(1, 3) + 0.6 * product(2, 2),
            product(2, 3),
            product(3, 3),
        ];
        squares.map(|square| square - self.b * self.b * self.m2)
    }

    /// `b² r r′ − a y y′`, of which `F` and its derivative are both made.
    #[inline]
    fn form(&self, p: Point, q: Point) -> f64 {
        self.b * self.b * p.x * q.x - self.a * p.y * q.y
    }

    /// The one root between the ends of `part`, where `F` is `first` and `last`.
    fn newton(&self, part: &Cubic, first: f64, last: f64) -> f64 {
        let (mut low, mut high, mut s) = (0.0, 1.0, first / (first - last));
        for _ in 0..64 {
            let (point, velocity) = part.at(s);
            let f = self.form(point, point) - self.b * self.b * self.m2;
            *(if (f > 0.0) == (first > 0.0) { &mut low } else { &mut high }) = s;
            let next = s - f / (2.0 * self.form(point, velocity));
            if (next - s).abs() < 1e-13 || high - low < 1e-15 {
                break;
            }
            // A step that would leave the bracket gives way to bisection.
            s = if low < next && next < high { next } else { 0.5 * (low + high) };
        }
        s
    }

    fn record(&mut self, root: Point, number: usize, s: f64) {
        // The height tells `t` well on a steep ray, and the distance from the axis on a level one.
        let by_height = root.y * self.inverse;
        let by_radius = || ((root.x * root.x - self.m2).max(0.0) / self.a).sqrt().copysign(by_height);
        let t = (self.closest + if self.b * self.b > 1e-8 * self.a { by_height } else { by_radius() }) as f32;
        if self.ray.reaches(t) {
            self.ray.far = t;
            self.hit = Some(Hit { t, coordinates: vec2(s as f32, 0.0), piece: number as u32 });
        }
    }
}
