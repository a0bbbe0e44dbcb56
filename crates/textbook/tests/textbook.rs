//! The textbook against mathematics. The fast renderers are tested against it in turn.

use std::f32::consts::PI;

use raster_scene::{Image, Mesh, Rgb, Vertex, math::*};
use textbook::{bezier::*, bvh::*, lines::*, path_tracer::*, rasterizer::*, transform::*, whitted};

fn point(random: &mut Random) -> Vec3 {
    Vec3::from_fn(|_, _| 2.0 * random.number() - 1.0)
}

/// How many of the `triangles` cover each sample.
fn overdraw(side: usize, grid: usize, triangles: impl Iterator<Item = [Vec4; 3]>) -> Vec<f32> {
    let mut frame = Framebuffer::new(side, side, sample_grid(grid)).unwrap();
    frame.depth_test = |_, _| true;
    triangles.for_each(|triangle| frame.draw_triangle(triangle, |f| f.behind + 1.0));
    frame.colors.iter().flat_map(|image| image.pixels()).map(|count| count.r).collect()
}

#[test]
fn the_matrices_are_nalgebras() {
    let (eye, target, axis) = (vec3(1.0, 2.0, 3.0), vec3(-2.0, 0.5, 0.0), vec3(1.0, -2.0, 0.5));
    for (ours, theirs) in [
        (model_matrix(30.0), Mat4::new_rotation(Vec3::z() * PI / 6.0)),
        (axis_rotation(axis, 60.0), Mat4::new_rotation(axis.normalize() * PI / 3.0)),
        (view_matrix(eye, target, Vec3::y()), Mat4::look_at_rh(&eye.into(), &target.into(), &Vec3::y())),
        (projection_matrix(45.0, 1.5, 0.1, 50.0), Mat4::new_perspective(1.5, PI / 4.0, 0.1, 50.0)),
    ] {
        assert!((ours - theirs).amax() < 1e-5, "{ours} {theirs}");
    }
}

#[test]
fn a_square_through_pixel_centres_takes_its_top_and_left_edges() {
    let [a, b, c, d] =
        [(-0.75, 0.75), (0.25, 0.75), (0.25, -0.25), (-0.75, -0.25)].map(|(x, y)| vec4(x, y, 0.0, 1.0));
    let expected = [1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0].map(|count: u8| f32::from(count));
    assert_eq!(overdraw(4, 1, [[a, b, c], [a, d, c]].into_iter()), expected);
}

#[test]
fn from_inside_a_closed_mesh_each_sample_is_covered_once() {
    let mut random = Random::new(1);
    for rings in 3..20 {
        let view = view_matrix(point(&mut random) * 0.3, point(&mut random), Vec3::y());
        let mvp = projection_matrix(5.0 + 150.0 * random.number(), 1.0, 0.01, 50.0) * view;
        let mesh = Mesh::sphere(rings).map(|vertex| mvp * vertex.position.push(1.0));
        assert!(overdraw(24, 2, mesh.corners().map(|c| c.map(|&c| c))).iter().all(|&count| count == 1.0));
    }
}

#[test]
fn the_near_and_far_planes_cut_where_they_stand_and_nonsense_draws_nothing() {
    let ramp = [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(|(x, y)| vec4(x, y, 2.0 * x, 1.0));
    assert_eq!(overdraw(4, 1, [ramp].into_iter()), [0.0, 1.0, 1.0, 0.0].repeat(4));
    let nonsense = [f32::NAN, f32::INFINITY, 0.0].map(|x| [Vec4::repeat(x), ramp[1] * x, ramp[2] * x]);
    assert_eq!(overdraw(4, 1, nonsense.into_iter()), [0.0; 16]);
}

/// Clipping, the z-test and perspective correction at once: the triangles cross each other and pass behind the eye.
#[test]
fn the_rasterizer_shades_the_point_that_a_ray_hits() {
    let (mut random, size, mut seen, mut wrong) = (Random::new(2), (40, 30), 0, 0);
    for _ in 0..20 {
        let mut vertex = |_| Vertex { position: point(&mut random) * 4.0 - Vec3::z(), ..Vertex::default() };
        let mesh = Mesh::from_triangles([(); 5].map(|()| [0, 1, 2].map(&mut vertex)));
        let mut frame = Framebuffer::new(size.0, size.1, sample_grid(1)).unwrap();
        let projection = projection_matrix(70.0, 4.0 / 3.0, 0.01, 50.0);
        frame.draw_mesh(&mesh, Mat4::identity(), Mat4::identity(), projection, |at| at.position.into());
        let traced = shape(&mesh, median_split, bvh_intersect).unwrap();
        for ((x, y), &shaded) in frame.resolve().enumerate() {
            let hit =
                traced(Vec3::zeros(), whitted::camera_ray(vec2(x as f32 + 0.5, y as f32 + 0.5), size, 70.0));
            seen += usize::from(hit.is_some());
            wrong += usize::from(
                (Vec3::from(shaded) - hit.map_or(Vec3::zeros(), |hit| hit.position)).norm() > 0.02,
            );
        }
    }
    // Snapping moves an edge past a few samples.
    assert!(seen > 5000 && wrong < seen / 1000, "{wrong} of {seen}");
}

#[test]
fn a_thin_line_lights_the_nearest_pixel_of_each_column() {
    let mut frame = Framebuffer::new(16, 16, sample_grid(1)).unwrap();
    draw_line(&mut frame, [vec4(-1.0, 1.0, 0.0, 1.0), vec4(1.0, 0.25, 0.0, 1.0)], 1.0, |_| Rgb::WHITE);
    for ((x, y), color) in frame.resolve().enumerate() {
        assert_eq!(color.r == 1.0, y == ((x as f32 + 0.5) * 0.375) as usize, "({x}, {y})");
    }
}

#[test]
fn bilinear_filtering_reproduces_a_ramp_and_repeats() {
    let ramp =
        Image::from_fn(4, 2, |x, y| Rgb::new((x as f32 + 0.5) / 4.0, (1.5 - y as f32) / 2.0, 0.0)).unwrap();
    for shift in [0.0, -2.0, 1.0] {
        let color = textbook::shaders::bilinear(&ramp, vec2(0.3 + shift, 0.6 - shift));
        assert!((Vec3::from(color) - vec3(0.3, 0.6, 0.0)).norm() < 1e-5);
    }
}

#[test]
fn both_forms_of_a_bezier_curve_agree_at_any_degree() {
    let mut random = Random::new(3);
    for count in [1, 2, 4, 9, 1000] {
        let controls: Vec<Vec2> = (0..count).map(|_| point(&mut random).xy()).collect();
        for t in [0.0, 0.3, 0.5, 1.0] {
            assert!((de_casteljau(&controls, t) - bernstein(&controls, t)).norm() < 1e-4, "{count} at {t}");
        }
    }
}

#[test]
fn glass_obeys_snell_and_fresnel() {
    let hit = whitted::Hit { t: 1.0, position: Vec3::zeros(), normal: Vec3::z(), uv: Vec2::zeros() };
    assert!((whitted::refract(-Vec3::z(), &hit, 1.5).0 - 0.04).abs() < 1e-6);
    assert!((whitted::refract(vec3(0.6, 0.0, -0.8), &hit, 1.5).1.unwrap().x - 0.4).abs() < 1e-6);
    assert_eq!(whitted::refract(vec3(0.8, 0.0, 0.6), &hit, 1.5), (1.0, None));
}

#[test]
fn a_tree_finds_what_testing_every_triangle_does_with_few_tests() {
    let mut random = Random::new(4);
    let mut triangles = vec![[Vec3::zeros(), Vec3::x() * 0.01, Vec3::y() * 0.01]; 200];
    triangles.extend((0..800).map(|_| {
        let center = point(&mut random);
        [(); 3].map(|()| center + point(&mut random) * 0.1)
    }));
    for split in [median_split, sah_split] {
        let tree = build(&triangles, split).unwrap();
        TRIANGLE_TESTS.set(0);
        for _ in 0..300 {
            let (o, d) = (point(&mut random), point(&mut random));
            let all = triangles.iter().filter_map(|&corners| whitted::ray_triangle(o, d, corners));
            assert_eq!(bvh_intersect(&tree, o, d).map(|hit| hit.t), all.map(|hit| hit.0).reduce(f32::min));
        }
        assert!(TRIANGLE_TESTS.get() < 300 * 10);
    }
    assert!(build(&[], sah_split).is_none() && build(&triangles, |_| Vec::new()).is_none());
}

const LAMP: AreaLight = AreaLight {
    center: vec3(0.0, 1.0, 0.0),
    u: vec3(1.0, 0.0, 0.0),
    v: vec3(0.0, 0.0, 1.0),
    emission: Rgb::WHITE,
    albedo: Rgb::BLACK,
};

fn mean_radiance(world: &World, o: Vec3, d: Vec3) -> f32 {
    let mut random = Random::new(5);
    (0..40_000).map(|_| radiance(world, o, d, &mut random).r).sum::<f32>() / 40_000.0
}

#[test]
fn a_floor_under_a_square_lamp_has_the_radiance_of_its_form_factor() {
    let floor = Mesh::quad(Vec3::zeros(), Vec3::z() * 9.0, Vec3::x() * 9.0);
    let form_factor = 4.0 / PI * 0.5f32.sqrt() * 0.5f32.sqrt().atan();
    let mean = mean_radiance(&World::new(LAMP, &[(floor, Rgb::gray(0.5))]), Vec3::y() * 0.5, -Vec3::y());
    assert!((mean / (0.5 * form_factor) - 1.0).abs() < 0.01, "{mean}");
}

/// A white box whose lid is a black lamp is a furnace: the radiance is the lamp's everywhere, glass or no glass.
#[test]
fn a_furnace_neither_gains_nor_loses_light() {
    let mut walls = Mesh::cube();
    walls.triangles.retain(|corners| corners.iter().any(|&i| walls.vertices[i as usize].position.y < 1.0));
    let mut world = World::new(LAMP, &[(walls, Rgb::WHITE)]);
    world.objects.push((whitted::sphere(Vec3::zeros(), 0.4), Material::Glass { ior: 1.5 }));
    for d in [-Vec3::y(), vec3(-0.6, -0.8, 0.0)] {
        let mean = mean_radiance(&world, vec3(0.6, 0.6, 0.1), d);
        assert!((mean - 1.0).abs() < 0.05, "{mean}");
    }
}
