//! A file's scene as a tree of nodes, in which a repeated mesh is stored once and anything can move.

use std::sync::Arc;

use crate::{
    Error, Light, Model, Projection, Result,
    animation::{Clip, NodePose, Pose, Skin},
    math::*,
    transform::{apply, normal_matrix},
};

/// Nodes, and the meshes, cameras and lights that they carry. `SceneGraph::open` reads one from a file.
///
/// ```
/// # use std::sync::Arc;
/// # use raster_scene::{SceneGraph, graph::Node, prelude::*};
/// let mut graph = SceneGraph { meshes: vec![Arc::new(Mesh::cube().into())], ..SceneGraph::default() };
/// graph.nodes = vec![Node::default(), Node { parent: Some(0), mesh: Some(0), ..Node::default() }];
/// let mut pose = graph.rest_pose();
/// pose[0].translation.y = 5.0;
/// assert_eq!(graph.instances(&pose)[0].bounds().center().y, 5.0);
/// ```
#[derive(Debug)]
pub struct SceneGraph {
    /// All that never moves and is not worth instancing, joined by material, in world space.
    pub fixed: Arc<Model>,
    /// The other meshes, each in its own space.
    pub meshes: Vec<Arc<Model>>,
    /// Each comes after its parent.
    pub nodes: Vec<Node>,
    /// The space of the nodes that have no parent.
    pub root_to_world: Mat4,
    /// The skeletons.
    pub skins: Vec<Skin>,
    /// The animations.
    pub clips: Vec<Clip>,
    /// The cameras.
    pub cameras: Vec<CameraNode>,
    /// The lights.
    pub lights: Vec<LightNode>,
    /// What was missing or left out, for the user to read. Each names its file.
    pub warnings: Vec<Error>,
}

/// A space within its parent's, and the mesh that is drawn in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// Its name in the file, which may be empty.
    pub name: String,
    /// An index into [`SceneGraph::nodes`].
    pub parent: Option<usize>,
    /// How it stands until a clip moves it.
    pub rest: NodePose,
    /// For a node that never moves, a matrix in place of its pose's.
    pub matrix: Option<Mat4>,
    /// An index into [`SceneGraph::meshes`].
    pub mesh: Option<usize>,
    /// An index into [`SceneGraph::skins`]. The joints then place the mesh, and this node does not.
    pub skin: Option<usize>,
    /// If given, the mesh is drawn at each of these transforms within the node.
    pub instances: Option<Vec<Mat4>>,
}

/// A camera that looks down its node's −z axis, with y up.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraNode {
    /// The camera's name, or else its node's.
    pub name: String,
    /// An index into [`SceneGraph::nodes`].
    pub node: usize,
    /// Its lens.
    pub projection: Projection,
    /// The width over the height that its author meant, if any.
    pub aspect: Option<f32>,
    /// The distance to the near plane.
    pub near: f32,
    /// The distance to the far plane, which may be infinite.
    pub far: f32,
}

/// A light that moves with a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightNode {
    /// An index into [`SceneGraph::nodes`].
    pub node: usize,
    /// The light in the node's space, in candela or lux.
    pub light: Light,
    /// How far it reaches, which may be infinite.
    pub range: f32,
}

/// One model, in any number of places.
#[derive(Clone, Debug)]
pub struct InstancedModel {
    /// What is drawn.
    pub model: Arc<Model>,
    /// An affine model-to-world matrix for each place.
    pub transforms: Vec<Mat4>,
}

impl SceneGraph {
    /// How the nodes stand in the file.
    pub fn rest_pose(&self) -> Pose {
        self.nodes.iter().map(|node| node.rest.clone()).collect()
    }

    /// The pose `time` seconds into `clip`.
    pub fn pose(&self, clip: &Clip, time: f32) -> Pose {
        let mut pose = self.rest_pose();
        clip.apply(time, &mut pose);
        pose
    }

    /// Forward kinematics: each node's matrix is its parent's times its own.
    pub fn node_to_world(&self, pose: &Pose) -> Vec<Mat4> {
        let mut node_to_world: Vec<Mat4> = Vec::with_capacity(self.nodes.len());
        for (node, own) in self.nodes.iter().zip(pose) {
            let parent_to_world = node.parent.map_or(self.root_to_world, |parent| node_to_world[parent]);
            node_to_world.push(parent_to_world * node.matrix.unwrap_or_else(|| own.matrix()));
        }
        node_to_world
    }

    /// All that is drawn in `pose`. Rigid meshes are shared, and only those that change shape are copied.
    pub fn instances(&self, pose: &Pose) -> Vec<InstancedModel> {
        let node_to_world = self.node_to_world(pose);
        let shared = |model: &Arc<Model>| InstancedModel { model: model.clone(), transforms: Vec::new() };
        let mut all: Vec<_> = self.meshes.iter().map(shared).collect();
        for (index, node) in self.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh else { continue };
            let transforms = node.transforms(&node_to_world[index]);
            let joints = node.skin.map(|skin| self.skins[skin].joint_matrices(&node_to_world));
            let weights = &pose[index].weights;
            if joints.is_none() && weights.iter().all(|&weight| weight == 0.0) {
                all[mesh].transforms.extend(transforms);
            } else {
                let model = self.meshes[mesh].map_parts(|part| part.deformed(weights, joints.as_deref()));
                all.push(InstancedModel { model: Arc::new(model), transforms });
            }
        }
        all.insert(0, InstancedModel { model: self.fixed.clone(), transforms: vec![Mat4::identity()] });
        all.retain(|instances| !instances.transforms.is_empty() && !instances.model.is_empty());
        all
    }

    /// The number of triangles, counting each instance.
    pub fn triangle_count(&self) -> usize {
        let count = |node: &Node| {
            Some(self.meshes[node.mesh?].triangle_count() * node.instances.as_ref().map_or(1, Vec::len))
        };
        self.fixed.triangle_count() + self.nodes.iter().filter_map(count).sum::<usize>()
    }

    /// Every model, for changing. One that is still shared with an [`InstancedModel`] is left out.
    pub fn models_mut(&mut self) -> impl Iterator<Item = &mut Model> {
        [&mut self.fixed].into_iter().chain(&mut self.meshes).filter_map(Arc::get_mut)
    }
}

impl Default for SceneGraph {
    fn default() -> Self {
        Model::default().into()
    }
}

/// A graph in which nothing moves.
impl From<Model> for SceneGraph {
    fn from(mut model: Model) -> Self {
        let (meshes, nodes, skins, clips, cameras, lights) = Default::default();
        let (warnings, root_to_world) = (std::mem::take(&mut model.warnings), Mat4::identity());
        Self { fixed: Arc::new(model), meshes, nodes, root_to_world, skins, clips, cameras, lights, warnings }
    }
}

impl Node {
    /// Where its mesh is drawn. Files hide things by scaling them to nothing, and those are left out.
    pub fn transforms(&self, node_to_world: &Mat4) -> Vec<Mat4> {
        let mut transforms = match (&self.instances, self.skin) {
            (_, Some(_)) => vec![Mat4::identity()],
            (Some(instances), None) => instances.iter().map(|instance| node_to_world * instance).collect(),
            (None, None) => vec![*node_to_world],
        };
        transforms.retain(|transform| normal_matrix(transform) != Mat3::zeros());
        transforms
    }
}

impl CameraNode {
    /// Where it stands, which way it looks, and which way is up.
    ///
    /// # Errors
    /// If its node is scaled to nothing.
    pub fn frame(&self, node_to_world: &[Mat4]) -> Result<(Vec3, UnitVec3, UnitVec3)> {
        let column = |i| node_to_world[self.node].column(i).xyz();
        Ok((column(3), direction(-column(2))?, direction(column(1))?))
    }
}

impl LightNode {
    /// The light in world space. Its node's scale does not change its strength.
    pub fn in_world(&self, node_to_world: &[Mat4]) -> Light {
        let (to_world, mut light) = (&node_to_world[self.node], self.light);
        if let Light::Point { position, .. } | Light::Spot { position, .. } = &mut light {
            *position = apply(to_world, *position).xyz();
        }
        if let Light::Directional { direction: axis, .. } | Light::Spot { direction: axis, .. } = &mut light {
            *axis = direction(to_world.transform_vector(axis)).unwrap_or(*axis);
        }
        light
    }
}

impl InstancedModel {
    /// A box round all of them: that round the corners of each one's own box.
    pub fn bounds(&self) -> Bounds {
        let own = self.model.bounds();
        let corners = |transform| own.corners().map(|corner| apply(transform, corner).xyz());
        if own.is_empty() { own } else { Bounds::of(self.transforms.iter().flat_map(corners)) }
    }
}

/// One model, where it was modelled.
impl From<Model> for InstancedModel {
    fn from(model: Model) -> Self {
        Self { model: Arc::new(model), transforms: vec![Mat4::identity()] }
    }
}
