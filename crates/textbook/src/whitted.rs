//! Assignment 5: Whitted ray tracing. A ray is the points `o + t d` with `t > 0`, from an origin in a direction.
//!
//! A rasterizer asks which pixels a triangle covers. A ray tracer asks what a pixel sees, and can then ask the
//! same from the point that it found: towards a light for shadows, and onwards for mirrors and glass.

use raster_scene::{Rgb, Vertex, math::*};

use crate::shaders::PointLight;

/// The unit direction, in view space, from the eye through `p`, which is in pixels from the top left corner.
///
/// Put the picture on the plane z = −1. Its top is then at `tan(fov / 2)`, and its right side `aspect` times as
/// far out. This is the rasterizer's viewport transform and projection, run backwards.
pub fn camera_ray(p: Vec2, (width, height): (usize, usize), fov_degrees: f32) -> Vec3 {
    let (top, aspect) = ((fov_degrees / 2.0).to_radians().tan(), width as f32 / height as f32);
    let ndc = vec2(2.0 * p.x / width as f32 - 1.0, 1.0 - 2.0 * p.y / height as f32);
    vec3(ndc.x * aspect * top, ndc.y * top, -1.0).normalize()
}

/// The first `t` at which a ray meets a sphere.
///
/// Put the ray into `|p − center|² = r²`, and it is a quadratic `a t² + b t + c = 0`. From inside the sphere, the
/// smaller root is behind the origin.
pub fn ray_sphere(o: Vec3, d: Vec3, center: Vec3, r: f32) -> Option<f32> {
    let (a, b, c) = (d.dot(&d), 2.0 * (o - center).dot(&d), (o - center).norm_squared() - r * r);
    let discriminant = b * b - 4.0 * a * c;
    if discriminant < 0.0 {
        return None;
    }
    [-1.0, 1.0].map(|sign| (-b + sign * discriminant.sqrt()) / (2.0 * a)).into_iter().find(|&t| t > 0.0)
}

/// Where a ray meets a triangle, from either side, as `(t, b₁, b₂)`: the **Möller-Trumbore** algorithm.
///
/// A point of the ray must equal one of the triangle's plane, given by barycentric coordinates:
/// ```text
/// o + t d = (1 − b₁ − b₂) p₀ + b₁ p₁ + b₂ p₂     ⟺     −t d + b₁ e₁ + b₂ e₂ = s
/// ```
/// Those are three equations in three unknowns. Cramer's rule solves them by determinants, which are triple
/// products, and two cross products serve all four. A ray parallel to the plane divides by zero, and the
/// infinity or NaN fails the last test.
pub fn ray_triangle(o: Vec3, d: Vec3, [p0, p1, p2]: [Vec3; 3]) -> Option<(f32, f32, f32)> {
    let (e1, e2, s) = (p1 - p0, p2 - p0, o - p0);
    let (s1, s2) = (d.cross(&e2), s.cross(&e1));
    let [t, b1, b2] = (vec3(s2.dot(&e2), s1.dot(&s), s2.dot(&d)) / s1.dot(&e1)).into();
    (t > 0.0 && b1 >= 0.0 && b2 >= 0.0 && b1 + b2 <= 1.0).then_some((t, b1, b2))
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// How far along the ray it is.
    pub t: f32,
    /// The point `o + t d`.
    pub position: Vec3,
    /// The unit normal, on the outside.
    pub normal: Vec3,
    /// The texture coordinates.
    pub uv: Vec2,
}

impl Hit {
    /// The unit normal on the side from which a ray along `d` comes.
    pub fn facing(&self, d: Vec3) -> Vec3 {
        if self.normal.dot(&d) < 0.0 { self.normal } else { -self.normal }
    }

    /// Where a ray along `next` starts: the point, lifted off the surface to that side.
    ///
    /// Rounding leaves the point a little above or below the surface, and a ray from below would hit it again
    /// ("shadow acne"). The error grows with the numbers, so the lift does too.
    pub fn lifted(&self, next: Vec3) -> Vec3 {
        self.position + self.facing(-next) * 1e-5 * (self.position.norm() + self.t)
    }
}

/// A shape is whatever can say where the ray `(o, d)` first hits it.
pub type Shape = Box<dyn Fn(Vec3, Vec3) -> Option<Hit> + Send + Sync>;

/// A sphere of radius `r`.
pub fn sphere(center: Vec3, r: f32) -> Shape {
    Box::new(move |o, d| {
        let t = ray_sphere(o, d, center, r)?;
        let position = o + t * d;
        Some(Hit { t, position, normal: (position - center).normalize(), uv: Vec2::zeros() })
    })
}

/// A way to intersect a triangle, such as [`ray_triangle`].
pub type TriangleTest = fn(Vec3, Vec3, [Vec3; 3]) -> Option<(f32, f32, f32)>;

/// A flat triangle, whose corners run counter-clockwise from the outside.
pub fn triangle([a, b, c]: [Vertex; 3], test: TriangleTest) -> Shape {
    let normal = (b.position - a.position).cross(&(c.position - a.position)).normalize();
    Box::new(move |o, d| {
        let (t, b1, b2) = test(o, d, [a.position, b.position, c.position])?;
        Some(Hit { t, position: o + t * d, normal, uv: (1.0 - b1 - b2) * a.uv + b1 * b.uv + b2 * c.uv })
    })
}

/// The nearest hit among `objects`, and that object's material.
pub fn first_hit<M>(objects: &[(Shape, M)], o: Vec3, d: Vec3) -> Option<(Hit, &M)> {
    let hits = objects.iter().filter_map(|(shape, material)| Some((shape(o, d)?, material)));
    hits.min_by(|a, b| a.0.t.total_cmp(&b.0.t))
}

/// Whether nothing lies between two points. The shadow ray stops just short, in case `to` is on a surface.
pub fn is_visible<M>(objects: &[(Shape, M)], from: Vec3, to: Vec3) -> bool {
    first_hit(objects, from, to - from).is_none_or(|(hit, _)| hit.t > 0.9999)
}

/// The mirror image of the direction `d`: its part along the unit normal `n` is reversed.
pub fn mirror(d: Vec3, n: Vec3) -> Vec3 {
    d - 2.0 * d.dot(&n) * n
}

/// What glass does to a ray along the unit `d`: the share `F` that it reflects, and the direction of the rest.
///
/// Snell's law is `sin θₜ = η sin θᵢ`, with `η` the index of refraction on this side over that on the other.
/// So the part of `d` along the surface is scaled by `η`, and the part along `−n` makes up a length of 1. If no
/// angle has that sine, all is reflected (total internal reflection). Fresnel's equations give the reflected
/// amplitude for each of two polarisations, and ordinary light is an even mix of them.
pub fn refract(d: Vec3, hit: &Hit, ior: f32) -> (f32, Option<Vec3>) {
    let n = hit.facing(d);
    let eta = if n == hit.normal { 1.0 / ior } else { ior };
    let cos_i = -d.dot(&n);
    let sin2_t = eta * eta * (1.0 - cos_i * cos_i);
    if sin2_t >= 1.0 {
        return (1.0, None);
    }
    let cos_t = (1.0 - sin2_t).sqrt();
    let r_s = (eta * cos_i - cos_t) / (eta * cos_i + cos_t);
    let r_p = (eta * cos_t - cos_i) / (eta * cos_t + cos_i);
    ((r_s * r_s + r_p * r_p) / 2.0, Some((eta * (d + cos_i * n) - cos_t * n).normalize()))
}

/// What a surface does with light.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Material {
    /// Opaque: `kd` of the `color` at each uv, and a highlight of strength `ks`.
    Phong { color: fn(Vec2) -> Rgb, kd: f32, ks: f32 },
    /// It reflects everything.
    Mirror,
    /// It reflects and refracts, with this index of refraction.
    Glass { ior: f32 },
}

/// What there is to see.
pub struct Scene {
    /// The surfaces.
    pub objects: Vec<(Shape, Material)>,
    /// As in the hand-out, these do not fade with distance.
    pub lights: Vec<PointLight>,
    /// What a ray sees if it hits nothing.
    pub background: Rgb,
}

/// The light that comes back along a ray with the unit direction `d`, which may bounce `bounces` more times.
pub fn cast_ray(scene: &Scene, o: Vec3, d: Vec3, bounces: u32) -> Rgb {
    let Some((hit, &material)) = first_hit(&scene.objects, o, d) else { return scene.background };
    let n = hit.facing(d);
    let follow = |next| match bounces {
        0 => Rgb::BLACK,
        _ => cast_ray(scene, hit.lifted(next), next, bounces - 1),
    };
    match material {
        Material::Mirror => follow(mirror(d, n)),
        Material::Glass { ior } => {
            let (f, refracted) = refract(d, &hit, ior);
            f * follow(mirror(d, n)) + (1.0 - f) * refracted.map_or(Rgb::BLACK, follow)
        }
        // Phong's highlight is brightest where the light's mirror image runs back along the ray.
        Material::Phong { color, kd, ks } => {
            let p = hit.lifted(n);
            let mut sum = Rgb::BLACK;
            for light in &scene.lights {
                let l = (light.position - p).normalize();
                if n.dot(&l) > 0.0 && is_visible(&scene.objects, p, light.position) {
                    let highlight = mirror(-l, n).dot(&-d).max(0.0).powi(25);
                    sum += light.intensity * (kd * color(hit.uv) * n.dot(&l) + ks * highlight);
                }
            }
            sum
        }
    }
}
