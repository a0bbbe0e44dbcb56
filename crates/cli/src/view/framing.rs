//! Bringing models of any size and origin into the unit ball, by what can be seen of them.

use std::sync::Arc;

use raster::{InstancedModel, Model, Result, SceneGraph, nalgebra::Vector3, prelude::*};

/// Calls `load` with the origin to measure from, and again with the models' centre if that is far away.
/// Returns the origin too.
pub fn load_precisely(load: impl Fn(Vec3) -> Result<Vec<SceneGraph>>) -> Result<(Vec<SceneGraph>, Vec3)> {
    let graphs = load(Vec3::zeros())?;
    let bounds = bounds(&Vec::from_iter(graphs.iter().flat_map(|graph| graph.instances(&graph.rest_pose()))));
    // So far out, rounding to floats has cost detail that would show.
    if bounds.center().amax() > 1000.0 * bounds.size().amax() {
        drop(graphs);
        return Ok((load(bounds.center())?, bounds.center()));
    }
    Ok((graphs, Vec3::zeros()))
}

/// The ball that becomes the unit ball. Doubles hold any float model's size.
#[derive(Clone, Copy)]
pub struct Ball {
    pub center: Vector3<f64>,
    pub radius: f64,
    bounds: Bounds,
}

impl Ball {
    /// The ball round all that is seen of `models`, about the centre of their box.
    pub fn around(models: &[InstancedModel]) -> Self {
        let bounds = bounds(models);
        let (center, mut squared) = ((bounds.min.cast() + bounds.max.cast()) / 2.0, 0.0f64);
        visit(models, |position| squared = squared.max((position.cast() - center).norm_squared()));
        let center = if bounds.is_empty() { Vector3::zeros() } else { center };
        Self { center, radius: if squared > 0.0 { squared.sqrt() } else { 1.0 }, bounds }
    }

    /// Where `position` is in the unit ball.
    pub fn place(&self, position: Vector3<f64>) -> Vec3 {
        ((position - self.center) / self.radius).cast()
    }

    /// Moves and scales `graph`, which nothing may share.
    pub fn fit(&self, graph: &mut SceneGraph) {
        let to_unit = Mat4::identity()
            .cast::<f64>()
            .append_translation(&-self.center)
            .append_scaling(1.0 / self.radius);
        graph.root_to_world = (to_unit * graph.root_to_world.cast()).cast();
        let model = Arc::get_mut(&mut graph.fixed).expect("nothing shares it yet");
        model.materials.iter_mut().for_each(|material| material.scale_volume(&to_unit.cast()));
        // An invisible triangle outside would still stretch the shadow maps and the BVH.
        for Mesh { vertices, triangles } in model.parts.iter_mut().map(|part| &mut part.mesh) {
            let is_inside =
                |&i: &u32| (self.bounds.min..=self.bounds.max).contains(&vertices[i as usize].position);
            triangles.retain(|triangle| triangle.iter().all(is_inside));
        }
        model.parts.retain(|part| !part.mesh.triangles.is_empty());
        for vertex in model.all_parts_mut().flat_map(|part| &mut part.mesh.vertices) {
            vertex.position = self.place(vertex.position.cast());
        }
    }
}

fn bounds(models: &[InstancedModel]) -> Bounds {
    bounds_after(&Mat4::identity(), models)
}

/// The box round what can be seen of `models`, once `transform` has moved them.
pub fn bounds_after(transform: &Mat4, models: &[InstancedModel]) -> Bounds {
    let mut bounds = Bounds::EMPTY;
    visit(models, |position| bounds = bounds.union(Bounds::of([apply(transform, position).xyz()])));
    bounds
}

/// Calls `f` with each vertex that can be seen, or if that is none, with all.
fn visit(models: &[InstancedModel], mut f: impl FnMut(Vec3)) {
    for takes_all in [false, true] {
        let mut count = 0;
        for InstancedModel { model, transforms } in models {
            let positions = positions(model, takes_all);
            count += positions.len();
            for transform in transforms {
                let placed = positions.iter().map(|&position| apply(transform, position).xyz());
                placed.filter(|position| position.iter().all(|c| c.is_finite())).for_each(&mut f);
            }
        }
        if count > 0 {
            return;
        }
    }
}

fn positions(model: &Model, takes_all: bool) -> Vec<Vec3> {
    let mut positions: Vec<_> = model.line_and_point_positions().collect();
    for mesh in model.parts.iter().filter(|part| takes_all || model.is_visible(part)).map(|part| &part.mesh) {
        let mut is_used = vec![false; mesh.vertices.len()];
        for &triangle in &mesh.triangles {
            if triangle.iter().any(|&i| !is_used[i as usize]) && (takes_all || !mesh.is_degenerate(triangle))
            {
                triangle.iter().for_each(|&i| is_used[i as usize] = true);
            }
        }
        positions.extend(
            mesh.vertices
                .iter()
                .zip(is_used)
                .filter(|(_, is_used)| *is_used)
                .map(|(vertex, _)| vertex.position),
        );
    }
    positions
}
