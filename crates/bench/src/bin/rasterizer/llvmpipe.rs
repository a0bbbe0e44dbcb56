//! The yardstick's scripts: its workloads, and llvmpipe's times and pictures.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
};

use raster::{Error, Result, prelude::*};

use crate::{
    scene::{Mode, Scene, Settings},
    straw,
};

pub const HOW_TO_INSTALL: &str = "llvmpipe needs:
    apt-get install libegl1-mesa-dev libgl1-mesa-dri
    pip install moderngl numpy pillow";

pub struct Yardstick {
    python: PathBuf,
    workloads: PathBuf,
}

impl Yardstick {
    /// Generates the workloads of `seed`, unless an earlier run has.
    pub fn new(python: &Path, seed: u32) -> Result<Self> {
        let workloads = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../target/workloads/{seed}"));
        if !workloads.join("ball.obj").exists() {
            output(script(python, "llvmpipe_workloads.py").arg(&workloads).arg(format!("--seed={seed}")))?;
        }
        raster::io::write_file(&workloads.join("straw.obj"), straw::obj(seed).as_bytes())?;
        Ok(Self { python: python.into(), workloads })
    }

    fn files(&self, workload: &str) -> (PathBuf, PathBuf) {
        let texture = if workload == "cow" { "cow.png" } else { "albedo.png" };
        (self.workloads.join(format!("{workload}.obj")), self.workloads.join(texture))
    }

    pub fn scene(&self, workload: &str) -> Result<Scene> {
        let (model, texture) = self.files(workload);
        Ok(Scene { mesh: Mesh::open(model)?, albedo: Texture::open(texture)? })
    }

    /// llvmpipe's median milliseconds, and its first picture.
    pub fn run(&self, workload: &str, settings: Settings) -> Result<(f64, Picture)> {
        if settings.antialias == Antialias::Ssaa2x2 {
            // OpenGL has no such mode, so it draws twice as large. Shrinking that is not timed.
            let size = (2 * settings.size.0, 2 * settings.size.1);
            let (time, large) =
                self.run(workload, Settings { size, antialias: Antialias::None, ..settings })?;
            return Ok((time, halved(large)?));
        }
        let mode = if settings.mode == Mode::OneClosure { Mode::Opaque } else { settings.mode };
        self.run_peer(["--mode".as_ref(), format!("{mode:?}").to_lowercase().as_ref()], workload, settings)
    }

    /// The same with the fragment `shader` in a file.
    pub fn run_with(&self, shader: &OsStr, workload: &str, settings: Settings) -> Result<(f64, Picture)> {
        self.run_peer(["--shader".as_ref(), shader], workload, settings)
    }

    /// The same for the scene of `herd.rs`.
    pub fn run_herd(&self, workload: &str, settings: Settings) -> Result<(f64, Picture)> {
        self.run_peer(["--mode".as_ref(), "herd".as_ref()], workload, settings)
    }

    fn run_peer(&self, option: [&OsStr; 2], workload: &str, settings: Settings) -> Result<(f64, Picture)> {
        let Settings { angle, filter, antialias, .. } = settings;
        let mut command = script(&self.python, "llvmpipe.py");
        command.args(option);
        command.args(
            format!("--angle={angle} --filter={filter:?} --aa={antialias:?}").to_lowercase().split(' '),
        );
        self.time(command, workload, settings)
    }

    /// The same for the `lights` example, or for its twin.
    pub fn run_lights(&self, workload: &str, count: usize, is_peer: bool) -> Result<(f64, Picture)> {
        let mut command = if is_peer { script(&self.python, "llvmpipe.py") } else { Command::new("cargo") };
        if !is_peer {
            command.args(["run", "--quiet", "--example", "lights", "--"]);
        }
        command.arg(format!("--lights={count}"));
        self.time(command, workload, Settings::of(workload))
    }

    /// The same for a full-screen pass of `shader` over `picture`.
    pub fn run_post(&self, shader: &Path, picture: &Picture) -> Result<(f64, Picture)> {
        let (input, result) = (self.workloads.join("unprocessed.png"), self.workloads.join("timed.png"));
        picture.save(&input)?;
        let printed = output(script(&self.python, "llvmpipe_post.py").args([shader, &input, &result]))?;
        Ok((median_in(&printed)?, Picture::open(result)?))
    }

    fn time(&self, mut command: Command, workload: &str, settings: Settings) -> Result<(f64, Picture)> {
        let Settings { size: (width, height), frames, .. } = settings;
        let ((model, texture), picture) = (self.files(workload), self.workloads.join("timed.png"));
        command.args([format!("--size={width}x{height}"), format!("--frames={frames}")]);
        let printed = output(
            command.arg("--model").arg(model).arg("--texture").arg(texture).arg("--output").arg(&picture),
        )?;
        Ok((median_in(&printed)?, Picture::open(picture)?))
    }
}

/// The command that runs one of the scripts in `peers/`, and leaves no bytecode there.
fn script(python: &Path, name: &str) -> Command {
    let mut command = Command::new(python);
    command.arg("-B").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(name));
    command
}

fn median_in(printed: &str) -> Result<f64> {
    let median = printed.split_whitespace().skip_while(|&word| word != "median").nth(1);
    median.and_then(|ms| ms.parse().ok()).ok_or_else(|| Error::Invalid(format!("no time in: {printed}")))
}

fn halved(picture: Picture) -> Result<Picture> {
    let large = Picture { encoding: Encoding::Linear, ..picture }.decode();
    let mean = |x, y| (0..4).map(|i| large[(2 * x + i % 2, 2 * y + i / 2)]).sum::<Rgb>() / 4.0;
    Ok(Image::from_fn(large.width() / 2, large.height() / 2, mean)?.encode(Encoding::Linear))
}

fn output(command: &mut Command) -> Result<String> {
    let reason = match command.output() {
        Ok(output) if output.status.success() => return Ok(String::from_utf8_lossy(&output.stdout).into()),
        Ok(output) => String::from_utf8_lossy(&output.stderr).into(),
        Err(error) => error.to_string(),
    };
    Err(Error::Invalid(format!("{command:?} failed: {reason}\n{HOW_TO_INSTALL}")))
}
