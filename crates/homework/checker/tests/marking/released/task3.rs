use raster::{Image, Rgb, Vertex, math::*};

use crate::given::shading::*;

pub fn barycentric(point: Vec2, corners: [Vec2; 3]) -> Vec3 {
    let [a, b, c] = corners;
    let (beta, gamma) = (
        (point - a).perp(&(c - a)) / (b - a).perp(&(c - a)),
        (b - a).perp(&(point - a)) / (b - a).perp(&(c - a)),
    );
    vec3(1.0 - beta - gamma, beta, gamma)
}

pub fn interpolate(weights: Vec3, w: Vec3, values: [Vec3; 3]) -> Vec3 {
    let (b, [p, q, r]) = (weights, values);
    (p * b.x / w.x + q * b.y / w.y + r * b.z / w.z) / (b.x / w.x + b.y / w.y + b.z / w.z)
}

pub fn phong_shader(point: &Vertex, kd: Rgb) -> Rgb {
    KA * AMBIENT + lit(point, kd, |r| r * r, |sum| sum.normalize())
}

pub fn texture_shader(point: &Vertex, texture: &Image<Rgb>) -> Rgb {
    phong_shader(point, nearest(texture, point.uv))
}

pub fn bump_shader(point: &Vertex, map: &Image<Rgb>) -> Rgb {
    let (n, h) = (point.normal, |du, dv| height(map, point.uv + vec2(du, dv)));
    let s = (n.x * n.x + n.z * n.z).sqrt();
    let t = vec3(n.x * n.y / s, s, n.z * n.y / s);
    let du = KH * KN * (h(1.0 / map.width() as f32, 0.0) - h(0.0, 0.0));
    let dv = KH * KN * (h(0.0, 1.0 / map.height() as f32) - h(0.0, 0.0));
    (n - du * t - dv * n.cross(&t)).normalize().into()
}

pub fn displacement_shader(point: &Vertex, kd: Rgb, map: &Image<Rgb>) -> Rgb {
    let position = point.position + KN * height(map, point.uv) * point.normal;
    phong_shader(&Vertex { position, normal: bump_shader(point, map).into(), uv: point.uv }, kd)
}

pub fn bilinear(texture: &Image<Rgb>, uv: Vec2) -> Rgb {
    let (width, height) = texture.size();
    let (x, y) = (uv.x * width as f32 - 0.5, (1.0 - uv.y) * height as f32 - 0.5);
    let texel =
        |x: f32, y: f32| texture[(x.rem_euclid(width as f32) as usize, y.rem_euclid(height as f32) as usize)];
    let row = |y| texel(x.floor(), y).lerp(texel(x.floor() + 1.0, y), x - x.floor());
    row(y.floor()).lerp(row(y.floor() + 1.0), y - y.floor())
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
