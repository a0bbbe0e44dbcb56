use raster::{AlphaMode, Material, Stats, prelude::*};
use raster_effects::*;

use crate::support::*;

/// The picture from `z = 10`, looking at the square `±4`.
fn view(objects: Vec<Object>, inspect: Option<(usize, usize)>) -> (Image<Rgb>, Stats) {
    let lens = Camera::orthographic(8.0, 1.0, 1.0, 30.0).unwrap();
    seen_by(&lens.look_at(Vec3::z() * 10.0, Vec3::zeros(), Vec3::y()).unwrap(), objects, inspect)
}

fn seen_by(camera: &Camera, objects: Vec<Object>, inspect: Option<(usize, usize)>) -> (Image<Rgb>, Stats) {
    let (mut renderer, mut image) =
        (Renderer::new(64, 64, Antialias::Msaa4).unwrap(), Image::new(1, 1, Rgb::BLACK).unwrap());
    renderer.probe.inspect = inspect;
    let scene = lit_by(Source::new(sun(Vec3::z())), objects);
    let stats = renderer.render(&scene, camera, &lambert(), &mut image).unwrap();
    (image, stats)
}

fn balls(places: impl IntoIterator<Item = Vec3>) -> Vec<Object> {
    let ball = Object::new(Mesh::sphere(16));
    places.into_iter().map(|place| ball.clone().at(translation(place) * scale(0.3))).collect()
}

#[test]
fn only_what_reaches_into_the_view_is_drawn() {
    let each = Mesh::sphere(16).triangles.len() as u64;
    let planes = [
        (Vec3::x(), 4.0),
        (-Vec3::x(), 4.0),
        (Vec3::y(), 4.0),
        (-Vec3::y(), 4.0),
        (Vec3::z(), 9.0),
        (-Vec3::z(), 20.0),
    ];
    for (way, distance) in planes {
        let (image, stats) = view(balls([way * (distance + 0.15), way * (distance + 0.5)]), None);
        assert_eq!(stats.primitives, each, "{way}");
        assert!(image.pixels().iter().any(|pixel| pixel.g > 0.0), "{way}");
    }
}

#[test]
fn a_wall_spares_what_it_hides_but_not_what_shows_through_a_slit() {
    let each = Mesh::sphere(16).triangles.len() as u64;
    // Each slit is a quarter of a pixel wide, and holds another of the four samples.
    for quarter in 0..4u8 {
        let slit = (f32::from(quarter) + 0.5) / 32.0;
        let wall = |side: f32| {
            let center = vec3(slit + side * (4.0 + 1.0 / 64.0), 0.0, 2.0);
            let mut mesh = Mesh::quad(center, Vec3::x() * 4.0, Vec3::y() * 4.0);
            if quarter % 2 == 1 {
                // No one face of a fan hides the balls on its spokes, so they need queries.
                let rim = [(-4.0, -4.0), (4.0, -4.0), (4.0, 4.0), (-4.0, 4.0)];
                let corner = |(x, y)| Vertex { position: center + vec3(x, y, 0.0), ..mesh.vertices[0] };
                mesh = Mesh::from_triangles(
                    [0, 1, 2, 3].map(|i| [(0.0, 0.0), rim[i], rim[(i + 1) % 4]].map(corner)),
                );
            }
            Object::of(mesh, matt(Rgb::BLACK))
        };
        let mut objects = balls((0..49u8).map(|i| vec3(f32::from(i % 7) - 3.0, f32::from(i / 7) - 3.0, 0.0)));
        objects.extend([wall(-1.0), wall(1.0)]);
        let walls = if quarter % 2 == 1 { 8 } else { 4 };
        // The inspector turns occlusion culling off.
        let ((image, culled), (expected, whole)) = (view(objects.clone(), None), view(objects, Some((0, 0))));
        assert_eq!((culled.primitives, whole.primitives), (walls + 7 * each, walls + 49 * each));
        assert!(image == expected && image.pixels().iter().any(|pixel| pixel.g > 0.0));
    }
}

#[test]
fn queries_that_drop_nothing_are_left_out_for_a_while() {
    // A fan of four triangles, no one of which hides the balls on its spokes.
    let behind_fan = |half_width: f32| {
        let corner = |x: f32, y: f32| Vertex { position: vec3(x, y, 2.0), ..Vertex::default() };
        let rim = [(-half_width, -5.0), (half_width, -5.0), (half_width, 5.0), (-half_width, 5.0)];
        let [a, b, c, d] = rim.map(|(x, y)| corner(x, y));
        let fan =
            Mesh::from_triangles([[a, b], [b, c], [c, d], [d, a]].map(|[a, b]| [corner(0.0, 0.0), a, b]));
        let mut objects = balls((0..49u8).map(|i| vec3(3.0, 3.0, -f32::from(i) / 4.0)));
        objects.push(Object::new(fan));
        lit_by(Source::new(sun(Vec3::z())), objects)
    };
    let lens = Camera::orthographic(8.0, 1.0, 1.0, 30.0).unwrap();
    let camera = lens.look_at(Vec3::z() * 10.0, Vec3::zeros(), Vec3::y()).unwrap();
    let (mut renderer, mut image) =
        (Renderer::new(64, 64, Antialias::Msaa4).unwrap(), Image::new(1, 1, Rgb::BLACK).unwrap());
    let mut drawn =
        |scene: &Scene| renderer.render(scene, &camera, &lambert(), &mut image).unwrap().primitives;
    let (narrow, wide) = (behind_fan(3.0), behind_fan(5.0));
    let all = 4 + 49 * Mesh::sphere(16).triangles.len() as u64;

    assert_eq!([drawn(&wide), drawn(&wide), drawn(&narrow)], [4, 4, all]);
    assert_eq!([(); 15].map(|()| drawn(&wide)), [all; 15]);
    assert_eq!(drawn(&wide), 4);
}

#[test]
fn culling_changes_no_sample_among_walls_at_any_angle() {
    let mut seed = 7u32;
    let mut random = || {
        Vec3::from_fn(|_, _| {
            seed = seed.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            (seed >> 8) as f32 / (1 << 23) as f32 - 1.0
        })
    };
    let (lens, mut spared) = (Camera::perspective(degrees(60.0), 1.0, 1.0, 30.0).unwrap(), 0);
    let camera = lens.look_at(Vec3::z() * 5.0, Vec3::zeros(), Vec3::y()).unwrap();
    for round in 0..60 {
        let cube = Object::new(Mesh::cube());
        let mut objects =
            Vec::from_iter((0..60).map(|_| cube.clone().at(translation(random() * 3.0) * scale(0.1))));
        for _ in 0..3 {
            // Some are mirrored, and some pass through the near plane or behind the eye.
            let wall = Mesh::quad(random() * 3.0, random() * 6.0, random() * 6.0);
            let material = Material { double_sided: round % 3 == 0, ..matt(Rgb::new(0.0, 0.0, 1.0)) };
            objects.push(Object::of(wall, material).at(stretch(vec3(random().x.signum(), 1.0, 1.0))));
        }
        let [(image, culled), (expected, whole)] =
            [None, Some((0, 0))].map(|pixel| seen_by(&camera, objects.clone(), pixel));
        assert!(image == expected, "round {round}");
        spared += whole.primitives - culled.primitives;
    }
    assert!(spared > 12 * 200, "{spared}");
}

#[test]
fn the_back_of_a_one_sided_wall_hides_nothing() {
    let mut objects = balls((0..25u8).map(|i| vec3(f32::from(i % 5) - 2.0, f32::from(i / 5) - 2.0, 0.0)));
    let expected = view(objects.clone(), None).0;
    let wall = Mesh::quad(Vec3::z() * 2.0, Vec3::x() * -5.0, Vec3::y() * 5.0);
    objects.push(Object::of(wall, Material { double_sided: false, ..Material::default() }));
    assert!(view(objects, None).0 == expected);
}

#[test]
fn a_thing_out_of_view_still_casts_its_shadow() {
    let objects = vec![Object::new(level(5.0, 3.0)), Object::new(level(0.0, 3.0)).without_shadow()];
    let scene = lit_by(Source::new(sun(Vec3::y())).with_shadow(0.0), objects);
    let image = render(&scene, &from_above(1.0, 1.0), Settings { shadows: Shadows::Pcf, ..lambert() }, 8);
    image.pixels().iter().for_each(|&pixel| assert_near(pixel, Rgb::BLACK, 1e-6));
}

#[test]
fn a_solid_looks_the_same_as_one_whose_back_faces_are_all_drawn() {
    let (mut holed, mut inside_out) = (Mesh::sphere(6), Mesh::sphere(6));
    holed.triangles.drain(80..90);
    inside_out.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    let bars = Image::from_fn(4, 1, |x, _| [255, 255, 255, 255 * (x % 2) as u8].into()).unwrap();
    let cage = Material {
        color_map: Some(Texture::new(bars).into()),
        alpha_mode: AlphaMode::CutOut(0.5),
        ..Material::default()
    };
    let lens = Camera::perspective(degrees(60.0), 1.0, 0.5, 30.0).unwrap();
    let settings = Settings { shadows: Shadows::Pcf, shadow_size: 64, ..lambert() };
    for (number, mesh) in [Mesh::sphere(6), Mesh::torus(0.3, 6), holed, inside_out].into_iter().enumerate() {
        // With a speck in the middle it is no closed surface.
        let mut specked = mesh.clone();
        specked.append(Mesh::quad(Vec3::zeros(), Vec3::x() * 1e-6, Vec3::y() * 1e-6));
        for (material, mirror) in [(&Material::default(), 1.0), (&Material::default(), -1.0), (&cage, 1.0)] {
            // From outside, with the near plane through it, and from inside.
            for distance in [4.0, 1.3, 0.2] {
                let camera = lens.look_at(vec3(0.3, 0.4, 0.9) * distance, Vec3::zeros(), Vec3::y()).unwrap();
                let [image, expected] = [&mesh, &specked].map(|mesh| {
                    let solid =
                        Object::of(mesh.clone(), material.clone()).at(stretch(vec3(mirror, 1.0, 1.0)));
                    let objects = vec![solid, Object::new(level(-1.5, 5.0)).without_shadow()];
                    let sources = vec![Source::new(sun(vec3(1.0, 2.0, 1.5))).with_shadow(0.0)];
                    render(&Scene { objects, sources, ..Scene::default() }, &camera, settings, 48)
                });
                assert!(image == expected, "mesh {number}, mirrored by {mirror}, from {distance}");
            }
        }
    }
}
