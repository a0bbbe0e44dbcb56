//! Marking assignment 8.

use super::*;
use crate::given::Vector;

pub fn rope_nodes(start: Vector, end: Vector, count: usize) -> Vec<Vector> {
    (0..count).map(|i| start + (end - start) * i as f64 / (count - 1) as f64).collect()
}

pub fn spring_force(a: Vector, b: Vector, rest_length: f64, stiffness: f64) -> Vector {
    (b - a) * (1.0 - rest_length / (b - a).norm()) * stiffness
}

pub fn acceleration(force: Vector, v: Vector, mass: f64, gravity: Vector, damping: f64) -> Vector {
    (force + gravity * mass - v * damping) / mass
}

pub fn explicit_euler(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector) {
    (x + v * dt, v + a * dt)
}

pub fn semi_implicit_euler(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector) {
    explicit_euler(x + a * dt * dt, v, a, dt)
}

pub fn verlet(x: Vector, previous: Vector, a: Vector, dt: f64, damping: f64) -> Vector {
    semi_implicit_euler(x, (x - previous) / dt * (1.0 - damping), a, dt).0
}

/// Three vectors and two numbers, from which each exercise takes what it needs.
fn cases(case: fn([Vector; 3], f64, f64) -> Case) -> Vec<Case> {
    let inputs = [
        ([[0.0, 0.0], [4.0, 0.0], [0.0, -2.0]], 0.5, 0.0),
        ([[1.0, 2.0], [4.0, 6.0], [3.0, -1.0]], 2.0, 0.25),
        ([[-3.0, 0.5], [-2.5, 0.25], [-7.0, 4.0]], 3.0, 0.1),
    ];
    inputs.map(|(vectors, first, second)| case(vectors.map(Vector::from), first, second)).into()
}

fn node_cases() -> Vec<Case> {
    let case = |(start, count): ([f64; 2], usize)| {
        let (start, end) = (Vector::from(start), Vector::new(6.0, 0.0));
        Case::new(inputs!(start, end, count), move |answers| {
            (answers.rope_nodes)(start, end, count)[..].into()
        })
    };
    [([0.0, 0.0], 2), ([0.0, 0.0], 3), ([-2.0, 4.0], 5)].map(case).into()
}

fn forces() -> Vec<Exercise> {
    let spring_cases = || {
        cases(|[a, b, _], rest_length, _| {
            let stiffness = 10.0;
            call!(spring_force(a, b, rest_length, stiffness))
        })
    };
    let acceleration_cases =
        || cases(|[v, force, gravity], mass, damping| call!(acceleration(force, v, mass, gravity, damping)));
    vec![
        Exercise::new("rope_nodes", node_cases)
            .mistake(
                "fence-post",
                "The last node falls short of `end`. Between `count` nodes there are `count − 1` gaps.",
                |a| a.rope_nodes = |start, end, count| rope_nodes(start, end, count + 1)[..count].to_vec(),
            )
            .mistake(
                "whole-number-fraction",
                "`i / (count - 1)` rounds down. Convert both with `as f64` before dividing.",
                |a| {
                    a.rope_nodes = |start, end, count| {
                        (0..count).map(|i| if i + 1 < count { start } else { end }).collect()
                    }
                },
            ),
        Exercise::new("spring_force", spring_cases)
            .mistake("force-reversed", "This is the force on b. A stretched spring pulls a towards b.", |a| {
                a.spring_force = |a, b, rest, k| spring_force(b, a, rest, k)
            })
            .mistake(
                "rest-length-ignored",
                "The rest length is not used. The force grows with |b − a| − rest_length.",
                |a| a.spring_force = |a, b, _, k| spring_force(a, b, 0.0, k),
            )
            .mistake(
                "direction-not-normalised",
                "The direction b − a is not of length 1. Normalise it.",
                |a| a.spring_force = |a, b, rest, k| spring_force(a, b, rest, k) * (b - a).norm(),
            ),
        Exercise::new("acceleration", acceleration_cases)
            .mistake(
                "gravity-as-force",
                "Gravity is divided by the mass, but it is an acceleration already.",
                |a| a.acceleration = |f, v, m, g, d| acceleration(f, v, m, g / m, d),
            )
            .mistake("mass-ignored", "The forces are not divided by the mass.", |a| {
                a.acceleration = |f, v, _, g, d| acceleration(f, v, 1.0, g, d)
            })
            .mistake("no-damping", "The drag force, −damping · v, is missing.", |a| {
                a.acceleration = |f, v, m, g, _| acceleration(f, v, m, g, 0.0)
            })
            .mistake("damping-reversed", "The drag speeds the mass up. It acts against v.", |a| {
                a.acceleration = |f, v, m, g, d| acceleration(f, -v, m, g, d)
            }),
    ]
}

pub fn exercises() -> Vec<Exercise> {
    let steps = [
        Exercise::new("explicit_euler", || cases(|[x, v, a], dt, _| call!(explicit_euler(x, v, a, dt))))
            .mistake(
                "new-velocity",
                "It moves with the new velocity, which is semi-implicit Euler. Move first.",
                |a| a.explicit_euler = semi_implicit_euler,
            ),
        Exercise::new("semi_implicit_euler", || {
            cases(|[x, v, a], dt, _| call!(semi_implicit_euler(x, v, a, dt)))
        })
        .mistake(
            "old-velocity",
            "It moves with the old velocity, which is explicit Euler. Update v first.",
            |a| a.semi_implicit_euler = explicit_euler,
        ),
        Exercise::new("verlet", || {
            cases(|[x, previous, a], dt, damping| call!(verlet(x, previous, a, dt, damping)))
        })
        .mistake("dt-not-squared", "The acceleration is multiplied by dt once. It takes dt².", |a| {
            a.verlet = |x, previous, a, dt, damping| verlet(x, previous, a / dt, dt, damping)
        })
        .mistake(
            "half-acceleration",
            "The term is a · dt², with no half: the last move already holds the other half.",
            |a| a.verlet = |x, previous, a, dt, damping| verlet(x, previous, a / 2.0, dt, damping),
        )
        .mistake(
            "no-damping",
            "There is no damping. Multiply the last move by 1 − damping.",
            |a| a.verlet = |x, previous, a, dt, _| verlet(x, previous, a, dt, 0.0),
        ),
    ];
    forces().into_iter().chain(steps).collect()
}
