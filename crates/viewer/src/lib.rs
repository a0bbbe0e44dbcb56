//! What every program here shares: flags, error reports, saving, and a window.
//!
//! A program's `main` is [`main`]. If it draws quickly, it then implements [`App`] and calls [`run`]; if slowly,
//! [`Progressive`] and [`refine`].

mod app;
mod draft;
mod flags;
mod interactive;
mod orbit;
mod output;
mod progressive;
mod run;
mod signals;
mod values;
mod window;

use std::process::ExitCode;

pub use minifb::{Key, MouseButton};

pub use self::{
    app::App,
    flags::{Flags, RasterFlags},
    interactive::interact,
    orbit::Orbit,
    output::{Blank, destination, save},
    progressive::{CHECKPOINT, Progressive, refine},
    run::run,
    signals::{is_interrupted, uninterrupted},
    values::{FILTERS, filter, finite, named, vector, within},
    window::{Event, Row, Size, choice, has_input, opening_size},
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
/// Call it on the main thread, before doing anything else: on X11 it may start the process again. If there is a
/// display, it keeps that thread for the windows, and runs `program` on another.
pub fn main<Args: clap::Parser + Send>(program: impl FnOnce(Args) -> raster::Result<()> + Send) -> ExitCode {
    #[cfg(all(unix, not(target_os = "macos")))]
    window::restart_without_input_method();
    raster::io::protect_inputs();
    let args = Args::parse();
    let run = || program(args).map_err(|error| error.to_string());
    let cannot_start = |error| Err(format!("cannot start a thread ({error})"));
    match if window::has_display() { window::host(run).unwrap_or_else(cannot_start) } else { run() } {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            remark!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
