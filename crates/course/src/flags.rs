//! The flags that the assignments share.

use std::path::PathBuf;

use homework::Answers;
use raster::{Error, Frame, Result};
use raster_viewer::{RasterFlags, Size};

use crate::asset;

/// Whose code draws the picture, and whose models.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct TaskFlags {
    /// Use the course's own models folder (the one that holds spot/ and bunny/) instead of assets/
    #[arg(long, value_name = "DIR")]
    pub models: Option<PathBuf>,
    /// Draw with your own answers, from crates/homework/src/exercises
    #[arg(long)]
    pub mine: bool,
    /// Draw the same picture with the short, slow code in crates/textbook
    #[arg(long, conflicts_with = "mine")]
    pub textbook: bool,
}

impl TaskFlags {
    /// `theirs` in the course's folder, if one was given, or else `ours` in `assets/`.
    pub fn file(&self, ours: &str, theirs: &str) -> PathBuf {
        self.models.as_ref().map_or_else(|| asset(ours), |folder| folder.join(theirs))
    }

    /// The name of the picture, so that the student's and the textbook's lie beside the library's.
    pub fn name(&self, task: &str) -> String {
        let suffix = if self.textbook { "_textbook" } else { "" };
        format!("{task}{}", if self.mine { "_mine" } else { suffix })
    }

    /// The student's answers or the textbook's, unless the library is to draw. With the student's, a blank or
    /// a panic now ends the program with a line that points at it.
    pub fn answers(&self) -> Option<Answers> {
        if self.mine {
            homework::panics::point_at_panics();
            return Some(homework::mine());
        }
        self.textbook.then(Answers::key)
    }
}

/// The flags of an assignment that rasterizes.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
#[allow(missing_docs)]
pub struct Flags {
    #[command(flatten)]
    pub raster: RasterFlags,
    #[command(flatten)]
    pub task: TaskFlags,
}

impl Flags {
    /// What `--size` asks for, or else `usual`.
    pub fn size(&self, usual: Size) -> Size {
        self.raster.common.size.unwrap_or(usual)
    }

    /// A frame of this `size`, as `--aa` asks. It is the one that was `kept`, unless the size has changed.
    pub fn frame<'a>(&self, kept: &'a mut Option<Frame>, size: Size) -> Result<&'a mut Frame> {
        let new = || Frame::new(size.0, size.1)?.antialias(self.raster.aa.unwrap_or_default());
        let frame = kept.take().filter(|frame| frame.size() == size).map_or_else(new, Ok)?;
        Ok(kept.insert(frame))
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
        if self.task.textbook && self.is_probing() {
            let remedy =
                "--inspect and --show look into the library's drawing or yours; leave out --textbook";
            return Err(Error::Invalid(remedy.into()));
        }
        self.raster.common.start()
    }
}

/// The flags of an assignment that traces rays.
#[derive(Clone, Debug, clap::Args)]
pub struct TraceFlags {
    #[command(flatten)]
    common: raster_viewer::Flags,
    #[command(flatten)]
    task: TaskFlags,
}

impl TraceFlags {
    /// Starts the threads, and returns these flags with the rasterizers' own left unset.
    pub fn start(self) -> Result<Flags> {
        self.common.start()?;
        Ok(Flags { raster: RasterFlags { common: self.common, ..RasterFlags::default() }, task: self.task })
    }
}
