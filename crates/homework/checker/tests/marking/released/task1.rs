use raster::math::*;

pub fn model_matrix(degrees: f32) -> Mat4 {
    axis_rotation(Vec3::z(), degrees)
}

pub fn projection_matrix(fov_degrees: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    lecture(near.abs() * (fov_degrees / 2.0).to_radians().tan(), aspect, near, far)
}

pub fn axis_rotation(axis: Vec3, degrees: f32) -> Mat4 {
    Mat4::new_rotation(axis.normalize() * degrees.to_radians())
}

/// The lecture's projection: squash the frustum into a box, then map the box to the cube.
#[rustfmt::skip]
pub fn lecture(top: f32, aspect: f32, n: f32, f: f32) -> Mat4 {
    let squash = Mat4::new(
        n,   0.0, 0.0,   0.0,
        0.0, n,   0.0,   0.0,
        0.0, 0.0, n + f, -n * f,
        0.0, 0.0, 1.0,   0.0,
    );
    let center = Mat4::new_translation(&vec3(0.0, 0.0, -(n + f) / 2.0));
    Mat4::new_nonuniform_scaling(&vec3(1.0 / (top * aspect), 1.0 / top, 2.0 / (n - f))) * center * squash
}
