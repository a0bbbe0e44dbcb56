//! The flags of the rasterizing assignments.

use std::path::PathBuf;

use raster::{Error, Result};
use raster_viewer::RasterFlags;

use crate::{Models, mine::Mine};

/// Every rasterizer's flags, with `--models` and `--mine`.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
#[allow(missing_docs)]
pub struct Flags {
    #[command(flatten)]
    pub raster: RasterFlags,
    #[command(flatten)]
    pub models: Models,
    #[command(flatten)]
    pub mine: Mine,
}

impl Flags {
    /// `--size`, or else the course's 700x700.
    pub fn size(&self) -> (usize, usize) {
        self.raster.common.size.unwrap_or((700, 700))
    }

    pub(crate) fn is_probing(&self) -> bool {
        self.raster.inspect.is_some() || self.raster.show.is_some()
    }

    /// Starts the threads. `file` is the course's own way to say `--output`.
    pub fn start(&mut self, file: Option<PathBuf>) -> Result<()> {
        let common = &mut self.raster.common;
        if let (Some(file), Some(output)) = (&file, &common.output) {
            let (file, output) = (file.display(), output.display());
            return Err(Error::Invalid(format!(
                "both {file} and {output} are named as the output; give one"
            )));
        }
        common.output = common.output.take().or(file);
        if self.mine.wanted && self.is_probing() {
            let remedy =
                "--inspect and --show look into the library's drawing; leave out --mine, or use println!";
            return Err(Error::Invalid(remedy.into()));
        }
        self.raster.common.start()
    }
}
