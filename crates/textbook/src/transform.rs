//! Assignments 0 and 1: the matrices that carry a vertex from its model to clip space.
//!
//! ```text
//! model space ──model──▶ world space ──view──▶ view space ──projection──▶ clip space
//! ```
//! Vectors are columns, so in a product the matrix on the right acts first: `MVP = projection · view · model`.

use raster_scene::math::*;

/// Turns the plane counter-clockwise about the origin, and then moves it by `t`.
///
/// A matrix's columns are where the axes go: a turn takes x to (cos α, sin α) and y to (−sin α, cos α).
/// No 2x2 matrix can move the origin. In homogeneous coordinates a point is (x, y, 1), and the 1 picks up
/// a third column, which is the translation.
#[rustfmt::skip]
pub fn turn_then_move(degrees: f32, t: Vec2) -> Mat3 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    Mat3::new(
        cos, -sin, t.x,
        sin,  cos, t.y,
        0.0,  0.0, 1.0,
    )
}

/// Assignment 1's model matrix: the same turn in space, about the z axis.
pub fn model_matrix(degrees: f32) -> Mat4 {
    turn_then_move(degrees, Vec2::zeros()).to_homogeneous()
}

/// Turns space about `axis`, counter-clockwise when that points at you.
///
/// With `n` the unit axis, the part `n nᵀ v` of a vector lies along it and stays. The rest, `v − n nᵀ v`, turns
/// in the plane that it spans with `n × v`. Adding the two gives Rodrigues' formula, where `N v = n × v`:
/// ```text
/// R = cos α · I + (1 − cos α) · n nᵀ + sin α · N
/// ```
pub fn axis_rotation(axis: Vec3, degrees: f32) -> Mat4 {
    let (n, (sin, cos)) = (axis.normalize(), degrees.to_radians().sin_cos());
    (cos * Mat3::identity() + (1.0 - cos) * n * n.transpose() + sin * n.cross_matrix()).to_homogeneous()
}

/// Moves the world so that the `eye` is at the origin, looking along −z at `target`, with +y towards `up`.
///
/// The camera gazes along `g`, with its top along `t`. The rotation from the world's axes to the camera's has
/// the columns `g × t`, `t` and `−g`. We need the way back, and a rotation's inverse is its transpose.
pub fn view_matrix(eye: Vec3, target: Vec3, up: Vec3) -> Mat4 {
    let g = (target - eye).normalize();
    let t = (up - up.dot(&g) * g).normalize();
    Mat3::from_columns(&[g.cross(&t), t, -g]).transpose().to_homogeneous() * Mat4::new_translation(&-eye)
}

/// The perspective projection. `n` and `f` are the **distances** to the near and far planes. (The lecture's are
/// z coordinates, and negative; its matrix then has `w = z`.)
///
/// First squash the frustum into a box. By similar triangles, a point at the distance `d = −z` is seen on the
/// near plane at `(n x / d, n y / d)`. A matrix cannot divide, so it puts `d` into `w`, by which the rasterizer
/// divides later. The third row makes the depth `(A d + B) / d`, and the near and far planes are to stay put:
/// ```text
/// A n + B = n²,   A f + B = f²     ⟹     A = n + f,   B = −n f
/// ```
/// Then an orthographic projection takes that box to the cube from −1 to 1, with the near plane at −1.
#[rustfmt::skip]
pub fn projection_matrix(fov_degrees: f32, aspect: f32, n: f32, f: f32) -> Mat4 {
    let squash = Mat4::new(
        n,   0.0,  0.0,      0.0,
        0.0, n,    0.0,      0.0,
        0.0, 0.0, -(n + f), -n * f,
        0.0, 0.0, -1.0,      0.0,
    );
    let top = n * (fov_degrees / 2.0).to_radians().tan();
    let right = aspect * top;
    let center = Mat4::new_translation(&vec3(0.0, 0.0, -(n + f) / 2.0));
    let scale = Mat4::new_nonuniform_scaling(&vec3(1.0 / right, 1.0 / top, 2.0 / (f - n)));
    scale * center * squash
}

/// The matrix for the normals of a surface whose points are moved by `m`.
///
/// A tangent `t` becomes `M t`, and the normal must stay perpendicular to it. `(M⁻ᵀ n) · (M t) = n · t = 0`, so
/// normals move by the inverse transpose.
pub fn normal_matrix(m: Mat4) -> Mat3 {
    m.fixed_view::<3, 3>(0, 0).try_inverse().unwrap_or_default().transpose()
}
