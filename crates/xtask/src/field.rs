//! Signed distance fields: a shape is a function that is negative inside it and positive outside.

pub type Vec2 = nalgebra::Vector2<f64>;
pub type Vec3 = nalgebra::Vector3<f64>;

/// Roughly the signed distance from a point to a surface.
pub type Field = fn(Vec3) -> f64;

pub const fn vec2(x: f64, y: f64) -> Vec2 {
    Vec2::new(x, y)
}

pub const fn vec3(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(x, y, z)
}

/// Folds space along x = 0, so that whatever is modelled on one side appears on both.
pub fn mirror(p: Vec3) -> Vec3 {
    vec3(p.x.abs(), p.y, p.z)
}

/// An ellipsoid about the origin: its implicit equation, divided by the length of the gradient.
pub fn ellipsoid(p: Vec3, radii: Vec3) -> f64 {
    let unit = p.component_div(&radii);
    let (size, slope) = (unit.norm(), unit.component_div(&radii).norm());
    if slope > 0.0 { size * (size - 1.0) / slope } else { -radii.min() }
}

/// An ellipse about the origin.
pub fn ellipse(p: Vec2, width: f64, height: f64) -> f64 {
    ellipsoid(p.push(0.0), vec3(width, height, width))
}

/// A rod with round ends, each given as a centre and a radius.
pub fn rod(p: Vec3, (a, radius_a): (Vec3, f64), (b, radius_b): (Vec3, f64)) -> f64 {
    let t = ((p - a).dot(&(b - a)) / (b - a).norm_squared()).clamp(0.0, 1.0);
    (p - a.lerp(&b, t)).norm() - mix(radius_a, radius_b, t)
}

/// A tube along a quadratic Bézier curve, whose control points carry a radius.
pub fn tube(p: Vec3, controls: [(Vec3, f64); 3]) -> f64 {
    const PIECES: u8 = 10;
    let [a, b, c] = controls.map(|(centre, radius)| centre.push(radius));
    let ball = |i: u8| {
        let t = f64::from(i) / f64::from(PIECES);
        let point = a.lerp(&b, t).lerp(&b.lerp(&c, t), t);
        (point.xyz(), point.w)
    };
    (0..PIECES).map(|i| rod(p, ball(i), ball(i + 1))).fold(f64::INFINITY, f64::min)
}

/// Balls, each a centre and a radius, blended into one lump.
pub fn balls(p: Vec3, balls: &[(Vec3, f64)], width: f64) -> f64 {
    balls
        .iter()
        .fold(f64::INFINITY, |lump, (centre, radius)| blend(lump, (p - centre).norm() - radius, width))
}

/// The union of two shapes, with a fillet about `width` wide where they meet.
pub fn blend(a: f64, b: f64, width: f64) -> f64 {
    let overlap = (1.0 - (a - b).abs() / width).max(0.0);
    a.min(b) - overlap.powi(3) * width / 6.0
}

/// Shape `a` without shape `b`, with the cut edge rounded.
pub fn carve(a: f64, b: f64, width: f64) -> f64 {
    -blend(-a, b, width)
}

pub fn mix(a: f64, b: f64, t: f64) -> f64 {
    a + (b - a) * t
}

/// Eases from 0 where `x` is `from` to 1 where it is `to`.
pub fn smoothstep(from: f64, to: f64, x: f64) -> f64 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The outward unit normal. The wide stencil smooths away detail that the triangles cannot follow.
pub fn normal(field: Field, p: Vec3) -> Vec3 {
    let step = |axis| Vec3::ith(axis, 0.006);
    Vec3::from_fn(|axis, _| field(p + step(axis)) - field(p - step(axis))).normalize()
}

/// Moves a point that is near the surface onto it.
pub fn project(field: Field, p: Vec3) -> Vec3 {
    let direction = normal(field, p);
    (0..3).fold(p, |p, _| p - direction * field(p))
}
