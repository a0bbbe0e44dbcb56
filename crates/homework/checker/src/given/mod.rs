//! What the exercises may take for granted: the counterpart of the course's framework.

pub mod screen;
pub mod shading;
pub mod tree;
pub mod world;

/// A place, a velocity or a force in assignment 8. Verlet's damping is too slight for an `f32` to hold.
pub type Vector = raster::nalgebra::Vector2<f64>;
