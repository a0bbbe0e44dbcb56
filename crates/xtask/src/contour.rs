//! Marching tetrahedra: a dense, closed mesh of the surface where a field is zero.

use crate::field::{Field, Vec3, vec3};
use crate::mesh::{Mesh, area_normal};
use nalgebra::Vector3;
use std::collections::HashMap;

type Node = Vector3<i32>;

/// The corner of the cube that is searched, and its side.
const ORIGIN: Vec3 = vec3(-1.0, -0.9, -0.8);
const SIDE: f64 = 2.0;
/// Cells along that side: a power of two.
const CELLS: i32 = 128;

pub fn contour(field: Field) -> Mesh {
    let mut contour = Contour { field, mesh: Mesh::default(), crossings: HashMap::new() };
    contour.cube(Node::zeros(), CELLS);
    contour.mesh
}

struct Contour {
    field: Field,
    mesh: Mesh,
    /// The vertex on each grid edge that leads from inside to outside.
    crossings: HashMap<(Node, Node), usize>,
}

fn position(node: Node) -> Vec3 {
    ORIGIN + node.cast() * SIDE / f64::from(CELLS)
}

impl Contour {
    /// Descends an octree, skipping cubes that are far from the surface.
    fn cube(&mut self, corner: Node, cells: i32) {
        let centre = (position(corner) + position(corner.add_scalar(cells))) / 2.0;
        // The margin is generous because fields only approximate distance.
        if (self.field)(centre).abs() > 2.0 * (centre - position(corner)).norm() {
            return;
        }
        if cells > 1 {
            for i in 0..8 {
                self.cube(corner + Node::new(i & 1, (i >> 1) & 1, i >> 2) * (cells / 2), cells / 2);
            }
            return;
        }
        // One tetrahedron for each way of walking along three edges to the opposite corner.
        for (first, second) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
            let next = corner + Node::ith(first, 1);
            self.tetrahedron([corner, next, next + Node::ith(second, 1), corner.add_scalar(1)]);
        }
    }

    fn tetrahedron(&mut self, nodes: [Node; 4]) {
        let (inside, outside): (Vec<_>, Vec<_>) =
            nodes.iter().partition(|&&n| (self.field)(position(n)) < 0.0);
        match (&inside[..], &outside[..]) {
            (&[a], &[b, c, d]) => self.triangle([(a, b), (a, c), (a, d)]),
            (&[a, b, c], &[d]) => self.triangle([(a, d), (b, d), (c, d)]),
            (&[a, b], &[c, d]) => {
                self.triangle([(a, c), (a, d), (b, d)]);
                self.triangle([(a, c), (b, d), (b, c)]);
            }
            _ => {}
        }
    }

    fn triangle(&mut self, edges: [(Node, Node); 3]) {
        let mut face = edges.map(|(inside, outside)| {
            *self.crossings.entry((inside, outside)).or_insert_with(|| {
                let (a, b) = (position(inside), position(outside));
                let t = (self.field)(a) / ((self.field)(a) - (self.field)(b));
                // Staying clear of the nodes keeps every triangle's area above zero.
                self.mesh.positions.push(a.lerp(&b, t.clamp(0.05, 0.95)));
                self.mesh.positions.len() - 1
            })
        });
        let (inside, outside) = edges[0];
        if area_normal(self.mesh.corners(face)).dot(&(outside - inside).cast()) < 0.0 {
            face.reverse();
        }
        self.mesh.faces.push(face);
    }
}
