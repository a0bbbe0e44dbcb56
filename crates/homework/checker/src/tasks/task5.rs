//! Marking assignment 5.

use super::*;

pub fn camera_ray(x: usize, y: usize, width: usize, height: usize, fov: f32) -> Vec3 {
    let size = at("the picture's size", vec2(width as f32, height as f32));
    let p = at(
        "the point in the pixel",
        slips! { key::center(x, y);
            "corner-samples" => vec2(x as f32, y as f32), "The ray goes through the pixel's corner. Its centre is (x + 0.5, y + 0.5).";
        },
    );
    let ndc = vec2(2.0 * p.x / size.x - 1.0, 1.0 - 2.0 * p.y / size.y);
    let ndc = at(
        "the position from −1 to 1",
        slips! { ndc;
            "upside-down" => vec2(ndc.x, -ndc.y), "The picture is upside down. Row 0 is on top, so y is 1 − 2 (y + 0.5) / height.";
            "not-centred" => p.component_div(&size), "The position runs from 0 to 1. It must run from −1 to 1, with y upwards.";
            "not-centred" => vec2(ndc.x + 1.0, ndc.y + 1.0) / 2.0, "The position runs from 0 to 1. Double it, and subtract 1.";
        },
    );
    let aspect = at(
        "the aspect",
        slips! { size.x / size.y;
            "aspect-ignored" => 1.0, "The picture is stretched. Multiply x by width / height.";
            "whole-number-aspect" => (width / height) as f32, "width / height is rounded down. Convert both to floats before dividing.";
        },
    );
    let top = slope(fov);
    let (right, top) = slips! { (aspect * top, top);
        "aspect-on-y" => (top, top * aspect), "The aspect multiplies y. It belongs to x.";
        "aspect-on-y" => (top, top / aspect), "The field of view is taken from side to side. It is from bottom to top.";
        "aspect-on-angle" => (slope(fov * aspect), top), "The aspect multiplies the angle. It should multiply the tangent: aspect · tan(fov / 2).";
        "aspect-on-y" => (aspect * top, aspect * top), "The aspect multiplies y as well as x. It belongs to x alone.";
        "aspect-on-y" => (aspect * top, top / aspect), "y is divided by the aspect too. Multiplying x is enough.";
    };
    let direction = at("the direction", vec3(at("x", ndc.x * right), at("y", ndc.y * top), -1.0));
    slips! { direction.normalize(); "direction-not-normalised" => direction, "The direction is not of length 1. Normalise it."; }
}

fn camera_case(dice: &mut Dice) -> Option<Case> {
    let most = if dice.one_in(4) { 2000 } else { 8 };
    let (width, height, fov_degrees) = (dice.count(1, most), dice.count(1, most), dice.number(10.0, 150.0));
    let (x, y) = (dice.count(0, width - 1), dice.count(0, height - 1));
    Some(
        call!(camera_ray(x, y, width, height, fov_degrees))
            .unit(0.1)
            .when(&[(width != height, "the picture is not square")]),
    )
}

/// `t`, `u` and `v` on the triangle's plane, and the determinant.
fn solve(o: Vec3, d: Vec3, [a, b, c]: [Vec3; 3]) -> (Vec3, f32) {
    let d = at("the direction", d);
    let (e1, e2, s) = (at("E1", b - a), at("E2", c - a), at("S = origin − a", o - a));
    let s = slips! { s;
        "wrong-corner" => o - b, "S is measured from the second corner. It is origin − a, from where both edges start.";
        "wrong-corner" => o - c, "S is measured from the third corner. It is origin − a, from where both edges start.";
    };
    let e2 = slips! { e2; "wrong-edge" => c - b, "The second edge is c − b. Both start at the first corner: b − a and c − a."; };
    let (s1, s2) = (at("S1 = direction × E2", d.cross(&e2)), at("S2 = S × E1", s.cross(&e1)));
    let det = s1.dot(&e1);
    let divisor = at(
        "the determinant",
        slips! { det;
            "unsigned-determinant" => det.abs(), "t, u and v are divided by the absolute value of the determinant, so from behind all three have the wrong sign. Divide by the determinant itself.";
        },
    );
    (
        at(
            "(t, u, v)",
            vec3(
                at("t", s2.dot(&e2) / divisor),
                at("u", s1.dot(&s) / divisor),
                at("v", s2.dot(&d) / divisor),
            ),
        ),
        det,
    )
}

pub fn ray_triangle(o: Vec3, d: Vec3, corners: [Vec3; 3]) -> Option<(f32, f32, f32)> {
    let (solution, det) = solve(o, d, corners);
    let [t, u, v] = solution.into();
    let is_hit = slips! { t > 0.0; "hit-behind-origin" => true, "A triangle behind the ray's origin is hit. Require t > 0."; }
        && slips! { u >= 0.0; "u-not-tested" => true, "A negative u counts as a hit. Require u ≥ 0."; }
        && slips! { v >= 0.0; "v-not-tested" => true, "A negative v counts as a hit. Require v ≥ 0."; }
        && slips! { u + v <= 1.0;
            "parallelogram" => u <= 1.0 && v <= 1.0, "u and v are each below 1 but their sum is not. Require u + v ≤ 1.";
            "sum-not-tested" => true, "Points beyond the third edge are hit. Require u + v ≤ 1.";
            "sum-test-reversed" => u + v >= 1.0, "Only points beyond the third edge are hit. Require u + v ≤ 1.";
        }
        && slips! { true;
            "back-face-missed" => det > 0.0, "Hits from behind, where the determinant is negative, are dropped. Only one near 0 means a miss.";
            "front-face-missed" => det < 0.0, "Hits from the front are dropped. The determinant may have either sign.";
        };
    let weights = slips! { vec2(u, v);
        "wrong-weights" => vec2(1.0 - u - v, u), "It returns the weights of a and b. u and v are those of b and c.";
    };
    let result =
        at("the (t, u, v) that is returned", vec3(at("the t that is returned", t), weights.x, weights.y));
    is_hit.then_some((result.x, result.y, result.z))
}

fn triangle_case(dice: &mut Dice) -> Option<Case> {
    let (scale, length) = (dice.scale(-2..=3), dice.scale(-1..=1));
    let (corners, origin) = ([(); 3].map(|()| dice.vec3(4.0) * scale), dice.vec3(4.0) * scale);
    let aim = corners[0]
        + (corners[1] - corners[0]) * dice.number(-0.3, 1.1)
        + (corners[2] - corners[0]) * dice.number(-0.3, 1.0);
    let direction = (aim - origin) / scale * length * if dice.one_in(5) { -1.0 } else { 1.0 };
    let (solution, det) = solve(origin, direction, corners);
    let [t, u, v] = solution.into();
    let is_clear = [u, v, 1.0 - u - v, t].iter().all(|x| x.abs() > 2e-3)
        && det.abs() > (2.0 * scale * scale * length).max(2e-4);
    is_clear.then(|| {
        call!(ray_triangle(origin, direction, corners)).unit(t.abs().min(1.0)).when(&[
            (t < 0.0, "the triangle's plane is behind the origin (t < 0)"),
            (u < 0.0, "u < 0"),
            (v < 0.0, "v < 0"),
            (u + v > 1.0, "u + v > 1"),
            (det < 0.0, "the ray comes from behind, so that the determinant is negative"),
            (det > 0.0, "the ray comes from the front, so that the determinant is positive"),
            (
                det.abs() < 0.1,
                "the triangle is small, and so is the determinant (any threshold on it must be tiny)",
            ),
            (t.abs() < 0.11, "t is small (any threshold on it must be tiny)"),
            (t.abs() <= 1.01, "t is at most 1"),
            (t > 1.0, "t > 1"),
            (t > 99.0, "t is 100 or more"),
        ])
    })
}

fn parallel_rays(_: u64) -> Vec<Case> {
    let (direction, corners) = (Vec3::x(), [Vec3::zeros(), vec3(4.0, 0.0, 0.0), vec3(0.0, 4.0, 0.0)]);
    let case = |origin: Vec3| {
        call!(ray_triangle(origin, direction, corners))
            .when(&[(true, "the ray is parallel to the triangle, so that the determinant is 0")])
    };
    [vec3(1.0, 2.0, 3.0), vec3(-1.0, 1.0, -3.0), vec3(-1.0, 9.0, 0.0)].map(case).into()
}

pub fn exercises(list: &mut Vec<Exercise>) {
    exercise!(list, camera_ray, camera_case).model(camera_ray).parts(&["x", "y", "z"]);
    exercise!(list, ray_triangle, triangle_case).count(800).fixed(parallel_rays).model(ray_triangle).parts(&["t", "u", "v"])
        .mistake("never-hit", |_, _, _| None, "No ray ever hits. Print t, u and v for this case: check their signs, the order in each cross product, and the tests.");
}
