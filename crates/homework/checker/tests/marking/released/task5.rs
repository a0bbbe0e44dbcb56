use raster::math::*;

pub fn camera_ray(x: usize, y: usize, width: usize, height: usize, fov_degrees: f32) -> Vec3 {
    let (scale, aspect) = ((fov_degrees / 2.0).to_radians().tan(), width as f32 / height as f32);
    let (x, y) = (2.0 * (x as f32 + 0.5) / width as f32 - 1.0, 1.0 - 2.0 * (y as f32 + 0.5) / height as f32);
    vec3(x * aspect * scale, y * scale, -1.0).normalize()
}

pub fn ray_triangle(origin: Vec3, direction: Vec3, corners: [Vec3; 3]) -> Option<(f32, f32, f32)> {
    solve(origin, direction, corners).filter(|&(t, u, v)| t > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0)
}

/// `(t, u, v)`, by inverting a matrix.
pub fn solve(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<(f32, f32, f32)> {
    let unknowns = Mat3::from_columns(&[-direction, b - a, c - a]).try_inverse()? * (origin - a);
    Some((unknowns.x, unknowns.y, unknowns.z))
}
