//! A student's projection matrix, whichever convention it follows.

use raster::prelude::*;

use crate::{key, panics};

/// The type of `projection_matrix`.
pub type Projection = fn(f32, f32, f32, f32) -> Mat4;

/// The matrix in the library's convention: `near` and `far` are distances, `w` is `−z`, and the near plane is at −1.
pub fn lens(projection: Projection, fov: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    let with_sign = |sign: f32, [fov, aspect, near, far]: [f32; 4]| {
        let matrix = projection(fov, aspect, sign * near, sign * far);
        let [near, far] = [near, far].map(|distance| project(&matrix, -Vec3::z() * distance).z);
        let scale = if matrix.m43 == 0.0 { 1.0 } else { -matrix.m43 };
        stretch(vec3(1.0, 1.0, if near > far { -1.0 } else { 1.0 })) * matrix / scale
    };
    // The sign that the student has in mind is the one with which more comes out right.
    let score = |sign| {
        let matrix = panics::catch(|| with_sign(sign, [90.0, 1.0, 1.0, 3.0])).ok()?;
        let errors = matrix - key::projection_matrix(90.0, 1.0, 1.0, 3.0);
        Some(errors.iter().filter(|error| error.abs() < 1e-3).count())
    };
    with_sign(if score(-1.0) > score(1.0) { -1.0 } else { 1.0 }, [fov, aspect, near, far])
}

/// Where `point` lands, after the division by `w`.
pub fn project(matrix: &Mat4, point: Vec3) -> Vec3 {
    let clip = apply(matrix, point);
    clip.xyz() / clip.w
}
