//! A software rasterizer whose shaders are plain closures, run on every core and in SIMD lanes.
//!
//! ```
//! use raster::prelude::*;
//!
//! let camera = Camera::perspective(degrees(45.0), 1.0, 0.1, 50.0)?
//!     .look_at(vec3(0.0, 2.0, 3.0), Vec3::zeros(), Vec3::y())?;
//! let mut frame = Frame::new(64, 64)?.antialias(Antialias::Msaa4)?;
//! frame.draw(&Mesh::sphere(16), camera.vertex_stage(Mat4::identity()), |f| {
//!     Rgb::new(1.0, 0.5, 0.1) * f.normal.normalize().y.max(0.0)
//! });
//! assert!(frame.resolve()[(32, 20)].r > 0.5);
//! # Ok::<(), raster::Error>(())
//! ```
//!
//! Start at [`Frame`], then [`Pass`] and [`Fragment`]. To see how it works, read `pipeline/mod.rs`.

mod antialias;
mod batch;
pub mod blend;
mod color;
mod debug;
mod destination;
mod fragment;
mod frame;
mod full_screen;
mod geometry;
mod pass;
mod pipeline;
pub mod shaders;
mod state;
mod stencil;
mod wide;

pub use raster_io::{self as io, Open, Save, load, load_around};
use raster_scene::vectorized;
pub use raster_scene::{
    AlphaMode, Camera, Canvas, Encoding, Error, Illumination, Image, Light, Map, Material, MaterialPoint,
    Mesh, Model, Part, Picture, Projection, PunctualLight, Result, Rgb, Rgba, TangentVertex, Texture, Vertex,
    Workflow, brdf, curve, fast, inline, limits, material, math, nalgebra, orthonormal_tangent, simd,
    texture, transform,
};
pub use raster_scene::{InstancedModel, SceneGraph, animation, graph};

#[doc(hidden)]
pub use self::pipeline::output::depth_map::DepthMap;
#[doc(hidden)]
pub use self::wide::{OnlyRows, Row};
pub use self::{
    antialias::Antialias,
    batch::Batch,
    color::Color,
    debug::{
        Probe,
        report::{Fields, FragmentRecord, Inspection, Outcome},
        views::Show,
    },
    destination::Destination,
    fragment::{Fragment, shader},
    frame::Frame,
    full_screen::{ScreenTarget, Span, full_screen},
    geometry::{Drawable, Geometry, Instances, Numbered},
    pass::{Pass, draws},
    pipeline::stats::Stats,
    state::{Cull, DepthTest, DrawState, Rect},
    stencil::{Stencil, StencilOp, StencilTest},
    wide::{Channels, LANES, Masked, Operand, Output, Real, Wide, WithDepth, texture::TrilinearCells},
};

/// The names that most programs need.
pub mod prelude {
    pub use raster_io::{Open, Save};
    pub use raster_scene::prelude::*;

    pub use crate::{
        Antialias, Batch, Cull, DepthTest, Fragment, Frame, Geometry, Numbered, Output as _, Pass, Span,
        Stencil, StencilOp, StencilTest, Wide, blend, channels, draws, full_screen, inline, shader, shaders,
    };
}
