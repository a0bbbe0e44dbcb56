//! Ray tracers for the meshes, materials, lights and cameras that the rasterizer draws.
//!
//! ```
//! use raster_scene::prelude::*;
//! use raster_trace::{Environment, Material, PathTracer, Scene, Sphere};
//!
//! let mut scene = Scene::builder();
//! scene.shape(Sphere::new(vec3(0.0, 0.0, -3.0), 1.0), Material::lambert(Rgb::gray(0.5)));
//! scene.environment(Environment::uniform(Rgb::WHITE));
//! let scene = scene.build();
//!
//! let mut tracer = PathTracer::new(Camera::perspective(degrees(45.0), 1.0, 0.1, 50.0)?, 16, 16)?;
//! tracer.refine(&scene, 64);
//! assert!((tracer.image()[(8, 8)].g - 0.5).abs() < 0.01);
//! # Ok::<(), raster_scene::Error>(())
//! ```
//!
//! A [`Ray`] meets a [`Shape`] at a [`Hit`], which is cheap to find. Only the nearest hit is worked up
//! into a [`Surface`], and with its [`Material`] into the [`Interaction`] that integrators shade.
//!
//! Cargo features add surfaces of revolution (`revolution`) and text scene files (`format`).

mod batch;
mod bsdf;
pub mod bvh;
pub mod cornell;
mod distribution;
mod film;
#[cfg(feature = "format")]
pub mod format;
mod interaction;
mod lens;
mod light;
mod material;
mod path;
mod photon;
mod ray;
#[cfg(feature = "format")]
mod raycast;
mod sampler;
mod scene;
mod shape;
mod sppm;
mod whitted;

use self::distribution::Discrete;
#[cfg(feature = "format")]
pub use self::raycast::ray_cast;
#[cfg(feature = "revolution")]
pub use self::shape::Revolution;
pub use self::{
    bsdf::Bsdf,
    film::{Film, pixel_ray},
    interaction::{Interaction, Scatter},
    lens::{Optics, PixelFilter, RayCone, ThinLens},
    light::{BeamLight, DiscLight, Environment, LightSample},
    material::Material,
    path::PathTracer,
    ray::{Hit, Ray, Surface},
    sampler::{SamplePoint, Sampler},
    scene::{Scene, SceneBuilder},
    shape::{Plane, Shape, Sphere, Transformed, Triangle, moller_trumbore},
    sppm::PhotonMapper,
    whitted::Whitted,
};

/// The Rust in the manual is compiled by `cargo test`.
#[cfg(all(doctest, feature = "format"))]
#[doc = include_str!("../../../docs/scene-files.md")]
mod manual {}
