//! glTF and GLB.

use base64::Engine;
use raster_scene::{AlphaMode, Model, Result, Rgb, Workflow, limits, math::*};
use serde_json::{Value, json};

use crate::support::*;

/// A document and its one buffer.
pub struct File {
    pub json: Value,
    pub data: Vec<u8>,
}

fn push(array: &mut Value, value: Value) -> usize {
    let array = array.as_array_mut().unwrap();
    array.push(value);
    array.len() - 1
}

impl File {
    /// The unit square in the xy plane, as a strip.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"mode": 5, "attributes": {}}]}], "bufferViews": [], "accessors": [],
        });
        let mut file = Self { json, data: Vec::new() };
        file.attribute("POSITION", "VEC3", &[0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]);
        file
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.data.len()}]);
        push(&mut self.json["bufferViews"], view)
    }

    pub fn accessor(&mut self, bytes: &[u8], mut accessor: Value) -> Value {
        accessor["bufferView"] = self.view(bytes).into();
        push(&mut self.json["accessors"], accessor).into()
    }

    pub fn floats(&mut self, kind: &str, count: usize, numbers: &[f32]) -> Value {
        let bytes: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        self.accessor(&bytes, json!({"componentType": 5126, "count": count, "type": kind}))
    }

    fn attribute(&mut self, name: &str, kind: &str, numbers: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(kind, 4, numbers);
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn with(mut self, key: &str, value: Value) -> Self {
        self.json[key] = value;
        self
    }

    fn text_with(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string()
    }

    pub fn text(&self) -> String {
        self.text_with("a%20b.bin")
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [version, whole, first, second] =
            [2, 28 + text.len() + self.data.len(), text.len(), self.data.len()]
                .map(|n| (n as u32).to_le_bytes());
        [b"glTF", &version, &whole, &first, b"JSON", &text[..], &second, b"BIN\0", &self.data].concat()
    }

    pub fn load(&self) -> Result<Model> {
        load_as("a.glb", self.glb())
    }
}

/// A square with every attribute and map. Its picture is red on top and blue below.
pub fn full() -> File {
    let mut file = File::square();
    file.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(4));
    file.attribute("TANGENT", "VEC4", &[1., 0., 0., 1.].repeat(4));
    file.attribute("TEXCOORD_0", "VEC2", &[0., 1., 1., 1., 0., 0., 1., 0.]);
    let colors = json!({"componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"});
    file.primitive()["attributes"]["COLOR_0"] = file.accessor(&[255, 51, 0, 255].repeat(4), colors);
    file.primitive()["indices"] =
        file.accessor(&[0, 1, 2, 3], json!({"componentType": 5121, "count": 4, "type": "SCALAR"}));
    file.primitive()["material"] = 0.into();
    let picture = image::RgbImage::from_raw(1, 2, vec![255, 51, 0, 0, 0, 255]).unwrap();
    let view = file.view(&encoded(&picture.into(), image::ImageFormat::Png));
    let material = json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.5, 0, 1, 0.75], "baseColorTexture": {"index": 0},
            "roughnessFactor": 0.5, "metallicRoughnessTexture": {"index": 0},
        },
        "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 0, "strength": 0.5},
        "emissiveFactor": [1, 0, 0], "alphaMode": "MASK", "alphaCutoff": 0.25,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_ior": {"ior": 2}},
    });
    file.with("images", json!([{"bufferView": view}]))
        .with("samplers", json!([{"wrapT": 33071}]))
        .with("textures", json!([{"source": 0, "sampler": 0}]))
        .with("materials", json!([material]))
}

#[test]
fn the_three_containers_give_one_model() {
    let (file, folder) = (full(), Folder::new());
    folder.write("a b.bin", &file.data);
    let embedded = base64::engine::general_purpose::STANDARD.encode(&file.data);
    for text in [
        format!("\u{feff}{}", file.text()),
        file.text_with(&format!("data:application/octet-stream;base64,{embedded}")),
    ] {
        assert_eq!(folder.load("a", text).unwrap().parts, file.load().unwrap().parts);
    }
    assert_refused(load_as("a.gltf", file.text()), &["a.gltf", "a b.bin"]);
}

#[test]
fn the_material_keeps_its_values_and_the_top_of_the_picture_stays_on_top() {
    let model = full().load().unwrap();
    let material = &model.materials[0];
    assert_eq!(
        (material.workflow, material.alpha_mode),
        (Workflow::MetallicRoughness, AlphaMode::CutOut(0.25))
    );
    assert_eq!(
        (material.emission, material.ior, material.double_sided),
        (Rgb::new(4.0, 0.0, 0.0), 2.0, false)
    );
    let [bottom, _, top] = triangles(&model)[0].map(|vertex| material.at(vertex.uv));
    assert_near(top.color, [0.5, 0.0, 0.0]);
    assert_near(bottom.color, [0.0, 0.0, 1.0]);
    assert_near([top.roughness, top.metallic, bottom.metallic], [0.1, 0.0, 1.0]);
    assert_near(material.occlusion_map.as_ref().unwrap().at(Vec2::zeros()).rgb, [0.5, 0.5, 1.0]);
    assert_near(model.parts[0].colors.as_ref().unwrap()[0].rgb, [1.0, 0.2, 0.0]);
}

#[test]
fn computed_tangents_follow_a_normal_map_that_is_turned_or_mirrored() {
    // A quarter turn makes the picture's u the mesh's v, which runs down.
    let cases = [
        (json!({"rotation": std::f32::consts::FRAC_PI_2}), vec4(0.0, -1.0, 0.0, 1.0)),
        (json!({"scale": [-2, 1]}), vec4(-1.0, 0.0, 0.0, -1.0)),
    ];
    for (transform, expected) in cases {
        let mut file = full();
        file.primitive()["attributes"].as_object_mut().unwrap().remove("TANGENT");
        file.json["materials"][0]["normalTexture"]["extensions"] =
            json!({"KHR_texture_transform": transform});
        let tangents = file.load().unwrap().parts.remove(0).tangents.unwrap();
        assert!(tangents.iter().all(|tangent| (tangent - expected).amax() < 1e-5), "{tangents:?}");
    }
}

#[test]
fn a_mesh_without_a_material_is_rough_white_one_sided_metal() {
    let material = &File::square().load().unwrap().materials[0];
    assert_eq!((material.color, material.metallic, material.roughness), (Rgb::WHITE, 1.0, 1.0));
    assert_eq!((material.workflow, material.double_sided), (Workflow::MetallicRoughness, false));
}

#[test]
fn a_later_minor_version_opens_unless_the_file_needs_it() {
    let load = |asset| File::square().with("asset", asset).load();
    assert_eq!(load(json!({"version": "2.1", "minVersion": "2.0"})).unwrap().triangle_count(), 2);
    assert_refused(load(json!({"version": "2.1", "minVersion": "2.1"})), &["2.1", "glTF 2.0"]);
    assert_refused(load(json!({"version": "4.0"})), &["4.0", "glTF 2.0"]);
}

#[test]
fn computed_tangents_agree_with_the_convention_of_given_ones() {
    let mut file = full();
    file.primitive()["attributes"].as_object_mut().unwrap().remove("TANGENT");
    assert_eq!(file.load().unwrap().parts[0].tangents, full().load().unwrap().parts[0].tangents);
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves() {
    let mut file = full();
    file.json["materials"][0]["normalTexture"]["extensions"] = json!({"KHR_texture_transform": {"offset": [0.1, 0.2], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3]}});
    // With v downwards, (1, 0.25) becomes (2, 0.75), then (0.75, −2), then (0.85, −1.8).
    let uv = file.load().unwrap().materials[0].normal_map.as_ref().unwrap().uv(vec2(1.0, 0.75));
    assert_near(uv.push(0.0), [0.85, 2.8, 0.0]);
}

#[test]
fn nodes_compose_and_a_mirror_keeps_fronts_and_tangent_frames() {
    let half = 0.5f32.sqrt();
    let nodes = json!([
        {"translation": [10, 0, 0], "children": [1, 2]},
        {"mesh": 0, "rotation": [0, half, 0, half]},
        {"mesh": 0, "matrix": [-2,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]},
    ]);
    let model = full().with("nodes", nodes).load().unwrap();
    assert_near(model.bounds().min, [8.0, 0.0, -1.0]);
    for (triangle, front) in triangles(&model).iter().zip([Vec3::x(), Vec3::x(), Vec3::z(), Vec3::z()]) {
        assert_near(area(triangle).normalize(), front);
        assert_near(triangle[0].normal, front);
    }
    assert_eq!(model.parts[0].tangents.as_ref().unwrap()[7], vec4(-1.0, 0.0, 0.0, -1.0));
}

#[test]
fn fans_and_sparse_quantised_strided_positions_are_read() {
    let mut file = File::square();
    let (indices, values) = (file.view(&[2]), file.view(&[2, 2, 0]));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    let accessor = json!({"componentType": 5120, "count": 4, "type": "VEC3", "sparse": sparse});
    file.primitive()["attributes"]["POSITION"] =
        file.accessor(&[0, 0, 0, 9, 2, 0, 0, 9, 7, 7, 7, 9, 254, 2, 0], accessor);
    file.json["bufferViews"][3]["byteStride"] = 4.into();
    file.primitive()["mode"] = 6.into();
    let areas: Vec<_> = triangles(&file.load().unwrap()).iter().map(area).collect();
    assert_eq!(areas, [vec3(0.0, 0.0, 2.0), vec3(0.0, 0.0, 4.0)]);
}

#[test]
fn an_unsupported_extension_is_named() {
    let names = json!(["KHR_texture_transform", "EXT_holograms"]);
    assert_refused(
        File::square().with("extensionsRequired", names.clone()).load(),
        &["a.glb", "EXT_holograms"],
    );
    assert_says(&warnings(&File::square().with("extensionsUsed", names).load().unwrap()), &["EXT_holograms"]);
    assert_refused(File::square().with("asset", json!({"version": "1.0"})).load(), &["glTF 2"]);
}

#[test]
fn the_default_scene_is_shown_and_others_may_be_empty() {
    let file = File::square().with("scenes", json!([{}, {"nodes": [0]}])).with("scene", json!(1));
    assert_eq!(file.load().unwrap().triangle_count(), 2);
}

#[test]
fn a_missing_texture_is_only_a_warning() {
    let model = full().with("images", json!([{"uri": "gone.png"}])).load().unwrap();
    assert_says(&warnings(&model), &["gone.png"]);
    assert!(model.materials[0].color_map.is_none());
}

#[test]
fn nodes_must_form_a_shallow_tree() {
    let with_nodes = |nodes| File::square().with("nodes", nodes).load();
    assert_refused(with_nodes(json!([{"children": [1]}, {"mesh": 0, "children": [0]}])), &["ancestor"]);
    assert_refused(with_nodes(json!([{"children": [1, 1]}, {"mesh": 0}])), &["two parents"]);
    let chain = |depth| (1..depth).map(|i| json!({"children": [i]})).chain([json!({"mesh": 0})]).collect();
    assert!(with_nodes(chain(limits::NESTING)).is_ok());
    assert_refused(with_nodes(chain(limits::NESTING + 1)), &["256"]);
}

#[test]
fn counts_are_checked_before_anything_is_made() {
    let with_count = |count: u64, copies: usize| {
        let mut file = File::square().with("nodes", json!(vec![json!({"mesh": 0}); copies]));
        file.json["accessors"][0]["count"] = count.into();
        file.with("scenes", json!([])).load()
    };
    assert_refused(with_count(5, 1), &["accessor 0", "past the end"]);
    assert_refused(with_count(1 << 31, 1), &["50 million"]);
    assert_refused(with_count(1 << 20, 100), &["50 million"]);
}

#[test]
fn a_uri_may_be_escaped_or_hold_a_bare_percent_sign() {
    for (uri, name) in [("%E5%A2%99%25.bin", "墙%.bin"), ("100%.bin", "100%.bin"), ("%墙%2", "%墙%2")] {
        let (file, folder) = (File::square(), Folder::new());
        folder.write(name, &file.data);
        assert_eq!(folder.load("a.gltf", file.text_with(uri)).unwrap().triangle_count(), 2, "{uri}");
    }
}

#[test]
fn a_syntax_error_keeps_the_parsers_own() {
    let error = load_as("a.gltf", "{\n\"asset\": nonsense").unwrap_err();
    assert_eq!(source::<serde_json::Error>(&error).line(), 2);
}

#[test]
fn a_nodes_scale_thickens_a_volume_but_does_not_change_its_absorption() {
    let volume = json!({"thicknessFactor": 0.5, "attenuationDistance": 2, "attenuationColor": [1, 0.25, 1]});
    let extensions =
        json!({"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": volume});
    let mut file = File::square()
        .with("materials", json!([{"extensions": extensions}]))
        .with("scenes", json!([{"nodes": [0, 1]}]))
        .with("nodes", json!([{"mesh": 0}, {"mesh": 0, "scale": [4, 4, 4]}]));
    file.primitive()["material"] = 0.into();
    let model = load_as("a.glb", file.glb()).unwrap();
    assert_eq!(model.parts.len(), 2);
    for (part, thickness) in model.parts.iter().zip([0.5, 2.0]) {
        let layers = model.materials[part.material].layers.as_ref().unwrap();
        assert_eq!(layers.factors.thickness, thickness);
        assert_near(layers.absorption, [0.0, 2f32.ln(), 0.0]);
    }
}
