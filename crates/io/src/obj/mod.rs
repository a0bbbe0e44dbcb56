//! Wavefront OBJ. Lines go through [`tidy`] to tobj, which joins each distinct `v/vt/vn` into a vertex.
//! Then polygons become triangles, missing normals are made, and the triangles are sorted by material.

mod library;
mod map;
mod mtl;
mod relay;
mod statement;
mod tidy;

use raster_scene::{Error, Material, Mesh, Model, Part, Result, Rgb, Vertex, limits, math::*};

use self::{
    statement::{first_word, statements, words},
    tidy::Notes,
};
use crate::{
    colors::{vertex_color, white_of},
    loader::Loader,
    normals::{self, Face},
    polygon::{CONCAVE_CORNERS, Triangulator},
    renumber::Renumbering,
};

pub(crate) fn read(text: String, loader: &mut Loader) -> Result<Model> {
    // Each triangle takes a space, and counting those is much quicker than counting triangles.
    let spaces =
        |chunk: &[u8]| usize::from(chunk.iter().map(|byte| u8::from(!byte.is_ascii_graphic())).sum::<u8>());
    if text.as_bytes().chunks(128).map(spaces).sum::<usize>() > limits::TRIANGLES {
        loader.check_triangle_count(faces(&text).map(|(_, corners)| corners - 2).sum(), 80)?;
    }
    let (groups, notes) = parse(&text, loader)?;
    let mut whole = Surface::new(groups, &notes).map_err(|face| {
        let line = faces(&text).nth(face).map_or(0, |(line, _)| line);
        let message =
            format!("a concave face has more than {CONCAVE_CORNERS} corners; export it as triangles");
        Error::at_line(loader.path, line, message)
    })?;
    drop(text);
    whole.color(&notes.colors);
    if loader.wants_normals && !whole.faces.is_empty() {
        normals::fill(&mut whole.part, &whole.faces, &whole.places);
    }
    if !loader.wants_materials {
        return Ok(Model { parts: vec![whole.part], ..Model::default() });
    }
    let (materials, numbers) = library::materials(&notes, loader);
    Ok(whole.split(materials, |name| numbers[&name]))
}

/// The line of each face, and its number of corners.
fn faces(text: &str) -> impl Iterator<Item = (usize, usize)> {
    statements(text).filter_map(|(line, statement)| {
        let (keyword, rest) = first_word(&statement);
        let is_face = ["f", "fo"].iter().any(|face| keyword.eq_ignore_ascii_case(face));
        is_face.then(|| (line, words(rest).count())).filter(|&(_, corners)| corners >= 3)
    })
}

/// Runs the pass and tobj side by side, so that the pass adds little time and no second copy of the text.
fn parse(text: &str, loader: &mut Loader) -> Result<(Vec<tobj::Model>, Notes)> {
    let path = loader.path;
    let (sink, mut source) = relay::relay();
    std::thread::scope(|scope| {
        let pass = std::thread::Builder::new()
            .spawn_scoped(scope, || tidy::tidy(text, path, loader.origin, &mut loader.warnings, sink));
        let pass = pass.map_err(|error| Error::file(path, error))?;
        let options = tobj::LoadOptions { single_index: true, ..Default::default() };
        let parsed = tobj::load_obj_buf(&mut source, &options, |_| Ok(Default::default()));
        // If tobj stopped early, the pass must not wait for it.
        drop(source);
        let notes = pass.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok((parsed.map_err(|error| Error::file(path, error))?.0, notes))
    })
}

/// All the file's triangles, in its order.
#[derive(Default)]
struct Surface {
    part: Part,
    /// For each triangle, its polygon. Empty unless some normals must be made.
    faces: Vec<Face>,
    /// For each vertex, which `v` it is.
    places: Vec<u32>,
    /// Where each run of triangles ends, and which of [`Notes::materials`] it has.
    runs: Vec<(usize, Option<usize>)>,
}

impl Surface {
    /// Fails with the number of a face that cannot be cut up.
    fn new(groups: Vec<tobj::Model>, notes: &Notes) -> Result<Self, usize> {
        let mut vertices =
            Vec::with_capacity(groups.iter().map(|group| group.mesh.positions.len() / 3).sum());
        let (mut corners, mut sizes) = (Vec::with_capacity(notes.places.len()), Vec::new());
        for tobj::Model { mesh, .. } in groups {
            corners.extend(mesh.indices.iter().map(|i| vertices.len() as u32 + i));
            vertices.extend((0..mesh.positions.len() / 3).map(|i| vertex(&mesh, i)));
            match mesh.face_arities.len() {
                0 => sizes.resize(sizes.len() + mesh.indices.len() / 3, 3),
                _ => sizes.extend(mesh.face_arities),
            }
        }
        let mut surface = Self { places: vec![0; vertices.len()], ..Self::default() };
        corners.iter().zip(&notes.places).for_each(|(&i, &place)| surface.places[i as usize] = place);

        let (mut triangulator, mut triangles) =
            (Triangulator::default(), Vec::with_capacity(corners.len() - 2 * sizes.len()));
        let needs_faces = normals::any_missing(&vertices);
        let (mut corners, mut sizes) = (&corners[..], (0..).zip(sizes));
        for run in &notes.runs {
            for (number, size) in sizes.by_ref().take(run.faces) {
                let polygon;
                (polygon, corners) = corners.split_at(size as usize);
                triangulator.cut(polygon, &vertices, &mut triangles).map_err(|_| number as usize)?;
                if needs_faces {
                    surface.faces.resize(triangles.len(), Face { number, smoothing: run.smoothing });
                }
            }
            surface.runs.push((triangles.len(), run.material));
        }
        surface.part.mesh = Mesh { vertices, triangles };
        Ok(surface)
    }

    /// Gives the vertices the `colors` of their `v` lines, and white where a line has none.
    fn color(&mut self, colors: &[Option<Rgb>]) {
        let white = white_of(colors.iter().flatten().map(|color| color.max_channel()));
        let color = |&place: &u32| {
            let given = colors.get(place as usize).copied().flatten();
            given.map_or(Rgb::WHITE, |color| vertex_color(color, white)).into()
        };
        self.part.colors = (!colors.is_empty()).then(|| self.places.iter().map(color).collect());
    }

    /// One part for each material.
    fn split(self, materials: Vec<Material>, number_of: impl Fn(Option<usize>) -> usize) -> Model {
        if materials.len() <= 1 {
            return Model { parts: vec![self.part], materials, ..Model::default() };
        }
        let (mut sorted, mut start) = (vec![Vec::new(); materials.len()], 0);
        for &(end, name) in &self.runs {
            sorted[number_of(name)].extend_from_slice(&self.part.mesh.triangles[start..end]);
            start = end;
        }
        let mut renumbering = Renumbering::default();
        let parts = sorted.into_iter().enumerate().map(|(material, mut triangles)| {
            let origins = renumbering.apply(&mut triangles);
            Part { material, ..self.part.gather(&origins, triangles) }
        });
        Model { parts: parts.collect(), materials, ..Model::default() }
    }
}

fn vertex(mesh: &tobj::Mesh, i: usize) -> Vertex {
    Vertex {
        position: Vec3::from_column_slice(&mesh.positions[3 * i..][..3]),
        normal: mesh
            .normals
            .get(3 * i..3 * i + 3)
            .map_or(Vec3::zeros(), |n| normals::usable(Vec3::from_column_slice(n))),
        uv: mesh.texcoords.get(2 * i..2 * i + 2).map_or(Vec2::zeros(), Vec2::from_column_slice),
    }
}
