//! Marking assignment 8.

use super::*;
use crate::given::Vector;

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

fn forces(list: &mut Vec<Exercise>) {
    let spring_cases = || {
        cases(|[a, b, _], rest_length, _| {
            let stiffness = 10.0;
            call!(spring_force(a, b, rest_length, stiffness))
        })
    };
    let acceleration_cases =
        || cases(|[v, force, gravity], mass, damping| call!(acceleration(force, v, mass, gravity, damping)));
    exercise!(list, rope_nodes, node_cases)
        .mistake("fence-post", |start, end, count| rope_nodes(start, end, count + 1)[..count].to_vec())
        .hint("The last node falls short of `end`. Between `count` nodes there are `count − 1` gaps.")
        .mistake("whole-number-fraction", |start, end, count| {
            (0..count).map(|i| if i + 1 < count { start } else { end }).collect()
        })
        .hint("`i / (count - 1)` rounds down. Convert both with `as f64` before dividing.");
    exercise!(list, spring_force, spring_cases)
        .mistake("force-reversed", |a, b, rest, k| spring_force(b, a, rest, k))
        .hint("This is the force on b. A stretched spring pulls a towards b.")
        .mistake("rest-length-ignored", |a, b, _, k| spring_force(a, b, 0.0, k))
        .hint("The rest length is not used. The force grows with |b − a| − rest_length.")
        .mistake("direction-not-normalised", |a, b, rest, k| spring_force(a, b, rest, k) * (b - a).norm())
        .hint("The direction b − a is not of length 1. Normalise it.");
    exercise!(list, acceleration, acceleration_cases)
        .mistake("gravity-as-force", |f, v, m, g, d| acceleration(f, v, m, g / m, d))
        .hint("Gravity is divided by the mass, but it is an acceleration already.")
        .mistake("mass-ignored", |f, v, _, g, d| acceleration(f, v, 1.0, g, d))
        .hint("The forces are not divided by the mass.")
        .mistake("no-damping", |f, v, m, g, _| acceleration(f, v, m, g, 0.0))
        .hint("The drag force, −damping · v, is missing.")
        .mistake("damping-reversed", |f, v, m, g, d| acceleration(f, -v, m, g, d))
        .hint("The drag speeds the mass up. It acts against v.");
}

pub fn exercises(list: &mut Vec<Exercise>) {
    forces(list);
    exercise!(list, explicit_euler, || cases(|[x, v, a], dt, _| call!(explicit_euler(x, v, a, dt))))
        .mistake("new-velocity", semi_implicit_euler)
        .hint("It moves with the new velocity, which is semi-implicit Euler. Move first.");
    exercise!(list, semi_implicit_euler, || {
        cases(|[x, v, a], dt, _| call!(semi_implicit_euler(x, v, a, dt)))
    })
    .mistake("old-velocity", explicit_euler)
    .hint("It moves with the old velocity, which is explicit Euler. Update v first.");
    exercise!(list, verlet, || {
        cases(|[x, previous, a], dt, damping| call!(verlet(x, previous, a, dt, damping)))
    })
    .mistake("dt-not-squared", |x, previous, a, dt, damping| verlet(x, previous, a / dt, dt, damping))
    .hint("The acceleration is multiplied by dt once. It takes dt².")
    .mistake("half-acceleration", |x, previous, a, dt, damping| verlet(x, previous, a / 2.0, dt, damping))
    .hint("The term is a · dt², with no half: the last move already holds the other half.")
    .mistake("no-damping", |x, previous, a, dt, _| verlet(x, previous, a, dt, 0.0))
    .hint("There is no damping. Multiply the last move by 1 − damping.");
}
