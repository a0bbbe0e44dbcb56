//! Assignment 3's lights, material and textures, with the hand-out's numbers.

use raster::{Image, Rgb, Vertex, math::*};

/// A light that shines evenly from one point.
#[derive(Clone, Copy, Debug)]
pub struct PointLight {
    /// Where it is, in view space.
    pub position: Vec3,
    /// How much light arrives at a distance of 1.
    pub intensity: Rgb,
}

/// The two lights.
pub const LIGHTS: [PointLight; 2] = [
    PointLight { position: vec3(20.0, 20.0, 20.0), intensity: Rgb::gray(500.0) },
    PointLight { position: vec3(-20.0, 20.0, 0.0), intensity: Rgb::gray(500.0) },
];
/// Where the hand-out's shaders take the eye to be.
pub const EYE: Vec3 = vec3(0.0, 0.0, 10.0);
/// The intensity of the ambient light.
pub const AMBIENT: Rgb = Rgb::gray(10.0);
/// The share of ambient light that is reflected.
pub const KA: f32 = 0.005;
/// The strength of the highlight.
pub const KS: f32 = 0.7937;
/// The exponent of the highlight.
pub const SHININESS: f32 = 150.0;
/// How strongly a slope in the height map leans the normal.
pub const KH: f32 = 0.2;
/// How far one unit of [`height`] is in space.
pub const KN: f32 = 0.1;
/// The `kd` of the cow when it has no texture.
pub const BROWN: Rgb = Rgb::new(148.0 / 255.0, 121.0 / 255.0, 92.0 / 255.0);

/// A finished shader, as an example: it shows the normal as a colour.
pub fn normal_shader(point: &Vertex) -> Rgb {
    (Rgb::from(point.normal) + 1.0) / 2.0
}

/// The texel under `uv`, or the nearest one if that is outside. `(0, 0)` is the bottom left corner.
pub fn nearest(texture: &Image<Rgb>, uv: Vec2) -> Rgb {
    let (x, y) = (uv.x * texture.width() as f32, (1.0 - uv.y) * texture.height() as f32);
    texture.clamped(x as i32, y as i32)
}

/// The hand-out's height: the length of the texel's RGB, counted in bytes.
pub fn height(map: &Image<Rgb>, uv: Vec2) -> f32 {
    255.0 * Vec3::from(nearest(map, uv)).norm()
}
