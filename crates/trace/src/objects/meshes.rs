//! All the meshes of a scene, under one BVH.

use std::ops::Range;

use raster_scene::{Part, Vertex, math::*, pages, simd::prefetch};
use rayon::prelude::*;

use crate::{
    Surface,
    batch::{BATCH, Rays, select},
    bvh::{Split, TriangleBvh},
    shape::{FacePlane, Triangle, uniform_barycentric, with_attributes},
};

/// About as many faces as stay in a processor's cache.
const CACHED_FACES: usize = 10_000;

/// A triangle's vertices, and the part that holds them.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Face {
    corners: [u32; 3],
    part: u32,
    plane: FacePlane,
}

/// Faces are numbered through all the parts in turn.
pub(crate) struct Meshes {
    parts: Vec<Part>,
    faces: Vec<Face>,
    pub bvh: TriangleBvh,
}

impl Meshes {
    pub fn new(mut parts: Vec<Part>) -> Self {
        let count = parts.iter().map(|part| part.mesh.triangles.len()).sum();
        let (mut faces, mut positions) = (pages::with_capacity(count), pages::with_capacity(count));
        for (part, Part { mesh, .. }) in (0..).zip(&mut parts) {
            pages::collapse(&mesh.vertices);
            let triangles = std::mem::take(&mut mesh.triangles);
            let place = |corners: &[u32; 3]| corners.map(|i| mesh.vertices[i as usize].position);
            positions.par_extend(triangles.par_iter().map(place));
            let placed = triangles.par_iter().zip(&positions[faces.len()..]);
            faces.par_extend(placed.map(|(&corners, &at)| Face { corners, part, plane: FacePlane::new(at) }));
        }
        let bvh = TriangleBvh::new(&positions, Split::Sah);
        Self { parts, faces, bvh }
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    #[inline]
    pub fn part_of(&self, face: u32) -> usize {
        self.faces[face as usize].part as usize
    }

    /// Asks for the faces that `count` rays have hit, and their vertices. In a large scene they are far apart,
    /// and a short loop has them fetched side by side.
    pub fn prefetch(&self, rays: &Rays, count: usize) {
        if self.faces.len() > CACHED_FACES {
            let mut list = [0; BATCH];
            let hits = select(count, &mut list, |i| rays.target[i] == Rays::MESH);
            let faces = || hits.iter().map(|&i| &self.faces[rays.piece[usize::from(i)] as usize]);
            faces().for_each(|face| prefetch(face));
            for vertex in faces().flat_map(|face| self.vertices(*face)) {
                prefetch(&vertex.position);
                prefetch(&vertex.uv);
            }
        }
    }

    pub fn face_count(&self) -> u32 {
        self.faces.len() as u32
    }

    pub fn faces_of(&self, part: usize) -> Range<u32> {
        let start = |part| self.faces.partition_point(|face| (face.part as usize) < part) as u32;
        start(part)..start(part + 1)
    }

    pub fn triangle(&self, face: u32) -> Triangle {
        Triangle(self.vertices(self.faces[face as usize]).map(|vertex| *vertex))
    }

    /// A uniform point of a face.
    #[inline(always)]
    pub fn sample(&self, face: u32, u: Vec2) -> Surface {
        self.surface(face, uniform_barycentric(u))
    }

    #[inline(always)]
    pub fn surface(&self, face: u32, barycentric: Vec2) -> Surface {
        let (plane, vertices) = self.face(face);
        self.attributes(plane.surface(vertices, barycentric), face, barycentric)
    }

    #[inline(always)]
    pub fn face(&self, face: u32) -> (FacePlane, [&Vertex; 3]) {
        let face = self.faces[face as usize];
        (face.plane, self.vertices(face))
    }

    /// `surface`, with all that a face has there besides its vertices.
    #[inline(always)]
    pub fn attributes(&self, surface: Surface, face: u32, barycentric: Vec2) -> Surface {
        let face = self.faces[face as usize];
        with_attributes(surface, &self.parts[face.part as usize], face.corners, barycentric)
    }

    #[inline]
    pub fn has_one_uv_set(&self, part: usize) -> bool {
        self.parts[part].more_uvs.is_empty()
    }

    #[inline(always)]
    fn vertices(&self, Face { corners: [a, b, c], part, .. }: Face) -> [&Vertex; 3] {
        let vertices = &self.parts[part as usize].mesh.vertices;
        [&vertices[a as usize], &vertices[b as usize], &vertices[c as usize]]
    }
}
