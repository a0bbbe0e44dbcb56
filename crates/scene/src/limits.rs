//! Sizes past which input is refused at once, before anything is allocated for it.

use crate::{Error, Result};

/// The longest side of a picture or texture, in pixels.
pub const SIDE: usize = 16_384;
/// The most samples in one frame.
pub const SAMPLES: usize = 1 << 28;
/// The largest model file, in bytes.
pub const FILE_BYTES: u64 = 2 << 30;
/// The most triangles in one model.
pub const TRIANGLES: usize = 50_000_000;
/// The deepest nesting in a scene or model file.
pub const NESTING: usize = 256;

/// Checks the size of a picture against [`SIDE`].
///
/// # Errors
/// If a side is zero or too long.
pub fn check_size(width: usize, height: usize) -> Result<()> {
    let fits = [width, height].iter().all(|side| (1..=SIDE).contains(side));
    if fits { Ok(()) } else { Err(Error::Size { width, height }) }
}
