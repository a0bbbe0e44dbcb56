//! Photon mapping, path tracing and the rasterizer against each other, on seeded random scenes.

use std::sync::atomic::{AtomicU32, Ordering};

use raster::{Workflow, prelude::*};
use raster_effects::{Ambient, Object, Renderer, Settings, Source};
use raster_trace::{format::*, *};

use crate::{
    Random, assert_near, looking, mapped, mean, render,
    surfaces::{dome, with_tangents},
};

const SIDE: usize = 32;

/// Compares each of 16 blocks, which shows blotches and leaks that the mean of the whole would hide.
#[track_caller]
fn assert_alike(name: &str, ours: &Image<Rgb>, theirs: &Image<Rgb>) {
    let whole = [ours, theirs].map(|image| mean(image.pixels()).g);
    assert!(whole[1] > 0.005 && (whole[0] / whole[1] - 1.0).abs() < 0.03, "{name}: {whole:?}");
    for block in 0..16 {
        let [a, b] = [ours, theirs].map(|image| {
            let inside = image.enumerate().filter(|((x, y), _)| x * 4 / SIDE + y * 4 / SIDE * 4 == block);
            // A highlight far smaller than a pixel is all noise at so few samples.
            inside.map(|(_, color)| color.g.min(1.5)).sum::<f32>() * 16.0 / (SIDE * SIDE) as f32
        });
        assert!((a - b).abs() < 0.1 * b.max(whole[1]), "{name}: {a} against {b} in block {block}");
    }
}

/// Balls of glass, polished metal and normal-mapped clay and a one-sided card, in random places on the floor y = 0.
fn still_life(random: &mut Random) -> SceneBuilder {
    let mut scene = Scene::builder();
    let clay = raster::Material {
        color: random.color(),
        specular: Rgb::BLACK,
        normal_map: dome(0.5),
        ..Default::default()
    };
    let card = raster::Material { color: random.color(), double_sided: false, ..Default::default() };
    let [a, b, c, d] = [-1.5, -0.5, 0.5, 1.5].map(|x| vec3(x, 0.45, random.within(-1.0, 1.0)));
    scene
        .shape(Sphere::new(a, 0.4), Material::glass(random.within(1.2, 1.7)))
        .shape(Sphere::new(b, 0.4), Material::metal(random.color(), random.within(0.05, 0.2)))
        .part(
            with_tangents(Mesh::sphere(8).transformed(&(translation(c) * scale(0.4)))),
            Material::mapped(&clay),
        )
        .mesh(Mesh::quad(d, Vec3::x() * 0.4f32.copysign(d.z), Vec3::y() * 0.4), Material::mapped(&card));
    scene
}

#[test]
fn photon_mapping_and_path_tracing_agree_among_huge_infinite_and_hidden_shapes() {
    let emissive = |radiance| Material::lambert(Rgb::BLACK).emitting(Rgb::gray(radiance));
    let roof = |y, half| Mesh::quad(Vec3::y() * y, Vec3::x() * half, Vec3::z() * half);
    let camera = looking(vec3(0.0, 2.5, 5.0), vec3(0.0, 0.3, 0.0), 35.0);
    for seed in 0..16 {
        let mut random = Random(seed);
        let (mut scene, gray) = (still_life(&mut random), Material::lambert(random.color()));
        match seed / 8 {
            0 => scene.shape(Plane { normal: Vec3::y_axis(), offset: 0.0 }, gray.clone()),
            _ => scene.shape(Sphere::new(-Vec3::y() * 1e3, 1e3), gray.clone()),
        };
        let above = unit(random.point() + Vec3::y() * 2.0);
        match seed % 8 {
            0 => scene.shape(Plane { normal: -Vec3::y_axis(), offset: -4.0 }, emissive(1.0)),
            1 => scene.mesh(roof(4.0, 3000.0), emissive(1.0)),
            2 => scene.shape(Sphere::new(Vec3::zeros(), 1e4), gray.emitting_both_ways(Rgb::WHITE)),
            // A ball that barely pokes through a ceiling, and one that is half above it.
            3 => scene.mesh(roof(4.0, 50.0), gray).shape(Sphere::new(Vec3::y() * 23.8, 20.0), emissive(5.0)),
            4 => scene.mesh(roof(4.0, 50.0), gray).shape(Sphere::new(Vec3::y() * 4.0, 0.8), emissive(30.0)),
            5 => scene.shape(Sphere::new(above * 500.0, 100.0), emissive(25.0)),
            6 => scene.lights([Light::point(above * 500.0, Rgb::gray(5e5))]),
            _ => scene.lights([Light::directional(direction(-above).unwrap(), Rgb::gray(3.0))]),
        };
        let scene = scene.build();
        assert_alike(
            &format!("seed {seed}"),
            &mapped(&scene, camera, SIDE, 2000, 48),
            &render(&scene, camera, SIDE, 96),
        );
    }
}

#[test]
fn direct_light_is_the_rasterizers_on_normal_mapped_and_one_sided_surfaces() {
    let camera = looking(Vec3::z() * 12.0, Vec3::zeros(), 20.0);
    for seed in 0..6 {
        let (mut random, mut builder, mut objects) = (Random(seed), Scene::builder(), Vec::new());
        // They stand apart and are lit from the front, so that none shadows another.
        for i in 0..4 {
            let material = raster::Material {
                workflow: Workflow::MetallicRoughness,
                color: random.color(),
                metallic: random.number().round(),
                roughness: random.within(0.4, 1.0),
                normal_map: dome(random.within(0.0, 0.6)).filter(|_| i > 0),
                double_sided: i < 2,
                ..Default::default()
            };
            let card = Mesh::quad(Vec3::zeros(), vec3(1f32.copysign(random.point().x), 0.0, 0.2), Vec3::y());
            let place =
                translation(vec3((i % 2) as f32 * 2.0 - 1.0, (i / 2) as f32 * 2.0 - 1.0, 0.0)) * scale(0.8);
            let object = Object::of(if i == 0 { Mesh::sphere(8) } else { card }, material).at(place);
            builder.model(object.model(), &place);
            objects.push(object);
        }
        let light = Light::point(Vec3::z() * 12.0 + random.point() * 2.0, Rgb::gray(400.0));
        let scene = builder.lights([light]).build();
        let drawn = raster_effects::Scene {
            objects,
            sources: vec![Source::new(light)],
            ambient: Ambient::NONE,
            background: Some(Rgb::BLACK),
        };
        let mut expected = Image::new(1, 1, Rgb::BLACK).unwrap();
        Renderer::new(96, 96, Antialias::None)
            .unwrap()
            .render(&drawn, &camera, &Settings::default(), &mut expected)
            .unwrap();
        let mut tracer = PathTracer::new(camera, 96, 96).unwrap().max_depth(1);
        tracer.refine(&scene, 8);
        // Whitted's rays go through the pixels' centres, as the rasterizer's samples do. The paths also see edges.
        let whitted = Whitted::default().render(&scene, &camera, 96, 96).unwrap();
        for (image, edges) in [(whitted, 30), (tracer.image(), 600)] {
            let pairs = image.pixels().iter().zip(expected.pixels());
            let wrong =
                pairs.filter(|&(&a, &b)| Vec3::from(a - b).amax() > 0.01 + 0.05 * b.max_channel()).count();
            assert!(wrong <= edges, "seed {seed}: {wrong} pixels differ");
            assert_near(mean(image.pixels()), mean(expected.pixels()), 0.03);
        }
    }
}

fn parse(text: &str) -> (Scene, Camera) {
    let file = SceneFile::parse(text, "scene.txt", Reading::default()).unwrap();
    (file.scene, file.view.camera(SIDE, SIDE).unwrap())
}

#[test]
fn a_box_of_huge_spheres_is_the_box_of_planes() {
    let planes = [("1 0 0", 1.0), ("-1 0 0", -99.0), ("0 0 1", 0.0), ("0 1 0", 0.0), ("0 -1 0", -81.6)];
    let centers = ["100001 40.8 81.6", "-99901 40.8 81.6", "50 40.8 1e5", "50 1e5 81.6", "50 -99918.4 81.6"];
    let room = |flat: usize| {
        let wall = |i: usize| match i < flat {
            true => format!("Plane {{ normal {} offset {} }}", planes[i].0, planes[i].1),
            false => format!("Sphere {{ center {} radius 1e5 }}", centers[i]),
        };
        parse(&format!(
            "PerspectiveCamera {{ center 50 46 160 direction 0 -0.35 -1 up 0 1 0 angle 50 width 9 height 9 }}
             Materials {{ numMaterials 3 GIMaterial {{ diffuseColor .6 .6 .6 }} GIMaterial {{ REFRACTION }}
                          GIMaterial {{ diffuseColor 0 0 0 emissionColor 12 12 12 }} }}
             Group {{ numObjects 7 MaterialIndex 0 {} MaterialIndex 1 Sphere {{ center 73 16.5 78 radius 16.5 }}
                      MaterialIndex 2 Sphere {{ center 50 681.33 81.6 radius 600 }} }}",
            [0, 1, 2, 3, 4].map(wall).join(" ")
        ))
    };
    let (scene, camera) = room(5);
    let expected = render(&scene, camera, SIDE, 256);
    for (scene, _) in [room(4), room(0)] {
        assert_alike("sppm", &mapped(&scene, camera, SIDE, 4000, 48), &expected);
        assert_alike("path", &render(&scene, camera, SIDE, 128), &expected);
    }
}

#[test]
fn every_tracer_takes_light_from_an_infinite_or_huge_ceiling() {
    for ceiling in ["Plane { normal 0 -1 0 offset -6 }", "Sphere { center 0 -9994 0 radius 1e4 }"] {
        let (scene, camera) = parse(&format!(
            "PerspectiveCamera {{ center 0 2 0 direction 0 -1 0 up 0 0 1 angle 30 width 9 height 9 }}
             Materials {{ numMaterials 2 GIMaterial {{ diffuseColor .7 .7 .7 }} GIMaterial {{ diffuseColor 0 0 0 emissionColor 1 1 1 }} }}
             Group {{ numObjects 2 MaterialIndex 0 Plane {{ normal 0 1 0 offset 0 }} MaterialIndex 1 {ceiling} }}"
        ));
        let mut whitted = Film::new(8, 8).unwrap();
        whitted.expose(0, 256, |corner, sampler| {
            let ray = Optics::from(camera).ray((8, 8), corner, sampler);
            Whitted::default().sample(&scene, &ray, RayCone::default(), sampler.pair())
        });
        for image in [whitted.image(), render(&scene, camera, 8, 256), mapped(&scene, camera, 8, 100, 256)] {
            image.pixels().iter().for_each(|&pixel| assert_near(pixel, Rgb::gray(0.7), 0.1));
            assert_near(mean(image.pixels()), Rgb::gray(0.7), 0.01);
        }
    }
}

#[test]
fn polished_metal_casts_a_smooth_caustic_of_the_right_brightness() {
    let (to_sun, camera) =
        (unit(vec3(1.0, 1.0, 0.0)), looking(vec3(1.2, 4.0, 0.1), vec3(1.2, 0.0, 0.0), 14.0));
    for roughness in [0.05, 0.1, 0.25] {
        let mut builder = Scene::builder();
        builder.shape(Plane { normal: Vec3::y_axis(), offset: 0.0 }, Material::lambert(Rgb::gray(0.5)));
        builder.mesh(
            Mesh::quad(Vec3::y() * 2.0, Vec3::z() * -2.0, Vec3::y() * 2.0),
            Material::metal(Rgb::WHITE, roughness),
        );
        let scene = builder.lights([Light::directional(direction(-to_sun).unwrap(), Rgb::WHITE)]).build();
        // The white wall sends the sun's light to the floor a second time, at the same slant.
        let expected = Rgb::gray(2.0 * 0.5 / std::f32::consts::PI * to_sun.y);
        for image in [render(&scene, camera, 8, 256), mapped(&scene, camera, 8, 8000, 64)] {
            assert_near(mean(image.pixels()), expected, 0.03);
            image.pixels().iter().for_each(|&pixel| assert_near(pixel, expected, 0.2));
        }
    }
}

#[test]
fn white_metal_in_a_scene_file_is_as_bright_as_its_background_at_any_roughness() {
    for material in ["PbrMaterial { metallic 1", "MetalMaterial {", "MetalMaterial { distribution Beckmann"] {
        for roughness in [0.0, 0.3, 0.6, 1.0] {
            let (scene, camera) = parse(&format!(
                "PerspectiveCamera {{ center 0 0 5 direction 0 0 -1 up 0 1 0 angle 18 width 9 height 9 }}
                 Materials {{ numMaterials 1 {material} roughness {roughness} }} }}
                 Group {{ numObjects 1 MaterialIndex 0 Sphere {{ center 0 0 0 radius 1 }} }}"
            ));
            assert_near(mean(render(&scene, camera, 16, 64).pixels()), Rgb::gray(0.5), 0.02);
        }
    }
}

#[test]
fn a_stopped_tracer_returns_at_once_with_the_mean_of_what_it_has() {
    static ASKED: AtomicU32 = AtomicU32::new(0);
    let should_stop = || ASKED.fetch_add(1, Ordering::Relaxed) > 8;
    let scene = Scene::builder().environment(Environment::uniform(Rgb::WHITE)).build();
    let camera = looking(Vec3::z(), Vec3::zeros(), 30.0);
    let mut mapper = PhotonMapper::new(camera, 8, 8).unwrap().photons(u32::MAX).until(should_stop);
    mapper.refine(&scene, u32::MAX);
    ASKED.store(0, Ordering::Relaxed);
    let mut tracer = PathTracer::new(camera, 8, 8).unwrap().until(should_stop);
    tracer.refine(&scene, u32::MAX);
    assert_eq!(mapper.passes(), 0);
    assert_eq!([mapper.image(), tracer.image()].map(|image| mean(image.pixels())), [Rgb::WHITE; 2]);
}

#[test]
fn a_trace_that_is_stopped_again_and_again_ends_in_the_same_picture() {
    static ASKED: AtomicU32 = AtomicU32::new(0);
    let should_stop = || ASKED.fetch_add(1, Ordering::Relaxed) % 7 == 6;
    // The point light's caustic under the ball comes from photons.
    let scene = Scene::builder()
        .shape(Sphere::new(Vec3::zeros(), 0.3), Material::glass(1.5))
        .shape(Sphere::new(Vec3::y() * -10.5, 10.0), Material::lambert(Rgb::gray(0.5)))
        .lights([Light::point(Vec3::y() * 2.0, Rgb::WHITE)])
        .build();
    let mut whole = PathTracer::new(looking(vec3(0.0, 0.5, 3.0), Vec3::zeros(), 30.0), 48, 48).unwrap();
    let mut pieces = whole.clone().until(should_stop);
    whole.refine(&scene, 3);
    while pieces.samples() < 3 {
        pieces.refine(&scene, 3 - pieces.samples());
    }
    assert!(pieces.image() == whole.image());
}
