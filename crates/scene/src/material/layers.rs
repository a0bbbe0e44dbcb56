//! A material's [`Layers`], and the maps that vary them.

use super::{Lookup, Map, point::decode_normal};
use crate::{Rgb, Rgba, brdf::Layers, math::*, texture::Linear8};

/// The data maps that layers may have. Unless it says otherwise, one channel of each multiplies its namesake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerMap {
    /// Alpha.
    Specular,
    /// Blue. Red and green are a direction, as in a normal map, by which the grain is turned.
    Anisotropy,
    /// Red.
    Iridescence,
    /// Green runs from [`MappedLayers::least_film_thickness`] to the factor.
    FilmThickness,
    /// Alpha.
    SheenRoughness,
    /// Red.
    Coat,
    /// Green.
    CoatRoughness,
    /// A normal map.
    CoatNormal,
    /// Red.
    Transmission,
    /// Green.
    Thickness,
}

impl LayerMap {
    /// How many there are.
    pub const COUNT: usize = Self::Thickness as usize + 1;
}

/// Clear coat, sheen, anisotropy, iridescence and glass, over a whole surface.
///
/// ```
/// # use raster_scene::{Material, Workflow, brdf::Layers};
/// let layers = Layers { transmission: 1.0, thickness: 0.1, ..Layers::default() };
/// let workflow = Workflow::MetallicRoughness;
/// let frosted = Material { workflow, roughness: 0.3, layers: Some(layers.into()), ..Material::default() };
/// assert!(frosted.transmits());
/// ```
#[derive(Clone, Debug)]
pub struct MappedLayers {
    /// The values where every map is white, with directions in tangent space. [`Material::ior`](super::Material::ior)
    /// replaces their `ior`.
    pub factors: Layers,
    /// One for each [`LayerMap`], in that order.
    pub maps: [Option<Map<Linear8>>; LayerMap::COUNT],
    /// Multiplies the sheen's colour.
    pub sheen_map: Option<Map>,
    /// The film's thickness where its map is black.
    pub least_film_thickness: f32,
    /// Multiplies the slopes of the coat's normal map.
    pub coat_normal_scale: f32,
    /// The volume's absorption coefficient, per unit of the model's length.
    pub absorption: Rgb,
}

impl From<Layers> for Box<MappedLayers> {
    fn from(factors: Layers) -> Self {
        Self::new(MappedLayers {
            factors,
            maps: Default::default(),
            sheen_map: None,
            least_film_thickness: 0.0,
            coat_normal_scale: 1.0,
            absorption: Rgb::BLACK,
        })
    }
}

impl MappedLayers {
    /// Whether it has this map.
    #[inline(always)]
    pub fn has(&self, map: LayerMap) -> bool {
        self.maps[map as usize].is_some()
    }

    /// Whether it changes the look of a material at all.
    pub fn shows(&self) -> bool {
        let Layers { specular, anisotropy, iridescence, sheen, coat, transmission, .. } = self.factors;
        let strengths = [1.0 - specular, anisotropy, iridescence, sheen.max_channel(), coat, transmission];
        strengths.iter().any(|&strength| strength > 0.0) || self.has(LayerMap::Specular)
    }

    /// Whether it has any map.
    pub fn has_maps(&self) -> bool {
        self.sheen_map.is_some() || self.maps.iter().any(Option::is_some)
    }

    /// Whether it has a grain or a normal map, which are given in tangent space.
    pub fn needs_tangents(&self) -> bool {
        self.factors.anisotropy > 0.0 || self.has(LayerMap::CoatNormal)
    }

    /// The values over the footprint of a pixel or a ray.
    pub fn sample(&self, lookup: &Lookup) -> Layers {
        self.values(|map| lookup.texel(&self.maps[map as usize]), lookup.texel(&self.sheen_map).rgb)
    }

    /// The values for these texels, which are white for an absent map.
    #[inline(always)]
    pub fn values(&self, texel: impl Fn(LayerMap) -> Rgba, sheen: Rgb) -> Layers {
        use LayerMap::*;
        let (factors, least) = (self.factors, self.least_film_thickness);
        let (grain, turn) = (factors.grain, texel(Anisotropy).rgb * 2.0 - 1.0);
        let turned = vec3(grain.x * turn.r - grain.y * turn.g, grain.x * turn.g + grain.y * turn.r, 0.0);
        let coat_normal = decode_normal(texel(CoatNormal), self.coat_normal_scale);
        Layers {
            specular: factors.specular * texel(Specular).alpha,
            anisotropy: factors.anisotropy * texel(Anisotropy).rgb.b,
            grain: if self.has(Anisotropy) { turned } else { grain },
            iridescence: factors.iridescence * texel(Iridescence).rgb.r,
            film_thickness: least + (factors.film_thickness - least) * texel(FilmThickness).rgb.g,
            sheen: factors.sheen * sheen,
            sheen_roughness: factors.sheen_roughness * texel(SheenRoughness).alpha,
            coat: factors.coat * texel(Coat).rgb.r,
            coat_roughness: factors.coat_roughness * texel(CoatRoughness).rgb.g,
            coat_normal: if self.has(CoatNormal) { coat_normal } else { factors.coat_normal },
            transmission: factors.transmission * texel(Transmission).rgb.r,
            thickness: factors.thickness * texel(Thickness).rgb.g,
            ..factors
        }
    }
}
