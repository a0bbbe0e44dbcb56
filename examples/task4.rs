//! Assignment 4, Bézier curves: `cargo run --example task4 -- --antialias`
//!
//! De Casteljau's algorithm and the Bernstein form are in `crates/scene/src/curve.rs`. This file draws them.

use course::Sketch;
use raster::{
    curve::{Bezier, Curve},
    prelude::*,
};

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
        let (width, height) = flags.size();
        let arch = ARCH.map(|point| vec2(point.x * width as f32, point.y * height as f32) / 700.0);
        let points = points.map_or(arch.into(), |curve| curve.controls().to_vec());

        Sketch { points, antialias }.show(&flags, |sketch, image| {
            let curve = Bezier::new(sketch.points.clone())?;
            let pen = if sketch.antialias { smooth } else { sharp };
            for &point in curve.controls() {
                stamp(image, point, Rgb::WHITE, marker);
            }
            steps(&curve).for_each(|t| stamp(image, curve.bernstein(t), Rgb::new(1.0, 0.0, 0.0), pen));
            if flags.mine.wanted {
                course::mine::task4(sketch, image);
            } else {
                steps(&curve).for_each(|t| stamp(image, curve.point(t), Rgb::new(0.0, 1.0, 0.0), pen));
            }
            Ok(())
        })
    })
}

/// The hand-out's steps of 0.001, cut finer wherever the curve moves fast enough to leave a gap.
fn steps(curve: &Bezier<2>) -> impl Iterator<Item = f32> {
    let within = |step: u16| {
        let start = f32::from(step) / 1000.0;
        let pixels = (curve.point(start + 0.001) - curve.point(start)).norm();
        let parts = (2.0 * pixels).ceil().max(1.0);
        (0..parts as usize).map(move |part| start + 0.001 * part as f32 / parts)
    };
    (0..1000).flat_map(within).chain([1.0])
}

/// Lights only the pixel that holds the point.
fn sharp(point: Vec2, center: Vec2) -> f32 {
    f32::from(point.map(f32::floor) == center.map(f32::floor))
}

/// Fades with the distance to the pixel's centre, which hides the staircase.
fn smooth(point: Vec2, center: Vec2) -> f32 {
    (1.25 - (center - point).norm()).clamp(0.0, 1.0)
}

/// A ring of radius 3, drawn 3 wide.
fn marker(point: Vec2, center: Vec2) -> f32 {
    f32::from(((center - point).norm() - 3.0).abs() <= 1.5)
}

/// Paints the pixels round `point` as strongly as `pen` says. Each keeps the brightest that it is given,
/// so that slow parts of the curve, where the points crowd, are no brighter than fast ones.
fn stamp(image: &mut Image<Rgb>, point: Vec2, color: Rgb, pen: fn(Vec2, Vec2) -> f32) {
    let around = |middle: f32, side: usize| (middle - 5.0) as usize..side.min((middle + 6.0) as usize);
    for y in around(point.y, image.height()) {
        for x in around(point.x, image.width()) {
            let paint = color * pen(point, vec2(x as f32 + 0.5, y as f32 + 0.5));
            image[(x, y)] = Vec3::from(image[(x, y)]).sup(&paint.into()).into();
        }
    }
}
