//! Reduces a dense mesh to a budget of well-shaped triangles, small where the surface bends.

use crate::field::{Field, Vec3, normal, project};
use crate::mesh::{Face, Mesh, area_normal};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Simplifies `mesh`, which follows the surface of `field`, to `budget` triangles.
pub fn simplify(mut mesh: Mesh, field: Field, budget: usize) -> Mesh {
    while mesh.faces.len() > budget {
        let before = mesh.faces.len();
        collapse_edges(&mut mesh, field, (before - budget).div_ceil(2));
        assert!(mesh.faces.len() < before, "this shape needs more than {budget} triangles");
        flip_edges(&mut mesh, field);
        relax(&mut mesh, field);
    }
    for _ in 0..6 {
        flip_edges(&mut mesh, field);
        relax(&mut mesh, field);
    }
    mesh
}

fn normals(mesh: &Mesh, field: Field) -> Vec<Vec3> {
    mesh.positions.par_iter().map(|&p| normal(field, p)).collect()
}

/// How badly an edge follows the surface: its gap from the arc is about length × angle / 8.
/// The second term keeps triangles on flat ground from growing without limit.
fn edge_error(mesh: &Mesh, normals: &[Vec3], a: usize, b: usize) -> f64 {
    let length = (mesh.positions[a] - mesh.positions[b]).norm();
    length * ((normals[a] - normals[b]).norm() + 1.5 * length)
}

/// Shrinks up to `limit` of the least useful edges to points. No two of them are neighbours.
fn collapse_edges(mesh: &mut Mesh, field: Field, limit: usize) {
    let (normals, rings) = (normals(mesh, field), mesh.rings());
    let edges = mesh.edges().into_keys().filter(|(a, b)| a < b);
    let mut edges: Vec<_> = edges.map(|(a, b)| (edge_error(mesh, &normals, a, b), a, b)).collect();
    edges.sort_by(|x, y| x.0.total_cmp(&y.0));
    edges.truncate(edges.len() / 4);

    let mut renamed: Vec<usize> = (0..mesh.positions.len()).collect();
    let mut locked = vec![false; renamed.len()];
    let mut collapsed = 0;
    for (_, a, b) in edges {
        if collapsed == limit || locked[a] || locked[b] {
            continue;
        }
        // With a third common neighbour, the collapse would pinch the surface.
        let common = rings[a].iter().filter(|x| rings[b].iter().any(|y| x[0] == y[0])).count();
        let middle = project(field, (mesh.positions[a] + mesh.positions[b]) / 2.0);
        let around = || rings[a].iter().chain(&rings[b]);
        let folds = around().filter(|edge| !edge.contains(&a) && !edge.contains(&b)).any(|&[c, d]| {
            area_normal([middle, mesh.positions[c], mesh.positions[d]]).dot(&(normals[c] + normals[d])) <= 0.0
        });
        if common == 2 && !folds {
            around().for_each(|&[c, _]| locked[c] = true);
            mesh.positions[a] = middle;
            renamed[b] = a;
            collapsed += 1;
        }
    }
    mesh.faces.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = renamed[*vertex]);
    mesh.faces.retain(|&[a, b, c]| a != b && b != c && c != a);
    mesh.compact();
}

/// Swaps the diagonal of each pair of triangles where the other one follows the surface better.
fn flip_edges(mesh: &mut Mesh, field: Field) {
    let (normals, edges) = (normals(mesh, field), mesh.edges());
    let mut changed = vec![false; mesh.faces.len()];
    let mut added = BTreeSet::new();
    for (&(a, b), &(left, c)) in edges.iter().filter(|((a, b), _)| a < b) {
        let (right, d) = edges[&(b, a)];
        let faces_outward = |face: Face| {
            let direction = area_normal(mesh.corners(face)).normalize();
            face.iter().all(|&vertex| direction.dot(&normals[vertex]) > 0.5)
        };
        let was_sound = faces_outward([a, b, c]) && faces_outward([b, a, d]);
        let better = !was_sound || edge_error(mesh, &normals, c, d) < edge_error(mesh, &normals, a, b);
        let free = !changed[left] && !changed[right] && !edges.contains_key(&(c, d));
        let flipped = [[a, d, c], [b, c, d]];
        if better && free && flipped.into_iter().all(faces_outward) && added.insert((c.min(d), c.max(d))) {
            [mesh.faces[left], mesh.faces[right]] = flipped;
            (changed[left], changed[right]) = (true, true);
        }
    }
}

/// Slides each vertex over the surface, pulled hardest by its worst edges.
fn relax(mesh: &mut Mesh, field: Field) {
    let (normals, rings) = (normals(mesh, field), mesh.rings());
    let relaxed = rings.par_iter().enumerate().map(|(a, ring)| {
        let (p, n) = (mesh.positions[a], normals[a]);
        let (mut pull, mut total) = (Vec3::zeros(), 0.0);
        for &[b, _] in ring {
            let edge = mesh.positions[b] - p;
            let weight = edge_error(mesh, &normals, a, b) / edge.norm();
            pull += edge * weight;
            total += weight;
        }
        project(field, p + (pull - n * n.dot(&pull)) * 0.5 / total)
    });
    mesh.positions = relaxed.collect();
}
