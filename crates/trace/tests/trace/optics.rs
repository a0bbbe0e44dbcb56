//! The lens, the pixel filters, and textures averaged over a ray's width.

use raster_scene::{brdf, curve, prelude::*};
use raster_trace::*;

use crate::{Random, assert_near, looking, render};

/// The diameter in pixels of the evenly bright disc that has the same spread as a small lamp's picture.
fn blur(distance: f32, lens: ThinLens) -> f32 {
    let lamp = Sphere::new(-Vec3::z() * distance, 0.002 * distance);
    let scene = Scene::builder().shape(lamp, Material::lambert(Rgb::BLACK).emitting(Rgb::WHITE)).build();
    let camera = looking(Vec3::zeros(), -Vec3::z(), 2.0 * 0.024f32.atan().to_degrees());
    let mut tracer = PathTracer::new(Optics { lens: Some(lens), ..camera.into() }, 48, 48).unwrap();
    tracer.refine(&scene, 128);
    let moment = |power: i32| -> f32 {
        let squared = |x: usize, y: usize| vec2(x as f32 - 23.5, y as f32 - 23.5).norm_squared();
        tracer.image().enumerate().map(|((x, y), color)| color.g * squared(x, y).powi(power)).sum()
    };
    // A disc's mean squared radius is r² / 2. The lamp's own 2 pixels, and the pixels' squares, add to it.
    2.0 * (2.0 * (moment(1) / moment(0) - 2.0 - 1.0 / 6.0).max(0.0)).sqrt()
}

#[test]
fn the_blur_circle_has_the_thin_lens_diameter() {
    let lens = ThinLens { radius: 0.15, focus: 10.0 };
    for distance in [5.0, 7.0, 40.0] {
        let expected = 2.0 * lens.radius * (1.0 / lens.focus - 1.0 / distance).abs() * 1000.0;
        let measured = blur(distance, lens);
        assert!((measured / expected - 1.0).abs() < 0.02, "{measured} pixels, not {expected}");
    }
    assert!(blur(10.0, lens) < 1.0);
}

#[test]
fn each_pixel_filter_is_centred_and_has_its_own_variance() {
    let mut random = Random(1);
    for (filter, variance) in
        [(PixelFilter::Box, 1.0 / 12.0), (PixelFilter::Tent, 1.0 / 6.0), (PixelFilter::Gaussian, 0.25)]
    {
        let offsets: Vec<Vec2> = (0..40_000).map(|_| filter.sample(random.pair()).add_scalar(-0.5)).collect();
        let mean = offsets.iter().sum::<Vec2>() / 40_000.0;
        let squares = offsets.iter().map(|d| d.component_mul(d)).sum::<Vec2>() / 40_000.0;
        assert!(mean.amax() < 0.01 && (squares / variance).add_scalar(-1.0).amax() < 0.03, "{filter:?}");
    }
}

/// Black and white squares, 16 to a side.
fn checked() -> raster_scene::Material {
    let texels = Image::from_fn(64, 64, |x, y| texture_texel(((x / 4 + y / 4) % 2) as f32)).unwrap();
    raster_scene::Material {
        color: Rgb::WHITE,
        color_map: Some(Texture::new(texels).into()),
        ..Default::default()
    }
}

#[test]
fn every_tracer_averages_a_texture_that_it_sees_in_a_mirror_or_through_glass() {
    let wall =
        Material::mapped_with(&checked(), |point| Bsdf::Lambert(brdf::Lambert::new(point.color * 0.1)));
    let camera = looking(Vec3::zeros(), -Vec3::z(), 20.0);
    for (smooth, side) in [(Material::mirror(Rgb::WHITE), 1.0), (Material::glass(1.0), -1.0)] {
        // The ray is far narrower than a square at the pane, and far wider at the wall.
        let scene = Scene::builder()
            .mesh(Mesh::quad(Vec3::z() * -0.1, Vec3::x() * 0.1, Vec3::y() * 0.1), smooth)
            .shape(Plane { normal: Vec3::z_axis(), offset: 50.0 * side }, wall.clone())
            .lights([Light::directional(direction(vec3(1.0, 0.0, side)).unwrap(), Rgb::WHITE)])
            .build();
        let mut mapper = PhotonMapper::new(camera, 8, 8).unwrap();
        mapper.refine(&scene, 1);
        let whitted = Whitted::default().render(&scene, &camera, 8, 8).unwrap();
        for image in [whitted, render(&scene, camera, 8, 1), mapper.image()] {
            let gray = Rgb::gray(0.05 * 0.5f32.sqrt() / std::f32::consts::PI);
            image.pixels().iter().for_each(|&pixel| assert_near(pixel, gray, 0.02));
        }
    }
}

#[test]
fn a_cone_stays_as_wide_as_neighbouring_rays_are_apart_past_curved_mirrors_and_glass() {
    let arc = curve::Bezier::new(vec![vec2(0.5, -1.0), vec2(1.5, 0.0), vec2(0.5, 1.0)]).unwrap();
    let grown = || Transformed::new(Sphere::new(Vec3::zeros(), 0.5), &scale(2.0)).unwrap();
    let mapped = |bsdf| Material::mapped_with(&checked(), move |_| bsdf);
    for material in [Bsdf::Mirror(Rgb::WHITE), Bsdf::Glass { ior: 1.5, tint: Rgb::WHITE }].map(mapped) {
        let scenes = [
            Scene::builder().shape(grown(), material.clone()).build(),
            Scene::builder().shape(Revolution::new(&arc), material.clone()).build(),
            Scene::builder().mesh(Mesh::sphere(64), material).build(),
        ];
        for (scene, start) in scenes.iter().flat_map(|scene| [(scene, 4.0), (scene, 0.8)]) {
            // Where a ray is, and how wide, 3 units after its last surface or its second.
            let end = |slope: f32| {
                let mut ray = Ray::new(vec3(0.01, 0.01, start), unit(vec3(slope, 0.0, -1.0)));
                let mut cone = RayCone { width: 0.0, spread: 1e-3 };
                for _ in 0..2 {
                    let Some(at) = scene.intersect_cone(&ray, cone) else { break };
                    let step = at.scatter(vec2(0.9, 0.5)).unwrap();
                    (ray, cone) = (step.ray, at.cone_of(&step));
                }
                (ray.at(3.0).x, cone.after(3.0).width)
            };
            let (apart, width) = ((end(1e-3).0 - end(0.0).0), end(0.0).1);
            assert!((width / apart - 1.0).abs() < 0.05, "{width} against {apart}");
        }
    }
}

#[test]
fn a_wide_ray_sees_a_textures_mean_and_a_thin_one_its_texels() {
    let material = Material::mapped_with(&checked(), |point| Bsdf::Mirror(point.color));
    let quad =
        Scene::builder().mesh(Mesh::quad(Vec3::zeros(), Vec3::x(), Vec3::y()), material.clone()).build();
    let plane = Scene::builder().shape(Plane { normal: Vec3::z_axis(), offset: 0.0 }, material).build();
    for scene in [quad, plane] {
        let seen = |spread| {
            let ray = Ray::new(vec3(0.04, 0.04, 10.0), -Vec3::z());
            let Bsdf::Mirror(color) =
                scene.intersect_cone(&ray, RayCone { width: 0.0, spread }).unwrap().bsdf
            else {
                panic!()
            };
            (color.g - 0.5).abs()
        };
        assert!(seen(1e-5) > 0.49 && seen(0.05) < 0.01, "{} and {}", seen(1e-5), seen(0.05));
    }
}

fn texture_texel<T: raster_scene::texture::Texel<Value = Rgba>>(gray: f32) -> T {
    T::from_value(Rgb::gray(gray).into())
}

#[test]
fn a_bump_map_tilts_the_normal_downhill_with_or_without_tangents() {
    let ramp = Image::from_fn(16, 16, |x, y| texture_texel((x + 15 - y) as f32 / 30.0)).unwrap();
    let bumpy = raster_scene::Material {
        height_map: Some(Texture::new(ramp).into()),
        height_scale: 30.0,
        ..Default::default()
    };
    for (right, stored) in [(1.0, false), (1.0, true), (-1.0, false), (-1.0, true)] {
        let mut part = raster_scene::Part {
            mesh: Mesh::quad(Vec3::zeros(), Vec3::x(), Vec3::y()),
            ..Default::default()
        };
        part.mesh.vertices.iter_mut().for_each(|vertex| vertex.uv.x = 0.5 + right * (vertex.uv.x - 0.5));
        if stored {
            part.ensure_tangents();
        }
        let scene = Scene::builder().part(part, Material::mapped(&bumpy)).build();
        let normal = scene.intersect(&Ray::new(vec3(0.1, 0.2, 1.0), -Vec3::z())).unwrap().shading_normal;
        assert!((normal - unit(vec3(-right, -1.0, 1.0))).norm() < 0.08, "{normal:?}");
    }
}
