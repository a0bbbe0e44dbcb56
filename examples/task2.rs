//! Assignment 2, the depth buffer: `cargo run --example task2 -- --aa ssaa2x2`
//!
//! The inside test and the z-test are in `crates/textbook/src/rasterizer.rs`.

use course::{Colored, Stage};
use homework::pictures::{self, TRIANGLES};
use raster::prelude::*;

/// Fills two overlapping triangles. In the window, A and D turn them, dragging orbits and the wheel zooms.
#[derive(clap::Parser)]
struct Args {
    /// As in the course: write this file and exit
    file: Option<std::path::PathBuf>,
    #[command(flatten)]
    flags: course::Flags,
}

fn main() -> std::process::ExitCode {
    course::main(|Args { file, mut flags }| {
        flags.start(file)?;
        let stage = Stage::new("task2", 5.0);
        if flags.task.textbook {
            return stage.show_textbook(&flags, |view, frame| {
                let model = textbook::transform::model_matrix(view.angle.to_degrees());
                let mvp = view.projection_matrix() * view.view_matrix() * model;
                for (corners, color) in TRIANGLES {
                    frame.draw_triangle(corners.map(|corner| mvp * corner.push(1.0)), |_| color);
                }
            });
        }
        if let Some(answers) = flags.task.answers() {
            return stage.show_image(&flags, |view| pictures::two_triangles(&answers, view));
        }

        // The nearer one is drawn first, so only the z-test can keep it in front.
        let mesh =
            Mesh::from_triangles(TRIANGLES.map(|(corners, color)| corners.map(|corner| (corner, color))));
        stage.show(&flags, |view, pass| {
            let mvp = view.camera.world_to_clip() * rotation(Vec3::z_axis(), view.angle);
            pass.draw(&mesh, move |&(corner, color)| (apply(&mvp, corner), Colored { color }), |f| f.color);
        })
    })
}
