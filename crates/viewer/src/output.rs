//! Saving the picture, and noticing when it shows nothing.

use std::path::{Path, PathBuf};

use raster::{Picture, Result, Save};

use crate::{flags::Flags, remark, say, signals::uninterrupted, window::has_display};

/// Bytes up to this look black.
const BLACK_LEVEL: u8 = 8;

/// Saves `picture`, whatever signals come meanwhile, and prints its path.
pub fn save(picture: &impl Save, path: &Path) -> Result<()> {
    uninterrupted(|| picture.save(path))?;
    say!("wrote {}", path.display());
    Ok(())
}

/// The file that the program called `name` is to save. Call it once the inputs have been read.
///
/// A file that cannot be written is an error, unless nobody asked for it and a window can show the picture.
/// Then there is a warning, and no path.
pub fn destination(name: &str, flags: &Flags) -> Result<Option<PathBuf>> {
    let path = flags.path(name);
    match raster::io::check_destination(&path) {
        Ok(()) => Ok(Some(path)),
        Err(error) if flags.output.is_some() || !has_display() => Err(error),
        Err(error) => {
            remark!("warning: the picture will not be saved without --output: {error}");
            Ok(None)
        }
    }
}

/// A way in which a picture can show nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blank {
    /// No pixel can be told from black.
    Black,
    /// All pixels have one colour.
    Uniform,
}

impl Blank {
    /// How `picture` is blank, if it is.
    pub fn of(picture: &Picture) -> Option<Self> {
        let pixels = picture.packed.pixels();
        if pixels.iter().all(|pixel| pixel.to_le_bytes().iter().all(|&byte| byte <= BLACK_LEVEL)) {
            Some(Self::Black)
        } else {
            (pixels.len() > 1 && pixels.iter().all(|&pixel| pixel == pixels[0])).then_some(Self::Uniform)
        }
    }

    /// What to tell the user when nothing is known of the scene.
    pub fn usual_causes(self) -> String {
        let unseen = "everything is out of view, edge-on or turned away";
        match self {
            Self::Black => format!("the picture is black; either {unseen}, or no light reaches what is seen"),
            Self::Uniform => {
                format!("the picture is one colour; either {unseen}, or one surface fills the view")
            }
        }
    }
}
