//! `Materials`, `Textures` and `MaterialIndex`.

use raster_scene::{Image, Map, MaterialPoint, Result, Rgb, Texture, brdf::*, fast, math::*, texture::Texel};

use super::{
    Reader,
    record::{Keys, Kind::*, Record},
    tokens::Place,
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
pub(super) enum Finish {
    /// Phong's colours as they stand, for ray casting.
    RawPhong,
    Phong,
    Matt,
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

impl Finish {
    pub fn bsdf(self, point: &MaterialPoint) -> Bsdf {
        let [color, specular] = [point.color, point.specular].map(|color| color.map(fast::saturate));
        let alpha = point.roughness * point.roughness;
        let facets = |beckmann, f0, base| match beckmann {
            true => Bsdf::Beckmann(CookTorrance::new(f0, alpha).over(base)),
            false => Bsdf::Ggx(CookTorrance::new(f0, alpha).over(base)),
        };
        match self {
            Self::RawPhong => Bsdf::Phong(Phong::new(point.specular, point.shininess).over(point.color)),
            Self::Phong if specular != Rgb::BLACK => {
                // More than all of the light must not come back, or it would grow at each bounce.
                let scale = 1.0 / fast::max((color + specular).max_channel(), 1.0);
                Bsdf::Phong(Phong::new(specular * scale, point.shininess).over(color * scale))
            }
            Self::Phong | Self::Matt => Bsdf::Lambert(Lambert::new(color)),
            Self::Mirror => Bsdf::Mirror(color),
            Self::Glass(ior) => Bsdf::Glass { ior, tint: color },
            Self::Coated { beckmann } => facets(beckmann, specular, color * (Rgb::WHITE - specular)),
            Self::Metal { beckmann } => facets(beckmann, color, Rgb::BLACK),
            Self::Pbr => Bsdf::Pbr(Pbr::new(color, point.metallic, point.roughness)),
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn materials(&mut self) -> Result<()> {
        let kinds = [
            "Material",
            "PhongMaterial",
            "GIMaterial",
            "MetalMaterial",
            "CookTorranceMaterial",
            "PbrMaterial",
        ];
        self.materials.clear();
        self.list("numMaterials", &kinds, |reader, kind, _| {
            let material = reader.material(kind)?;
            reader.materials.push(material);
            Ok(())
        })
    }

    pub(super) fn textures(&mut self) -> Result<()> {
        self.list("numTextures", &["Texture"], |reader, _, place| {
            reader.warn(place, NO_EFFECT);
            reader.record(&[("type", Word(&["image"])), ("filename", File)]).map(drop)
        })
    }

    pub(super) fn material_index(&mut self) -> Result<()> {
        let (place, index) = (self.tokens.place(), self.tokens.count()?);
        let material = self.materials.get(index).ok_or_else(|| match self.materials.len() {
            0 => place
                .error("expected a `Materials` section, with a material in it, before any `MaterialIndex`"),
            count => {
                place.error(format!("expected a material's number from 0 to {}, found {index}", count - 1))
            }
        })?;
        self.material = Some(material.clone());
        Ok(())
    }

    /// The material for an object at `place`.
    pub(super) fn current_material(&mut self, place: Place<'a>) -> Material {
        self.material.clone().unwrap_or_else(|| {
            self.warn(place, "no `MaterialIndex` comes before this object, so it is plain white");
            Material::lambert(Rgb::WHITE)
        })
    }

    fn material(&mut self, kind: &str) -> Result<Material> {
        let keys: &[&Keys] = match kind {
            "GIMaterial" => &[GI, SHARED],
            "MetalMaterial" => &[METAL, ROUGH, FACETS, SHARED],
            "CookTorranceMaterial" => &[COATED, ROUGH, FACETS, SHARED],
            "PbrMaterial" => &[PBR, ROUGH, SHARED],
            _ => &[PHONG, SHARED],
        };
        let record = self.record(&keys.concat())?;
        self.warn_of(&record, "texture", NO_EFFECT);
        let beckmann = record.optional_text("distribution") == Some("Beckmann");
        let finish = match (kind, record.last_of(&["DIFFUSE", "SPECULAR", "REFRACTION", "EMISSION"])) {
            (_, Some("SPECULAR")) => Finish::Mirror,
            (_, Some("REFRACTION")) => Finish::Glass(record.optional_number("ior").unwrap_or(1.5)),
            ("GIMaterial", _) => Finish::Matt,
            ("MetalMaterial", _) => Finish::Metal { beckmann },
            ("CookTorranceMaterial", _) => Finish::Coated { beckmann },
            ("PbrMaterial", _) => Finish::Pbr,
            _ if self.reading.for_ray_casting => Finish::RawPhong,
            _ => Finish::Phong,
        };
        let values = self.values(&record, finish)?;
        let colors = [&values.color_map, &values.specular_map].iter().any(|map| map.is_some());
        let data = [&values.roughness_map, &values.metallic_map].iter().any(|map| map.is_some());
        Ok(if colors || data || values.is_bumpy() {
            Material::mapped_with(&values, move |point| finish.bsdf(point))
        } else {
            Material::from(finish.bsdf(&values.at(Vec2::zeros()))).emitting_both_ways(values.emission)
        })
    }

    /// The record's colours, numbers and maps, with the defaults for those that it leaves out.
    fn values(&mut self, record: &Record, finish: Finish) -> Result<raster_scene::Material> {
        let number = |key, default| record.optional_number(key).unwrap_or(default);
        // A map multiplies its value, so beside a map that value is 1 unless it is given.
        let unless_mapped = |key, default| if record.optional_text(key).is_some() { 1.0 } else { default };
        let specular =
            unless_mapped("specularMap", if let Finish::Coated { .. } = finish { 0.04 } else { 0.0 });
        let repeats = number("textureScale", 1.0);
        let mut color =
            record.optional_color("diffuseColor").or(record.optional_color("color")).unwrap_or(Rgb::WHITE);
        let mut color_texture = self.files.color_texture(record, "diffuseMap")?;
        if let Some(other) = record.optional_color("checker") {
            if color_texture.is_some() {
                return Err(record
                    .place("checker")
                    .error("expected `checker` or `diffuseMap`, but not both"));
            }
            color_texture = Some(checkerboard([std::mem::replace(&mut color, Rgb::WHITE), other])?);
        }
        let specular_map = tiled(self.files.color_texture(record, "specularMap")?, repeats);
        let mut data = |key| self.files.data_texture(record, key).map(|texture| tiled(texture, repeats));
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
}

fn tiled<T>(texture: Option<Texture<T>>, repeats: f32) -> Option<Map<T>> {
    texture.map(|texture| Map { texture, transform: Mat3::new_scaling(repeats) })
}

/// Two squares by two.
fn checkerboard(colors: [Rgb; 2]) -> Result<Texture> {
    const SQUARE: usize = 32;
    let texels = colors.map(|color| Texel::from_value(color.with_alpha(1.0)));
    Ok(Texture::new(Image::from_fn(2 * SQUARE, 2 * SQUARE, |x, y| texels[(x / SQUARE + y / SQUARE) % 2])?))
}
