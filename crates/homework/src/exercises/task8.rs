//! Assignment 8, a rope of masses and springs. The lesson is `docs/assignments/8-rope.md`.
//!
//! - Marks: `cargo run --example check -- task8`
//! - Your ropes: `cargo run --example task8 -- --mine`
//!
//! A `Vector` is two `f64`s. `x` is a position, `v` a velocity, `a` an acceleration and `dt` a step in time.

use crate::given::Vector;

/// `count` places, two or more, evenly spaced. The first is `start` and the last is `end`.
pub fn rope_nodes(start: Vector, end: Vector, count: usize) -> Vec<Vector> {
    todo!("rope_nodes")
}

/// Hooke's law: the force **on `a`** from a spring that joins it to `b`. Its size is `stiffness` times the
/// amount by which the spring is longer or shorter than `rest_length`.
pub fn spring_force(a: Vector, b: Vector, rest_length: f64, stiffness: f64) -> Vector {
    todo!("spring_force")
}

/// The acceleration of a `mass` under the springs' `force`, a drag force of `−damping · v`, and `gravity`,
/// which is an acceleration already.
pub fn acceleration(force: Vector, v: Vector, mass: f64, gravity: Vector, damping: f64) -> Vector {
    todo!("acceleration")
}

/// The next `(x, v)`, moving with the **old** velocity.
pub fn explicit_euler(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector) {
    todo!("explicit_euler")
}

/// The next `(x, v)`, moving with the **new** velocity.
pub fn semi_implicit_euler(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector) {
    todo!("semi_implicit_euler")
}

/// The next `x` by Verlet's method: repeat the move from `previous` to `x`, less the fraction `damping` of
/// it, and add `a · dt²`.
pub fn verlet(x: Vector, previous: Vector, a: Vector, dt: f64, damping: f64) -> Vector {
    todo!("verlet")
}
