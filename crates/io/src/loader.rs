//! The state of reading one model.

use std::path::Path;

use raster_scene::{Error, Result, limits, math::Vec3};

use crate::{file, find::Finder, textures::Textures, warnings::Warnings};

/// What the readers of all formats share while they read one model.
pub(crate) struct Loader<'a> {
    pub path: &'a Path,
    pub wants_materials: bool,
    pub wants_normals: bool,
    /// Without it, everything goes into the graph's fixed model.
    #[cfg_attr(not(feature = "gltf"), allow(dead_code))]
    pub wants_graph: bool,
    pub origin: Vec3,
    /// The bytes made so far by decompressing, or by reading shared data again.
    #[cfg_attr(not(feature = "gltf"), allow(dead_code))]
    pub unpacked: usize,
    pub warnings: Warnings,
    pub finder: Finder,
    pub textures: Textures,
}

impl<'a> Loader<'a> {
    pub fn new(path: &'a Path) -> Self {
        let (warnings, finder, textures) = Default::default();
        Self {
            path,
            wants_materials: true,
            wants_normals: true,
            wants_graph: false,
            origin: Vec3::zeros(),
            unpacked: 0,
            warnings,
            finder,
            textures,
        }
    }

    /// Refuses `count` triangles if they are past the limit, or if memory cannot hold `bytes_each` for them.
    pub fn check_triangle_count(&self, count: usize, bytes_each: usize) -> Result<()> {
        if count > limits::TRIANGLES {
            let limit = limits::TRIANGLES / 1_000_000;
            return Err(Error::file(
                self.path,
                format!(
                    "it has {count} triangles, lines or points, past the limit of {limit} million; simplify it"
                ),
            ));
        }
        self.check_memory(count.saturating_mul(bytes_each))
    }

    /// Counts `bytes` that are about to be made against the limit on a file's size.
    #[cfg(feature = "gltf")]
    pub fn unpack(&mut self, bytes: usize) -> Result<(), String> {
        self.unpacked = self.unpacked.saturating_add(bytes);
        if self.unpacked as u64 > limits::FILE_BYTES {
            return Err(format!("unpacked, it is larger than the limit of {} GiB", limits::FILE_BYTES >> 30));
        }
        limits::check_memory(bytes as u64)
    }

    /// Rehearses `read_materials` to learn which textures it asks for, and makes those on all threads at once.
    pub fn decode_pictures_ahead(&mut self, read_materials: impl FnOnce(&mut Self)) {
        let warnings = std::mem::take(&mut self.warnings);
        self.textures.start_rehearsal();
        read_materials(self);
        self.warnings = warnings;
        self.textures.make_requested();
    }

    /// A position in the file, measured from the origin before it is rounded.
    pub fn position(&self, precise: nalgebra::Vector3<f64>) -> Vec3 {
        (precise - self.origin.cast()).cast()
    }

    pub fn check_memory(&self, bytes: usize) -> Result<()> {
        file::check_memory(self.path, bytes)
    }
}
