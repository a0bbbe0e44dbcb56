use std::{collections::HashMap, f32::consts::PI};

use raster_scene::prelude::*;

/// Positive if the triangles face outwards.
fn volume(mesh: &Mesh) -> f32 {
    mesh.corners().map(|[a, b, c]| a.position.dot(&b.position.cross(&c.position)) / 6.0).sum()
}

/// Whether each edge is also walked the other way.
fn is_closed(mesh: &Mesh) -> bool {
    let mut balance = HashMap::new();
    for corners in mesh.corners().map(|corners| corners.map(|v| v.position.map(|c| (c + 0.0).to_bits()))) {
        for (from, to) in [0, 1, 2].map(|i| (corners[i], corners[(i + 1) % 3])) {
            *balance.entry((from, to)).or_insert(0) += 1;
            *balance.entry((to, from)).or_insert(0) -= 1;
        }
    }
    balance.values().all(|&count| count == 0)
}

#[test]
fn the_shapes_are_closed_face_outwards_and_have_their_volumes() {
    for (mesh, expected) in
        [(Mesh::cube(), 8.0), (Mesh::sphere(48), 4.0 / 3.0 * PI), (Mesh::torus(0.5, 48), PI * PI / 2.0)]
    {
        for mesh in [mesh.subdivided(), mesh.transformed(&stretch(vec3(-1.0, 1.0, 1.0)))] {
            assert!(is_closed(&mesh) && (volume(&mesh) / expected - 1.0).abs() < 0.01);
            assert!(
                mesh.corners().all(|[a, b, c]| (b.position - a.position)
                    .cross(&(c.position - a.position))
                    .dot(&a.normal)
                    >= 0.0)
            );
        }
    }
}

#[test]
fn displacement_moves_the_outline_without_tearing_seams() {
    let swollen = Mesh::sphere(32).displaced(|_| 0.5);
    assert!(
        swollen
            .vertices
            .iter()
            .all(|v| (v.position.norm() - 1.5).abs() < 1e-5 && v.normal.dot(&v.position) > 1.49)
    );
    assert!(is_closed(&Mesh::cube().subdivided().displaced(|uv| uv.x)));
}

#[test]
fn a_mesh_is_fitted_by_the_triangles_that_can_be_seen() {
    let corner = |x, y| Vertex { position: vec3(x, y, 0.0), ..Vertex::default() };
    let seen = [corner(0.0, 0.0), corner(4.0, 0.0), corner(0.0, 4.0)];
    let on_a_line = [corner(0.0, 0.0), corner(300.1, 300.1 / 3.0), corner(9003.0, 3001.0)];
    let fitted = Mesh::from_triangles([seen, on_a_line, [corner(-70.0, 0.0); 3]]).fitted(Vec3::zeros(), 2.0);
    assert_eq!(fitted.vertices[1].position, vec3(1.0, -1.0, 0.0));
}
