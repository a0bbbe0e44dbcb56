//! The pipeline against mathematics and the textbook rasterizer, through the public API.

mod coverage;
mod full_screen;
mod inspecting;
mod instancing;
mod interpolation;
mod lines;
mod merging;
mod packing;
mod passes;
mod readout;
mod robustness;
mod shading;
mod shortcuts;
mod stencil;
mod transparency;
mod wide;

use proptest::{
    strategy::Strategy,
    test_runner::{Config, RngSeed},
};
use raster::prelude::*;
use textbook::rasterizer::{Framebuffer, sample_grid};

const ALL_MODES: [Antialias; 4] = [Antialias::None, Antialias::Ssaa2x2, Antialias::Ssaa4x4, Antialias::Msaa4];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(101), failure_persistence: None, ..Config::default() }
}

/// The oracle: a textbook framebuffer with the samples of `mode`, cleared as a frame is.
fn textbook((width, height): (usize, usize), mode: Antialias) -> Framebuffer {
    let offsets = match mode {
        Antialias::None => sample_grid(1),
        Antialias::Ssaa2x2 => sample_grid(2),
        Antialias::Ssaa4x4 => sample_grid(4),
        // As OpenGL defines them, but with y down.
        Antialias::Msaa4 => {
            vec![vec2(0.375, 0.875), vec2(0.875, 0.625), vec2(0.125, 0.375), vec2(0.625, 0.125)]
        }
    };
    let mut oracle = Framebuffer::new(width, height, offsets).unwrap();
    oracle.depths.iter_mut().for_each(|depths| depths.pixels_mut().fill(1.0));
    oracle
}

/// What the textbook makes of one triangle: white where it covers a sample, and its depth there.
fn textbook_triangle(size: (usize, usize), mode: Antialias, triangle: [Vec4; 3]) -> Framebuffer {
    let mut oracle = textbook(size, mode);
    oracle.draw_triangle(triangle, |_| Rgb::WHITE);
    oracle
}

/// A sloped triangle in perspective, between the near and far planes, in and around a frame of `size`. Its corners lie
/// on the subpixel grid, so that rounding cannot snap them two ways.
fn sloped_triangle(size: (usize, usize)) -> impl Strategy<Value = [Vec4; 3]> + Clone {
    let coordinate = |side: usize| -20 * 256..(side as i32 + 20) * 256;
    let corner = (coordinate(size.0), coordinate(size.1), -0.9..0.9f32, 0.5..4f32);
    proptest::array::uniform3(corner).prop_map(move |corners| {
        corners.map(|(x, y, depth, w)| at_pixel(size, vec2(x as f32, y as f32) / 256.0, depth) * w)
    })
}

/// The clip-space position of a point given in pixels.
fn at_pixel((width, height): (usize, usize), point: Vec2, depth: f32) -> Vec4 {
    vec4(2.0 * point.x / width as f32 - 1.0, 1.0 - 2.0 * point.y / height as f32, depth, 1.0)
}

/// For each sample, how many primitives cover it. The vertices are in clip space.
fn overdraw<'a>(
    size: (usize, usize),
    mode: Antialias,
    geometry: impl Into<Geometry<'a, Vec4>>,
) -> Vec<Image<f32>> {
    let mut frame = Frame::filled(size.0, size.1, 0.0).unwrap().antialias(mode).unwrap();
    frame.pass(|pass| {
        pass.draw_blended(geometry, |&corner| (corner, ()), |_| 1.0, |new, behind| new + behind)
            .depth_test(DepthTest::Always);
    });
    (0..mode.samples()).map(|sample| frame.samples(sample)).collect()
}

/// The square that fills the frame.
fn screen() -> Mesh {
    Mesh::quad(Vec3::zeros(), Vec3::x(), Vec3::y())
}

/// A vertex shader that leaves x and y as they are.
fn at_depth(depth: f32) -> impl Fn(&Vertex) -> (Vec4, Vec2) + Copy {
    move |v| (vec4(v.position.x, v.position.y, depth, 1.0), v.uv)
}

fn camera(aspect: f32, eye: Vec3) -> Camera {
    Camera::perspective(degrees(60.0), aspect, 0.1, 50.0)
        .unwrap()
        .look_at(eye, Vec3::zeros(), Vec3::y())
        .unwrap()
}

fn distance_to_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    let t = ((point - a).dot(&(b - a)) / (b - a).norm_squared()).clamp(0.0, 1.0);
    (a.lerp(&b, t) - point).norm()
}
