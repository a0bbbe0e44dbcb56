//! What a picture is made from and of: transforms, cameras, colours, images, textures, meshes and lights.
//!
//! The rasterizer and the ray tracers share everything here. Space is right-handed, the camera looks
//! down −z, row 0 of an image is the top one, and light is linear.

pub mod brdf;
mod camera;
mod color;
pub mod curve;
mod error;
pub mod fast;
mod image;
mod light;
pub mod limits;
mod load;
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

// Plumbing that the other crates of this workspace share.
pub use self::{
    camera::{Camera, Projection},
    color::{Encoding, Rgb, Rgba},
    error::{Error, Result},
    image::Image,
    light::{Illumination, Lamp, Light},
    load::{load, load_around, load_faceted},
    material::{AlphaMode, Map, Material, MaterialPoint, Workflow},
    mesh::{Mesh, TangentVertex, Vertex},
    model::{Model, Part},
    picture::{Canvas, Picture},
    texture::Texture,
};
#[doc(hidden)]
pub use self::{
    load::{Finder, quote, read_text},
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
