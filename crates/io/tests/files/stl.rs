//! STL.

use raster_io::Open;
use raster_scene::{Mesh, Model};

use crate::support::*;

const SQUARE: [[f32; 9]; 2] = [[0., 0., 0., 2., 0., 0., 2., 1.5, 0.], [0., 0., 0., 2., 1.5, 0., 0., 1.5, 0.]];

pub fn text() -> String {
    let vertex = |[x, y, z]: &[f32; 3]| format!("vertex {x} {y} {z}\n");
    let facet = |corners: &[f32; 9]| {
        format!(
            "facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n",
            String::from_iter(corners.as_chunks().0.iter().map(vertex))
        )
    };
    format!("solid a vertex\n{}endsolid\n", String::from_iter(SQUARE.iter().map(facet)))
}

pub fn binary(header: &[u8], attribute: u16) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend(2u32.to_le_bytes());
    for corners in SQUARE {
        bytes.extend(
            [0.0; 3].into_iter().chain(corners).flat_map(f32::to_le_bytes).chain(attribute.to_le_bytes()),
        );
    }
    bytes
}

#[test]
fn every_way_of_saving_gives_one_flat_square() {
    let want = Mesh::from_bytes(text(), "a.stl").unwrap();
    assert_eq!(want.triangles.len(), 2);
    assert_near(want.vertices[0].normal, [0.0, 0.0, 1.0]);
    assert_near(want.bounds().max, [2.0, 1.5, 0.0]);
    let utf16: Vec<u8> = format!("\u{feff}{}", text()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let two_solids = text().replacen("endfacet\n", "endfacet\nendsolid\nsolid\n", 1);
    let texts = [
        text().to_uppercase().replace('\n', "\r\n"),
        text().replace('.', ",").replace(' ', "\t"),
        two_solids,
    ];
    for bytes in
        texts.map(Vec::from).into_iter().chain([utf16, binary(b"solid looks like text\n", 0), binary(b"", 0)])
    {
        assert_eq!(Mesh::from_bytes(bytes, "unnamed").unwrap(), want);
    }
}

#[test]
fn both_conventions_for_colour_are_read() {
    let color = |header, bits| {
        Model::from_bytes(binary(header, bits), "a").unwrap().parts[0].colors.clone().unwrap()[0].rgb
    };
    assert_near(color(b"", 0x8000 | 31), [0.0, 0.0, 1.0]);
    assert_near(color(b"COLOR=\0\xff\0\xff", 31), [1.0, 0.0, 0.0]);
    assert_near(color(b"COLOR=\0\xff\0\xff", 0x8000), [0.0, 1.0, 0.0]);
}

#[test]
fn a_broken_file_says_where() {
    assert_refused(load_as("a.stl", &binary(b"", 0)[..150]), &["a.stl", "cut short", "1 of its 2"]);
    assert_refused(load_as("a.stl", text().replace("vertex 2 0 0", "vertex 2 x 0")), &["a.stl:5:", "`x`"]);
    assert_refused(load_as("a.stl", &text()[..58]), &["a.stl:4:", "cut short"]);
    assert_refused(load_as("a.stl", text().replace("1.5", "nan")), &["a.stl", "not finite"]);
}
