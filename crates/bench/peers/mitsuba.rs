//! Running Mitsuba 3 beside the path tracer.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use raster::{Error, Result, prelude::*};

/// A picture, and the CPU seconds that it took.
pub type Shot = (Image<Rgb>, f64);

/// What `script` renders for each of `seeds`, at this `side` and number of `samples`. It works in `folder`, and
/// is also told the `scene`.
pub fn render(
    python: &Path,
    script: &str,
    scene: &str,
    [side, samples, seeds]: [u64; 3],
    folder: &Path,
) -> Result<Vec<Shot>> {
    let mut command = Command::new(python);
    command.arg("-c").arg([include_str!("mitsuba_common.py"), script].concat());
    command.args([side, samples, seeds].map(|number| number.to_string())).arg(folder).arg(scene);
    let output = command.stderr(Stdio::inherit()).output().map_err(|error| Error::file(python, error))?;
    let times: Vec<f64> = String::from_utf8_lossy(&output.stdout).lines().flat_map(str::parse).collect();
    if times.len() as u64 != seeds {
        return Err(Error::file(python, "Mitsuba did not run; see docs/tracing.md for how to install it"));
    }
    let shot = |(seed, seconds)| Ok((Image::open(folder.join(format!("{seed}.exr")))?, seconds));
    times.into_iter().enumerate().map(shot).collect()
}
