use raster::{Image, Rgb, Vertex, math::*};

use crate::given::shading::*;

pub fn barycentric(point: Vec2, corners: [Vec2; 3]) -> Vec3 {
    textbook::rasterizer::barycentric(point, corners)
}

pub fn interpolate(weights: Vec3, w: Vec3, values: [Vec3; 3]) -> Vec3 {
    textbook::rasterizer::interpolate(weights, w, values)
}

pub fn phong_shader(point: &Vertex, kd: Rgb) -> Rgb {
    KA * AMBIENT + lit(point, kd, |r| r * r, |sum| sum.normalize())
}

pub fn texture_shader(point: &Vertex, texture: &Image<Rgb>) -> Rgb {
    phong_shader(point, nearest(texture, point.uv))
}

pub fn bump_shader(point: &Vertex, map: &Image<Rgb>) -> Rgb {
    textbook::shaders::bump_normal(point, map, nearest).into()
}

pub fn displacement_shader(point: &Vertex, kd: Rgb, map: &Image<Rgb>) -> Rgb {
    let position = point.position + KN * height(map, point.uv) * point.normal;
    phong_shader(&Vertex { position, normal: bump_shader(point, map).into(), uv: point.uv }, kd)
}

pub fn bilinear(texture: &Image<Rgb>, uv: Vec2) -> Rgb {
    textbook::shaders::bilinear(texture, uv)
}

/// Blinn-Phong without its ambient term, with the given fall-off and half vector.
pub fn lit(point: &Vertex, kd: Rgb, falloff: fn(f32) -> f32, half: fn(Vec3) -> Vec3) -> Rgb {
    let mut color = Rgb::BLACK;
    for light in LIGHTS {
        let (l, v) = (light.position - point.position, (EYE - point.position).normalize());
        let highlight = point.normal.dot(&half(l.normalize() + v)).max(0.0).powf(SHININESS);
        color += light.intensity / falloff(l.norm())
            * (kd * point.normal.dot(&l.normalize()).max(0.0) + KS * highlight);
    }
    color
}

/// The rest of what was given.
const _: (fn(&Vertex) -> Rgb, Rgb, f32, PointLight) =
    (normal_shader, BROWN, KH, PointLight { position: EYE, intensity: AMBIENT });
