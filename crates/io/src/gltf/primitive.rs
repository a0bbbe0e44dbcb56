//! One glTF primitive as a part.

use ::gltf::{Document, Primitive, Semantic, json::Value, mesh::Mode};
use raster_scene::{
    Error, Mesh, Part, Rgba, Vertex,
    animation::{Influence, MorphTarget, Rig},
    math::*,
};

use super::{accessor::Array, attributes::Attributes, data::Buffers, material::Binding};
use crate::{
    loader::Loader,
    mesh::{
        bytes_of,
        normals::{self, Face, Smoothing},
        renumber::Renumbering,
    },
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Topology {
    Triangles,
    Lines,
    Points,
}

impl Topology {
    pub fn of(primitive: &Primitive) -> Self {
        match primitive.mode() {
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => Self::Triangles,
            Mode::Lines | Mode::LineLoop | Mode::LineStrip => Self::Lines,
            Mode::Points => Self::Points,
        }
    }
}

/// How many triangles, lines or points the primitive says that it has, without reading any data.
pub(super) fn count(primitive: &Primitive) -> usize {
    // Without positions, nothing is drawn.
    let Some(positions) = primitive.get(&Semantic::Positions) else { return 0 };
    count_in(primitive.mode(), primitive.indices().unwrap_or(positions).count())
}

fn count_in(mode: Mode, corners: usize) -> usize {
    match mode {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Lines => corners / 2,
        Mode::LineStrip => corners.saturating_sub(1),
        Mode::LineLoop | Mode::Points => corners,
    }
}

/// Reads the primitives of one file.
pub(super) struct Primitives<'a> {
    pub document: &'a Document,
    pub buffers: &'a Buffers<'a>,
    pub renumbering: Renumbering,
}

impl Primitives<'_> {
    /// The primitive and the vertices that it uses, in the mesh's own space. `targets` is the JSON of its morph targets.
    pub fn read(
        &mut self,
        primitive: &Primitive,
        targets: &Value,
        binding: &Binding,
        loader: &mut Loader,
    ) -> Result<Part, String> {
        let attributes = Attributes::new(primitive, self.buffers, loader)?;
        let positions = attributes.get(&Semantic::Positions, &[3])?.ok_or("it has no positions")?;
        let attribute = |semantic: Semantic, widths: &[usize]| match attributes.get(&semantic, widths)? {
            Some(array) if array.len < positions.len => {
                Err(format!("{} has fewer elements than POSITION", semantic.to_string()))
            }
            array => Ok(array),
        };
        let (normals, uvs) =
            (attribute(Semantic::Normals, &[3])?, attribute(Semantic::TexCoords(binding.uv_set), &[2])?);
        let more_uvs = binding.more_uv_sets.iter().map(|&set| attribute(Semantic::TexCoords(set), &[2]));
        let more_uvs: Vec<_> = more_uvs.collect::<Result<_, _>>()?;
        let colors = attribute(Semantic::Colors(0), &[3, 4])?;
        let tangents = attribute(Semantic::Tangents, &[4])?.filter(|_| binding.is_bumpy && normals.is_some());

        let (corners, is_list) = attributes.corners(positions.len)?;
        if let Some(index) = corners.iter().find(|&&i| i as usize >= positions.len) {
            return Err(format!("it uses vertex {index}, but there are {}", positions.len));
        }
        let (used, triangles) =
            self.assemble(if is_list { Mode::Triangles } else { primitive.mode() }, corners, loader);
        let each = || used.iter().map(|&i| i as usize);
        // glTF's v runs down the picture.
        let uv = |[u, v]: [f32; 2]| vec2(finite(u), 1.0 - finite(v));
        let vertex = |i| Vertex {
            position: positions.get(i).into(),
            normal: normals.as_ref().map_or(Vec3::zeros(), |all| normals::unit_or_zero(all.get(i).into())),
            uv: uvs.as_ref().map_or(Vec2::zeros(), |uvs| uv(uvs.get(i))),
        };
        let other_uvs = |set: &Option<Array>| {
            each().map(|i| set.as_ref().map_or_else(|| vertex(i).uv, |set| uv(set.get(i)))).collect()
        };
        let color = |channels: [f32; 4]| Rgba::from(channels.map(|channel| finite(channel).clamp(0.0, 1.0)));
        let mut rig = Rig::default();
        for set in 0.. {
            let joints =
                attribute(Semantic::Joints(set), &[4])?.zip(attribute(Semantic::Weights(set), &[4])?);
            let Some((joints, weights)) = joints else { break };
            loader.unpack(4 * size_of::<Influence>() * used.len())?;
            rig.influences.extend(
                (0..4).map(|k| {
                    each().map(|i| influence(joints.get::<4>(i)[k], weights.get::<4>(i)[k])).collect()
                }),
            );
        }
        normalize(&mut rig.influences);
        for target in targets.as_array().into_iter().flatten() {
            rig.targets.push(self.morph_target(target, &used, normals.is_some(), binding, loader)?);
        }
        rig.is_flat = normals.is_none() && !triangles.is_empty() && rig != Rig::default();
        let mut part = Part {
            mesh: Mesh { vertices: each().map(vertex).collect(), triangles },
            material: binding.material,
            tangents: tangents.map(|tangents| each().map(|i| tangents.get(i).map(finite).into()).collect()),
            colors: colors.map(|colors| each().map(|i| color(colors.get(i))).collect()),
            more_uvs: more_uvs.iter().map(other_uvs).collect(),
            rig,
        };
        if !part.mesh.triangles.is_empty() && normals::any_missing(&part.mesh.vertices) {
            // Each corner may get a vertex of its own, with all that it carries.
            let growth = (3 * part.mesh.triangles.len()).div_ceil(used.len());
            raster_scene::limits::check_memory((growth * bytes_of(&part)) as u64)?;
            let face = |number| Face { number, smoothing: Smoothing::Flat };
            let faces: Vec<_> = (0..part.mesh.triangles.len() as u32).map(face).collect();
            let position_ids: Vec<_> = (0..part.mesh.vertices.len() as u32).collect();
            normals::fill(&mut part, &faces, &position_ids)?;
        }
        Ok(part)
    }

    /// The vertices that are used, and the triangles among them.
    fn assemble(&mut self, mode: Mode, corners: Vec<u32>, loader: &mut Loader) -> (Vec<u32>, Vec<[u32; 3]>) {
        if mode == Mode::Triangles && !corners.len().is_multiple_of(3) {
            loader
                .warnings
                .add(Error::file(loader.path, "a mesh ends with part of a triangle, which is left out"));
        }
        let numbers = 0..count_in(mode, corners.len());
        let triangle = |i: usize| match mode {
            Mode::TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
            Mode::TriangleFan => [i + 1, i + 2, 0],
            _ => [3 * i, 3 * i + 1, 3 * i + 2],
        };
        let segment =
            |i: usize| if mode == Mode::Lines { [2 * i, 2 * i + 1] } else { [i, (i + 1) % corners.len()] };
        match mode {
            Mode::Points => (corners, Vec::new()),
            Mode::Lines | Mode::LineStrip | Mode::LineLoop => {
                (numbers.flat_map(segment).map(|i| corners[i]).collect(), Vec::new())
            }
            _ => {
                let mut triangles: Vec<_> = numbers.map(|i| triangle(i).map(|i| corners[i])).collect();
                (self.renumbering.apply(&mut triangles), triangles)
            }
        }
    }

    fn morph_target(
        &self,
        target: &Value,
        used: &[u32],
        has_normals: bool,
        binding: &Binding,
        loader: &mut Loader,
    ) -> Result<MorphTarget, String> {
        let mut deltas = |name: &str, widths: &[usize]| {
            let Some(index) = target.get(name) else { return Ok(Vec::new()) };
            let array = Array::at(index, widths, self.document, self.buffers)?;
            if used.iter().any(|&i| i as usize >= array.len) {
                return Err(format!("a morph target's {name} has fewer elements than POSITION"));
            }
            loader.unpack(size_of::<Vec4>() * used.len())?;
            let delta = |&i: &u32| array.get::<4>(i as usize).map(finite);
            Ok(used
                .iter()
                .map(|i| Vec4::from_fn(|k, _| if k < array.width { delta(i)[k] } else { 0.0 }))
                .collect::<Vec<_>>())
        };
        let xyz = |deltas: Vec<Vec4>| deltas.iter().map(Vec4::xyz).collect();
        Ok(MorphTarget {
            positions: xyz(deltas("POSITION", &[3])?),
            normals: if has_normals { xyz(deltas("NORMAL", &[3])?) } else { Vec::new() },
            tangents: if has_normals && binding.is_bumpy {
                xyz(deltas("TANGENT", &[3, 4])?)
            } else {
                Vec::new()
            },
            uvs: deltas(&format!("TEXCOORD_{}", binding.uv_set), &[2])?
                .iter()
                .map(|d| vec2(d.x, -d.y))
                .collect(),
            colors: deltas("COLOR_0", &[3, 4])?,
        })
    }
}

fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

/// A joint of no weight may have any number.
fn influence(joint: f32, weight: f32) -> Influence {
    if finite(weight) > 0.0 { Influence { joint: joint as u32, weight } } else { Influence::default() }
}

/// Makes each vertex's weights add up to 1. One with no weight at all follows the first joint.
fn normalize(influences: &mut [Vec<Influence>]) {
    for vertex in 0..influences.first().map_or(0, Vec::len) {
        let sum: f32 = influences.iter().map(|list| list[vertex].weight).sum();
        if sum > 0.0 {
            influences.iter_mut().for_each(|list| list[vertex].weight /= sum);
        } else {
            influences[0][vertex].weight = 1.0;
        }
    }
}
