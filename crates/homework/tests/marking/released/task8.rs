use crate::given::Vector;

pub fn rope_nodes(start: Vector, end: Vector, count: usize) -> Vec<Vector> {
    textbook::rope::rope_nodes(start, end, count)
}

pub fn spring_force(a: Vector, b: Vector, rest_length: f64, stiffness: f64) -> Vector {
    textbook::rope::spring_force(a, b, rest_length, stiffness)
}

pub fn acceleration(force: Vector, v: Vector, mass: f64, gravity: Vector, damping: f64) -> Vector {
    textbook::rope::acceleration(force, v, mass, gravity, damping)
}

pub fn explicit_euler(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector) {
    textbook::rope::explicit_euler(x, v, a, dt)
}

pub fn semi_implicit_euler(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector) {
    textbook::rope::semi_implicit_euler(x, v, a, dt)
}

pub fn verlet(x: Vector, previous: Vector, a: Vector, dt: f64, damping: f64) -> Vector {
    textbook::rope::verlet(x, previous, a, dt, damping)
}
