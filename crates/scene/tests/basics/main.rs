//! Transforms, colours, textures, meshes and files, against mathematics.

mod curves;
mod files;
mod meshes;
mod numbers;
mod textures;
mod transforms;
