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
        // Normalising is slow, so v, l and h keep their lengths, and the dot products are divided by those instead.
        let v = self.eye - position;
        let (mut diffuse, mut specular) = (Rgb::BLACK, Rgb::BLACK);
        for &(light, intensity) in &self.lights {
            let l = light - position;
            let h = l * length(v) + v * length(l); // The direction of l / |l| + v / |v|.
            let one_over_r = 1.0 / length(l);
            let irradiance = intensity * (one_over_r * one_over_r);
            diffuse += irradiance * (fast::max(n.dot(&l), 0.0) * one_over_r);
            specular += irradiance * cosine_power(n, h, p);
        }
        self.ambient + kd * diffuse + ks * specular
    }
}

/// `max(0, n·h / |h|)ᵖ` for a unit `n`. It raises the cosine's square, which takes no root to find.
#[inline(always)]
fn cosine_power(n: Vec3, h: Vec3, p: u16) -> f32 {
    let squared = fast::max(n.dot(&h) * n.dot(&h).abs() / h.dot(&h), 0.0);
    fast::powi(squared, p / 2) * if p % 2 == 1 { squared.sqrt() } else { 1.0 }
}

/// Unlike nalgebra's `norm`, this is always inlined, which the shader needs in order to be vectorised.
#[inline(always)]
fn length(vector: Vec3) -> f32 {
    vector.dot(&vector).sqrt()
}

/// A surface of one diffuse colour, `kd`, under `lighting`.
pub fn blinn_phong<const N: usize>(kd: Rgb, lighting: Lighting<N>) -> impl Fn(&Fragment<Vertex>) -> Rgb {
    shader(inline!(move |f: &Fragment<Vertex>| lighting.shade(kd, f.position, f.normal)))
}
