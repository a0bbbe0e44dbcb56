//! Running Mitsuba 3 beside the path tracer.

use std::{path::Path, process::Command};

use raster::{Error, Result, prelude::*};

use crate::Timed;

/// Mitsuba's picture of `scene` for each seed. `numbers` are the side, samples and seeds. It works in `folder`.
pub fn render(python: &Path, scene: &str, numbers: [u64; 3], folder: &Path) -> Result<Vec<Timed>> {
    let script = if ["cornell", "spheres"].contains(&scene) { "cornell" } else { "environment" };
    let mut command = Command::new(python);
    command.arg("-B").arg(format!("{}/peers/mitsuba_{script}.py", env!("CARGO_MANIFEST_DIR")));
    command.args(numbers.map(|number| number.to_string())).arg(folder).arg(scene);
    let output = command.output().map_err(|error| Error::file(python, error))?;
    if !output.status.success() {
        let reason = String::from_utf8_lossy(&output.stderr);
        return Err(Error::file(python, format!("Mitsuba did not run; see docs/tracing.md\n{reason}")));
    }
    let timed = |(seed, seconds)| Ok((Image::open(folder.join(format!("{seed}.exr")))?, seconds));
    String::from_utf8_lossy(&output.stdout).lines().flat_map(str::parse).enumerate().map(timed).collect()
}
