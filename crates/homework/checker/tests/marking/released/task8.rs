use crate::given::Vector;

pub fn rope_nodes(start: Vector, end: Vector, count: usize) -> Vec<Vector> {
    (0..count).map(|i| start + (end - start) / (count - 1) as f64 * i as f64).collect()
}

pub fn spring_force(a: Vector, b: Vector, rest_length: f64, stiffness: f64) -> Vector {
    stiffness * (b - a).normalize() * ((b - a).norm() - rest_length)
}

pub fn acceleration(force: Vector, v: Vector, mass: f64, gravity: Vector, damping: f64) -> Vector {
    (force + mass * gravity - damping * v) / mass
}

pub fn explicit_euler(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector) {
    (x + dt * v, v + dt * a)
}

pub fn semi_implicit_euler(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector) {
    (x + (v + a * dt) * dt, v + a * dt)
}

pub fn verlet(x: Vector, previous: Vector, a: Vector, dt: f64, damping: f64) -> Vector {
    x + (1.0 - damping) * (x - previous) + a * dt.powi(2)
}
