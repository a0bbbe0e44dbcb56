//! The parts of the cow, joined into one mesh with one texture.

use crate::field::{Field, Vec2, Vec3, normal};
use crate::mesh::Mesh;
use crate::paint::{self, Paint};
use crate::{atlas, contour::contour, shape, simplify::simplify};

/// A closed surface. Parts simply overlap, which gives crisp lines where they meet.
#[derive(Clone, Copy)]
pub struct Part {
    pub shape: Field,
    pub paint: fn(Vec3) -> Paint,
    triangles: usize,
}

const PARTS: [Part; 6] = [
    Part { shape: shape::hide, paint: paint::hide, triangles: 4100 },
    Part { shape: shape::horns, paint: paint::horns, triangles: 440 },
    Part { shape: shape::forelock, paint: paint::hair, triangles: 520 },
    Part { shape: shape::tail, paint: paint::tail, triangles: 420 },
    Part { shape: shape::collar, paint: paint::collar, triangles: 560 },
    Part { shape: shape::bell, paint: paint::bell, triangles: 260 },
];

#[derive(Default)]
pub struct Model {
    pub mesh: Mesh,
    /// One for each vertex.
    pub normals: Vec<Vec3>,
    /// The part that each face belongs to.
    pub parts: Vec<Part>,
    /// The corners of each face in the texture, in texels from the bottom left.
    pub texels: Vec<[Vec2; 3]>,
}

impl Model {
    pub fn cow() -> Self {
        let mut cow = Self::default();
        for part in PARTS {
            let Mesh { positions, faces } = simplify(contour(part.shape), part.shape, part.triangles);
            let first = cow.mesh.positions.len();
            cow.mesh.faces.extend(faces.iter().map(|face| face.map(|vertex| first + vertex)));
            cow.parts.resize(cow.mesh.faces.len(), part);
            cow.normals.extend(positions.iter().map(|&p| normal(part.shape, p)));
            cow.mesh.positions.extend(positions);
        }
        cow.texels = atlas::unwrap(&cow.mesh);
        cow
    }
}
