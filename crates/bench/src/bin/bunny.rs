//! Assignment 6's tracing time beside the course's C++: `cargo run -p raster-bench --bin bunny`

use std::{error::Error, path::PathBuf, process::Command};

use clap::Parser;

/// What the course's C++ takes at -O3, in CPU milliseconds. It was measured once, on a 2.6 GHz Ice Lake Xeon.
const COURSE: f64 = 740.0;

/// Runs task6 on the course's bunny, on one thread.
#[derive(Parser)]
struct Args {
    /// The course's models folder
    #[arg(long, default_value = "../shared/course/models")]
    models: PathBuf,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (Args { models }, folder) = (Args::parse(), tempfile::tempdir()?);
    for split in ["median", "sah"] {
        let mut task6 = Command::new(env!("CARGO"));
        task6.args([
            "run",
            "-p",
            "raster-course",
            "--example",
            "task6",
            "--",
            "--threads",
            "1",
            "--split",
            split,
        ]);
        let output = task6
            .arg("--models")
            .arg(&models)
            .arg("--output")
            .arg(folder.path().join("bunny.png"))
            .output()?;
        let printed = String::from_utf8(output.stdout)?;
        let time = printed.split_whitespace().skip_while(|&word| word != "trace:").nth(1);
        let time: f64 = time.ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?.parse()?;
        println!("{split}: {time:.1} ms, {:.1}x the course's C++", COURSE / time);
    }
    Ok(())
}
