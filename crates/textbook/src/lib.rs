//! Every algorithm of the course, complete and written to be read: one thread, one sample at a time, in the
//! lecture's symbols, with the derivation above each formula.
//!
//! | Assignment | File | What is in it |
//! |---|---|---|
//! | 0, 1 | [`transform`], [`lines`] | homogeneous coordinates, the MVP matrices, wireframes |
//! | 2 | [`rasterizer`] | clipping, edge functions, the fill rule, the z-test, perspective correction, SSAA |
//! | 3 | [`shaders`] | Blinn-Phong, texture filtering, bump and displacement mapping |
//! | 4 | [`bezier`] | de Casteljau's algorithm, the Bernstein form |
//! | 5 | [`whitted`] | camera rays, Möller-Trumbore, shadows, reflection, refraction |
//! | 6 | [`bvh`] | the slab test, the bounding volume hierarchy, the surface area heuristic |
//! | 7 | [`path_tracer`] | the rendering equation, next-event estimation, Russian roulette, microfacets |
//! | 8 | [`rope`] | springs, Euler's methods and Verlet's |
//!
//! The same code is the checker's answer key, and the oracle that the fast renderers are tested against.
//! It borrows only vectors, colours, images and meshes from the library. `--textbook` makes any task draw with it.
//!
//! ```
//! use raster_scene::{Mesh, math::*};
//! use textbook::{rasterizer::*, shaders::*, transform::*};
//!
//! let view = view_matrix(vec3(0.0, 0.0, 4.0), Vec3::zeros(), Vec3::y());
//! let projection = projection_matrix(45.0, 1.0, 0.1, 50.0);
//! let mut frame = Framebuffer::new(64, 64, sample_grid(2))?;
//! frame.draw_mesh(&Mesh::sphere(16), model_matrix(30.0), view, projection, |point| phong_shader(point, BROWN));
//! assert!(frame.resolve()[(32, 32)].r > 0.2);
//! # Ok::<(), raster_scene::Error>(())
//! ```

pub mod bezier;
pub mod bvh;
pub mod lines;
pub mod path_tracer;
pub mod rasterizer;
pub mod rope;
pub mod shaders;
pub mod transform;
pub mod whitted;
