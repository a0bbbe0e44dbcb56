//! A ray's meeting with a material: what integrators shade.

use raster_scene::{
    Rgb,
    brdf::{Basis, Brdf, Lambert, Layered, Layers, Transmitted, fresnel, warp},
    fast,
    math::*,
};

use crate::{Bsdf, Ray, RayCone, Surface};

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
    /// The normal to shade with, after any normal map, on the side that the ray came from.
    pub shading_normal: Vec3,
    /// The way back along the ray.
    pub to_viewer: Vec3,
    /// Whether the ray came to the front, or from outside.
    pub front: bool,
    /// The share of the environment's light that its occlusion map lets reach it.
    pub occlusion: f32,
    /// Which of the scene's objects it is.
    pub(crate) object: usize,
    /// Whether the ray had only just left this surface, sent below it by a shading normal. It bounces again, by the
    /// true normal, so that no light is lost. Delta lights do not count here: they shade as when rasterized.
    pub(crate) is_second_bounce: bool,
    /// How wide the ray is here.
    pub(crate) cone: RayCone,
}

/// One way for a path to go on.
#[derive(Clone, Copy, Debug)]
pub struct Scatter {
    /// The next ray, with a unit direction.
    pub ray: Ray,
    /// What multiplies the light on that ray: BSDF × cosine / pdf.
    pub weight: Rgb,
    /// The pdf, per unit of solid angle; infinite at a specular surface and through glass, where no light
    /// sample could have gone the same way.
    pub pdf: f32,
    /// The index of refraction that the ray enters over the one it leaves; 1 for a reflection.
    /// Radiance, unlike a photon's power, must also be divided by its square.
    pub eta: f32,
}

impl Interaction {
    #[inline(always)]
    pub(crate) fn new(
        ray: &Ray,
        t: f32,
        surface: Surface,
        object: usize,
        (bsdf, normal): (Bsdf, Vec3),
        emitted: Rgb,
    ) -> Self {
        let back = -ray.direction;
        let facing = surface.normal.dot(&back);
        let mut normal = normal * 1f32.copysign(facing * normal.dot(&surface.normal));
        let faces_away = normal.dot(&back) <= 0.0;
        let is_second_bounce = faces_away && t * facing.abs() <= 2.0 * (surface.margin + surface.bulge.abs());
        if is_second_bounce {
            normal = surface.normal * facing.signum();
        } else if faces_away {
            // Near an outline a shading normal can face away from the eye, and would shade black.
            normal = unit(normal + back * (0.01 - normal.dot(&back)));
        }
        Self {
            surface,
            t,
            bsdf,
            emitted,
            shading_normal: normal,
            to_viewer: back,
            front: facing > 0.0,
            occlusion: 1.0,
            object,
            is_second_bounce,
            cone: RayCone::default(),
        }
    }

    /// The true normal, on the side that the ray came from.
    #[inline(always)]
    pub fn facing_normal(&self) -> Vec3 {
        self.surface.normal * (2.0 * f32::from(self.front) - 1.0)
    }

    /// The point just clear of the surface on that side, where reflected and shadow rays start.
    #[inline(always)]
    pub fn origin(&self) -> Vec3 {
        self.surface.position + self.facing_normal() * self.surface.margin
    }

    /// How far the curved surface that a mesh stands for lies above it, on that side.
    #[inline(always)]
    pub(crate) fn bulge(&self) -> f32 {
        fast::max(if self.front { self.surface.bulge } else { -self.surface.bulge }, 0.0)
    }

    /// The ray that is reflected along `direction`.
    #[inline(always)]
    fn reflected_ray(&self, direction: Vec3) -> Ray {
        Ray::new(self.origin() + terminator_offset(self.facing_normal(), self.bulge(), direction), direction)
    }

    /// The coordinates in which the BRDF is evaluated.
    #[inline(always)]
    pub fn basis(&self) -> Basis {
        match self.bsdf {
            Bsdf::Ward(_) => Basis::with_tangent(self.shading_normal, self.surface.tangent.xyz()),
            _ => Basis::new(self.shading_normal),
        }
    }

    /// BRDF × cosine for light from `to_light`: the radiance seen per unit of that light's irradiance.
    pub fn reflected(&self, to_light: Vec3) -> Rgb {
        // A tilted shading normal must not let light through the true surface.
        if !self.is_on_near_side(to_light) && self.bulge() == 0.0 {
            return Rgb::BLACK;
        }
        let basis = self.basis();
        self.bsdf.reflected(basis.to_local(self.to_viewer), basis.to_local(to_light))
    }

    /// The pdf, per unit of solid angle, with which [`scatter`](Self::scatter) goes along `to_light`.
    pub fn pdf(&self, to_light: Vec3) -> f32 {
        let basis = self.basis();
        self.bsdf.pdf(basis.to_local(self.to_viewer), basis.to_local(to_light))
    }

    /// The cosine of `direction` to the shading normal over that to the true one. It is kept within bounds,
    /// since at outlines it would make fireflies.
    #[inline]
    pub(crate) fn cosine_ratio(&self, direction: Vec3) -> f32 {
        let [shading, real] =
            [self.shading_normal, self.surface.normal].map(|n| n.dot(&direction).abs() + 1e-6);
        fast::clamp(shading / real, 0.25, 4.0)
    }

    /// Turns `u`, uniform in the unit square, into the path's next step. `None` ends the path.
    pub fn scatter(&self, u: Vec2) -> Option<Scatter> {
        if self.bsdf.is_specular() {
            let (share, [reflected, refracted]) = self.specular_rays();
            return if u.x < share { reflected } else { refracted };
        }
        let basis = self.basis();
        let wo = basis.to_local(self.to_viewer);
        let (mut u, mut reflects) = (u, 1.0);
        if let Bsdf::Layered(layered) = &self.bsdf {
            let probability = layered.transmit_probability(wo);
            let transmits;
            ((transmits, u.x), reflects) = (warp::choose(u.x, probability), 1.0 - probability);
            if transmits {
                return layered.transmit(wo, u).map(|transmitted| self.through(transmitted, probability));
            }
        }
        let wi = self.bsdf.sample(wo, u)?;
        let (pdf, direction) = (self.bsdf.pdf(wo, wi), basis.to_world(wi));
        (pdf > 0.0).then(|| Scatter {
            ray: self.reflected_ray(direction),
            weight: self.bsdf.reflected(wo, wi) * (1.0 / (pdf * reflects)),
            pdf,
            eta: 1.0,
        })
    }

    /// The step along light that is `transmitted`, which was chosen with this `probability`.
    fn through(&self, Transmitted { wi, weight, eta }: Transmitted, probability: f32) -> Scatter {
        let ray = self.surface.ray(unit(self.basis().to_world(wi)));
        Scatter { ray, weight: weight / probability, pdf: f32::INFINITY, eta }
    }

    /// Whether light along `direction` has come through a model file's glass.
    #[inline]
    pub(crate) fn is_transmitted(&self, direction: Vec3) -> bool {
        matches!(&self.bsdf, Bsdf::Layered(layered)
            if layered.transmits() && (layered.is_inside() || !self.is_on_near_side(direction)))
    }

    /// A model file's mirror or glass as Whitted sees it: a diffuse part, a mirrored ray and a refracted one.
    pub(crate) fn as_smooth(&self) -> Option<(Bsdf, [Option<Scatter>; 2])> {
        let layered = match self.bsdf {
            Bsdf::Pbr(base) if base.is_smooth() => Layered::new(base, Layers::default()),
            Bsdf::Layered(layered) if layered.is_smooth() || layered.transmits() => layered,
            _ => return None,
        };
        let wo = self.basis().to_local(self.to_viewer);
        let ((weight, refracted), albedos) = (layered.smooth_rays(wo), layered.albedos(wo));
        let ray = self.reflected_ray(unit(reflect(self.to_viewer, self.shading_normal)));
        Some((
            Bsdf::Lambert(Lambert::new(albedos.diffuse + albedos.sheen + albedos.multiple)),
            [
                Some(Scatter { ray, weight, pdf: f32::INFINITY, eta: 1.0 }),
                refracted.map(|it| self.through(it, 1.0)),
            ],
        ))
    }

    /// At a specular surface: the share of light that is reflected rather than refracted, and those two
    /// rays, whose weights leave that share out.
    #[inline(always)]
    pub fn specular_rays(&self) -> (f32, [Option<Scatter>; 2]) {
        let step = |ray, weight, eta| Scatter { ray, weight, pdf: f32::INFINITY, eta };
        let (wo, normal) = (self.to_viewer, self.shading_normal);
        let mirrored = unit(reflect(wo, normal));
        match self.bsdf {
            Bsdf::Mirror(tint) => (1.0, [Some(step(self.reflected_ray(mirrored), tint, 1.0)), None]),
            Bsdf::Glass { ior, tint } => {
                let eta = if self.front { ior } else { 1.0 / ior };
                let reflected = step(self.surface.ray(mirrored), Rgb::WHITE, 1.0);
                let refracted = fresnel::refract(wo, normal, eta).map(|wi| self.surface.ray(unit(wi)));
                let refracted = refracted.map(|ray| step(ray, tint, eta));
                (fresnel::dielectric(wo.dot(&normal), eta), [Some(reflected), refracted])
            }
            _ => (1.0, [None, None]),
        }
    }

    /// The cone of a `step` from here. A curved mirror or glass widens or narrows it as a lens does, by the
    /// paraxial formulas. After a rough surface it is a bare line, since the scatter of the paths is far wider.
    #[inline]
    pub fn cone_of(&self, step: &Scatter) -> RayCone {
        let RayCone { width, spread } = self.cone;
        // How far the normal turns from one side of the ray to the other.
        let turn = width * if self.front { self.surface.curvature } else { -self.surface.curvature };
        if !self.bsdf.is_specular() {
            RayCone::default()
        } else if matches!(self.bsdf, Bsdf::Mirror(_)) || self.is_on_near_side(step.ray.direction) {
            RayCone { width, spread: spread + 2.0 * turn }
        } else {
            RayCone { width, spread: (spread + turn) / step.eta - turn }
        }
    }

    /// Whether `direction` is above the true surface.
    #[inline(always)]
    pub(crate) fn is_on_near_side(&self, direction: Vec3) -> bool {
        (self.surface.normal.dot(&direction) > 0.0) == self.front
    }
}

/// What to add to the origin of a ray that leaves a triangle along `direction`.
///
/// On a coarse mesh, a direction above the shading normal's horizon may be below the triangle, which would give
/// shadows a stepped edge: the shadow terminator problem. Such a ray starts on the curved surface, `bulge` above.
#[inline(always)]
pub(crate) fn terminator_offset(normal: Vec3, bulge: f32, direction: Vec3) -> Vec3 {
    normal * if normal.dot(&direction) > 0.0 { 0.0 } else { bulge }
}
