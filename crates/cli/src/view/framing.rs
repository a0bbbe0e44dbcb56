//! Bringing a model of any size and origin into the unit ball, by what can be seen of it.

use raster::{Model, Result, nalgebra::Vector3, prelude::*};

/// Calls `load` with the origin to measure from, and again with the model's centre if that is far away.
pub fn load_precisely(load: impl Fn(Vec3) -> Result<Model>) -> Result<Model> {
    let model = load(Vec3::zeros())?;
    let bounds = bounds(&model);
    // So far out, rounding to floats has cost detail that would show.
    if bounds.center().amax() > 1000.0 * bounds.size().amax() {
        drop(model);
        return load(bounds.center());
    }
    Ok(model)
}

/// Centres the visible triangles on the origin and scales them to radius 1. Doubles hold any float model's size.
pub fn fit_in_unit_ball(model: &mut Model) {
    let Bounds { min, max } = bounds(model);
    // An invisible triangle outside would still stretch the shadow maps and the BVH.
    for Mesh { vertices, triangles } in model.parts.iter_mut().map(|part| &mut part.mesh) {
        let is_inside = |&i: &u32| (min..=max).contains(&vertices[i as usize].position);
        triangles.retain(|triangle| triangle.iter().all(is_inside));
    }
    model.parts.retain(|part| !part.mesh.triangles.is_empty());
    let center: Vector3<f64> = (min.cast() + max.cast()) / 2.0;
    let corners = model.parts.iter().flat_map(|part| part.mesh.corners().flatten());
    let radius = corners
        .map(|vertex| (vertex.position.cast() - center).norm_squared())
        .fold(f64::MIN_POSITIVE, f64::max)
        .sqrt();
    for vertex in model.parts.iter_mut().flat_map(|part| &mut part.mesh.vertices) {
        vertex.position = ((vertex.position.cast() - center) / radius).cast();
    }
}

/// The box round what can be seen, or if that is nothing, round all.
fn bounds(model: &Model) -> Bounds {
    Some(model.visible_bounds()).filter(|bounds| !bounds.is_empty()).unwrap_or_else(|| model.bounds())
}
