//! Assignment 1, model, view and projection: `cargo run --example task1`
//!
//! The matrices are derived in `crates/textbook/src/transform.rs`.

use std::path::PathBuf;

use course::{Stage, viewer};
use homework::pictures::{self, TRIANGLES};
use raster::prelude::*;

/// Draws a triangle's edges. In the window, A and D turn it, dragging orbits, the wheel zooms and Esc quits.
#[derive(clap::Parser)]
struct Args {
    /// How far to turn the triangle, counter-clockwise
    #[arg(long, value_name = "DEG", default_value = "0", value_parser = viewer::finite, allow_hyphen_values = true)]
    angle: f32,
    /// The axis to turn it about
    #[arg(long, value_name = "X,Y,Z", default_value = "0,0,1", value_parser = viewer::vector, allow_hyphen_values = true)]
    axis: Vec3,
    /// As in the course: turn by DEG, write FILE and exit
    #[arg(short, value_name = "DEG", conflicts_with = "angle", value_parser = viewer::finite, allow_hyphen_values = true)]
    rotate: Option<f32>,
    /// The file to write [default with -r: output.png]
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: course::Flags,
}

fn main() -> std::process::ExitCode {
    course::main(|Args { angle, axis, rotate, file, mut flags }| {
        let unnamed = rotate.is_some() && flags.raster.common.output.is_none();
        flags.start(file.or(unnamed.then(|| "output.png".into())))?;

        let axis = direction(axis)?;
        let stage = Stage { angle: rotate.unwrap_or(angle), ..Stage::new("task1", 5.0) };
        if let Some(answers) = flags.task.answers() {
            return stage.show_image(&flags, |view| pictures::wireframe(&answers, view, *axis));
        }

        let triangle = Mesh::from_triangles([TRIANGLES[0].0]);
        stage.show(&flags, |view, pass| {
            let mvp = view.camera.view_to_clip() * view.camera.world_to_view() * rotation(axis, view.angle);
            let vertex = move |&corner: &Vec3| (apply(&mvp, corner), ());
            pass.draw(Geometry::wireframe(&triangle, 1.0), vertex, |_| Rgb::WHITE);
        })
    })
}
