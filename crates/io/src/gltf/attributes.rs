//! Where a primitive's attributes and indices are: in accessors, or in Draco data.

use ::gltf::{Primitive, Semantic};

use super::{accessor::Array, data::Buffers};
use crate::loader::Loader;

pub(super) struct Attributes<'a> {
    primitive: &'a Primitive<'a>,
    buffers: &'a Buffers<'a>,
    /// The decoded mesh, and the extension's map from names to its attributes.
    #[cfg(feature = "draco")]
    draco: Option<(draco_core::Mesh, &'a ::gltf::json::Value)>,
}

impl<'a> Attributes<'a> {
    #[cfg(not(feature = "draco"))]
    pub fn new(primitive: &'a Primitive, buffers: &'a Buffers, _: &mut Loader) -> Result<Self, String> {
        Ok(Self { primitive, buffers })
    }

    #[cfg(feature = "draco")]
    pub fn new(primitive: &'a Primitive, buffers: &'a Buffers, loader: &mut Loader) -> Result<Self, String> {
        let decode = |extension: &'a ::gltf::json::Value| {
            let view = extension["bufferView"].as_u64().ok_or("its Draco data has no buffer view")?;
            let mesh = crate::draco::decode(buffers.view_at(view as usize)?)?;
            // The limits were checked against the accessors.
            if mesh.num_faces() > super::primitive::count(primitive) {
                return Err("its Draco data has more triangles than its accessors".to_owned());
            }
            loader.unpack(12 * mesh.num_faces() + 16 * mesh.num_points() * mesh.num_attributes() as usize)?;
            Ok((mesh, &extension["attributes"]))
        };
        let draco = primitive.extension_value("KHR_draco_mesh_compression").map(decode).transpose()?;
        Ok(Self { primitive, buffers, draco })
    }

    pub fn get(&self, semantic: &Semantic, widths: &[usize]) -> Result<Option<Array<'a>>, String> {
        let Some(accessor) = self.primitive.get(semantic) else { return Ok(None) };
        let array = Array::new(&accessor, widths, self.buffers)?;
        #[cfg(feature = "draco")]
        if let Some((mesh, ids)) = &self.draco
            && let Some(id) = ids[semantic.to_string()].as_u64()
        {
            let attribute =
                mesh.attribute_by_unique_id(id as u32).ok_or("its Draco data lacks an attribute")?;
            let numbers = attribute.read_f32s(mesh.num_points(), array.width);
            return Ok(Some(array.replaced(numbers)));
        }
        Ok(Some(array))
    }

    /// The vertex at each corner, and whether those are a list of triangles whatever the mode.
    pub fn corners(&self, vertex_count: usize) -> Result<(Vec<u32>, bool), String> {
        #[cfg(feature = "draco")]
        if let Some((mesh, _)) = self.draco.as_ref().filter(|(mesh, _)| mesh.num_faces() > 0) {
            return Ok((crate::draco::corners(mesh), true));
        }
        let Some(indices) = self.primitive.indices() else {
            return Ok(((0..vertex_count as u32).collect(), false));
        };
        let indices = Array::new(&indices, &[1], self.buffers)?;
        Ok(((0..indices.len).map(|i| indices.index(i)).collect(), false))
    }
}
