//! Closed triangle meshes and their connectivity.

use crate::field::Vec3;
use std::collections::BTreeMap;

/// Three vertex indices, anticlockwise from outside.
pub type Face = [usize; 3];

#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub faces: Vec<Face>,
}

/// The directed edges of a face, each followed by the vertex opposite.
pub fn turns([a, b, c]: Face) -> [Face; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// The normal of a triangle, as long as twice its area.
pub fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(&(c - a))
}

impl Mesh {
    pub fn corners(&self, face: Face) -> [Vec3; 3] {
        face.map(|vertex| self.positions[vertex])
    }

    /// For each directed edge, the index of the face on its left and that face's third vertex.
    pub fn edges(&self) -> BTreeMap<(usize, usize), (usize, usize)> {
        let faces = self.faces.iter().enumerate();
        faces.flat_map(|(index, &face)| turns(face).map(|[a, b, c]| ((a, b), (index, c)))).collect()
    }

    /// For each vertex, the far edges of the faces around it.
    pub fn rings(&self) -> Vec<Vec<[usize; 2]>> {
        let mut rings = vec![Vec::new(); self.positions.len()];
        for [a, b, c] in self.faces.iter().copied().flat_map(turns) {
            rings[a].push([b, c]);
        }
        rings
    }

    /// Drops unused vertices and numbers the others in order of first use.
    pub fn compact(&mut self) {
        let old = std::mem::take(&mut self.positions);
        let mut renamed = vec![None; old.len()];
        for vertex in self.faces.as_flattened_mut() {
            *vertex = *renamed[*vertex].get_or_insert_with(|| {
                self.positions.push(old[*vertex]);
                self.positions.len() - 1
            });
        }
    }
}
