//! `Materials` and `Textures`.

use raster_scene::{Image, Map, MaterialPoint, Result, Rgb, Texture, brdf::*, fast, math::*, texture::Texel};

use super::{
    reader::Reader,
    record::{Keys, Kind::*, Record},
};
use crate::{Bsdf, Material};

const NO_EFFECT: &str = "`texture` and `Textures` have no effect, as in the original programs; \
                         to show a picture, give the material a `diffuseMap`";

/// The keys of every kind of material.
const SHARED: &Keys = &[
    ("emissionColor", Color),
    ("diffuseMap", File),
    ("bumpMap", File),
    ("bumpScale", Number),
    ("normalMap", File),
    ("checker", Color),
    ("textureScale", Positive),
];
const PHONG: &Keys = &[
    ("diffuseColor", Color),
    ("specularColor", Color),
    ("shininess", Within(0.0, f32::MAX)),
    ("texture", File),
    ("specularMap", File),
];
const GI: &Keys = &[
    ("diffuseColor", Color),
    ("specularColor", Color),
    ("DIFFUSE", Flag),
    ("SPECULAR", Flag),
    ("REFRACTION", Flag),
    ("EMISSION", Flag),
    ("ior", Within(0.1, 10.0)),
];
const ROUGH: &Keys = &[("roughness", Within(0.0, 1.0)), ("roughnessMap", File)];
const FACETS: &Keys = &[("distribution", Word(&["GGX", "Beckmann"]))];
const COATED: &Keys = &[("diffuseColor", Color), ("specularColor", Color), ("specularMap", File)];
const METAL: &Keys = &[("color", Color)];
const PBR: &Keys = &[("color", Color), ("metallic", Within(0.0, 1.0)), ("metallicMap", File)];

/// How a material's values at a point become a [`Bsdf`].
#[derive(Clone, Copy)]
pub(super) enum ShadingModel {
    /// Phong's colours as they stand, for ray casting.
    RawPhong,
    Phong,
    Diffuse,
    Mirror,
    Glass(f32),
    Coated {
        beckmann: bool,
    },
    Metal {
        beckmann: bool,
    },
    Pbr,
}

impl ShadingModel {
    pub fn bsdf(self, point: &MaterialPoint) -> Bsdf {
        let [color, specular] = [point.color, point.specular].map(|color| color.map(fast::saturate));
        let (alpha, base) = (point.roughness * point.roughness, color * (Rgb::WHITE - specular));
        match self {
            Self::RawPhong => Bsdf::Phong(Phong::new(point.specular, point.shininess).over(point.color)),
            Self::Phong if specular != Rgb::BLACK => {
                // More than all of the light must not come back, or it would grow at each bounce.
                let scale = 1.0 / fast::max((color + specular).max_channel(), 1.0);
                Bsdf::Phong(Phong::new(specular * scale, point.shininess).over(color * scale))
            }
            Self::Phong | Self::Diffuse => Bsdf::Lambert(Lambert::new(color)),
            Self::Mirror => Bsdf::Mirror(color),
            Self::Glass(ior) => Bsdf::Glass { ior, tint: color },
            Self::Coated { beckmann: true } => Bsdf::Beckmann(CookTorrance::new(specular, alpha).over(base)),
            Self::Coated { beckmann: false } => Bsdf::Ggx(CookTorrance::new(specular, alpha).over(base)),
            Self::Metal { beckmann: true } => {
                Bsdf::BeckmannPbr(Pbr::with_distribution(color, 1.0, point.roughness))
            }
            Self::Metal { beckmann: false } => Bsdf::Pbr(Pbr::new(color, 1.0, point.roughness)),
            Self::Pbr => Bsdf::Pbr(Pbr::new(color, point.metallic, point.roughness)),
        }
    }
}

pub(super) fn read_materials(reader: &mut Reader) -> Result<()> {
    let kinds =
        ["Material", "PhongMaterial", "GIMaterial", "MetalMaterial", "CookTorranceMaterial", "PbrMaterial"];
    reader.materials.clear();
    reader.list("numMaterials", &kinds, |reader, kind, _| {
        let material = read_material(reader, kind)?;
        reader.materials.push(material);
        Ok(())
    })
}

pub(super) fn read_textures(reader: &mut Reader) -> Result<()> {
    reader.list("numTextures", &["Texture"], |reader, _, place| {
        reader.warn(place, NO_EFFECT);
        reader.record(&[("type", Word(&["image"])), ("filename", File)]).map(drop)
    })
}

fn read_material(reader: &mut Reader, kind: &str) -> Result<Material> {
    let keys: &[&Keys] = match kind {
        "GIMaterial" => &[GI, SHARED],
        "MetalMaterial" => &[METAL, ROUGH, FACETS, SHARED],
        "CookTorranceMaterial" => &[COATED, ROUGH, FACETS, SHARED],
        "PbrMaterial" => &[PBR, ROUGH, SHARED],
        _ => &[PHONG, SHARED],
    };
    let record = reader.record(&keys.concat())?;
    reader.warn_of(&record, "texture", NO_EFFECT);
    if record.optional_color("emissionColor").is_none() {
        let message = "`EMISSION` gives no light without an `emissionColor R G B`; add one";
        reader.warn_of(&record, "EMISSION", message);
    }
    let beckmann = record.optional_text("distribution") == Some("Beckmann");
    let model = match (kind, record.last_of(&["DIFFUSE", "SPECULAR", "REFRACTION", "EMISSION"])) {
        (_, Some("SPECULAR")) => ShadingModel::Mirror,
        (_, Some("REFRACTION")) => ShadingModel::Glass(record.optional_number("ior").unwrap_or(1.5)),
        ("GIMaterial", _) => ShadingModel::Diffuse,
        ("MetalMaterial", _) => ShadingModel::Metal { beckmann },
        ("CookTorranceMaterial", _) => ShadingModel::Coated { beckmann },
        ("PbrMaterial", _) => ShadingModel::Pbr,
        _ if reader.reading.for_ray_casting => ShadingModel::RawPhong,
        _ => ShadingModel::Phong,
    };
    let values = read_values(reader, &record, model)?;
    Ok(if values.has_maps() {
        Material::mapped_with(&values, move |point| model.bsdf(point))
    } else {
        Material::from(model.bsdf(&values.at(Vec2::zeros()))).emitting_both_ways(values.emission)
    })
}

/// The record's colours, numbers and maps, with the defaults for those that it leaves out.
fn read_values(reader: &mut Reader, record: &Record, model: ShadingModel) -> Result<raster_scene::Material> {
    let number = |key, default| record.optional_number(key).unwrap_or(default);
    // A map multiplies its value, so beside a map that value is 1 unless it is given.
    let unless_mapped = |key, default| if record.optional_text(key).is_some() { 1.0 } else { default };
    let specular =
        unless_mapped("specularMap", if let ShadingModel::Coated { .. } = model { 0.04 } else { 0.0 });
    let repeats = number("textureScale", 1.0);
    let mut color =
        record.optional_color("diffuseColor").or(record.optional_color("color")).unwrap_or(Rgb::WHITE);
    let mut color_texture = reader.files.color_texture(record, "diffuseMap")?;
    if let Some(other) = record.optional_color("checker") {
        if color_texture.is_some() {
            return Err(record.place("checker").error("expected `checker` or `diffuseMap`, but not both"));
        }
        color_texture = Some(checkerboard([std::mem::replace(&mut color, Rgb::WHITE), other])?);
    }
    let specular_map = tiled(reader.files.color_texture(record, "specularMap")?, repeats);
    let mut data = |key| reader.files.data_texture(record, key).map(|texture| tiled(texture, repeats));
    Ok(raster_scene::Material {
        color,
        specular: record.optional_color("specularColor").unwrap_or(Rgb::gray(specular)),
        shininess: number("shininess", 0.0),
        roughness: number("roughness", unless_mapped("roughnessMap", 0.5)),
        metallic: number("metallic", unless_mapped("metallicMap", 0.0)),
        emission: record.optional_color("emissionColor").unwrap_or(Rgb::BLACK),
        color_map: tiled(color_texture, repeats),
        specular_map,
        roughness_map: data("roughnessMap")?,
        metallic_map: data("metallicMap")?,
        normal_map: data("normalMap")?,
        height_map: data("bumpMap")?,
        height_scale: number("bumpScale", 1.0),
        ..raster_scene::Material::default()
    })
}

fn tiled<T>(texture: Option<Texture<T>>, repeats: f32) -> Option<Map<T>> {
    texture.map(|texture| Map { transform: Mat3::new_scaling(repeats), ..texture.into() })
}

/// Two squares by two.
fn checkerboard(colors: [Rgb; 2]) -> Result<Texture> {
    const SQUARE: usize = 32;
    let texels = colors.map(|color| Texel::from_value(color.with_alpha(1.0)));
    Ok(Texture::new(Image::from_fn(2 * SQUARE, 2 * SQUARE, |x, y| texels[(x / SQUARE + y / SQUARE) % 2])?))
}
