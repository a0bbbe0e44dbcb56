//! Screenshots, which never replace an earlier file.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use raster::{Error, Picture, Result, Save};

/// Saves `picture` as the first `output/screenshot-N.png` that does not exist yet.
pub fn save(picture: &Picture) -> Result<PathBuf> {
    fs::create_dir_all("output").map_err(|error| Error::file("output", error))?;
    let mut number = 0;
    loop {
        number += 1;
        let path = Path::new("output").join(format!("screenshot-{number:03}.png"));
        // Creating the file claims its name, even against another viewer in the same folder.
        match fs::File::create_new(&path).map(drop) {
            Ok(()) => return picture.save(&path).inspect_err(|_| _ = fs::remove_file(&path)).map(|()| path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(Error::file(path, error)),
        }
    }
}
