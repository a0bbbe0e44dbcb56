//! Materials from files, rasterized and traced.

use std::{
    fs,
    path::{Path, PathBuf},
};

use raster::prelude::*;
use raster_testkit::tempdir;
use serde_json::{Value, json};

use crate::raster;

const SIDE: usize = 32;
const BOTH: [&str; 2] = ["", "--trace --spp 48"];

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/materials").join(name)
}

/// The linear light of a view from the front, and the warnings.
fn view_with_warnings(model: &Path, flags: &str) -> (Image<Rgb>, String) {
    let folder = tempdir().unwrap();
    // An even light of 1, with the main light too low to count.
    Image::new(8, 4, Rgb::WHITE).unwrap().save(folder.path().join("white.hdr")).unwrap();
    let mut command =
        raster(&format!("view --size {SIDE}x{SIDE} --threads 1 --yaw 0 --pitch 0 --output a.exr {flags}"));
    let output = command.arg(model).current_dir(&folder).output().unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{warnings}");
    (Image::open(folder.path().join("a.exr")).unwrap(), warnings)
}

fn view(model: &Path, flags: &str) -> Image<Rgb> {
    let (image, warnings) = view_with_warnings(model, flags);
    assert!(!warnings.contains("warning"), "{warnings}");
    image
}

/// The mean of 4x4 pixels, this many to the right of the middle.
fn patch(image: &Image<Rgb>, right: isize) -> Rgb {
    let is_near = |at: usize, shift| (-2..2).contains(&(at as isize - SIDE as isize / 2 - shift));
    image.enumerate().filter(|&((x, y), _)| is_near(x, right) && is_near(y, 0)).map(|(_, &c)| c).sum::<Rgb>()
        / 16.0
}

#[track_caller]
fn assert_near(actual: Rgb, expected: Rgb, tolerance: f32) {
    assert!((actual - expected).map(f32::abs).max_channel() <= tolerance, "{actual:?} is not {expected:?}");
}

/// Calls `f` with the case `name`, once `edit` has changed it.
fn edited<T>(name: &str, edit: impl FnOnce(&mut Value), f: impl FnOnce(&Path) -> T) -> T {
    let mut file: Value = serde_json::from_slice(&fs::read(case(name)).unwrap()).unwrap();
    edit(&mut file);
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(name), file.to_string()).unwrap();
    f(&folder.path().join(name))
}

/// A square of this glTF `material`.
fn square(material: &Value, flags: &str) -> Image<Rgb> {
    edited("pixel-art.gltf", |file| file["materials"][0] = material.clone(), |path| view(path, flags))
}

/// A ball of the material that these MTL `statements` describe.
fn ball(statements: &str, flags: &str) -> Image<Rgb> {
    let (folder, mesh) = (tempdir().unwrap(), Mesh::sphere(16));
    let vertices =
        mesh.vertices.iter().map(|Vertex { position: p, .. }| format!("v {} {} {}\n", p.x, p.y, p.z));
    let faces = mesh.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    let obj: String = ["mtllib a.mtl\nusemtl a\n".into()].into_iter().chain(vertices).chain(faces).collect();
    fs::write(folder.path().join("a.obj"), obj).unwrap();
    fs::write(folder.path().join("a.mtl"), format!("newmtl a\n{statements}")).unwrap();
    Image::new(2, 2, Rgb::WHITE).unwrap().save(folder.path().join("white.png")).unwrap();
    view(&folder.path().join("a.obj"), flags)
}

/// White surroundings, and the main light behind the model.
fn furnace(renderer: &str) -> String {
    format!("--environment white.hdr --light-yaw 180 --light-pitch 0 {renderer}")
}

#[test]
fn a_map_may_take_a_second_uv() {
    for renderer in BOTH {
        let image = view(&case("second-uv.gltf"), &format!("--environment sky {renderer}"));
        assert!(patch(&image, 6).g < 0.9 * patch(&image, -6).g);
    }
    let glow = |file: &mut Value| {
        let material = &mut file["materials"][0];
        material["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 0, 0, 1]);
        (material["emissiveTexture"], material["emissiveFactor"]) =
            (json!({"index": 0, "texCoord": 1}), json!([1, 1, 1]));
    };
    for renderer in BOTH {
        let image = edited("second-uv.gltf", glow, |path| view(path, renderer));
        assert!(patch(&image, 6).g < 0.5 * patch(&image, -6).g);
    }
}

#[test]
fn four_sets_of_uv_each_serve_their_own_map() {
    let edit = |file: &mut Value| {
        let attributes = &mut file["meshes"][0]["primitives"][0]["attributes"];
        (attributes["TEXCOORD_1"], attributes["TEXCOORD_2"], attributes["TEXCOORD_3"]) =
            (json!(2), json!(2), json!(3));
        let material = &mut file["materials"][0];
        material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = json!({"index": 1, "texCoord": 1});
        material["emissiveTexture"] = json!({"index": 1, "texCoord": 2});
        material["occlusionTexture"]["texCoord"] = json!(3);
    };
    for renderer in BOTH.map(furnace) {
        let (four, two) = (
            edited("second-uv.gltf", edit, |path| view(path, &renderer)),
            view(&case("second-uv.gltf"), &renderer),
        );
        [-6, 6].into_iter().for_each(|right| assert_near(patch(&four, right), patch(&two, right), 0.01));
    }
}

#[test]
fn an_occlusion_map_leaves_direct_light_alone() {
    for renderer in BOTH {
        let [lit, unlit] = ["--environment white.hdr --light-yaw 0 --light-pitch 0", &furnace("")]
            .map(|flags| view(&case("second-uv.gltf"), &format!("{flags} {renderer}")));
        assert_near(patch(&lit, 6) - patch(&unlit, 6), patch(&lit, -6) - patch(&unlit, -6), 0.04);
    }
}

#[test]
fn a_light_ends_at_its_range() {
    for renderer in BOTH {
        let [dark, short, fading, long] = [(0, 9.0), (2, 0.9), (2, 1.2), (2, 9.0)].map(|(intensity, range)| {
            let edit = |file: &mut Value| {
                let light = json!({"type": "point", "intensity": intensity, "range": range});
                file["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
                let lamp =
                    json!({"translation": [0, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}});
                (file["nodes"], file["scenes"][0]["nodes"]) = (json!([{"mesh": 0}, lamp]), json!([0, 1]));
            };
            patch(&edited("second-uv.gltf", edit, |path| view(path, &furnace(renderer))), 0)
        });
        assert_near(short, dark, 0.03);
        assert!(long.g > dark.g + 0.2, "{long:?}, {dark:?}");
        // The light is 1 away.
        assert_near(fading, dark.lerp(long, (1.0 - 1.2f32.powi(-4)).powi(2)), 0.03);
    }
}

#[test]
fn a_clear_coat_dims_emission() {
    let glowing = |strength: u8| {
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [strength, 0, 0],
            "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}})
    };
    for renderer in BOTH.map(furnace) {
        let [on, off] = [1, 0].map(|strength| patch(&square(&glowing(strength), &renderer), 0));
        assert_near(on - off, Rgb::new(0.96, 0.0, 0.0), 0.002);
    }
}

#[test]
fn glass_shows_the_glass_behind_it() {
    let three_panes = |file: &mut Value| {
        file["materials"][0]["extensions"] = json!({"KHR_materials_unlit": {}});
        file["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, 1]);
        file["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 0.8, 0.5, 1]);
        file["materials"][1]["extensions"]["KHR_materials_specular"] = json!({"specularFactor": 0});
        let pane = |z: f32| json!({"mesh": 1, "translation": [0, 0, z]});
        (file["nodes"], file["scenes"][0]["nodes"]) =
            (json!([{"mesh": 0}, pane(0.2), pane(0.0), pane(0.1)]), json!([0, 1, 2, 3]));
    };
    for renderer in ["", "--deferred", BOTH[1]] {
        let seen = patch(&edited("glass-pane.gltf", three_panes, |path| view(path, renderer)), 0);
        assert_near(seen, Rgb::new(1.0, 0.512, 0.125), 0.02);
    }
}

#[test]
fn a_nearest_sampler_or_filter_gives_sharp_squares() {
    // Across the border of two squares there is a step, where bilinear filtering gives a ramp.
    let is_sharp = |image: Image<Rgb>| {
        let row = &image.pixels()[SIDE * (SIDE / 2 - 5)..][SIDE / 2 - 6..SIDE / 2 + 6];
        let steps = row.windows(2).map(|pair| (pair[0] - pair[1]).map(f32::abs).max_channel());
        steps.filter(|&step| step > 0.005).count() <= 3
    };
    for renderer in BOTH.map(|renderer| format!("{renderer} --zoom 1.6")) {
        assert!(is_sharp(view(&case("pixel-art.gltf"), &renderer)));
        edited(
            "pixel-art.gltf",
            |file| file["samplers"][0] = json!({}),
            |path| {
                assert!(!is_sharp(view(path, &renderer)));
                assert!(is_sharp(view(path, &format!("{renderer} --filter nearest"))));
            },
        );
    }
}

#[test]
fn an_unlit_material_shows_its_colour_alone() {
    let black = json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}});
    for flags in ["", "--trace --spp 2", "--deferred", "--shading gouraud"] {
        assert_near(
            patch(&view(&case("unlit-vertex-colours.gltf"), flags), 0),
            Rgb::new(1.0, 0.0, 0.0),
            1e-3,
        );
        assert_near(patch(&square(&black, &format!("{flags} --angle 65")), 0), Rgb::BLACK, 1e-3);
        assert_near(patch(&ball("Kd .5 0 0\nillum 0", flags), 0), Rgb::new(0.5, 0.0, 0.0), 1e-3);
    }
}

#[test]
fn specular_glossiness_gold_is_metallic_roughness_gold() {
    let metal =
        json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0.77, 0.34, 1], "roughnessFactor": 0.3}});
    let glossy =
        json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.77, 0.34], "glossinessFactor": 0.7});
    let glossy = json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}});
    for renderer in BOTH {
        let [a, b] = [&metal, &glossy].map(|material| patch(&square(material, renderer), 0));
        assert_near(a, b, 0.005);
        // The studio gives it something to reflect.
        assert!(a.r > 0.25 && a.r > 2.0 * a.b);
    }
}

#[test]
fn black_reflects_what_its_index_of_refraction_specular_and_coat_say() {
    let of = |ior: f32| Rgb::gray(((ior - 1.0) / (ior + 1.0)).powi(2));
    let (tint, none) = (json!({"specularColorFactor": [2, 1, 0]}), json!({"specularFactor": 0}));
    let cases = [
        (json!({"KHR_materials_ior": {"ior": 2.42}}), of(2.42)),
        (json!({"KHR_materials_specular": tint}), Rgb::new(0.08, 0.04, 0.0)),
        (json!({"KHR_materials_specular": {"specularFactor": 0.5}}), Rgb::gray(0.02)),
        (
            json!({"KHR_materials_ior": {"ior": 0}, "KHR_materials_specular": {"specularColorFactor": [1, 0.5, 0]}}),
            Rgb::new(1.0, 0.5, 0.0),
        ),
        (json!({"KHR_materials_specular": none, "KHR_materials_clearcoat": {"clearcoatFactor": 1}}), of(1.5)),
    ];
    for (extensions, expected) in cases {
        let black = json!({"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.1});
        let material = json!({"pbrMetallicRoughness": black, "extensions": extensions});
        for renderer in ["", "--deferred", BOTH[1]] {
            assert_near(patch(&square(&material, &furnace(renderer)), 0), expected, 0.004);
        }
    }
}

#[test]
fn glass_shows_what_is_behind_it() {
    for renderer in ["", "--deferred", BOTH[1]] {
        let seen = patch(&view(&case("glass-pane.gltf"), renderer), 0);
        assert!(seen.r > 0.25 && seen.r > 4.0 * seen.g, "{seen:?}");
        let pane = json!({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
            "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}});
        let flags = format!("{renderer} --background 0,0,255");
        assert_near(patch(&square(&pane, &flags), 0), Rgb::new(0.0, 0.0, 1.0), 0.05);
    }
}

#[test]
fn an_unknown_material_extension_warns_only_if_it_would_show() {
    for (strength, warns) in [(0, false), (1, true)] {
        let edit = |file: &mut Value| {
            file["extensionsRequired"] = json!(["KHR_materials_dispersion", "KHR_materials_variants"]);
            file["extensionsUsed"] = file["extensionsRequired"].clone();
            file["materials"][1]["extensions"]["KHR_materials_dispersion"] = json!({"dispersion": strength});
        };
        let (_, warnings) = edited("glass-pane.gltf", edit, |path| view_with_warnings(path, ""));
        assert_eq!(
            (warnings.contains("warning"), warnings.contains("dispersion")),
            (warns, warns),
            "{warnings}"
        );
    }
}

#[test]
fn mtl_has_mirrors_and_glass() {
    for renderer in BOTH {
        let flags = format!("--environment white.hdr --light-pitch -90 {renderer}");
        assert_near(
            patch(&ball("Kd 0\nKs .9 .5 .2\nNs 1000\nillum 3", &flags), 0),
            Rgb::new(0.9, 0.5, 0.2),
            0.02,
        );
        let glass = "Kd .01\nKs .3\nTf 1 .5 1\nNi 1.5\nNs 200\nillum 7";
        assert_near(patch(&ball(glass, &flags), 0), Rgb::new(1.0, 0.53, 1.0), 0.04);
    }
}

#[test]
fn a_white_gloss_map_changes_nothing() {
    let [plain, mapped] =
        ["", "map_Ns white.png"].map(|map| ball(&format!("Kd .5 0 0\nKs 1\nNs 30\n{map}"), ""));
    plain.pixels().iter().zip(mapped.pixels()).for_each(|(&a, &b)| assert_near(a, b, 0.02));
}
