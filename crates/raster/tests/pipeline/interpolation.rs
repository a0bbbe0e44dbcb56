use proptest::prelude::*;
use raster::nalgebra::{Matrix3, Vector3};

use super::*;

channels! {
    struct Seen { position: Vec3, weights: Vec3, ddx: Vec3, ddy: Vec3, pixel: Vec2, depth: f32 }
}

const SIZE: (usize, usize) = (75, 50);

/// Casts the ray through a point of the screen at the triangle, in doubles, and returns the hit's weights.
fn oracle_weights(lens: &Camera, triangle: [Vec3; 3], x: f64, y: f64) -> Vector3<f64> {
    let to_clip = lens.view_to_clip().cast::<f64>();
    let (ndc_x, ndc_y) = (2.0 * x / SIZE.0 as f64 - 1.0, 1.0 - 2.0 * y / SIZE.1 as f64);
    let ray = Vector3::new(ndc_x / to_clip.m11, ndc_y / to_clip.m22, -1.0);
    let shares = Matrix3::from_columns(&triangle.map(|corner| corner.cast())).try_inverse().unwrap() * ray;
    shares / shares.sum()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn fragments_agree_with_ray_casting(corners in prop::array::uniform3((-3.0..3f32, -3.0..3f32, -9.0..2f32))) {
        // Some corners are behind the eye.
        let triangle = corners.map(|(x, y, z)| vec3(x, y, z));
        prop_assume!(Mat3::from_columns(&triangle).determinant().abs() > 2.0);
        let lens = Camera::perspective(degrees(60.0), 1.5, 0.5, 50.0).unwrap();
        let zero = Vec3::zeros();
        let unseen = Seen { position: zero, weights: zero, ddx: zero, ddy: zero, pixel: Vec2::zeros(), depth: 2.0 };
        let mut frame = Frame::filled(SIZE.0, SIZE.1, unseen).unwrap();
        frame.draw(&Mesh::from_triangles([triangle]), |&p| (apply(&lens.view_to_clip(), p), p), |f| {
            Seen { position: **f, weights: f.barycentric(), ddx: f.ddx(), ddy: f.ddy(), pixel: f.pixel(), depth: f.depth() }
        });

        let (depths, corners) = (frame.depth(), Mat3::from_columns(&triangle).cast::<f64>());
        let point = |x, y| corners * oracle_weights(&lens, triangle, x, y);
        for (place, seen) in frame.samples(0).enumerate() {
            let (x, y) = (place.0 as f64 + 0.5, place.1 as f64 + 0.5);
            let (weights, position) = (oracle_weights(&lens, triangle, x, y), point(x, y));
            if weights.min() < 0.01 || position.z > -0.55 {
                prop_assert!(seen.depth == 2.0 || (weights.min() > -0.01 && position.z < -0.45));
                continue;
            }
            let clip = apply(&lens.view_to_clip(), position.cast());
            prop_assert_eq!(seen.pixel.cast(), raster::nalgebra::Vector2::new(x, y));
            prop_assert!((seen.weights.cast() - weights).amax() < 1e-4);
            prop_assert!((seen.position.cast() - position).amax() < 1e-3);
            prop_assert!((seen.depth - clip.z / clip.w).abs() < 1e-4);
            // The depth buffer's plane goes through the snapped corners.
            prop_assert!((depths[place] - clip.z / clip.w).abs() < 2e-3);
            for (slope, (dx, dy)) in [(seen.ddx, (1e-4, 0.0)), (seen.ddy, (0.0, 1e-4))] {
                let expected = (point(x + dx, y + dy) - point(x - dx, y - dy)) / 2e-4;
                prop_assert!((slope.cast() - expected).amax() < 1e-3 * expected.amax());
            }
        }
    }
}

#[test]
fn a_constant_varying_stays_exact_and_others_stay_in_range() {
    let place = camera(1.0, vec3(1.0, 2.0, 2.0)).vertex_stage(Mat4::identity());
    let mut frame = Frame::filled(61, 61, vec2(0.1, 0.5)).unwrap().antialias(Antialias::Msaa4).unwrap();
    frame.draw(&Mesh::cube(), |v| (place(v).0, vec2(0.1, v.uv.x)), |f| **f);
    for sample in 0..4 {
        assert!(
            frame.samples(sample).pixels().iter().all(|v| v.x == 0.1 && (-1e-6..1.000_001).contains(&v.y))
        );
    }
}

#[test]
fn models_of_any_scale_look_the_same() {
    let render = |size: f32| {
        let lens = Camera::perspective(degrees(45.0), 1.0, size, 9.0 * size).unwrap();
        let camera = lens.look_at(vec3(1.0, 2.0, 3.0) * size, Vec3::zeros(), Vec3::y()).unwrap();
        let mut frame = Frame::new(64, 64).unwrap();
        frame.draw(&Mesh::sphere(8), camera.vertex_stage(scale(size)), shaders::normal);
        frame.resolve().encode(Encoding::Linear)
    };
    for size in [1e-12, 1e-6, 1e6, 1e12] {
        assert!(render(size).psnr(&render(1.0)).unwrap() > 60.0, "{size}");
    }
}

#[test]
fn many_primitives_in_one_block_take_nothing_from_an_earlier_pass() {
    let numbers: Vec<usize> = (0..16).collect();
    let mut frame = Frame::filled(4, 4, -1.0).unwrap();
    // Each point lights one pixel, and the second pass shows five of them in other places.
    for (shown, offset) in [(0..16, 0.0), (5..10, 100.0)] {
        let place = |&number: &usize| {
            let pixel = if shown.contains(&number) { number - shown.start } else { 99 };
            let center = vec2((pixel % 4) as f32 + 0.5, (pixel / 4) as f32 + 0.5);
            (at_pixel((4, 4), center, 0.0), number as f32 + offset)
        };
        frame.clear();
        frame.draw(Geometry::points(&numbers, 1.0), place, |f| **f);
        let expected: Vec<_> = shown.clone().map(|number| number as f32 + offset).collect();
        assert_eq!(frame.samples(0).pixels()[..shown.len()], expected);
    }
}

#[test]
fn under_msaa_a_sliver_is_shaded_alike_whichever_corner_comes_first() {
    // It covers samples of the second row of pixels, but none of their centres.
    let (size, sliver) = ((64, 4), [vec2(0.0, 1.4), vec2(64.0, 1.05), vec2(64.0, 1.45)]);
    let [first, second, third] = [0, 1, 2].map(|turn| {
        let corners = [0, 1, 2].map(|i| sliver[(i + turn) % 3]);
        let mut frame = Frame::filled(size.0, size.1, -1.0).unwrap().antialias(Antialias::Msaa4).unwrap();
        frame.draw(&Mesh::from_triangles([corners]), |&p| (at_pixel(size, p, 0.0), p.x), |x| **x);
        (0..4).flat_map(|sample| frame.samples(sample).into_pixels()).collect::<Vec<_>>()
    });
    assert!(first.iter().filter(|&&x| x >= 0.0).count() > 40);
    for other in [second, third] {
        assert!(first.iter().zip(other).all(|(a, b)| (a - b).abs() < 1e-2));
    }
}

#[test]
fn a_fragment_knows_its_triangles_corners() {
    let corners = [vec3(-1.0, -1.0, 0.1), vec3(3.0, -1.0, -7.3), vec3(-1.0, 3.0, 2.9)];
    let mut frame = Frame::filled(8, 8, Vec3::zeros()).unwrap();
    let place = |p: &Vec3| (vec4(p.x, p.y, 0.0, 1.0), p.z);
    frame.draw(&Mesh::from_triangles([corners]), place, |f| vec3(f.corner(0), f.corner(1), f.corner(2)));
    let expected = vec3(0.1, -7.3, 2.9);
    assert!(frame.samples(0).pixels().iter().all(|z| z.x == expected.x && (z - expected).amax() < 1e-6));
}
