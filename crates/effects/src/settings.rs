//! How a scene is drawn: the shading model, its parameters, and which techniques are on.

use raster::{Material, Workflow, brdf::DIELECTRIC_F0, prelude::*};

use crate::ToneMap;

/// Everything that can change from one frame to the next without the scene changing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The shading model.
    pub shading: Shading,
    /// Values that replace the materials' own.
    pub parameters: Parameters,
    /// How textures are filtered.
    pub filter: Filter,
    /// How shadow maps are filtered, if there are any.
    pub shadows: Shadows,
    /// Texels along a shadow map's side, at least 16.
    pub shadow_size: usize,
    /// Whether to add one bounce of light, from reflective shadow maps.
    pub rsm: bool,
    /// Whether to light a G-buffer, with lights culled by tile, instead of each draw's fragments.
    pub deferred: bool,
    /// In stops: each doubles the light.
    pub exposure: f32,
    /// How bright light is fitted into a picture's bytes. A canvas of linear light is not tone mapped.
    pub tone_map: ToneMap,
    /// Takes the place of the scene's background or sky, untouched by exposure and tone map. It may be
    /// [clear](Rgba::CLEAR).
    pub backdrop: Option<Rgba>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shading: Shading::Pbr,
            parameters: Parameters::default(),
            filter: Filter::Trilinear,
            shadows: Shadows::None,
            shadow_size: 1024,
            rsm: false,
            deferred: false,
            exposure: 0.0,
            tone_map: ToneMap::Neutral,
            backdrop: None,
        }
    }
}

/// How a surface answers light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shading {
    /// Matt.
    Lambert,
    /// Blinn-Phong at the vertices only, with the colours interpolated between them.
    Gouraud,
    /// A highlight round the mirror direction.
    Phong,
    /// A highlight where the half vector meets the normal.
    BlinnPhong,
    /// A microfacet highlight.
    CookTorrance(Facets, Masking),
    /// A highlight stretched along the tangent, or along the model's y axis where it has no tangents.
    Ward,
    /// The metallic-roughness model of glTF, and the only one that shows a material's layers.
    Pbr,
    /// No lighting: the world-space normal, as the bytes `255 · (n + 1) / 2`.
    Normal,
    /// No lighting: the edges of the visible triangles.
    Wireframe,
}

/// Cook-Torrance's distribution of facet normals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Facets {
    BlinnPhong,
    Beckmann,
    Ggx,
}

/// Cook-Torrance's model of how facets hide each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Masking {
    VCavity,
    Smith,
}

/// How a shadow map is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shadows {
    /// There are no shadows.
    None,
    /// One depth test.
    Hard,
    /// Percentage-closer filtering: the mean of the tests over three texels.
    Pcf,
    /// Percentage-closer soft shadows, which widen with distance from the blocker.
    Pcss,
}

/// The shading models' parameters. `None` leaves each material its own value. Maps multiply either.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    /// Multiplies every material's colour.
    pub diffuse: f32,
    /// The share of light that a highlight reflects head-on. [`Shading::Pbr`] has its own.
    pub reflectance: Option<f32>,
    /// The exponent of Gouraud, Phong and Blinn-Phong shading.
    pub shininess: Option<f32>,
    /// For Cook-Torrance and PBR shading, from 0 to 1.
    pub roughness: Option<f32>,
    /// From 0 (dielectric) to 1 (metal).
    pub metallic: Option<f32>,
    /// The widths of Ward's highlight, along the tangent and across it.
    pub ward: Vec2,
}

impl Default for Parameters {
    fn default() -> Self {
        let ward = vec2(0.08, 0.3);
        Self { diffuse: 1.0, reflectance: None, shininess: None, roughness: None, metallic: None, ward }
    }
}

impl Settings {
    /// The light that looks like the [`backdrop`](Self::backdrop) after the exposure. It is what glass shows of it.
    pub fn backdrop_light(&self) -> Option<Rgb> {
        self.backdrop.map(|backdrop| backdrop.rgb * (backdrop.alpha / self.exposure.exp2()))
    }

    /// `material` as it is drawn: [ready for BRDFs](Material::for_brdfs), with the parameters applied.
    pub fn material(&self, material: &Material) -> Material {
        let Parameters { diffuse, reflectance, shininess, roughness, metallic, ward } = self.parameters;
        let own = material.for_brdfs();
        let roughness = match self.shading {
            Shading::Gouraud | Shading::Phong | Shading::BlinnPhong => shininess.map(Material::roughness_of),
            Shading::Ward => Some((ward.x * ward.y).sqrt().sqrt()),
            _ => roughness,
        };
        let roughness = roughness.unwrap_or(own.roughness);
        let is_pbr = self.shading == Shading::Pbr;
        let (specular, specular_map) = match (is_pbr, own.workflow) {
            (true, Workflow::Phong) => (Rgb::gray(DIELECTRIC_F0), None),
            (true, Workflow::MetallicRoughness) => (own.specular, own.specular_map),
            (false, _) => (reflectance.map_or(own.specular, Rgb::gray), own.specular_map),
        };
        Material {
            color: own.color * diffuse,
            specular,
            specular_map,
            layers: own.layers.filter(|_| is_pbr),
            roughness,
            shininess: Material::shininess_of(roughness),
            metallic: metallic.unwrap_or(own.metallic),
            ..own
        }
    }
}
