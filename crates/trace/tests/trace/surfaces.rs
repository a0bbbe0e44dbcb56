//! Shading normals, surfaces in one place, and one-sided surfaces.

use std::f32::consts::PI;

use raster_scene::{
    AlphaMode, Map, Part,
    prelude::*,
    texture::{Linear8, Texel},
};
use raster_trace::*;

use crate::{assert_near, looking, mapped, mean, render};

/// A normal map of one dome, whose normals lean until their sine is `lean`.
pub fn dome(lean: f32) -> Option<Map<Linear8>> {
    let texel = |x: usize, y: usize| {
        let p = vec2(x as f32 - 15.5, 15.5 - y as f32) / 16.0;
        let p = p * (lean / p.norm().max(1.0));
        Linear8::from_value((Rgb::from(p.push((1.0 - p.norm_squared()).sqrt())) * 0.5 + 0.5).into())
    };
    Some(Texture::new(Image::from_fn(32, 32, texel).unwrap()).into())
}

pub fn with_tangents(mesh: Mesh) -> Part {
    let mut part = Part { mesh, ..Part::default() };
    part.ensure_tangents();
    part
}

#[test]
fn white_surfaces_vanish_in_a_furnace_however_far_their_normals_lean() {
    let metal = |roughness| Bsdf::Pbr(raster_scene::brdf::Pbr::new(Rgb::WHITE, 1.0, roughness));
    let diffuse = Bsdf::Lambert(raster_scene::brdf::Lambert::new(Rgb::WHITE));
    let card = Mesh::quad(Vec3::zeros(), Vec3::x(), Vec3::y());
    for bsdf in [metal(0.1), metal(0.5), metal(1.0), diffuse, Bsdf::Mirror(Rgb::WHITE)] {
        for (mesh, normal_map) in
            [(card.clone(), dome(0.95)), (Mesh::sphere(5), None), (Mesh::sphere(5), dome(0.7))]
        {
            let material = Material::mapped_with(
                &raster_scene::Material { normal_map, ..Default::default() },
                move |_| bsdf,
            );
            let scene = Scene::builder()
                .part(with_tangents(mesh), material)
                .environment(Environment::uniform(Rgb::WHITE))
                .build();
            let camera = looking(Vec3::z() * 6.0, Vec3::zeros(), 20.0);
            for image in [render(&scene, camera, 12, 512), mapped(&scene, camera, 12, 1, 512)] {
                assert_near(mean(image.pixels()), Rgb::WHITE, 0.01);
                image.pixels().iter().for_each(|&pixel| assert_near(pixel, Rgb::WHITE, 0.1));
            }
        }
    }
}

#[test]
fn a_coarse_ball_is_shaded_by_its_normals_right_up_to_the_terminator() {
    let to_light = unit(vec3(-1.0, 0.35, 0.2));
    let scene = Scene::builder()
        .mesh(Mesh::sphere(8), Material::lambert(Rgb::WHITE))
        .lights([Light::directional(direction(-to_light).unwrap(), Rgb::gray(PI))])
        .build();
    let camera = looking(Vec3::z() * 6.0, Vec3::zeros(), 12.0);
    let whitted = Whitted::default().render(&scene, &camera, 48, 48).unwrap();
    for image in [whitted, render(&scene, camera, 48, 16), mapped(&scene, camera, 48, 1, 16)] {
        for ((x, y), color) in image.enumerate() {
            let at =
                scene.intersect(&pixel_ray(&camera, (48, 48), vec2(x as f32 + 0.5, y as f32 + 0.5))).unwrap();
            let expected = at.shading_normal.dot(&to_light).max(0.0);
            assert!((color.g - expected).abs() < 0.025, "{} is not {expected} at {x}, {y}", color.g);
        }
    }
}

#[test]
fn a_blended_skin_lies_on_top_of_an_opaque_mesh_and_a_cut_out_leaves_it_whole() {
    let skin = |emission, opacity, alpha_mode| {
        let (color, specular) = (Rgb::BLACK, Rgb::BLACK);
        Material::mapped(&raster_scene::Material {
            color,
            specular,
            emission,
            opacity,
            alpha_mode,
            ..Default::default()
        })
    };
    let (red, green, blue) = (Rgb::new(1.0, 0.0, 0.0), Rgb::new(0.0, 1.0, 0.0), Rgb::new(0.0, 0.0, 1.0));
    let card = Mesh::quad(Vec3::zeros(), vec3(1.0, 0.0, 0.3), Vec3::y());
    for [base, copy] in [[Mesh::sphere(8), Mesh::sphere(8)], [card.subdivided(), card]] {
        let scene = Scene::builder()
            .mesh(copy.clone(), skin(green, 0.8, AlphaMode::Blend))
            .mesh(copy.clone(), skin(Rgb::WHITE, 0.0, AlphaMode::CutOut(0.5)))
            .mesh(base, skin(red, 1.0, AlphaMode::Opaque))
            .mesh(copy, skin(blue, 0.5, AlphaMode::Blend))
            .build();
        for side in [6.0, -6.0] {
            let camera = looking(vec3(0.3, 0.4, side), Vec3::zeros(), 10.0);
            for image in [render(&scene, camera, 16, 64), mapped(&scene, camera, 16, 1, 64)] {
                assert_near(mean(image.pixels()), Rgb::new(0.1, 0.4, 0.5), 0.03);
            }
        }
    }
}

#[test]
fn the_camera_sees_into_a_one_sided_room_and_light_comes_in_where_it_is_cut_away() {
    let one_sided = raster_scene::Material {
        color: Rgb::WHITE,
        specular: Rgb::BLACK,
        double_sided: false,
        ..Default::default()
    };
    let camera = looking(Vec3::z() * 6.0, Vec3::zeros(), 5.0);
    let lit = |mesh: Mesh, travel: Vec3| {
        let sun = Light::directional(direction(travel).unwrap(), Rgb::gray(PI));
        Scene::builder().mesh(mesh, Material::mapped(&one_sided)).lights([sun]).build()
    };
    let mut room = Mesh::cube();
    room.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    let direct = |scene: &Scene| {
        let mut tracer = PathTracer::new(camera, 8, 8).unwrap().max_depth(1);
        tracer.refine(scene, 4);
        let whitted = Whitted::default().render(scene, &camera, 8, 8).unwrap();
        assert_near(mean(whitted.pixels()), mean(tracer.image().pixels()), 1e-3);
        mean(whitted.pixels())
    };
    // The far wall is seen, in the shadow of the near one until that is cut away.
    let scene = lit(room, -Vec3::z());
    assert_eq!(direct(&scene), Rgb::BLACK);
    assert_near(direct(&scene.cut_away(&camera)), Rgb::WHITE, 1e-3);
    // A closed object keeps the faces that the camera cannot see.
    let solid = lit(Mesh::cube(), Vec3::z()).cut_away(&camera);
    assert!(solid.blocks(&Ray::between(-Vec3::z() * 2.0, Vec3::zeros())));
}
