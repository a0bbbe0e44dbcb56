//! Running a program as a user would.

use std::{ffi::OsStr, process::Command};

use raster_io::Open;
use raster_scene::Picture;

/// A command for one of the examples, which `cargo test` builds beside the tests.
pub fn example(name: &str) -> Command {
    let (test, file) = (std::env::current_exe().unwrap(), name.to_owned() + std::env::consts::EXE_SUFFIX);
    let path = test.ancestors().nth(2).unwrap().join("examples").join(file);
    assert!(path.exists(), "{name} is not built; `cargo test` without `--test` builds the examples too");
    windowless(path)
}

/// A command for `program` that opens no window on any system, unless [`Display::launch`](crate::Display::launch) runs it.
pub fn windowless(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env("RASTER_NO_WINDOW", "1");
    command
}

/// `command`, with this many KiB of stack for each thread. Windows gives a main thread 1024. How deep rayon recurses is
/// a matter of luck, so a test with many threads should pass in half that.
pub fn with_stack(kibibytes: usize, command: &Command) -> Command {
    let (mut shell, script) = (windowless("sh"), format!("ulimit -s {kibibytes} && exec \"$@\""));
    shell.args(["-c", &script, "sh"]).arg(command.get_program()).args(command.get_args());
    shell.env("RUST_MIN_STACK", (kibibytes << 10).to_string());
    shell
}

/// A pipe that nobody reads, as after `| head` has had enough.
pub fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

/// Runs a command that must succeed, and returns what it printed.
#[track_caller]
pub fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

/// Runs a command that must refuse its input without a panic, and returns its message.
#[track_caller]
pub fn failure(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    let status = output.status;
    assert!(matches!(status.code(), Some(1 | 2)), "{command:?} ended with {status}: {message}");
    message.into()
}

/// Runs a command with `--output` in an empty folder, and returns the picture that it wrote.
#[track_caller]
pub fn picture(command: &mut Command) -> Picture {
    let folder = tempfile::tempdir().unwrap();
    stdout(command.current_dir(&folder).args(["--output", "picture.png"]));
    Picture::open(folder.path().join("picture.png")).unwrap()
}
