//! Valid files, damaged at random: each must be refused, or load as a model that is safe to draw.

use std::{fs, panic};

use raster_io::{Open, load};
use raster_scene::{Model, Picture, math::*};

use crate::support::*;

const WORDS: [&str; 20] = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "7",
    "1e38",
    "1e-44",
    "1e99",
    "nan",
    "65536",
    "4294967295",
    "18446744073709551615",
    "5121",
    "",
    "/",
    "\\\n",
    " #",
    "é",
    "null",
];

fn mutated(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=random.below(2) {
        let start = random.below(bytes.len() + 1);
        let end = (start + random.below(24)).min(bytes.len());
        let run = |from: usize, is_digit| {
            from + bytes[from..].iter().take_while(|b| b.is_ascii_digit() == is_digit).count()
        };
        let (range, new) = match random.below(12) {
            0 => (start..bytes.len(), Vec::new()),
            1 => (start..end, Vec::new()),
            2 => (start..start, bytes[start..end].to_vec()),
            3..6 => (start..end.min(start + 1), vec![random.below(256) as u8]),
            // Changing one number keeps the syntax whole, and so reaches deeper.
            _ => (run(start, false)..run(run(start, false), true), WORDS[random.below(WORDS.len())].into()),
        };
        bytes.splice(range, new);
    }
    bytes
}

fn assert_sound(model: &Model) {
    assert!(!model.is_empty());
    for part in &model.parts {
        let (material, count) = (&model.materials[part.material], part.mesh.vertices.len());
        for vertex in part.mesh.corners().flatten() {
            assert!(vertex.position.iter().chain(&vertex.uv).all(|c| c.is_finite()), "{vertex:?}");
            assert!((vertex.normal.norm() - 1.0).abs() < 1e-3, "{vertex:?}");
        }
        assert!(part.colors.as_ref().is_none_or(|colors| colors.len() == count));
        assert_eq!(part.tangents.as_ref().map(Vec::len), material.is_bumpy().then_some(count));
        let at = material.at(vec2(0.3, 0.6));
        assert!(
            [at.opacity, at.roughness, at.metallic].iter().all(|share| (0.0..1.001).contains(share)),
            "{at:?}"
        );
        assert!(at.normal.iter().chain(&Vec3::from(at.color)).all(|c| c.is_finite()), "{at:?}");
    }
}

/// Damages the file `name` again and again. `survives` reads it, and says whether that succeeded.
fn damage(folder: &Folder, name: &str, bytes: &[u8], rounds: u64, survives: impl Fn() -> bool) {
    folder.write(name, bytes);
    assert!(survives(), "{name} is valid");
    let survivors = (0..rounds).filter(|&seed| {
        folder.write(name, mutated(bytes, &mut Random(seed)));
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(&survives));
        outcome.unwrap_or_else(|_| panic!("{name} with seed {seed}"))
    });
    assert!(survivors.count() > 0, "the damage to {name} is too crude to test much");
}

fn damage_model(folder: &Folder, model: &str, name: &str, bytes: &[u8]) {
    let path = folder.write(model, []);
    damage(folder, name, bytes, 1000, || load(&path).inspect(assert_sound).is_ok());
}

#[test]
fn damaged_obj_never_panics() {
    for name in ["faces/quads_and_pentagons", "faces/mixed_forms", "concave/ell", "vertices/colours_255"] {
        damage_model(&Folder::new(), "a.obj", "a.obj", &fs::read(case(&format!("{name}.obj"))).unwrap());
    }
}

#[test]
fn damaged_mtl_never_panics() {
    let folder = Folder::new();
    folder.write("tex.png", fs::read(case("clean/tex.png")).unwrap());
    let path = folder.write("house.obj", fs::read(case("clean/house.obj")).unwrap());
    let mtl = "newmtl wall\nKd 1 1 1\nNs 32\nd 0.5\nmap_Kd -s 2 2 1 -o 1 -mm 0 1 tex.png\nbump -bm 2 tex.png\n\
               newmtl roof\nPr 0.5\nPm 1\nTr 0.25\nmap_d -imfchan r tex.png\nnorm tex.png -bm 3\nmap_Ns tex.png\n";
    damage(&folder, "house.mtl", mtl.as_bytes(), 1000, || load(&path).inspect(assert_sound).is_ok());
}

#[cfg(feature = "json")]
#[test]
fn damaged_json_never_panics() {
    damage_model(&Folder::new(), "a.json", "a.json", crate::json::full().to_string().as_bytes());
}

#[cfg(feature = "gltf")]
#[test]
fn damaged_gltf_never_panics() {
    let (folder, file) = (Folder::new(), crate::gltf::full());
    folder.write("a b.bin", &file.data);
    damage_model(&folder, "a.gltf", "a.gltf", file.text().as_bytes());
    damage_model(&folder, "a.glb", "a.glb", &file.glb());
}

#[test]
fn damaged_pictures_never_panic() {
    let folder = Folder::new();
    for (format, bytes) in crate::pictures::samples() {
        let name = format!("{format:?}");
        let path = folder.write(&name, []);
        damage(&folder, &name, &bytes, 300, || Picture::open(&path).is_ok());
    }
}

#[test]
fn damaged_stl_never_panics() {
    damage_model(&Folder::new(), "a.stl", "a.stl", crate::stl::text().as_bytes());
    damage_model(&Folder::new(), "a.stl", "a.stl", &crate::stl::binary(b"COLOR=abcd", 7));
}

#[cfg(feature = "ply")]
#[test]
fn damaged_ply_never_panics() {
    damage_model(&Folder::new(), "a.ply", "a.ply", crate::ply::text().as_bytes());
    damage_model(&Folder::new(), "a.ply", "a.ply", &crate::ply::binary(true));
}

#[cfg(all(feature = "draco", feature = "meshopt"))]
#[test]
fn damaged_rigs_and_compressed_data_never_panic() {
    for original in [
        "figure-and-post.gltf",
        "stretched.gltf",
        "worm-draco.glb",
        "worm-meshopt.glb",
        "worm-meshopt-khr.glb",
    ] {
        let (folder, bytes) = (Folder::new(), fs::read(sample(original)).unwrap());
        let path = folder.write(original, []);
        let play = |graph: &raster_scene::SceneGraph| {
            graph.clips.iter().for_each(|clip| drop(graph.instances(&graph.pose(clip, 0.3))))
        };
        damage(&folder, original, &bytes, 400, || Open::open(&path).inspect(play).is_ok());
    }
    let glb = fs::read(sample("worm-draco.glb")).unwrap();
    let draco = &glb[glb.windows(5).position(|word| word == b"DRACO").unwrap()..];
    damage_model(&Folder::new(), "a.drc", "a.drc", draco);
}

#[cfg(feature = "ktx2")]
#[test]
fn damaged_ktx2_never_panics() {
    let folder = Folder::new();
    let path = folder.write("a", []);
    damage(&folder, "a", &fs::read(sample("orange.ktx2")).unwrap(), 1000, || Picture::open(&path).is_ok());
}

#[cfg(feature = "dds")]
#[test]
fn damaged_dds_never_panics() {
    let folder = Folder::new();
    let path = folder.write("a", []);
    damage(&folder, "a", &crate::pictures::dds(b"DXT5", &[0x5a; 16]), 1000, || Picture::open(&path).is_ok());
}
