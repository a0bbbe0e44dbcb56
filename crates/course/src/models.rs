//! Finding the examples' files.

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
