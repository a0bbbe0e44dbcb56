//! Reading models and pictures from files. `docs/formats.md` lists what is understood.
//!
//! ```text
//! path ──file──▶ bytes ──format──▶ obj, gltf or json ──▶ Model
//! ```
//! The three readers share the other modules: `polygon`, `normals`, `colors` and `renumber` for the mesh, and
//! `find`, `picture` and `textures` for its materials.

mod colors;
mod file;
mod find;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "json")]
mod json;
mod normals;
mod obj;
mod picture;
mod polygon;
mod renumber;
mod textures;
mod warnings;

use std::path::Path;

use rayon::prelude::*;

pub use self::{file::read_text, find::Finder, warnings::quote};
use self::{format::Format, textures::Textures, warnings::Warnings};
use crate::{Error, Mesh, Model, Result, limits, math::Vec3};

/// Reads a model with its materials and textures. The content says what format it is in: OBJ, glTF or GLB
/// (with the `gltf` cargo feature), or a JSON mesh (with `json`).
///
/// What can be done without, such as a missing texture, goes into [`Model::warnings`].
///
/// ```no_run
/// # use raster_scene as raster;
/// let model = raster::load("teapot.obj")?;
/// model.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
/// println!("{} triangles", model.triangle_count());
/// # Ok::<(), raster_scene::Error>(())
/// ```
///
/// # Errors
/// If the file is unreadable, broken, past the [`limits`], or has no triangles.
pub fn load(path: impl AsRef<Path>) -> Result<Model> {
    load_around(path, Vec3::zeros())
}

/// Like [`load`], with `origin` taken from every position before that is rounded to a float.
/// It keeps the detail of a model that lies far from its file's origin, as surveyed ones do.
pub fn load_around(path: impl AsRef<Path>, origin: Vec3) -> Result<Model> {
    let mut model = Loader { origin, ..Loader::new(path.as_ref()) }.read()?;
    let bumpy = model.parts.par_iter_mut().filter(|part| model.materials[part.material].is_bumpy());
    bumpy.for_each(|part| part.ensure_tangents());
    Ok(model)
}

/// Like [`load`], but makes no tangents, and no normals for an OBJ file that has none. Those stay zero,
/// which the ray tracers shade flat.
///
/// # Errors
/// As for [`load`].
pub fn load_faceted(path: impl AsRef<Path>) -> Result<Model> {
    Loader { wants_normals: false, ..Loader::new(path.as_ref()) }.read()
}

impl Mesh {
    /// Reads all the triangles of a model as one mesh, and leaves its materials and textures unread.
    ///
    /// # Errors
    /// As for [`load`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mut whole = Self::default();
        let model = Loader { wants_materials: false, ..Loader::new(path.as_ref()) }.read()?;
        model.parts.into_iter().for_each(|part| whole.append(part.mesh));
        Ok(whole)
    }
}

/// What the readers of all formats share while they read one model.
struct Loader<'a> {
    path: &'a Path,
    wants_materials: bool,
    wants_normals: bool,
    origin: Vec3,
    warnings: Warnings,
    finder: Finder,
    textures: Textures,
}

impl<'a> Loader<'a> {
    fn new(path: &'a Path) -> Self {
        let (warnings, finder, textures) = Default::default();
        Self {
            path,
            wants_materials: true,
            wants_normals: true,
            origin: Vec3::zeros(),
            warnings,
            finder,
            textures,
        }
    }

    fn read(mut self) -> Result<Model> {
        let mut model = match Format::of(self.path, file::read_bytes(self.path)?)? {
            Format::Obj(text) => obj::read(text, &mut self)?,
            #[cfg(feature = "json")]
            Format::Json(text) => json::read(&text, &mut self)?,
            #[cfg(feature = "gltf")]
            Format::Gltf(bytes) => gltf::read(&bytes, &mut self)?,
        };
        model.parts.retain(|part| !part.mesh.triangles.is_empty());
        if model.parts.is_empty() {
            return Err(Error::file(
                self.path,
                "it has no faces; points, lines and curves are not drawn, so export it as a mesh",
            ));
        }
        model.warnings = self.warnings.finish(self.path);
        model.files = self.finder.found.into_iter().collect();
        Ok(model)
    }

    /// Refuses `count` triangles if they are past the limit, or if memory cannot hold `bytes_each` for them.
    fn check_triangle_count(&self, count: usize, bytes_each: u64) -> Result<()> {
        if count > limits::TRIANGLES {
            let limit = limits::TRIANGLES / 1_000_000;
            return Err(Error::file(
                self.path,
                format!("it has {count} triangles, past the limit of {limit} million; simplify it"),
            ));
        }
        limits::check_memory(count as u64 * bytes_each).map_err(|why| Error::file(self.path, why))
    }
}
