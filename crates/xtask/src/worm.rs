//! The rigged worm: a striped tube on a chain of joints, with a morph target and three clips, as GLB.

use std::f32::consts::{PI, TAU};

use nalgebra::{Matrix4, UnitQuaternion, Vector3};
use serde_json::{Value, json};

const JOINTS: usize = 5;
/// The length of each bone.
const BONE: f32 = 0.4;
const RINGS: usize = 40;
const SIDES: usize = 16;

/// The point a share `along` of the way up and `round` of the way round, with the belly swollen by `swell`.
fn surface(along: f32, round: f32, swell: f32) -> Vector3<f32> {
    let height = 0.5 - 0.5 * (PI * along).cos();
    let belly = swell * (-((height - 0.4) / 0.14).powi(2)).exp();
    let radius = (0.24 - 0.1 * height + 0.2 * belly) * (1.0 - (2.0 * height - 1.0).powi(8)).max(0.0).sqrt();
    Vector3::new(radius * (TAU * round).sin(), height * BONE * JOINTS as f32, radius * (TAU * round).cos())
}

fn normal(along: f32, round: f32, swell: f32) -> Vector3<f32> {
    let (along, step) = (along.clamp(0.01, 0.99), 0.005);
    let across = surface(along, round + step, swell) - surface(along, round - step, swell);
    across.cross(&(surface(along + step, round, swell) - surface(along - step, round, swell))).normalize()
}

/// A vertex follows the two bones whose middles it lies between.
fn influences(height: f32) -> (usize, f32) {
    let place = (height / BONE - 0.5).clamp(0.0, JOINTS as f32 - 1.0);
    let lower = (place as usize).min(JOINTS - 2);
    (lower, place - lower as f32)
}

pub fn to_glb() -> Vec<u8> {
    let mut file = File::default();
    let (mesh, inverse_binds) = (mesh(&mut file), inverse_binds(&mut file));
    let joint = |i: usize| {
        let mut node =
            json!({"name": format!("joint {i}"), "translation": [0, if i == 0 { 0.0 } else { BONE }, 0]});
        if i + 1 < JOINTS {
            node["children"] = json!([i + 1]);
        }
        node
    };
    let nodes: Vec<_> =
        (0..JOINTS).map(joint).chain([json!({"name": "worm", "mesh": 0, "skin": 0})]).collect();
    let animations = [sway(&mut file), bow(&mut file), swallow(&mut file)];
    let document = json!({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, JOINTS]}], "nodes": nodes, "meshes": [mesh],
        "skins": [{"joints": Vec::from_iter(0..JOINTS), "inverseBindMatrices": inverse_binds}], "animations": animations,
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.4}}],
        "accessors": file.accessors, "bufferViews": file.views, "buffers": [{"byteLength": file.data.len()}],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, whole, first, second] =
        [2, 28 + text.len() + file.data.len(), text.len(), file.data.len()].map(|n| (n as u32).to_le_bytes());
    [b"glTF", &version, &whole, &first, b"JSON", &text[..], &second, b"BIN\0", &file.data].concat()
}

fn mesh(file: &mut File) -> Value {
    let grid: Vec<_> = (0..(RINGS + 1) * SIDES)
        .map(|i| ((i / SIDES) as f32 / RINGS as f32, (i % SIDES) as f32 / SIDES as f32))
        .collect();
    let mut vectors = |f: &dyn Fn(f32, f32) -> Vector3<f32>| {
        file.floats(grid.iter().map(|&(a, r)| <[f32; 3]>::from(f(a, r))))
    };
    let (positions, normals) = (vectors(&|a, r| surface(a, r, 0.0)), vectors(&|a, r| normal(a, r, 0.0)));
    let target = json!({
        "POSITION": vectors(&|a, r| surface(a, r, 1.0) - surface(a, r, 0.0)),
        "NORMAL": vectors(&|a, r| normal(a, r, 1.0) - normal(a, r, 0.0)),
    });
    let is_even = |along| ((surface(along, 0.0, 0.0).y / BONE) as usize).min(JOINTS - 1).is_multiple_of(2);
    let colors = vectors(&|a, _| if is_even(a) { [0.9, 0.3, 0.04] } else { [0.04, 0.3, 0.4] }.into());
    let pulls = || grid.iter().map(|&(along, _)| influences(surface(along, 0.0, 0.0).y));
    let joints = file.shorts(
        "VEC4",
        4,
        pulls().flat_map(|(lower, share)| {
            [if share < 1.0 { lower } else { 0 }, if share > 0.0 { lower + 1 } else { 0 }, 0, 0]
        }),
    );
    let weights = file.floats(pulls().map(|(_, share)| [1.0 - share, share, 0.0, 0.0]));
    let quad = |i: usize| {
        let next = i - i % SIDES + (i + 1) % SIDES;
        [i, next, next + SIDES, i, next + SIDES, i + SIDES]
    };
    let attributes = json!({"POSITION": positions, "NORMAL": normals, "COLOR_0": colors, "JOINTS_0": joints, "WEIGHTS_0": weights});
    let indices = file.shorts("SCALAR", 1, (0..RINGS * SIDES).flat_map(quad));
    json!({"primitives": [{"attributes": attributes, "indices": indices, "targets": [target], "material": 0}]})
}

fn inverse_binds(file: &mut File) -> usize {
    let down = |joint: usize| Matrix4::new_translation(&(Vector3::y() * -BONE * joint as f32));
    file.floats((0..JOINTS).map(|joint| std::array::from_fn::<_, 16, _>(|i| down(joint)[i])))
}

fn turn(roll: f32, pitch: f32) -> [f32; 4] {
    UnitQuaternion::from_euler_angles(pitch, 0.0, roll).coords.into()
}

/// A wave runs up the chain, on cubic splines with the tangents of the true motion.
fn sway(file: &mut File) -> Value {
    let times = [0.0, 0.5, 1.0, 1.5, 2.0];
    let outputs = (1..JOINTS).map(|joint| {
        let at = |time: f32| turn(0.5 * (PI * time - joint as f32).sin(), 0.0);
        let rate = |time: f32| std::array::from_fn(|i| (at(time + 0.01)[i] - at(time - 0.01)[i]) / 0.02);
        (
            joint,
            "rotation",
            file.floats(times.into_iter().flat_map(|time| [rate(time), at(time), rate(time)])),
        )
    });
    let outputs: Vec<_> = outputs.collect();
    file.clip("sway", "CUBICSPLINE", &times, &outputs)
}

fn bow(file: &mut File) -> Value {
    let output = file.floats([0.0, 0.55, 0.55, 0.0].map(|pitch| turn(0.0, pitch)));
    file.clip(
        "bow",
        "LINEAR",
        &[0.0, 0.7, 1.2, 2.0],
        &Vec::from_iter((1..JOINTS).map(|joint| (joint, "rotation", output))),
    )
}

fn swallow(file: &mut File) -> Value {
    let output = file.floats([[0.0], [0.5], [1.0], [0.5], [0.0]]);
    file.clip("swallow", "STEP", &[0.0, 0.4, 0.8, 1.6, 2.0], &[(JOINTS, "weights", output)])
}

#[derive(Default)]
struct File {
    data: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl File {
    fn accessor(&mut self, bytes: Vec<u8>, mut accessor: Value) -> usize {
        accessor["bufferView"] = self.views.len().into();
        self.views.push(json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()}));
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(&mut self, elements: impl IntoIterator<Item = [f32; N]>) -> usize {
        let elements: Vec<_> = elements.into_iter().collect();
        let [min, max] = [f32::min, f32::max]
            .map(|pick| Vec::from_iter((0..N).map(|k| elements.iter().map(|e| e[k]).reduce(pick))));
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let accessor =
            json!({"componentType": 5126, "count": elements.len(), "type": kind, "min": min, "max": max});
        self.accessor(
            elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect(),
            accessor,
        )
    }

    fn shorts(&mut self, kind: &str, width: usize, numbers: impl Iterator<Item = usize>) -> usize {
        let bytes: Vec<_> = numbers.flat_map(|number| (number as u16).to_le_bytes()).collect();
        let accessor = json!({"componentType": 5123, "count": bytes.len() / 2 / width, "type": kind});
        self.accessor(bytes, accessor)
    }

    /// `outputs` are a node, its property, and the accessor of that's values.
    fn clip(
        &mut self,
        name: &str,
        interpolation: &str,
        times: &[f32],
        outputs: &[(usize, &str, usize)],
    ) -> Value {
        let input = self.floats(times.iter().map(|&time| [time]));
        let samplers = outputs
            .iter()
            .map(|(.., output)| json!({"input": input, "output": output, "interpolation": interpolation}));
        let channels = outputs
            .iter()
            .enumerate()
            .map(|(i, (node, path, _))| json!({"sampler": i, "target": {"node": node, "path": path}}));
        json!({"name": name, "samplers": Vec::from_iter(samplers), "channels": Vec::from_iter(channels)})
    }
}
