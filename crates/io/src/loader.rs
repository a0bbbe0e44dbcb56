//! The state of reading one model.

use std::path::Path;

use raster_scene::{Error, Result, limits, math::Vec3};

use crate::{file, find::Finder, textures::Textures, warnings::Warnings};

/// What the readers of all formats share while they read one model.
pub(crate) struct Loader<'a> {
    pub path: &'a Path,
    pub wants_materials: bool,
    pub wants_normals: bool,
    pub origin: Vec3,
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
            origin: Vec3::zeros(),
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
                format!("it has {count} triangles, past the limit of {limit} million; simplify it"),
            ));
        }
        self.check_memory(count.saturating_mul(bytes_each))
    }

    pub fn check_memory(&self, bytes: usize) -> Result<()> {
        file::check_memory(self.path, bytes)
    }
}
