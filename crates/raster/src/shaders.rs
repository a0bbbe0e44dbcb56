//! The five shaders of the course's third assignment, as ordinary closures on the public API.
//!
//! Each uses [`fast`] for powers, and keeps its lights in an array of fixed length.
//! That is all it takes for a shader to run in SIMD lanes.
//!
//! ```
//! # use raster::{prelude::*, shaders::Lighting};
//! let camera = Camera::perspective(degrees(45.0), 1.0, 0.1, 50.0)?
//!     .look_at(vec3(0.0, 0.0, 4.0), Vec3::zeros(), Vec3::y())?;
//! let lighting = Lighting::new(camera.eye(), [(vec3(3.0, 3.0, 3.0), Rgb::gray(20.0))]);
//! let red = shaders::blinn_phong(Rgb::new(0.8, 0.1, 0.1), lighting);
//! Frame::new(64, 64)?.draw(&Mesh::sphere(16), camera.vertex_stage(Mat4::identity()), red);
//! # Ok::<(), raster::Error>(())
//! ```

use raster_scene::{Rgb, Vertex, fast, math::*};

use crate::{Fragment, inline, shader};

/// `N` point lights, the eye, and how a surface shines under them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lighting<const N: usize> {
    /// Where the viewer is, in the same space as the varyings.
    pub eye: Vec3,
    /// The position and intensity of each light.
    pub lights: [(Vec3, Rgb); N],
    /// Added once to every fragment, in place of light that has bounced: `kₐ Iₐ`.
    pub ambient: Rgb,
    /// The highlight's colour, `kₛ`.
    pub specular: Rgb,
    /// The highlight's exponent, `p`. Higher is smaller and sharper, up to 1,023.
    pub shininess: u16,
}

impl<const N: usize> Lighting<N> {
    /// The given eye and lights, with the course's glossy surface.
    pub const fn new(eye: Vec3, lights: [(Vec3, Rgb); N]) -> Self {
        Self { eye, lights, ambient: Rgb::gray(0.05), specular: Rgb::gray(0.7937), shininess: 150 }
    }

    /// The Blinn-Phong reflection model, for a `normal` of any length. With `n` its direction, and `h` half way between
    /// the directions `l` to a light and `v` to the eye:
    /// ```text
    /// colour = kₐ Iₐ + Σ (I / r²) · (k_d max(0, n·l) + kₛ max(0, n·h)ᵖ)
    /// ```
    #[inline(always)]
    pub fn shade(&self, diffuse: Rgb, position: Vec3, normal: Vec3) -> Rgb {
        // Square roots and divisions are slow, and what waits for them idles. So no vector is made a unit one: the dot
        // products are divided by the lengths afterwards.
        let to_eye = self.eye - position;
        let (eye_distance, normal_squared) =
            (to_eye.dot(&to_eye).sqrt(), normal.dot(&normal) + f32::MIN_POSITIVE);
        // A sum that starts at −0 loses its first addition; at +0 the compiler must keep it.
        let (mut scattered, mut mirrored) = (Rgb::gray(-0.0), Rgb::gray(-0.0));
        for &(place, intensity) in &self.lights {
            let to_light = place - position;
            let distance_squared = to_light.dot(&to_light) + 1e-30;
            let distance = distance_squared.sqrt();
            // Scaling each vector by the other's length gives the direction of l + v, and (n·h)² needs no root.
            let half = to_light * eye_distance + to_eye * distance;
            let facing = normal.dot(&half);
            let squared = facing * facing.abs() / (half.dot(&half) * normal_squared);
            let odd = if self.shininess % 2 == 1 { fast::max(squared, 0.0).sqrt() } else { 1.0 };
            let irradiance = intensity * (1.0 / distance_squared);
            mirrored += self.specular * irradiance * odd * fast::powi(squared, self.shininess / 2);
            scattered += irradiance * (fast::max(normal.dot(&to_light), 0.0) / distance);
        }
        mirrored + (diffuse * (scattered * (1.0 / normal_squared.sqrt())) + self.ambient)
    }
}

/// Shows the normal as a colour: `(n + 1) / 2`.
#[inline(always)]
pub fn normal(f: &Fragment<Vertex>) -> Rgb {
    (Rgb::from(unit(f.normal)) + 1.0) * 0.5
}

/// A surface of one colour under `lighting`.
pub fn blinn_phong<const N: usize>(diffuse: Rgb, lighting: Lighting<N>) -> impl Fn(&Fragment<Vertex>) -> Rgb {
    shader(inline!(move |f: &Fragment<Vertex>| lighting.shade(diffuse, f.position, f.normal)))
}

/// A surface whose colour is `albedo` of each fragment, such as `|f| f.sample(&texture, |v| v.uv).rgb`.
pub fn textured<const N: usize>(
    albedo: impl Fn(&Fragment<Vertex>) -> Rgb,
    lighting: Lighting<N>,
) -> impl Fn(&Fragment<Vertex>) -> Rgb {
    shader(inline!(move |f: &Fragment<Vertex>| lighting.shade(albedo(f), f.position, f.normal)))
}

/// Fine shape that a height map gives to a surface.
#[derive(Clone, Copy, Debug)]
pub struct Relief<H, T> {
    height: H,
    step: Vec2,
    tangents: T,
}

/// The relief of `height(uv)`, which is in the same units as positions, with tangents from the mesh's uv.
/// Slopes are measured over `step` in u and in v: one texel.
pub fn relief<H: Fn(Vec2) -> f32>(
    height: H,
    step: Vec2,
) -> Relief<H, impl Fn(&Fragment<Vertex>, Vec3) -> [Vec3; 2] + Copy> {
    Relief::with_tangents(
        height,
        step,
        inline!(move |f, normal| {
            let [along_u, along_v] = tangents_from_uv(f, normal);
            [along_u / step.x, along_v / step.y]
        }),
    )
}

/// The gradients of u and of v over the surface: each points the way its coordinate grows, perpendicular to
/// the unit `normal`, and its length is the growth per unit of distance. Both are zero where the mesh has no uv.
#[inline(always)]
pub fn tangents_from_uv(f: &Fragment<Vertex>, normal: Vec3) -> [Vec3; 2] {
    let (a, b, c) = (f.corner(0), f.corner(1), f.corner(2));
    let (to_b, to_c) = (b.position - a.position, c.position - a.position);
    // A gradient g must satisfy g · to_b = Δ(b), g · to_c = Δ(c) and g · normal = 0. By Cramer's rule:
    let (across_c, across_b) = (to_c.cross(&normal), normal.cross(&to_b));
    let volume = to_b.dot(&across_c);
    let scale = if volume.abs() > f32::MIN_POSITIVE { 1.0 / volume } else { 0.0 };
    let (at_b, at_c) = ((b.uv - a.uv) * scale, (c.uv - a.uv) * scale);
    [across_c * at_b.x + across_b * at_c.x, across_c * at_b.y + across_b * at_c.y]
}

impl<H: Fn(Vec2) -> f32, T: Fn(&Fragment<Vertex>, Vec3) -> [Vec3; 2]> Relief<H, T> {
    /// Like [`relief`], with tangents of your own: from a fragment and its unit normal, the vectors `t` and
    /// `b` by which a rise of 1 over the step in u, and in v, leans the normal back.
    pub fn with_tangents(height: H, step: Vec2, tangents: T) -> Self {
        Self { height, step, tangents }
    }

    /// The point raised by the height, and the unit normal there: `unit(n − ΔU t − ΔV b)`.
    #[inline(always)]
    pub fn apply(&self, f: &Fragment<Vertex>) -> (Vec3, Vec3) {
        let normal = unit(f.normal);
        let height = (self.height)(f.uv);
        let rise_u = (self.height)(f.uv + vec2(self.step.x, 0.0)) - height;
        let rise_v = (self.height)(f.uv + vec2(0.0, self.step.y)) - height;
        let [t, b] = (self.tangents)(f, normal);
        (f.position + normal * height, unit(normal - t * rise_u - b * rise_v))
    }
}

/// Bump mapping: `shade(position, normal)` with the normal leaned by `relief`.
pub fn bump<H, T>(
    relief: Relief<H, T>,
    shade: impl Fn(Vec3, Vec3) -> Rgb,
) -> impl Fn(&Fragment<Vertex>) -> Rgb
where
    H: Fn(Vec2) -> f32,
    T: Fn(&Fragment<Vertex>, Vec3) -> [Vec3; 2],
{
    shader(inline!(move |f: &Fragment<Vertex>| shade(f.position, relief.apply(f).1)))
}

/// Blinn-Phong at the point that `relief` raises, with the normal that it leans.
///
/// The outline stays where it was. To change that, move the vertices with [`Mesh::displaced`](crate::Mesh::displaced).
pub fn displacement<H, T, const N: usize>(
    relief: Relief<H, T>,
    diffuse: Rgb,
    lighting: Lighting<N>,
) -> impl Fn(&Fragment<Vertex>) -> Rgb
where
    H: Fn(Vec2) -> f32,
    T: Fn(&Fragment<Vertex>, Vec3) -> [Vec3; 2],
{
    shader(inline!(move |f: &Fragment<Vertex>| {
        let (position, normal) = relief.apply(f);
        lighting.shade(diffuse, position, normal)
    }))
}
