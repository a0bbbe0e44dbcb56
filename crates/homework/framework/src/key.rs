//! The answer key: the textbook, under the exercises' names and signatures.

#![allow(missing_docs, reason = "the contracts are in the exercise files")]

use raster::{Image, Rgb, Vertex, math::*};
use rayon::prelude::*;
use textbook::{bezier, rasterizer::*, shaders};
pub use textbook::{
    bezier::de_casteljau,
    bvh::{bvh_intersect, ray_hits_box, sah_split},
    path_tracer::{microfacet, radiance},
    rasterizer::{barycentric, inside_triangle, interpolate},
    rope::{acceleration, explicit_euler, rope_nodes, semi_implicit_euler, spring_force, verlet},
    shaders::{bilinear, phong_shader},
    transform::{axis_rotation, model_matrix, turn_then_move},
    whitted::ray_triangle,
};

use crate::given::{screen::ScreenTriangle, shading::nearest};

/// Works out the colour of pixel `(x, y)`.
pub type PixelColor<'a> = dyn Fn(usize, usize) -> Rgb + Sync + 'a;

pub fn projection_matrix(fov_degrees: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    textbook::transform::projection_matrix(fov_degrees, aspect, near.abs(), far.abs())
}

pub fn rasterize_triangle(triangle: &ScreenTriangle, image: &mut Image<Rgb>, depths: &mut Image<f32>) {
    let mut frame = framebuffer(image, 1);
    (frame.colors[0], frame.depths[0]) = (image.clone(), depths.clone());
    frame.fill_triangle(corners(triangle), |_| triangle.color);
    (*image, *depths) = (frame.resolve(), frame.depths.remove(0));
}

pub fn supersample(triangles: &[ScreenTriangle], image: &mut Image<Rgb>) {
    *image = filled(framebuffer(image, 2), triangles);
}

/// An empty framebuffer of the image's size, with `n` by `n` samples in a pixel.
pub fn framebuffer(image: &Image<Rgb>, n: usize) -> Framebuffer {
    Framebuffer::new(image.width(), image.height(), sample_grid(n)).expect("the samples fit in memory")
}

pub fn filled(mut frame: Framebuffer, triangles: &[ScreenTriangle]) -> Image<Rgb> {
    triangles.iter().for_each(|triangle| frame.fill_triangle(corners(triangle), |_| triangle.color));
    frame.resolve()
}

pub fn corners(ScreenTriangle { corners, depths, .. }: &ScreenTriangle) -> [Corner; 3] {
    [0, 1, 2]
        .map(|i| Corner { position: corners[i].push(depths[i]).push(1.0), barycentric: Vec3::ith(i, 1.0) })
}

pub fn texture_shader(point: &Vertex, texture: &Image<Rgb>) -> Rgb {
    shaders::texture_shader(point, texture, nearest)
}

pub fn bump_shader(point: &Vertex, map: &Image<Rgb>) -> Rgb {
    shaders::bump_normal(point, map, nearest).into()
}

pub fn displacement_shader(point: &Vertex, kd: Rgb, map: &Image<Rgb>) -> Rgb {
    shaders::displacement_shader(point, kd, map, nearest)
}

pub fn draw_curve(controls: &[Vec2], ink: &mut Image<f32>) {
    bezier::draw(|t| de_casteljau(controls, t), bezier::sharp, ink);
}

pub fn draw_smooth_curve(controls: &[Vec2], ink: &mut Image<f32>) {
    bezier::draw(|t| de_casteljau(controls, t), bezier::smooth, ink);
}

pub fn camera_ray(x: usize, y: usize, width: usize, height: usize, fov_degrees: f32) -> Vec3 {
    textbook::whitted::camera_ray(center(x, y), (width, height), fov_degrees)
}

/// The centre of pixel `(x, y)`.
pub fn center(x: usize, y: usize) -> Vec2 {
    vec2(x as f32 + 0.5, y as f32 + 0.5)
}

/// The one exercise that the textbook, which has one thread, leaves out.
pub fn render_in_parallel(width: usize, height: usize, pixel: &PixelColor) -> Vec<Rgb> {
    (0..width * height).into_par_iter().map(|i| pixel(i % width, i / width)).collect()
}
