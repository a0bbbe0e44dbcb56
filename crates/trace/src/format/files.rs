//! The meshes and pictures that a scene names. Each is read once.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use raster_io::{Finder, Open, load_faceted, quote};
use raster_scene::{
    Error, Image, Mesh, Model, Result, Rgb, Texture,
    math::*,
    texture::{Linear8, Srgb8},
};

use super::record::Record;
use crate::SharedMesh;

#[derive(Default)]
pub(super) struct Files {
    /// The folders to look in, each with a file name after it.
    beside: [PathBuf; 3],
    finder: Finder,
    models: HashMap<PathBuf, Rc<Model>>,
    /// For each model that has been placed, by its address, its parts once it is placed again.
    placed: HashMap<*const Model, Option<Rc<[SharedMesh]>>>,
    colors: HashMap<PathBuf, Texture<Srgb8>>,
    data: HashMap<PathBuf, Texture<Linear8>>,
    pub warnings: Vec<Error>,
}

impl Files {
    /// The course's paths start from a working directory that is the scene's folder, its parent or a sibling.
    pub fn beside(scene: &Path) -> Self {
        let above = scene.with_file_name("..").join("scene");
        Self { beside: [scene.into(), above, "scene".into()], ..Self::default() }
    }

    /// The file that `key` names.
    fn find(&mut self, record: &Record, key: &str) -> Result<PathBuf> {
        let name = record.text(key)?;
        self.finder.find(name, &self.beside.each_ref().map(PathBuf::as_path)).ok_or_else(|| {
            let places = "the scene's folder, the one above it or the current one";
            record
                .place(key)
                .error(format!("cannot find {} from {places}; put it there or correct the path", quote(name)))
        })
    }

    /// With `smooth`, vertices that have no normal get the area-weighted mean of their triangles'.
    pub fn model(&mut self, record: &Record, key: &str, smooth: bool) -> Result<Rc<Model>> {
        let path = self.find(record, key)?;
        cached(&mut self.models, path, record, key, |path| {
            let mut model = load_faceted(path)?;
            if model.parts.is_empty() {
                return Err(Error::file(path, "it has no faces, only points or lines; export it as a mesh"));
            }
            self.warnings.append(&mut model.warnings);
            if smooth {
                fill_normals(&mut model);
            }
            Ok(Rc::new(model))
        })
    }

    /// Notes that `model` is being placed. From the second time on, returns its parts for instances to share.
    pub fn instances(&mut self, model: &Rc<Model>) -> Option<Rc<[SharedMesh]>> {
        let share = || model.parts.iter().cloned().map(SharedMesh::new).collect();
        self.placed
            .entry(Rc::as_ptr(model))
            .and_modify(|parts| _ = parts.get_or_insert_with(share))
            .or_default()
            .clone()
    }

    /// The colour texture that `key` names, if the record has that key.
    pub fn color_texture(&mut self, record: &Record, key: &str) -> Result<Option<Texture<Srgb8>>> {
        let path = record.optional_text(key).map(|_| self.find(record, key)).transpose()?;
        path.map(|path| {
            cached(&mut self.colors, path, record, key, |path| Ok(Texture::open(path)?.without_alpha()))
        })
        .transpose()
    }

    /// The same for a texture of numbers.
    pub fn data_texture(&mut self, record: &Record, key: &str) -> Result<Option<Texture<Linear8>>> {
        let path = record.optional_text(key).map(|_| self.find(record, key)).transpose()?;
        path.map(|path| cached(&mut self.data, path, record, key, |path| Texture::open(path))).transpose()
    }

    pub fn panorama(&mut self, record: &Record, key: &str) -> Result<Image<Rgb>> {
        Image::open(self.find(record, key)?).map_err(|error| record.place(key).wrap(error))
    }
}

/// All the parts are smoothed as one, so that no crease shows where the material changes.
fn fill_normals(model: &mut Model) {
    let mut whole = Mesh::default();
    model.parts.iter().for_each(|part| whole.append(part.mesh.clone()));
    whole.smooth_normals();
    let pairs = model.parts.iter_mut().flat_map(|part| &mut part.mesh.vertices).zip(whole.vertices);
    pairs.filter(|(own, _)| own.normal == Vec3::zeros()).for_each(|(own, made)| *own = made);
}

fn cached<T: Clone>(
    known: &mut HashMap<PathBuf, T>,
    path: PathBuf,
    record: &Record,
    key: &str,
    read: impl FnOnce(&Path) -> Result<T>,
) -> Result<T> {
    if !known.contains_key(&path) {
        known.insert(path.clone(), read(&path).map_err(|error| record.place(key).wrap(error))?);
    }
    Ok(known[&path].clone())
}
