//! MTL files: reading their statements, and what those mean as a [`Material`].

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use raster_scene::{AlphaMode, Error, Map, Material, Rgb, Workflow};

use super::{
    map::MapStatement,
    statement::{Statements, first_word, number, without_comment, words},
};
use crate::{
    loader::Loader,
    textures::{AlphaKind, ByteTexel, Channel, Conversion, LoadedTexture, Remap},
    warnings::{Warnings, quote},
};

/// How high white stands above black in a height map, as a share of the map's width.
const HEIGHT_SCALE: f32 = 0.01;

/// One `newmtl` as written. Its pictures are read only if a face uses it.
#[derive(Default)]
pub(super) struct Definition {
    pub name: String,
    pub file: PathBuf,
    pub line: usize,
    /// Blender writes its roughness as `Ns` and `map_Ns`, and its metalness as `Ka` and `map_refl`.
    pub is_from_blender: bool,
    /// By lower-case keyword, as are the others.
    colors: HashMap<String, Rgb>,
    numbers: HashMap<String, f32>,
    maps: HashMap<String, MapStatement>,
}

/// The materials in an MTL file. A line that cannot be read costs only a warning.
pub(super) fn parse(text: &str, file: &Path, warnings: &mut Warnings) -> Vec<Definition> {
    let is_from_blender = text.split_whitespace().take(2).eq(["#", "Blender"]);
    let mut definitions = Vec::<Definition>::new();
    for (line, statement) in Statements::new(text) {
        let (keyword, rest) = first_word(&statement);
        let result = match (keyword.to_ascii_lowercase(), definitions.last_mut()) {
            (keyword, _) if keyword == "newmtl" => {
                let (name, file) = (rest.into(), file.into());
                definitions.push(Definition { name, file, line, is_from_blender, ..Definition::default() });
                Ok(())
            }
            (keyword, Some(definition)) => definition.set(keyword, rest, line),
            (_, None) => Err("it comes before any `newmtl`".into()),
        };
        if let Err(why) = result {
            warnings.add(Error::at_line(file, line, format!("{} is skipped: {why}", quote(keyword))));
        }
    }
    definitions
}

impl Definition {
    fn set(&mut self, keyword: String, rest: &str, line: usize) -> Result<(), String> {
        match keyword.as_str() {
            // Colours may also be given as a spectrum, or in CIE XYZ.
            "tf" | "kt" if rest.starts_with(char::is_alphabetic) => {}
            "ka" | "kd" | "ks" | "ke" | "tf" | "kt" => {
                let color = match words(rest).take(3).map(number).collect::<Result<Vec<_>, _>>()?[..] {
                    [gray] => Rgb::gray(gray),
                    [r, g, b] => Rgb::new(r, g, b),
                    _ => return Err("a colour is one number or three".into()),
                };
                // No surface reflects ten times the light that it gets: these are bytes.
                let is_bytes = keyword != "ke" && (10.0..=255.0).contains(&color.max_channel());
                let color = if is_bytes { color / 255.0 } else { color };
                self.colors.insert(keyword, color.map(|channel| channel.max(0.0)));
            }
            "ns" | "ni" | "d" | "tr" | "pr" | "pm" | "illum" | "ps" | "pc" | "pcr" | "aniso" | "anisor" => {
                let word = words(rest).find(|word| *word != "-halo").ok_or("it needs a number")?;
                self.numbers.insert(keyword, number(word)?);
            }
            "map_kd" | "map_ks" | "map_ke" | "map_ns" | "map_d" | "map_opacity" | "map_pr" | "map_pm"
            | "map_refl" | "bump" | "map_bump" | "disp" | "map_disp" | "norm" | "map_kn" | "map_normal"
            | "map_ao" | "map_ka" | "map_ps" | "map_tr" | "refl" | "decal" => {
                self.maps.extend(MapStatement::parse(line, rest)?.map(|map| (keyword, map)));
            }
            // These are well known, and have no counterpart in a `Material`.
            "km" | "sharpness" | "map_aat" => {}
            _ => return Err("it is not an MTL keyword".into()),
        }
        Ok(())
    }

    /// Looks for every picture that it names, used or not, so that none can be saved over.
    pub(super) fn record_pictures(&self, loader: &mut Loader) {
        self.maps.values().for_each(|statement| _ = statement.find(&self.file, loader));
    }

    pub(super) fn opacity(&self) -> f32 {
        self.fraction("d").or(self.fraction("tr").map(|clear| 1.0 - clear)).unwrap_or(1.0)
    }

    /// The material at this `opacity`, with its pictures read.
    pub(super) fn material(&self, opacity: f32, loader: &mut Loader) -> Material {
        let mut material =
            Material { name: without_comment(&self.name).into(), opacity, ..Material::default() };
        self.set_color_map_and_alpha(&mut material, loader);
        material.specular_map = self.map(&["map_ks"], Channel::All, loader);
        material.emission_map = self.map(&["map_ke"], Channel::All, loader);
        loader.textures.mask_emission(&mut material);
        material.occlusion_map = self.map(&["map_ao"], Channel::Number(0), loader);
        material.color = self.tint("kd", &material.color_map, material.color);
        material.specular = self.tint("ks", &material.specular_map, Rgb::BLACK);
        material.emission = self.tint("ke", &material.emission_map, Rgb::BLACK);
        material.ior = self.number("ni").filter(|&ior| ior > 1.0).unwrap_or(material.ior);
        self.set_gloss(&mut material, loader);
        self.set_bump(&mut material, loader);
        material
    }

    pub(super) fn color(&self, keyword: &str) -> Option<Rgb> {
        self.colors.get(keyword).copied()
    }

    pub(super) fn number(&self, keyword: &str) -> Option<f32> {
        self.numbers.get(keyword).copied()
    }

    pub(super) fn fraction(&self, keyword: &str) -> Option<f32> {
        self.number(keyword).map(|value| value.clamp(0.0, 1.0))
    }

    fn statement(&self, keywords: &[&str]) -> Option<&MapStatement> {
        keywords.iter().find_map(|&keyword| self.maps.get(keyword))
    }

    fn load<T: ByteTexel>(
        &self,
        keywords: &[&str],
        channel: Channel,
        loader: &mut Loader,
    ) -> Option<(&MapStatement, LoadedTexture<T>)> {
        let statement = self.statement(keywords)?;
        Some((statement, statement.load(&self.file, Conversion { channel, remap: Remap::Same }, loader)?))
    }

    fn map<T: ByteTexel>(&self, keywords: &[&str], channel: Channel, loader: &mut Loader) -> Option<Map<T>> {
        self.load(keywords, channel, loader).map(|(statement, loaded)| statement.map(loaded.texture))
    }

    /// The colour that multiplies `map`. Programs write black, or nothing, to mean "just the map".
    fn tint(&self, keyword: &str, map: &Option<Map>, default: Rgb) -> Rgb {
        let names_a_map = self.maps.contains_key(&format!("map_{keyword}"));
        let given = self.colors.get(keyword).copied().filter(|&color| !names_a_map || color != Rgb::BLACK);
        given.unwrap_or(if map.is_some() { Rgb::WHITE } else { default })
    }

    /// Shininess, roughness and metalness, each estimated from the others if it is not given.
    fn set_gloss(&self, material: &mut Material, loader: &mut Loader) {
        let keywords = if self.is_from_blender { 2 } else { 1 };
        // Green and blue serve both for grey pictures and for glTF's packed ones.
        material.roughness_map = self.map(&["map_pr", "map_ns"][..keywords], Channel::Number(1), loader);
        material.metallic_map = self.map(&["map_pm", "map_refl"][..keywords], Channel::Number(2), loader);
        let with_map = |keyword, map: &Option<_>| match (self.fraction(keyword), map) {
            (None | Some(0.0), Some(_)) => Some(1.0),
            (given, _) => given,
        };
        let (mut roughness, mut metallic) =
            (with_map("pr", &material.roughness_map), with_map("pm", &material.metallic_map));
        if self.is_from_blender {
            // It writes Ns = 1000 (1 − roughness)², and marks a metal by `illum 3` or `illum 6`.
            roughness = roughness.or(self.number("ns").map(|ns| 1.0 - (ns / 1000.0).clamp(0.0, 1.0).sqrt()));
            let is_metal = matches!(self.number("illum"), Some(3.0 | 6.0));
            metallic = metallic.or(self.color("ka").filter(|_| is_metal).map(|ka| ka.luminance().min(1.0)));
        }
        let shininess = self.number("ns").map(|exponent| exponent.clamp(1.0, 10_000.0));
        material.shininess =
            shininess.or(roughness.map(Material::shininess_of)).unwrap_or(material.shininess);
        material.roughness = roughness.unwrap_or(Material::roughness_of(material.shininess));
        material.metallic = metallic.unwrap_or(0.0);
        if roughness.or(metallic).is_some() {
            material.workflow = Workflow::MetallicRoughness;
            if !self.colors.contains_key("ks") && material.specular_map.is_none() {
                material.specular = material.reflectance();
            }
        } else if self.number("illum").is_some_and(|model| model < 2.0) || shininess == Some(1.0) {
            // A highlight as wide as the sky is none. Scanners write it, and it would wash out their colours.
            (material.specular, material.specular_map) = (Rgb::BLACK, None);
        }
        if self.is_from_blender && self.colors.contains_key("ks") {
            // Its `Ks` is a slider on which 1 means a reflectance of 8%, however wide the highlight.
            material.specular_tint = material.specular * 2.0;
            material.specular *= (0.08 / Material::highlight_share(material.shininess)).min(1.0);
        }
        if let (None, Some(statement)) = (roughness, self.maps.get("map_ns")) {
            let conversion = Conversion {
                channel: Channel::Luminance,
                remap: Remap::RoughnessOf(material.shininess.to_bits()),
            };
            if let Some(loaded) = statement.load(&self.file, conversion, loader) {
                (material.roughness, material.roughness_map) = (1.0, Some(statement.map(loaded.texture)));
            }
        }
    }

    fn set_color_map_and_alpha(&self, material: &mut Material, loader: &mut Loader) {
        const COLOR: &[&str] = &["map_kd"];
        const MASK: &[&str] = &["map_d", "map_opacity"];
        let [color_file, mask_file] = [COLOR, MASK].map(|keywords| {
            let file = self.statement(keywords)?.find(&self.file, loader)?;
            Some(loader.finder.identity(&file))
        });
        let is_own_mask = mask_file.is_some() && mask_file == color_file;
        let color = self.load(COLOR, Channel::All, loader);
        let mask = if is_own_mask { None } else { self.load(MASK, Channel::Mask, loader) };
        let color_alpha = color.as_ref().map_or(AlphaKind::Opaque, |(_, loaded)| loaded.alpha);
        material.alpha_mode = match mask.as_ref().map_or(color_alpha, |(_, loaded)| loaded.alpha) {
            _ if material.opacity < 1.0 => AlphaMode::Blend,
            AlphaKind::Binary => AlphaMode::CutOut(0.5),
            // Unless `map_d` vouches for it, a graded alpha is as likely to be gloss or height.
            AlphaKind::Graded if is_own_mask || mask.is_some() => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        };
        if let (Some((statement, color)), Some((mask_statement, mask))) = (&color, &mask)
            && material.alpha_mode != AlphaMode::Opaque
            && statement.is_aligned_with(mask_statement)
            && let Some(texture) = loader.textures.masked(color, mask)
        {
            // In one texture, the colours that the mask clears count for nothing in a filter.
            material.color_map = Some(statement.map(texture));
        } else {
            material.color_map = color.map(|(statement, loaded)| statement.map(loaded.texture));
            material.alpha_map = mask.map(|(statement, loaded)| statement.map(loaded.texture));
        }
    }

    /// MTL has only `bump`, meant for heights, so programs put normal maps there too.
    fn set_bump(&self, material: &mut Material, loader: &mut Loader) {
        let kinds: [(&[&str], _); 3] = [
            (&["disp", "map_disp"], Channel::Bump),
            (&["bump", "map_bump"], Channel::Bump),
            (&["norm", "map_kn", "map_normal"], Channel::All),
        ];
        for (keywords, channel) in kinds {
            let Some((statement, loaded)) = self.load(keywords, channel, loader) else {
                continue;
            };
            if loaded.is_normal_map || channel == Channel::All {
                (material.normal_map, material.normal_scale) =
                    (Some(statement.map(loaded.texture)), statement.strength);
            } else {
                material.height_scale = statement.strength * HEIGHT_SCALE * loaded.texture.width() as f32;
                material.height_map = Some(statement.map(loaded.texture));
            }
        }
    }
}
