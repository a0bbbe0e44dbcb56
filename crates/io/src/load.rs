//! Reading a model, whatever its format.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use raster_scene::{Error, Mesh, Model, Part, Result, SceneGraph, math::Vec3};
use rayon::prelude::*;

use crate::{
    file::{self, Open, read_bytes},
    find::Finder,
    format::Format,
    loader::Loader,
    mesh::bytes_of,
    obj, stl,
};

/// What MikkTSpace needs for each triangle while it works.
const TANGENT_BYTES: usize = 600;

/// Reads a model with its materials and textures, in the pose that its file gives it. The content says what format
/// it is in. OBJ and STL need no cargo feature; `docs/formats.md` lists the others.
///
/// What can be done without, such as a missing texture, goes into [`Model::warnings`]. Each instance of a mesh
/// becomes a copy. To share them, or to animate the model, open it as a [`SceneGraph`].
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
/// If the file is unreadable, broken, past the [limits](raster_scene::limits), or has nothing to draw.
pub fn load(path: impl AsRef<Path>) -> Result<Model> {
    Model::open(path)
}

/// Like [`load`], with `origin` taken from every position before that is rounded to a float.
/// It keeps the detail of a model that lies far from its file's origin, as surveyed ones do.
pub fn load_around(path: impl AsRef<Path>, origin: Vec3) -> Result<Model> {
    read_model(read_bytes(path.as_ref())?, Loader { origin, ..Loader::new(path.as_ref()) })
}

/// Like [`load`], where there is no disk, as in a browser. `files` holds the model, under `name`, and the materials,
/// textures and buffers that it names, in any folders. No other file is read.
///
/// ```
/// # use std::collections::BTreeMap;
/// let model = "mtllib red.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
/// let files = BTreeMap::from([("a.obj".into(), model.into()), ("red.mtl".into(), "newmtl red".into())]);
/// assert_eq!(raster_io::load_from_memory("a.obj", files)?.materials[0].name, "red");
/// # Ok::<(), raster_scene::Error>(())
/// ```
///
/// # Errors
/// As for [`load`].
pub fn load_from_memory(name: impl AsRef<Path>, files: BTreeMap<PathBuf, Vec<u8>>) -> Result<Model> {
    let loader = Loader { finder: Finder::in_memory(files), ..Loader::new(name.as_ref()) };
    read_model(loader.finder.read(loader.path)?, loader)
}

/// [`load_around`], for a [`SceneGraph`].
pub fn load_graph_around(path: impl AsRef<Path>, origin: Vec3) -> Result<SceneGraph> {
    read(read_bytes(path.as_ref())?, Loader { origin, wants_graph: true, ..Loader::new(path.as_ref()) })
}

/// Like [`load`], but makes no tangents, and no normals for an OBJ or PLY file that has none. Those stay zero,
/// which the ray tracers shade flat.
///
/// # Errors
/// As for [`load`].
pub fn load_faceted(path: impl AsRef<Path>) -> Result<Model> {
    read_model(read_bytes(path.as_ref())?, Loader { wants_normals: false, ..Loader::new(path.as_ref()) })
}

impl Open for Model {
    fn from_bytes(bytes: impl Into<Vec<u8>>, name: impl AsRef<Path>) -> Result<Self> {
        read_model(bytes.into(), Loader::new(name.as_ref()))
    }
}

impl Open for SceneGraph {
    /// Reads a model with its instances, animations, cameras and lights.
    fn from_bytes(bytes: impl Into<Vec<u8>>, name: impl AsRef<Path>) -> Result<Self> {
        read(bytes.into(), Loader { wants_graph: true, ..Loader::new(name.as_ref()) })
    }
}

impl Open for Mesh {
    /// Reads all the triangles of a model as one mesh, and leaves its materials and textures unread.
    fn from_bytes(bytes: impl Into<Vec<u8>>, name: impl AsRef<Path>) -> Result<Self> {
        let (path, mut whole) = (name.as_ref(), Self::default());
        let model = read_model(bytes.into(), Loader { wants_materials: false, ..Loader::new(path) })?;
        if model.parts.is_empty() {
            return Err(Error::file(path, "it has no faces, only points or lines; export it as a mesh"));
        }
        file::check_memory(path, 2 * model.parts.iter().skip(1).map(bytes_of).sum::<usize>())?;
        model.parts.into_iter().for_each(|part| whole.append(part.mesh));
        Ok(whole)
    }
}

fn read_model(bytes: Vec<u8>, loader: Loader) -> Result<Model> {
    let SceneGraph { fixed, warnings, .. } = read(bytes, loader)?;
    Ok(Model { warnings, ..Arc::into_inner(fixed).expect("nothing shares it yet") })
}

fn read(bytes: Vec<u8>, mut loader: Loader) -> Result<SceneGraph> {
    let path = loader.path;
    let mut graph: SceneGraph = match Format::of(path, bytes)? {
        Format::Obj(text) => obj::read(text, &mut loader)?.into(),
        Format::TextStl(text) => stl::read_text(&text, &mut loader)?.into(),
        Format::BinaryStl(bytes) => stl::read_binary(&bytes, &mut loader)?.into(),
        #[cfg(feature = "draco")]
        Format::Draco(bytes) => crate::draco::read(&bytes, &mut loader)?.into(),
        #[cfg(feature = "gltf")]
        Format::Gltf(bytes) => crate::gltf::read(&bytes, &mut loader)?,
        #[cfg(feature = "json")]
        Format::Json(text) => crate::json::read(&text, &mut loader)?.into(),
        #[cfg(feature = "ply")]
        Format::Ply(bytes) => crate::ply::read(bytes, &mut loader)?.into(),
        #[allow(unreachable_patterns)]
        other => return Err(Error::file(path, crate::format::needs_feature(other.feature()))),
    };
    graph.models_mut().for_each(|model| model.parts.retain(|part| !part.mesh.triangles.is_empty()));
    if graph.models_mut().all(|model| model.is_empty()) {
        return Err(Error::file(path, "it has no faces, lines or points to draw; export it as a mesh"));
    }
    if loader.wants_materials && loader.wants_normals {
        add_tangents(&mut graph, path)?;
    }
    graph.warnings = loader.warnings.finish(path);
    Ok(graph)
}

fn add_tangents(graph: &mut SceneGraph, path: &Path) -> Result<()> {
    let lacking = graph.models_mut().flat_map(|Model { parts, materials, .. }| {
        let parts = parts.iter_mut().map(|part| (&materials[part.material], part));
        parts.filter(|(material, part)| part.tangents.is_none() && material.is_bumpy())
    });
    let parts: Vec<_> = lacking.collect();
    let need = |(_, part): &(_, &mut Part)| TANGENT_BYTES * part.mesh.triangles.len() + 2 * bytes_of(part);
    file::check_memory(path, parts.iter().map(need).sum())?;
    parts.into_par_iter().for_each(|(material, part)| part.ensure_tangents_along(&material.bump_transform()));
    Ok(())
}
