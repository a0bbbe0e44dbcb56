use raster_scene::{brdf::Lambert, prelude::*};
use raster_trace::*;

use crate::{Random, assert_near, looking, mean, render};

/// The mean below the lamp, in a picture 16 pixels tall.
fn mean_without_lamp(scene: &Scene, max_depth: u32) -> Rgb {
    let mut tracer = PathTracer::new(cornell::camera(1.0).unwrap(), 16, 16).unwrap().max_depth(max_depth);
    tracer.refine(scene, 2048);
    mean(&tracer.image().pixels()[3 * 16..])
}

#[test]
fn the_cornell_box_is_as_bright_as_mitsuba_finds() {
    assert_near(mean_without_lamp(&cornell::blocks(), u32::MAX), Rgb::new(0.28271, 0.19111, 0.10497), 0.005);
    assert_near(mean_without_lamp(&cornell::blocks(), 1), Rgb::new(0.15725, 0.11365, 0.07207), 0.005);
    assert_eq!(mean_without_lamp(&cornell::blocks(), 0), Rgb::BLACK);
}

#[test]
fn the_spheres_are_as_bright_as_mitsuba_finds() {
    assert_near(mean_without_lamp(&cornell::spheres(), u32::MAX), Rgb::new(0.36550, 0.24032, 0.13375), 0.005);
}

#[test]
fn the_error_keeps_falling_as_samples_are_added() {
    let (scene, camera) = (cornell::blocks(), cornell::camera(1.0).unwrap());
    let errors = [4, 32, 256].map(|samples| {
        let [a, b] = [1, 2].map(|seed| {
            let mut tracer = PathTracer::new(camera, 48, 48).unwrap().seed(seed);
            tracer.refine(&scene, samples);
            tracer.image().into_pixels()
        });
        a.iter().zip(b).skip(9 * 48).map(|(a, b)| (a.g - b.g).powi(2)).sum::<f32>()
    });
    // Plain random numbers would give a factor of 8 each time.
    assert!(errors[0] > 8.0 * errors[1] && errors[1] > 8.0 * errors[2] && errors[2] > 0.0, "{errors:?}");
}

#[test]
fn one_seed_gives_one_picture_however_the_work_is_divided() {
    let scene = cornell::spheres();
    let picture = |threads, rounds: &[u32]| {
        let mut tracer = PathTracer::new(cornell::camera(1.0).unwrap(), 37, 31).unwrap().seed(7);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| rounds.iter().for_each(|&samples| tracer.refine(&scene, samples)));
        tracer.image()
    };
    assert!(picture(1, &[6]) == picture(3, &[1, 3, 2]));
}

#[test]
fn white_objects_vanish_in_a_white_furnace() {
    let white = || Material::lambert(Rgb::WHITE);
    for material in
        [white(), Material::mirror(Rgb::WHITE), Material::glass(1.5), Material::metal(Rgb::WHITE, 0.0)]
    {
        let flat_torus = Mesh::torus(0.3, 8).map(|vertex| Vertex { normal: Vec3::zeros(), ..*vertex });
        let scene = Scene::builder()
            .shape(Sphere::new(Vec3::zeros(), 0.6), material.clone())
            .mesh(flat_torus, material)
            .environment(Environment::uniform(Rgb::WHITE))
            .build();
        let image = render(&scene, looking(vec3(0.0, 2.0, 3.0), Vec3::zeros(), 30.0), 16, 64);
        assert_near(mean(image.pixels()), Rgb::WHITE, 0.005);
    }
}

#[test]
fn a_glowing_room_sums_the_geometric_series_at_any_scale() {
    // Each bounce adds half as much again: 1 + ½ + ¼ + … = 2. Glass and mirrors change nothing.
    let wall = Material::from(Bsdf::Lambert(Lambert::new(Rgb::gray(0.5)))).emitting_both_ways(Rgb::WHITE);
    for size in [1e-6, 1.0, 1e6] {
        let cube =
            |mesh: Mesh| std::mem::take(Scene::builder().mesh(mesh.transformed(&scale(size)), wall.clone()));
        let ball = std::mem::take(Scene::builder().shape(Sphere::new(Vec3::zeros(), size), wall.clone()));
        for mut room in [cube(Mesh::cube()), cube(Mesh::cube().subdivided().subdivided()), ball] {
            room.shape(Sphere::new(vec3(0.0, 0.0, -0.5) * size, 0.25 * size), Material::glass(1.5));
            let image = render(&room.build(), looking(Vec3::zeros(), -Vec3::z(), 90.0), 16, 128);
            assert_near(mean(image.pixels()), Rgb::gray(2.0), 0.01);
        }
    }
}

#[test]
fn paths_end_between_perfect_mirrors_and_in_an_empty_scene() {
    let mirrors = Scene::builder().mesh(Mesh::cube(), Material::mirror(Rgb::WHITE)).build();
    for scene in [mirrors, Scene::builder().build()] {
        assert_eq!(mean(render(&scene, looking(Vec3::zeros(), Vec3::x(), 60.0), 4, 4).pixels()), Rgb::BLACK);
    }
}

#[test]
fn each_pair_of_a_pixels_numbers_is_uniform_and_the_first_is_stratified() {
    let points: Vec<_> = (0..4096).map(|index| SamplePoint::new(3, index)).collect();
    let mut samplers: Vec<_> = points.iter().map(|point| point.sampler(12_345)).collect();
    for pair in 0..30 {
        let mut cells = [0.0f32; 64];
        for u in samplers.iter_mut().map(Sampler::pair) {
            cells[(u.x * 8.0) as usize * 8 + (u.y * 8.0) as usize] += 1.0;
        }
        let chi_square: f32 = cells.iter().map(|count| (count - 64.0).powi(2) / 64.0).sum();
        assert!(chi_square <= if pair == 0 { 0.0 } else { 114.0 }, "pair {pair}: {chi_square}");
    }
}

#[test]
fn rays_that_walk_in_turns_find_what_each_finds_alone() {
    let (mut random, mut builder) = (Random(5), Scene::builder());
    for _ in 0..3000 {
        let center = random.point();
        let corners =
            [(); 3].map(|()| Vertex { position: center + random.point() * 0.2, ..Vertex::default() });
        let glow = Material::lambert(Rgb::BLACK).emitting_both_ways(Rgb::gray(random.number()));
        builder.mesh(Mesh::from_triangles([corners]), glow);
    }
    let (scene, camera) = (builder.build(), looking(vec3(1.0, 2.0, 3.0), Vec3::zeros(), 50.0));
    let mut alone = Film::new(48, 48).unwrap();
    alone.expose(0, 1, |corner, sampler| {
        scene
            .intersect(&Optics::from(camera).ray((48, 48), corner, sampler))
            .map_or(Rgb::BLACK, |at| at.emitted)
    });
    assert!(render(&scene, camera, 48, 1) == alone.image());
}
