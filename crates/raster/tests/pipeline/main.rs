//! The pipeline against mathematics and naive oracles, through the public API.

mod coverage;
mod inspecting;
mod interpolation;
mod lines;
mod merging;
mod packing;
mod robustness;
mod shading;

use proptest::test_runner::{Config, RngSeed};
use raster::prelude::*;

const ALL_MODES: [Antialias; 4] = [Antialias::None, Antialias::Ssaa2x2, Antialias::Ssaa4x4, Antialias::Msaa4];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(101), failure_persistence: None, ..Config::default() }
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
