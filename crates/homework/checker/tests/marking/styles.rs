//! Other right answers, and the pictures that right answers draw.

use homework_checker::{
    given::{shading::*, world::*},
    *,
};
use homework_framework::pictures::*;
use raster::prelude::*;

use crate::{exercise, mark, released::*};

fn slope(fov: f32) -> f32 {
    (fov / 2.0).to_radians().tan()
}

type Projection = fn(f32, f32, f32, f32) -> Mat4;

const PROJECTIONS: [Projection; 4] = [
    |fov, aspect, n, f| Mat4::new_perspective(aspect, fov.to_radians(), n, f),
    |fov, aspect, n, f| lecture(-n * slope(fov), aspect, n, f),
    |fov, aspect, n, f| lecture(n * slope(fov), aspect, -n, -f),
    |fov, aspect, n, f| {
        assert!(f < n && n < 0.0);
        lecture(n.abs() * slope(fov), aspect, n, f)
    },
];

#[test]
fn any_convention_for_near_and_far_is_right_and_draws_the_same_picture() {
    let lens = Camera::perspective(degrees(45.0), 1.5, 0.1, 50.0).unwrap();
    let camera = lens.look_at(Vec3::z() * 5.0, Vec3::zeros(), Vec3::y()).unwrap();
    let view = View { camera, angle: degrees(20.0), size: (90, 60), antialias: Antialias::None, choice: 0 };
    let draw = |answers| wireframe(&answers, &view, Vec3::z()).unwrap();
    for projection_matrix in PROJECTIONS {
        assert_eq!(mark!(projection_matrix = projection_matrix), Mark::Right);
        assert!(draw(Answers { projection_matrix, ..Answers::key() }) == draw(Answers::key()));
    }
}

#[test]
fn either_side_of_an_exact_edge_is_right() {
    for mark in [
        mark!(
            inside_triangle =
                |p, c| sides(p, c).iter().all(|&s| s >= 0.0) || sides(p, c).iter().all(|&s| s <= 0.0)
        ),
        mark!(
            inside_triangle = |p, c| sides(p, c).map(|s| s > 0.0).windows(2).all(|pair| pair[0] == pair[1])
        ),
        // A nudge takes the top and left edges, and leaves the others.
        mark!(rasterize_triangle = |triangle, image, depths| rasterize(triangle, image, depths, 0.5001)),
        mark!(
            ray_triangle =
                |o, d, c| solve(o, d, c).filter(|&(t, u, v)| t > 0.0 && u > 0.0 && v > 0.0 && u + v < 1.0)
        ),
    ] {
        assert_eq!(mark, Mark::Right);
    }
}

#[test]
fn choices_that_the_contracts_leave_open_are_right() {
    for mark in [
        mark!(phong_shader = |p, kd| (2.0 * KA * AMBIENT + lit(p, kd, |r| r * r, unit)).map(|x| x.min(1.0))),
        mark!(bump_shader = |p, map| (all().bump_shader)(p, map).map(|x| x.max(0.0))),
        mark!(sah_split = |boxes| twelfths(boxes, |size, count| size.dot(&size.yzx()) * count)),
        mark!(
            draw_smooth_curve = |c, ink| stroke(c, ink, |point, corner| {
                (corner.add_scalar(0.5) - point).map(|offset| (1.0 - offset.abs()).max(0.0)).product()
            })
        ),
        mark!(
            draw_smooth_curve = |c, ink| stroke(c, ink, |point, corner| (-(corner.add_scalar(0.5) - point)
                .norm_squared())
            .exp())
        ),
        mark!(radiance = by_chance_alone),
    ] {
        assert_eq!(mark, Mark::Right);
    }
}

/// Never aims at the lamp, and has a roulette of its own.
fn by_chance_alone(world: &World, origin: Vec3, direction: Vec3, random: &mut Random) -> Rgb {
    let Some(point) = world.intersect(origin, direction) else { return Rgb::BLACK };
    let (next, pdf) = point.sample_direction(random);
    if random.number() >= 0.9 {
        return point.emission;
    }
    point.emission
        + by_chance_alone(world, point.position, next, random) * point.brdf(next) * point.normal.dot(&next)
            / pdf
            / 0.9
}

/// As widely copied: sort along each axis, and cut at each twelfth of the list.
pub fn twelfths(boxes: &[Bounds], cost: fn(Vec3, f32) -> f32) -> Vec<usize> {
    let side = |side: &[usize]| {
        cost(side.iter().fold(Bounds::EMPTY, |all, &i| all.union(boxes[i])).size(), side.len() as f32)
    };
    let mut best = (f32::INFINITY, vec![0]);
    for axis in 0..3 {
        let mut order: Vec<usize> = (0..boxes.len()).collect();
        order.sort_by(|&a, &b| boxes[a].center()[axis].total_cmp(&boxes[b].center()[axis]));
        for (left, right) in (1..12).map(|i| order.split_at((boxes.len() * i / 12).max(1))) {
            if side(left) + side(right) < best.0 {
                best = (side(left) + side(right), left.to_vec());
            }
        }
    }
    best.1
}

#[test]
#[ignore = "it measures false alarms, which takes minutes"]
fn right_path_tracers_are_right_with_any_seed() {
    for seed in 1..=50 {
        for radiance in [all().radiance, by_chance_alone] {
            assert_eq!(
                exercise("radiance").mark_with_seed(&Answers { radiance, ..all() }, seed),
                Mark::Right,
                "{seed}"
            );
        }
        println!("seed {seed}");
    }
}
