use proptest::prelude::*;

use super::*;

const SIZE: (usize, usize) = (80, 80);

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_thin_line_lights_one_pixel_in_each_step(a in [1.0..79f32, 1.0..79.0], b in [1.0..79f32, 1.0..79.0]) {
        let (a, b) = (Vec2::from(a), Vec2::from(b));
        let ends = [a, b].map(|end| at_pixel(SIZE, end, 0.0));
        let counts = &overdraw(SIZE, Antialias::None, Geometry::lines(&ends, &[[0, 1]], 1.0))[0];
        let lit: Vec<_> = counts.enumerate().filter(|(_, count)| **count > 0.0).map(|((x, y), _)| vec2(x as f32 + 0.5, y as f32 + 0.5)).collect();
        prop_assert!(lit.iter().all(|&pixel| distance_to_segment(pixel, a, b) < 1.2));
        let axis = (b - a).iamax();
        // An end within a few subpixels of a border may be snapped across it.
for step in (a[axis].min(b[axis]) + 0.01) as u8..=(a[axis].max(b[axis]) - 0.01) as u8 {
            prop_assert_eq!(lit.iter().filter(|pixel| pixel[axis] as u8 == step).count(), 1);
        }
    }
}

#[test]
fn wide_lines_and_points_have_their_area() {
    let ends = [vec2(10.0, 20.0), vec2(70.0, 65.0)].map(|end| at_pixel(SIZE, end, 0.0));
    let area = |geometry| {
        overdraw(SIZE, Antialias::Ssaa4x4, geometry).iter().flat_map(Image::pixels).sum::<f32>() / 16.0
    };
    assert!((area(Geometry::lines(&ends, &[[0, 1]], 6.0)) - 6.0 * 76.25).abs() < 3.0);
    assert_eq!(area(Geometry::points(&ends, 5.0)), 50.0);
}

#[test]
fn a_line_from_behind_the_eye_is_clipped_and_interpolated_with_perspective() {
    let lens = Camera::perspective(degrees(90.0), 1.0, 0.1, 50.0).unwrap();
    let ends = [vec3(0.0, -1.0, 7.0), vec3(0.0, -1.0, -10.0)];
    let mut frame = Frame::filled(81, 81, 0.0).unwrap();
    frame.draw(Geometry::lines(&ends, &[[0, 1]], 1.0), |&p| (apply(&lens.view_to_clip(), p), p.z), |z| **z);
    for ((x, y), &z) in frame.samples(0).enumerate() {
        let expected = if x == 40 && y >= 45 { -40.5 / (y as f32 - 40.0) } else { 0.0 };
        assert!((z - expected).abs() < 1e-3 || (x, y) == (40, 44), "({x}, {y}): {z}");
    }
}

#[test]
fn a_wireframe_is_the_lines_of_its_edges() {
    let corners = [vec4(-0.8, -0.7, 0.0, 1.0), vec4(0.9, -0.2, 0.0, 1.0), vec4(0.1, 0.9, -3.0, 1.0)];
    let (mesh, edges) = (Mesh::from_triangles([corners]), [[0, 1], [1, 2], [2, 0]]);
    let wireframe = overdraw(SIZE, Antialias::None, Geometry::wireframe(&mesh, 1.0));
    assert_eq!(wireframe, overdraw(SIZE, Antialias::None, Geometry::lines(&corners, &edges, 1.0)));
    assert!(wireframe[0].pixels().iter().sum::<f32>() > 100.0);
}
