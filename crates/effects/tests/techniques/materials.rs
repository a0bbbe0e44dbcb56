use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, TAU};

use raster::{
    AlphaMode, Map, Material, Model,
    brdf::{Basis, BlinnPhong, Brdf, Pbr},
    material::Lookup,
    prelude::*,
    texture::{Footprint, Texel},
};
use raster_effects::*;

use crate::support::*;

/// A smooth pattern in which every channel is different.
fn map<T: Texel + From<[u8; 4]>>(seed: usize) -> Option<Map<T>> {
    let texel = |x, y| {
        [3, 5, 7, 11].map(|k| (140.0 + 100.0 * ((k * seed + x * k / 3 + 2 * y) as f32).sin()) as u8).into()
    };
    let transform = Mat3::new(0.7, 0.1, 0.2, -0.1, 0.8, 0.3, 0.0, 0.0, 1.0);
    Some(Map { transform, ..Texture::new(Image::from_fn(4, 4, texel).unwrap()).into() })
}

#[test]
fn maps_give_what_the_material_says_at_each_uv() {
    let (camera, light) = (from_above(1.0, 1.0), sun(vec3(0.3, 1.0, 0.2)));
    let mapped = Material {
        color_map: map(1),
        emission: Rgb::gray(0.1),
        emission_map: map(2),
        ..pbr(Rgb::WHITE, 0.0, 0.8)
    };
    let materials = [
        (
            Shading::Pbr,
            Material { metallic: 1.0, metallic_map: map(3), roughness_map: map(4), ..mapped.clone() },
        ),
        (Shading::Pbr, Material { height_map: map(5), height_scale: 0.8, ..mapped.clone() }),
        (Shading::BlinnPhong, Material { specular_map: map(6), ..mapped.clone() }),
        (
            Shading::BlinnPhong,
            Material {
                normal_map: Some(Texture::solid(Rgb::new(0.7, 0.35, 0.9).into()).into()),
                normal_scale: 0.7,
                ..mapped
            },
        ),
    ];
    for (shading, material) in materials {
        let settings = Settings { shading, ..Settings::default() };
        let image = render(
            &lit_by(Source::new(light), vec![Object::of(level(0.0, 1.0), material.clone())]),
            &camera,
            settings,
            16,
        );
        for (point, color) in on_floor(&image, &camera) {
            let at = settings.material(&material).at(vec2(point.x + 1.0, 1.0 - point.z) / 2.0);
            let (basis, lit) =
                (Basis::new(vec3(at.normal.x, at.normal.z, -at.normal.y)), light.illuminate(point));
            let (wo, wi) = (basis.to_local(Vec3::y()), basis.to_local(lit.to_light));
            let reflected = match shading {
                Shading::Pbr => Pbr::new(at.color, at.metallic, at.roughness).reflected(wo, wi),
                _ => BlinnPhong::new(at.specular, at.shininess).over(at.color).reflected(wo, wi),
            };
            assert_near(color, at.emission + reflected * lit.irradiance, 0.015);
        }
    }
}

#[test]
fn a_normal_map_is_mirrored_with_its_object() {
    let leaning = Texture::solid(Rgb::new(0.8, 0.7, 0.9).into());
    let floor =
        Object::of(level(0.0, 2.0), Material { normal_map: Some(leaning.into()), ..matt(Rgb::WHITE) });
    let seen = |mirror: Vec3| {
        let light = Source::new(sun(vec3(0.5, 1.0, -0.7).component_mul(&mirror)));
        render(&lit_by(light, vec![floor.clone().at(stretch(mirror))]), &from_above(1.0, 1.0), lambert(), 4)
            [(1, 1)]
    };
    assert_near(seen(vec3(-1.0, 1.0, 1.0)), seen(vec3(1.0, 1.0, 1.0)), 1e-4);
    assert_near(seen(vec3(1.0, 1.0, -1.0)), seen(vec3(1.0, 1.0, 1.0)), 1e-4);
}

#[test]
fn vertex_colours_multiply_and_an_occlusion_map_dims_ambient_light() {
    let mut model = Model::from(level(0.0, 1.0));
    model.parts[0].colors =
        Some(model.parts[0].mesh.vertices.iter().map(|v| Rgb::new(v.uv.x, v.uv.y, 1.0).into()).collect());
    model.materials[0] = Material {
        occlusion_map: Some(Texture::solid(Rgb::new(0.4, 1.0, 1.0).into()).into()),
        ..matt(Rgb::gray(0.5))
    };
    let ambient = Ambient::Gradient { sky: Rgb::WHITE, ground: Rgb::WHITE };
    let (scene, camera) =
        (Scene { objects: vec![Object::new(model)], ambient, ..Scene::default() }, from_above(1.0, 1.0));
    for (point, color) in on_floor(&render(&scene, &camera, lambert(), 8), &camera) {
        assert_near(color, Rgb::new(0.5 + point.x / 2.0, 0.5 - point.z / 2.0, 1.0) * 0.2, 1e-3);
    }
}

#[test]
fn the_camera_and_the_light_both_see_through_a_cut_out() {
    let left_half = Image::from_pixels(2, 1, vec![[255; 4].into(), [0; 4].into()]).unwrap();
    let alpha_map = Some(Texture::new(left_half).wrapped(Wrap::Clamp).into());
    let leaf = Material { alpha_mode: AlphaMode::CutOut(0.5), alpha_map, ..matt(Rgb::new(0.0, 1.0, 0.0)) };
    let objects = vec![Object::of(level(1.0, 1.0), leaf), Object::of(level(0.0, 1.0), matt(Rgb::WHITE))];
    let scene = lit_by(Source::new(sun(Vec3::y())).with_shadow(0.0), objects);
    let full = 2.0 / std::f32::consts::PI;
    for deferred in [false, true] {
        let settings = Settings { shadows: Shadows::Pcf, shadow_size: 64, deferred, ..lambert() };
        let [over, under] = [2.0, 0.5].map(|height| render(&scene, &from_above(1.0, height), settings, 4));
        assert_near(over[(0, 1)], Rgb::new(0.0, full, 0.0), 1e-3);
        assert_near(over[(3, 1)], Rgb::gray(full), 1e-3);
        assert_near(under[(0, 1)], Rgb::BLACK, 1e-3);
    }
}

#[test]
fn a_cut_out_and_its_shadow_cover_as_much_at_any_distance() {
    // Bars one texel wide, 8 apart. Some of the sizes make a pixel a whole number of periods wide.
    let bars = |x: usize, y: usize| {
        [0, 0, 0, if x.is_multiple_of(8) || y.is_multiple_of(8) { 255 } else { 0 }].into()
    };
    let color_map = Some(Texture::new(Image::from_fn(512, 512, bars).unwrap()).into());
    let fence = Material { alpha_mode: AlphaMode::CutOut(0.5), color_map, ..matt(Rgb::WHITE) };
    let objects = vec![Object::of(level(1.0, 1.0), fence), Object::of(level(0.0, 1.0), matt(Rgb::WHITE))];
    let scene = lit_by(Source::new(sun(Vec3::y())).with_shadow(0.0), objects);
    let darkness = |image: Image<Rgb>| {
        1.0 - image.pixels().iter().map(|pixel| pixel.g).sum::<f32>() / image.pixels().len() as f32
            * FRAC_PI_2
    };
    for side in [32, 50, 64, 128, 171, 256] {
        let seen = darkness(render(&scene, &from_above(1.0, 2.0), lambert(), side));
        let settings = Settings { shadows: Shadows::Hard, shadow_size: side, ..lambert() };
        let shadow = darkness(render(&scene, &from_above(1.0, 0.5), settings, 2 * side));
        assert!(
            (seen - 15.0 / 64.0).abs() < 0.025 && (shadow - 15.0 / 64.0).abs() < 0.04,
            "{side}: {seen}, {shadow}"
        );
    }
}

#[test]
fn distant_bumps_are_those_that_a_ray_of_a_pixels_width_finds() {
    let waves = |x: usize, _| [(128.0 + 100.0 * (x as f32 * TAU / 64.0).sin()) as u8; 4].into();
    let height_map = Some(Texture::new(Image::from_fn(128, 128, waves).unwrap()).into());
    let material = Material { height_map, height_scale: 10.0, ..matt(Rgb::WHITE) };
    let (camera, light) = (from_above(1.0, 1.0), sun(vec3(1.0, 1.0, 0.0)));
    let scene = lit_by(Source::new(light), vec![Object::of(level(0.0, 1.0), material.clone())]);
    for (point, color) in on_floor(&render(&scene, &camera, lambert(), 16), &camera) {
        let (uv, pixel) = (vec2(point.x + 1.0, 1.0 - point.z) / 2.0, 1.0 / 16.0);
        let footprint = Footprint { uv, ddx: Vec2::x() * pixel, ddy: Vec2::y() * -pixel };
        let n = material
            .sample(&Lookup { filter: Filter::Trilinear, first: footprint, more: [footprint.uv; _] })
            .normal;
        assert_near(color, Rgb::gray((n.x + n.z) * FRAC_1_SQRT_2 / FRAC_PI_2), 1e-3);
    }
}

#[test]
fn a_file_that_asks_for_more_light_than_arrives_gets_no_more() {
    let greedy =
        Material { color: Rgb::gray(1.5), specular: Rgb::WHITE, shininess: 2.0, ..Material::default() };
    let ambient = Ambient::Gradient { sky: Rgb::WHITE, ground: Rgb::WHITE };
    let scene = Scene { objects: vec![Object::of(level(0.0, 1.0), greedy)], ambient, ..Scene::default() };
    for shading in [Shading::Lambert, Shading::Phong, Shading::BlinnPhong, Shading::Ward] {
        let settings = Settings { shading, ..Settings::default() };
        assert_near(render(&scene, &from_above(1.0, 1.0), settings, 4)[(1, 1)], Rgb::WHITE, 1e-3);
    }
}
