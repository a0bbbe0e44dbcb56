//! The scene of assignment 5: a matt ball and a glass one, over a chequered floor.

use raster::prelude::*;
use textbook::{shaders::PointLight, whitted};

use super::traced::SKY;

/// The matt ball's centre and radius.
pub const MATT: (Vec3, f32) = (vec3(-1.0, 0.0, -12.0), 2.0);
/// The glass ball's.
pub const GLASS: (Vec3, f32) = (vec3(0.5, -0.5, -8.0), 1.5);
/// The matt ball's colour.
pub const BLUE: Rgb = Rgb::new(0.6, 0.7, 0.8);
/// Where the lights are.
pub const LIGHTS: [Vec3; 2] = [vec3(-20.0, 70.0, 20.0), vec3(30.0, 50.0, -12.0)];

/// The floor's two triangles.
pub fn floor() -> [[Vertex; 3]; 2] {
    let corner = |uv: Vec2| Vertex {
        position: vec3(10.0 * uv.x - 5.0, -3.0, -6.0 - 10.0 * uv.y),
        normal: Vec3::y(),
        uv,
    };
    let [a, b, c, d] = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)].map(corner);
    [[a, b, d], [b, c, d]]
}

/// The floor's colour.
pub fn chequers(uv: Vec2) -> Rgb {
    let odd = uv.map(|x| (5.0 * x).fract() > 0.5);
    if odd.x != odd.y { Rgb::new(0.937, 0.937, 0.231) } else { Rgb::new(0.815, 0.235, 0.031) }
}

/// The scene, with a floor that is hit by `ray_triangle`.
pub fn textbook_scene(ray_triangle: whitted::TriangleTest) -> whitted::Scene {
    let phong = |color| whitted::Material::Phong { color, kd: 0.8, ks: 0.2 };
    let mut objects = vec![
        (whitted::sphere(MATT.0, MATT.1), phong(|_| BLUE)),
        (whitted::sphere(GLASS.0, GLASS.1), whitted::Material::Glass { ior: 1.5 }),
    ];
    objects.extend(floor().map(|corners| (whitted::triangle(corners, ray_triangle), phong(chequers))));
    let lights = LIGHTS.map(|position| PointLight { position, intensity: Rgb::gray(0.5) }).into();
    whitted::Scene { objects, lights, background: SKY }
}
