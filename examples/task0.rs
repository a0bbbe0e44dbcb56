//! Assignment 0, homogeneous coordinates: `cargo run --example task0`

use course::{Stage, viewer::say};
use raster::prelude::*;

/// Turns the point (2, 1) by 45 degrees, then moves it by (1, 2). In the window, A and D change the angle.
#[derive(clap::Parser)]
struct Args {
    #[command(flatten)]
    flags: course::Flags,
}

/// A point of the plane is (x, y, 1). The 1 is what lets a matrix move it.
const POINT: Vec3 = vec3(2.0, 1.0, 1.0);

#[rustfmt::skip]
const MOVE: Mat3 = Mat3::new(
    1.0, 0.0, 1.0,
    0.0, 1.0, 2.0,
    0.0, 0.0, 1.0,
);

#[rustfmt::skip]
fn turn(angle: Angle) -> Mat3 {
    let (sin, cos) = angle.sin_cos();
    Mat3::new(
        cos, -sin, 0.0,
        sin,  cos, 0.0,
        0.0,  0.0, 1.0,
    )
}

fn main() -> std::process::ExitCode {
    course::main(|Args { mut flags }| {
        flags.start(None)?;
        let stage = Stage { angle: 45.0, ..Stage::new("task0", 12.0) };
        if flags.mine.wanted {
            return course::mine::task0(stage, &flags);
        }

        // The matrix nearest the point acts first.
        let result = MOVE * turn(degrees(45.0)) * POINT;
        say!("(2, 1) turned by 45 degrees and moved by (1, 2) is ({:.6}, {:.6})", result.x, result.y);

        stage.show(&flags, |view, pass| {
            let (to_clip, turned) = (view.camera.world_to_clip(), turn(view.angle) * POINT);
            let place = move |point: Vec3| apply(&to_clip, vec3(point.x, point.y, 0.0));
            pass.defaults().depth_test(DepthTest::Always);

            const AXES: [Vec3; 4] =
                [vec3(-4.5, 0.0, 1.0), vec3(4.5, 0.0, 1.0), vec3(0.0, -4.5, 1.0), vec3(0.0, 4.5, 1.0)];
            pass.draw(
                Geometry::lines(&AXES, &[[0, 1], [2, 3]], 1.0),
                move |&end| (place(end), ()),
                |_| Rgb::gray(0.5),
            );

            // The point is white, turned it is yellow, and moved it is green.
            let points = [Vec3::z(), POINT, turned, MOVE * turned];
            let colors = [Rgb::gray(0.5), Rgb::WHITE, Rgb::new(1.0, 0.9, 0.2), Rgb::new(0.3, 1.0, 0.4)];
            let vertex = move |&i: &usize| (place(points[i]), colors[i]);
            for geometry in [
                Geometry::lines(&[0, 1, 2, 3], &[[0, 1], [0, 2], [2, 3]], 2.0),
                Geometry::points(&[1, 2, 3], 9.0),
            ] {
                pass.draw(geometry, vertex, |color| **color);
            }
        })
    })
}
