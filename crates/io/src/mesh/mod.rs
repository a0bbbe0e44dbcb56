//! What the readers of all formats do to make a triangle mesh of a file's geometry.

pub(crate) mod colors;
pub(crate) mod normals;
pub(crate) mod polygon;
pub(crate) mod polygons;
pub(crate) mod renumber;

use raster_scene::Part;

/// The bytes that a part's arrays take.
pub(crate) fn bytes_of(Part { mesh, tangents, colors, second_uvs, rig, .. }: &Part) -> usize {
    let extras = tangents.as_deref().map_or(0, size_of_val) + colors.as_deref().map_or(0, size_of_val);
    let extras = extras + second_uvs.as_deref().map_or(0, size_of_val);
    let rig = mesh.vertices.len() * (36 * rig.targets.len() + 8 * rig.influences.len());
    rig + size_of_val(&*mesh.vertices) + size_of_val(&*mesh.triangles) + extras
}
