//! Reading whole files, within the size limit.

use std::{fs, io, path::Path};

use raster_scene::{Error, Result, limits};

use crate::inputs;

/// What can be read from a file: a `Model`, a `SceneGraph`, a `Mesh`, a `Texture`, a `Picture` or an `Image<Rgb>`.
pub trait Open: Sized {
    /// Reads the file at `path`. Its content, not its name, says what format it is in.
    ///
    /// # Errors
    /// If the file is unreadable, broken, or past the [`limits`].
    fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(read_bytes(path.as_ref())?, path)
    }

    /// Reads a file that is already in memory. Errors call it `name`, and any file that it names is looked for
    /// beside that.
    ///
    /// # Errors
    /// If it is broken, or past the [`limits`].
    fn from_bytes(bytes: impl Into<Vec<u8>>, name: impl AsRef<Path>) -> Result<Self>;
}

/// Reads a text file as UTF-8, or as UTF-16 if its byte-order mark says so.
///
/// The mark is dropped, every line ends in `\n`, and bytes that are not UTF-8 become U+FFFD.
///
/// # Errors
/// If `path` is not an ordinary file that can be read, or is larger than [`limits::FILE_BYTES`].
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    decode_text(read_bytes(path.as_ref())?, path.as_ref())
}

pub(crate) fn decode_text(bytes: Vec<u8>, path: &Path) -> Result<String> {
    // Reusing the buffer halves the memory that a large file needs.
    let mut bytes = match String::from_utf8(bytes) {
        Ok(text) => text.into_bytes(),
        Err(error) => {
            check_memory(path, 4 * error.as_bytes().len())?;
            encoding_rs::UTF_8.decode(error.as_bytes()).0.into_owned().into_bytes()
        }
    };
    if bytes.contains(&b'\r') {
        // CR becomes LF, and an LF after it is dropped.
        let mut previous = 0;
        bytes.retain_mut(|byte| {
            let is_repeat = (std::mem::replace(&mut previous, *byte), *byte) == (b'\r', b'\n');
            *byte = if *byte == b'\r' { b'\n' } else { *byte };
            !is_repeat
        });
    }
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    Ok(String::from_utf8(bytes).expect("only whole characters were changed"))
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    check(path)?;
    inputs::record(path);
    fs::read(path).map_err(|error| unreadable(path, error))
}

/// Refuses what is too large, and pipes and devices, which may never end.
fn check(path: &Path) -> Result<()> {
    let about = fs::metadata(path).map_err(|error| unreadable(path, error))?;
    if !about.is_file() {
        let what = if about.is_dir() { "a folder" } else { "a pipe or device" };
        return Err(Error::file(path, format!("this is {what}; name an ordinary file")));
    }
    if about.len() > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 30;
        return Err(Error::file(
            path,
            format!("it is larger than the limit of {limit} GiB; split or simplify it"),
        ));
    }
    Ok(())
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::file(path, "there is no such file; check the path"),
        io::ErrorKind::OutOfMemory => Error::file(path, "there is not enough memory for it; make it smaller"),
        _ => Error::file(path, format!("cannot read it ({error})")),
    }
    .caused_by(error)
}

/// Refuses the file at `path` if this many more bytes cannot be had. A failed allocation would abort the program.
pub(crate) fn check_memory(path: &Path, bytes: usize) -> Result<()> {
    limits::check_memory(bytes as u64).map_err(|why| Error::file(path, why))
}
