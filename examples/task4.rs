//! Assignment 4, Bézier curves: `cargo run --example task4 -- --antialias`
//!
//! De Casteljau's algorithm and the Bernstein form are derived in `crates/textbook/src/bezier.rs`, which also
//! has the pens.

use course::Sketch;
use raster::{
    curve::{Bezier, Curve},
    prelude::*,
};
use textbook::bezier::{bernstein, draw, sharp, smooth, stamp};

/// Draws a Bézier curve twice: in red by the Bernstein form and in green by de Casteljau's algorithm, so it is
/// yellow where they agree. In the window, click to add a point, drag to move it and right-click to remove it;
/// C clears, A switches anti-aliasing, and Esc saves and quits.
#[derive(clap::Parser)]
#[command(mut_arg("inspect", |flag| flag.hide(true)), mut_arg("show", |flag| flag.hide(true)))]
struct Args {
    /// The control points, as many as you like, in pixels from the top left corner
    #[arg(long, value_name = "\"X,Y X,Y ...\"", value_parser = Sketch::parse_points, allow_hyphen_values = true)]
    points: Option<Bezier<2>>,
    /// Shade each pixel by its centre's distance from the curve. Any --aa but none does the same
    #[arg(long)]
    antialias: bool,
    #[command(flatten)]
    flags: course::Flags,
}

const ARCH: [Vec2; 4] = [vec2(100.0, 500.0), vec2(200.0, 150.0), vec2(500.0, 150.0), vec2(600.0, 500.0)];

fn main() -> std::process::ExitCode {
    course::main(|Args { points, antialias, mut flags }| {
        flags.start(None)?;
        let (width, height) = flags.raster.common.size.unwrap_or((700, 700));
        let arch = ARCH.map(|point| vec2(point.x * width as f32, point.y * height as f32) / 700.0);
        let points = points.map_or(arch.into(), |curve| curve.controls().to_vec());

        let answers = flags.task.answers();
        Sketch { points, antialias }.show(&flags, |Sketch { points, antialias }, image| {
            let (curve, pen) = (Bezier::new(points.clone())?, if *antialias { smooth } else { sharp });
            let mut markers = image.map(|_| 0.0);
            points.iter().for_each(|&point| stamp(point, marker, &mut markers));
            let (mut red, mut green) = (markers.clone(), image.map(|_| 0.0));
            if let Some(answers) = answers {
                draw(|t| bernstein(points, t), pen, &mut red);
                (if *antialias { answers.draw_smooth_curve } else { answers.draw_curve })(points, &mut green);
            } else {
                draw(|t| curve.bernstein(t), pen, &mut red);
                draw(|t| curve.point(t), pen, &mut green);
            }
            for (pixel, &white) in markers.enumerate() {
                image[pixel] = Rgb::new(red[pixel], green[pixel].max(white), white);
            }
            Ok(())
        })
    })
}

/// A ring of radius 3, drawn 3 wide.
fn marker(point: Vec2, center: Vec2) -> f32 {
    f32::from(((center - point).norm() - 3.0).abs() <= 1.5)
}
