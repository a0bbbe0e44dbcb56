use std::{collections::HashMap, path::Path};

use raster::prelude::*;
use raster_testkit::{assert_snapshot, closed_pipe, failure, picture, stdout, tempdir};
use serde_json::Value;

use crate::{case, raster};

fn view(model: &Path, flags: &str) -> Picture {
    picture(raster(&format!("view --size 48x48 --threads 1 {flags}")).arg(model))
}

fn house(flags: &str) -> Picture {
    view(&case("clean/house.obj"), flags)
}

#[test]
fn every_obj_case_looks_like_its_reference() {
    let cases: Vec<Value> = serde_json::from_slice(&std::fs::read(case("expected.json")).unwrap()).unwrap();
    let (folder, mut references, mut compared) = (tempdir().unwrap(), HashMap::new(), 0);
    for expected in &cases {
        let text = |key: &str| expected[key].as_str();
        let (file, mut command) =
            (text("file").unwrap(), raster("view --size 48x48 --threads 1 --aa none --output case.png"));
        let output = command.arg(case(file)).current_dir(&folder).output().unwrap();
        let [printed, messages] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(
            output.status.code(),
            Some(i32::from(text("expect") == Some("error"))),
            "{file}: {messages}"
        );
        assert!(
            messages.contains(text("message_names").or(text("warning_names")).unwrap_or("")),
            "{file}: {messages}"
        );
        assert!(
            !output.status.success() || printed.starts_with(&format!("{} triangles", expected["triangles"])),
            "{file}"
        );
        let excused = text("or_message_names").is_some_and(|cause| messages.contains(cause));
        let Some(reference) = text("same_picture_as").filter(|_| !excused) else { continue };
        let reference = references.entry(reference).or_insert_with(|| view(&case(reference), "--aa none"));
        let difference =
            Picture::open(folder.path().join("case.png")).unwrap().difference(reference).unwrap();
        let tolerance = expected["tolerance"].as_u64().unwrap_or(0) as u8;
        let wrong =
            difference.pixels().iter().filter(|errors| errors.iter().any(|&error| error > tolerance)).count();
        // Where there is a tolerance, rounding may also move an edge past a few pixel centres.
        assert!(wrong <= if tolerance > 0 { 3 } else { 0 }, "{file}: {wrong} pixels differ");
        compared += 1;
    }
    assert!(compared > 70);
}

#[test]
fn a_model_is_framed_alike_at_any_scale_and_origin() {
    let folder = tempdir().unwrap();
    let tetrahedron = |size: f64, origin: f64| {
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1e9, 1e9, 1e9]];
        let lines = corners
            .map(|corner| corner.map(|c| c * size + origin))
            .map(|[x, y, z]| format!("v {x:e} {y:e} {z:e}\n"));
        let path = folder.path().join("model.obj");
        std::fs::write(&path, lines.concat() + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n").unwrap();
        view(&path, "--floor --shadows pcf --light point")
    };
    let expected = tetrahedron(1.0, 0.0);
    assert_snapshot!("tetrahedron", expected);
    for (size, origin) in
        [(1e-9, 0.0), (1e9, 0.0), (1.0, -4e6), (0.3, 5_432_109.87), (0.7, 1e9), (1e-20, 1e-19), (1e25, 0.0)]
    {
        assert!(tetrahedron(size, origin).psnr(&expected).unwrap() > 50.0, "size {size} at {origin}");
    }
}

#[test]
fn the_whole_model_fits_a_tall_picture_and_a_wide_one() {
    for size in ["20x60", "60x20"] {
        let picture = picture(raster(&format!("view --size {size}")).arg(case("clean/house.obj")));
        let ((width, height), background) = (picture.packed.size(), picture.packed[(0, 0)]);
        let drawn = picture.packed.enumerate().filter(|(_, pixel)| **pixel != background);
        let Bounds { min, max } = Bounds::of(drawn.map(|((x, y), _)| vec3(x as f32, y as f32, 0.0)));
        assert!(min.x > 0.0 && min.y > 0.0 && max.x < width as f32 - 1.0 && max.y < height as f32 - 1.0);
        assert!((max - min).max() > 13.0);
    }
}

#[test]
fn every_flag_changes_the_picture() {
    let folder = tempdir().unwrap();
    let ball = folder.path().join("ball.json");
    let mesh = Mesh::sphere(8);
    let positions: Vec<f32> =
        mesh.vertices.iter().flat_map(|vertex| <[f32; 3]>::from(vertex.position)).collect();
    let json = serde_json::json!({ "vertexPositions": positions, "vertexNormals": positions, "indices": mesh.triangles.as_flattened() });
    std::fs::write(&ball, json.to_string()).unwrap();
    let groups = [
        (
            "",
            "--diffuse 0.5,--shininess 3,--reflectance 0.5,--metallic 1,--floor,--lights 3,--light point,--light spot",
        ),
        ("", "--light-yaw 30,--light-pitch -20,--exposure -1,--tone-map aces,--zoom 2,--pitch 60,--aa none"),
        (
            "",
            "--shading lambert,--shading gouraud,--shading phong,--shading pbr,--shading normal,--shading wireframe",
        ),
        ("--shading wireframe", "--angle 10,--tilt 10,--yaw 10"),
        ("--shading ward", "--ward-x 0.5,--ward-y 0.05"),
        (
            "--shading cook-torrance --reflectance 1",
            "--roughness 0.2,--distribution beckmann,--geometry v-cavity",
        ),
        ("--floor --zoom 0.5", "--shadows hard,--shadows pcf,--shadows pcss,--rsm"),
        ("--floor --light point --shadows pcss", "--light-size 0.3,--light-distance 2"),
    ];
    for (base, flags) in groups {
        let mut seen = vec![view(&ball, base)];
        for flag in flags.split(',') {
            let picture = view(&ball, &format!("{base} {flag}"));
            assert!(!seen.contains(&picture), "{flag} does nothing new");
            seen.push(picture);
        }
    }
    assert!(house("--offset -0.5,0,0") != house("") && house("--filter nearest") != house(""));
}

#[test]
fn an_environment_file_surrounds_and_lights_the_model() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("green.hdr");
    Image::new(8, 4, Rgb::new(0.0, 0.5, 0.0)).unwrap().save(&path).unwrap();
    for mode in ["", "--trace --spp 2"] {
        let picture = picture(
            raster(&format!("view --size 16x16 {mode} --environment")).arg(&path).arg(case("clean/grey.obj")),
        );
        assert_eq!(picture.bytes(0, 0), [0, 188, 0]);
        assert!(picture.bytes(8, 8)[1] > picture.bytes(8, 8)[0] + 10);
    }
}

#[test]
fn tracing_a_convex_model_gives_the_rasterized_picture() {
    let flags = "--shading lambert --angle 20 --exposure -0.5";
    let model = case("clean/no_texture.obj");
    let psnr = view(&model, &format!("{flags} --trace --spp 16"))
        .psnr(&view(&model, &format!("{flags} --aa ssaa4x4")))
        .unwrap();
    assert!(psnr > 36.0, "{psnr} dB");
}

#[test]
fn without_flags_it_writes_to_the_output_folder_and_counts_all_the_models() {
    let folder = tempdir().unwrap();
    let models = [case("clean/house.obj"), case("clean/grey.obj")];
    let printed = stdout(raster("view --size 8x8 --frames 2").args(models).current_dir(&folder));
    assert!(printed.contains("32 triangles") && printed.contains("frame: median"), "{printed}");
    assert!(folder.path().join("output/view.png").exists());
}

#[test]
fn json_and_gltf_models_keep_their_detail_far_from_the_origin() {
    let folder = tempdir().unwrap();
    let corners = [0.0, 0.0, 0.0, 0.3, 0.1, 0.0, 0.1, 0.2, 0.1];
    let bytes = corners.map(|c| (c as f32).to_le_bytes());
    std::fs::write(folder.path().join("corners.bin"), bytes.as_flattened()).unwrap();
    let json = |far: f64| serde_json::json!({ "vertices": corners.map(|c| c + far) });
    let gltf = |far: f64| {
        serde_json::json!({
            "asset": { "version": "2.0" },
            "nodes": [{ "mesh": 0, "translation": [far, far, far] }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                "min": [0, 0, 0], "max": [0.3, 0.2, 0.1] }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
            "buffers": [{ "uri": "corners.bin", "byteLength": 36 }],
        })
    };
    for (name, texts) in [("a.json", [0.0, 4e6].map(json)), ("a.gltf", [0.0, 4e6].map(gltf))] {
        let [near, far] = texts.map(|text| {
            std::fs::write(folder.path().join(name), text.to_string()).unwrap();
            view(&folder.path().join(name), "")
        });
        assert!(near.bytes(24, 24) != near.bytes(0, 0) && far.psnr(&near).unwrap() > 50.0, "{name}");
    }
}

#[test]
fn bad_flags_are_refused_by_name() {
    let folder = tempdir().unwrap();
    let mistakes = [
        ("--roughness 2", "from 0 to 1"),
        ("--shininess nan", "finite"),
        ("--shading flat", "blinn-phong"),
        ("--environment gone.hdr", "gone.hdr"),
        ("--trace --shading normal", "--trace"),
        ("--size 16384x16384", "2^28"),
        ("--output picture.xyz", ".png"),
        ("gone.obj", "gone.obj"),
    ];
    for (flags, named) in mistakes {
        let message =
            failure(raster(&format!("view {flags}")).arg(case("clean/house.obj")).current_dir(&folder));
        assert!(message.contains(named), "{flags}: {message}");
    }
}

#[test]
fn inspecting_names_the_varyings_and_showing_draws_them() {
    let folder = tempdir().unwrap();
    for flags in ["", "--deferred", "--shading wireframe"] {
        let mut command = raster(&format!("view --size 48x48 --aa none --inspect 24,24 {flags}"));
        let printed = stdout(command.arg(case("clean/house.obj")).current_dir(&folder));
        assert!(printed.contains("pixel 24,24\n  draw ") && printed.contains(": passed"), "{printed}");
        assert_eq!(printed.contains("normal ["), !flags.contains("wireframe"), "{printed}");
    }
    assert!(house("--show normals") == house("--show normals --deferred --environment sky"));
    assert!(house("--show normals") != house("--show uv"));
    assert!(failure(raster("view --trace --show uv").arg(case("clean/house.obj"))).contains("--trace"));
}

#[test]
fn colours_keep_their_hue_as_blender_and_byte_exporters_write_them() {
    let folder = tempdir().unwrap();
    let model = folder.path().join("red.obj");
    std::fs::write(&model, "mtllib red.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    for material in ["# Blender 4.0\nnewmtl a\nNs 0\nKd 0.8 0 0\nKs 0.5 0.5 0.5\n", "newmtl a\nKd 204 0 0\n"]
    {
        std::fs::write(model.with_extension("mtl"), material).unwrap();
        for flags in ["", "--trace --spp 16"] {
            let [red, green, _] = view(&model, flags).bytes(24, 26);
            assert!((120..250).contains(&red) && green < red / 3, "{material} {flags}: {red}, {green}");
        }
    }
}

#[test]
fn a_warning_into_a_closed_pipe_does_not_cost_the_picture() {
    let folder = tempdir().unwrap();
    let model = folder.path().join("model.obj");
    std::fs::write(&model, "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let mut command = raster("view --size 8x8");
    assert_eq!(picture(command.arg(model).stdout(closed_pipe()).stderr(closed_pipe())).packed.size(), (8, 8));
}

#[test]
fn our_cow_is_first_seen_from_the_front() {
    let cow = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/cow.obj");
    assert_snapshot!("cow", picture(raster("view --size 96x96").arg(cow)));
}
