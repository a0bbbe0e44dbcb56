//! Planes, transforms and surfaces of revolution, against formulas and fine meshes.

use std::f32::consts::{PI, TAU};

use raster_scene::{curve::*, prelude::*};
use raster_trace::{bvh::*, *};

use crate::Random;

/// A closed, hollow goblet with a thin wall, whose first and last spans stand still on the axis.
pub fn goblet() -> BSpline<2> {
    let foot =
        [[0.0, -1.0]; 3].into_iter().chain([[0.7, -1.0], [0.7, -0.9], [0.1, -0.8], [0.1, -0.3], [0.9, 0.0]]);
    let bowl = [[0.8, 1.0], [0.75, 1.0], [0.8, 0.2]].into_iter().chain([[0.0, -0.1]; 3]);
    BSpline::uniform(foot.chain(bowl).map(Vec2::from).collect(), 3).unwrap()
}

fn assert_agrees_with_a_fine_mesh(profile: &impl Curve<2>) {
    let (start, end) = profile.range().into_inner();
    let mesh = Mesh::grid(256, 256, |uv| {
        let p = profile.point(start + (end - start) * uv.y);
        (vec3(p.x * (TAU * uv.x).sin(), p.y, p.x * (TAU * uv.x).cos()), Vec3::zeros())
    });
    let (mesh, exact, mut random) =
        (TriangleBvh::of_mesh(&mesh, Split::Median), Revolution::new(profile), Random(1));
    let (mut hits, mut disputed) = (0, 0);
    for _ in 0..4000 {
        let origin = random.direction() * 4.0;
        let ray = Ray::new(origin, unit(random.point() - origin));
        match (exact.intersect(&ray), mesh.intersect(&ray)) {
            (None, None) => {}
            (Some(hit), Some(other)) if (hit.t - other.t).abs() < 0.02 => {
                let surface = exact.surface(&ray, hit);
                assert!((surface.position - ray.at(hit.t)).norm() < 1e-5, "the hit is off the surface");
                assert!((surface.position - ray.at(other.t)).dot(&surface.normal).abs() < 1e-3);
                hits += 1;
            }
            _ => disputed += 1,
        }
    }
    // A ray that grazes an outline may pass between the surface and its facets.
    assert!(hits > 1000 && disputed <= 8, "{hits} hits agree and {disputed} do not");
}

#[test]
fn newtons_hits_agree_with_fine_meshes() {
    let wavy = (0..10).map(|i| vec2(-0.7 - 0.6 * (i as f32 * 2.0).sin(), 1.0 - i as f32 / 4.5)).collect();
    let crossing = vec![vec2(1.0, -1.0), vec2(-1.0, 0.0), vec2(0.9, 0.0), vec2(-0.9, 1.0)];
    let corners = vec![vec2(0.0, -1.0), vec2(1.0, -1.0), vec2(0.5, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)];
    assert_agrees_with_a_fine_mesh(&goblet());
    assert_agrees_with_a_fine_mesh(&Bezier::new(wavy).unwrap());
    assert_agrees_with_a_fine_mesh(&Bezier::new(crossing).unwrap());
    assert_agrees_with_a_fine_mesh(&BSpline::uniform(corners, 1).unwrap());
}

#[test]
fn a_barrel_is_hit_right_up_to_its_outline() {
    // Its radius is 1.5 − y² / 2.
    let barrel =
        Revolution::new(&Bezier::new(vec![vec2(1.0, -1.0), vec2(2.0, 0.0), vec2(1.0, 1.0)]).unwrap());
    for y in (-9..=9).map(|i| i as f32 / 10.0) {
        let at = |x: f32| barrel.intersect(&Ray::new(vec3(x, y, 5.0), -Vec3::z()));
        let radius = 1.5 - 0.5 * y * y;
        assert!(at(radius - 1e-5).is_some() && at(radius + 1e-5).is_none(), "at height {y}");
        assert!((at(0.5).unwrap().t - (5.0 - (radius * radius - 0.25).sqrt())).abs() < 1e-5);
    }
}

#[test]
fn rays_enter_and_leave_a_closed_surface_in_turn_even_on_its_axis() {
    let (glass, mut random) = (Revolution::new(&goblet()), Random(2));
    assert!(glass.is_closed());
    for i in 0..6000 {
        let direction =
            [random.direction(), Vec3::y(), -Vec3::y(), Vec3::x(), unit(vec3(1.0, 1e-6, 1.0))][i % 5];
        let through = [random.point(), vec3(0.0, -1.0, 0.0), vec3(0.0, -0.1, 0.0)][i % 3];
        // A level ray through a pole only touches the surface.
        if i % 5 >= 3 && i % 3 > 0 {
            continue;
        }
        let (mut ray, mut crossings) = (Ray::new(through - direction * 5.0, direction), 0);
        while let Some(hit) = glass.intersect(&ray) {
            let surface = glass.surface(&ray, hit);
            assert_eq!(
                surface.normal.dot(&direction) < 0.0,
                crossings % 2 == 0,
                "ray {i}, crossing {crossings}"
            );
            (ray, crossings) = (surface.ray(direction), crossings + 1);
        }
        assert!(crossings % 2 == 0 && (i % 3 == 0 || crossings > 0), "ray {i} crosses {crossings} times");
    }
}

#[test]
fn a_profile_can_be_turned_outwards_and_has_its_true_area() {
    let downwards = Revolution::new(&Bezier::new(vec![vec2(2.0, 3.0), vec2(2.0, 0.0)]).unwrap());
    let ray = Ray::new(vec3(5.0, 1.0, 0.0), -Vec3::x());
    let normal = |tube: &Revolution| tube.surface(&ray, tube.intersect(&ray).unwrap()).normal;
    assert!((downwards.area() - 12.0 * PI).abs() < 1e-3 && !downwards.is_closed());
    assert!(normal(&downwards).x < -0.999 && normal(&downwards.facing_outwards()).x > 0.999);
}

#[test]
fn a_stretched_ball_has_an_ellipsoids_normals_and_area() {
    let egg = Transformed::new(Sphere::new(Vec3::zeros(), 1.0), &stretch(vec3(1.0, -2.0, 1.0))).unwrap();
    let mut random = Random(3);
    let points: Vec<Surface> = (0..20_000).map(|_| egg.sample(random.pair()).unwrap()).collect();
    for Surface { position: p, normal, .. } in &points {
        assert!((normal - unit(vec3(p.x, p.y / 4.0, p.z))).norm() < 1e-4);
    }
    let area = points.iter().map(|point| egg.area_per_sample(point.normal)).sum::<f32>() / 20_000.0;
    assert!((area / 21.478 - 1.0).abs() < 0.005, "{area}");
    assert!(Transformed::new(Sphere::new(Vec3::zeros(), 1.0), &stretch(vec3(1.0, 0.0, 1.0))).is_err());
}

#[test]
fn a_ray_that_leaves_a_plane_never_hits_it_again() {
    let mut random = Random(4);
    for _ in 0..5000 {
        let plane = Plane { normal: direction(random.direction()).unwrap(), offset: 100.0 * random.number() };
        let ray = Ray::new(random.point() * 300.0, random.direction());
        if let Some(hit) = plane.intersect(&ray) {
            assert_eq!(plane.intersect(&plane.surface(&ray, hit).ray(random.direction())), None);
        }
    }
}

#[test]
fn uv_gradients_predict_the_uv_of_a_neighbouring_hit() {
    let turn = rotation(Vec3::x_axis(), degrees(30.0)) * stretch(vec3(1.0, 1.5, 0.7));
    let shapes: [&dyn Shape; 4] = [
        &Sphere::new(Vec3::zeros(), 0.8),
        &Plane { normal: direction(vec3(1.0, 2.0, 3.0)).unwrap(), offset: 0.1 },
        &Transformed::new(Sphere::new(Vec3::zeros(), 0.8), &turn).unwrap(),
        &Revolution::new(&Bezier::new(vec![vec2(-1.0, 1.0), vec2(-0.5, -1.0)]).unwrap()),
    ];
    for shape in shapes {
        let [a, b] = [vec3(0.3, 0.2, 4.0), vec3(0.302, 0.203, 4.0)].map(|origin| {
            let ray = Ray::new(origin, -Vec3::z());
            shape.surface(&ray, shape.intersect(&ray).unwrap())
        });
        let predicted = Vec2::from(a.uv_gradients.map(|gradient| gradient.dot(&(b.position - a.position))));
        assert!(
            (predicted - (b.uv - a.uv)).norm() < 0.02 * predicted.norm(),
            "{predicted:?}, {:?}",
            b.uv - a.uv
        );
    }
}
