//! Reading and saving files. Run with `--all-features` to cover every format.

mod cases;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "gltf")]
mod graph;
#[cfg(feature = "json")]
mod json;
mod limits;
mod memory;
mod mtl;
mod mutation;
mod obj;
mod pictures;
#[cfg(feature = "ply")]
mod ply;
mod saving;
mod stl;
mod support;
