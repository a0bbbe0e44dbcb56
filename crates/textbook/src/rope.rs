//! Assignment 8: a rope of masses joined by springs, and three ways to move it through time.
//!
//! Forces give each mass an acceleration `a`. Its position `x` and velocity `v` then obey `x' = v` and `v' = a`,
//! which an integrator follows in small steps of time, `dt`.

/// A place, a velocity or a force. Verlet's damping is too slight for an `f32` to hold.
pub type Vector = raster_scene::nalgebra::Vector2<f64>;

/// Hooke's law: the force on `a` from a spring that joins it to `b`. It pulls towards `b` by how far the spring
/// is stretched, and pushes if that is negative.
/// ```text
/// f = k (|b − a| − l) (b − a) / |b − a|
/// ```
pub fn spring_force(a: Vector, b: Vector, rest_length: f64, stiffness: f64) -> Vector {
    let stretch = (b - a).norm() - rest_length;
    (b - a).try_normalize(0.0).unwrap_or_default() * stiffness * stretch
}

/// Newton's second law, `a = f / m`, with a drag force of `−damping · v`. Gravity is an acceleration already.
pub fn acceleration(force: Vector, v: Vector, mass: f64, gravity: Vector, damping: f64) -> Vector {
    (force - v * damping) / mass + gravity
}

/// Explicit Euler: moves with the old velocity.
///
/// In the plane of `x` and `v`, a mass on a spring goes round an ellipse. A step along the tangent always lands
/// outside it, so each adds energy, and the rope blows up.
pub fn explicit_euler(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector) {
    (x + v * dt, v + a * dt)
}

/// Semi-implicit Euler: moves with the new velocity.
///
/// The errors in `x` and in `v` then cancel over each swing. A rope is stable while `dt < √(mass / stiffness)`.
pub fn semi_implicit_euler(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector) {
    let v = v + a * dt;
    (x + v * dt, v)
}

/// Verlet: repeats the last move, less the fraction `damping` of it, and bends it by the acceleration.
///
/// Add the Taylor series of `x(t + dt)` and `x(t − dt)`, and the velocity drops out:
/// ```text
/// x(t ± dt) = x ± v dt + a dt² / 2     ⟹     x(t + dt) = x + (x − x(t − dt)) + a dt²
/// ```
pub fn verlet(x: Vector, previous: Vector, a: Vector, dt: f64, damping: f64) -> Vector {
    x + (x - previous) * (1.0 - damping) + a * dt * dt
}

/// `count` places, evenly spaced from `start` to `end`.
pub fn rope_nodes(start: Vector, end: Vector, count: usize) -> Vec<Vector> {
    (0..count).map(|i| start.lerp(&end, i as f64 / (count - 1) as f64)).collect()
}

/// One step of either of Euler's methods: from `(x, v, a, dt)` to the next `(x, v)`.
type EulerStep = fn(Vector, Vector, Vector, f64) -> (Vector, Vector);

/// The formulas that a rope obeys, as values, so that a student's can take the place of those above.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Laws {
    pub rope_nodes: fn(Vector, Vector, usize) -> Vec<Vector>,
    pub spring_force: fn(Vector, Vector, f64, f64) -> Vector,
    pub acceleration: fn(Vector, Vector, f64, Vector, f64) -> Vector,
    pub explicit_euler: EulerStep,
    pub semi_implicit_euler: EulerStep,
    pub verlet: fn(Vector, Vector, Vector, f64, f64) -> Vector,
}

impl Default for Laws {
    fn default() -> Self {
        Self { rope_nodes, spring_force, acceleration, explicit_euler, semi_implicit_euler, verlet }
    }
}

/// How a rope takes a step, and how it loses energy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Method {
    /// Explicit Euler, with a force of `−drag · v`.
    Explicit { drag: f64 },
    /// Semi-implicit Euler, with a force of `−drag · v`.
    SemiImplicit { drag: f64 },
    /// Verlet, which loses the fraction `loss` of its speed at each step.
    Verlet { loss: f64 },
}

/// What a rope is made of, and what pulls on it.
#[derive(Clone, Copy, Debug)]
pub struct Physics {
    /// Of each node.
    pub mass: f64,
    /// Of each spring.
    pub stiffness: f64,
    /// An acceleration.
    pub gravity: Vector,
    /// The formulas.
    pub laws: Laws,
}

/// A chain of nodes, of which the first is pinned.
#[derive(Clone, Debug)]
pub struct Rope {
    positions: Vec<Vector>,
    velocities: Vec<Vector>,
    rest_length: f64,
    physics: Physics,
    method: Method,
}

impl Rope {
    /// A straight rope of two or more `nodes`, at rest.
    pub fn new(start: Vector, end: Vector, nodes: usize, physics: Physics, method: Method) -> Self {
        assert!(nodes >= 2, "a rope needs two nodes or more");
        let positions = (physics.laws.rope_nodes)(start, end, nodes);
        let velocities = vec![Vector::zeros(); positions.len()];
        Self {
            positions,
            velocities,
            rest_length: (end - start).norm() / (nodes - 1) as f64,
            physics,
            method,
        }
    }

    /// Moves on by `dt` seconds.
    pub fn step(&mut self, dt: f64) {
        let Physics { mass, stiffness, gravity, laws } = self.physics;
        // Every force comes from the positions before the step.
        let pull = |ends: &[Vector]| (laws.spring_force)(ends[0], ends[1], self.rest_length, stiffness);
        let pulls: Vec<Vector> = self.positions.windows(2).map(pull).chain([Vector::zeros()]).collect();
        for i in 1..self.positions.len() {
            let (x, v) = (self.positions[i], self.velocities[i]);
            let a = |drag| (laws.acceleration)(pulls[i] - pulls[i - 1], v, mass, gravity, drag);
            (self.positions[i], self.velocities[i]) = match self.method {
                Method::Explicit { drag } => (laws.explicit_euler)(x, v, a(drag), dt),
                Method::SemiImplicit { drag } => (laws.semi_implicit_euler)(x, v, a(drag), dt),
                // The last move is kept as a velocity, so that `dt` may change between steps.
                Method::Verlet { loss } => {
                    let next = (laws.verlet)(x, x - v * dt, a(0.0), dt, loss);
                    (next, (next - x) / dt)
                }
            };
        }
    }

    /// Where the nodes are.
    pub fn positions(&self) -> &[Vector] {
        &self.positions
    }

    /// How long the rope is now.
    pub fn length(&self) -> f64 {
        self.positions.windows(2).map(|ends| (ends[1] - ends[0]).norm()).sum()
    }

    /// Kinetic energy plus that of the springs and of height. Only damping should lower it, and nothing raise it.
    pub fn energy(&self) -> f64 {
        let Physics { mass, stiffness, gravity, .. } = self.physics;
        let nodes = self.positions.iter().zip(&self.velocities);
        let stretches = self.positions.windows(2).map(|ends| (ends[1] - ends[0]).norm() - self.rest_length);
        nodes
            .map(|(x, v)| mass * (v.norm_squared() / 2.0 - gravity.dot(&(x - self.positions[0]))))
            .sum::<f64>()
            + stretches.map(|stretch| stiffness * stretch * stretch / 2.0).sum::<f64>()
    }
}
