//! A ray's meeting with a material: what integrators shade.

use raster_scene::{
    Rgb,
    brdf::{Basis, fresnel},
    math::*,
};

use crate::{Bsdf, Material, Ray, Surface};

/// The first thing on a ray, ready to be lit. Its directions are unit vectors in world space.
#[derive(Clone, Copy, Debug)]
pub struct Interaction {
    /// The geometry.
    pub surface: Surface,
    /// How far along the ray it is.
    pub t: f32,
    /// How it scatters light.
    pub bsdf: Bsdf,
    /// The radiance that it gives off back along the ray.
    pub emitted: Rgb,
    /// The shading frame, whose normal is on the side that the ray came from.
    pub basis: Basis,
    /// The way back along the ray, in that frame.
    pub wo: Vec3,
    /// Whether the ray came to the front, or from outside.
    pub front: bool,
    /// Which of the scene's objects it is.
    pub(crate) object: usize,
}

/// One way for a path to go on.
#[derive(Clone, Copy, Debug)]
pub struct Scatter {
    /// The next ray, with a unit direction.
    pub ray: Ray,
    /// What multiplies the light on that ray: BSDF × cosine / probability.
    pub weight: Rgb,
    /// The probability per unit of solid angle; `None` at a smooth surface.
    pub density: Option<f32>,
    /// The index of refraction that the ray enters over the one it leaves; 1 for a reflection.
    /// Radiance, unlike a photon's power, must also be divided by its square.
    pub eta: f32,
}

impl Interaction {
    #[inline(always)]
    pub(crate) fn new(ray: &Ray, t: f32, surface: Surface, object: usize, material: &Material) -> Self {
        let back = -ray.direction;
        let (bsdf, normal) = material.at(&surface);
        let facing = surface.normal.dot(&back);
        let mut normal = normal * 1f32.copysign(facing * normal.dot(&surface.normal));
        // Near an outline a smoothed normal can face away from the eye, and would shade black.
        if normal.dot(&back) <= 0.0 {
            normal = unit(normal + back * (0.01 - normal.dot(&back)));
        }
        let basis = match bsdf {
            Bsdf::Ward(_) => Basis::with_tangent(normal, surface.tangent.xyz()),
            _ => Basis::new(normal),
        };
        let emitted = material.emitted(&surface, back);
        Self { surface, t, bsdf, emitted, basis, wo: basis.to_local(back), front: facing > 0.0, object }
    }

    /// BRDF × cosine for light from `to_light`, and the density with which
    /// [`scatter`](Self::scatter) picks that direction. Both are zero at a smooth surface.
    #[inline(always)]
    pub fn respond(&self, to_light: Vec3) -> (Rgb, f32) {
        // A tilted shading normal must not let light through the true surface.
        if !self.is_on_near_side(to_light) {
            return (Rgb::BLACK, 0.0);
        }
        self.bsdf.respond(self.wo, self.basis.to_local(to_light))
    }

    /// Turns `u`, uniform in the unit square, into the path's next step. `None` ends the path.
    #[inline(always)]
    pub fn scatter(&self, u: Vec2) -> Option<Scatter> {
        if self.bsdf.is_smooth() {
            let (share, [reflected, refracted]) = self.smooth_rays();
            return if u.x < share { reflected } else { refracted };
        }
        let wi = self.bsdf.sample(self.wo, u)?;
        let ((reflected, density), direction) = (self.bsdf.respond(self.wo, wi), self.basis.to_world(wi));
        (density > 0.0 && self.is_on_near_side(direction)).then(|| Scatter {
            ray: self.surface.ray(direction),
            weight: reflected * (1.0 / density),
            density: Some(density),
            eta: 1.0,
        })
    }

    /// At a smooth surface: the share of light that is reflected rather than refracted, and those two
    /// rays, whose weights leave that share out.
    pub fn smooth_rays(&self) -> (f32, [Option<Scatter>; 2]) {
        let step = |wi: Vec3, weight, eta| Scatter {
            ray: self.surface.ray(unit(self.basis.to_world(wi))),
            weight,
            density: None,
            eta,
        };
        let mirrored = reflect(self.wo, Vec3::z());
        match self.bsdf {
            Bsdf::Mirror(tint) => (
                1.0,
                [
                    Some(step(mirrored, tint, 1.0)).filter(|step| self.is_on_near_side(step.ray.direction)),
                    None,
                ],
            ),
            Bsdf::Glass { ior, tint } => {
                let eta = if self.front { ior } else { 1.0 / ior };
                let refracted = fresnel::refract(self.wo, Vec3::z(), eta).map(|wi| step(wi, tint, eta));
                (fresnel::dielectric(self.wo.z, eta), [Some(step(mirrored, Rgb::WHITE, 1.0)), refracted])
            }
            _ => (1.0, [None, None]),
        }
    }

    #[inline(always)]
    fn is_on_near_side(&self, direction: Vec3) -> bool {
        (self.surface.normal.dot(&direction) > 0.0) == self.front
    }
}
