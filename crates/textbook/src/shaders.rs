//! Assignment 3: the five fragment shaders, and texture filtering.
//!
//! A shader colours one point of a surface, given in view space with a unit normal. The numbers are the
//! hand-out's, and so are a few quirks, each noted where it is, so that the pictures are the familiar ones.

use raster_scene::{Image, Rgb, Vertex, math::*};

/// A light that shines evenly from one point.
#[derive(Clone, Copy, Debug)]
pub struct PointLight {
    /// Where it is.
    pub position: Vec3,
    /// `I`: how much light arrives at a distance of 1.
    pub intensity: Rgb,
}

/// The two lights, in view space.
pub const LIGHTS: [PointLight; 2] = [
    PointLight { position: vec3(20.0, 20.0, 20.0), intensity: Rgb::gray(500.0) },
    PointLight { position: vec3(-20.0, 20.0, 0.0), intensity: Rgb::gray(500.0) },
];
/// Where the hand-out's shaders take the eye to be. In view space it is really at the origin.
pub const EYE: Vec3 = vec3(0.0, 0.0, 10.0);
/// `Iₐ`, the intensity of the ambient light.
pub const AMBIENT: Rgb = Rgb::gray(10.0);
/// `kₐ`, the share of ambient light that is reflected.
pub const KA: f32 = 0.005;
/// `kₛ`, the strength of the highlight.
pub const KS: f32 = 0.7937;
/// `p`, the exponent of the highlight. Higher is smaller and sharper.
pub const SHININESS: f32 = 150.0;
/// `kₕ`, how strongly a slope in the height map leans the normal.
pub const KH: f32 = 0.2;
/// `kₙ`, how far one unit of height is in space.
pub const KN: f32 = 0.1;
/// The `kd` of the cow when it has no texture.
pub const BROWN: Rgb = Rgb::new(148.0 / 255.0, 121.0 / 255.0, 92.0 / 255.0);

/// Shows the normal as a colour, by taking each component from −1..1 to 0..1.
pub fn normal_shader(point: &Vertex) -> Rgb {
    (Rgb::from(point.normal) + 1.0) / 2.0
}

/// The **Blinn-Phong** reflection model, for a surface whose diffuse colour is `kd`.
///
/// ```text
/// L = kₐ Iₐ  +  kd (I / r²) max(0, n·l)  +  kₛ (I / r²) max(0, n·h)ᵖ
///     ambient   diffuse                     specular
/// ```
/// - A light's power spreads over a sphere, so `I / r²` of it arrives at the distance `r`.
/// - Diffuse: a tilted surface catches less of it, by the cosine `n·l` (Lambert's law), and scatters that evenly.
/// - Specular: a mirror would send `l` to the eye, along `v`, if its normal were the half vector `h` between
///   them. The nearer `n` is to `h`, the brighter the highlight.
/// - Ambient: a constant stands in for light that has bounced. The hand-out adds it for each light; once is usual.
pub fn phong_shader(point: &Vertex, kd: Rgb) -> Rgb {
    let n = point.normal;
    let v = (EYE - point.position).normalize();
    let mut color = Rgb::BLACK;
    for light in LIGHTS {
        let r = (light.position - point.position).norm();
        let l = (light.position - point.position) / r;
        let h = (l + v).normalize();

        let ambient = KA * AMBIENT;
        let diffuse = kd * light.intensity / (r * r) * n.dot(&l).max(0.0);
        let specular = KS * light.intensity / (r * r) * n.dot(&h).max(0.0).powf(SHININESS);
        color += ambient + diffuse + specular;
    }
    color
}

/// Blinn-Phong, with `kd` read from a texture.
pub fn texture_shader(point: &Vertex, texture: &Image<Rgb>, filter: Filter) -> Rgb {
    phong_shader(point, filter(texture, point.uv))
}

/// Bump mapping: the normal that the surface would have if it were raised by a height map. As a colour, it is
/// the hand-out's bump shader.
///
/// Where the height rises by `dU` along the tangent `t` and by `dV` along the bitangent `b`, the raised surface
/// runs along `(1, 0, dU)` and `(0, 1, dV)` in tangent space. Their cross product, `(−dU, −dV, 1)`, is its normal,
/// and the TBN matrix, whose columns are `t`, `b` and `n`, takes that to view space.
///
/// A true tangent points the way that u grows. The hand-out makes one up from `n` alone, and it is not even
/// perpendicular to `n`.
pub fn bump_normal(point: &Vertex, map: &Image<Rgb>, filter: Filter) -> Vec3 {
    let n = point.normal;
    let s = n.x.hypot(n.z).max(f32::MIN_POSITIVE);
    let t = vec3(n.x * n.y / s, s, n.z * n.y / s);
    let b = n.cross(&t);
    let tbn = Mat3::from_columns(&[t, b, n]);

    let h = |du, dv| height(filter(map, point.uv + vec2(du, dv)));
    let du = KH * KN * (h(1.0 / map.width() as f32, 0.0) - h(0.0, 0.0));
    let dv = KH * KN * (h(0.0, 1.0 / map.height() as f32) - h(0.0, 0.0));
    (tbn * vec3(-du, -dv, 1.0)).normalize()
}

/// Blinn-Phong at the raised point, with the bumped normal. True displacement moves the mesh's vertices; this
/// moves only the point that is lit, so the outline stays as it was.
pub fn displacement_shader(point: &Vertex, kd: Rgb, map: &Image<Rgb>, filter: Filter) -> Rgb {
    let position = point.position + KN * height(filter(map, point.uv)) * point.normal;
    phong_shader(&Vertex { position, normal: bump_normal(point, map, filter), uv: point.uv }, kd)
}

/// The height that the hand-out reads from a texel: the length of its RGB, counted in bytes.
pub fn height(texel: Rgb) -> f32 {
    255.0 * Vec3::from(texel).norm()
}

/// A way to read a texture at a uv. (0, 0) is its bottom left corner and (1, 1) its top right.
pub type Filter = fn(&Image<Rgb>, Vec2) -> Rgb;

/// The texel under `uv`. Magnified, texels show as squares.
pub fn nearest(texture: &Image<Rgb>, uv: Vec2) -> Rgb {
    let p = in_texels(texture, uv);
    texel(texture, p.x.floor(), p.y.floor())
}

/// Bilinear filtering: a blend of the four texels whose centres surround `uv`.
///
/// Texel (x, y) has its centre at (x + ½, y + ½). Less that half, the whole part of a position names the top left
/// texel of the four, and the fractions `s` and `t` say how far it is on the way to the others.
pub fn bilinear(texture: &Image<Rgb>, uv: Vec2) -> Rgb {
    let p = in_texels(texture, uv) - vec2(0.5, 0.5);
    let (x, y) = (p.x.floor(), p.y.floor());
    let (s, t) = (p.x - x, p.y - y);
    let top = texel(texture, x, y).lerp(texel(texture, x + 1.0, y), s);
    let bottom = texel(texture, x, y + 1.0).lerp(texel(texture, x + 1.0, y + 1.0), s);
    top.lerp(bottom, t)
}

/// v runs upwards, but an image's rows run down.
fn in_texels(texture: &Image<Rgb>, uv: Vec2) -> Vec2 {
    vec2(uv.x * texture.width() as f32, (1.0 - uv.y) * texture.height() as f32)
}

/// Past its edges, the texture repeats.
fn texel(texture: &Image<Rgb>, x: f32, y: f32) -> Rgb {
    let wrap = |i: f32, size: usize| i.rem_euclid(size as f32) as usize;
    texture[(wrap(x, texture.width()), wrap(y, texture.height()))]
}
