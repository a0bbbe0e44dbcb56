//! Scratch files and comparisons.

use std::{
    fs,
    io::Cursor,
    path::{Path, PathBuf},
};

use raster_io::load;
use raster_scene::{Model, Result, Vertex, math::*};

pub const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

pub fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/obj-cases").join(name)
}

/// A folder that is gone after the test.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn load(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Model> {
        load(self.write(name, content))
    }
}

pub fn load_as(name: &str, content: impl AsRef<[u8]>) -> Result<Model> {
    Folder::new().load(name, content)
}

/// A PNG file of one row.
pub fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    let picture = image::RgbaImage::from_raw(pixels.len() as u32, 1, pixels.as_flattened().into()).unwrap();
    encoded(&picture.into(), image::ImageFormat::Png)
}

pub fn encoded(picture: &image::DynamicImage, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn triangles(model: &Model) -> Vec<[Vertex; 3]> {
    model.parts.iter().flat_map(|part| part.mesh.corners()).map(|corners| corners.map(|v| *v)).collect()
}

/// The area, along the normal.
pub fn area([a, b, c]: &[Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(&(c.position - a.position)) / 2.0
}

pub fn warnings(model: &Model) -> String {
    model.warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

#[track_caller]
pub fn source<E: std::error::Error + 'static>(error: &impl std::error::Error) -> &E {
    error.source().and_then(|source| source.downcast_ref()).expect("it has a source of this type")
}

#[track_caller]
pub fn assert_says(text: &str, pieces: &[&str]) {
    assert!(pieces.iter().all(|piece| text.contains(piece)), "{text:?} should say {pieces:?}");
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, pieces: &[&str]) {
    assert_says(&result.err().expect("it should be refused").to_string(), pieces);
}

#[track_caller]
pub fn assert_near(got: impl Into<Vec3>, want: impl Into<Vec3>) {
    let (got, want) = (got.into(), want.into());
    assert!((got - want).amax() < 5e-3, "got {got:?}, want {want:?}");
}

/// Seeded random numbers (SplitMix64).
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ (z >> 31)) % limit as u64) as usize
    }
}

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/samples").join(name)
}
