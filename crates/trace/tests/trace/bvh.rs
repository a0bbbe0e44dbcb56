use raster::Frame;
use raster_scene::prelude::*;
use raster_trace::{bvh::*, *};

use crate::{Random, looking, render};

pub const SPLITS: [Split; 2] = [Split::Median, Split::Sah];

/// The plane y = 0, as a user would write it.
pub struct Ground;

impl Shape for Ground {
    fn bounds(&self) -> Bounds {
        Bounds::of([Vec3::repeat(f32::NEG_INFINITY), Vec3::repeat(f32::INFINITY)])
    }

    fn intersect(&self, ray: &Ray) -> Option<Hit> {
        Some(Hit::at(-ray.origin.y / ray.direction.y)).filter(|hit| ray.reaches(hit.t))
    }

    fn surface(&self, ray: &Ray, hit: Hit) -> Surface {
        Surface::new(ray.at(hit.t).component_mul(&vec3(1.0, 0.0, 1.0)), Vec3::y(), 1.0)
    }
}

#[test]
fn infinite_shapes_are_hit_and_the_first_listed_wins_a_tie() {
    let ball = Sphere::new(Vec3::zeros(), 1.0);
    let bvh =
        ShapeBvh::new(vec![Box::new(Ground), Box::new(Ground), Box::new(ball), Box::new(ball)], Split::Sah);
    let below =
        |x| bvh.intersect(&Ray::new(vec3(x, 3.0, 0.0), -Vec3::y())).map(|(index, hit)| (index, hit.t));
    assert_eq!([below(0.0), below(1e6)], [Some((2, 2.0)), Some((0, 3.0))]);
}

#[test]
fn no_ray_slips_through_the_edges_or_corners_of_a_closed_mesh() {
    let mut random = Random(3);
    for (size, shift) in [(1.0, 0.0), (1e-9, 0.0), (1e9, 0.0), (1.0, 500.0)] {
        let place = translation(Vec3::repeat(shift)) * scale(size);
        for mesh in [Mesh::sphere(12), Mesh::cube().subdivided().subdivided()] {
            let mesh = mesh.transformed(&place);
            let bvh = TriangleBvh::of_mesh(&mesh, Split::Sah);
            for [a, b, _] in mesh.corners() {
                for origin in [Vec3::zeros(), 0.5 * random.point()].map(|p| apply(&place, p).xyz()) {
                    for along in [0.0, 0.5, random.number()] {
                        let ray = Ray::new(origin, a.position.lerp(&b.position, along) - origin);
                        assert!(bvh.intersect(&ray).is_some() && bvh.blocks(&ray), "{ray:?} escaped");
                    }
                }
            }
        }
    }
}

#[test]
fn axis_parallel_rays_hit_a_flat_grid_on_its_lines_and_its_rim() {
    for (u, v) in [(Vec3::x(), Vec3::y()), (Vec3::y(), Vec3::z()), (Vec3::z(), Vec3::x())] {
        let normal = u.cross(&v);
        let grid = Mesh::grid(16, 16, |uv| (u * uv.x + v * uv.y, normal));
        for bvh in SPLITS.map(|split| TriangleBvh::of_mesh(&grid, split)) {
            for (vertex, side) in grid.vertices.iter().flat_map(|vertex| [(vertex, 1.0), (vertex, -1.0)]) {
                let hit = bvh.intersect(&Ray::new(vertex.position + normal * side, normal * -side));
                assert_eq!(hit.map(|hit| hit.t), Some(1.0));
            }
            assert!(!bvh.blocks(&Ray::new(v * 0.3 - u, u)), "a ray in the plane hits nothing");
        }
    }
}

#[test]
fn identical_lopsided_and_broken_triangles_do_no_harm() {
    let plain = [vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), vec3(0.0, 1.0, 0.0)];
    let mut triangles = vec![plain; 5000];
    triangles.extend((0..250).map(|i| plain.map(|p| (p + vec3(3.0, 0.0, 0.0)) * 1.4f32.powi(i - 100))));
    triangles.extend([f32::NAN, f32::INFINITY, 0.0].map(|x| [vec3(x, 0.0, 0.5), Vec3::z(), Vec3::z()]));
    for bvh in SPLITS.map(|split| TriangleBvh::new(&triangles, split)) {
        assert_eq!(bvh.intersect(&Ray::new(vec3(-0.1, 0.0, 2.0), -Vec3::z())).map(|hit| hit.t), Some(2.0));
        for direction in [Vec3::zeros(), Vec3::repeat(f32::NAN)] {
            assert_eq!(bvh.intersect(&Ray::new(Vec3::z(), direction)), None);
        }
    }
}

#[test]
fn a_ray_tests_few_triangles_and_the_heuristic_beats_the_median() {
    let mut mesh = Mesh::torus(0.3, 50);
    mesh.append(Mesh::cube().transformed(&scale(20.0)));
    let [median, sah] = SPLITS.map(|split| {
        let (bvh, mut work, mut random) = (TriangleBvh::of_mesh(&mesh, split), Work::default(), Random(4));
        (0..1000)
            .for_each(|_| _ = bvh.intersect_each(&[Ray::new(random.point(), random.direction())], &mut work));
        work.boxes + work.triangles
    });
    assert!(1000 < sah && sah < median && median < 1000 * 300, "{sah} and {median}");
}

#[test]
fn rays_that_leave_a_convex_object_never_hit_it_again_at_any_scale() {
    let mut random = Random(5);
    for (size, shift) in [(1.0, 0.0), (1e-8, 0.0), (1e8, 0.0), (1.0, 1000.0)] {
        let (center, white) = (Vec3::repeat(shift), || Material::lambert(Rgb::WHITE));
        let place = translation(center)
            * rotation(direction(vec3(1.0, 2.0, 3.0)).unwrap(), degrees(40.0))
            * scale(size);
        let cube = Scene::builder().mesh(Mesh::cube().transformed(&place), white()).build();
        for scene in [cube, Scene::builder().shape(Sphere::new(center, size), white()).build()] {
            for _ in 0..2000 {
                let from = center + random.direction() * 30.0 * size;
                let at = scene
                    .intersect(&Ray::new(from, unit(center + random.point() * 0.5 * size - from)))
                    .unwrap();
                assert!(
                    at.scatter(random.pair()).is_none_or(|next| !scene.blocks(&next.ray)),
                    "at size {size}"
                );
            }
        }
    }
}

#[test]
fn rasterized_and_traced_first_hits_agree_away_from_edges() {
    // The cube is few enough triangles to be traced without the tree.
    for mesh in [Mesh::torus(0.4, 12), Mesh::cube()] {
        let (camera, side) = (looking(vec3(2.0, 2.5, 3.0), Vec3::zeros(), 45.0), 64);
        let mut drawn = Image::new(side, side, Rgb::BLACK).unwrap();
        Frame::new(side, side).unwrap().render(&mut drawn, |pass| {
            pass.draw(&mesh, camera.vertex_stage(Mat4::identity()), |f| Rgb::from(f.position) + 2.0);
        });
        let scene = Scene::builder().mesh(mesh, Material::lambert(Rgb::BLACK).emitting(Rgb::WHITE)).build();
        let (coverage, mut compared) = (render(&scene, camera, side, 16), 0);
        for ((x, y), &color) in drawn.enumerate().filter(|&(at, _)| coverage[at].g.fract() == 0.0) {
            let at = scene.intersect(&pixel_ray(&camera, (side, side), vec2(x as f32 + 0.5, y as f32 + 0.5)));
            let traced = at.map_or(Rgb::BLACK, |at| Rgb::from(at.surface.position) + 2.0);
            assert!(Vec3::from(traced - color).norm() < 0.01, "{traced:?} and {color:?} at {x}, {y}");
            assert_eq!(coverage[(x, y)].g == 1.0, at.is_some());
            compared += usize::from(at.is_some());
        }
        assert!(compared > 800);
    }
}
