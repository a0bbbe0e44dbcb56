//! The ways in which a traced surface can scatter light.

use raster_scene::{MaterialPoint, Rgb, Workflow, brdf::*, fast, math::*};

/// One of the rasterizer's BRDFs, or a perfectly smooth surface, which only rays can show.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Bsdf {
    Lambert(Lambert),
    Phong(WithDiffuse<Phong>),
    BlinnPhong(WithDiffuse<BlinnPhong>),
    Ggx(WithDiffuse<CookTorrance<Ggx, SmithSeparable>>),
    Beckmann(WithDiffuse<CookTorrance<Beckmann, SmithSeparable>>),
    Ward(WithDiffuse<Ward>),
    Pbr(Pbr),
    /// A mirror that reflects this share of the light.
    Mirror(Rgb),
    /// A boundary with index of refraction `ior` behind it. `tint` multiplies the light that crosses.
    Glass {
        ior: f32,
        tint: Rgb,
    },
}

/// Evaluates `$rough` with `$brdf` bound to whichever BRDF `$bsdf` holds, or `$smooth` if it holds none.
macro_rules! with_brdf {
    ($bsdf:expr, $brdf:ident => $rough:expr, $smooth:expr) => {
        match $bsdf {
            Bsdf::Lambert($brdf) => $rough,
            Bsdf::Phong($brdf) => $rough,
            Bsdf::BlinnPhong($brdf) => $rough,
            Bsdf::Ggx($brdf) => $rough,
            Bsdf::Beckmann($brdf) => $rough,
            Bsdf::Ward($brdf) => $rough,
            Bsdf::Pbr($brdf) => $rough,
            Bsdf::Mirror(_) | Bsdf::Glass { .. } => $smooth,
        }
    };
}

impl Bsdf {
    /// What a model file's material asks for: Blinn-Phong or PBR, by its `workflow`.
    ///
    /// Files often give a diffuse and a specular colour that add up to more than 1. Both are then scaled
    /// down, since light would otherwise grow at each bounce.
    pub fn of_file(workflow: Workflow, point: &MaterialPoint) -> Self {
        let color = point.color.map(fast::saturate);
        match workflow {
            Workflow::MetallicRoughness => Self::Pbr(Pbr::new(color, point.metallic, point.roughness)),
            Workflow::Phong if point.specular == Rgb::BLACK => Self::Lambert(Lambert::new(color)),
            Workflow::Phong => {
                let specular = (point.specular * raster_scene::Material::highlight_share(point.shininess))
                    .map(fast::saturate);
                Self::BlinnPhong(
                    BlinnPhong::new(specular, point.shininess).over(Self::diffuse_under(color, specular)),
                )
            }
        }
    }

    /// `color`, dimmed where it and `specular` would return more than all of the light, which would then grow at
    /// each bounce.
    #[inline]
    pub fn diffuse_under(color: Rgb, specular: Rgb) -> Rgb {
        color - (color + specular - 1.0).map(|excess| fast::max(excess, 0.0))
    }

    /// Whether light leaves in one or two exact directions, so that sampling a lamp is of no use.
    #[inline]
    pub fn is_smooth(&self) -> bool {
        matches!(self, Self::Mirror(_) | Self::Glass { .. })
    }
}

/// A smooth surface is black here, since no given pair of directions is exactly its own.
impl Brdf for Bsdf {
    fn evaluate(&self, wo: Vec3, wi: Vec3) -> Rgb {
        with_brdf!(self, brdf => brdf.evaluate(wo, wi), Rgb::BLACK)
    }

    fn sample(&self, wo: Vec3, u: Vec2) -> Option<Vec3> {
        with_brdf!(self, brdf => brdf.sample(wo, u), None)
    }

    fn pdf(&self, wo: Vec3, wi: Vec3) -> f32 {
        with_brdf!(self, brdf => brdf.pdf(wo, wi), 0.0)
    }

    fn brightness(&self, wo: Vec3) -> f32 {
        with_brdf!(self, brdf => brdf.brightness(wo), 0.0)
    }
}
