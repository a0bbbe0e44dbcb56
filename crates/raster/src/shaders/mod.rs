//! The five shaders of the course's third assignment, one file each. They are ordinary closures on the public API.
//!
//! Each uses [`fast`](crate::fast) for powers, and keeps its lights in an array of fixed length.
//! With every call inlined and few lights, the compiler then runs it in SIMD lanes; see `docs/shaders.md`.
//!
//! ```
//! # use raster::{prelude::*, shaders::Lighting};
//! let camera = Camera::perspective(degrees(45.0), 1.0, 0.1, 50.0)?
//!     .look_at(vec3(0.0, 0.0, 4.0), Vec3::zeros(), Vec3::y())?;
//! let lighting = Lighting::new(camera.eye(), [(vec3(3.0, 3.0, 3.0), Rgb::gray(20.0))]);
//! let red = shaders::blinn_phong(Rgb::new(0.8, 0.1, 0.1), lighting);
//! Frame::new(64, 64)?.draw(&Mesh::sphere(16), camera.vertex_stage(Mat4::identity()), red);
//! # Ok::<(), raster::Error>(())
//! ```

mod blinn_phong;
mod bump;
mod displacement;
mod normal;
mod texture;

pub use self::{
    blinn_phong::{Lighting, blinn_phong},
    bump::{Relief, bump, relief, tangents_from_uv},
    displacement::displacement,
    normal::normal,
    texture::textured,
};
