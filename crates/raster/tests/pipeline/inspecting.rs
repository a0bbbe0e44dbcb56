use raster::{Outcome, Show};

use super::*;

#[test]
fn the_inspector_tells_each_fragments_fate() {
    let mesh = screen();
    let lens = Camera::orthographic(2.0, 1.0, -1.0, 1.0).unwrap();
    let at = |depth: f32| lens.vertex_stage(translation(-Vec3::z() * depth));
    for mode in ALL_MODES {
        let found = Frame::new(100, 100).unwrap().antialias(mode).unwrap().inspect((70, 80), |pass| {
            pass.draw(&mesh, at(0.5), |_| Rgb::WHITE);
            pass.draw(&mesh, at(0.75), |_| Rgb::gray(0.25));
            pass.draw(&mesh, at(0.25), |_| None);
            pass.draw_blended(&mesh, at(0.0), |_| Rgb::BLACK.with_alpha(0.5), blend::alpha);
        });
        let found = found.unwrap();
        assert_eq!(found.fragments.iter().map(|hit| hit.samples.len()).sum::<usize>(), 4 * mode.samples());
        assert!(found.samples.iter().all(|sample| sample.get("") == Some(&[0.5; 3])));
        for hit in &found.fragments {
            let expected: (_, _, _, &[f32]) = match hit.draw {
                0 => (Outcome::Drawn, 0.5, 1.0, &[1.0; 3]),
                1 => (Outcome::Hidden, 0.75, 0.5, &[0.25; 3]),
                2 => (Outcome::Discarded, 0.25, 0.5, &[0.0; 3]),
                _ => (Outcome::Drawn, 0.0, 0.5, &[0.0, 0.0, 0.0, 0.5]),
            };
            assert_eq!((hit.outcome, hit.depth, hit.depth_before, hit.result.get("").unwrap()), expected);
            // The corners of triangle 0 have the uv (0, 0), (1, 0) and (1, 1).
            let uv = Vec2::from_row_slice(hit.varyings.get("uv").unwrap());
            assert!(hit.primitive == 0 && (uv - vec2(0.705, 0.195)).amax() < 0.005);
            assert!((hit.barycentric - vec3(1.0 - uv.x, uv.x - uv.y, uv.y)).amax() < 1e-5);
        }
    }
}

#[test]
fn the_inspector_ends_with_the_pixel_that_is_drawn() {
    let (mesh, place) =
        (Mesh::torus(0.5, 10), camera(1.0, vec3(0.0, 1.0, 2.0)).vertex_stage(Mat4::identity()));
    let mut frame = Frame::new(90, 90).unwrap();
    frame.draw(&mesh, place, shaders::normal);
    let (colors, depths) = (frame.resolve(), frame.depth());
    for (pixel, &color) in colors.enumerate().step_by(97) {
        let found = frame.inspect(pixel, |pass| _ = pass.draw(&mesh, place, shaders::normal)).unwrap();
        let last = found.fragments.iter().rfind(|hit| hit.outcome == Outcome::Drawn);
        assert_eq!(last.map_or(&[0.0; 3][..], |hit| hit.result.get("").unwrap()), <[f32; 3]>::from(color));
        assert_eq!((last.map_or(1.0, |hit| hit.depth), found.fragments.len() % 2), (depths[pixel], 0));
    }
}

#[test]
fn the_diagnostic_pictures_show_what_they_say() {
    let (mesh, lens) = (screen(), Camera::orthographic(2.0, 1.0, -1.0, 1.0).unwrap());
    let show = |show| {
        let mut image = Image::new(1, 1, Rgb::BLACK).unwrap();
        Frame::new(16, 16).unwrap().show(show, &mut image, |pass| {
            pass.draw(&mesh, lens.vertex_stage(Mat4::identity()), |_| Rgb::WHITE);
            pass.draw(&mesh, lens.vertex_stage(translation(vec3(1.0, 0.0, 0.5))), |_| Rgb::WHITE);
        });
        [image[(3, 3)], image[(12, 3)]]
    };
    assert_eq!(show(Show::Normals)[0], Rgb::new(0.5, 0.5, 1.0));
    assert_eq!(show(Show::Uv)[0], Rgb::new(3.5 / 16.0, 12.5 / 16.0, 0.0));
    let ([far, near], [once, twice]) = (show(Show::Depth), show(Show::Overdraw));
    assert!(near == Rgb::WHITE && far.r < 0.2 && once != twice);
    assert_eq!([show(Show::Mip(16, 16))[0], show(Show::Mip(32, 8))[0]], [once, twice]);
}
