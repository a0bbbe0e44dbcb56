use std::f32::consts::PI;

use raster_scene::{AlphaMode, Model, Workflow, brdf::*, prelude::*, texture::Texel};
use raster_trace::*;

use crate::{assert_near, bvh::Ground, radiance};

/// The square from −1 to 1 in the plane y = 1, facing up, with u along +x.
fn card(material: raster_scene::Material) -> Model {
    let mut model = Model::from(Mesh::quad(Vec3::y(), Vec3::x(), -Vec3::z()));
    model.materials[0] = raster_scene::Material { specular: Rgb::BLACK, ..material };
    model
}

fn halves<T: Texel>(left: T::Value, right: T::Value) -> Option<raster_scene::Map<T>> {
    let image = Image::from_pixels(2, 1, vec![T::from_value(left), T::from_value(right)]).unwrap();
    Some(Texture::new(image).wrapped(Wrap::Clamp).into())
}

fn sun() -> [Light; 1] {
    [Light::directional(-Vec3::y_axis(), Rgb::gray(PI))]
}

fn from_above(scene: &Scene, x: f32, height: f32) -> Rgb {
    radiance(scene, vec3(x, height, 0.0), vec3(x, 0.0, 0.0))
}

#[test]
fn textures_vertex_colours_and_emission_maps_all_show() {
    let (red, blue) = (Rgb::new(1.0, 0.0, 0.0), Rgb::new(0.0, 0.0, 1.0));
    let mut model = card(raster_scene::Material {
        color_map: halves(red.into(), blue.into()),
        emission: Rgb::gray(0.25),
        emission_map: halves(Rgb::BLACK.into(), red.into()),
        ..Default::default()
    });
    model.parts[0].colors = Some(vec![Rgb::gray(0.5).into(); 4]);
    let scene = Scene::of_model(&model, &sun(), None);
    assert_near(from_above(&scene, -0.8, 2.0), red * 0.4, 0.01);
    assert_near(from_above(&scene, 0.8, 2.0), blue * 0.4 + red * 0.25, 0.01);
}

#[test]
fn cut_outs_and_half_clear_surfaces_let_sight_and_light_through() {
    let scene = |alpha_mode| {
        let color_map = halves(Rgb::BLACK.with_alpha(0.2), Rgb::BLACK.into());
        let model = card(raster_scene::Material { alpha_mode, color_map, ..Default::default() });
        Scene::builder()
            .model(&model, &Mat4::identity())
            .shape(Ground, Material::lambert(Rgb::WHITE))
            .lights(sun())
            .build()
    };
    let (cut, blend) = (scene(AlphaMode::CutOut(0.5)), scene(AlphaMode::Blend));
    assert_near(from_above(&cut, -0.8, 2.0), Rgb::WHITE, 0.001);
    assert_eq!([from_above(&cut, 0.8, 2.0), from_above(&cut, 0.8, 0.5)], [Rgb::BLACK; 2]);
    assert_near(from_above(&blend, -0.8, 0.5), Rgb::gray(0.8), 0.02);
    assert_near(from_above(&blend, -0.8, 2.0), Rgb::gray(0.64), 0.02);
}

#[test]
fn a_normal_map_tilts_the_surface_and_follows_a_mirrored_model() {
    let tilted = Rgb::new(0.74, 0.82, 0.8).into(); // (0.48, 0.64, 0.6)
    let mut model = card(raster_scene::Material { normal_map: halves(tilted, tilted), ..Default::default() });
    model.parts[0].ensure_tangents();
    for x in [1.0, -1.0] {
        let scene = Scene::builder().model(&model, &stretch(vec3(x, 1.0, 1.0))).build();
        let at = scene.intersect(&Ray::new(vec3(0.2, 2.0, 0.1), -Vec3::y())).unwrap();
        assert!((at.shading_normal - vec3(0.48 * x, 0.6, -0.64)).norm() < 0.02, "{}", at.shading_normal);
    }
}

#[test]
fn a_traced_pbr_surface_has_the_rasterizers_brdf() {
    let (color, workflow) = (Rgb::new(0.9, 0.5, 0.2), Workflow::MetallicRoughness);
    let model =
        card(raster_scene::Material { color, workflow, metallic: 0.5, roughness: 0.6, ..Default::default() });
    let expected = Pbr::new(color, 0.5, 0.6).reflected(vec3(0.6, 0.0, 0.8), Vec3::z()) * PI;
    assert_near(
        radiance(&Scene::of_model(&model, &sun(), None), vec3(0.6, 1.8, 0.0), Vec3::y()),
        expected,
        0.002,
    );
}

#[test]
fn a_glass_slab_passes_the_sum_of_its_inner_reflections_in_both_tracers() {
    let scene = Scene::builder()
        .mesh(Mesh::cube().transformed(&stretch(vec3(9.0, 9.0, 0.1))), Material::glass(1.5))
        .mesh(
            Mesh::quad(-Vec3::z(), Vec3::x(), Vec3::y()),
            Material::lambert(Rgb::BLACK).emitting(Rgb::WHITE),
        )
        .build();
    let expected = Rgb::gray((1.0 - 0.04) / (1.0 + 0.04));
    assert_near(radiance(&scene, Vec3::z(), Vec3::zeros()), expected, 0.005);
    assert_near(Whitted::default().radiance(&scene, &Ray::new(Vec3::z(), -Vec3::z())), expected, 1e-4);
}
