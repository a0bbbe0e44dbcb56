//! Writing a file atomically: whatever fails or ends the program, an earlier file stays whole.

use std::{
    fs,
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

use raster_scene::{Error, Result};
use tempfile::{Builder, TempPath};

use crate::inputs;

/// Writes `bytes` beside `path` and then renames them into place, creating folders as needed.
///
/// # Errors
/// If the file cannot be written, or is a [protected input](crate::protect_inputs).
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = target(path)?;
    let write = || -> io::Result<()> {
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        Ok(temporary_file(folder, bytes)?.persist(&target)?)
    };
    write().map_err(|error| unwritable(path, error))
}

/// Checks that [`write_file`] could write `path`. Nothing is left behind.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let target = target(path)?;
    let folder = target.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&target);
    if !folder.is_dir() {
        return Err(Error::file(path, format!("{} is not a folder; choose another path", folder.display())));
    }
    tempfile::tempfile_in(folder).map(drop).map_err(|error| unwritable(path, error))
}

/// The file that writing `path` creates or replaces, if that is allowed.
fn target(path: &Path) -> Result<PathBuf> {
    let target = resolve(path).map_err(|error| unwritable(path, error))?;
    let fault = match (inputs::replaced_by(&target), target.metadata()) {
        (Some(input), _) => format!("this is one of the inputs, {}", input.display()),
        (_, Ok(about)) if about.is_dir() => "it is a folder".into(),
        (_, Ok(about)) if !about.is_file() => "it is a pipe or device".into(),
        (_, Ok(about)) if about.permissions().readonly() => "it is read-only".into(),
        _ => return Ok(target),
    };
    Err(Error::file(path, format!("{fault}; choose another path for the output")))
}

/// Like [`Path::canonicalize`], for a path whose folders may not exist yet, as in `new/../old.png`.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}

/// A file in `folder` that holds `bytes`, and is deleted unless it is persisted.
fn temporary_file(folder: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    // On Linux a file can get its name once it is whole, so that not even SIGKILL leaves a part behind.
    #[cfg(target_os = "linux")]
    if let Ok(mut unnamed) = tempfile::tempfile_in(folder) {
        use rustix::fs::{AtFlags, CWD, linkat};
        unnamed.write_all(bytes)?;
        let handle = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&unnamed));
        let link = |name: &Path| Ok(linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        if let Ok(named) = Builder::new().make_in(folder, link) {
            return Ok(named.into_temp_path());
        }
    }
    // `File::create_new` gives the usual permissions; a plain temporary file would be private.
    let mut file = Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::file(path, format!("cannot write it ({}); choose another path", error.kind())).caused_by(error)
}
