use raster::math::*;

pub fn camera_ray(x: usize, y: usize, width: usize, height: usize, fov_degrees: f32) -> Vec3 {
    textbook::whitted::camera_ray(vec2(x as f32 + 0.5, y as f32 + 0.5), (width, height), fov_degrees)
}

pub fn ray_triangle(origin: Vec3, direction: Vec3, corners: [Vec3; 3]) -> Option<(f32, f32, f32)> {
    solve(origin, direction, corners).filter(|&(t, u, v)| t > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0)
}

/// `(t, u, v)`, by inverting a matrix.
pub fn solve(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<(f32, f32, f32)> {
    let unknowns = Mat3::from_columns(&[-direction, b - a, c - a]).try_inverse()? * (origin - a);
    Some((unknowns.x, unknowns.y, unknowns.z))
}
