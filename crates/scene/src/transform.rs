//! The matrices that carry a vertex from its model to the screen.
//!
//! ```text
//! model ──translation, rotation, scale──▶ world ──look_at──▶ view
//!       ──perspective or orthographic──▶ clip ──÷ w──▶ NDC ──viewport──▶ pixels
//! ```

use crate::{Error, Result, math::*};

/// Moves by `offset`.
pub fn translation(offset: Vec3) -> Mat4 {
    Mat4::new_translation(&offset)
}

/// Scales by `factor` about the origin.
pub fn scale(factor: f32) -> Mat4 {
    Mat4::new_scaling(factor)
}

/// Scales by a different factor along each axis.
pub fn stretch(factors: Vec3) -> Mat4 {
    Mat4::new_nonuniform_scaling(&factors)
}

/// Rotates by `angle` about `axis`, counter-clockwise when the axis points at you.
///
/// Rodrigues' formula, with `N` the matrix for which `N v = n × v`:
/// ```text
/// R = cos α · I + (1 − cos α) · n nᵀ + sin α · N
/// ```
/// [`direction`] makes an axis of any vector, and refuses a zero one.
///
/// ```
/// # use raster_scene::prelude::*;
/// let quarter_turn = rotation(Vec3::z_axis(), degrees(90.0));
/// assert!((quarter_turn.transform_vector(&Vec3::x()) - Vec3::y()).norm() < 1e-6);
/// ```
pub fn rotation(axis: UnitVec3, angle: Angle) -> Mat4 {
    let (n, (sin, cos)) = (axis.into_inner(), angle.sin_cos());
    let r = cos * Mat3::identity() + (1.0 - cos) * n * n.transpose() + sin * n.cross_matrix();
    r.to_homogeneous()
}

/// World to view space: puts `eye` at the origin, `target` on the −z axis and `up` towards +y.
///
/// Looking straight along `up` leaves the roll open, and some upright frame is chosen.
///
/// # Errors
/// If `eye` and `target` coincide or are not finite.
pub fn look_at(eye: Vec3, target: Vec3, up: Vec3) -> Result<Mat4> {
    let back = *direction(eye - target).map_err(|_| {
        let (eye, target) = (eye.as_slice(), target.as_slice());
        Error::Invalid(format!("cannot look from {eye:?} at {target:?}; give two different, finite points"))
    })?;
    let across = direction(up).ok().and_then(|up| up.cross(&back).try_normalize(1e-6));
    let top = back.cross(&across.unwrap_or_else(|| perpendiculars(back).0)).normalize();
    let axes = Mat3::from_columns(&[top.cross(&back), top, back]);
    Ok(axes.transpose().to_homogeneous() * translation(-eye))
}

/// View to clip space with perspective. `fov` is the full vertical angle, and `aspect` is width / height.
///
/// `near` and `far` are positive distances, which map to −1 and +1 after the division by `w = −z`.
/// `far` may be infinite. Where it is over 10,000 times `near` it maps to 0.999999, so that rounding hides nothing
/// in front of it.
///
/// # Errors
/// Unless 0 < `near` < `far`, 0° < `fov` < 180° and `aspect` > 0.
pub fn perspective(fov: Angle, aspect: f32, near: f32, far: f32) -> Result<Mat4> {
    if !(0.0 < near && near < far) {
        return Err(Error::DepthRange { near, far });
    }
    let f = 1.0 / (fov.to_radians() / 2.0).tan();
    if !(degrees(0.0) < fov && fov < degrees(180.0) && aspect > 0.0 && (f / aspect).is_normal()) {
        return Err(Error::Invalid(format!(
            "need a field of view between 0 and 180 degrees and a positive aspect, got {} and {aspect}",
            fov.to_degrees()
        )));
    }
    let (mut a, mut b) = match far {
        f32::INFINITY => (-1.0, -2.0 * near),
        _ => ((far + near) / (near - far), 2.0 * near * (far / (near - far))),
    };
    if far > 1e4 * near {
        // Depth nears 1 as 1 − 2 near / distance, so rounding would carry much of such a range onto the far plane, where
        // it is not drawn. Shrinking depth towards −1 leaves room for that: z + w becomes `shrink` · (z + w).
        let shrink = 1.0 - 4.0 * f32::EPSILON;
        (a, b) = ((a - 1.0) * shrink + 1.0, b * shrink);
    }
    #[rustfmt::skip]
    let matrix = Mat4::new(
        f / aspect, 0.0,  0.0, 0.0,
        0.0,        f,    0.0, 0.0,
        0.0,        0.0,  a,   b,
        0.0,        0.0, -1.0, 0.0,
    );
    Ok(matrix)
}

/// View to clip space without perspective: the box between these planes becomes the cube from −1 to 1.
///
/// `near` and `far` are distances along −z. Here they may be zero or negative.
///
/// # Errors
/// If the box has no volume.
pub fn orthographic(left: f32, right: f32, bottom: f32, top: f32, near: f32, far: f32) -> Result<Mat4> {
    let (low, high) = (vec3(left, bottom, -near), vec3(right, top, -far));
    let factors = (high - low).map(|side| 2.0 / side);
    if !factors.iter().all(|factor| factor.is_normal()) {
        return Err(Error::Invalid(format!(
            "the view box {left}..{right}, {bottom}..{top}, {near}..{far} has no volume; give each side a finite length"
        )));
    }
    Ok(stretch(factors) * translation(-(low + high) / 2.0))
}

/// NDC to pixels: (−1, 1) becomes the picture's top left corner and (1, −1) its bottom right. Depth is kept.
pub fn viewport(width: usize, height: usize) -> Mat4 {
    let (x, y) = (width as f32 / 2.0, height as f32 / 2.0);
    translation(vec3(x, y, 0.0)) * stretch(vec3(x, -y, 1.0))
}

/// The matrix that keeps normals perpendicular to a surface moved by `transform`: the inverse transpose.
///
/// It is scaled so that rotations and uniform scalings keep a normal's length. It is built from
/// cofactors, so a transform that flattens the model gives the flat side's normal rather than NaN.
pub fn normal_matrix(transform: &Mat4) -> Mat3 {
    let linear = transform.fixed_view::<3, 3>(0, 0).into_owned();
    let linear = linear / linear.amax().max(f32::MIN_POSITIVE);
    let [x, y, z] = [0, 1, 2].map(|i| linear.column(i).into_owned());
    let cofactors = Mat3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)]);
    let mirror = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    cofactors * (mirror * 3f32.sqrt() / cofactors.norm().max(f32::MIN_POSITIVE))
}

/// `matrix · (point, 1)`, before any division by `w`. Add `.xyz()` if the matrix is affine.
#[inline(always)]
pub fn apply(matrix: &Mat4, point: Vec3) -> Vec4 {
    let [x, y, z, w] = matrix.data.0;
    Vec4::from(x) * point.x + Vec4::from(y) * point.y + Vec4::from(z) * point.z + Vec4::from(w)
}
