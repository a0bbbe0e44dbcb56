//! What every program here shares: flags, error reports, saving, and a window.
//!
//! A program's `main` is [`main`]. If it draws quickly, it then implements [`App`] and calls [`run`]; if slowly,
//! [`Progressive`] and [`refine`].

mod app;
mod flags;
mod interrupt;
mod orbit;
mod progressive;
mod values;
mod window;

use std::process::ExitCode;

pub use minifb::{Key, MouseButton};

pub use self::{
    app::{App, interact, run},
    flags::{Flags, RasterFlags, check_output},
    orbit::Orbit,
    progressive::{Progressive, refine},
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

/// Parses the command line, runs `program`, and reports its error. Call it before starting any thread.
pub fn main<Args: clap::Parser>(program: impl FnOnce(Args) -> raster::Result<()>) -> ExitCode {
    // minifb crashes on X11 if this names an input method that is not running.
    // SAFETY: the program has only this thread so far, so nothing else is reading the environment.
    #[allow(unsafe_code)]
    unsafe {
        std::env::set_var("XMODIFIERS", "@im=none");
    }
    match program(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            remark!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
