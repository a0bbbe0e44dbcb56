//! JSON meshes.

use raster_scene::{AlphaMode, Model, Rgb, math::*};
use serde_json::{Value, json};

use crate::support::*;

/// Two triangles that meet at a right angle, the second three times as large, and an unused vertex.
fn hinge() -> Value {
    json!({"vertices": [0,0,0, 1,0,0, 0,1,0, 0,0,3, 9,9,9], "indices": [0,1,2, 0,2,3]})
}

fn hinge_with(more: Value) -> Value {
    let mut mesh = hinge();
    mesh.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    mesh
}

pub fn full() -> Value {
    hinge_with(json!({
        "alias": "door", "Kd": [2, 1, 0], "Ks": [0.5, 0.5, 0.5], "Ns": 30, "d": 0.5, "image": "/images/a.png",
        "normals": [0,0,5263, 0,0,0, 0,1,0, 0,1,0, 0,1,0],
        "textureCoords": [0,0, 1,0, 0,1, 1,1, 0,0],
        "scalars": [1,0,0,1, 0,0.5,0,1, 1,1,1,1, 1,1,1,1, 0,0,0,0],
    }))
}

fn read(mesh: &Value) -> Model {
    load_as("a.json", mesh.to_string()).unwrap()
}

#[test]
fn every_key_lands_in_the_model() {
    let folder = Folder::new();
    folder.write("images/a.png", png(&[[0, 255, 0, 255]]));
    let model = folder.load("models/door/a.json", full().to_string()).unwrap();
    let (material, [a, b, _]) = (&model.materials[0], triangles(&model)[0]);
    assert_eq!(
        (&*material.name, material.color, material.shininess),
        ("door", Rgb::new(1.0, 0.5, 0.0), 30.0)
    );
    assert_eq!((material.opacity, material.alpha_mode), (0.5, AlphaMode::Blend));
    assert_near(material.at(b.uv).color, [0.0, 0.5, 0.0]);
    assert_eq!((a.normal, b.normal, b.uv), (Vec3::z(), Vec3::z(), vec2(1.0, 0.0)));
    assert_near(model.parts[0].colors.as_ref().unwrap()[1].rgb, [0.0, 0.216, 0.0]);
    assert_eq!(model.bounds().max, vec3(1.0, 1.0, 3.0));
    assert_says(&warnings(&read(&full())), &["a.png"]);
}

#[test]
fn missing_normals_are_the_sum_of_cross_products() {
    assert_near(triangles(&read(&hinge()))[0][0].normal, vec3(3.0, 0.0, 1.0).normalize());
}

#[test]
fn normals_may_come_one_for_each_index() {
    let model = read(&hinge_with(json!({"normals": [0,0,2, 0,0,2, 0,0,2, 2,0,0, 2,0,0, 2,0,0]})));
    let normals: Vec<_> = triangles(&model).iter().map(|t| t.map(|vertex| vertex.normal)).collect();
    assert_eq!(normals, [[Vec3::z(); 3], [Vec3::x(); 3]]);
}

#[test]
fn a_broken_mesh_names_the_key_and_the_line() {
    for (rest, pieces) in [
        ("\"indices\": [0,\n1,\n3]", ["a.json:4:", "`indices` holds 3"]),
        ("\"indices\": [0,\n1.5, 2]", ["a.json:3:", "1.5"]),
        ("\"indices\": [0, 1]", ["a.json:2:", "whole triangles"]),
        ("\"normals\": [0, 0, 1]", ["a.json:2:", "each of 3 vertices"]),
        ("\"normals\": [0,\nnull]", ["a.json:3:", "flat array of numbers"]),
        ("\n\"indices\": [0, 1, 2,]", ["a.json:3:", "not a JSON mesh"]),
    ] {
        assert_refused(
            load_as("a.json", format!("{{\"vertices\": [0,0,0, 1,0,0, 0,1,0],\n{rest}}}")),
            &pieces,
        );
    }
    assert_refused(load_as("a.json", "{\"name\": 1}"), &["a.json", "`vertices`"]);
    assert_refused(load_as("a.json", format!("{{\"vertices\": {}", "[".repeat(100_000))), &["a.json:1:"]);
}
