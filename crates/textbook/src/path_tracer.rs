//! Assignment 7: path tracing.
//!
//! The **rendering equation** says that the radiance leaving a point `p` towards `ωₒ` is what it emits, plus what
//! it reflects from every direction `ωᵢ` above it. The BRDF `f` says how much of each, and `θ` is the angle
//! between `ωᵢ` and the normal:
//! ```text
//! Lₒ(p, ωₒ) = Lₑ(p, ωₒ) + ∫ Lᵢ(p, ωᵢ) f(p, ωᵢ, ωₒ) cos θ dωᵢ
//! ```
//! `Lᵢ` is the `Lₒ` of whatever is seen along `ωᵢ`, so the equation is recursive. **Monte Carlo integration**
//! solves it: if `x` is drawn with the probability density `pdf(x)`, then `g(x) / pdf(x)` is `∫ g` on average.
//! One sample at each bounce makes a path, and a pixel is the mean of many paths.
//!
//! The tracer is the first five functions. The rest of the file is the scene that they ask about.

use std::f32::consts::{PI, TAU};

use raster_scene::{Mesh, Rgb, math::*};

use crate::{
    bvh::{self, bvh_intersect, sah_split},
    whitted::{Hit, Shape, first_hit, is_visible, mirror, refract},
};

/// The probability that a path goes on after each bounce.
pub const SURVIVAL: f32 = 0.8;

/// One random estimate of the radiance that reaches `o` from the unit direction `d`.
pub fn radiance(world: &World, o: Vec3, d: Vec3, random: &mut Random) -> Rgb {
    match world.intersect(o, d) {
        Some(p) => p.emission + reflected(world, &p, random),
        None => Rgb::BLACK,
    }
}

/// The integral, in two parts: the light that comes straight from the lamp, and that which has bounced.
fn reflected(world: &World, p: &Point, random: &mut Random) -> Rgb {
    match p.material {
        Material::Glass { ior } => specular(world, p, ior, random),
        _ => direct(world, p, random) + indirect(world, p, random),
    }
}

/// Direct light, by **next-event estimation**.
///
/// A random direction seldom finds a small lamp, which makes for noise. So pick a point `q` on the lamp instead,
/// and send it a shadow ray. That turns the integral over directions into one over the lamp's area. A patch `dA`
/// at the distance `r`, tilted by `θ'`, fills the solid angle `dω = dA cos θ' / r²`, so
/// ```text
/// direct = Lₑ f cos θ cos θ' / r² / pdf(q)
/// ```
fn direct(world: &World, p: &Point, random: &mut Random) -> Rgb {
    let q = world.sample_lamp(random);
    let r = (q.position - p.position).norm();
    let wi = (q.position - p.position) / r;
    let (cos_p, cos_q) = (p.normal.dot(&wi), q.normal.dot(&-wi));
    if cos_p <= 0.0 || cos_q <= 0.0 || !world.is_visible(p.position, q.position) {
        return Rgb::BLACK;
    }
    q.emission * p.brdf(wi) * cos_p * cos_q / (r * r) / q.pdf
}

/// Indirect light: follow one random direction, and take what the point `q` there reflects. Its emission is left
/// out, since [`direct`] has counted the lamp already.
///
/// Stopping at a fixed depth would lose light. **Russian roulette** goes on with the probability `P`, and divides
/// by it, which leaves the mean as it was: `P · (L / P) + (1 − P) · 0 = L`.
/// ```text
/// indirect = reflected(q) f cos θ / pdf(ωᵢ) / P
/// ```
fn indirect(world: &World, p: &Point, random: &mut Random) -> Rgb {
    if random.number() >= SURVIVAL {
        return Rgb::BLACK;
    }
    let (wi, pdf) = p.sample_direction(random);
    let Some(q) = world.intersect(p.position, wi) else { return Rgb::BLACK };
    reflected(world, &q, random) * p.brdf(wi) * p.normal.dot(&wi) / pdf / SURVIVAL
}

/// Glass takes light from just two directions. Follow one, as often as its share, so that the share and the
/// probability cancel. No point picked on the lamp would lie exactly that way, so here emission does count.
fn specular(world: &World, p: &Point, ior: f32, random: &mut Random) -> Rgb {
    if random.number() >= SURVIVAL {
        return Rgb::BLACK;
    }
    let wi = match refract(-p.wo, &p.hit, ior) {
        (fresnel, Some(refracted)) if random.number() >= fresnel => refracted,
        _ => mirror(-p.wo, p.normal),
    };
    radiance(world, p.hit.lifted(wi), wi, random) / SURVIVAL
}

/// The **microfacet** BRDF of rough metal, for unit vectors: the normal, to the light and to the viewer.
///
/// The surface is a landscape of tiny mirrors, and only those that face along the half vector `h` send `l` to `v`.
/// - `D` is how many do: the GGX distribution, whose width is `α`.
/// - `G` is the share of them that their neighbours neither shadow nor hide: Smith's term.
/// - `F` is how much each reflects: Schlick's fit to Fresnel's equations, from `f0` head-on to 1 at a graze.
/// ```text
/// f = D G F / (4 (n·l) (n·v))
/// ```
pub fn microfacet(n: Vec3, l: Vec3, v: Vec3, alpha: f32, f0: Rgb) -> Rgb {
    if n.dot(&l) <= 0.0 || n.dot(&v) <= 0.0 {
        return Rgb::BLACK;
    }
    let (h, a2) = ((l + v).normalize(), alpha * alpha);
    let d = a2 / (PI * (n.dot(&h).powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let g1 = |cos: f32| 2.0 * cos / (cos + (a2 + (1.0 - a2) * cos * cos).sqrt());
    let g = g1(n.dot(&l)) * g1(n.dot(&v));
    let f = f0 + (Rgb::WHITE - f0) * (1.0 - v.dot(&h)).powi(5);
    d * g * f / (4.0 * n.dot(&l) * n.dot(&v))
}

/// What a surface does with light.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Material {
    /// It scatters the share `albedo` evenly, and its front gives off `emission`. Only the [`AreaLight`] may emit.
    Diffuse { albedo: Rgb, emission: Rgb },
    /// Rough metal, with a `brdf` such as [`microfacet`].
    Metal { brdf: fn(Vec3, Vec3, Vec3, f32, Rgb) -> Rgb, alpha: f32, f0: Rgb },
    /// Smooth and clear, with this index of refraction.
    Glass { ior: f32 },
}

/// The lamp: the parallelogram `center ± u ± v`, which shines towards `u × v`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct AreaLight {
    pub center: Vec3,
    pub u: Vec3,
    pub v: Vec3,
    /// The radiance that it gives off.
    pub emission: Rgb,
    /// The share of other light that it reflects.
    pub albedo: Rgb,
}

/// Some surfaces, lit by one lamp.
pub struct World {
    /// The surfaces, the lamp's among them.
    pub objects: Vec<(Shape, Material)>,
    lamp: AreaLight,
}

/// Where a ray has hit a surface.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// The place, lifted just clear of the surface so that rays can start from it.
    pub position: Vec3,
    /// The unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// `Lₑ`, back along the ray: black, except on the lamp.
    pub emission: Rgb,
    wo: Vec3,
    material: Material,
    hit: Hit,
}

/// A random place on the lamp.
#[derive(Clone, Copy, Debug)]
pub struct LampPoint {
    /// The place.
    pub position: Vec3,
    /// The unit normal, on the side that shines.
    pub normal: Vec3,
    /// The radiance that leaves that side.
    pub emission: Rgb,
    /// The probability density of this place, per unit of area: 1 over the lamp's area.
    pub pdf: f32,
}

impl World {
    /// The `lamp`, among diffuse meshes that each have an albedo.
    pub fn new(lamp: AreaLight, meshes: &[(Mesh, Rgb)]) -> Self {
        let object = |mesh: &Mesh, albedo, emission| {
            Some((bvh::shape(mesh, sah_split, bvh_intersect)?, Material::Diffuse { albedo, emission }))
        };
        let glowing = object(&Mesh::quad(lamp.center, lamp.u, lamp.v), lamp.albedo, lamp.emission);
        let others = meshes.iter().filter_map(|(mesh, albedo)| object(mesh, *albedo, Rgb::BLACK));
        Self { objects: others.chain(glowing).collect(), lamp }
    }

    /// The first surface along the unit direction `d`.
    pub fn intersect(&self, o: Vec3, d: Vec3) -> Option<Point> {
        let (hit, &material) = first_hit(&self.objects, o, d)?;
        let normal = hit.facing(d);
        let emission = match material {
            Material::Diffuse { emission, .. } if normal == hit.normal => emission,
            _ => Rgb::BLACK,
        };
        Some(Point { position: hit.lifted(normal), normal, emission, wo: -d, material, hit })
    }

    /// Whether nothing lies between two places.
    pub fn is_visible(&self, from: Vec3, to: Vec3) -> bool {
        is_visible(&self.objects, from, to)
    }

    /// A place on the lamp, all being equally likely.
    pub fn sample_lamp(&self, random: &mut Random) -> LampPoint {
        let AreaLight { center, u, v, emission, .. } = self.lamp;
        let position = center + (2.0 * random.number() - 1.0) * u + (2.0 * random.number() - 1.0) * v;
        let area = 4.0 * u.cross(&v).norm();
        LampPoint { position, normal: u.cross(&v).normalize(), emission, pdf: 1.0 / area }
    }
}

impl Point {
    /// The BRDF, for light that comes from the unit direction `wi` and leaves back along the ray. It does not
    /// include the cosine, and is black below the surface.
    ///
    /// A diffuse BRDF is a constant. `∫ cos θ dω = π`, so `albedo / π` reflects the share `albedo`.
    pub fn brdf(&self, wi: Vec3) -> Rgb {
        match self.material {
            _ if self.normal.dot(&wi) <= 0.0 => Rgb::BLACK,
            Material::Diffuse { albedo, .. } => albedo / PI,
            Material::Metal { brdf, alpha, f0 } => brdf(self.normal, wi, self.wo, alpha, f0),
            Material::Glass { .. } => Rgb::BLACK,
        }
    }

    /// A unit direction above the surface, all being equally likely, and its pdf per unit of solid angle.
    ///
    /// Slices of a sphere that are equally thick have equal areas (Archimedes), so the height `z` is uniform, and
    /// so is the angle `φ` round the normal. A hemisphere's solid angle is 2π.
    pub fn sample_direction(&self, random: &mut Random) -> (Vec3, f32) {
        let (z, phi) = (random.number(), TAU * random.number());
        let (r, (t, b)) = ((1.0 - z * z).sqrt(), perpendiculars(self.normal));
        (r * phi.cos() * t + r * phi.sin() * b + z * self.normal, 1.0 / TAU)
    }
}

/// A stream of random numbers.
#[derive(Debug)]
pub struct Random(fastrand::Rng);

impl Random {
    /// One seed always gives the same stream.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// The next number, uniform from 0 up to but not including 1.
    pub fn number(&mut self) -> f32 {
        self.0.f32()
    }
}
