//! Layered materials and glass from model files, against physics and the rasterizer.

use raster::{Material, Model, Workflow, brdf::Layers, prelude::*};
use raster_effects::{Ambient, Object, Renderer, Settings};
use raster_trace::{Ray, Scene, Whitted};

use crate::{assert_near, looking, mapped, mean, radiance, render};

fn white(roughness: f32, layers: Option<Layers>) -> Material {
    let (workflow, layers) = (Workflow::MetallicRoughness, layers.map(Into::into));
    Material { workflow, color: Rgb::WHITE, roughness, layers, ..Material::default() }
}

fn glass(thickness: f32) -> Option<Layers> {
    Some(Layers { transmission: 1.0, thickness, ..Layers::default() })
}

fn model(mesh: Mesh, material: &Material) -> Model {
    Model { materials: vec![material.clone()], ..mesh.into() }
}

fn furnace(model: &Model, to_world: Mat4) -> Scene {
    let sky = raster_trace::Environment::panorama(&Image::new(8, 4, Rgb::WHITE).unwrap());
    Scene::builder().model(model, &to_world).environment(sky).build()
}

/// A ball in an even light of 1: traced, and rasterized.
fn both(material: &Material, to_world: Mat4, camera: Camera) -> [Rgb; 2] {
    let ball = model(Mesh::sphere(32), material);
    let traced = render(&furnace(&ball, to_world), camera, 8, 256);
    let ambient = Ambient::Gradient { sky: Rgb::WHITE, ground: Rgb::WHITE };
    let scene = raster_effects::Scene {
        objects: vec![Object::new(ball).at(to_world)],
        ambient,
        ..Default::default()
    };
    let mut image = Image::new(1, 1, Rgb::BLACK).unwrap();
    Renderer::new(8, 8, Antialias::None)
        .unwrap()
        .render(&scene, &camera, &Settings::default(), &mut image)
        .unwrap();
    [traced, image].map(|image| mean(image.pixels()))
}

fn at_ball(x: f32) -> Camera {
    looking(vec3(x, 0.0, 20.0), Vec3::x() * x, 0.05)
}

#[test]
fn white_non_metal_and_clear_glass_vanish_in_a_furnace_at_their_rims_too() {
    for (layers, tolerance) in [(None, 0.02), (glass(0.0), 0.05), (glass(2.0), 0.05)] {
        for (roughness, x) in
            [0.0, 0.5, 1.0].into_iter().flat_map(|roughness| [(roughness, 0.0), (roughness, 0.97)])
        {
            for seen in both(&white(roughness, layers), Mat4::identity(), at_ball(x)) {
                assert_near(seen, Rgb::WHITE, tolerance);
            }
        }
    }
}

#[test]
fn the_renderers_agree_on_each_layer() {
    let none = Layers::default();
    for layers in [
        Layers { coat: 1.0, coat_roughness: 0.2, ..none },
        Layers { sheen: Rgb::new(0.2, 0.4, 1.0), sheen_roughness: 0.5, ..none },
        Layers { iridescence: 1.0, film_ior: 1.8, ..none },
        Layers { anisotropy: 0.5, ..none },
    ] {
        for x in [0.0, 0.8] {
            let material = Material { color: Rgb::gray(0.2), ..white(0.3, Some(layers)) };
            let [traced, rasterized] = both(&material, Mat4::identity(), at_ball(x));
            assert_near(traced, rasterized, 0.1);
        }
    }
}

#[test]
fn a_volume_absorbs_by_beers_law_at_any_scale() {
    // With an index of 1 nothing is bent or reflected head-on.
    let mut material = Material { ior: 1.0, ..white(0.0, glass(2.0)) };
    material.layers.as_mut().unwrap().absorption = Rgb::new(0.0, 0.5, 1.0);
    for seen in [1.0, 3.0].into_iter().flat_map(|size| both(&material, scale(size), at_ball(0.0))) {
        assert_near(seen, Rgb::new(0.0, -1.0, -2.0).map(f32::exp), 0.01);
    }
}

#[test]
fn the_sun_shines_through_a_pane_and_whitted_sees_through_it() {
    let level = |y, half: f32| Mesh::quad(Vec3::y() * y, Vec3::x() * half, Vec3::z() * -half);
    let pane = model(level(1.0, 1.0), &Material { color: Rgb::new(1.0, 0.5, 0.0), ..white(0.0, glass(0.0)) });
    let scene = Scene::builder()
        .model(&pane, &Mat4::identity())
        .mesh(level(0.0, 4.0), raster_trace::Material::lambert(Rgb::gray(0.1)))
        .lights([Light::directional(-Vec3::y_axis(), Rgb::gray(std::f32::consts::PI))])
        .build();
    let (camera, expected) = (looking(vec3(0.0, 0.8, 2.0), Vec3::zeros(), 8.0), Rgb::new(0.096, 0.048, 0.0));
    assert_near(mean(render(&scene, camera, 16, 64).pixels()), expected, 0.06);
    assert_near(mean(mapped(&scene, camera, 16, 4000, 32).pixels()), expected, 0.06);

    let (scene, down) = (furnace(&pane, Mat4::identity()), Ray::new(Vec3::y() * 2.0, -Vec3::y()));
    let expected = Rgb::new(1.0, 0.52, 0.04);
    assert_near(Whitted::default().radiance(&scene, &down), expected, 0.005);
    assert_near(radiance(&scene, vec3(0.0, 3.0, 0.1), Vec3::y()), expected, 0.02);
}
