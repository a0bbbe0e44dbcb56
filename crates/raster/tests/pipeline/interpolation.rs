use proptest::prelude::*;
use textbook::rasterizer::{barycentric, interpolate};

use super::*;

channels! {
    struct Seen { position: Vec3, barycentric: Vec3, ddx: Vec3, ddy: Vec3, pixel: Vec2, depth: f32 }
}

const SIZE: (usize, usize) = (75, 50);

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn fragments_agree_with_the_textbooks_perspective_correction(corners in prop::array::uniform3((-3.0..3f32, -3.0..3f32, -9.0..2f32))) {
        // Some corners are behind the eye. The textbook divides by w, so none may be level with it.
        let triangle = corners.map(|(x, y, z)| vec3(x, y, z));
        prop_assume!(Mat3::from_columns(&triangle).determinant().abs() > 2.0 && triangle.iter().all(|corner| corner.z.abs() > 0.05));
        let lens = Camera::perspective(degrees(60.0), 1.5, 0.5, 50.0).unwrap();
        let zero = Vec3::zeros();
        let unseen = Seen { position: zero, barycentric: zero, ddx: zero, ddy: zero, pixel: Vec2::zeros(), depth: 2.0 };
        let mut frame = Frame::filled(SIZE.0, SIZE.1, unseen).unwrap();
        frame.draw(&Mesh::from_triangles([triangle]), |&p| (apply(&lens.view_to_clip(), p), p), |f| {
            Seen { position: **f, barycentric: f.barycentric(), ddx: f.ddx(), ddy: f.ddy(), pixel: f.pixel(), depth: f.depth() }
        });

        // The textbook's formulas, on corners that are not snapped.
        let clip = triangle.map(|corner| apply(&lens.view_to_clip(), corner));
        let on_screen = clip.map(|corner| (viewport(SIZE.0, SIZE.1) * corner / corner.w).xy());
        let blend = |pixel, values| interpolate(barycentric(pixel, on_screen), clip.map(|corner| corner.w).into(), values);
        let depths = frame.depth();
        for (place, seen) in frame.samples(0).enumerate() {
            let pixel = vec2(place.0 as f32 + 0.5, place.1 as f32 + 0.5);
            let (barycentric, position) = (blend(pixel, [Vec3::x(), Vec3::y(), Vec3::z()]), blend(pixel, triangle));
            if barycentric.min() < 0.01 || position.z > -0.55 {
                prop_assert!(seen.depth == 2.0 || (barycentric.min() > -0.01 && position.z < -0.45));
                continue;
            }
            let clip = apply(&lens.view_to_clip(), position);
            prop_assert_eq!(seen.pixel, pixel);
            prop_assert!((seen.barycentric - barycentric).amax() < 1e-4);
            prop_assert!((seen.position - position).amax() < 1e-3);
            prop_assert!((seen.depth - clip.z / clip.w).abs() < 1e-4);
            // The depth buffer's plane goes through the snapped corners.
            prop_assert!((depths[place] - clip.z / clip.w).abs() < 2e-3);
            for (slope, step) in [(seen.ddx, vec2(8.0, 0.0)), (seen.ddy, vec2(0.0, 8.0))] {
                // For a ratio of linear functions, the derivative is the harmonic mean of the differences on either side.
                let (ahead, behind) = (blend(pixel + step, triangle) - position, position - blend(pixel - step, triangle));
                let expected = ahead / step.norm() * 2.0 * ahead.dot(&behind) / ahead.dot(&(ahead + behind));
                prop_assert!((slope - expected).amax() < 1e-3 * expected.amax());
            }
        }
    }

    #[test]
    fn a_supersampled_scene_is_the_textbooks(eye in [-2.0..2f32, -2.0..2.0, 0.5..2.0], mode in 0..3usize) {
        let (mesh, camera) = (Mesh::torus(0.4, 6), camera(1.5, eye.into()));
        let paint = |v: &Vertex| Rgb::new(v.uv.x, v.uv.y, 1.0);
        let mut oracle = textbook(SIZE, ALL_MODES[mode]);
        oracle.draw_mesh(&mesh, Mat4::identity(), camera.world_to_view(), camera.view_to_clip(), paint);
        let mut frame = Frame::new(SIZE.0, SIZE.1).unwrap().antialias(ALL_MODES[mode]).unwrap();
        frame.draw(&mesh, camera.vertex_stage(Mat4::identity()), |f| paint(f));
        let (image, expected) = (frame.resolve(), oracle.resolve());
        // Rounding may give a sample on an outline to the other side.
        let differing = image.enumerate().filter(|&(pixel, &color)| (color - expected[pixel]).map(f32::abs).max_channel() > 2e-3);
        prop_assert!(differing.count() <= 2);
    }

    #[test]
    fn a_varying_never_leaves_the_range_of_its_corners(
        triangle in sloped_triangle(SIZE),
        values in prop::array::uniform3(prop::array::uniform4(corner_value())),
        thinness in prop::sample::select(&[1.0, 1e-2][..]),
        mode in 0..4usize,
    ) {
        let [a, b, c] = triangle;
        let (values, mode) = (values.map(Vec4::from), ALL_MODES[mode]);
        let mesh = Mesh::from_triangles([[(a, values[0]), (b, values[1]), (b.lerp(&c, thinness), values[2])]]);
        let (least, most) = (values[0].inf(&values[1]).inf(&values[2]), values[0].sup(&values[1]).sup(&values[2]));
        let lines = Geometry::lines(&mesh.vertices, &[[0, 1], [1, 2]], 3.0);
        for geometry in [(&mesh).into(), Geometry::wireframe(&mesh, 2.0), lines, Geometry::points(&mesh.vertices, 3.0)] {
            let mut frame = Frame::filled(SIZE.0, SIZE.1, values[0]).unwrap().antialias(mode).unwrap();
            frame.draw(geometry, |&corner| corner, |f| **f);
            for sample in 0..mode.samples() {
                prop_assert!(frame.samples(sample).pixels().iter().all(|value| least <= *value && *value <= most));
            }
        }
    }
}

/// Ones that are often equal, so that a whole edge lies at the end of the range.
fn corner_value() -> impl Strategy<Value = f32> {
    prop_oneof![3 => prop::sample::select(&[0.0, 0.0, 0.8, 1.0, -0.3, 1e-42, 3e30][..]), 1 => -9.0..9f32]
}

#[test]
fn a_constant_varying_stays_exact_and_others_stay_in_range() {
    let place = camera(1.0, vec3(1.0, 2.0, 2.0)).vertex_stage(Mat4::identity());
    let mut frame = Frame::filled(61, 61, vec2(0.1, 0.5)).unwrap().antialias(Antialias::Msaa4).unwrap();
    frame.draw(&Mesh::cube(), |v| (place(v).0, vec2(0.1, v.uv.x)), |f| **f);
    for sample in 0..4 {
        assert!(frame.samples(sample).pixels().iter().all(|v| v.x == 0.1 && (0.0..=1.0).contains(&v.y)));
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
