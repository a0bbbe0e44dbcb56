//! Transforms, colours, textures and meshes, against mathematics.

mod cameras;
mod curves;
mod meshes;
mod numbers;
mod tangents;
mod textures;
mod transforms;
