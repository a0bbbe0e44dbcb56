//! glTF's textures and samplers, as a material's maps.

use ::gltf::{
    Document,
    json::Value,
    texture::{self, MagFilter, WrappingMode},
};
use raster_scene::{Error, Map, Result, material::UV_SETS, math::*, texture::Wrap};

use super::data::{self, Buffers};
use crate::{
    loader::Loader,
    textures::{ByteTexel, Conversion, LoadedTexture, Origin},
    warnings::in_context,
};

/// Loads the maps of one material.
pub(super) struct Maps<'a, 'b> {
    pub document: &'a Document,
    pub buffers: &'a Buffers<'a>,
    pub loader: &'a mut Loader<'b>,
    /// Which `TEXCOORD_n` become the vertices' own uv and the part's others, in the order in which maps ask for them.
    pub uv_sets: Vec<u32>,
}

impl Maps<'_, '_> {
    /// The map that an extension's `info` describes, if it is there.
    pub fn of_json<T: ByteTexel>(&mut self, info: &Value) -> Option<Map<T>> {
        let index = info["index"].as_u64()?;
        let Some(texture) = self.document.textures().nth(index as usize) else {
            self.warn(format!(
                "a material uses texture {index}, which does not exist; export the model again"
            ));
            return None;
        };
        let uv_set = info["texCoord"].as_u64().unwrap_or(0) as u32;
        self.load(&texture, uv_set, info["extensions"].get("KHR_texture_transform"), Conversion::default())
    }

    pub fn warn(&mut self, message: String) {
        self.loader.warnings.add(Error::file(self.loader.path, message));
    }

    pub fn of<T: ByteTexel>(
        &mut self,
        info: Option<texture::Info>,
        conversion: Conversion,
    ) -> Option<Map<T>> {
        let info = info?;
        self.load(
            &info.texture(),
            info.tex_coord(),
            info.extension_value("KHR_texture_transform"),
            conversion,
        )
    }

    pub fn load<T: ByteTexel>(
        &mut self,
        texture: &texture::Texture,
        uv_set: u32,
        transform: Option<&Value>,
        conversion: Conversion,
    ) -> Option<Map<T>> {
        let transform = transform.unwrap_or(&Value::Null);
        let uv_set = transform["texCoord"].as_u64().map_or(uv_set, |set| set as u32);
        let number = self.uv_sets.iter().position(|&set| set == uv_set).unwrap_or(self.uv_sets.len());
        if number == UV_SETS {
            self.warn(format!(
                "a material has maps in more than {UV_SETS} sets of texture coordinates, and the rest are left out"
            ));
            return None;
        } else if number == self.uv_sets.len() {
            self.uv_sets.push(uv_set);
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
            uv_set: number,
            is_pixelated: texture.sampler().mag_filter() == Some(MagFilter::Nearest),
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
            return Ok(self.loader.textures.open(
                &file,
                conversion,
                &self.loader.finder,
                &mut self.loader.warnings,
            ));
        }
        let view = image.buffer_view.and_then(|view| self.document.views().nth(view.value()));
        let read = || match (&view, &image.uri) {
            (Some(view), _) => Ok(self.buffers.view(view).map_err(|why| Error::file(path, why))?.into()),
            (None, Some(uri)) => Ok(data::embedded(uri, path)?.into()),
            (None, None) => Err(Error::file(path, "its picture has no data")),
        };
        self.loader.textures.get(Origin::Embedded(number), conversion, path, read)
    }
}

/// `KHR_texture_transform`, for uv whose v runs upwards.
fn uv_transform(transform: &Value) -> Mat3 {
    let pair = |key: &str, default| Vec2::from_fn(|i, _| number(&transform[key][i], default));
    let downwards = Mat3::new_translation(&pair("offset", 0.0))
        * Mat3::new_rotation(-number(&transform["rotation"], 0.0))
        * Mat3::new_nonuniform_scaling(&pair("scale", 1.0));
    let flip = Mat3::new(1.0, 0.0, 0.0, 0.0, -1.0, 1.0, 0.0, 0.0, 1.0);
    flip * downwards * flip
}

/// `value` if it is a finite number, and otherwise `default`.
pub(super) fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map(|x| x as f32).filter(|x| x.is_finite()).unwrap_or(default)
}
