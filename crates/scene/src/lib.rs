//! What a picture is made from and of: transforms, cameras, colours, images, textures, meshes and lights.
//!
//! The rasterizer and the ray tracers share everything here. Space is right-handed, the camera looks
//! down −z, row 0 of an image is the top one, and light is linear. Files are `raster-io`'s business.
//!
//! | To | Start at |
//! |---|---|
//! | place things and look at them | [`transform`], [`Camera`] |
//! | make a shape | [`Mesh`], [`Model`], [`curve`] |
//! | repeat it and move it | [`SceneGraph`], [`animation`] |
//! | light and colour it | [`Light`], [`Material`], [`Texture`], [`brdf`] |
//! | keep the result | [`Image`] for linear light, [`Picture`] for bytes |

pub mod animation;
pub mod brdf;
mod camera;
mod canvas;
mod color;
pub mod curve;
mod encoding;
mod error;
pub mod fast;
pub mod graph;
mod image;
mod light;
pub mod limits;
pub mod material;
pub mod math;
mod mesh;
mod model;
mod non_empty;
#[doc(hidden)]
pub mod pages;
mod part;
mod picture;
pub mod simd;
pub mod texture;
pub mod transform;

pub use nalgebra;

pub use self::{
    camera::{Camera, Projection},
    canvas::Canvas,
    color::{Rgb, Rgba},
    encoding::Encoding,
    error::{Error, Result},
    graph::{InstancedModel, SceneGraph},
    image::Image,
    light::{Illumination, Light, PunctualLight},
    material::{AlphaMode, Map, Material, MaterialPoint, Workflow},
    mesh::{Mesh, TangentVertex, Vertex, orthonormal_tangent},
    model::Model,
    part::Part,
    picture::Picture,
    texture::Texture,
};

/// The names that most programs need.
pub mod prelude {
    pub use crate::{
        Camera, Encoding, Image, Light, Mesh, Picture, Rgb, Rgba, Vertex, fast,
        math::*,
        texture::{Filter, Texture, Wrap},
        transform::*,
    };
}
