//! PLY.

use raster_io::load_around;
use raster_scene::{Model, Result, math::*};

use crate::support::*;

const HEADER: &str = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\n\
    property uchar green\nproperty uchar blue\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";
const CORNERS: [[f32; 3]; 4] = [[0., 0., 0.], [2., 0., 0.], [2., 1.5, 0.], [0., 1.5, 0.]];

pub fn text() -> String {
    let vertices = CORNERS.map(|[x, y, z]| format!("{x} {y} {z} 255 188 0\n")).concat();
    format!("ply\nformat ascii 1.0\ncomment a square\n{HEADER}{vertices}4 0 1 2 3\n")
}

pub fn binary(is_big: bool) -> Vec<u8> {
    let word = |bits: u32| if is_big { bits.to_be_bytes() } else { bits.to_le_bytes() };
    let mut bytes =
        format!("ply\nformat binary_{}_endian 1.0\n{HEADER}", if is_big { "big" } else { "little" })
            .into_bytes();
    bytes.extend(
        CORNERS.iter().flat_map(|corner| corner.iter().flat_map(|c| word(c.to_bits())).chain([255, 188, 0])),
    );
    bytes.extend([4].into_iter().chain((0..4).flat_map(word)));
    bytes
}

fn load_text(header: &str, body: &str) -> Result<Model> {
    load_as("a.ply", format!("ply\nformat ascii 1.0\n{header}end_header\n{body}"))
}

fn vertices(count: usize, more: &str) -> String {
    format!("element vertex {count}\nproperty double x\nproperty double y\nproperty double z\n{more}")
}

#[test]
fn every_way_of_saving_gives_one_orange_square() {
    let want = load_as("a.ply", text()).unwrap();
    assert_near(triangles(&want).iter().map(area).sum::<Vec3>(), [0.0, 0.0, 3.0]);
    assert_near(want.parts[0].colors.as_ref().unwrap()[0].rgb, [1.0, 0.5, 0.0]);
    let texts = [
        format!("\u{feff}{}", text().replace('\n', " \r\n\r\n")),
        text().to_uppercase().replace(' ', "\t"),
        text().replace('.', ","),
    ];
    for bytes in texts.map(Vec::from).into_iter().chain([binary(false), binary(true)]) {
        assert_eq!(load_as("unnamed", bytes).unwrap().parts, want.parts);
    }
}

#[test]
fn vertices_alone_are_a_cloud_without_its_holes_and_edges_are_lines() {
    let cloud = load_text(
        &vertices(3, "element face 0\nproperty list uchar int vertex_index\n"),
        "0 0 0\nnan nan nan\n1 2 3\n",
    )
    .unwrap();
    assert_eq!((cloud.points[0].mesh.vertices.len(), cloud.bounds().max), (2, vec3(1.0, 2.0, 3.0)));
    let edge = "element edge 1\nproperty int vertex1\nproperty int vertex2\n";
    let wire = load_text(&vertices(3, edge), "0 0 0\n9 9 9\n1 2 3\n2 0\n").unwrap();
    assert_eq!(Vec::from_iter(wire.line_and_point_positions()), [vec3(1.0, 2.0, 3.0), Vec3::zeros()]);
}

#[test]
fn strips_keep_their_fronts() {
    let strips = "element tristrips 1\nproperty list int int vertex_indices\n";
    let model = load_text(&vertices(4, strips), "0 0 0\n1 0 0\n0 1 0\n1 1 0\n8 0 1 2 3 -1 0 1 2\n").unwrap();
    assert_eq!(Vec::from_iter(triangles(&model).iter().map(area)), [vec3(0.0, 0.0, 0.5); 3]);
}

#[test]
fn corners_have_their_uvs_and_the_comment_names_the_texture() {
    let folder = Folder::new();
    folder.write("My Skin.png", png(&[[255, 0, 0, 255], [0, 0, 255, 255]]));
    let faces =
        "element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n";
    let text = format!(
        "ply\nformat ascii 1.0\ncomment TextureFile My Skin.png\n{}end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 .25 .5 .75 .5 0 0\n",
        vertices(3, faces)
    );
    let model = folder.load("a.ply", text).unwrap();
    let [first, second, _] = triangles(&model)[0].map(|vertex| model.materials[0].at(vertex.uv).color);
    assert_near(first, [1.0, 0.0, 0.0]);
    assert_near(second, [0.0, 0.0, 1.0]);
}

#[test]
fn a_surveyed_cloud_keeps_its_millimetres() {
    let folder = Folder::new();
    let path = folder
        .write("a.ply", format!("ply\nformat ascii 1.0\n{}end_header\n5000000.001 0 0\n", vertices(1, "")));
    assert!((load_around(path, Vec3::x() * 5e6).unwrap().bounds().max.x - 0.001).abs() < 1e-8);
}

#[test]
fn a_broken_file_says_where() {
    assert_refused(load_as("a.ply", text().replace("2 0 0 255", "2 o 0 255")), &["a.ply:15:", "`o`"]);
    assert_refused(load_as("a.ply", text().replace("float y", "real y")), &["a.ply:6:", "real y"]);
    assert_refused(load_as("a.ply", text().replace("2 3\n", "2 4\n")), &["a.ply", "vertex 4", "there are 4"]);
    assert_refused(load_as("a.ply", text().replace("4 0 1 2 3\n", "")), &["a.ply", "cut short"]);
    assert_refused(load_text(&vertices(4_000_000_000, ""), "0 0 0\n"), &["a.ply", "cut short"]);
    let whole = binary(false);
    (60..whole.len())
        .for_each(|end| assert_refused(load_as("a.ply", &whole[..end]), &["a.ply", "cut short"]));
}
