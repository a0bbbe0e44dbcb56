//! Reading models and pictures from files, and saving pictures. `docs/formats.md` lists what is understood.
//!
//! ```text
//! path ──file──▶ bytes ──format──▶ obj, gltf or json ──▶ Model
//! ```
//! Start at [`load()`], [`Open`] and [`Save`]. The three readers share `mesh` for the geometry,
//! and `find`, `picture` and `textures` for its materials.

mod file;
mod find;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
mod inputs;
#[cfg(feature = "json")]
mod json;
mod load;
mod loader;
mod mesh;
mod obj;
mod picture;
mod save;
mod textures;
mod warnings;
mod write;

pub use self::{
    file::{Open, read_text},
    find::Finder,
    inputs::protect_inputs,
    load::{load, load_around, load_faceted},
    save::{Save, check_destination, check_format, to_png},
    warnings::quote,
    write::write_file,
};
