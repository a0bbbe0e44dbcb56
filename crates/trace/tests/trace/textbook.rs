//! The fast tracers against the textbook's, on seeded random scenes.

use raster_scene::{
    Illumination,
    brdf::{Brdf, CookTorrance, Lambert},
    prelude::*,
};
use raster_trace::{bvh::*, *};
use textbook::{path_tracer, shaders::PointLight, whitted};

use crate::{Random, assert_near, bvh::SPLITS, looking, mean, render};

fn soup(random: &mut Random, count: usize) -> Vec<[Vec3; 3]> {
    let mut triangle = |_| {
        let (center, size) = (random.point(), random.number().powi(3));
        [(); 3].map(|()| center + random.point() * size)
    };
    (0..count).map(&mut triangle).collect()
}

#[test]
fn triangles_and_their_bvh_are_hit_where_the_textbooks_are() {
    let mut random = Random(1);
    for count in [0, 1, 8, 9, 100, 3000] {
        let triangles = soup(&mut random, count);
        let trees = SPLITS.map(|split| TriangleBvh::new(&triangles, split));
        let oracle = textbook::bvh::build(&triangles, textbook::bvh::median_split);
        for _ in 0..300 {
            let (near, far) = (0.3 * random.number(), 4.0 * random.number());
            let ray = Ray { near, far, ..Ray::new(random.point(), random.point()) };
            let (o, d) = (ray.at(near), ray.direction);
            let first = oracle.as_ref().and_then(|root| textbook::bvh::bvh_intersect(root, o, d));
            let expected = first.filter(|hit| near + hit.t < far).map(|hit| hit.index);
            for bvh in &trees {
                let hit = bvh.intersect(&ray);
                assert_eq!(
                    (hit.map(|hit| hit.piece as usize), bvh.blocks(&ray)),
                    (expected, expected.is_some())
                );
                let Some(hit) = hit else { continue };
                let corners = triangles[hit.piece as usize];
                let (t, b1, b2) = whitted::ray_triangle(o, d, corners).unwrap();
                for hit in [hit, moller_trumbore(&ray, corners).unwrap()] {
                    assert!(
                        (hit.t - near - t).abs() < 1e-4 && (hit.coordinates - vec2(b1, b2)).norm() < 1e-2
                    );
                }
            }
        }
    }
}

#[test]
fn spheres_in_a_bvh_are_hit_where_the_textbooks_are() {
    let mut random = Random(2);
    let spheres: Vec<_> = (0..500).map(|_| Sphere::new(random.point(), random.within(0.02, 0.1))).collect();
    let oracle: Vec<_> =
        spheres.iter().map(|sphere| whitted::sphere(sphere.center, sphere.radius)).zip(0..).collect();
    for split in SPLITS {
        let bvh = ShapeBvh::new(spheres.iter().map(|&sphere| Box::new(sphere) as _).collect(), split);
        for _ in 0..500 {
            let ray = Ray::new(random.point(), random.direction());
            let (hit, expected) =
                (bvh.intersect(&ray), whitted::first_hit(&oracle, ray.origin, ray.direction));
            assert_eq!(
                (hit.map(|hit| hit.0), bvh.blocks(&ray)),
                (expected.as_ref().map(|hit| *hit.1), expected.is_some())
            );
            assert!(hit.zip(expected).is_none_or(|(hit, expected)| (hit.1.t - expected.0.t).abs() < 1e-3));
        }
    }
}

#[test]
fn whitted_tracing_gives_the_textbooks_picture() {
    // The hand-out's lights do not fade, and its diffuse term has no 1/π.
    let shade = |at: &Interaction, light: &Illumination| {
        at.reflected(light.to_light) * light.irradiance * (std::f32::consts::PI * light.distance.powi(2))
    };
    for seed in 0..8 {
        let (mut random, mut builder) = (Random(seed), Scene::builder());
        let (background, mut objects) = (random.color(), Vec::new());
        for (i, corners) in soup(&mut random, 24).into_iter().enumerate() {
            let kd = random.number();
            let (ours, theirs) = match i % 6 {
                0 => (Material::glass(1.0 + kd), whitted::Material::Glass { ior: 1.0 + kd }),
                1 | 2 => (Material::mirror(Rgb::WHITE), whitted::Material::Mirror),
                _ => (
                    Material::lambert(Rgb::gray(kd)),
                    whitted::Material::Phong { color: |_| Rgb::WHITE, kd, ks: 0.0 },
                ),
            };
            let (radius, triangle) = (random.within(0.1, 0.3), Triangle::new(corners).0);
            if i % 2 == 0 {
                builder.shape(Sphere::new(corners[0], radius), ours);
                objects.push((whitted::sphere(corners[0], radius), theirs));
            } else {
                builder.mesh(Mesh::from_triangles([triangle]), ours);
                objects.push((whitted::triangle(triangle, whitted::ray_triangle), theirs));
            }
        }
        let lights = Vec::from(
            [(); 2].map(|()| PointLight { position: random.direction() * 4.0, intensity: random.color() }),
        );
        builder.lights(lights.iter().map(|light| Light::point(light.position, light.intensity)));
        let scene = builder.environment(Environment::uniform(background)).build();
        let (oracle, camera) =
            (whitted::Scene { objects, lights, background }, looking(Vec3::z() * 4.0, Vec3::zeros(), 24.0));
        let image = Whitted { max_depth: 4, shade }.render(&scene, &camera, 32, 32).unwrap();
        let differs = |&((x, y), &color): &((usize, usize), &Rgb)| {
            let ray = pixel_ray(&camera, (32, 32), vec2(x as f32 + 0.5, y as f32 + 0.5));
            Vec3::from(color - whitted::cast_ray(&oracle, ray.origin, ray.direction, 4)).amax() > 0.005
        };
        // Curved mirrors magnify rounding until a ray falls on the other side of an edge.
        assert!(image.enumerate().filter(differs).count() <= 3, "seed {seed}");
        assert!(image.pixels().iter().filter(|&&color| color != background).count() > 100);
    }
}

#[test]
fn path_tracing_converges_to_the_textbooks_picture() {
    for seed in 0..4 {
        let mut random = Random(10 + seed);
        let (center, u, v) = (vec3(random.within(-0.4, 0.4), 1.9, 0.0), Vec3::x() * 0.9, Vec3::z() * 0.7);
        let (emission, albedo) = (random.color() * 10.0, random.color());
        // Up to 64 triangles are traced by brute force, and more through the BVH.
        let clutter = soup(&mut random, if seed % 2 == 0 { 30 } else { 200 })
            .into_iter()
            .map(|t| Triangle::new(t.map(|p| p * 0.7)).0);
        let room = Mesh::cube().transformed(&scale(2.5));
        let meshes = [(Mesh::from_triangles(clutter), random.color()), (room, random.color() * 0.8)];
        let mut oracle =
            path_tracer::World::new(path_tracer::AreaLight { center, u, v, emission, albedo }, &meshes);
        let mut builder = Scene::builder();
        builder.mesh(Mesh::quad(center, u, v), Material::lambert(albedo).emitting(emission));
        for (mesh, albedo) in meshes {
            builder.mesh(mesh, Bsdf::Lambert(Lambert::new(albedo)));
        }
        let (f0, alpha) = (random.color(), random.within(0.3, 0.6));
        let balls = [
            (
                -0.9,
                Bsdf::Ggx(CookTorrance::new(f0, alpha).over(Rgb::BLACK)),
                path_tracer::Material::Metal { brdf: path_tracer::microfacet, alpha, f0 },
            ),
            (0.9, Bsdf::Glass { ior: 1.5, tint: Rgb::WHITE }, path_tracer::Material::Glass { ior: 1.5 }),
        ];
        for (x, ours, theirs) in balls {
            builder.shape(Sphere::new(vec3(x, -1.7, 0.0), 0.5), ours);
            oracle.objects.push((whitted::sphere(vec3(x, -1.7, 0.0), 0.5), theirs));
        }
        let (camera, mut numbers) =
            (looking(vec3(0.0, 0.5, 2.4), -Vec3::y() * 1.2, 60.0), path_tracer::Random::new(seed));
        let sample = |_| {
            let ray = pixel_ray(&camera, (1, 1), random.pair());
            path_tracer::radiance(&oracle, ray.origin, ray.direction, &mut numbers)
        };
        let expected = mean(&(0..30_000).map(sample).collect::<Vec<_>>());
        assert_near(mean(render(&builder.build(), camera, 32, 64).pixels()), expected, 0.03);
    }
}
