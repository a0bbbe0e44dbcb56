//! Reading whole files, within the size limit.

use std::{borrow::Cow, fs, io, path::Path};

use raster_scene::{Error, Result, limits};

use crate::inputs;

/// What can be read from a file: a `Mesh`, a `Texture`, a `Picture` or an `Image<Rgb>`.
pub trait Open: Sized {
    /// Reads the file at `path`. Its content, not its name, says what format it is in.
    ///
    /// # Errors
    /// If the file is unreadable, broken, or past the [`limits`].
    fn open(path: impl AsRef<Path>) -> Result<Self>;
}

/// Reads a text file as UTF-8, or as UTF-16 if its byte-order mark says so.
///
/// The mark is dropped, every line ends in `\n`, and bytes that are not UTF-8 become U+FFFD.
///
/// # Errors
/// If `path` is not an ordinary file that can be read, or is larger than [`limits::FILE_BYTES`].
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    Ok(decode_text(read_bytes(path.as_ref())?))
}

pub(crate) fn decode_text(bytes: Vec<u8>) -> String {
    let text = match encoding_rs::UTF_8.decode(&bytes).0 {
        // Reusing the buffer halves the memory that a large file needs.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).expect("it was just checked")
        }
        text => text.into_owned(),
    };
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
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
        _ => Error::file(path, format!("cannot read it ({error})")),
    }
    .caused_by(error)
}
