//! The flags that every program takes.

use std::path::{Path, PathBuf};

use raster::{Antialias, Error, Probe, Result, Show};

use crate::values::{named, pixel, size};

/// Where the picture goes, how large it is, and how many threads draw it.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Flags {
    /// Write this file and exit, with no window. The extension picks the format; .exr and .hdr hold linear light
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The saved picture's size in pixels, such as 1920x1080. A window opens no larger than fits a laptop
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(usize, usize)>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl Flags {
    /// Starts the threads, and checks the output before any work is spent. Call it first, and once.
    pub fn start(&self) -> Result<()> {
        self.output.as_deref().map(raster::io::check_destination).transpose()?;
        // With the calling thread as one of the workers, a short frame never waits for it to wake.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .use_current_thread();
        pool.build_global().map_err(|error| {
            Error::Invalid(format!("cannot start threads ({error}); try --threads 1")).caused_by(error)
        })
    }

    /// The file to write: `--output`, or else `output/NAME.png`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.output.clone().unwrap_or_else(|| Path::new("output").join(format!("{name}.png")))
    }
}

/// [`Flags`], and those that only the rasterizing programs take.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct RasterFlags {
    #[allow(missing_docs)]
    #[command(flatten)]
    pub common: Flags,
    /// Draw N frames from scratch, the model turning one degree each, and print how long one takes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// How edges are smoothed
    #[arg(long, ignore_case = true, value_parser = named(&[
        ("none", Antialias::None),
        ("ssaa2x2", Antialias::Ssaa2x2),
        ("ssaa4x4", Antialias::Ssaa4x4),
        ("msaa4", Antialias::Msaa4),
    ]))]
    pub aa: Option<Antialias>,
    /// Print what happens in this pixel, counted from the top left. A right click in the window does the same
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pub inspect: Option<(usize, usize)>,
    /// Draw this instead of the colours
    #[arg(long, ignore_case = true, value_parser = named(&[
        ("depth", Show::Depth),
        ("overdraw", Show::Overdraw),
        ("normals", Show::Normals),
        ("uv", Show::Uv),
        ("mip", Show::Mip(1024, 1024)),
    ]))]
    pub show: Option<Show>,
}

impl RasterFlags {
    /// What `--inspect` and `--show` ask for. Mipmap levels are those of a texture of `texture_size`, if given.
    pub fn probe(&self, texture_size: Option<(usize, usize)>) -> Probe {
        let show = match (self.show, texture_size) {
            (Some(Show::Mip(..)), Some((width, height))) => Some(Show::Mip(width, height)),
            (show, _) => show,
        };
        Probe { show, inspect: self.inspect, ..Probe::default() }
    }
}
