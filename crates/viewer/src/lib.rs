//! What every program here shares: flags, error reports, saving, and a window.
//!
//! A program's `main` is [`main`]. If it draws quickly, it then implements [`App`] and calls [`run`]; if slowly,
//! [`Progressive`] and [`refine`].

mod app;
mod flags;
mod orbit;
mod output;
mod progressive;
mod signals;
mod values;
mod window;

use std::process::ExitCode;

pub use minifb::{Key, MouseButton};

pub use self::{
    app::{App, interact, run},
    flags::{Flags, RasterFlags},
    orbit::Orbit,
    output::{Blank, destination, save},
    progressive::{Progressive, refine},
    signals::{is_interrupted, uninterrupted},
    values::{FILTERS, filter, finite, named, vector, within},
    window::{Event, choice},
};

/// Like `println!`, but carries on if nobody is reading: a closed pipe must not cost a finished picture.
#[macro_export]
macro_rules! say {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!(std::io::stdout(), $($words)*);
    }};
}

/// Like [`say!`], to standard error.
#[macro_export]
macro_rules! remark {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!(std::io::stderr(), $($words)*);
    }};
}

/// Parses the command line, runs `program`, and reports its error. No file that `program` reads can be saved over.
///
/// Call it before doing anything else: on X11 it may start the process again.
pub fn main<Args: clap::Parser>(program: impl FnOnce(Args) -> raster::Result<()>) -> ExitCode {
    #[cfg(all(unix, not(target_os = "macos")))]
    window::restart_without_input_method();
    raster::io::protect_inputs();
    match program(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            remark!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
