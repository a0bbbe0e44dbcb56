//! Draco-compressed geometry, as a file of its own and within glTF.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, GeometryAttributeType as Kind, Mesh, MeshDecoder};
use raster_scene::{Error, Model, Result, limits, math::*};

use crate::{
    loader::Loader,
    mesh::{colors::vertex_color, polygons::Polygons},
    warnings::quote,
};

/// What the decoder needs for each face or point while it works.
const WORKING_BYTES: u64 = 250;

/// Decodes a mesh or a point cloud.
pub(crate) fn decode(bytes: &[u8]) -> Result<Mesh, String> {
    // A failed allocation in the decoder would abort, so it is allowed only as much as there is memory for.
    let halves =
        std::iter::successors(Some(limits::TRIANGLES as u64), |most| (*most > 1).then_some(most / 2));
    let most =
        halves.into_iter().find(|most| limits::check_memory(most * WORKING_BYTES).is_ok()).unwrap_or(0);
    let allowed = DecodeLimits::default()
        .with_max_faces(most)
        .with_max_points(3 * most)
        .with_max_decoded_bytes((most * WORKING_BYTES / 2).min(limits::FILE_BYTES));
    let mut mesh = Mesh::new();
    match MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(allowed), &mut mesh) {
        Ok(()) => Ok(mesh),
        Err(error) if error.kind() == draco_core::ErrorKind::LimitExceeded => {
            Err(format!("its Draco data is past the limits or the memory ({})", quote(&error.to_string())))
        }
        Err(error) => Err(format!("its Draco data is damaged or cut short ({})", quote(&error.to_string()))),
    }
}

/// The three vertices of each triangle, end to end.
pub(crate) fn corners(mesh: &Mesh) -> Vec<u32> {
    mesh.faces().as_flattened().iter().map(|index| index.0).collect()
}

pub(crate) fn read(bytes: &[u8], loader: &mut Loader) -> Result<Model> {
    let broken = |why: String| Error::file(loader.path, format!("{why}; export or download it again"));
    let mesh = decode(bytes).map_err(broken)?;
    loader.check_memory(100 * mesh.num_points() + 20 * mesh.num_faces())?;
    let triples = |kind| {
        let numbers =
            mesh.named_attribute(kind).map_or(Vec::new(), |all| all.read_f32s(mesh.num_points(), 3));
        numbers.as_chunks().0.iter().map(|&triple| Vec3::from(triple)).collect::<Vec<_>>()
    };
    let white = match mesh.named_attribute(Kind::Color).map(|colors| colors.data_type()) {
        Some(DataType::Uint8) => 255.0,
        Some(DataType::Uint16) => 65_535.0,
        _ => 1.0,
    };
    let polygons = Polygons {
        positions: triples(Kind::Position).iter().map(|position| loader.position(position.cast())).collect(),
        normals: triples(Kind::Normal),
        uvs: triples(Kind::TexCoord).iter().map(Vec3::xy).collect(),
        colors: triples(Kind::Color)
            .iter()
            .map(|c| vertex_color([c.x, c.y, c.z].into(), white).into())
            .collect(),
        corners: corners(&mesh),
        ends: (1..=mesh.num_faces()).map(|face| 3 * face).collect(),
        ..Polygons::default()
    };
    polygons.into_model(loader)
}
