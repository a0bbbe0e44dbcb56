//! The node hierarchy, and the skins, cameras, lights and instances on it.

use ::gltf::{Document, json::Value, scene::Transform};
use raster_scene::{
    Error, Light, Projection, Rgb, SceneGraph,
    animation::{NodePose, Quaternion, Skin},
    graph::{CameraNode, LightNode, Node},
    limits,
    math::*,
};

use super::{accessor::Array, data::Buffers};
use crate::loader::Loader;

/// The file's nodes, with each after its parent.
pub(super) struct Tree<'a> {
    pub nodes: Vec<Placed<'a>>,
    /// For each of the file's nodes, its place in `nodes`.
    pub numbers: Vec<Option<usize>>,
}

pub(super) struct Placed<'a> {
    pub source: ::gltf::Node<'a>,
    parent: Option<usize>,
    /// Nodes outside the default scene are kept, since they may be joints.
    is_in_scene: bool,
    pub is_visible: bool,
}

impl<'a> Tree<'a> {
    pub fn new(document: &'a Document) -> Result<Self, String> {
        let mut tree = Self { nodes: Vec::new(), numbers: vec![None; document.nodes().len()] };
        let mut is_child = vec![false; tree.numbers.len()];
        document.nodes().flat_map(|node| node.children()).for_each(|child| is_child[child.index()] = true);
        let scene = document.default_scene().or_else(|| document.scenes().next());
        // Some exporters list every node in the scene, children too.
        let (inner, roots): (Vec<_>, Vec<_>) =
            scene.iter().flat_map(|scene| scene.nodes()).partition(|node| is_child[node.index()]);
        roots.into_iter().chain(inner).try_for_each(|root| tree.add(root, true))?;
        document
            .nodes()
            .filter(|node| !is_child[node.index()])
            .try_for_each(|root| tree.add(root, scene.is_none()))?;
        Ok(tree)
    }

    fn add(&mut self, root: ::gltf::Node<'a>, is_in_scene: bool) -> Result<(), String> {
        let mut stack =
            Vec::from_iter(self.numbers[root.index()].is_none().then_some((root, None::<usize>, 1)));
        while let Some((source, parent, depth)) = stack.pop() {
            let number = self.nodes.len();
            if self.numbers[source.index()].is_some() {
                if !is_in_scene {
                    continue;
                }
                let index = source.index();
                return Err(format!(
                    "node {index} has two parents or is its own ancestor; nodes must form a tree"
                ));
            }
            if depth > limits::NESTING {
                return Err(format!(
                    "its nodes nest deeper than the limit of {}; flatten them",
                    limits::NESTING
                ));
            }
            let is_hidden =
                source.extension_value("KHR_node_visibility").is_some_and(|own| own["visible"] == false);
            let is_visible = !is_hidden && parent.map_or(is_in_scene, |parent| self.nodes[parent].is_visible);
            self.numbers[source.index()] = Some(number);
            let first = stack.len();
            stack.extend(source.children().map(|child| (child, Some(number), depth + 1)));
            stack[first..].reverse();
            self.nodes.push(Placed { source, parent, is_in_scene, is_visible });
        }
        Ok(())
    }

    /// The graph's nodes. Their meshes and skins are still the file's numbers.
    pub fn read(
        &self,
        document: &Document,
        buffers: &Buffers,
        loader: &mut Loader,
    ) -> Result<Vec<Node>, String> {
        let node = |Placed { source, parent, is_visible, .. }: &Placed| {
            let mesh = source.mesh().filter(|_| *is_visible);
            let (translation, [x, y, z, w], scale) = source.transform().decomposed();
            let mut weights = Vec::from(
                source.weights().or(mesh.as_ref().and_then(|mesh| mesh.weights())).unwrap_or_default(),
            );
            let primitives = mesh.iter().flat_map(|mesh| mesh.primitives());
            weights
                .resize(primitives.map(|primitive| primitive.morph_targets().len()).max().unwrap_or(0), 0.0);
            let rotation = Quaternion::new(w, x, y, z);
            let has_joints = mesh
                .iter()
                .flat_map(|mesh| mesh.primitives())
                .any(|primitive| primitive.get(&::gltf::Semantic::Joints(0)).is_some());
            let instancing = source.extension_value("EXT_mesh_gpu_instancing").filter(|_| mesh.is_some());
            let instances =
                instancing.map(|extension| instances(&extension["attributes"], document, buffers, loader));
            Ok(Node {
                name: source.name().unwrap_or_default().into(),
                parent: *parent,
                rest: NodePose { translation: translation.into(), rotation, scale: scale.into(), weights },
                matrix: if let Transform::Matrix { matrix } = source.transform() {
                    Some(matrix.into())
                } else {
                    None
                },
                mesh: mesh.map(|mesh| mesh.index()),
                skin: source.skin().filter(|_| has_joints).map(|skin| skin.index()),
                instances: instances
                    .transpose()
                    .map_err(|why| format!("node {}: {why}", source.index()))?
                    .flatten(),
            })
        };
        self.nodes.iter().map(node).collect()
    }

    pub fn skin(&self, skin: &::gltf::Skin, buffers: &Buffers) -> Result<Skin, String> {
        let joints: Option<Vec<_>> = skin.joints().map(|joint| self.numbers[joint.index()]).collect();
        let joints = joints.ok_or("a joint is its own ancestor")?;
        let matrices =
            skin.inverse_bind_matrices().map(|all| Array::new(&all, &[16], buffers)).transpose()?;
        if matrices.as_ref().is_some_and(|matrices| matrices.len < joints.len()) {
            return Err(format!("skin {} has fewer inverse bind matrices than joints", skin.index()));
        }
        let matrix =
            |i| matrices.as_ref().map_or(Mat4::identity(), |all| Mat4::from_column_slice(&all.get::<16>(i)));
        Ok(Skin { inverse_bind_matrices: (0..joints.len()).map(matrix).collect(), joints })
    }

    /// Adds the scene's cameras, in the order of the file's `cameras`, and its lights.
    pub fn add_cameras_and_lights(
        &self,
        graph: &mut SceneGraph,
        extras: &super::document::Extras,
        loader: &mut Loader,
    ) {
        let mut cameras = Vec::new();
        for (node, placed) in self.nodes.iter().enumerate().filter(|(_, placed)| placed.is_in_scene) {
            let index = placed.source.index();
            let mut left_out = |what| {
                loader.warnings.add(Error::file(
                    loader.path,
                    format!("the {what} of node {index} is not valid, and is left out"),
                ))
            };
            if let Some(number) = extras.node_cameras[index] {
                match camera(&extras.cameras[number], node, &graph.nodes[node].name) {
                    Some(camera) => cameras.push((number, camera)),
                    None => left_out("camera"),
                }
            }
            let number =
                placed.source.extension_value("KHR_lights_punctual").and_then(|own| own["light"].as_u64());
            if let Some(number) = number.filter(|_| placed.is_visible) {
                match light(&extras.lights[number as usize], node) {
                    Some(light) => graph.lights.push(light),
                    None => left_out("light"),
                }
            }
        }
        cameras.sort_by_key(|&(number, _)| number);
        graph.cameras = cameras.into_iter().map(|(_, camera)| camera).collect();
    }
}

/// `EXT_mesh_gpu_instancing`. `None` if it has only attributes that do not move anything.
fn instances(
    attributes: &Value,
    document: &Document,
    buffers: &Buffers,
    loader: &mut Loader,
) -> Result<Option<Vec<Mat4>>, String> {
    let array = |name: &str, width| {
        attributes.get(name).map(|index| Array::at(index, &[width], document, buffers)).transpose()
    };
    let (translations, rotations, scales) =
        (array("TRANSLATION", 3)?, array("ROTATION", 4)?, array("SCALE", 3)?);
    let Some(count) = [&translations, &rotations, &scales].into_iter().flatten().map(|array| array.len).min()
    else {
        return Ok(None);
    };
    loader.unpack(count.saturating_mul(2 * size_of::<Mat4>()))?;
    let matrix = |i| {
        let mut pose = NodePose::default();
        translations.iter().for_each(|all| pose.translation = all.get(i).into());
        rotations.iter().for_each(|all| pose.rotation = all.get::<4>(i).into());
        scales.iter().for_each(|all| pose.scale = all.get(i).into());
        pose.matrix()
    };
    Ok(Some((0..count).map(matrix).collect()))
}

fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

fn positive(value: &Value) -> Option<f32> {
    number(value).filter(|&number| number > 0.0)
}

fn camera(source: &Value, node: usize, node_name: &str) -> Option<CameraNode> {
    let kind = source["type"].as_str()?;
    let lens = &source[kind];
    let (projection, aspect) = if kind == "orthographic" {
        let [x, y] = ["xmag", "ymag"].map(|key| number(&lens[key]).map(f32::abs).filter(|&half| half > 0.0));
        (Projection::Orthographic { height: 2.0 * y? }, x.zip(y).map(|(x, y)| x / y))
    } else {
        let fov = positive(&lens["yfov"]).filter(|&fov| fov < std::f32::consts::PI)?;
        (Projection::Perspective { fov: radians(fov) }, positive(&lens["aspectRatio"]))
    };
    let near = number(&lens["znear"])?.max(0.0);
    let far = positive(&lens["zfar"]).filter(|&far| far > near).unwrap_or(f32::INFINITY);
    let name = source["name"].as_str().unwrap_or(node_name).into();
    Some(CameraNode { name, node, projection, aspect, near, far })
}

/// `KHR_lights_punctual`
fn light(source: &Value, node: usize) -> Option<LightNode> {
    let color = Rgb::from([0, 1, 2].map(|i| number(&source["color"][i]).unwrap_or(1.0).clamp(0.0, 1.0)));
    let (strength, axis) = (color * number(&source["intensity"]).unwrap_or(1.0).max(0.0), -Vec3::z_axis());
    let cone = |key: &str, default| radians(number(&source["spot"][key]).unwrap_or(default));
    let light = match source["type"].as_str()? {
        "directional" => Light::directional(axis, strength),
        "point" => Light::point(Vec3::zeros(), strength),
        "spot" => {
            let (inner, outer) =
                (cone("innerConeAngle", 0.0), cone("outerConeAngle", std::f32::consts::FRAC_PI_4));
            Light::spot(Vec3::zeros(), axis, strength, inner, outer)
        }
        _ => return None,
    };
    Some(LightNode { node, light, range: positive(&source["range"]).unwrap_or(f32::INFINITY) })
}
