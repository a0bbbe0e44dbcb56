use proptest::prelude::*;

use super::*;

/// Points on the subpixel grid, which snapping leaves alone: coarse ones to make ties, and far ones
/// to make edge functions that do not fit 32 bits.
fn corner() -> impl Strategy<Value = Vec2> {
    let steps = |low: i32, high: i32, per_pixel: i32| {
        let coordinate =
            move || (low * per_pixel..high * per_pixel).prop_map(move |c| c as f32 / per_pixel as f32);
        (coordinate(), coordinate()).prop_map(|(x, y)| vec2(x, y))
    };
    prop_oneof![
        steps(-8, 136, 2),
        steps(60, 68, 8),
        steps(-20, 150, 256),
        steps(-6900, 7000, 256),
        steps(-6900, 23_000, 4)
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn coverage_is_exactly_the_textbooks(triangle in [corner(), corner(), corner()], mode in 0..4usize) {
        let (size, mode) = ((128, 128), ALL_MODES[mode]);
        let triangle = triangle.map(|corner| at_pixel(size, corner, 0.0));
        let expected = textbook_triangle(size, mode, triangle).colors;
        for (sample, counts) in overdraw(size, mode, &Mesh::from_triangles([triangle])).iter().enumerate() {
            for (pixel, &count) in counts.enumerate() {
                prop_assert!(count == expected[sample][pixel].r, "sample {sample} of {pixel:?}: {count}");
            }
        }
    }

    #[test]
    fn triangles_over_many_tiles_lose_no_sample(corners in prop::array::uniform3((-100..1100i16, -100..600i16))) {
        let size = (512, 256);
        let triangle = corners.map(|(x, y)| at_pixel(size, vec2(x.into(), y.into()) / 2.0, 0.0));
        let mesh = Mesh::from_triangles([triangle]);
        let drawn = Frame::filled(512, 256, ()).unwrap().pass(|pass| _ = pass.draw_depth(&mesh, |&corner| corner));
        let expected = &textbook_triangle(size, Antialias::None, triangle).colors[0];
        prop_assert_eq!(drawn.samples_covered, expected.pixels().iter().filter(|color| color.r > 0.0).count() as u64);
    }

    #[test]
    fn clipping_leaves_what_the_textbook_leaves(corners in prop::array::uniform3((-3.0..3f32, -3.0..3f32, -9.0..2f32)), mode in 0..4usize) {
        // Corners lie behind the eye, and beyond the far plane.
        let (size, mode) = ((75, 50), ALL_MODES[mode]);
        let lens = perspective(degrees(60.0), 1.5, 1.0, 6.0).unwrap();
        let triangle = corners.map(|(x, y, z)| apply(&lens, vec3(x, y, z)));
        let oracle = textbook_triangle(size, mode, triangle);
        let outline: Vec<_> = textbook::rasterizer::clip(&triangle).into_iter().map(|corner| oracle.to_screen(corner).position.xy()).collect();
        for (sample, counts) in overdraw(size, mode, &Mesh::from_triangles([triangle])).iter().enumerate() {
            for ((x, y), &count) in counts.enumerate().filter(|&(pixel, &count)| count != oracle.colors[sample][pixel].r) {
                // The two may round a corner to neighbouring subpixels.
                let point = vec2(x as f32, y as f32) + oracle.offsets[sample];
                let is_near = |i: usize| distance_to_segment(point, outline[i], outline[(i + 1) % outline.len()]) < 1.5 / 256.0;
                prop_assert!(count <= 1.0 && (0..outline.len()).any(is_near), "{point:?}: {count}");
            }
        }
    }

    #[test]
    fn a_fan_covers_every_sample_exactly_once(size in (1..90usize, 1..90usize), hub in (0.0..1f32, 0.0..1f32), mode in 0..4usize) {
        // Half-pixel steps put edges through pixel centres, where the fill rule decides.
        let (width, height) = (size.0 as f32, size.1 as f32);
        let hub = vec2(hub.0 * width, hub.1 * height).map(|c| (2.0 * c).round() / 2.0);
        let rim = [vec2(0.0, 0.0), vec2(width, 0.0), vec2(width, height), vec2(0.0, height)];
        let fan = Mesh::from_triangles((0..4).map(|i| [hub, rim[i], rim[(i + 1) % 4]].map(|c| at_pixel(size, c, 0.0))));
        for counts in overdraw(size, ALL_MODES[mode], &fan) {
            prop_assert!(counts.pixels().iter().all(|&count| count == 1.0));
        }
    }

    #[test]
    fn from_inside_a_closed_mesh_every_sample_is_covered_once(eye in [-0.5..0.5f32, -0.5..0.5, 0.1..0.5], rings in 3..24u32, fov in 0.05..150f32) {
        // Triangles pass behind the eye and, through a narrow lens, far beyond the guard band.
        let lens = Camera::perspective(degrees(fov), 1.5, 0.01, 50.0).unwrap();
        let to_clip = lens.look_at(Vec3::from(eye) * 0.7, Vec3::zeros(), Vec3::y()).unwrap().world_to_clip();
        let mesh = Mesh::sphere(rings).map(|vertex| apply(&to_clip, vertex.position));
        for counts in overdraw((99, 66), Antialias::Msaa4, &mesh) {
            prop_assert!(counts.pixels().iter().all(|&count| count == 1.0));
        }
    }
}

#[test]
fn the_near_and_far_planes_cut_where_they_stand() {
    // Depth runs from −2 on the left to 2 on the right.
    let ramp = screen().map(|v| vec4(v.position.x, v.position.y, 2.0 * v.position.x, 1.0));
    let counts = &overdraw((16, 4), Antialias::None, &ramp)[0];
    assert!(counts.enumerate().all(|((x, _), &count)| (count == 1.0) == (4..12).contains(&x)));
}

#[test]
fn culling_and_facing_agree_that_counter_clockwise_is_the_front() {
    let mirrored = screen().map(|v| Vertex { position: vec3(-v.position.x, v.position.y, 0.0), ..*v });
    for (mesh, front) in [(screen(), true), (mirrored, false)] {
        for (cull, drawn) in [(Cull::None, true), (Cull::Back, front), (Cull::Front, !front)] {
            // The steeper slope needs clipping.
            for slope in [0.0, 3.0] {
                let mut frame = Frame::filled(5, 5, 0.0).unwrap();
                let vertex = |v: &Vertex| (vec4(v.position.x, v.position.y, slope * v.position.y, 1.0), ());
                frame.pass(|pass| {
                    _ = pass.draw(&mesh, vertex, |f| if f.is_front() { 1.0 } else { -1.0 }).cull(cull)
                });
                let expected = if !drawn {
                    0.0
                } else if front {
                    1.0
                } else {
                    -1.0
                };
                assert_eq!(frame.samples(0)[(2, 2)], expected, "{cull:?}, front {front}, slope {slope}");
            }
        }
    }
}

#[test]
fn antialiasing_leaves_no_seam_and_measures_area() {
    for mode in &ALL_MODES[1..] {
        let mut frame = Frame::new(70, 70).unwrap().antialias(*mode).unwrap();
        let square = Mesh::quad(Vec3::zeros(), vec3(0.6, 0.2, 0.0), vec3(-0.2, 0.6, 0.0));
        frame.draw(&square, at_depth(0.0), |_| Rgb::WHITE);
        let image = frame.resolve();
        assert!((25..45).all(|x| (25..45).all(|y| image[(x, y)] == Rgb::WHITE)), "{mode:?}");
        assert!(image.pixels().iter().any(|pixel| 0.0 < pixel.r && pixel.r < 1.0));
        let area: f32 = image.pixels().iter().map(|pixel| pixel.r).sum();
        assert!((area - 0.4 * 70.0 * 70.0).abs() < 4.0, "{mode:?}: {area}");
    }
}

#[test]
fn each_sample_has_its_own_depth() {
    // Two planes cross in the middle of column 2.
    for mode in &ALL_MODES[1..] {
        let mut frame = Frame::new(5, 1).unwrap().antialias(*mode).unwrap();
        for (slope, color) in [(0.5, Rgb::WHITE), (-0.5, Rgb::BLACK)] {
            frame.draw(
                &screen(),
                |v| (vec4(v.position.x, v.position.y, slope * v.position.x, 1.0), ()),
                |_| color,
            );
        }
        assert_eq!(frame.resolve().map(|pixel| pixel.r).pixels(), [1.0, 1.0, 0.5, 0.0, 0.0], "{mode:?}");
    }
}

#[test]
fn a_viewport_moves_the_view_and_a_scissor_cuts_it() {
    let viewport = raster::Rect { x: 61, y: 3, width: 20, height: 70 };
    let scissor = raster::Rect { x: 0, y: 10, width: 70, height: usize::MAX };
    let (mut frame, mesh) = (Frame::filled(90, 80, -1.0).unwrap(), screen().transformed(&scale(2.0)));
    frame.pass(|pass| _ = pass.draw(&mesh, at_depth(0.0), |uv| uv.x).viewport(viewport).scissor(scissor));
    for ((x, y), &u) in frame.samples(0).enumerate() {
        let inside = (61..70).contains(&x) && (10..73).contains(&y);
        let expected = if inside { 0.25 + (x as f32 - 60.5) / 40.0 } else { -1.0 };
        assert!((u - expected).abs() < 1e-5, "({x}, {y}): {u}");
    }
}
