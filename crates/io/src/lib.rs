//! Reading models and pictures from files, and saving pictures. `docs/formats.md` lists what is understood.
//!
//! ```text
//! path ──file──▶ bytes ──format──▶ obj, gltf, ply, stl, draco or json ──▶ SceneGraph or Model
//! ```
//! Start at [`load()`], [`Open`] and [`Save`]. The readers share `mesh` for the geometry,
//! and `find`, `picture` and `textures` for its materials.

#[cfg(feature = "dds")]
mod dds;
#[cfg(feature = "draco")]
mod draco;
mod file;
mod find;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
mod hdr;
mod inputs;
#[cfg(feature = "json")]
mod json;
#[cfg(feature = "ktx2")]
mod ktx2;
mod load;
mod loader;
mod mesh;
mod movie;
mod obj;
mod picture;
#[cfg(feature = "ply")]
mod ply;
mod save;
mod save_data;
mod stl;
mod text;
mod textures;
mod warnings;
mod write;

pub use self::{
    file::{Open, read_text},
    find::Finder,
    inputs::protect_inputs,
    load::{load, load_around, load_faceted, load_from_memory, load_graph_around},
    movie::save_animation,
    save::{Save, check_alpha, check_destination, check_format, to_png},
    warnings::quote,
    write::write_file,
};
