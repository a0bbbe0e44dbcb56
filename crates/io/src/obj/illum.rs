//! MTL's illumination models beyond Blinn-Phong, and the layers of its PBR extension.

use std::f32::consts::TAU;

use raster_scene::{
    AlphaMode, Material, Rgb, Workflow,
    brdf::{DIELECTRIC_F0, Layers},
    material::MappedLayers,
    math::*,
};

use super::mtl::Definition;

/// Makes `material` unlit, a mirror, glass or layered, if its `definition` says so.
pub(super) fn apply(definition: &Definition, material: &mut Material) {
    let filter = definition.color("tf").or(definition.color("kt"));
    if material.workflow == Workflow::MetallicRoughness || definition.is_from_blender {
        return add_layers(definition, material, filter);
    }
    let is_dark = material.color.max_channel() <= 0.1 && material.color_map.is_none();
    // Models 4 and 9 are see-through by `d` alone, and Maya marks every material with `illum 4`, `Tf` and `Ni 1`.
    // So they are glass or a mirror only if nothing else would be seen.
    let is_from_maya = filter.is_some() && definition.number("ni") == Some(1.0);
    let is_bare = is_dark && material.opacity == 1.0 && !is_from_maya;
    match definition.number("illum") {
        Some(0.0) => material.is_unlit = true,
        Some(6.0 | 7.0) => make_glass(material, filter, is_dark),
        Some(4.0 | 9.0) if is_bare && filter.is_some() => make_glass(material, filter, is_dark),
        Some(4.0 | 9.0) if is_bare => make_mirror(material),
        Some(3.0 | 5.0 | 8.0) => make_mirror(material),
        _ => {}
    }
}

/// A sharp reflection of `Ks`, over what it leaves of `Kd`.
fn make_mirror(material: &mut Material) {
    if material.specular != Rgb::BLACK {
        polish(material);
        (material.ior, material.specular_tint) = (1.5, material.specular / DIELECTRIC_F0);
    }
}

/// A solid of index `Ni`, tinted by `Tf` or else by `Kd`. `Ni` says how much it reflects, and `Ks` in what hue.
fn make_glass(material: &mut Material, filter: Option<Rgb>, is_dark: bool) {
    polish(material);
    material.color = filter.unwrap_or(if is_dark { Rgb::WHITE } else { material.color });
    if material.specular != Rgb::BLACK {
        material.specular_tint = material.specular / material.specular.max_channel();
    }
    // `d` is there for the programs that have no glass.
    if material.opacity < 1.0 && material.alpha_map.is_none() {
        (material.opacity, material.alpha_mode) = (1.0, AlphaMode::Opaque);
    }
    material.layers =
        Some(Layers { transmission: 1.0, thickness: f32::INFINITY, ..Layers::default() }.into());
}

/// In these models `Ns` shapes only the highlights of lamps.
fn polish(material: &mut Material) {
    (material.workflow, material.roughness, material.roughness_map) =
        (Workflow::MetallicRoughness, 0.0, None);
}

fn add_layers(definition: &Definition, material: &mut Material, filter: Option<Rgb>) {
    let fraction = |keyword| definition.fraction(keyword).unwrap_or(0.0);
    let (sin, cos) = (TAU * fraction("anisor")).sin_cos();
    // Only Blender means its transmission by `Tf`. Others write 1 for what is opaque.
    let transmission =
        filter.filter(|_| definition.is_from_blender).map_or(0.0, |tf| tf.luminance().min(1.0));
    let layers: Box<MappedLayers> = Layers {
        anisotropy: fraction("aniso"),
        grain: vec3(cos, sin, 0.0),
        sheen: Rgb::gray(fraction("ps")),
        sheen_roughness: 0.5,
        coat: fraction("pc"),
        coat_roughness: fraction("pcr"),
        transmission,
        thickness: f32::INFINITY,
        ..Layers::default()
    }
    .into();
    material.layers = layers.shows().then_some(layers);
}
