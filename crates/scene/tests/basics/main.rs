//! Transforms, colours, textures and meshes, against mathematics.

mod animation;
mod cameras;
mod curves;
mod meshes;
mod numbers;
mod tangents;
mod textures;
mod transforms;
