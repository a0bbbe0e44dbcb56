//! Finding the examples' files: our own, or the course's.

use std::path::{Path, PathBuf};

use raster::{Result, prelude::*};
use raster_effects::Object;

/// The path of one of the files in `assets/`, from any current directory.
pub fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this crate is in crates/")
        .join("assets")
        .join(name)
}

/// Our cow with her material, facing +z, with her hooves on the plane y = 0.
pub fn standing_cow() -> Result<Object> {
    let mut cow = raster::load(asset("cow.obj"))?;
    let lift = Vec3::y() * -cow.bounds().min.y;
    cow.parts.iter_mut().flat_map(|part| &mut part.mesh.vertices).for_each(|vertex| vertex.position += lift);
    Ok(Object::new(cow))
}

/// The `--models` flag.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Models {
    /// Use the course's own models folder (the one that holds spot/ and bunny/) instead of assets/
    #[arg(long = "models", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

impl Models {
    /// `theirs` in the course's folder, if one was given, or else `ours` in `assets/`.
    pub fn choose(&self, ours: &str, theirs: &str) -> PathBuf {
        self.folder.as_ref().map_or_else(|| asset(ours), |folder| folder.join(theirs))
    }
}
