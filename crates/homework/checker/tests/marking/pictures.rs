//! Judging pictures.

use homework_checker::{Answers, picture::*};
use homework_framework::pictures::*;
use raster::prelude::*;
use textbook::whitted::{camera_ray, cast_ray, ray_triangle};

#[track_caller]
fn assert_judged(task: u8, image: &Image<Rgb>, verdict: Verdict, words: &str) {
    let judged = judge(&image.encode(Encoding::Linear), &Question { task, ..Question::default() }).unwrap();
    assert_eq!((judged.verdict, judged.hint.contains(words)), (verdict, true), "{}", judged.hint);
    assert!(judged.comparison.is_some() || verdict == Verdict::Unsure);
}

#[test]
fn a_picture_is_right_until_it_is_turned_and_a_screenshot_is_not_judged() {
    let (key, view) = (Answers::key(), View::new(5.0, 0.0, (700, 700)).unwrap());
    for (task, mut image) in
        [(1, wireframe(&key, &view, Vec3::z()).unwrap()), (2, two_triangles(&key, &view).unwrap())]
    {
        assert_judged(task, &image, Verdict::Right, "triangle");
        image.pixels_mut().reverse();
        assert_judged(task, &image, Verdict::Wrong, "negative near");
        assert_judged(task, &Image::new(702, 730, Rgb::WHITE).unwrap(), Verdict::Unsure, "screenshot");
    }
}

#[test]
fn triangles_of_other_colours_are_not_judged() {
    let image = two_triangles(&Answers::key(), &View::new(5.0, 0.0, (700, 700)).unwrap()).unwrap();
    assert_judged(2, &image.map(|&color| color * Rgb::new(1.0, 0.0, 0.5)), Verdict::Unsure, "colour");
}

#[test]
fn a_lost_highlight_is_named_and_another_pose_is_not_judged() {
    let asset = |name| format!("{}/../../../assets/{name}", env!("CARGO_MANIFEST_DIR"));
    let plain = Image::new(1, 1, Rgb::WHITE).unwrap();
    let cow =
        Shading { mesh: Mesh::open(asset("cow.obj")).unwrap(), albedo: plain.clone(), height_map: plain };
    let draw = |answers, angle| {
        cow.draw(&answers, &View::new(10.0, angle, (700, 700)).unwrap(), Shader::Phong, false).unwrap()
    };
    let matt = Answers {
        phong_shader: |point, kd| crate::released::lit(point, kd, |r| r * r, |_| Vec3::zeros()) + 0.1,
        ..Answers::key()
    };
    assert_judged(3, &draw(matt, -40.0), Verdict::Wrong, "specular term");
    assert_judged(3, &draw(Answers::key(), -44.0), Verdict::Unsure, "--models");
}

#[test]
fn rays_through_any_corner_of_a_pixel_are_wrong() {
    let (scene, size) = (balls::textbook_scene(ray_triangle), (320, 240));
    let draw = |offset: Vec2| {
        let ray = |x, y| camera_ray(vec2(x as f32, y as f32) + offset, size, 90.0);
        paint(size, &|x, y| cast_ray(&scene, Vec3::zeros(), ray(x, y), 5)).unwrap()
    };
    assert_judged(5, &draw(vec2(0.5, 0.5)), Verdict::Right, "matches");
    for corner in [Vec2::zeros(), Vec2::y()] {
        assert_judged(5, &draw(corner), Verdict::Wrong, "corner of the pixel");
    }
}
