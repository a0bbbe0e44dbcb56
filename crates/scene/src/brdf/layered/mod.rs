//! The metallic-roughness material with all of glTF's extensions.
//!
//! ```text
//! clear coat    a second highlight, with its own roughness and normal
//! sheen         fibres
//! highlight     microfacets, which may be anisotropic, or iridescent under a thin film
//! base          diffuse, or transmitting into a volume or through a thin wall
//! ```
//! A layer passes on what it does not reflect. It does so for the worse of the two directions, which is reciprocal and
//! never makes light.

mod layers;
mod sheen;
#[cfg(test)]
mod tests;
mod thin_film;
mod transmission;

use std::f32::consts::TAU;

pub use self::{
    layers::Layers,
    transmission::{Transmitted, beer_lambert},
};
use self::{
    sheen::Sheen,
    thin_film::ThinFilm,
    transmission::{Boundary, Walk},
};
use super::{
    AlbedoFit, Basis, Brdf, CookTorrance, DIELECTRIC_F0, Ggx, Lambert, MIN_ALPHA, Pbr, fresnel, if_above,
    interface::Interface, keep_above, microfacet::AnisotropicGgx, positive, warp,
};
use crate::{Rgb, fast, math::*};

/// A [`Pbr`] material with [`Layers`]. As a [`Brdf`] it is what the surface reflects; [`transmit`](Self::transmit)
/// gives the rest.
///
/// ```
/// # use raster_scene::{brdf::*, prelude::*};
/// let paint = Pbr::new(Rgb::new(0.6, 0.0, 0.0), 1.0, 0.5);
/// let lacquered = Layered::new(paint, Layers { coat: 1.0, ..Layers::default() });
/// assert!((lacquered.albedos(Vec3::z()).coat - 0.04).abs() < 1e-3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layered {
    base: Pbr,
    layers: Layers,
    /// The share of the surface that is glass.
    glass: f32,
    /// From inside the volume, the share of light that it leaves on the way to the viewer.
    inside: Option<Rgb>,
}

/// The share of an even light that each lobe of a [`Layered`] material sends to the viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Albedos {
    pub coat: f32,
    pub sheen: Rgb,
    /// One reflection by the facets.
    pub specular: Rgb,
    /// More than one.
    pub multiple: Rgb,
    pub diffuse: Rgb,
    /// Before any absorption in the volume.
    pub transmitted: Rgb,
}

impl Layered {
    /// `base` under `layers`, whose directions are in the basis of shading.
    #[inline(always)]
    pub fn new(base: Pbr, layers: Layers) -> Self {
        Self { base, layers, glass: layers.transmission * (1.0 - base.metallic), inside: None }
    }

    /// The same surface from inside its volume, through which the share `transmittance` reaches the viewer.
    /// Total internal reflection is then part of [`transmit`](Self::transmit), and only the opaque part has a BRDF.
    pub fn seen_from_inside(mut self, transmittance: Rgb) -> Self {
        self.base.metallic = fast::saturate(self.base.metallic / positive(1.0 - self.glass));
        (self.layers.transmission, self.inside) = (0.0, Some(transmittance));
        self
    }

    /// Whether it is [seen from inside](Self::seen_from_inside).
    pub fn is_inside(&self) -> bool {
        self.inside.is_some()
    }

    /// Whether any light crosses it.
    #[inline(always)]
    pub fn transmits(&self) -> bool {
        self.glass > 0.0
    }

    /// Whether its highlight is as sharp as a mirror's.
    pub fn is_smooth(&self) -> bool {
        self.widths().x <= MIN_ALPHA
    }

    /// The width α of the facets' distribution, along the grain and across it.
    #[inline(always)]
    pub fn widths(&self) -> Vec2 {
        let (alpha, anisotropy) = (self.base.alpha, self.layers.anisotropy);
        vec2(alpha + (1.0 - alpha) * anisotropy * anisotropy, alpha)
    }

    /// The basis whose x axis is the grain.
    #[inline(always)]
    pub fn grain(&self) -> Basis {
        Basis::with_tangent(Vec3::z(), self.layers.grain)
    }

    /// What each lobe sends along `wo`. They add up to at most 1.
    #[inline(always)]
    pub fn albedos(&self, wo: Vec3) -> Albedos {
        let (mu, interface) = (wo.z, self.interface());
        let (coat, sheen) = (self.coat_albedo(wo), self.sheen().albedo(mu));
        let under_coat = self.opaque_gain() * (1.0 - coat);
        let gain = under_coat * (1.0 - sheen.max_channel());
        let mut specular = interface.single_albedo(mu);
        if self.layers.iridescence > 0.0 {
            let reflectance = self.film(self.f0(), self.facet_cosine(mu)).reflectance();
            specular =
                specular.lerp(reflectance * (1.0 - Ggx::loss(self.alpha(), mu)), self.layers.iridescence);
        }
        let entering = self.under_film(self.dielectric().transmittance(mu), self.through_film(mu));
        // Diffuse light comes from all round, mostly more slanting than `wo`. Gauss's rule takes the mean in three steps.
        let cover = self.cover(wo, 0.2123) * 0.1397
            + self.cover(wo, 0.5905) * 0.4585
            + self.cover(wo, 0.9114) * 0.4018;
        Albedos {
            coat: coat * self.opaque_gain().max_channel(),
            sheen: under_coat * sheen,
            specular: gain * specular,
            multiple: gain * interface.multiple_albedo(self.evened(mu)) * self.opaque_share(),
            diffuse: self.opaque_gain() * self.diffuse() * (cover * entering),
            transmitted: gain * self.base.color * (self.glass * entering),
        }
    }

    /// How often a path should [`transmit`](Self::transmit), in place of sampling the BRDF.
    pub fn transmit_probability(&self, wo: Vec3) -> f32 {
        if self.is_inside() || !self.transmits() {
            return self.glass;
        }
        let albedos = self.albedos(wo);
        let transmitted = albedos.transmitted.max_channel() + 0.01 * self.glass;
        transmitted / (transmitted + lobe_weights(albedos).iter().sum::<f32>())
    }

    /// Turns `u`, uniform in the unit square, into a sample of all the light that the BRDF leaves out.
    pub fn transmit(&self, wo: Vec3, u: Vec2) -> Option<Transmitted> {
        let (grain, reflectance) = (self.grain(), |cosine| self.glass_reflectance(cosine));
        let walk = self.boundary().walk(self.facets(), reflectance, grain.to_local(wo), u)?;
        Some(self.transmitted(wo, Walk { wi: grain.to_world(walk.wi), ..walk }))
    }

    /// If the surface were smooth: the weight of the mirrored ray, and the refracted ray.
    pub fn smooth_rays(&self, wo: Vec3) -> (Rgb, Option<Transmitted>) {
        let reflectance = |cosine| self.glass_reflectance(cosine);
        let (refracted, reflected) = transmission::cross(wo, Vec3::z(), self.boundary().eta(), reflectance);
        let Albedos { coat, specular, .. } = self.albedos(wo);
        let internal = self.inside.unwrap_or(Rgb::BLACK) * (self.glass * reflected);
        let through = |wi| self.transmitted(wo, Walk { wi, weight: 1.0 - reflected, crossings: 1 });
        (specular + internal + coat, refracted.map(through))
    }

    /// The base colour tints light once in all: half on the way into a volume, and half on the way out.
    fn transmitted(&self, wo: Vec3, Walk { wi, weight, crossings }: Walk) -> Transmitted {
        let (boundary, has_crossed) = (self.boundary(), wi.z < 0.0);
        let power = f32::from(crossings) * if boundary == Boundary::ThinWall { 1.0 } else { 0.5 };
        let tint = self.base.color.map(|channel| channel.powf(power));
        let (eta, is_covered) =
            (if has_crossed { boundary.eta() } else { 1.0 }, has_crossed || !self.is_inside());
        let [a, b] = [wo, wi * wi.z.signum()];
        let cover = if is_covered { self.through_coat(a, b) * self.through_sheen(a, b) } else { 1.0 };
        Transmitted {
            wi,
            weight: self.inside.unwrap_or(Rgb::WHITE) * tint * (self.glass * cover * weight),
            eta,
        }
    }

    fn boundary(&self) -> Boundary {
        match self.inside {
            Some(_) => Boundary::Leaving(self.layers.ior),
            None if self.layers.thickness > 0.0 => Boundary::Entering(self.layers.ior),
            None => Boundary::ThinWall,
        }
    }

    fn glass_reflectance(&self, cosine: f32) -> f32 {
        self.fresnel(self.dielectric_f0(), self.layers.specular, cosine).max_channel()
    }

    /// Everything beneath the coat, as it is seen through that.
    #[inline(always)]
    fn beneath_coat(&self, wo: Vec3, wi: Vec3) -> Rgb {
        let grain = self.grain();
        let single = self.fresnel(self.f0(), self.f90(), wo.dot(&unit(wo + wi)))
            * self.facets().reflection(grain.to_local(wo), grain.to_local(wi));
        let through_film = fast::min(self.through_film(wo.z), self.through_film(wi.z));
        let entering = self.under_film(self.dielectric().in_and_out(wo.z, wi.z), through_film);
        let diffuse = Lambert::new(self.diffuse()).evaluate(wo, wi) * entering;
        let multiple = self.interface().multiple(self.evened(wo.z), self.evened(wi.z)) * self.opaque_share();
        let base = single + multiple + diffuse;
        (self.sheen().evaluate(wo, wi) + base * self.through_sheen(wo, wi)) * self.through_coat(wo, wi)
    }

    #[inline(always)]
    fn opaque_gain(&self) -> Rgb {
        match self.inside {
            Some(transmittance) => transmittance * (1.0 - self.glass),
            None => Rgb::WHITE,
        }
    }

    #[inline(always)]
    fn diffuse(&self) -> Rgb {
        self.base.color * ((1.0 - self.base.metallic) * (1.0 - self.layers.transmission))
    }

    #[inline(always)]
    fn facets(&self) -> AnisotropicGgx {
        AnisotropicGgx(self.widths())
    }

    /// The width of isotropic facets that lose nearly as much light, and no more.
    #[inline(always)]
    fn alpha(&self) -> f32 {
        let widths = self.widths();
        widths.y + 0.5 * (1.0 - widths.y) * (widths.x - widths.y)
    }

    /// The cosine at which to take that loss. Along grooves, a grazing ray loses no more than one that comes head-on.
    #[inline(always)]
    fn evened(&self, mu: f32) -> f32 {
        let steeper = 1.0 - (1.0 - mu) * self.widths().y / self.widths().x;
        if Ggx::loss(self.alpha(), steeper) < Ggx::loss(self.alpha(), mu) { steeper } else { mu }
    }

    /// The share whose multiple scattering is not part of [`transmit`](Self::transmit).
    #[inline(always)]
    fn opaque_share(&self) -> f32 {
        1.0 - self.layers.transmission * (1.0 - self.base.metallic)
    }

    #[inline(always)]
    fn dielectric_f0(&self) -> Rgb {
        self.base.specular * self.layers.specular
    }

    #[inline(always)]
    fn f0(&self) -> Rgb {
        self.dielectric_f0().lerp(self.base.color, self.base.metallic)
    }

    #[inline(always)]
    fn f90(&self) -> f32 {
        self.layers.specular + (1.0 - self.layers.specular) * self.base.metallic
    }

    #[inline(always)]
    fn interface(&self) -> Interface<Ggx> {
        let dielectric = Interface::new(self.dielectric_f0(), self.layers.specular, self.alpha());
        Interface::new(self.f0(), self.f90(), self.alpha()).mixing(
            dielectric,
            self.base.color,
            self.base.metallic,
        )
    }

    /// The boundary of the part that is not metal.
    #[inline(always)]
    fn dielectric(&self) -> Interface<Ggx> {
        Interface::new(Rgb::gray(self.dielectric_f0().max_channel()), self.layers.specular, self.alpha())
    }

    /// What one facet reflects.
    #[inline(always)]
    fn fresnel(&self, f0: Rgb, f90: f32, cosine: f32) -> Rgb {
        let (bare, share) = (fresnel::schlick(f0, Rgb::gray(f90), cosine), self.layers.iridescence);
        if share > 0.0 { bare.lerp(self.film(f0, cosine).reflectance(), share) } else { bare }
    }

    #[inline(always)]
    fn film(&self, f0: Rgb, cosine: f32) -> ThinFilm {
        ThinFilm::new(self.layers.film_ior, self.layers.film_thickness, f0, cosine)
    }

    /// What reaches the base, from what would if it were `bare` and what gets `through_film`.
    #[inline(always)]
    fn under_film(&self, bare: f32, through_film: f32) -> f32 {
        bare + self.layers.iridescence * fast::min(through_film - bare, 0.0)
    }

    /// The least that the film lets through.
    #[inline(always)]
    fn through_film(&self, mu: f32) -> f32 {
        if self.layers.iridescence == 0.0 {
            return 1.0;
        }
        let film = self.film(Rgb::gray(self.dielectric_f0().max_channel()), self.facet_cosine(mu));
        1.0 - film.peak().g
    }

    /// The cosine at which a direction meets a typical facet: the one whose Fresnel term is the mean.
    #[inline(always)]
    fn facet_cosine(&self, mu: f32) -> f32 {
        1.0 - fast::pow(Ggx::grazing(self.alpha(), mu), 0.2)
    }

    #[inline(always)]
    fn sheen(&self) -> Sheen {
        Sheen::new(self.layers.sheen, self.layers.sheen_roughness)
    }

    #[inline(always)]
    fn through_sheen(&self, wo: Vec3, wi: Vec3) -> f32 {
        1.0 - fast::max(self.sheen().albedo(wo.z).max_channel(), self.sheen().albedo(wi.z).max_channel())
    }

    /// The coat's highlight, and the basis that it takes directions in.
    #[inline(always)]
    fn coat(&self) -> (CookTorrance, Basis) {
        (CookTorrance::new(Rgb::gray(DIELECTRIC_F0), self.coat_alpha()), Basis::new(self.layers.coat_normal))
    }

    #[inline(always)]
    fn coat_alpha(&self) -> f32 {
        fast::clamp(self.layers.coat_roughness * self.layers.coat_roughness, MIN_ALPHA, 1.0)
    }

    #[inline(always)]
    fn coat_albedo(&self, w: Vec3) -> f32 {
        if self.layers.coat == 0.0 {
            return 0.0;
        }
        let coat = Interface::<Ggx>::new(Rgb::gray(DIELECTRIC_F0), 1.0, self.coat_alpha());
        self.layers.coat * fast::saturate(coat.single_albedo(w.dot(&self.layers.coat_normal).abs()).g)
    }

    #[inline(always)]
    fn through_coat(&self, wo: Vec3, wi: Vec3) -> f32 {
        1.0 - fast::max(self.coat_albedo(wo), self.coat_albedo(wi))
    }

    /// What the coat and the sheen let through, between `wo` and a direction of cosine `mu`.
    #[inline(always)]
    fn cover(&self, wo: Vec3, mu: f32) -> f32 {
        let wi = vec3((1.0 - mu * mu).sqrt(), 0.0, mu);
        self.through_coat(wo, wi) * self.through_sheen(wo, wi)
    }

    /// How often the coat, the facets, the cosine and the whole hemisphere are sampled.
    fn lobe_probabilities(&self, wo: Vec3) -> [f32; 4] {
        let weights = lobe_weights(self.albedos(wo));
        weights.map(|weight| weight / weights.iter().sum::<f32>())
    }
}

/// Sheen and multiple scattering lie at grazing angles, so they take uniform samples. Tilted facets may reflect
/// where the mean one does not, so those are never left out.
fn lobe_weights(Albedos { coat, sheen, specular, multiple, diffuse, .. }: Albedos) -> [f32; 4] {
    [2.0 * coat, specular.max_channel() + 0.03, diffuse.max_channel(), (sheen + multiple).max_channel()]
}

impl Brdf for Layered {
    #[inline(always)]
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        let (coat, basis) = self.coat();
        let coat = coat.evaluate(basis.to_local(wo), basis.to_local(wi)) * self.layers.coat;
        (coat + self.beneath_coat(wo, wi)) * self.opaque_gain()
    }

    /// The coat takes the cosine to its own normal.
    #[inline(always)]
    fn reflected(&self, wo: Vec3, wi: Vec3) -> Rgb {
        let (coat, basis) = self.coat();
        let coat = coat.reflected(basis.to_local(wo), basis.to_local(wi)) * self.layers.coat;
        (coat + self.beneath_coat(wo, wi) * fast::max(wi.z, 0.0)) * self.opaque_gain()
    }

    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        let [of_coat, of_facets, of_cosine, _] = self.lobe_probabilities(wo);
        let (is_coat, x) = warp::choose(u.x, of_coat);
        if is_coat {
            let (coat, basis) = self.coat();
            return coat.sample(basis.to_local(wo), vec2(x, u.y)).map(|wi| basis.to_world(wi));
        }
        let (is_facet, x) = warp::choose(x, of_facets / (1.0 - of_coat));
        if is_facet {
            let grain = self.grain();
            let half = grain.to_world(self.facets().sample(grain.to_local(wo), vec2(x, u.y)));
            return keep_above(wo, reflect(wo, half));
        }
        match warp::choose(x, of_cosine / positive(1.0 - of_coat - of_facets)) {
            (true, x) => keep_above(wo, warp::cosine_hemisphere(vec2(x, u.y))),
            (false, x) => keep_above(wo, warp::cap(vec2(x, u.y), 1.0)),
        }
    }

    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32 {
        let [of_coat, of_facets, of_cosine, of_uniform] = self.lobe_probabilities(wo);
        let ((coat, basis), grain) = (self.coat(), self.grain());
        of_coat * coat.pdf(basis.to_local(wo), basis.to_local(wi))
            + of_facets * self.facets().reflection_pdf(grain.to_local(wo), grain.to_local(wi))
            + if_above(wo, wi, (of_cosine * 2.0 * wi.z + of_uniform) / TAU)
    }

    fn brightness(&self, wo: Vec3) -> f32 {
        let Albedos { coat, sheen, specular, multiple, diffuse, .. } = self.albedos(wo);
        (sheen + specular + multiple + diffuse + coat).max_channel()
    }
}
