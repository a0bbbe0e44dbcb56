//! glTF 2.0 and GLB: the default scene, as a graph. What never moves is joined by material, unless it is worth instancing.

mod accessor;
mod animation;
mod attributes;
mod data;
mod document;
mod layers;
mod maps;
mod material;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod primitive;

use std::{collections::HashMap, sync::Arc};

use raster_scene::{
    Error, Model, Part, Result, SceneGraph, animation::Rig, graph::Node, limits, material::length_scale,
    math::*,
};

use self::{
    animation::Clips,
    data::Buffers,
    material::Materials,
    nodes::Tree,
    primitive::{Primitives, Topology},
};
use crate::{loader::Loader, mesh::bytes_of};

/// Copies of a mesh of up to this many triangles take less memory and time than instances of it.
const SMALL_MESH: usize = 32;

pub(crate) fn read(bytes: &[u8], loader: &mut Loader) -> Result<SceneGraph> {
    let path = loader.path;
    let broken = |why: String| Error::file(path, format!("{why}; export the model again"));
    // Texture coordinates refer to the pixels as they are stored.
    loader.textures.ignores_exif = true;
    let (document, extras, blob) = document::parse(bytes, loader)?;
    let tree = Tree::new(&document).map_err(|why| Error::file(path, why))?;
    // Every picture is looked for, used or not, so that none can be saved over.
    let uris = document.as_json().images.iter().filter_map(|image| image.uri.as_ref());
    uris.filter(|uri| !uri.starts_with("data:")).for_each(|uri| _ = data::find(uri, loader));
    let buffers = Buffers::read(&document, blob, loader)?;

    let mut graph =
        SceneGraph { root_to_world: Mat4::new_translation(&-loader.origin), ..SceneGraph::default() };
    graph.nodes = tree.read(&document, &buffers, loader).map_err(broken)?;
    if document.nodes().len() == 0 {
        graph
            .nodes
            .extend(document.meshes().map(|mesh| Node { mesh: Some(mesh.index()), ..Node::default() }));
    }
    graph.skins =
        document.skins().map(|skin| tree.skin(&skin, &buffers)).collect::<Result<_, _>>().map_err(broken)?;
    if loader.wants_graph {
        let clips =
            Clips { document: &document, buffers: &buffers, nodes: &graph.nodes, numbers: &tree.numbers };
        graph.clips = clips.read(&extras.animations, loader);
        tree.add_cameras_and_lights(&mut graph, &extras, loader);
    }

    let mut users = vec![Vec::new(); document.meshes().len()];
    graph
        .nodes
        .iter_mut()
        .enumerate()
        .for_each(|(i, node)| node.mesh.take().into_iter().for_each(|mesh| users[mesh].push(i)));
    let copies = |node: usize| graph.nodes[node].instances.as_ref().map_or(1, Vec::len);
    let counts: Vec<usize> = users.iter().map(|nodes| nodes.iter().map(|&node| copies(node)).sum()).collect();
    let size =
        |mesh: &::gltf::Mesh| mesh.primitives().map(|p| primitive::count(&p)).fold(0, usize::saturating_add);
    let total = document.meshes().map(|mesh| size(&mesh).saturating_mul(counts[mesh.index()]));
    loader.check_triangle_count(total.fold(0, usize::saturating_add), 0)?;

    let mut fixed = Fixed {
        node_to_world: graph.node_to_world(&graph.rest_pose()),
        model: Model::default(),
        numbers: HashMap::new(),
    };
    let moves = moving_nodes(&mut graph);
    let mut primitives =
        Primitives { document: &document, buffers: &buffers, renumbering: Default::default() };
    loader.decode_pictures_ahead(|loader| {
        let mut materials = Materials::new(&document, &buffers);
        let meshes = document.meshes().filter(|mesh| counts[mesh.index()] > 0);
        meshes
            .flat_map(|mesh| mesh.primitives())
            .for_each(|primitive| _ = materials.get(&primitive.material(), loader));
    });
    let (mut materials, mut shared) = (Materials::new(&document, &buffers), Vec::new());
    for (mesh, users) in document.meshes().zip(users).filter(|(mesh, _)| counts[mesh.index()] > 0) {
        let in_mesh = |why| broken(format!("mesh {}: {why}", mesh.index()));
        // A triangle may have three vertices of its own, and is copied once.
        loader.check_triangle_count(size(&mesh), 200)?;
        // A volume absorbs by lengths in the world, so instances can share its material only if they have one scale.
        let transforms =
            users.iter().flat_map(|&node| graph.nodes[node].transforms(&fixed.node_to_world[node]));
        let scales: Vec<f32> = transforms.map(|transform| length_scale(&transform)).collect();
        let scale = scales.first().copied().unwrap_or(1.0);
        let can_share =
            !layers::absorbs(&mesh) || scales.iter().all(|other| (other / scale - 1.0).abs() < 0.01);
        let is_repeated =
            loader.wants_graph && counts[mesh.index()] > 1 && size(&mesh) > SMALL_MESH && can_share;
        let (kept, joined): (Vec<_>, Vec<_>) = users.iter().partition(|&&node| is_repeated || moves[node]);
        let mut own = Model::default();
        for primitive in mesh.primitives().filter(|primitive| primitive::count(primitive) > 0) {
            let (binding, topology) =
                (materials.get(&primitive.material(), loader), Topology::of(&primitive));
            let targets = extras.targets(mesh.index(), primitive.index());
            let part = primitives.read(&primitive, targets, &binding, loader).map_err(in_mesh)?;
            users.iter().try_for_each(|&node| check_joints(&part, &graph, node)).map_err(in_mesh)?;
            joined
                .iter()
                .try_for_each(|&node| fixed.add(&part, topology, &graph, node, &mut materials))
                .map_err(in_mesh)?;
            if part.rig != Rig::default() {
                // Each node's pose is a copy, and a viewer holds a few poses.
                loader.check_memory(3 * kept.len() * bytes_of(&part))?;
            }
            if !kept.is_empty() {
                let material = materials.with_volume(part.material, 1.0, scale);
                list(&mut own, topology).push(checked(Part { material, ..part }).map_err(in_mesh)?);
            }
        }
        if !own.is_empty() {
            kept.into_iter().for_each(|node: usize| graph.nodes[node].mesh = Some(shared.len()));
            shared.push(own);
        }
    }
    fixed.model.materials = materials.finish();
    graph.meshes =
        shared.into_iter().map(|model| Arc::new(with_own_materials(model, &fixed.model))).collect();
    graph.fixed = Arc::new(fixed.model);
    Ok(graph)
}

/// For each node, whether a clip may change how its mesh is drawn. An animated node's pose replaces its matrix.
fn moving_nodes(graph: &mut SceneGraph) -> Vec<bool> {
    let mut moves = vec![false; graph.nodes.len()];
    for channel in graph.clips.iter().flat_map(|clip| &clip.channels) {
        (moves[channel.node], graph.nodes[channel.node].matrix) = (true, None);
    }
    for (index, node) in graph.nodes.iter().enumerate() {
        moves[index] |= node.parent.is_some_and(|parent| moves[parent]);
    }
    let bends: Vec<_> =
        graph.skins.iter().map(|skin| skin.joints.iter().any(|&joint| moves[joint])).collect();
    graph
        .nodes
        .iter()
        .zip(&moves)
        .map(|(node, &moves)| moves || node.skin.is_some_and(|skin| bends[skin]))
        .collect()
}

fn check_joints(part: &Part, graph: &SceneGraph, node: usize) -> Result<(), String> {
    let Some(count) = graph.nodes[node].skin.map(|skin| graph.skins[skin].joints.len()) else {
        return Ok(());
    };
    match part.rig.influences.iter().flatten().find(|influence| influence.joint as usize >= count) {
        Some(influence) => Err(format!("a vertex uses joint {}, but there are {count}", influence.joint)),
        None => Ok(()),
    }
}

/// The meshes that never move, in world space.
struct Fixed {
    node_to_world: Vec<Mat4>,
    model: Model,
    /// Which part holds each topology, material and set of vertex lists.
    numbers: HashMap<(Topology, usize, [bool; 2]), usize>,
}

impl Fixed {
    /// Adds `part` as `node` shows it in the rest pose.
    fn add(
        &mut self,
        part: &Part,
        topology: Topology,
        graph: &SceneGraph,
        node: usize,
        materials: &mut Materials,
    ) -> Result<(), String> {
        let (transforms, node) =
            (graph.nodes[node].transforms(&self.node_to_world[node]), &graph.nodes[node]);
        if transforms.is_empty() {
            return Ok(());
        }
        limits::check_memory(2 * bytes_of(part) as u64)?;
        let joints = node.skin.map(|skin| graph.skins[skin].joint_matrices(&self.node_to_world));
        let deformed =
            (part.rig != Rig::default()).then(|| part.deformed(&node.rest.weights, joints.as_deref()));
        let part = deformed.as_ref().unwrap_or(part);
        let parts = list(&mut self.model, topology);
        let lists = [part.colors.is_some(), part.tangents.is_some()];
        for (copy, transform) in transforms.iter().enumerate() {
            let material = materials.with_volume(part.material, length_scale(transform), 1.0);
            let number = *self.numbers.entry((topology, material, lists)).or_insert_with(|| {
                parts.push(Part { material, ..part.gather(&[], Vec::new()) });
                parts.len() - 1
            });
            if copy == 0 {
                // The copies and one spare, in arrays that may grow to twice what they hold.
                limits::check_memory(
                    (bytes_of(&parts[number]) + (2 * transforms.len() + 1) * bytes_of(part)) as u64,
                )?;
            }
            parts[number].append(checked(part.clone().transformed(transform))?);
        }
        Ok(())
    }
}

fn list(model: &mut Model, topology: Topology) -> &mut Vec<Part> {
    match topology {
        Topology::Triangles => &mut model.parts,
        Topology::Lines => &mut model.lines,
        Topology::Points => &mut model.points,
    }
}

fn checked(mut part: Part) -> Result<Part, String> {
    // A node may squash its mesh flat, and some normals with it. Lines and points need none.
    let fallback = if part.mesh.triangles.is_empty() { Vec3::zeros() } else { Vec3::z() };
    for vertex in &mut part.mesh.vertices {
        if !vertex.position.iter().chain(&vertex.uv).all(|c| c.is_finite()) {
            return Err("a position is not finite".into());
        }
        vertex.normal = direction(vertex.normal).map_or(fallback, UnitVec3::into_inner);
    }
    Ok(part)
}

/// `model`, whose parts have the material numbers of `whole`, with a copy of each material that it uses.
fn with_own_materials(mut model: Model, whole: &Model) -> Model {
    let mut materials = Vec::new();
    for part in model.all_parts_mut() {
        materials.push(whole.materials[part.material].clone());
        part.material = materials.len() - 1;
    }
    Model { materials, ..model }
}
