//! What glTF has besides meshes and materials: poses, instances, cameras, lights and compression.

use raster_io::{Open, load};
use raster_scene::{Light, Model, Projection, SceneGraph, animation::Pose, math::*, transform::apply};
use serde_json::json;

use crate::{gltf::File, support::*};

fn worm() -> std::path::PathBuf {
    sample("../../../../../assets/worm.glb")
}

fn positions(graph: &SceneGraph, pose: &Pose) -> Vec<Vec3> {
    let mut positions = Vec::new();
    for instanced in graph.instances(pose) {
        for transform in &instanced.transforms {
            let vertices = instanced.model.parts.iter().flat_map(|part| &part.mesh.vertices);
            positions.extend(vertices.map(|vertex| apply(transform, vertex.position).xyz()));
        }
    }
    positions
}

fn open(file: &File) -> SceneGraph {
    SceneGraph::from_bytes(file.glb(), "a.glb").unwrap()
}

#[test]
fn a_still_model_is_skinned_and_morphed() {
    let model = load(sample("figure-and-post.gltf")).unwrap();
    model.parts.iter().for_each(|part| assert!((part.mesh.bounds().size().y - 2.0).abs() < 1e-5));
    assert_near(load(sample("stretched.gltf")).unwrap().bounds().size(), [2.0, 4.0, 0.0]);
}

#[test]
fn what_cannot_be_seen_does_no_harm() {
    for name in ["hidden-by-scale.gltf", "animation-pointer.gltf", "no-position.gltf", "unknown-chunk.glb"] {
        let graph = SceneGraph::open(sample(name)).unwrap();
        assert_eq!((graph.triangle_count(), graph.fixed.bounds().size()), (2, vec3(2.0, 2.0, 0.0)), "{name}");
    }
    let hidden = json!({"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}});
    let file = File::square().with("nodes", json!([{"mesh": 0, "children": [1]}, hidden, {"mesh": 0}]));
    assert_eq!(file.load().unwrap().triangle_count(), 2);
}

#[test]
fn a_pointer_may_animate_one_weight() {
    let mut file = File::square();
    file.primitive()["targets"] = json!([{"POSITION": 0}, {"POSITION": 0}]);
    let sampler = json!({"input": file.floats("SCALAR", 2, &[0.0, 1.0]), "output": file.floats("SCALAR", 2, &[0.0, 4.0])});
    let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/weights/1"}}});
    let graph = open(&file.with(
        "animations",
        json!([{"samplers": [sampler], "channels": [{"sampler": 0, "target": target}]}]),
    ));
    assert_eq!(graph.pose(&graph.clips[0], 0.5)[0].weights, [0.0, 2.0]);
}

#[test]
fn each_mode_gives_its_points_or_segments() {
    for (mode, points, ends) in [(0, 4, 0), (1, 0, 4), (2, 0, 8), (3, 0, 6)] {
        let mut file = File::square();
        file.primitive()["mode"] = mode.into();
        let Model { points: dots, lines, .. } = file.load().unwrap();
        assert_eq!(
            [dots, lines].map(|parts| parts.first().map_or(0, |part| part.mesh.vertices.len())),
            [points, ends]
        );
    }
}

#[test]
fn a_bow_turns_each_joint_and_carries_the_tip_along() {
    let graph = SceneGraph::open(worm()).unwrap();
    // Halfway to 0.55 radians at each of the four upper joints. The bones are 0.4 long.
    let tip: Vec3 =
        (0..5).map(|bone| 0.275 * bone as f32).map(|turn| vec3(0.0, turn.cos(), turn.sin()) * 0.4).sum();
    assert_near(*positions(&graph, &graph.pose(&graph.clips[1], 0.35)).last().unwrap(), tip);
}

#[test]
fn a_pointer_animates_a_node_as_a_plain_channel_does() {
    let mut file = File::square();
    let (input, output) =
        (file.floats("SCALAR", 2, &[1., 3.]), file.floats("VEC3", 2, &[0., 0., 0., 8., 0., 0.]));
    let pointer = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/translation"}}});
    for target in [json!({"node": 0, "path": "translation"}), pointer] {
        let animation = json!({"samplers": [{"input": input, "output": output}], "channels": [{"sampler": 0, "target": target}]});
        file = file.with("animations", json!([animation]));
        let graph = open(&file);
        assert_eq!(
            [0.0, 1.5, 9.0].map(|time| positions(&graph, &graph.pose(&graph.clips[0], time))[0].x),
            [0.0, 2.0, 8.0]
        );
    }
}

#[test]
fn a_graph_shares_instances_and_a_model_copies_them() {
    let mut file = File::square();
    let indices = json!({"componentType": 5121, "count": 300, "type": "SCALAR"});
    (file.primitive()["mode"], file.primitive()["indices"]) =
        (4.into(), file.accessor(&[0, 1, 2].repeat(100), indices));
    let places = file.floats("VEC3", 2, &[0., 0., 0., 5., 0., 0.]);
    let instanced = json!({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}}});
    let file = file.with("nodes", json!([{"mesh": 0, "children": [1]}, instanced]));
    let (graph, model) = (open(&file), file.load().unwrap());
    let [shared] = &graph.instances(&graph.rest_pose())[..] else { panic!("there should be one model") };
    assert_eq!(
        (shared.model.triangle_count(), shared.transforms.len(), model.triangle_count()),
        (100, 3, 300)
    );
    assert_eq!([shared.bounds().max, model.bounds().max], [vec3(12.0, 2.0, 0.0); 2]);
}

#[test]
fn cameras_and_lights_follow_their_nodes() {
    let half = 0.5f32.sqrt();
    let turned = json!({"camera": 0, "translation": [1, 2, 3], "rotation": [0, half, 0, half], "scale": [5, 5, 5], "extensions": {"KHR_lights_punctual": {"light": 0}}});
    let file = File::square()
        .with("nodes", json!([{"mesh": 0, "children": [1]}, turned]))
        .with(
            "cameras",
            json!([{"name": "side", "type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}]),
        )
        .with(
            "extensions",
            json!({"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 8, "spot": {}}]}}),
        );
    let graph = open(&file);
    let (matrices, camera) = (graph.node_to_world(&graph.rest_pose()), &graph.cameras[0]);
    assert_eq!((&*camera.name, camera.projection), ("side", Projection::Perspective { fov: radians(0.5) }));
    let (eye, forwards, _) = camera.frame(&matrices).unwrap();
    assert_near(eye + *forwards, [0.0, 2.0, 3.0]);
    let light: Light = graph.lights[0].in_world(&matrices);
    assert_near(light.illuminate(vec3(-1.0, 2.0, 3.0)).irradiance, [2.0; 3]);
    assert_near(light.illuminate(vec3(3.0, 2.0, 3.0)).irradiance, [0.0; 3]);
}

#[cfg(all(feature = "draco", feature = "meshopt"))]
#[test]
fn compressed_worms_move_as_the_plain_one_does() {
    let plain = SceneGraph::open(worm()).unwrap();
    for name in ["worm-draco.glb", "worm-meshopt.glb", "worm-meshopt-khr.glb"] {
        let graph = SceneGraph::open(sample(name)).unwrap();
        assert!(graph.warnings.is_empty(), "{:?}", graph.warnings);
        for clip in 0..3 {
            let [got, want] =
                [&graph, &plain].map(|graph| positions(graph, &graph.pose(&graph.clips[clip], 1.0)));
            let is_near = |a: &Vec3| want.iter().any(|b| (a - b).norm() < 0.01);
            assert!(got.len() > 500 && got.iter().all(is_near), "{name}, clip {clip}");
        }
    }
}

#[cfg(feature = "meshopt")]
#[test]
fn the_limit_on_size_counts_what_is_unpacked() {
    let mut file = File::square();
    let extension =
        json!({"buffer": 0, "byteLength": 48, "mode": "ATTRIBUTES", "byteStride": 12, "count": 200_000_000});
    file.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": extension});
    assert_refused(file.load(), &["a.glb", "2 GiB"]);
}

#[cfg(feature = "webp")]
#[test]
fn a_webp_texture_is_read() {
    let model = load(sample("webp.gltf")).unwrap();
    let color = model.materials[0].at(vec2(0.5, 0.5)).color;
    assert!(model.warnings.is_empty() && color.r > 0.5 && color.g < 0.1, "{color:?}");
}
