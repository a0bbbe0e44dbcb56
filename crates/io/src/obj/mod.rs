//! Wavefront OBJ. Lines go through [`clean`] to tobj, which joins each distinct `v/vt/vn` into a vertex.
//! Then polygons become triangles, missing normals are made, and the triangles are sorted by material.

mod clean;
mod face;
mod illum;
mod library;
mod map;
mod mtl;
mod statement;
mod wire;

use std::iter;

use raster_scene::{Error, Mesh, Model, Part, Result, Vertex, limits, math::*};

use self::{
    clean::Metadata,
    statement::{Statements, first_word, words},
};
use crate::{
    loader::Loader,
    mesh::{
        colors::vertex_colors,
        normals::{self, Face},
        polygon::{CONCAVE_CORNERS, Triangulator},
        renumber::Renumbering,
    },
};

pub(crate) fn read(text: String, loader: &mut Loader) -> Result<Model> {
    // Each triangle takes a space, and counting those is much quicker than counting triangles.
    let spaces =
        |chunk: &[u8]| usize::from(chunk.iter().map(|byte| u8::from(!byte.is_ascii_graphic())).sum::<u8>());
    if text.as_bytes().chunks(128).map(spaces).sum::<usize>() > limits::TRIANGLES {
        loader.check_triangle_count(faces(&text).map(|(_, corners)| corners - 2).sum(), 0)?;
    }
    let (groups, metadata) = clean::parse(&text, loader)?;
    match metadata.first_wire {
        _ if metadata.runs.is_empty() => return wire::read(&text, &metadata.colors, loader),
        Some(line) => loader.warnings.add(Error::at_line(
            loader.path,
            line,
            "points and lines are not drawn among faces",
        )),
        None => {}
    }
    let vertex_count = groups.iter().map(|group| group.mesh.positions.len() / 3).sum();
    loader.check_memory(52 * vertex_count + 28 * triangle_count(&metadata))?;
    let mut whole = Triangulation::new(groups, vertex_count, &metadata).map_err(|face| {
        let line = faces(&text).nth(face).map_or(0, |(line, _)| line);
        let message =
            format!("a concave face has more than {CONCAVE_CORNERS} corners; export it as triangles");
        Error::at_line(loader.path, line, message)
    })?;
    drop(text);
    whole.part.colors = vertex_colors(&metadata.colors, whole.position_ids.iter().copied());
    if loader.wants_normals && normals::any_missing(&whole.part.mesh.vertices) {
        normals::fill(&mut whole.part, &whole.faces, &whole.position_ids)
            .map_err(|why| Error::file(loader.path, why))?;
    }
    if !loader.wants_materials {
        if crate::inputs::are_protected() {
            library::find_maps(&metadata, loader);
        }
        return Ok(Model { parts: vec![whole.part], ..Model::default() });
    }
    let (materials, material_of_run) = library::materials(&metadata, loader);
    let parts = match materials.len() {
        0 | 1 => vec![whole.part],
        count => {
            loader.check_memory(52 * whole.part.mesh.vertices.len() + 24 * whole.runs.len())?;
            whole.split(count, &material_of_run)
        }
    };
    Ok(Model { parts, materials, ..Model::default() })
}

/// The line of each face, and its number of corners.
fn faces(text: &str) -> impl Iterator<Item = (usize, usize)> {
    Statements::new(text).filter_map(|(line, statement)| {
        let (keyword, rest) = first_word(&statement);
        let is_face = ["f", "fo"].iter().any(|face| keyword.eq_ignore_ascii_case(face));
        is_face.then(|| (line, words(rest).count())).filter(|&(_, corners)| corners >= 3)
    })
}

/// A polygon of n corners makes n − 2.
fn triangle_count(metadata: &Metadata) -> usize {
    metadata.position_ids.len() - 2 * metadata.runs.iter().map(|(_, faces)| faces).sum::<usize>()
}

/// All the file's triangles, in its order.
struct Triangulation {
    part: Part,
    /// For each vertex, which `v` it is.
    position_ids: Vec<u32>,
    /// For each triangle, its polygon.
    faces: Vec<Face>,
    /// For each triangle, an index into [`Metadata::runs`].
    runs: Vec<u32>,
}

impl Triangulation {
    /// Fails with the number of a face that cannot be triangulated.
    fn new(groups: Vec<tobj::Model>, vertex_count: usize, metadata: &Metadata) -> Result<Self, usize> {
        let (mut vertices, mut position_ids) =
            (Vec::with_capacity(vertex_count), Vec::with_capacity(vertex_count));
        let count = triangle_count(metadata);
        let (mut triangles, mut faces, mut runs) =
            (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
        let states =
            (0..).zip(&metadata.runs).flat_map(|(run, &(state, faces))| iter::repeat_n((run, state), faces));
        let (mut states, mut corner_ids) = ((0..).zip(states), metadata.position_ids.iter());
        let (mut triangulator, mut polygon) = (Triangulator::default(), Vec::new());

        for tobj::Model { mesh, .. } in groups {
            // tobj numbers vertices as faces first use them, and lists only the uv and normals that they have.
            let base = vertices.len() as u32;
            let (mut uvs, mut normals) =
                (mesh.texcoords.as_chunks().0.iter(), mesh.normals.as_chunks().0.iter());
            let (mut indices, mut arities) = (mesh.indices.iter(), mesh.face_arities.iter());
            while indices.len() > 0
                && let Some((number, (run, state))) = states.next()
            {
                polygon.clear();
                let corners = indices.by_ref().take(arities.next().map_or(3, |&arity| arity as usize));
                for (&index, &position_id) in corners.zip(&mut corner_ids) {
                    polygon.push(base + index);
                    if (base + index) as usize == vertices.len() {
                        let uv = state.has_uvs.then(|| uvs.next()).flatten();
                        let normal = state.has_normals.then(|| normals.next()).flatten();
                        vertices.push(Vertex {
                            position: mesh.positions.as_chunks().0[index as usize].into(),
                            normal: normal
                                .map_or(Vec3::zeros(), |&normal| normals::unit_or_zero(normal.into())),
                            uv: uv.map_or(Vec2::zeros(), |&uv| uv.into()),
                        });
                        position_ids.push(position_id);
                    }
                }
                triangulator.triangulate(&polygon, &vertices, &mut triangles).map_err(|_| number as usize)?;
                faces.resize(triangles.len(), Face { number, smoothing: state.smoothing });
                runs.resize(triangles.len(), run);
            }
        }
        let part = Part { mesh: Mesh { vertices, triangles }, ..Part::default() };
        Ok(Self { part, position_ids, faces, runs })
    }

    /// One part for each of `count` materials.
    fn split(&self, count: usize, material_of_run: &[usize]) -> Vec<Part> {
        let mut sorted = vec![Vec::new(); count];
        for (&triangle, &run) in self.part.mesh.triangles.iter().zip(&self.runs) {
            sorted[material_of_run[run as usize]].push(triangle);
        }
        let mut renumbering = Renumbering::default();
        let part = |(material, mut triangles): (usize, Vec<_>)| {
            let origins = renumbering.apply(&mut triangles);
            Part { material, ..self.part.gather(&origins, triangles) }
        };
        sorted.into_iter().enumerate().map(part).collect()
    }
}
