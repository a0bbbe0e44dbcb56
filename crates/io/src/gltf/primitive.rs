//! One glTF primitive as a part.

use ::gltf::{Primitive, Semantic, mesh::Mode};
use raster_scene::{Error, Mesh, Part, Rgba, Vertex, math::*};

use super::{accessor::Array, data::Buffers, material::Binding};
use crate::{
    loader::Loader,
    mesh::normals::{self, Face, Smoothing},
    mesh::renumber::Renumbering,
};

/// How many triangles the primitive says that it has, without reading any data.
pub(super) fn triangle_count(primitive: &Primitive) -> usize {
    let corners = primitive.indices().or(primitive.get(&Semantic::Positions)).map_or(0, |all| all.count());
    match primitive.mode() {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
    }
}

/// The triangles and the vertices that they use, in the mesh's own space.
pub(super) fn read(
    primitive: &Primitive,
    binding: Binding,
    buffers: &Buffers,
    renumbering: &mut Renumbering,
    loader: &mut Loader,
) -> Result<Part, String> {
    let positions =
        Array::new(&primitive.get(&Semantic::Positions).ok_or("it has no positions")?, &[3], buffers)?;
    let attribute = |semantic: Semantic, widths| match primitive.get(&semantic) {
        Some(accessor) if accessor.count() < positions.len => {
            Err(format!("{} has fewer elements than POSITION", semantic.to_string()))
        }
        accessor => accessor.map(|accessor| Array::new(&accessor, widths, buffers)).transpose(),
    };
    let (normals, uvs) =
        (attribute(Semantic::Normals, &[3])?, attribute(Semantic::TexCoords(binding.uv_set), &[2])?);
    let colors = attribute(Semantic::Colors(0), &[3, 4])?;
    let tangents = attribute(Semantic::Tangents, &[4])?.filter(|_| binding.is_bumpy && normals.is_some());

    let mut triangles = triangles(primitive, positions.len, buffers, loader)?;
    let used = renumbering.apply(&mut triangles);
    let used = || used.iter().map(|&i| i as usize);
    let finite = |x: f32| if x.is_finite() { x } else { 0.0 };
    let vertex = |i| Vertex {
        position: positions.get(i).into(),
        normal: normals
            .as_ref()
            .map_or(Vec3::zeros(), |normals| normals::unit_or_zero(normals.get(i).into())),
        // glTF's v runs down the picture.
        uv: uvs.as_ref().map(|uvs| uvs.get(i).map(finite)).map_or(Vec2::zeros(), |[u, v]| vec2(u, 1.0 - v)),
    };
    let color = |channels: [f32; 4]| Rgba::from(channels.map(|channel| finite(channel).clamp(0.0, 1.0)));
    let mut part = Part {
        mesh: Mesh { vertices: used().map(vertex).collect(), triangles },
        material: binding.material,
        tangents: tangents.map(|tangents| used().map(|i| tangents.get(i).into()).collect()),
        colors: colors.map(|colors| used().map(|i| color(colors.get(i))).collect()),
    };
    if normals::any_missing(&part.mesh.vertices) {
        let face = |number| Face { number, smoothing: Smoothing::Flat };
        let faces: Vec<_> = (0..part.mesh.triangles.len() as u32).map(face).collect();
        let position_ids: Vec<_> = (0..part.mesh.vertices.len() as u32).collect();
        normals::fill(&mut part, &faces, &position_ids)?;
    }
    Ok(part)
}

fn triangles(
    primitive: &Primitive,
    vertex_count: usize,
    buffers: &Buffers,
    loader: &mut Loader,
) -> Result<Vec<[u32; 3]>, String> {
    let indices = primitive.indices().map(|indices| Array::new(&indices, &[1], buffers)).transpose()?;
    let corner_count = indices.as_ref().map_or(vertex_count, |indices| indices.len);
    if primitive.mode() == Mode::Triangles && !corner_count.is_multiple_of(3) {
        loader
            .warnings
            .add(Error::file(loader.path, "a mesh ends with part of a triangle, which is left out"));
    }
    let corners = |i: usize| match primitive.mode() {
        Mode::TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
        Mode::TriangleFan => [i + 1, i + 2, 0],
        _ => [3 * i, 3 * i + 1, 3 * i + 2],
    };
    let index = |corner: usize| indices.as_ref().map_or(corner as u32, |indices| indices.index(corner));
    let triangles: Vec<_> = (0..triangle_count(primitive)).map(|i| corners(i).map(index)).collect();
    match triangles.as_flattened().iter().find(|&&i| i as usize >= vertex_count) {
        Some(index) => Err(format!("a triangle uses vertex {index}, but there are {vertex_count}")),
        None => Ok(triangles),
    }
}
