//! Reading a model, whatever its format.

use std::path::Path;

use raster_scene::{Error, Mesh, Model, Part, Result, math::Vec3};
use rayon::prelude::*;

use crate::{
    file::{self, Open},
    format::Format,
    loader::Loader,
    mesh::bytes_of,
    obj,
};

/// What MikkTSpace needs for each triangle while it works.
const TANGENT_BYTES: usize = 500;

/// Reads a model with its materials and textures. The content says what format it is in: OBJ, glTF or GLB
/// (with the `gltf` cargo feature), or a JSON mesh (with `json`).
///
/// What can be done without, such as a missing texture, goes into [`Model::warnings`].
///
/// ```no_run
/// # use raster_io as raster;
/// let model = raster::load("teapot.obj")?;
/// model.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
/// println!("{} triangles", model.triangle_count());
/// # Ok::<(), raster_scene::Error>(())
/// ```
///
/// # Errors
/// If the file is unreadable, broken, past the [limits](raster_scene::limits), or has no triangles.
pub fn load(path: impl AsRef<Path>) -> Result<Model> {
    load_around(path, Vec3::zeros())
}

/// Like [`load`], with `origin` taken from every position before that is rounded to a float.
/// It keeps the detail of a model that lies far from its file's origin, as surveyed ones do.
pub fn load_around(path: impl AsRef<Path>, origin: Vec3) -> Result<Model> {
    let mut model = read(Loader { origin, ..Loader::new(path.as_ref()) })?;
    let lacks_tangents =
        |part: &&mut Part| part.tangents.is_none() && model.materials[part.material].is_bumpy();
    let parts: Vec<_> = model.parts.iter_mut().filter(lacks_tangents).collect();
    file::check_memory(
        path.as_ref(),
        parts.iter().map(|part| TANGENT_BYTES * part.mesh.triangles.len()).sum(),
    )?;
    parts.into_par_iter().for_each(Part::ensure_tangents);
    Ok(model)
}

/// Like [`load`], but makes no tangents, and no normals for an OBJ file that has none. Those stay zero,
/// which the ray tracers shade flat.
///
/// # Errors
/// As for [`load`].
pub fn load_faceted(path: impl AsRef<Path>) -> Result<Model> {
    read(Loader { wants_normals: false, ..Loader::new(path.as_ref()) })
}

impl Open for Mesh {
    /// Reads all the triangles of a model as one mesh, and leaves its materials and textures unread.
    fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mut whole = Self::default();
        let model = read(Loader { wants_materials: false, ..Loader::new(path.as_ref()) })?;
        file::check_memory(path.as_ref(), 2 * model.parts.iter().skip(1).map(bytes_of).sum::<usize>())?;
        model.parts.into_iter().for_each(|part| whole.append(part.mesh));
        Ok(whole)
    }
}

fn read(mut loader: Loader) -> Result<Model> {
    let mut model = match Format::of(loader.path, file::read_bytes(loader.path)?)? {
        Format::Obj(text) => obj::read(text, &mut loader)?,
        #[cfg(feature = "json")]
        Format::Json(text) => crate::json::read(&text, &mut loader)?,
        #[cfg(feature = "gltf")]
        Format::Gltf(bytes) => crate::gltf::read(&bytes, &mut loader)?,
        #[cfg(not(feature = "json"))]
        Format::Json(_) => return Err(Error::file(loader.path, crate::format::needs_feature("json"))),
        #[cfg(not(feature = "gltf"))]
        Format::Gltf(_) => return Err(Error::file(loader.path, crate::format::needs_feature("gltf"))),
    };
    model.parts.retain(|part| !part.mesh.triangles.is_empty());
    if model.parts.is_empty() {
        return Err(Error::file(
            loader.path,
            "it has no faces; points, lines and curves are not drawn, so export it as a mesh",
        ));
    }
    model.warnings = loader.warnings.finish(loader.path);
    Ok(model)
}
