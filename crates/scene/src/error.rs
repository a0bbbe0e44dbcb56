//! Everything that can go wrong, each with its remedy.

use std::path::{Path, PathBuf};

use crate::limits;

/// A result whose error is [`Error`] unless stated.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What [`std::error::Error::source`] returns.
type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Bad input. The message names the thing and what to do about it.
#[derive(thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A zero or non-finite vector was given as an axis or direction.
    #[error("{0:?} has no direction; give a finite vector that is not zero")]
    NoDirection([f32; 3]),
    /// The near and far planes enclose nothing.
    #[error("need 0 < near < far, got {near} and {far}; pass distances, not the lecture's negative z")]
    DepthRange { near: f32, far: f32 },
    /// A picture is empty or too large.
    #[error("a picture cannot be {width}x{height}; each side must be from 1 to {}", limits::SIDE)]
    Size { width: usize, height: usize },
    /// Some other argument is out of range.
    #[error("{0}")]
    Invalid(String),
    /// A file could not be read, understood or written.
    #[error("{}{}: {message}", path.display(), line.map_or(String::new(), |line| format!(":{line}")))]
    File { path: PathBuf, line: Option<usize>, message: String, source: Option<Cause> },
    /// Something else failed, for the reason in `source`.
    #[error("{message}")]
    Failed { message: String, source: Cause },
}

impl Error {
    /// An error about the file at `path` as a whole.
    pub fn file(path: impl AsRef<Path>, message: impl ToString) -> Self {
        Self::File { path: path.as_ref().into(), line: None, message: message.to_string(), source: None }
    }

    /// An error about one line, counted from 1, of the file at `path`.
    pub fn at_line(path: impl AsRef<Path>, line: usize, message: impl ToString) -> Self {
        Self::File {
            path: path.as_ref().into(),
            line: Some(line),
            message: message.to_string(),
            source: None,
        }
    }

    /// This error, with `cause` as its [`source`](std::error::Error::source).
    #[must_use]
    pub fn caused_by(self, cause: impl Into<Cause>) -> Self {
        match self {
            Self::File { path, line, message, .. } => {
                Self::File { path, line, message, source: Some(cause.into()) }
            }
            other => Self::Failed { message: other.to_string(), source: cause.into() },
        }
    }
}

// `fn main() -> Result<()>` and `unwrap` print this form, and users should see the remedy there too.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self}")
    }
}
