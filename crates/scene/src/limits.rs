//! Sizes past which input is refused at once, before anything is allocated for it.

use crate::{Error, Result};

/// The longest side of a picture or texture, in pixels.
pub const SIDE: usize = 16_384;
/// The most samples in one frame.
pub const SAMPLES: usize = 1 << 28;
/// The largest model file, in bytes.
pub const FILE_BYTES: u64 = 2 << 30;
/// The most triangles, lines and points in one model.
pub const TRIANGLES: usize = 50_000_000;
/// The deepest nesting in a scene or model file.
pub const NESTING: usize = 256;

/// Checks the size of a picture against [`SIDE`].
///
/// # Errors
/// If a side is zero or too long.
#[doc(hidden)]
pub fn check_size(width: usize, height: usize) -> Result<()> {
    let fits = [width, height].iter().all(|side| (1..=SIDE).contains(side));
    if fits { Ok(()) } else { Err(Error::Size { width, height }) }
}

/// Refuses work that the system has no memory for. A small file or a flag can ask for gigabytes and still be
/// within the limits, and an ordinary failed allocation would abort the program.
#[doc(hidden)]
pub fn check_memory(bytes: u64) -> Result<(), String> {
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(usize::try_from(bytes).unwrap_or(usize::MAX));
    std::hint::black_box(&probe);
    reserved.map_err(|_| format!("there is not enough memory for it ({} MiB); make it smaller", bytes >> 20))
}

/// Checks the size of a picture, and that there is memory for `bytes` for each of its pixels.
///
/// # Errors
/// If not.
#[doc(hidden)]
pub fn check_room(width: usize, height: usize, bytes: usize) -> Result<()> {
    check_size(width, height)?;
    let refuse = |why| Error::Invalid(format!("a {width}x{height} picture: {why}"));
    check_memory((width * height) as u64 * bytes as u64).map_err(refuse)
}
