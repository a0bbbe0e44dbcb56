//! Input past the limits, and input that tempts slow algorithms.

use raster_io::{Open, load, read_text};
use raster_scene::{Picture, limits, math::*};

use crate::support::*;

#[test]
fn a_picture_is_refused_by_its_header_alone() {
    let folder = Folder::new();
    let tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 24, 0];
    let headers: [&[u8]; 3] =
        [b"P6 16385 1 255\n", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 99999\n", &tga];
    for header in headers {
        assert_refused(Picture::open(folder.write("big", header)), &["big", "16384"]);
    }
    assert_refused(Picture::open(folder.write("wide", png(&[[0; 4]; limits::SIDE + 1]))), &["16384"]);
    assert!(Picture::open(folder.write("wide", png(&[[0; 4]; limits::SIDE]))).is_ok());
}

// Elsewhere, a long file of nothing may take up real space.
#[cfg(unix)]
#[test]
fn an_oversized_file_is_refused_unread() {
    let folder = Folder::new();
    let path = folder.write("huge.obj", "");
    std::fs::File::create(&path).unwrap().set_len(limits::FILE_BYTES + 1).unwrap();
    assert_refused(load(&path), &["huge.obj", "2 GiB"]);
    assert_refused(read_text(&path), &["huge.obj", "2 GiB"]);
}

#[test]
fn only_ordinary_files_are_read() {
    assert_refused(load(case("clean")), &["folder"]);
    #[cfg(unix)]
    assert_refused(load("/dev/null"), &["device"]);
}

#[test]
fn text_comes_back_with_plain_line_ends() {
    let folder = Folder::new();
    let utf16: Vec<u8> = "\u{feff}é\r\nb\rc".encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [&utf16, "\u{feff}é\r\nb\rc".as_bytes()] {
        assert_eq!(read_text(folder.write("a", bytes)).unwrap(), "é\nb\nc");
    }
}

/// One face of `count` corners, each second one at `inner` times the radius.
fn star(count: usize, inner: f64) -> String {
    let corner = |i| {
        let (y, x) = (std::f64::consts::TAU * i as f64 / count as f64).sin_cos();
        let radius = if i % 2 == 0 { 1.0 } else { inner };
        format!("v {:.6} {:.6} 0\n", x * radius, y * radius)
    };
    (0..count).map(corner).chain(["f".into()]).chain((1..=count).map(|i| format!(" {i}"))).collect()
}

#[test]
fn a_convex_face_may_be_huge_but_a_concave_one_may_not() {
    let disc = triangles(&load_as("a.obj", star(50_000, 1.0)).unwrap());
    assert_eq!(disc.len(), 49_998);
    assert!(disc.as_flattened().iter().all(|vertex| vertex.normal == Vec3::z()));
    assert_eq!(load_as("a.obj", star(4096, 0.5)).unwrap().triangle_count(), 4094);
    assert_refused(load_as("a.obj", star(4098, 0.5)), &["a.obj:4099:", "4096 corners"]);
}
