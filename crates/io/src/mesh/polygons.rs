//! From lists of vertices and faces, as PLY, STL and Draco files have them, to a model.

use raster_scene::{Error, Material, Mesh, Model, Part, Result, Rgb, Rgba, Vertex, math::*};

use super::{
    normals::{self, Face, Smoothing},
    polygon::{CONCAVE_CORNERS, Triangulator},
};
use crate::loader::Loader;

/// A file's geometry, unchecked. A list that the file does not have is empty.
#[derive(Default)]
pub(crate) struct Polygons {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Rgba>,
    /// The vertices of all faces, end to end.
    pub corners: Vec<u32>,
    /// Where each face ends in `corners`.
    pub ends: Vec<usize>,
    pub corner_uvs: Vec<Vec2>,
    pub face_colors: Vec<Rgba>,
    /// The two vertices of each line segment, end to end.
    pub edges: Vec<u32>,
    /// The vertices that are drawn as points.
    pub points: Vec<u32>,
}

impl Polygons {
    pub fn end_face(&mut self) {
        self.ends.push(self.corners.len());
    }

    /// The model of its faces, edges and points. Without any, each vertex is a point.
    pub fn into_model(self, loader: &Loader) -> Result<Model> {
        let broken = |why: String| Error::file(loader.path, format!("{why}; export the model again"));
        let count = self.positions.len();
        for &index in self.corners.iter().chain(&self.edges).chain(&self.points) {
            match self.positions.get(index as usize) {
                None => return Err(broken(format!("it uses vertex {index}, but there are {count}"))),
                Some(position) if !is_finite(position) => {
                    return Err(broken(format!("the position of vertex {index} is not finite")));
                }
                Some(_) => {}
            }
        }
        let triangles = self.faces().map(|face| face.len().saturating_sub(2)).sum();
        loader.check_triangle_count(triangles, 0)?;
        loader.check_memory(100 * count + 50 * (self.edges.len() + self.points.len()) + 40 * triangles)?;

        let (all, mut model) = (self.vertices(), Model::default());
        let is_colored = !self.colors.is_empty() || !self.face_colors.is_empty();
        let plain = Material::default();
        // Vertex colours are the whole colour, and a scan's already hold its highlights.
        model.materials = vec![if is_colored {
            Material { color: Rgb::WHITE, specular: Rgb::BLACK, ..plain }
        } else {
            plain
        }];
        if !self.edges.is_empty() {
            model.lines.push(all.gather(&self.edges, Vec::new()));
        }
        if !self.points.is_empty() {
            model.points.push(all.gather(&self.points, Vec::new()));
        }
        if triangles > 0 {
            model.parts.push(self.surface(all, loader).map_err(|why| Error::file(loader.path, why))?);
        } else if model.is_empty() {
            loader.check_triangle_count(count, 0)?;
            // Scanners write NaN where they saw nothing.
            let seen: Vec<_> =
                (0..count as u32).filter(|&i| is_finite(&self.positions[i as usize])).collect();
            model.points.extend((!seen.is_empty()).then(|| all.gather(&seen, Vec::new())));
        }
        Ok(model)
    }

    /// Each face's range in `corners`.
    fn faces(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        [&0].into_iter().chain(&self.ends).zip(&self.ends).map(|(&start, &end)| start..end)
    }

    fn vertices(&self) -> Part {
        let vertex = |(i, &position)| Vertex {
            position,
            normal: self.normals.get(i).map_or(Vec3::zeros(), |&normal| normals::unit_or_zero(normal)),
            uv: uv_at(&self.uvs, i),
        };
        let mesh =
            Mesh { vertices: self.positions.iter().enumerate().map(vertex).collect(), triangles: Vec::new() };
        Part { mesh, colors: (!self.colors.is_empty()).then(|| self.colors.clone()), ..Part::default() }
    }

    fn surface(&self, mut part: Part, loader: &Loader) -> Result<Part, String> {
        // What belongs to a face or a corner gives each corner a vertex of its own.
        let has_face_colors = !self.face_colors.is_empty() && self.colors.is_empty();
        let is_split = has_face_colors || !self.corner_uvs.is_empty();
        let own: Vec<_> =
            (0..if is_split { self.corners.len() } else { self.positions.len() } as u32).collect();
        let (corners, position_ids) = if is_split { (&own, &self.corners) } else { (&self.corners, &own) };
        if is_split {
            raster_scene::limits::check_memory(80 * own.len() as u64)?;
            part = part.gather(&self.corners, Vec::new());
            for (i, vertex) in part.mesh.vertices.iter_mut().enumerate().take(self.corner_uvs.len()) {
                vertex.uv = uv_at(&self.corner_uvs, i);
            }
            if has_face_colors {
                let colors =
                    self.faces().zip(&self.face_colors).flat_map(|(face, &color)| face.map(move |_| color));
                part.colors = Some(colors.collect());
            }
        }
        let (mut triangulator, mut faces) = (Triangulator::default(), Vec::new());
        for (number, face) in (0..).zip(self.faces()).filter(|(_, face)| face.len() >= 3) {
            let Mesh { vertices, triangles } = &mut part.mesh;
            triangulator.triangulate(&corners[face], vertices, triangles).map_err(|_| {
                format!("a concave face has more than {CONCAVE_CORNERS} corners; export it as triangles")
            })?;
            faces.resize(triangles.len(), Face { number, smoothing: Smoothing::ByAngle });
        }
        for vertex in part.mesh.vertices.iter_mut().filter(|vertex| !is_finite(&vertex.position)) {
            // No face uses it.
            vertex.position = Vec3::zeros();
        }
        if loader.wants_normals && normals::any_missing(&part.mesh.vertices) {
            normals::fill(&mut part, &faces, position_ids)?;
        }
        Ok(part)
    }
}

fn is_finite(position: &Vec3) -> bool {
    position.iter().all(|c| c.is_finite())
}

fn uv_at(uvs: &[Vec2], i: usize) -> Vec2 {
    uvs.get(i).copied().filter(|uv| uv.sum().is_finite()).unwrap_or_default()
}
