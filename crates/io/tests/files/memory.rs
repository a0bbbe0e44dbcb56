//! Models whose files are all in memory.

use std::{collections::BTreeMap, path::PathBuf};

use raster_io::load_from_memory;
use raster_scene::Rgb;

use crate::support::*;

const TRIANGLES: &str =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 1/1 3/1 2/1\n";

fn files(texts: &[(&str, &str)]) -> BTreeMap<PathBuf, Vec<u8>> {
    texts.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

#[test]
fn each_name_finds_the_file_that_is_most_like_it() {
    let (red, green, blue) = ("P3 1 1 255 255 0 0\n", "P3 1 1 255 0 255 0\n", "P3 1 1 255 0 0 255\n");
    let files = files(&[
        ("car/car.obj", &format!("mtllib A.MTL b.mtl\n{TRIANGLES}")),
        ("car/a.mtl", "newmtl a\nKd 1 1 1\nmap_Kd C:\\Users\\me\\body\\Paint.ppm"),
        ("car/b.mtl", "newmtl b\nKd 1 1 1\nmap_Kd paint.ppm"),
        ("car/body/paint.ppm", red),
        ("car/paint.ppm", green),
        ("van/paint.ppm", blue),
    ]);
    let model = load_from_memory("car/car.obj", files).unwrap();
    assert_eq!(warnings(&model), "");
    for (material, color) in model.materials.iter().zip([Rgb::new(1.0, 0.0, 0.0), Rgb::new(0.0, 1.0, 0.0)]) {
        assert_near(material.at(Default::default()).color, color);
    }
}

#[test]
fn the_disk_is_not_read() {
    let text = format!("mtllib {}\n{TRIANGLES}", case("clean/house.mtl").display());
    let model = load_from_memory("a.obj", files(&[("a.obj", &text)])).unwrap();
    assert!(warnings(&model).contains("cannot find the material file"));
    assert_refused(load_from_memory(case("clean/house.obj"), files(&[])), &["not among the files"]);
}
