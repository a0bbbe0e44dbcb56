//! The `raster` command, run as a user runs it.

mod background;
mod blank;
mod diff;
mod graph;
#[cfg(target_os = "linux")]
mod lost_work;
mod materials;
#[cfg(unix)]
mod stack;
mod trace;
mod view;
mod window;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// The command with these words, and no window.
fn raster(words: &str) -> Command {
    let mut command = raster_testkit::windowless(env!("CARGO_BIN_EXE_raster"));
    command.args(words.split_whitespace());
    command
}

/// One of the loader's test files.
fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../io/tests/files/obj-cases").join(name)
}
