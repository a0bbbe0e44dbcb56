//! What a picture is made from and of: transforms, cameras, colours, images, textures, meshes and lights.
//!
//! The rasterizer and the ray tracers share everything here. Space is right-handed, the camera looks
//! down −z, row 0 of an image is the top one, and light is linear.
//!
//! | To | Start at |
//! |---|---|
//! | place things and look at them | [`transform`], [`Camera`] |
//! | read or make a shape | [`load()`], [`Mesh`], [`curve`] |
//! | light and colour it | [`Light`], [`Material`], [`Texture`], [`brdf`] |
//! | keep the result | [`Image`] for linear light, [`Picture`] for bytes |

pub mod brdf;
mod camera;
mod canvas;
mod color;
pub mod curve;
mod encoding;
mod error;
pub mod fast;
mod image;
mod light;
pub mod limits;
mod load;
mod map;
mod material;
pub mod math;
mod mesh;
mod model;
mod non_empty;
mod picture;
mod save;
pub mod texture;
pub mod transform;

pub use nalgebra;

pub use self::{
    camera::{Camera, Projection},
    canvas::Canvas,
    color::{Rgb, Rgba},
    encoding::Encoding,
    error::{Error, Result},
    image::Image,
    light::{Illumination, Lamp, Light},
    load::{load, load_around},
    map::Map,
    material::{AlphaMode, Material, MaterialPoint, Workflow},
    mesh::{Mesh, TangentVertex, Vertex},
    model::{Model, Part},
    picture::Picture,
    texture::Texture,
};
// Plumbing that the other crates of this workspace share.
#[doc(hidden)]
pub use self::{
    load::{Finder, load_faceted, quote, read_text},
    save::{check_destination, check_format, write_file},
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
