//! What a surface is made of, as model files describe it.

mod layers;
mod map;
mod point;

pub use self::{
    layers::{LayerMap, MappedLayers},
    map::{Lookup, Map, Placement, UV_SETS},
    point::{MapSampler, MaterialPoint, Slot},
};
use crate::{
    Rgb,
    brdf::{Layers, fresnel},
    math::{Mat3, Mat4},
    texture::Linear8,
};

/// Which set of parameters a file gave. The other set is estimated from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Workflow {
    /// `specular` and `shininess`, as in most MTL files.
    #[default]
    Phong,
    /// `roughness` and `metallic`, as in glTF and in MTL files with `Pr` or `Pm`.
    MetallicRoughness,
}

/// What a surface's opacity means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing: the surface hides what is behind it.
    #[default]
    Opaque,
    /// The surface is absent where its opacity is below this, and opaque elsewhere.
    CutOut(f32),
    /// The surface is mixed with what is behind it.
    Blend,
}

/// A surface's look. Colours are linear, and each map multiplies the value that it is named after.
///
/// Whatever the file's format, a data map holds its value in the channel stated here.
///
/// ```
/// # use raster_scene::{Material, prelude::*};
/// let red = Material { color: Rgb::new(0.8, 0.1, 0.1), ..Material::default() };
/// let dimmed = Material { color_map: Some(Texture::solid(Rgb::BLACK.into()).into()), ..red };
/// assert!(dimmed.at(vec2(0.3, 0.7)).color.r < 1e-3);
/// ```
#[derive(Clone, Debug)]
pub struct Material {
    /// Its name in the file, which may be empty.
    pub name: String,
    /// Which parameters the file gave.
    pub workflow: Workflow,
    /// The diffuse or base colour.
    pub color: Rgb,
    /// From 0 (clear) to 1.
    pub opacity: f32,
    /// What the opacity means.
    pub alpha_mode: AlphaMode,
    /// The colour of a Phong highlight.
    pub specular: Rgb,
    /// The Blinn-Phong exponent, at least 1.
    pub shininess: f32,
    /// Perceptual roughness from 0 to 1. The microfacet width α is its square.
    pub roughness: f32,
    /// From 0 (dielectric) to 1 (metal).
    pub metallic: f32,
    /// The index of refraction, at least 1.
    pub ior: f32,
    /// Under the metallic-roughness workflow, multiplies the head-on reflectance that `ior` implies.
    pub specular_tint: Rgb,
    /// Clear coat, sheen, glass and the like, which only metallic-roughness shading shows.
    pub layers: Option<Box<MappedLayers>>,
    /// Whether it shows its colour as it is, whatever the light.
    pub is_unlit: bool,
    /// The radiance given off.
    pub emission: Rgb,
    /// Whether the backs of triangles are meant to be seen. Only glTF can say no.
    pub double_sided: bool,
    /// Multiplies `color`, and its alpha multiplies `opacity`.
    pub color_map: Option<Map>,
    /// Multiplies `specular` and `specular_tint`.
    pub specular_map: Option<Map>,
    /// Multiplies `emission`.
    pub emission_map: Option<Map>,
    /// Its **alpha** multiplies `opacity`. Absent when the colour map's alpha already says the same.
    pub alpha_map: Option<Map<Linear8>>,
    /// Its **green** multiplies `roughness`.
    pub roughness_map: Option<Map<Linear8>>,
    /// Its **blue** multiplies `metallic`.
    pub metallic_map: Option<Map<Linear8>>,
    /// Its **red** is the share of ambient light that reaches the surface.
    pub occlusion_map: Option<Map<Linear8>>,
    /// `2 · rgb − 1` is the normal along the tangent, the direction in which v grows, and the mesh's normal.
    pub normal_map: Option<Map<Linear8>>,
    /// Multiplies the first two coordinates of the normal map's normal.
    pub normal_scale: f32,
    /// Its **red** is a height, for bump mapping.
    pub height_map: Option<Map<Linear8>>,
    /// The slope of the surface where the height rises by 1 from one texel to the next.
    pub height_scale: f32,
}

/// Light grey with a faint highlight: what a mesh with no material is drawn in.
impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            workflow: Workflow::Phong,
            color: Rgb::gray(0.8),
            opacity: 1.0,
            alpha_mode: AlphaMode::Opaque,
            specular: Rgb::gray(0.2),
            shininess: 32.0,
            roughness: Self::roughness_of(32.0),
            metallic: 0.0,
            ior: 1.5,
            specular_tint: Rgb::WHITE,
            layers: None,
            is_unlit: false,
            emission: Rgb::BLACK,
            double_sided: true,
            color_map: None,
            specular_map: None,
            emission_map: None,
            alpha_map: None,
            roughness_map: None,
            metallic_map: None,
            occlusion_map: None,
            normal_map: None,
            normal_scale: 1.0,
            height_map: None,
            height_scale: 1.0,
        }
    }
}

impl Material {
    /// The roughness whose highlight is as wide as a Blinn-Phong one: `α² = 2 / (shininess + 2)`.
    pub fn roughness_of(shininess: f32) -> f32 {
        (2.0 / (shininess.max(0.0) + 2.0)).sqrt().sqrt()
    }

    /// The inverse of [`roughness_of`](Self::roughness_of), kept from 1 to 10,000.
    #[inline(always)]
    pub fn shininess_of(roughness: f32) -> f32 {
        let alpha = roughness * roughness;
        crate::fast::clamp(2.0 / (alpha * alpha) - 2.0, 1.0, 10_000.0)
    }

    /// What turns a file's `specular`, which is the highlight's peak, into the reflectance that a BRDF takes:
    /// a highlight of exponent n covers 8 / (n + 8) of the view.
    pub fn highlight_share(shininess: f32) -> f32 {
        8.0 / (shininess + 8.0)
    }

    /// The same material as the BRDFs take it: `specular` is the share of light that a non-metal's highlight reflects
    /// head-on, `roughness` and `shininess` agree, and a map's alpha is gone unless it is an opacity.
    /// Apply it once.
    pub fn for_brdfs(&self) -> Self {
        let specular = match self.workflow {
            Workflow::Phong => self.specular * Self::highlight_share(self.shininess),
            Workflow::MetallicRoughness => self.dielectric_f0(),
        };
        let is_given = self.workflow == Workflow::MetallicRoughness || self.roughness_map.is_some();
        let roughness = if is_given { self.roughness } else { Self::roughness_of(self.shininess) };
        let opaque =
            |map: &Option<Map>| map.as_ref().map(|map| Map { texture: map.texture.without_alpha(), ..*map });
        let layers = self.layers.as_deref().map(|layers| MappedLayers {
            factors: Layers { ior: self.ior, ..layers.factors },
            sheen_map: opaque(&layers.sheen_map),
            ..layers.clone()
        });
        Self {
            specular,
            roughness,
            layers: layers.map(Box::new),
            color_map: if self.alpha_mode == AlphaMode::Opaque {
                opaque(&self.color_map)
            } else {
                self.color_map.clone()
            },
            specular_map: opaque(&self.specular_map),
            emission_map: if self.has_holes() {
                self.emission_map.clone()
            } else {
                opaque(&self.emission_map)
            },
            ..self.clone()
        }
    }

    /// The highlight colour that `metallic` implies: about 4% white for a dielectric, the base colour for a metal.
    pub fn reflectance(&self) -> Rgb {
        // A metalness map is mostly dielectric, under a factor of 1.
        self.dielectric_f0().lerp(self.color, if self.metallic_map.is_some() { 0.0 } else { self.metallic })
    }

    /// Whether a map makes some of it clearer than the rest.
    fn has_holes(&self) -> bool {
        let has_alpha = self.color_map.as_ref().is_some_and(|map| !map.texture.is_opaque());
        self.alpha_mode != AlphaMode::Opaque && (has_alpha || self.alpha_map.is_some())
    }

    fn dielectric_f0(&self) -> Rgb {
        self.specular_tint * fresnel::head_on(self.ior)
    }

    /// Whether what lies behind it is seen through it, as through glass.
    pub fn transmits(&self) -> bool {
        self.layers.as_ref().is_some_and(|layers| layers.factors.transmission > 0.0)
    }

    /// Keeps its volume looking the same when its mesh is enlarged by `transform`.
    pub fn scale_volume(&mut self, transform: &Mat4) {
        if let Some(layers) = &mut self.layers {
            let scale = length_scale(transform);
            layers.factors.thickness *= scale;
            layers.absorption /= scale;
        }
    }

    /// Whether shading needs tangents, because there is a normal or height map, or a grain.
    pub fn is_bumpy(&self) -> bool {
        self.normal_map.is_some()
            || self.height_map.is_some()
            || self.layers.as_ref().is_some_and(|layers| layers.needs_tangents())
    }

    /// The [transform](Map::transform) of the map that bends normals, whose own u and v the tangents must follow.
    pub fn bump_transform(&self) -> Mat3 {
        self.normal_map.as_ref().or(self.height_map.as_ref()).map_or(Mat3::identity(), |map| map.transform)
    }

    /// Whether it has any map.
    pub fn has_maps(&self) -> bool {
        let Self { color_map, specular_map, emission_map, .. } = self;
        let Self { alpha_map, roughness_map, metallic_map, occlusion_map, .. } = self;
        [color_map, specular_map, emission_map].iter().any(|map| map.is_some())
            || [alpha_map, roughness_map, metallic_map, occlusion_map].iter().any(|map| map.is_some())
            || self.is_bumpy()
            || self.layers.as_ref().is_some_and(|layers| layers.has_maps())
    }
}

/// By how much an affine `transform` multiplies lengths, as a mean over the three axes. It is never zero.
pub fn length_scale(transform: &Mat4) -> f32 {
    let lengths = (0..3).map(|axis| transform.fixed_view::<3, 1>(0, axis).into_owned().cast::<f64>().norm());
    ((lengths.sum::<f64>() / 3.0) as f32).max(f32::MIN_POSITIVE)
}
