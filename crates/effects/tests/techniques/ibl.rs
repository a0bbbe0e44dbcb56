use std::f32::consts::{PI, TAU};

use raster::{
    brdf::{Distribution, Ggx},
    prelude::*,
    texture::CubeTexel,
};
use raster_effects::*;

use crate::support::*;

/// `(A, B)` by quadrature in doubles, at roughness 0.1, 0.3, … (rows) and n·v 0.1, 0.3, … (columns).
#[rustfmt::skip]
const SPLIT_SUM: [[[f32; 2]; 5]; 5] = [
    [[0.41577, 0.57835], [0.83174, 0.16762], [0.96834, 0.03140], [0.99737, 0.00248], [0.99987, 0.00001]],
    [[0.56296, 0.32136], [0.80993, 0.13595], [0.94268, 0.03241], [0.98141, 0.00374], [0.98932, 0.00011]],
    [[0.75193, 0.13969], [0.77254, 0.06537], [0.83492, 0.02235], [0.88077, 0.00456], [0.90704, 0.00035]],
    [[0.79886, 0.06306], [0.72133, 0.02767], [0.69352, 0.01045], [0.68773, 0.00288], [0.69284, 0.00038]],
    [[0.76646, 0.03199], [0.61551, 0.01231], [0.53082, 0.00452], [0.47484, 0.00135], [0.43537, 0.00023]],
];

fn panorama(width: usize, radiance: impl Fn(Vec3) -> Rgb + Sync) -> Image<Rgb> {
    let pixel = |x, y| {
        let (around, down) =
            (TAU * ((x as f32 + 0.5) / width as f32 - 0.5), TAU * (y as f32 + 0.5) / width as f32);
        radiance(vec3(down.sin() * around.sin(), down.cos(), -down.sin() * around.cos()))
    };
    Image::from_fn(width, width / 2, pixel).unwrap()
}

#[test]
fn the_table_matches_quadrature() {
    for (row, column) in (0..25).map(|i| (i / 5, i % 5)) {
        let found = split_sum(0.1 + 0.2 * column as f32, 0.1 + 0.2 * row as f32);
        assert!(
            (found - Vec2::from(SPLIT_SUM[row][column])).amax() < 0.005,
            "row {row}, column {column}: {found:?}"
        );
    }
}

#[test]
fn white_things_vanish_in_a_white_furnace() {
    let ambient = Ambient::from(Environment::new(&panorama(8, |_| Rgb::WHITE)));
    for (metallic, roughness) in
        [0.0, 0.5, 1.0].into_iter().flat_map(|m| [0.0, 0.3, 0.6, 1.0].map(|r| (m, r)))
    {
        let objects = vec![Object::of(Mesh::sphere(8), pbr(Rgb::WHITE, metallic, roughness))];
        let scene = Scene { objects, ambient: ambient.clone(), ..Scene::default() };
        for &color in render(&scene, &from_above(1.2, 2.0), Settings::default(), 16).pixels() {
            assert_near(color, Rgb::WHITE, 0.01);
        }
    }
}

#[test]
fn blurred_maps_match_their_integrals_and_the_skybox_faces_the_right_way() {
    // Red is a gradient, green a small bright sun, and blue a broad patch.
    let sun = unit(vec3(1.0, 1.0, -1.0));
    let radiance =
        |d: Vec3| Rgb::new(1.0 + d.x, 200.0 * (400.0 * (d.dot(&sun) - 1.0)).exp(), (-d.z).max(0.0).powi(4));
    let environment = Environment::new(&panorama(256, radiance));
    let texels: Vec<_> = (0..6 * 48 * 48).map(|i| CubeTexel::new(48, i)).collect();
    for normal in [sun, Vec3::x(), -Vec3::z(), unit(vec3(-1.0, 0.5, -0.2))] {
        let mean = |weight: &dyn Fn(Vec3) -> f32| {
            let share =
                |t: &CubeTexel| weight(t.direction) * t.direction.dot(&normal).max(0.0) * t.solid_angle;
            texels.iter().map(|t| radiance(t.direction) * share(t)).sum::<Rgb>()
                / texels.iter().map(share).sum::<f32>()
        };
        assert_near(environment.diffuse(normal), mean(&|_| 1.0), 0.02);
        let lobe = |d: Vec3| {
            let cosine = unit(d + normal).dot(&normal);
            Ggx::ndf(4.0 / 9.0, vec3((1.0 - cosine * cosine).max(0.0).sqrt(), 0.0, cosine))
        };
        assert_near(environment.prefiltered(normal, 2.0 / 3.0), mean(&lobe), 0.08);
    }
    assert!((environment.diffuse(sun).g - 200.0 * TAU / 400.0 / PI).abs() < 0.02);

    let scene = Scene { ambient: environment.into(), ..Scene::default() };
    let camera = Camera::perspective(degrees(60.0), 1.0, 0.1, 9.0)
        .unwrap()
        .look_at(Vec3::y(), vec3(-0.3, 0.0, -1.0), Vec3::y())
        .unwrap();
    for (point, color) in on_floor(&render(&scene, &camera, Settings::default(), 8), &camera) {
        assert_near(color, radiance(unit(point - camera.eye())), 0.01);
    }
}

#[test]
fn a_black_or_broken_panorama_gives_finite_light() {
    for value in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let environment = Environment::new(&Image::new(1, 1, Rgb::gray(value)).unwrap());
        assert_near(
            environment.diffuse(Vec3::y()) + environment.prefiltered(Vec3::x(), 0.5),
            Rgb::BLACK,
            1e-6,
        );
    }
}
