//! Assignment 7, path tracing. The lesson is `docs/assignments/7-path-tracing.md`.
//!
//! - Marks: `cargo run --example check -- task7`
//! - Your picture: `cargo run --example task7 -- --mine --size 256x256`
//!
//! `World`, `Point`, `LampPoint`, `Random` and `SURVIVAL` are in `../../framework/src/given.rs`.

use raster::{Rgb, math::*};

use crate::given::world::*;

/// One random estimate of the light that reaches the eye at `origin` from the unit `direction`.
/// The mean of many must be the true radiance.
///
/// A ray that hits nothing is black. Otherwise the light from its point `p` is the sum of:
/// 1. `p.emission`. Count it for the eye's ray only, since step 2 already finds the lamp for the others.
/// 2. Direct light from `q = world.sample_lamp(random)`, if `world.is_visible(p.position, q.position)`:
///    `q.emission · f · cos θ · cos θ' / r² / q.pdf`. Here `f = p.brdf(to the lamp)`, θ is the angle at `p`,
///    θ' that at the lamp, which shines from its front only, and `r` the distance.
/// 3. Indirect light, with probability `SURVIVAL`. For `(next, pdf) = p.sample_direction(random)`, it is
///    `(steps 2 and 3 for the ray along next) · f · cos θ / pdf / SURVIVAL`.
///
/// Any other unbiased estimate is right too, if it is not much noisier.
pub fn radiance(world: &World, origin: Vec3, direction: Vec3, random: &mut Random) -> Rgb {
    todo!("radiance")
}

/// Bonus: `pixel(x, y)` for each pixel, row by row from the top, worked out on more than one thread.
/// `std::thread::scope` will do, and so will the `rayon` crate.
pub fn render_in_parallel(
    width: usize,
    height: usize,
    pixel: &(dyn Fn(usize, usize) -> Rgb + Sync),
) -> Vec<Rgb> {
    todo!("render_in_parallel")
}

/// Bonus: the BRDF of rough metal, `D · G · F / (4 · n·l · n·v)`, or black if `l` or `v` is below the surface.
///
/// `n` is the normal, `l` points to the light and `v` to the eye. All have length 1, as has `h`, half way
/// between `l` and `v`.
/// ```text
/// D = α² / (π · ((n·h)² · (α² − 1) + 1)²)          F = f0 + (1 − f0) · (1 − v·h)⁵
/// G = G₁(n·l) · G₁(n·v)                            G₁(c) = 2c / (c + √(α² + (1 − α²) · c²))
/// ```
/// The height-correlated Smith term, Schlick's fit with `k = α / 2` and V-cavities are right for `G` too.
///
/// Your picture: `cargo run --example task7 -- --mine --size 256x256 --scene spheres`
pub fn microfacet(n: Vec3, l: Vec3, v: Vec3, alpha: f32, f0: Rgb) -> Rgb {
    todo!("microfacet")
}
