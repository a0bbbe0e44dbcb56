//! glTF's materials and textures.

use std::collections::HashMap;

use ::gltf::{
    Document,
    json::Value,
    material,
    texture::{self, WrappingMode},
};
use raster_scene::{AlphaMode, Error, Map, Material, Result, Rgb, Rgba, Workflow, math::*, texture::Wrap};

use super::data::{self, Buffers};
use crate::{
    loader::Loader,
    textures::{ByteTexel, Channel, Conversion, LoadedTexture, Remap, Source},
    warnings::in_context,
};

/// What a primitive needs to know of its material.
#[derive(Clone, Copy, Default)]
pub(super) struct Binding {
    /// An index into the model's materials.
    pub material: usize,
    /// Which `TEXCOORD_n` its maps use.
    pub uv_set: u32,
    pub is_bumpy: bool,
}

/// The materials used so far.
pub(super) struct Materials<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    list: Vec<Material>,
    bindings: HashMap<Option<usize>, Binding>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(document: &'a Document, buffers: &'a Buffers) -> Self {
        Self { document, buffers, list: Vec::new(), bindings: HashMap::new() }
    }

    pub(super) fn get(&mut self, source: &::gltf::Material, loader: &mut Loader) -> Binding {
        *self.bindings.entry(source.index()).or_insert_with(|| {
            let mut maps = Maps { document: self.document, buffers: self.buffers, loader, uv_set: None };
            // glTF's own default is a fully rough metal, which shows little of a bare mesh.
            let material = source.index().map_or_else(Material::default, |_| convert(source, &mut maps));
            let binding = Binding {
                material: self.list.len(),
                uv_set: maps.uv_set.unwrap_or(0),
                is_bumpy: material.is_bumpy(),
            };
            self.list.push(material);
            binding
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
        alpha_mode: match source.alpha_mode() {
            material::AlphaMode::Opaque => AlphaMode::Opaque,
            material::AlphaMode::Mask => AlphaMode::CutOut(source.alpha_cutoff().unwrap_or(0.5)),
            material::AlphaMode::Blend => AlphaMode::Blend,
        },
        ior: source.ior().filter(|&ior| ior >= 1.0 && ior.is_finite()).unwrap_or(1.5),
        double_sided: source.double_sided(),
        ..Material::default()
    };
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
    if let Some(normal) = source.normal_texture() {
        let transform = normal.extension_value("KHR_texture_transform");
        material.normal_map =
            maps.load(&normal.texture(), normal.tex_coord(), transform, Conversion::default());
        material.normal_scale = normal.scale().clamp(-1e3, 1e3);
    }
    if let Some(occlusion) = source.occlusion_texture() {
        let strength = saturate(occlusion.strength());
        let remap = if strength == 1.0 { Remap::Same } else { affine(1.0 - strength, strength) };
        let transform = occlusion.extension_value("KHR_texture_transform");
        let conversion = Conversion { channel: Channel::All, remap };
        material.occlusion_map =
            maps.load(&occlusion.texture(), occlusion.tex_coord(), transform, conversion);
    }
    if source.unlit() {
        (material.emission, material.emission_map) = (material.color, material.color_map.clone());
        (material.color, material.specular, material.metallic) = (Rgb::BLACK, Rgb::BLACK, 1.0);
    }
    material
}

fn set_metallic_roughness(material: &mut Material, pbr: &material::PbrMetallicRoughness, maps: &mut Maps) {
    material.workflow = Workflow::MetallicRoughness;
    Rgba { rgb: material.color, alpha: material.opacity } = pbr.base_color_factor().map(saturate).into();
    material.color_map = maps.of(pbr.base_color_texture(), Conversion::default());
    (material.roughness, material.metallic) =
        (saturate(pbr.roughness_factor()), saturate(pbr.metallic_factor()));
    material.roughness_map = maps.of(pbr.metallic_roughness_texture(), Conversion::default());
    material.metallic_map = material.roughness_map.clone();
    material.specular = material.reflectance();
}

fn set_specular_glossiness(
    material: &mut Material,
    glossy: &material::PbrSpecularGlossiness,
    maps: &mut Maps,
) {
    Rgba { rgb: material.color, alpha: material.opacity } = glossy.diffuse_factor().map(saturate).into();
    material.color_map = maps.of(glossy.diffuse_texture(), Conversion::default());
    material.specular = glossy.specular_factor().map(saturate).into();
    material.specular_map = maps.of(glossy.specular_glossiness_texture(), Conversion::default());
    let gloss = saturate(glossy.glossiness_factor());
    let from_alpha = Conversion { channel: Channel::Number(3), remap: affine(1.0, -gloss) };
    material.roughness_map = maps.of(glossy.specular_glossiness_texture(), from_alpha);
    material.roughness = if material.roughness_map.is_some() { 1.0 } else { 1.0 - gloss };
}

fn affine(base: f32, gain: f32) -> Remap {
    Remap::Affine([base, gain].map(f32::to_bits))
}

/// Loads the maps of one material.
struct Maps<'a, 'b> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    loader: &'a mut Loader<'b>,
    /// A vertex has one uv, so the first map chooses the set.
    uv_set: Option<u32>,
}

impl Maps<'_, '_> {
    fn of<T: ByteTexel>(&mut self, info: Option<texture::Info>, conversion: Conversion) -> Option<Map<T>> {
        let info = info?;
        self.load(
            &info.texture(),
            info.tex_coord(),
            info.extension_value("KHR_texture_transform"),
            conversion,
        )
    }

    fn load<T: ByteTexel>(
        &mut self,
        texture: &texture::Texture,
        uv_set: u32,
        transform: Option<&Value>,
        conversion: Conversion,
    ) -> Option<Map<T>> {
        let transform = transform.unwrap_or(&Value::Null);
        let uv_set = transform["texCoord"].as_u64().map_or(uv_set, |set| set as u32);
        if *self.uv_set.get_or_insert(uv_set) != uv_set {
            let message = "maps that use a second set of texture coordinates are left out";
            self.loader.warnings.add(Error::file(self.loader.path, message));
            return None;
        }
        if !self.loader.wants_materials {
            return None;
        }
        let left_out = |error| in_context(format!("texture {} is left out", texture.index()), error);
        let loaded = self
            .picture(texture, conversion)
            .map_err(|error| self.loader.warnings.add(left_out(error)))
            .ok()??;
        let [along_u, along_v] =
            [texture.sampler().wrap_s(), texture.sampler().wrap_t()].map(|mode| match mode {
                WrappingMode::ClampToEdge => Wrap::Clamp,
                WrappingMode::MirroredRepeat => Wrap::Mirror,
                WrappingMode::Repeat => Wrap::Repeat,
            });
        Some(Map {
            texture: loaded.texture.wrapped_each(along_u, along_v),
            transform: uv_transform(transform),
        })
    }

    fn picture<T: ByteTexel>(
        &mut self,
        texture: &texture::Texture,
        conversion: Conversion,
    ) -> Result<Option<LoadedTexture<T>>> {
        let path = self.loader.path;
        let number =
            texture.source().ok_or_else(|| Error::file(path, "it has no PNG or JPEG picture"))?.index();
        let image = &self.document.as_json().images[number];
        if let Some(uri) = image.uri.as_ref().filter(|uri| !uri.starts_with("data:")) {
            let file = data::find(uri, self.loader)?;
            return Ok(self.loader.textures.open(&file, conversion, &mut self.loader.warnings));
        }
        let view = image.buffer_view.and_then(|view| self.document.views().nth(view.value()));
        let read = || match (&view, &image.uri) {
            (Some(view), _) => Ok(self.buffers.view(view).map_err(|why| Error::file(path, why))?.into()),
            (None, Some(uri)) => Ok(data::embedded(uri, path)?.into()),
            (None, None) => Err(Error::file(path, "its picture has no data")),
        };
        self.loader.textures.get(Source::Embedded(number), conversion, path, read)
    }
}

/// `KHR_texture_transform`, for uv whose v runs upwards.
fn uv_transform(transform: &Value) -> Mat3 {
    let number = |value: &Value, default| {
        value.as_f64().map(|x| x as f32).filter(|x| x.is_finite()).unwrap_or(default)
    };
    let pair = |key: &str, default| Vec2::from_fn(|i, _| number(&transform[key][i], default));
    let downwards = Mat3::new_translation(&pair("offset", 0.0))
        * Mat3::new_rotation(-number(&transform["rotation"], 0.0))
        * Mat3::new_nonuniform_scaling(&pair("scale", 1.0));
    let flip = Mat3::new(1.0, 0.0, 0.0, 0.0, -1.0, 1.0, 0.0, 0.0, 1.0);
    flip * downwards * flip
}
