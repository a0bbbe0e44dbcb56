//! Marking assignment 5.

use raster::math::*;
use raster_trace::{Ray, moller_trumbore};

use super::{task0::RADIANS, *};

type Hit = Option<(f32, f32, f32)>;

pub fn camera_ray(x: usize, y: usize, width: usize, height: usize, fov: f32) -> Vec3 {
    through([x, y, width, height], 0.5, slope(fov)).normalize()
}

fn slope(fov: f32) -> f32 {
    (fov.to_radians() / 2.0).tan()
}

/// The point at z = −1 that is seen `center` into a pixel, if the picture's top is at y = `slope`.
fn through(pixel_and_size: [usize; 4], center: f32, slope: f32) -> Vec3 {
    let [x, y, width, height] = pixel_and_size.map(|number| number as f32);
    vec3((2.0 * (x + center) - width) / height * slope, (1.0 - 2.0 * (y + center) / height) * slope, -1.0)
}

fn stretched(direction: Vec3, x: f32, y: f32) -> Vec3 {
    direction.component_mul(&vec3(x, y, 1.0)).normalize()
}

pub fn ray_triangle(origin: Vec3, direction: Vec3, corners: [Vec3; 3]) -> Hit {
    hit(Ray::new(origin, direction), corners)
}

fn hit(ray: Ray, corners: [Vec3; 3]) -> Hit {
    moller_trumbore(&ray, corners).map(|hit| (hit.t, hit.coordinates.x, hit.coordinates.y))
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

pub fn exercises() -> Vec<Exercise> {
    let camera = Exercise::new("camera_ray", camera_cases)
        .mistake(
            "corner-samples",
            "The ray goes through the pixel's corner. Its centre is (x + 0.5, y + 0.5).",
            |a| a.camera_ray = |x, y, w, h, fov| through([x, y, w, h], 0.0, slope(fov)).normalize(),
        )
        .mistake(
            "upside-down",
            "The picture is upside down. Row 0 is on top, so y is 1 − 2 (y + 0.5) / height.",
            |a| a.camera_ray = |x, y, w, h, fov| stretched(camera_ray(x, y, w, h, fov), 1.0, -1.0),
        )
        .mistake("degrees-for-radians", RADIANS, |a| {
            a.camera_ray = |x, y, w, h, fov| through([x, y, w, h], 0.5, (fov / 2.0).tan()).normalize()
        })
        .mistake(
            "field-of-view-ignored",
            "The field of view is not used. Scale x and y by tan(fov / 2).",
            |a| a.camera_ray = |x, y, w, h, _| camera_ray(x, y, w, h, 90.0),
        )
        .mistake("aspect-ignored", "The picture is stretched. Multiply x by width / height.", |a| {
            a.camera_ray = |x, y, w, h, fov| stretched(camera_ray(x, y, w, h, fov), h as f32 / w as f32, 1.0)
        })
        .mistake(
            "whole-number-aspect",
            "`width / height` rounds down. Convert both with `as f32` before dividing.",
            |a| {
                a.camera_ray = |x, y, w, h, fov| {
                    stretched(camera_ray(x, y, w, h, fov), (w / h * h) as f32 / w as f32, 1.0)
                }
            },
        )
        .mistake("direction-not-normalised", "The direction is not of length 1. Normalise it.", |a| {
            a.camera_ray = |x, y, w, h, fov| through([x, y, w, h], 0.5, slope(fov))
        });
    let triangle = Exercise::new("ray_triangle", triangle_cases)
        .also_right(|a| {
            a.ray_triangle =
                |o, d, c| ray_triangle(o, d, c).filter(|(_, u, v)| u.min(*v).min(1.0 - u - v) > 1e-5)
        })
        .mistake("hit-behind-origin", "The triangle is behind the ray's origin. Require t > 0.", |a| {
            a.ray_triangle = |o, d, c| hit(Ray { near: f32::NEG_INFINITY, ..Ray::new(o, d) }, c)
        })
        .mistake(
            "parallelogram",
            "u and v are each below 1 but their sum is not. Require u + v ≤ 1.",
            |a| a.ray_triangle = parallelogram,
        )
        .mistake(
            "back-face-missed",
            "Hits from behind are dropped. There the determinant is negative: test its absolute value.",
            |a| {
                a.ray_triangle = |o, d, c| {
                    ray_triangle(o, d, c).filter(|_| (c[1] - c[0]).cross(&(c[2] - c[0])).dot(&d) < 0.0)
                }
            },
        )
        .mistake(
            "u-and-v-swapped",
            "u and v are swapped. u is the weight of the second corner, and v that of the third.",
            |a| a.ray_triangle = |o, d, c| ray_triangle(o, d, c).map(|(t, u, v)| (t, v, u)),
        )
        .mistake("t-is-a-distance", "t counts lengths of `direction`, so do not normalise that.", |a| {
            a.ray_triangle = |o, d, c| ray_triangle(o, d.normalize(), c)
        });
    vec![camera, triangle]
}
