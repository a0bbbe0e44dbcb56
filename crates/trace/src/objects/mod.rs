//! Shapes with their materials, and what a ray stops at.

mod aggregate;
mod meshes;
mod solids;
mod visibility;

pub(crate) use self::aggregate::Objects;
pub(crate) use self::solids::solids;
