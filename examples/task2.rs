//! Assignment 2, the depth buffer: `cargo run --example task2 -- --aa ssaa2x2`

use course::Stage;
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
        if flags.mine.wanted {
            return course::mine::task2(stage, &flags);
        }

        let (green, blue) = (Rgb::new(217.0, 238.0, 185.0) / 255.0, Rgb::new(185.0, 217.0, 238.0) / 255.0);
        // The nearer one is drawn first, so only the depth test can keep it in front.
        let triangles = Mesh::from_triangles([
            [vec3(2.0, 0.0, -2.0), vec3(0.0, 2.0, -2.0), vec3(-2.0, 0.0, -2.0)].map(|corner| (corner, green)),
            [vec3(3.5, -1.0, -5.0), vec3(2.5, 1.5, -5.0), vec3(-1.0, 0.5, -5.0)].map(|corner| (corner, blue)),
        ]);

        stage.show(&flags, |view, pass| {
            let model_to_clip = view.camera.world_to_clip() * rotation(Vec3::z_axis(), view.angle);
            pass.draw(
                &triangles,
                move |&(corner, color)| (apply(&model_to_clip, corner), color),
                |color| **color,
            );
        })
    })
}
