//! glTF 2.0 and GLB: the default scene's meshes, transformed by their nodes and joined by material.

mod accessor;
mod data;
mod document;
mod material;
mod primitive;

use std::collections::HashMap;

use ::gltf::{Document, Node};
use raster_scene::{Error, Model, Part, Result, limits, math::*, orthonormal_tangent, transform::apply};

use self::{data::Buffers, material::Materials};
use crate::{
    loader::Loader,
    mesh::{bytes_of, renumber::Renumbering},
};

pub(crate) fn read(bytes: &[u8], loader: &mut Loader) -> Result<Model> {
    let path = loader.path;
    let (document, blob) = document::parse(bytes, loader)?;
    let instances = instances(&document, loader).map_err(|why| Error::file(path, why))?;
    let instanced = || document.meshes().zip(&instances).filter(|(_, transforms)| !transforms.is_empty());

    let sizes = instanced().flat_map(|(mesh, transforms)| {
        mesh.primitives()
            .map(|primitive| primitive::triangle_count(&primitive).saturating_mul(transforms.len()))
    });
    // A triangle may have three vertices of its own, and is copied once.
    loader.check_triangle_count(sizes.fold(0, usize::saturating_add), 200)?;

    // Every picture is looked for, used or not, so that none can be saved over.
    let uris = document.as_json().images.iter().filter_map(|image| image.uri.as_ref());
    uris.filter(|uri| !uri.starts_with("data:")).for_each(|uri| _ = data::find(uri, loader));
    let buffers = Buffers::read(&document, blob, loader)?;
    let (mut materials, mut renumbering) = (Materials::new(&document, &buffers), Renumbering::default());
    let (mut parts, mut part_numbers) = (Vec::<Part>::new(), HashMap::new());
    for (mesh, transforms) in instanced() {
        let in_mesh =
            |why| Error::file(path, format!("mesh {}: {why}; export the model again", mesh.index()));
        for primitive in mesh.primitives() {
            if primitive::triangle_count(&primitive) == 0 {
                loader.warnings.add(Error::file(path, "points and lines are not drawn"));
                continue;
            }
            let binding = materials.get(&primitive.material(), loader);
            let part =
                primitive::read(&primitive, binding, &buffers, &mut renumbering, loader).map_err(in_mesh)?;
            let kind = (part.material, part.colors.is_some(), part.tangents.is_some());
            let number = *part_numbers.entry(kind).or_insert_with(|| {
                parts.push(part.gather(&[], Vec::new()));
                parts.len() - 1
            });
            // The instances and one spare copy, in arrays that may grow to twice what they hold.
            loader.check_memory(bytes_of(&parts[number]) + (2 * transforms.len() + 1) * bytes_of(&part))?;
            for transform in transforms {
                append(&mut parts[number], transformed(part.clone(), transform).map_err(in_mesh)?);
            }
        }
    }
    Ok(Model { parts, materials: materials.finish(), ..Model::default() })
}

/// For each mesh, the transforms at which the scene shows it.
fn instances(document: &Document, loader: &mut Loader) -> Result<Vec<Vec<Mat4>>, String> {
    let root = Mat4::new_translation(&-loader.origin);
    let mut instances = vec![Vec::new(); document.meshes().len()];
    let mut is_seen = vec![false; document.nodes().len()];
    let mut stack: Vec<_> = roots(document).into_iter().rev().map(|node| (node, root, 1)).collect();
    if stack.is_empty() && is_seen.is_empty() {
        instances.fill(vec![root]);
    }
    while let Some((node, parent, depth)) = stack.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err(format!(
                "node {} has two parents or is its own ancestor; nodes must form a tree",
                node.index()
            ));
        }
        if depth > limits::NESTING {
            return Err(format!("its nodes nest deeper than the limit of {}; flatten them", limits::NESTING));
        }
        let transform = parent * Mat4::from(node.transform().matrix());
        if let Some(mesh) = node.mesh() {
            let is_morphed =
                node.weights().or(mesh.weights()).is_some_and(|all| all.iter().any(|&w| w != 0.0));
            if is_morphed || node.skin().is_some() {
                loader.warnings.add(Error::file(loader.path, "skins and morph targets are not applied"));
            }
            // A skinned mesh is instanced by its joints, and never by its own node.
            instances[mesh.index()].push(if node.skin().is_some() { root } else { transform });
        }
        let first = stack.len();
        stack.extend(node.children().map(|child| (child, transform, depth + 1)));
        stack[first..].reverse();
    }
    Ok(instances)
}

/// The default scene's nodes, or the first scene's, or without a scene all that have no parent.
fn roots(document: &Document) -> Vec<Node<'_>> {
    if let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) {
        return scene.nodes().collect();
    }
    let mut is_child = vec![false; document.nodes().len()];
    document.nodes().flat_map(|node| node.children()).for_each(|child| is_child[child.index()] = true);
    document.nodes().filter(|node| !is_child[node.index()]).collect()
}

fn transformed(mut part: Part, transform: &Mat4) -> Result<Part, String> {
    part.mesh = part.mesh.transformed(transform);
    for vertex in &mut part.mesh.vertices {
        if !vertex.position.iter().all(|c| c.is_finite()) {
            return Err("a position is not finite".into());
        }
        // A node may squash its mesh flat, and some normals with it.
        vertex.normal = direction(vertex.normal).map_or(Vec3::z(), UnitVec3::into_inner);
    }
    let handedness = transform.cast::<f64>().determinant().signum() as f32;
    for (tangent, vertex) in part.tangents.iter_mut().flatten().zip(&part.mesh.vertices) {
        let along = apply(transform, tangent.xyz()) - apply(transform, Vec3::zeros());
        *tangent = orthonormal_tangent(along.xyz().push(tangent.w * handedness), vertex.normal);
    }
    Ok(part)
}

fn append(whole: &mut Part, part: Part) {
    whole.mesh.append(part.mesh);
    whole.colors.iter_mut().zip(part.colors).for_each(|(all, more)| all.extend(more));
    whole.tangents.iter_mut().zip(part.tangents).for_each(|(all, more)| all.extend(more));
}
