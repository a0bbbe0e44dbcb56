//! The extensions of glTF's materials that add layers.

use ::gltf::{Mesh, json::Value};
use raster_scene::{
    Material, Rgb,
    brdf::{DIELECTRIC_F0, Layers},
    material::MappedLayers,
    math::*,
};

use super::maps::{Maps, number};
use crate::warnings::quote;

/// What follows `KHR_materials_` in the names of those that are read here.
const KNOWN: [&str; 7] =
    ["anisotropy", "clearcoat", "iridescence", "sheen", "specular", "transmission", "volume"];

/// Those that are not, each with the factor that turns it on.
const SWITCHES: [(&str, &str); 2] = [
    ("KHR_materials_dispersion", "dispersion"),
    ("KHR_materials_diffuse_transmission", "diffuseTransmissionFactor"),
];

/// Adds the extensions of `source` to `material`, which gets layers only if they change its look.
pub(super) fn add(material: &mut Material, source: &::gltf::Material, maps: &mut Maps) {
    warn_of_unknown(source, maps);
    if source.pbr_specular_glossiness().is_some() {
        return;
    }
    let [anisotropy, coat, film, sheen, specular, transmission, volume] =
        KNOWN.map(|name| source.extension_value(&format!("KHR_materials_{name}")).unwrap_or(&Value::Null));
    // An index of refraction of 0 asks for the specular colour to be the reflectance itself.
    let gain = if source.ior() == Some(0.0) { 1.0 / DIELECTRIC_F0 } else { 1.0 };
    material.specular_tint = color(&specular["specularColorFactor"], 1.0).map(|x| x.min(1e6)) * gain;
    material.specular_map = maps.of_json(&specular["specularColorTexture"]);

    let fraction = |value: &Value, default| number(value, default).clamp(0.0, 1.0);
    let nanometres = |value: &Value, default| number(value, default).clamp(0.0, 1e5);
    let (sin, cos) = number(&anisotropy["anisotropyRotation"], 0.0).sin_cos();
    let factors = Layers {
        specular: fraction(&specular["specularFactor"], 1.0),
        anisotropy: fraction(&anisotropy["anisotropyStrength"], 0.0),
        grain: vec3(cos, sin, 0.0),
        iridescence: fraction(&film["iridescenceFactor"], 0.0),
        film_ior: number(&film["iridescenceIor"], 1.3).clamp(1.0, 100.0),
        film_thickness: nanometres(&film["iridescenceThicknessMaximum"], 400.0),
        sheen: color(&sheen["sheenColorFactor"], 0.0).map(|x| x.min(1.0)),
        sheen_roughness: fraction(&sheen["sheenRoughnessFactor"], 0.0),
        coat: fraction(&coat["clearcoatFactor"], 0.0),
        coat_roughness: fraction(&coat["clearcoatRoughnessFactor"], 0.0),
        transmission: fraction(&transmission["transmissionFactor"], 0.0),
        thickness: number(&volume["thicknessFactor"], 0.0).max(0.0),
        ..Layers::default()
    };
    // In the order of `LayerMap`, each with the factor without which it does nothing.
    let data = [
        (factors.specular, &specular["specularTexture"]),
        (factors.anisotropy, &anisotropy["anisotropyTexture"]),
        (factors.iridescence, &film["iridescenceTexture"]),
        (factors.iridescence, &film["iridescenceThicknessTexture"]),
        (factors.sheen.max_channel(), &sheen["sheenRoughnessTexture"]),
        (factors.coat, &coat["clearcoatTexture"]),
        (factors.coat, &coat["clearcoatRoughnessTexture"]),
        (factors.coat, &coat["clearcoatNormalTexture"]),
        (factors.transmission, &transmission["transmissionTexture"]),
        (factors.transmission, &volume["thicknessTexture"]),
    ];
    let distance = Some(number(&volume["attenuationDistance"], 0.0)).filter(|&distance| distance > 1e-30);
    let absorption = |left: f32| distance.map_or(0.0, |distance| -left.clamp(1e-6, 1.0).ln() / distance);
    let layers = MappedLayers {
        factors,
        maps: data.map(|(strength, info)| if strength > 0.0 { maps.of_json(info) } else { None }),
        sheen_map: if factors.sheen == Rgb::BLACK { None } else { maps.of_json(&sheen["sheenColorTexture"]) },
        least_film_thickness: nanometres(&film["iridescenceThicknessMinimum"], 100.0),
        coat_normal_scale: number(&coat["clearcoatNormalTexture"]["scale"], 1.0).clamp(-1e3, 1e3),
        absorption: color(&volume["attenuationColor"], 1.0).map(absorption),
    };
    material.layers = layers.shows().then(|| Box::new(layers));
}

/// Whether any of `mesh` is a volume that absorbs light.
pub(super) fn absorbs(mesh: &Mesh) -> bool {
    mesh.primitives().any(|primitive| {
        let material = primitive.material();
        material
            .extension_value("KHR_materials_volume")
            .is_some_and(|volume| volume["attenuationDistance"].is_number())
    })
}

fn warn_of_unknown(source: &::gltf::Material, maps: &mut Maps) {
    for (name, extension) in
        source.extensions().into_iter().flatten().filter(|(name, _)| name.contains("_materials_"))
    {
        let is_known = name.strip_prefix("KHR_materials_").is_some_and(|name| KNOWN.contains(&name));
        let is_off =
            |&(switched, key): &(&str, &str)| switched == name && number(&extension[key], 0.0) == 0.0;
        if !is_known && !SWITCHES.iter().any(is_off) {
            maps.warn(format!("a material is drawn without the unsupported extension {}", quote(name)));
        }
    }
}

fn color(value: &Value, default: f32) -> Rgb {
    [0, 1, 2].map(|i| number(&value[i], default).max(0.0)).into()
}
