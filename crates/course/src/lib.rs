//! What the examples share, so that each of them can be its lesson and nothing else.

mod flags;
mod models;
mod plot;
mod replay;
mod showcase;
mod sketch;
mod stage;

pub use raster_viewer::{self as viewer, main};

pub use self::{
    flags::{Flags, TaskFlags, TraceFlags},
    models::{asset, standing_cow},
    plot::{Colored, Figure, plot},
    showcase::Showcase,
    sketch::Sketch,
    stage::Stage,
};
pub use homework::pictures::View;

/// The Rust in the manual is compiled and run by `cargo test`.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    mod readme {}
    #[doc = include_str!("../../../docs/library.md")]
    mod library {}
    #[doc = include_str!("../../../docs/shaders.md")]
    mod shaders {}
    #[doc = include_str!("../../../docs/materials.md")]
    mod materials {}
    #[doc = include_str!("../../../docs/effects.md")]
    mod effects {}
    #[doc = include_str!("../../../docs/animation.md")]
    mod animation {}
    #[doc = include_str!("../../../docs/formats.md")]
    mod formats {}
    #[doc = include_str!("../../../docs/tracing.md")]
    mod tracing {}
}
