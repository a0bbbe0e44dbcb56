//! What the readers of all formats do to make a triangle mesh of a file's geometry.

pub(crate) mod colors;
pub(crate) mod normals;
pub(crate) mod polygon;
pub(crate) mod polygons;
pub(crate) mod renumber;

use raster_scene::{Part, math::Vec2};

/// The bytes that a part's arrays take.
pub(crate) fn bytes_of(Part { mesh, tangents, colors, more_uvs, rig, .. }: &Part) -> usize {
    let extras = tangents.as_deref().map_or(0, size_of_val) + colors.as_deref().map_or(0, size_of_val);
    let extras = extras + more_uvs.len() * mesh.vertices.len() * size_of::<Vec2>();
    let rig = mesh.vertices.len() * (36 * rig.targets.len() + 8 * rig.influences.len());
    rig + size_of_val(&*mesh.vertices) + size_of_val(&*mesh.triangles) + extras
}
