//! What the readers of all formats do to make a triangle mesh of a file's geometry.

pub(crate) mod colors;
pub(crate) mod normals;
pub(crate) mod polygon;
pub(crate) mod renumber;
