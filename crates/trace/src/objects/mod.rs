//! Shapes with their materials, and what a ray stops at.

mod aggregate;
mod meshes;
mod visibility;

pub(crate) use self::aggregate::Objects;
