//! glTF's materials.

use std::collections::HashMap;

use ::gltf::{Document, material};
use raster_scene::{AlphaMode, Material, Rgb, Rgba, Workflow, brdf::DIELECTRIC_F0};

use super::{data::Buffers, layers, maps::Maps};
use crate::{
    loader::Loader,
    textures::{Channel, Conversion, Remap},
};

/// What a primitive needs to know of its material.
#[derive(Clone)]
pub(super) struct Binding {
    /// An index into the model's materials.
    pub material: usize,
    /// Which `TEXCOORD_n` is the vertices' own uv, and which others its maps use.
    pub uv_set: u32,
    pub more_uv_sets: Vec<u32>,
    pub is_bumpy: bool,
}

/// The materials used so far.
pub(super) struct Materials<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    list: Vec<Material>,
    bindings: HashMap<Option<usize>, Binding>,
    /// The copies that [`with_volume`](Self::with_volume) has made.
    variants: HashMap<(usize, [i32; 2]), usize>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(document: &'a Document, buffers: &'a Buffers) -> Self {
        Self { document, buffers, list: Vec::new(), bindings: HashMap::new(), variants: HashMap::new() }
    }

    pub(super) fn get(&mut self, source: &::gltf::Material, loader: &mut Loader) -> Binding {
        let binding = self.bindings.entry(source.index()).or_insert_with(|| {
            let mut maps =
                Maps { document: self.document, buffers: self.buffers, loader, uv_sets: Vec::new() };
            let material = convert(source, &mut maps);
            let binding = Binding {
                material: self.list.len(),
                uv_set: maps.uv_sets.first().copied().unwrap_or(0),
                more_uv_sets: maps.uv_sets.iter().skip(1).copied().collect(),
                is_bumpy: material.is_bumpy(),
            };
            self.list.push(material);
            binding
        });
        binding.clone()
    }

    /// The number of a copy of `material` whose volume has its `thickness` and `absorption` multiplied, to within 1%.
    /// A thickness is given in its mesh's space and an absorption in the world's, but a model's material has one space.
    pub(super) fn with_volume(&mut self, material: usize, thickness: f32, absorption: f32) -> usize {
        let has_volume =
            self.list[material].layers.as_ref().is_some_and(|layers| layers.factors.thickness > 0.0);
        let steps = [thickness, absorption].map(|gain| (100.0 * gain.ln()).round() as i32);
        if !has_volume || steps == [0, 0] {
            return material;
        }
        *self.variants.entry((material, steps)).or_insert_with(|| {
            let mut variant = self.list[material].clone();
            if let Some(layers) = &mut variant.layers {
                layers.factors.thickness *= thickness;
                layers.absorption *= absorption;
            }
            self.list.push(variant);
            self.list.len() - 1
        })
    }

    pub(super) fn finish(self) -> Vec<Material> {
        self.list
    }
}

fn saturate(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

fn convert(source: &::gltf::Material, maps: &mut Maps) -> Material {
    let mut material = Material {
        name: source.name().unwrap_or_default().into(),
        workflow: Workflow::MetallicRoughness,
        alpha_mode: match source.alpha_mode() {
            material::AlphaMode::Opaque => AlphaMode::Opaque,
            material::AlphaMode::Mask => AlphaMode::CutOut(source.alpha_cutoff().unwrap_or(0.5)),
            material::AlphaMode::Blend => AlphaMode::Blend,
        },
        ior: source.ior().filter(|&ior| ior >= 1.0 && ior.is_finite()).unwrap_or(1.5),
        double_sided: source.double_sided(),
        ..Material::default()
    };
    if source.unlit() {
        set_base_color(&mut material, &source.pbr_metallic_roughness(), maps);
        return Material { is_unlit: true, ..material };
    }
    // Tangents follow the vertices' own uv, which the first map chooses. A bare mesh gets the colour map's.
    if let Some(normal) = source.normal_texture().filter(|_| maps.loader.wants_materials) {
        let transform = normal.extension_value("KHR_texture_transform");
        material.normal_map =
            maps.load(&normal.texture(), normal.tex_coord(), transform, Conversion::default());
        material.normal_scale = normal.scale().clamp(-1e3, 1e3);
    }
    match source.pbr_specular_glossiness() {
        Some(glossy) => set_specular_glossiness(&mut material, &glossy, maps),
        None => set_metallic_roughness(&mut material, &source.pbr_metallic_roughness(), maps),
    }
    material.shininess = Material::shininess_of(material.roughness);
    let strength = source.emissive_strength().unwrap_or(1.0).clamp(0.0, f32::MAX);
    material.emission = Rgb::from(source.emissive_factor().map(saturate)) * strength;
    material.emission_map = maps.of(source.emissive_texture(), Conversion::default());
    if material.emission_map.is_none() && source.emissive_texture().is_some() {
        // The factor is usually white, and without its map the whole surface would glow.
        material.emission = Rgb::BLACK;
    }
    maps.loader.textures.mask_emission(&mut material);
    if let Some(occlusion) = source.occlusion_texture() {
        let strength = saturate(occlusion.strength());
        let remap = if strength == 1.0 { Remap::Same } else { affine(1.0 - strength, strength) };
        let transform = occlusion.extension_value("KHR_texture_transform");
        let conversion = Conversion { channel: Channel::All, remap };
        material.occlusion_map =
            maps.load(&occlusion.texture(), occlusion.tex_coord(), transform, conversion);
    }
    layers::add(&mut material, source, maps);
    if source.pbr_specular_glossiness().is_none() {
        material.specular = material.reflectance();
    }
    material
}

fn set_base_color(material: &mut Material, pbr: &material::PbrMetallicRoughness, maps: &mut Maps) {
    Rgba { rgb: material.color, alpha: material.opacity } = pbr.base_color_factor().map(saturate).into();
    material.color_map = maps.of(pbr.base_color_texture(), Conversion::default());
}

fn set_metallic_roughness(material: &mut Material, pbr: &material::PbrMetallicRoughness, maps: &mut Maps) {
    set_base_color(material, pbr, maps);
    (material.roughness, material.metallic) =
        (saturate(pbr.roughness_factor()), saturate(pbr.metallic_factor()));
    material.roughness_map = maps.of(pbr.metallic_roughness_texture(), Conversion::default());
    material.metallic_map = material.roughness_map.clone();
}

/// It becomes a non-metal with that very highlight, even where it stands for a metal.
fn set_specular_glossiness(
    material: &mut Material,
    glossy: &material::PbrSpecularGlossiness,
    maps: &mut Maps,
) {
    Rgba { rgb: material.color, alpha: material.opacity } = glossy.diffuse_factor().map(saturate).into();
    material.color_map = maps.of(glossy.diffuse_texture(), Conversion::default());
    material.specular = glossy.specular_factor().map(saturate).into();
    (material.ior, material.specular_tint) = (1.5, material.specular / DIELECTRIC_F0);
    material.specular_map = maps.of(glossy.specular_glossiness_texture(), Conversion::default());
    let gloss = saturate(glossy.glossiness_factor());
    let from_alpha = Conversion { channel: Channel::Number(3), remap: affine(1.0, -gloss) };
    material.roughness_map = maps.of(glossy.specular_glossiness_texture(), from_alpha);
    material.roughness = if material.roughness_map.is_some() { 1.0 } else { 1.0 - gloss };
}

fn affine(base: f32, gain: f32) -> Remap {
    Remap::Affine([base, gain].map(f32::to_bits))
}
