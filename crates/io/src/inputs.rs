//! Keeping a program from saving over a file that it has read.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock, PoisonError},
};

/// Canonical paths. Unset until [`protect_inputs`] is called.
static INPUTS: OnceLock<Mutex<BTreeSet<PathBuf>>> = OnceLock::new();

/// From now on, and in the whole process, saving refuses to replace any file that this crate has read,
/// or that a model names. A program that takes its output's name from the user should call this first.
pub fn protect_inputs() {
    INPUTS.get_or_init(Mutex::default);
}

pub(crate) fn are_protected() -> bool {
    INPUTS.get().is_some()
}

pub(crate) fn record(path: &Path) {
    if let Some(inputs) = INPUTS.get() {
        inputs.lock().unwrap_or_else(PoisonError::into_inner).extend(path.canonicalize());
    }
}

/// The input that saving to the resolved path `output` would replace.
///
/// Letter case does not count even where the file system minds it. Models name their files in any case, so
/// the new file could take the input's place.
pub(crate) fn replaced_by(output: &Path) -> Option<PathBuf> {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let inputs = INPUTS.get()?.lock().unwrap_or_else(PoisonError::into_inner);
    inputs.iter().find(|input| folded(input) == folded(output) || is_hard_link(input, output)).cloned()
}

#[cfg(unix)]
fn is_hard_link(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let inode = |path: &Path| path.metadata().ok().map(|about| (about.dev(), about.ino()));
    inode(a).is_some_and(|a| Some(a) == inode(b))
}

/// Saving replaces a name and never writes through it, so a link that goes unnoticed does no harm.
#[cfg(not(unix))]
fn is_hard_link(_: &Path, _: &Path) -> bool {
    false
}
