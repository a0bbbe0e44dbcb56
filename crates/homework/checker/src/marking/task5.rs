//! Marking assignment 5.

use raster::math::*;

use super::{task0::RADIANS, *};

type Hit = Option<(f32, f32, f32)>;

fn stretched(direction: Vec3, x: f32, y: f32) -> Vec3 {
    direction.component_mul(&vec3(x, y, 1.0)).normalize()
}

/// The hit on the parallelogram of which the triangle is one half.
fn parallelogram(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Hit {
    let other_half =
        || ray_triangle(origin, direction, [b + c - a, c, b]).map(|(t, u, v)| (t, 1.0 - u, 1.0 - v));
    ray_triangle(origin, direction, [a, b, c]).or_else(other_half)
}

fn camera_cases() -> Vec<Case> {
    let inputs: [([usize; 4], f32); 6] = [
        ([0, 0, 2, 2], 90.0),
        ([0, 0, 1, 1], 90.0),
        ([3, 1, 4, 2], 90.0),
        ([0, 1, 2, 2], 60.0),
        ([1, 4, 3, 5], 40.0),
        ([100, 700, 1280, 960], 90.0),
    ];
    inputs
        .map(|([x, y, width, height], fov_degrees)| call!(camera_ray(x, y, width, height, fov_degrees)))
        .into()
}

fn triangle_cases() -> Vec<Case> {
    let case =
        |origin: Vec3, direction: Vec3, corners: [Vec3; 3]| call!(ray_triangle(origin, direction, corners));
    let (down, flat) = (-Vec3::z(), [Vec3::zeros(), vec3(4.0, 0.0, 0.0), vec3(0.0, 4.0, 0.0)]);
    let mut cases = vec![
        case(vec3(1.0, 2.0, 3.0), down, flat),
        case(vec3(-1.0, 2.0, 3.0), down, flat).note("Here u is negative, so the point is outside."),
        case(vec3(2.0, -1.0, 3.0), down, flat).note("Here v is negative, so the point is outside."),
        case(vec3(3.0, 3.0, 3.0), down, flat),
        case(vec3(1.0, 2.0, -3.0), down, flat),
        case(vec3(1.0, 2.0, -3.0), -down, flat),
        case(vec3(1.0, 2.0, 3.0), down * 2.0, flat),
        case(vec3(1.0, 2.0, 3.0), Vec3::x(), flat)
            .note("The ray is parallel to the triangle, so the determinant is 0."),
        case(vec3(2.0, 0.0, 3.0), down, flat),
        case(vec3(2.0, 2.0, 3.0), down, flat),
        case(vec3(0.02, 0.04, 3.0), down, flat.map(|corner| corner / 50.0))
            .note("The triangle is small, and so is the determinant. Any threshold on it must be tiny."),
    ];
    let mut dice = dice();
    let mut place = || vec3(dice(), dice(), dice());
    cases.extend((0..40).map(|_| {
        let (origin, corners) = (place() * 3.0, [(); 3].map(|()| place() * 2.0));
        case(origin, place() * 0.5 - origin, corners)
    }));
    cases
}

pub fn exercises(list: &mut Vec<Exercise>) {
    exercise!(list, camera_ray, camera_cases)
        .mistake("corner-samples", |x, y, w, h, fov| {
            textbook::whitted::camera_ray(vec2(x as f32, y as f32), (w, h), fov)
        })
        .hint("The ray goes through the pixel's corner. Its centre is (x + 0.5, y + 0.5).")
        .mistake("upside-down", |x, y, w, h, fov| stretched(camera_ray(x, y, w, h, fov), 1.0, -1.0))
        .hint("The picture is upside down. Row 0 is on top, so y is 1 − 2 (y + 0.5) / height.")
        .mistake("degrees-for-radians", |x, y, w, h, fov| camera_ray(x, y, w, h, fov.to_degrees()))
        .hint(RADIANS)
        .mistake("field-of-view-ignored", |x, y, w, h, _| camera_ray(x, y, w, h, 90.0))
        .hint("The field of view is not used. Scale x and y by tan(fov / 2).")
        .mistake("aspect-ignored", |x, y, w, h, fov| {
            stretched(camera_ray(x, y, w, h, fov), h as f32 / w as f32, 1.0)
        })
        .hint("The picture is stretched. Multiply x by width / height.")
        .mistake("whole-number-aspect", |x, y, w, h, fov| {
            stretched(camera_ray(x, y, w, h, fov), (w / h * h) as f32 / w as f32, 1.0)
        })
        .hint("`width / height` rounds down. Convert both with `as f32` before dividing.")
        .mistake("direction-not-normalised", |x, y, w, h, fov| {
            camera_ray(x, y, w, h, fov) / -camera_ray(x, y, w, h, fov).z
        })
        .hint("The direction is not of length 1. Normalise it.");
    exercise!(list, ray_triangle, triangle_cases)
        .also_right(|o, d, c| ray_triangle(o, d, c).filter(|(_, u, v)| u.min(*v).min(1.0 - u - v) > 1e-5))
        .mistake("hit-behind-origin", |o, d, c| {
            ray_triangle(o, d, c).or(ray_triangle(o, -d, c).map(|(t, u, v)| (-t, u, v)))
        })
        .hint("The triangle is behind the ray's origin. Require t > 0.")
        .mistake("parallelogram", parallelogram)
        .hint("u and v are each below 1 but their sum is not. Require u + v ≤ 1.")
        .mistake("back-face-missed", |o, d, c| {
            ray_triangle(o, d, c).filter(|_| (c[1] - c[0]).cross(&(c[2] - c[0])).dot(&d) < 0.0)
        })
        .hint("Hits from behind are dropped. There the determinant is negative: test its absolute value.")
        .mistake("u-and-v-swapped", |o, d, c| ray_triangle(o, d, c).map(|(t, u, v)| (t, v, u)))
        .hint("u and v are swapped. u is the weight of the second corner, and v that of the third.")
        .mistake("t-is-a-distance", |o, d, c| ray_triangle(o, d.normalize(), c))
        .hint("t counts lengths of `direction`, so do not normalise that.");
}
