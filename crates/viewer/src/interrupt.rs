//! Ctrl-C as a request to stop, so that the picture so far can be saved.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use raster::{Error, Result};
use signal_hook::{consts::SIGINT, flag};

/// Returns a test of whether Ctrl-C has been pressed. Pressing it again ends the program.
pub(crate) fn catch_interrupt() -> Result<impl Fn() -> bool> {
    let interrupted = Arc::<AtomicBool>::default();
    flag::register_conditional_default(SIGINT, Arc::clone(&interrupted))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&interrupted)))
        .map_err(|error| Error::Invalid(format!("cannot catch Ctrl-C: {error}")))?;
    Ok(move || interrupted.load(Ordering::Relaxed))
}
