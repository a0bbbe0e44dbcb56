//! Checks on the committed `cow.obj`, and on the mesher against a shape of known size.

use crate::atlas::{SIZE, bounds};
use crate::bake::barycentric;
use crate::field::{Field, Vec2, Vec3, vec2, vec3};
use crate::mesh::{Mesh, area_normal};
use crate::{contour::contour, simplify::simplify};
use std::collections::HashSet;
use std::f64::consts::PI;

/// The words after `keyword` on each of its lines.
fn lines(keyword: &str) -> impl Iterator<Item = Vec<&str>> {
    let text = include_str!("../../../assets/cow.obj");
    text.lines()
        .filter_map(move |line| Some(line.strip_prefix(keyword)?.strip_prefix(' ')?.split(' ').collect()))
}

fn vectors<const N: usize>(keyword: &str) -> Vec<nalgebra::SVector<f64, N>> {
    lines(keyword).map(|words| nalgebra::SVector::from_fn(|i, _| words[i].parse().unwrap())).collect()
}

/// The position (0), uv (1) or normal (2) indices of each face.
fn indices(kind: usize) -> Vec<[usize; 3]> {
    let index = |corner: &str| corner.split('/').nth(kind).unwrap().parse::<usize>().unwrap() - 1;
    lines("f").map(|words| [0, 1, 2].map(|i| index(words[i]))).collect()
}

fn cow() -> Mesh {
    Mesh { positions: vectors("v"), faces: indices(0) }
}

fn assert_closed(mesh: &Mesh) {
    let edges = mesh.edges();
    assert_eq!(edges.len(), 3 * mesh.faces.len(), "an edge is used twice in one direction");
    assert!(edges.keys().all(|&(a, b)| edges.contains_key(&(b, a))), "an edge has only one face");
}

#[test]
fn a_meshed_ball_is_closed_and_has_the_volume_of_a_ball() {
    let ball: Field = |p| p.norm() - 0.1;
    let mesh = simplify(contour(ball), ball, 600);
    assert_closed(&mesh);
    assert_eq!(mesh.faces.len(), 600);
    let volume: f64 =
        mesh.faces.iter().map(|&f| mesh.corners(f)).map(|[a, b, c]| a.dot(&b.cross(&c)) / 6.0).sum();
    let ratio = volume / (4.0 / 3.0 * PI * 0.001);
    assert!((0.97..1.0).contains(&ratio), "{ratio}");
}

#[test]
fn the_cow_is_closed_and_has_about_six_thousand_triangles() {
    assert_closed(&cow());
    assert!((5500..6500).contains(&cow().faces.len()));
}

#[test]
fn the_cow_has_the_size_and_footing_of_spot() {
    let positions = cow().positions;
    let low = positions.iter().fold(Vec3::zeros(), |low, p| low.inf(p));
    let high = positions.iter().fold(Vec3::zeros(), |high, p| high.sup(p));
    assert!((low - vec3(-0.47, -0.74, -1.05)).amax() < 0.08, "{low}");
    assert!((high - vec3(0.47, 0.95, 0.67)).amax() < 0.08, "{high}");
    assert!((low.y + 0.737).abs() < 1e-3, "{low}");
}

#[test]
fn each_vertex_has_one_unit_normal_that_agrees_with_the_winding() {
    let (cow, normals) = (cow(), vectors::<3>("vn"));
    assert_eq!(indices(2), cow.faces);
    assert!(normals.iter().all(|n| (n.norm() - 1.0).abs() < 1e-3));
    for &face in &cow.faces {
        let outward = area_normal(cow.corners(face));
        assert!(face.iter().all(|&vertex| outward.dot(&normals[vertex]) > 0.0), "{:?}", cow.corners(face));
    }
}

#[test]
fn charts_lie_inside_the_texture_and_never_overlap() {
    let uvs: Vec<Vec2> = vectors("vt");
    assert!(uvs.iter().all(|uv| uv.min() > 0.0 && uv.max() < 1.0));
    let mut covered = HashSet::new();
    for face in indices(1) {
        let corners = face.map(|index| uvs[index] * f64::from(SIZE));
        let (low, high) = bounds(&corners);
        for y in low.y as u32..=high.y as u32 {
            for x in low.x as u32..=high.x as u32 {
                let inside = barycentric(corners, vec2(x.into(), y.into())).min() > 1e-9;
                assert!(!inside || covered.insert((x, y)), "two faces cover texel ({x}, {y})");
            }
        }
    }
}
