//! The Blinn-Phong reflection model: an ambient, a diffuse and a specular term.
//!
//! ```text
//!  light      n  h                L = kₐ Iₐ + Σ (I / r²) (k_d max(0, n·l) + kₛ max(0, n·h)ᵖ)
//!     ╲ l     │ ╱    ╱ eye
//!       ╲     │╱  ╱ v             h = (l + v) / |l + v| is the normal that would mirror the light
//!  ───────────•──────────         into the eye, so the highlight is where n is near h.
//! ```

use crate::{Fragment, Rgb, Vertex, fast, inline, math::*, shader};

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
    /// The highlight's exponent, `p`. Higher is smaller and sharper.
    pub shininess: u16,
}

impl<const N: usize> Lighting<N> {
    /// The given eye and lights, with the course's glossy surface.
    pub const fn new(eye: Vec3, lights: [(Vec3, Rgb); N]) -> Self {
        Self { eye, lights, ambient: Rgb::gray(0.05), specular: Rgb::gray(0.7937), shininess: 150 }
    }

    /// The light `L` that leaves `position` for the eye, where the diffuse colour is `kd`.
    /// The `normal` may have any length.
    #[inline(always)]
    pub fn shade(&self, kd: Rgb, position: Vec3, normal: Vec3) -> Rgb {
        let (ks, p) = (self.specular, self.shininess);
        let n = unit(normal);
        let v = unit(self.eye - position);
        let (mut diffuse, mut specular) = (Rgb::BLACK, Rgb::BLACK);
        for &(light, intensity) in &self.lights {
            // Here l and h are r times too long, which `cosine` allows for. That spares two slow normalisations.
            let l = light - position;
            let r = l.dot(&l).sqrt();
            let h = l + v * r;
            let irradiance = intensity * (1.0 / l.dot(&l)); // I / r²
            diffuse += irradiance * cosine(n, l);
            specular += irradiance * fast::powi(cosine(n, h), p);
        }
        self.ambient + kd * diffuse + ks * specular
    }
}

/// `max(0, n·w)`, for a unit `n` and the direction of `w`.
#[inline(always)]
fn cosine(n: Vec3, w: Vec3) -> f32 {
    fast::max(n.dot(&w), 0.0) / w.dot(&w).sqrt()
}

/// A surface of one diffuse colour, `kd`, under `lighting`.
pub fn blinn_phong<const N: usize>(kd: Rgb, lighting: Lighting<N>) -> impl Fn(&Fragment<Vertex>) -> Rgb {
    shader(inline!(move |f: &Fragment<Vertex>| lighting.shade(kd, f.position, f.normal)))
}
