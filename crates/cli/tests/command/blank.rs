//! Framing, and the warnings about a picture that shows nothing.

use std::{fs, path::Path};

use raster::prelude::*;
use raster_testkit::{failure, picture, tempdir};

use crate::{case, raster};

const TRIANGLE: &str = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n";

/// A glTF file of one triangle that faces +z, in `material`.
fn gltf(folder: &Path, name: &str, material: serde_json::Value) {
    let corners = [-1.0f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    fs::write(folder.join("corners.bin"), corners.as_flattened()).unwrap();
    let document = serde_json::json!({
        "asset": { "version": "2.0" },
        "materials": [material],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "corners.bin", "byteLength": 36 }],
    });
    fs::write(folder.join(name), document.to_string()).unwrap();
}

#[test]
fn a_picture_without_the_model_gets_its_cause() {
    let folder = tempdir().unwrap();
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    gltf(folder.path(), "front.gltf", serde_json::json!({}));
    let clear = serde_json::json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0] } });
    gltf(folder.path(), "clear.gltf", clear);
    write("flat.obj", TRIANGLE);
    write("line.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3");
    write("closed.obj", "v 1 1 1\nv 1 -1 -1\nv -1 1 -1\nv -1 -1 1\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3");
    Image::new(8, 4, Rgb::BLACK).unwrap().save(folder.path().join("night.hdr")).unwrap();
    let warnings = |flags: String| {
        let output = raster(&format!("view --size 16x16 --output a.png {flags}"))
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{flags}");
        String::from_utf8(output.stderr).unwrap()
    };
    for mode in ["", "--trace --spp 2"] {
        for (flags, cause) in [
            ("front.gltf --yaw 180", "turned away"),
            ("front.gltf --yaw 180 --floor", "turned away"),
            ("clear.gltf", "wholly clear"),
            ("line.obj", "any area"),
            ("flat.obj --yaw 90 --pitch 0", "edge-on"),
            ("flat.obj --offset 0,50,0", "out of view"),
            ("flat.obj --exposure -20", "--exposure"),
            ("flat.obj --environment night.hdr --light-yaw 150 --light-pitch 0", "no light"),
        ] {
            let printed = warnings(format!("{flags} {mode}"));
            assert!(printed.contains(cause) && printed.lines().count() == 1, "{flags} {mode}: {printed}");
        }
        assert_eq!(
            warnings(format!("front.gltf {mode}")) + &warnings(format!("flat.obj --yaw 180 {mode}")),
            ""
        );
    }
    assert!(warnings("closed.obj --zoom 50 --trace --spp 2".into()).contains("inside the model"));
}

#[test]
fn what_cannot_be_seen_does_not_set_the_framing() {
    let folder = tempdir().unwrap();
    let model = folder.path().join("a.obj");
    fs::write(model.with_extension("mtl"), "newmtl clear\nd 0").unwrap();
    let view = |more: &str| {
        fs::write(&model, format!("{TRIANGLE}v 9000 0 0\nv -5000 0 0\nv 0 0 0\n{more}")).unwrap();
        picture(raster("view --size 32x32 --floor --shadows hard").arg(&model))
    };
    let alone = view("");
    for stray in ["f 4 4 4", "f 1 1 4", "f 4 5 6", "usemtl clear\nf 1 4 5"] {
        assert!(view(stray) == alone, "{stray}");
    }
}

#[test]
fn straight_above_and_below_are_the_limits_of_the_views_near_them() {
    for (pitch, near) in [(90.0, 89.99), (-90.0, -89.99)] {
        let [at, near] = [pitch, near].map(|pitch| {
            picture(
                raster(&format!("view --size 48x48 --yaw 60 --pitch {pitch}")).arg(case("clean/house.obj")),
            )
        });
        assert!(at.bytes(24, 24) != at.bytes(0, 0) && at.psnr(&near).unwrap() > 40.0, "{pitch}");
    }
}

#[test]
fn viewing_a_scene_file_points_to_the_tracer() {
    let scene = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/scenes/caustic.txt");
    assert!(failure(raster("view").arg(scene)).contains("raster trace --input"));
}
