//! The numbers that describe a layered material at one point.

use crate::{
    Rgb,
    brdf::{Basis, DIELECTRIC_F0, fresnel},
    math::*,
};

/// What a [`Layered`](super::Layered) material has beyond metalness and roughness, as in glTF's extensions.
/// The default changes nothing. Strengths and roughnesses run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layers {
    /// Multiplies a non-metal's highlight, at grazing angles too.
    pub specular: f32,
    /// Widens the highlight along the `grain`: `α = α₀ + (1 − α₀) · anisotropy²`.
    pub anisotropy: f32,
    /// A direction along the surface.
    pub grain: Vec3,
    /// How much of the surface is under a thin film.
    pub iridescence: f32,
    /// The film's index of refraction.
    pub film_ior: f32,
    /// The film's thickness in nanometres.
    pub film_thickness: f32,
    /// The colour of the fibres of cloth.
    pub sheen: Rgb,
    /// How far the fibres lean.
    pub sheen_roughness: f32,
    /// How much of the surface is under a clear coat.
    pub coat: f32,
    /// The coat's roughness.
    pub coat_roughness: f32,
    /// The coat's unit normal, which the base's bumps do not disturb.
    pub coat_normal: Vec3,
    /// The share of the light that enters a non-metal which goes on through it, in place of being diffused.
    pub transmission: f32,
    /// How deep the volume behind the surface is. At zero it is a thin wall, which bends no light. Rays find the true
    /// depth, and the rasterizer guesses one from the mesh if this is infinite.
    pub thickness: f32,
    /// The volume's index of refraction.
    pub ior: f32,
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            specular: 1.0,
            anisotropy: 0.0,
            grain: Vec3::x(),
            iridescence: 0.0,
            film_ior: 1.3,
            film_thickness: 400.0,
            sheen: Rgb::BLACK,
            sheen_roughness: 0.0,
            coat: 0.0,
            coat_roughness: 0.0,
            coat_normal: Vec3::z(),
            transmission: 0.0,
            thickness: 0.0,
            ior: 1.5,
        }
    }
}

impl Layers {
    /// The share of the surface's own emission that gets out through the coat, at `cosine` to the normal.
    #[inline(always)]
    pub fn emission_through_coat(&self, cosine: f32) -> f32 {
        1.0 - self.coat * fresnel::schlick(Rgb::gray(DIELECTRIC_F0), Rgb::WHITE, cosine.abs()).g
    }

    /// With its two directions taken from a mesh's tangent space to the world.
    #[inline(always)]
    pub fn to_world(self, tbn: Basis) -> Self {
        Self { grain: tbn.to_world(self.grain), coat_normal: tbn.to_world(self.coat_normal), ..self }
    }

    /// With those taken from the world to the `basis` of shading, in which the eye is along `wo`.
    #[inline(always)]
    pub fn to_local(self, basis: Basis, wo: Vec3) -> Self {
        let normal = basis.to_local(self.coat_normal);
        let normal = normal * 1f32.copysign(normal.z);
        // Near an outline the coat may face away from the eye, and would shade black.
        let coat_normal = if normal.dot(&wo) > 0.0 { normal } else { Vec3::z() };
        Self { grain: basis.to_local(self.grain), coat_normal, ..self }
    }
}
