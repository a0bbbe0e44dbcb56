//! What the workspace's tests share: snapshot pictures, running programs, and a virtual display.

mod display;
mod program;
mod snapshot;

pub use tempfile::{TempDir, tempdir};

pub use self::{
    display::Display,
    program::{closed_pipe, example, failure, picture, stdout, windowless, with_stack},
    snapshot::check_snapshot,
};
