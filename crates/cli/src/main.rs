//! The `raster` command. Each subcommand is a module.

mod diff;
mod trace;
mod view;

/// View models, trace scenes and compare pictures, with no GPU
#[derive(clap::Parser)]
#[command(name = "raster", version)]
enum Command {
    /// Show glTF, GLB, OBJ, PLY, STL, Draco or JSON models, in a window or a picture file
    View(Box<view::Args>),
    /// Render a text scene file by ray casting, Whitted ray tracing, path tracing or photon mapping
    Trace(Box<trace::Args>),
    /// Compare a picture with a reference
    Diff(diff::Args),
}

fn main() -> std::process::ExitCode {
    raster_viewer::main(|command| match command {
        Command::View(args) => view::run(*args),
        Command::Trace(args) => trace::run(*args),
        Command::Diff(args) => diff::run(args),
    })
}
