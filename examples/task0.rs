//! Assignment 0, homogeneous coordinates: `cargo run --example task0`
//!
//! The matrix is written out in `crates/textbook/src/transform.rs`.

use course::{Figure, Stage, viewer::say};
use raster::prelude::*;

/// Turns the point (2, 1) by 45 degrees, then moves it by (1, 2). In the window, A and D change the angle.
#[derive(clap::Parser)]
struct Args {
    #[command(flatten)]
    flags: course::Flags,
}

/// A point of the plane is (x, y, 1). The 1 is what lets a matrix move it.
const POINT: Vec3 = vec3(2.0, 1.0, 1.0);
const OFFSET: Vec2 = vec2(1.0, 2.0);

/// The matrix nearest the point acts first.
fn turn_then_move(degrees: f32, offset: Vec2) -> Mat3 {
    Mat3::new_translation(&offset) * Mat3::new_rotation(degrees.to_radians())
}

fn main() -> std::process::ExitCode {
    course::main(|Args { mut flags }| {
        flags.start(None)?;
        let (stage, answers) = (Stage { angle: 45.0, ..Stage::new("task0", 12.0) }, flags.task.answers());
        let matrix = answers.map_or(turn_then_move as fn(_, _) -> _, |answers| answers.turn_then_move);
        let result = matrix(45.0, OFFSET) * POINT;
        if let Some(answers) = answers.filter(|_| flags.task.mine) {
            say!("your matrix takes (2, 1, 1) to ({:.6}, {:.6}, {})", result.x, result.y, result.z);
            return stage.show_image(&flags, |view| homework::pictures::transform(&answers, view));
        }
        say!("(2, 1) turned by 45 degrees and moved by (1, 2) is ({:.6}, {:.6})", result.x, result.y);

        let mut frame = None;
        stage.run(&flags, &mut |view, probe, canvas| {
            let at = |point: Vec3, color| (apply(&view.camera.world_to_clip(), point.xy().push(0.0)), color);
            let axis = |along: Vec3| [-4.5, 4.5].map(|end| at(along * end, Rgb::gray(0.5))).into();

            // The point is white, turned it is yellow, and moved it is green.
            let (origin, point) = (at(Vec3::z(), Rgb::gray(0.5)), at(POINT, Rgb::WHITE));
            let turned = at(matrix(view.angle.to_degrees(), Vec2::zeros()) * POINT, Rgb::new(1.0, 0.9, 0.2));
            let moved = at(matrix(view.angle.to_degrees(), OFFSET) * POINT, Rgb::new(0.3, 1.0, 0.4));
            let figures = [
                Figure::Polyline(axis(Vec3::x()), 1.0),
                Figure::Polyline(axis(Vec3::y()), 1.0),
                Figure::Polyline(vec![point, origin, turned, moved], 2.0),
                Figure::Dots(vec![point, turned, moved], 9.0),
            ];
            course::plot(&figures, &flags, flags.frame(&mut frame, view.size)?, probe, canvas)
        })
    })
}
