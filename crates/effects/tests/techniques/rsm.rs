use std::f32::consts::PI;

use raster::prelude::*;
use raster_effects::*;

use crate::support::*;

/// The share of a point's sky, weighted by the cosine, that a polygon covers: Lambert's formula.
fn form_factor(point: Vec3, corners: [Vec3; 4]) -> f32 {
    let edge = |i: usize| {
        let (a, b) = (unit(corners[i] - point), unit(corners[(i + 1) % 4] - point));
        a.dot(&b).acos() * unit(a.cross(&b)).y
    };
    (0..4).map(edge).sum::<f32>().abs() / (2.0 * PI)
}

#[test]
fn a_red_wall_tints_the_floor_by_its_form_factor_at_any_scale() {
    let corners = [vec3(-1.0, 0.0, -1.0), vec3(1.0, 0.0, -1.0), vec3(1.0, 2.0, -1.0), vec3(-1.0, 2.0, -1.0)];
    for (size, is_point) in [(1.0, false), (1e-9, false), (1e9, false), (1.0, true)] {
        let wall =
            Object::of(Mesh::quad(vec3(0.0, 1.0, -1.0), Vec3::x(), Vec3::y()), matt(Rgb::new(0.9, 0.0, 0.0)));
        let objects =
            [wall, Object::of(level(0.0, 1.0), matt(Rgb::WHITE))].map(|object| object.at(scale(size)));
        let from = vec3(0.0, 0.6, 0.8);
        let light = if is_point { Light::point(from * 100.0, Rgb::gray(2e4)) } else { sun(from) };
        let (scene, camera) =
            (lit_by(Source::new(light).with_shadow(0.0), objects.into()), from_above(0.7 * size, size));
        assert!(render(&scene, &camera, lambert(), 4).pixels().iter().all(|color| color.r == color.g));
        for (point, color) in
            on_floor(&render(&scene, &camera, Settings { rsm: true, ..lambert() }, 4), &camera)
        {
            let expected = 0.9 * 2.0 * from.z / PI * form_factor(point / size, corners);
            assert!(
                ((color.r - color.g) / expected - 1.0).abs() < 0.1,
                "at {point:?}, {color:?} lacks {expected} of red"
            );
        }
    }
}

#[test]
fn a_lamp_in_a_closed_ball_bounces_the_same_share_everywhere() {
    let room = Object::of(Mesh::sphere(16), matt(Rgb::gray(0.5)));
    let scene = lit_by(Source::new(Light::point(Vec3::zeros(), Rgb::WHITE)).with_shadow(0.0), vec![room]);
    let camera = Camera::perspective(degrees(100.0), 1.0, 0.1, 2.0).unwrap();
    let [direct, both] = [false, true].map(|rsm| render(&scene, &camera, Settings { rsm, ..lambert() }, 6));
    for (direct, both) in direct.pixels().iter().zip(both.pixels()) {
        assert!((both.g / direct.g - 1.5).abs() < 0.04, "{both:?} and {direct:?}");
    }
}
