//! The `raster` command. Each subcommand is a module.

mod diff;
mod output;
mod view;

/// View models and compare pictures, with no GPU
#[derive(clap::Parser)]
#[command(name = "raster", version)]
enum Command {
    /// Show OBJ, glTF, GLB or JSON models, in a window or a picture file
    View(Box<view::Args>),
    /// Compare a picture with a reference
    Diff(diff::Args),
}

fn main() -> std::process::ExitCode {
    raster_viewer::main(|command| match command {
        Command::View(args) => view::run(*args),
        Command::Diff(args) => diff::run(args),
    })
}
