//! Tangents by MikkTSpace, the standard that normal maps are baked against.

use std::ops::Range;

use bevy_mikktspace::{Geometry, TangentSpace};
use rayon::prelude::*;

use super::{Mesh, TangentVertex, Vertex, split_vertices};
use crate::math::*;

/// MikkTSpace takes quadratic time in the triangles at one point. With more than this, each keeps its own tangent.
const MAX_VALENCE: u32 = 256;
/// Fewer triangles are not worth a thread.
const FACES_PER_THREAD: usize = 1024;

impl Mesh {
    /// The same triangles with a unit tangent at each vertex, perpendicular to its normal.
    ///
    /// A vertex is doubled where its triangles disagree, as on the seam of a mirrored texture. Where
    /// the uv say nothing, as on a mesh that has none, the tangent is any perpendicular.
    ///
    /// ```
    /// # use raster_scene::prelude::*;
    /// let corner = |u, v: f32| Vertex { position: vec3(-v, u, 0.0), normal: Vec3::z(), uv: vec2(u, v) };
    /// let mesh = Mesh::from_triangles([[corner(0.0, 0.0), corner(1.0, 0.0), corner(0.0, 1.0)]]);
    /// assert_eq!(mesh.with_tangents().vertices[0].tangent, vec4(0.0, 1.0, 0.0, 1.0));
    /// ```
    pub fn with_tangents(&self) -> Mesh<TangentVertex> {
        self.split_by_tangent().0
    }

    /// [`with_tangents`](Self::with_tangents), and which of these vertices each new one came from.
    pub(crate) fn split_by_tangent(&self) -> (Mesh<TangentVertex>, Vec<u32>) {
        let mut triangles = self.triangles.clone();
        let (origins, tangents) =
            split_vertices(&mut triangles, self.vertices.len(), self.corner_tangents(), Vec4::zeros());
        let vertices = origins.iter().zip(tangents).map(|(&origin, tangent)| {
            let vertex = self.vertices[origin as usize];
            TangentVertex { vertex, tangent: orthonormal_tangent(tangent, vertex.normal) }
        });
        (Mesh { vertices: vertices.collect(), triangles }, origins)
    }

    /// A tangent for each corner of each triangle, or zero where there is none.
    fn corner_tangents(&self) -> Vec<Vec4> {
        let position_ids = self.position_ids();
        let mut valences = vec![0; position_ids.len()];
        self.triangles.as_flattened().iter().for_each(|&i| valences[position_ids[i as usize]] += 1);
        let (mut faces, mut tangents) = (Vec::new(), vec![Vec4::zeros(); 3 * self.triangles.len()]);
        for (face, (triangle, corners)) in self.triangles.iter().zip(self.corners()).enumerate() {
            let Some(own) = face_tangent(corners) else { continue };
            if triangle.iter().any(|&i| valences[position_ids[i as usize]] > MAX_VALENCE) {
                tangents[3 * face..][..3].fill(own);
            } else {
                faces.push(face);
            }
        }
        let found: Vec<_> =
            self.slabs(&faces).into_par_iter().map(|slab| self.tangents_in(slab, &faces)).collect();
        found.into_iter().flatten().for_each(|(corner, tangent)| tangents[corner] = tangent);
        tangents
    }

    /// A range of x for each thread, with about as many of the `faces` in each.
    fn slabs(&self, faces: &[usize]) -> Vec<Range<f32>> {
        let count = (faces.len() / FACES_PER_THREAD).clamp(1, rayon::current_num_threads());
        let x = |&face: &usize| self.vertices[self.triangles[face][0] as usize].position.x;
        let mut samples: Vec<_> = faces.iter().step_by(64).map(x).collect();
        samples.sort_by(f32::total_cmp);
        let cut = |i: usize| match i {
            0 => f32::NEG_INFINITY,
            _ if i == count => f32::INFINITY,
            _ => samples[i * samples.len() / count],
        };
        (0..count).map(|i| cut(i)..cut(i + 1)).collect()
    }

    /// The number and the tangent of each corner of `faces` that lies in `slab`. A tangent depends only on the triangles
    /// that meet at its corner, so how the mesh is cut changes none.
    fn tangents_in(&self, slab: Range<f32>, faces: &[usize]) -> Vec<(usize, Vec4)> {
        let is_inside = |&vertex: &u32| slab.contains(&self.vertices[vertex as usize].position.x);
        let faces =
            faces.iter().copied().filter(|&face| self.triangles[face].iter().any(is_inside)).collect();
        let mut geometry = MikkGeometry { mesh: self, faces, tangents: Vec::new() };
        // A failure leaves zeros, which get stand-ins like any other gap.
        let _ = bevy_mikktspace::generate_tangents(&mut geometry);
        geometry.tangents.retain(|&(corner, _)| is_inside(&self.triangles.as_flattened()[corner]));
        geometry.tangents
    }
}

/// The direction in which u grows across a triangle, and whether its texture is mirrored, if its uv tell.
fn face_tangent([a, b, c]: [&Vertex; 3]) -> Option<Vec4> {
    let (first, second) = (b.uv - a.uv, c.uv - a.uv);
    let sign = Some(first.perp(&second)).filter(|area| area.is_normal())?.signum();
    let along = (b.position - a.position) * second.y - (c.position - a.position) * first.y;
    Some(direction(along * sign).ok()?.push(sign))
}

/// `tangent` made a unit vector perpendicular to `normal`, or any such vector if it cannot be.
pub fn orthonormal_tangent(tangent: Vec4, normal: Vec3) -> Vec4 {
    let normal = direction(normal).map_or(Vec3::z(), UnitVec3::into_inner);
    let along = tangent.xyz() - normal * normal.dot(&tangent.xyz());
    let along = if along.norm() > 1e-6 { direction(along).ok() } else { None };
    along.map_or(perpendiculars(normal).0, UnitVec3::into_inner).push(if tangent.w < 0.0 {
        -1.0
    } else {
        1.0
    })
}

/// Some of a mesh's triangles, as the library wants to see them.
struct MikkGeometry<'a> {
    mesh: &'a Mesh,
    faces: Vec<usize>,
    /// Each with the number of its corner in the whole mesh.
    tangents: Vec<(usize, Vec4)>,
}

impl MikkGeometry<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.mesh.vertices[self.mesh.triangles[self.faces[face]][corner] as usize]
    }
}

impl Geometry for MikkGeometry<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        unit(self.vertex(face, corner).normal).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.vertex(face, corner).uv.into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents.push((3 * self.faces[face] + corner, space.tangent_encoded().into()));
        }
    }
}
