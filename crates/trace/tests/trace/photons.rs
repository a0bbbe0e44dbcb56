//! Photon mapping against path tracing, another renderer's numbers, and formulas.

use std::f32::consts::PI;

use raster_scene::prelude::*;
use raster_trace::*;

use crate::{assert_near, looking, mapped, mean, radiance, render, shapes::goblet};

fn floor() -> Plane {
    Plane { normal: Vec3::y_axis(), offset: 0.0 }
}

fn glowing(radiance: f32) -> Material {
    Material::lambert(Rgb::BLACK).emitting(Rgb::gray(radiance))
}

#[test]
fn the_cornell_spheres_have_mitsubas_mean() {
    let image = mapped(&cornell::spheres(), cornell::camera(1.0).unwrap(), 64, 20_000, 24);
    assert_near(mean(&image.pixels()[12 * 64..]), Rgb::new(0.36550, 0.24032, 0.13375), 0.02);
}

/// A corner of two bright planes, in which bounced light matters, with glass and a plastic ball in it.
fn corner(with_glass: bool) -> SceneBuilder {
    let mut scene = Scene::builder();
    scene.shape(floor(), Material::lambert(Rgb::gray(0.8)));
    scene.shape(Plane { normal: Vec3::z_axis(), offset: -1.5 }, Material::lambert(Rgb::new(0.8, 0.5, 0.3)));
    let plastic = Bsdf::Pbr(raster_scene::brdf::Pbr::new(Rgb::gray(0.7), 0.0, 0.3));
    scene.mesh(Mesh::sphere(8).transformed(&(translation(vec3(-1.3, 0.5, 0.0)) * scale(0.5))), plastic);
    if with_glass {
        let glass = Transformed::new(Revolution::new(&goblet()), &translation(vec3(0.0, 1.01, 0.0))).unwrap();
        scene
            .shape(glass, Material::glass(1.5))
            .shape(Sphere::new(vec3(1.2, 0.6, 0.6), 0.5), Material::glass(1.5));
    }
    scene
}

#[test]
fn photon_mapping_and_path_tracing_agree_under_every_light() {
    let (above, down, white) =
        (vec3(1.0, 4.0, 1.5), direction(vec3(-0.3, -1.0, -0.5)).unwrap(), Rgb::gray(20.0));
    let sky = Image::from_fn(16, 8, |x, y| Rgb::gray(if x < 4 && y == 1 { 20.0 } else { 0.2 })).unwrap();
    let egg = Transformed::new(
        Sphere::new(Vec3::zeros(), 0.4),
        &(translation(above) * stretch(vec3(3.0, 1.0, 1.0))),
    );
    let vase = Transformed::new(Revolution::new(&goblet()), &translation(above));
    let beam = BeamLight { position: above, direction: down, intensity: white, cos_edge: 0.7, falloff: 2.0 };
    let sheet = Material::lambert(Rgb::BLACK).emitting_both_ways(white);
    let scenes = [
        ("point", corner(true).lights([Light::point(above, white)]).build()),
        (
            "spot",
            corner(true).lights([Light::spot(above, down, white, degrees(20.0), degrees(40.0))]).build(),
        ),
        ("sun", corner(true).lights([Light::directional(down, white)]).build()),
        ("beam", corner(true).beam_light(beam).build()),
        (
            "disc",
            corner(true)
                .disc_light(DiscLight { center: above, normal: down, radius: 1.0, radiance: white })
                .build(),
        ),
        ("egg", corner(true).shape(egg.unwrap(), glowing(9.0)).build()),
        ("vase", corner(false).shape(vase.unwrap(), glowing(9.0)).build()),
        ("sheet", corner(true).mesh(Mesh::quad(above, Vec3::x(), Vec3::y()), sheet).build()),
        ("panorama", corner(true).environment(Environment::panorama(&sky)).build()),
        ("even sky", corner(true).environment(Environment::uniform(Rgb::WHITE)).build()),
    ];
    let camera = looking(vec3(0.0, 4.0, 6.0), vec3(0.0, 0.5, 0.0), 30.0);
    for (name, scene) in scenes {
        let ours = mean(mapped(&scene, camera, 32, 2000, 48).pixels());
        let theirs = mean(render(&scene, camera, 32, 96).pixels());
        assert!((ours.r / theirs.r - 1.0).abs() < 0.02, "{name}: {ours:?} against {theirs:?}");
    }
}

#[test]
fn in_both_tracers_a_mirror_throws_the_light_of_a_lamps_image_onto_the_floor() {
    let slant = direction(vec3(1.0, -1.0, 0.0)).unwrap();
    // Straight from the point light: 1 / 2². From its image 2 to the side: cos 45° / 8.
    let cases = [
        (Light::point(vec3(0.0, 2.0, 0.0), Rgb::WHITE), 0.25 + 0.5f32.sqrt() / 8.0),
        (Light::directional(slant, Rgb::WHITE), 2.0 * 0.5f32.sqrt()),
    ];
    for (light, irradiance) in cases {
        let scene = Scene::builder()
            .shape(floor(), Material::lambert(Rgb::gray(0.01)))
            .mesh(
                Mesh::quad(vec3(1.0, 1.0, 0.0), Vec3::z() * 0.3, Vec3::y() * 0.3),
                Material::mirror(Rgb::WHITE),
            )
            .lights([light])
            .build();
        let camera = looking(vec3(0.0, 3.0, 3.0), Vec3::zeros(), 1.5);
        for image in [mapped(&scene, camera, 8, 60_000, 8), render(&scene, camera, 8, 240)] {
            assert_near(mean(image.pixels()), Rgb::gray(0.01 / PI * irradiance), 0.015);
        }
    }
}

#[test]
fn path_tracing_sees_the_sun_through_a_pane_on_a_floor_seen_through_it() {
    // Head-on, each face of the pane reflects 4%, and all the passes between them let (1 − R) / (1 + R) through.
    let pane = Mesh::cube().transformed(&(translation(Vec3::y()) * stretch(vec3(1.0, 0.01, 1.0))));
    let scene = Scene::builder()
        .shape(floor(), Material::lambert(Rgb::gray(0.01)))
        .mesh(pane, Material::glass(1.5))
        .lights([Light::directional(-Vec3::y_axis(), Rgb::WHITE)])
        .build();
    let seen = |max_depth| {
        let camera = looking(vec3(0.0, 5.0, 0.1), Vec3::zeros(), 10.0);
        let mut tracer = PathTracer::new(camera, 16, 16).unwrap().max_depth(max_depth);
        tracer.refine(&scene, 64);
        mean(tracer.image().pixels()) * (PI / 0.01)
    };
    assert_near(seen(u32::MAX), Rgb::gray((0.96f32 / 1.04).powi(2)), 0.015);
    // Two faces on the way down, the floor, and two on the way up.
    assert_near(seen(5), Rgb::gray(0.96f32.powi(4)), 0.015);
    assert_eq!(seen(4), Rgb::BLACK);
}

#[test]
fn a_disc_gives_its_exact_irradiance_and_only_mirrors_show_it() {
    let disc = DiscLight {
        center: Vec3::y() * 2.0,
        normal: -Vec3::y_axis(),
        radius: 1.0,
        radiance: Rgb::gray(10.0),
    };
    let lit = |material| Scene::builder().shape(floor(), material).disc_light(disc).build();
    let (matt, eye) = (lit(Material::lambert(Rgb::gray(0.5))), vec3(0.0, 5.0, 0.1));
    // E = π L r² / (r² + h²).
    assert_near(radiance(&matt, eye, Vec3::zeros()), Rgb::WHITE, 0.01);
    let (ray, mut random) = (Ray::new(eye, unit(-eye)), crate::Random(1));
    let samples: Vec<_> = (0..4000)
        .map(|_| Whitted::default().sample(&matt, &ray, RayCone::default(), random.pair()))
        .collect();
    assert_near(mean(&samples), Rgb::WHITE, 0.01);
    assert_eq!(radiance(&matt, vec3(0.0, 1.0, 0.1), disc.center), Rgb::BLACK);
    assert_near(radiance(&lit(Material::mirror(Rgb::WHITE)), eye, Vec3::zeros()), disc.radiance, 1e-4);
}

#[test]
fn a_beam_has_the_formats_profile_and_fades_with_distance() {
    let beam = BeamLight {
        position: Vec3::zeros(),
        direction: Vec3::z_axis(),
        intensity: Rgb::WHITE,
        cos_edge: 0.7,
        falloff: 5.0,
    };
    assert_near(beam.illuminate(vec3(3.0, 0.0, 4.0)).irradiance, Rgb::gray(0.8 / 2.0 / 25.0), 1e-5);
    assert_eq!(beam.illuminate(vec3(4.0, 0.0, 3.0)).irradiance, Rgb::BLACK);
}

#[test]
fn one_seed_gives_one_picture_however_the_work_is_shared() {
    let picture = |threads, groups: &[u32], seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut mapper =
            PhotonMapper::new(cornell::camera(1.0).unwrap(), 24, 24).unwrap().photons(3000).seed(seed);
        groups.iter().for_each(|&passes| pool.install(|| mapper.refine(&cornell::spheres(), passes)));
        mapper.image()
    };
    assert_eq!(picture(1, &[3], 0), picture(3, &[1, 2], 0));
    assert_ne!(picture(1, &[3], 0), picture(1, &[3], 1));
}

#[test]
fn the_path_tracers_caustics_do_not_depend_on_how_the_work_is_shared() {
    let scene = corner(true).lights([Light::point(vec3(1.0, 4.0, 1.5), Rgb::WHITE)]).build();
    let picture = |threads, groups: &[u32]| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut tracer = PathTracer::new(looking(vec3(0.0, 4.0, 6.0), Vec3::zeros(), 30.0), 24, 24).unwrap();
        groups.iter().for_each(|&samples| pool.install(|| tracer.refine(&scene, samples)));
        tracer.image()
    };
    assert_eq!(picture(1, &[3]), picture(3, &[1, 2]));
}

#[test]
fn the_starting_radius_follows_the_scenes_scale() {
    let brightness = |size: f32| {
        let scene = Scene::builder()
            .mesh(
                Mesh::cube().transformed(&scale(size)),
                Material::lambert(Rgb::gray(0.5)).emitting_both_ways(Rgb::WHITE),
            )
            .build();
        mean(mapped(&scene, looking(Vec3::zeros(), -Vec3::z(), 40.0), 16, 8000, 16).pixels())
    };
    // Inside a closed, glowing box, L = Le / (1 − albedo).
    [1e-4, 1.0, 1e5].into_iter().for_each(|size| assert_near(brightness(size), Rgb::gray(2.0), 0.015));
}

/// The mean of a view straight down on the floor near the origin.
fn floor_under(scene: &Scene, camera_height: f32) -> [Rgb; 2] {
    let camera = looking(vec3(0.0, camera_height, 0.01), Vec3::zeros(), 40.0);
    [mean(mapped(scene, camera, 16, 10_000, 8).pixels()), mean(render(scene, camera, 16, 32).pixels())]
}

#[test]
fn the_sun_shines_through_glass_of_any_size() {
    // Glass of index 1 changes nothing, except that only photons can bring the light through it.
    for size in [3.0, 30.0, 3000.0, f32::INFINITY] {
        let mut scene = Scene::builder();
        scene.shape(floor(), Material::lambert(Rgb::gray(0.5)));
        scene.lights([Light::directional(direction(vec3(-0.6, -0.8, 0.0)).unwrap(), Rgb::gray(PI))]);
        match size.is_finite() {
            true => scene
                .mesh(Mesh::quad(Vec3::y() * 0.5, Vec3::x() * size, Vec3::z() * -size), Material::glass(1.0)),
            false => scene.shape(Plane { offset: 0.5, ..floor() }, Material::glass(1.0)),
        };
        floor_under(&scene.build(), 2.0).into_iter().for_each(|seen| assert_near(seen, Rgb::gray(0.4), 0.03));
    }
}

#[test]
fn a_distant_lamp_shines_through_glass() {
    for distance in [1e2, 1e4, 1e5] {
        let mut scene = Scene::builder();
        scene.shape(floor(), Material::lambert(Rgb::gray(0.5)));
        scene.mesh(Mesh::quad(Vec3::y() * 0.5, Vec3::x() * 2.0, Vec3::z() * -2.0), Material::glass(1.0));
        scene.shape(Sphere::new(Vec3::y() * distance, 0.01 * distance), glowing(1e4));
        assert_near(floor_under(&scene.build(), 2.0)[0], Rgb::gray(0.5), 0.06);
    }
}

#[test]
fn no_light_leaks_out_of_a_closed_ball() {
    let mut scene = Scene::builder();
    let matt = || Material::lambert(Rgb::gray(0.7));
    scene.shape(floor(), matt()).shape(Sphere::new(Vec3::y(), 1.0), matt());
    let scene = scene.lights([Light::point(Vec3::y(), Rgb::gray(30.0))]).build();
    assert_eq!(
        mean(mapped(&scene, looking(vec3(0.0, 2.0, 8.0), Vec3::y(), 30.0), 24, 10_000, 2).pixels()),
        Rgb::BLACK
    );
}

#[test]
fn a_huge_sphere_takes_the_shadows_that_a_plane_does() {
    let picture = |add_ground: &dyn Fn(&mut SceneBuilder)| {
        let mut scene = Scene::builder();
        add_ground(&mut scene);
        scene.shape(Sphere::new(Vec3::y(), 1.0), Material::lambert(Rgb::gray(0.5)));
        scene.lights([Light::directional(direction(vec3(-1.0, -2.0, -1.0)).unwrap(), Rgb::gray(2.0))]);
        render(&scene.build(), looking(vec3(0.0, 6.0, 6.0), Vec3::zeros(), 30.0), 24, 16)
            .encode(Encoding::Srgb)
    };
    let matt = || Material::lambert(Rgb::gray(0.7));
    let flat = picture(&|scene| _ = scene.shape(floor(), matt()));
    for radius in [1e4, 1e5, 1e6, 1e7] {
        let round = picture(&|scene| _ = scene.shape(Sphere::new(Vec3::y() * -radius, radius), matt()));
        assert!(round.psnr(&flat).unwrap() > 45.0, "{radius}: {:?}", round.psnr(&flat));
    }
}
