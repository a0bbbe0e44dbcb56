//! OBJ geometry, beyond the listed cases.

use std::f32::consts::TAU;

use raster_io::{Open, load};
use raster_scene::{Mesh, math::*};

use crate::support::*;

/// An open tube round z, with `style` before its faces.
fn tube(sides: usize, style: &str) -> String {
    let ring = (0..sides).map(|i| (TAU * i as f32 / sides as f32).sin_cos());
    let vertices: String = ring.map(|(y, x)| format!("v {x} {y} 0\nv {x} {y} 3\n")).collect();
    let side = |i| (2 * i + 1, 2 * ((i + 1) % sides) + 1);
    let faces: String =
        (0..sides).map(side).map(|(a, b)| format!("f {a} {b} {} {}\n", b + 1, a + 1)).collect();
    format!("{vertices}{style}\n{faces}")
}

fn is_round(text: &str) -> bool {
    let corners = triangles(&load_as("a.obj", text).unwrap()).into_flattened();
    corners.iter().all(|v| (v.normal - v.position.xy().push(0.0)).norm() < 1e-4)
}

fn is_faceted(text: &str) -> bool {
    let is_flat =
        |t: &[raster_scene::Vertex; 3]| t.iter().all(|v| (v.normal - area(t).normalize()).norm() < 1e-4);
    triangles(&load_as("a.obj", text).unwrap()).iter().all(is_flat)
}

#[test]
fn without_smoothing_groups_gentle_edges_are_smooth_and_sharp_ones_stay() {
    assert!(is_round(&tube(8, "")) && is_round(&tube(100, "")));
    assert!(is_faceted(&tube(4, "")) && is_faceted(&tube(6, "")));
}

#[test]
fn smoothing_groups_overrule_the_angle() {
    assert!(is_round(&tube(4, "s 1")) && is_round(&tube(4, "s on")));
    assert!(is_faceted(&tube(100, "s off")) && is_faceted(&tube(100, "s 0")));
}

#[test]
fn smoothing_crosses_uv_seams_and_materials() {
    let text = tube(8, "vt 0 0\ns 1").replace("f 1 3 4 2", "usemtl a\nf 1/1 3/1 4/1 2/1\nusemtl b");
    assert!(is_round(&format!("mtllib none.mtl\n{text}")));
}

#[test]
fn normals_are_right_at_any_scale() {
    for size in ["1e-30", "1e30"] {
        let model = load_as("a.obj", format!("v 0 0 0\nv 0 {size} 0\nv 0 0 {size}\nf 1 2 3")).unwrap();
        assert_eq!(triangles(&model)[0][0].normal, Vec3::x());
    }
}

#[test]
fn random_star_polygons_keep_their_area_and_their_front() {
    let mut random = Random(1);
    for round in 0..120 {
        let count = 4 + random.below(30);
        let turn = if round % 2 == 0 { TAU } else { -TAU };
        let corner = |i| {
            let (y, x) = (turn * i as f32 / count as f32).sin_cos();
            let p = vec3(x, y, 0.3 * x) * (1 + random.below(9)) as f32;
            Vec3::from_fn(|axis, _| p[(axis + round) % 3])
        };
        let points: Vec<_> = (0..count).map(corner).collect();
        let whole: Vec3 = (0..count).map(|i| points[i].cross(&points[(i + 1) % count]) / 2.0).sum();
        let vertices: String = points.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
        let face: String = (1..=count).map(|i| format!(" {i}")).collect();
        let cut = triangles(&load_as("a.obj", format!("{vertices}f{face}")).unwrap());
        assert!(cut.iter().all(|t| area(t).dot(&whole) > -1e-3), "round {round}");
        assert!(
            (cut.iter().map(|t| area(t).norm()).sum::<f32>() / whole.norm() - 1.0).abs() < 1e-4,
            "round {round}"
        );
    }
}

#[test]
fn untidy_spellings_give_the_same_triangle() {
    let clean = triangles(&load_as("a.obj", "v 0 0 0\nv 1.5 0 0\nv 0 -1 0\nf 1 2 3").unwrap());
    for text in [
        "V 0 0 0\nV 1.5 0 0\nV 0 -1 0\nF 1 2 3",
        "v 0, 0, 0\nv 1.5, 0.0, 0.0\nv 0 \u{2212}1 0\nf 1/ 2// 3//",
        "v\u{a0}0\u{a0}0 0\n\u{feff}v 1,5e0 0 0#x\nv 0 -1 0\nf +1\u{3000}2 -1#y\n\x1a",
        "f 1 2 3\nv 0 0 0\nv 1.5 0 0\ng late\nv 0 -1 0",
        "v 0 0 0\nv 1.5 0 0\nv 0 -1 0\nf 1/1/1 2/2/2 3/3/3",
        "v 0 0 0\nv 1.5 0 0\nv 0 -1 0\nvn 1 0 0\nvt nan nan\nf 1/1/1 2/1 3/1\nf 1 2",
        "v 0 0 \\\r\n 0\r\nv 1.5 0 0\rv 0 -1 0\nf 1 \\\n2 \\\n3\\",
    ] {
        assert_eq!(triangles(&load_as("a.obj", text).unwrap()), clean, "{text:?}");
    }
}

#[test]
fn a_broken_line_is_named_by_its_number_in_the_file() {
    for line in [
        "v 1 2 x",
        "v 1e39 0 0",
        "v 1,2,3",
        "v1 2 3",
        "vt",
        "f 1 2 x",
        "f 1 2 3/1/1/1",
        "f 1 2 99999999999",
        "f 1 2 4",
        "f 1 2 -4",
        "f 1/0 2/0 3/0",
        "f 1//-2 2//-2 3//-2",
        "f /1 2 3",
    ] {
        let text = format!("# one\r\nv 0 \\\r\n0 0\r\n\r\nv 1 0 0\r\nv 0 1 0\r\n{line}\r\nf 1 2 3");
        assert_refused(load_as("a.obj", text), &["a.obj:7:"]);
    }
}

#[test]
fn files_that_are_no_model_are_called_what_they_are() {
    for (name, content, what) in [
        ("a.obj", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.glb", "\n<!DOCTYPE html>", "web page"),
        ("a.obj", "PK\x03\x04", "unpack"),
        ("a.fbx", "; FBX 7.4.0\n", "another model format"),
        ("a.txt", "# A scene\nPerspectiveCamera\n{ }", "raster trace --input"),
        ("a.mtl", "newmtl a", ".obj"),
        ("a.obj", "v\0 \x001\0", "UTF-8"),
    ] {
        assert_refused(load_as(name, content), &[name, what]);
    }
    assert_refused(load("no/such.obj"), &["such.obj", "no such file"]);
}

#[test]
fn one_mesh_holds_the_triangles_of_all_parts() {
    let (mesh, model) =
        (Mesh::open(case("clean/house.obj")).unwrap(), load(case("clean/house.obj")).unwrap());
    assert_eq!(triangles(&mesh.into()), triangles(&model));
}

#[test]
fn warnings_are_few_and_cannot_steer_a_terminal() {
    let junk: String = (0..500).map(|i| format!("same\nsame\n\x1b[2Jodd{i}\n")).collect();
    let model = load_as("a.obj", format!("{TRIANGLE}f 1 2 3\n{junk}")).unwrap();
    let text = warnings(&model);
    assert_eq!((model.warnings.len(), text.matches("same").count(), text.contains('\x1b')), (101, 1, false));
}

#[test]
#[cfg(not(any(feature = "gltf", feature = "json")))]
fn a_format_that_is_left_out_names_its_feature() {
    assert_refused(load_as("a.glb", "glTF"), &["`gltf` cargo feature"]);
    assert_refused(load_as("a.json", "{}"), &["`json` cargo feature"]);
}

#[test]
fn a_long_file_keeps_its_faces_in_order_and_in_their_materials() {
    let faces = "f 1 2 3\n".repeat(270_000);
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\nnewmtl b");
    let model = folder.load("a.obj", format!("{TRIANGLE}usemtl a\n{faces}usemtl b\nf -1 -2 -3")).unwrap();
    let fronts = |part: &raster_scene::Part| part.mesh.corners().map(|[a, ..]| a.normal.z).sum::<f32>();
    assert_eq!(model.parts.iter().map(fronts).collect::<Vec<_>>(), [270_000.0, -1.0]);
}

#[test]
fn faces_of_every_form_keep_their_own_uv_and_normals() {
    let faces = "f 1/2 2/1 3/2\nf 1//2 2//2 3//1\nf 1 2 3\nf 1/1/1 2/2/2 3/1/1\nf 1/2 2/1 3/1";
    let text = format!("{TRIANGLE}vt 0.25 0\nvt 0.5 0\nvn 1 0 0\nvn 0 1 0\n{faces}");
    let triangles = triangles(&load_as("a.obj", text).unwrap());
    let (x, y, z) = (Vec3::x(), Vec3::y(), Vec3::z());
    assert_eq!(
        triangles.iter().map(|t| (t.map(|v| v.uv.x * 4.0), t.map(|v| v.normal))).collect::<Vec<_>>(),
        [
            ([2.0, 1.0, 2.0], [z; 3]),
            ([0.0; 3], [y, y, x]),
            ([0.0; 3], [z; 3]),
            ([1.0, 2.0, 1.0], [x, y, x]),
            ([2.0, 1.0, 1.0], [z; 3]),
        ]
    );
}

#[test]
fn a_long_file_may_list_its_vertices_last() {
    let model = load_as("a.obj", "f 1 2 3\n".repeat(270_000) + TRIANGLE).unwrap();
    assert_eq!((model.triangle_count(), model.bounds().max), (270_000, vec3(1.0, 1.0, 0.0)));
}

#[test]
fn a_file_without_faces_shows_its_lines_and_points() {
    let model = load_as("a.obj", format!("{TRIANGLE}l 1 2/1 -1\np 3\n")).unwrap();
    let [origin, x, y] = [Vec3::zeros(), Vec3::x(), Vec3::y()];
    assert_eq!(Vec::from_iter(model.line_and_point_positions()), [origin, x, x, y, y]);
    assert_refused(load_as("a.obj", format!("{TRIANGLE}l 1 4\n")), &["a.obj", "there are 3"]);
}
