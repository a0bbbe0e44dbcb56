//! From bytes to a document whose indices can all be trusted.

use std::{borrow::Cow, path::Path};

use ::gltf::{
    Document, Glb,
    json::{self, Root, validation::Validate},
};
use raster_scene::{Error, Result};

use crate::{loader::Loader, warnings::quote};

/// The extensions that a file may require. Lights are the renderer's business.
const EXTENSIONS: [&str; 7] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// The document, and a GLB file's binary chunk.
pub(super) fn parse<'a>(bytes: &'a [u8], loader: &mut Loader) -> Result<(Document, Option<Cow<'a, [u8]>>)> {
    let path = loader.path;
    let (text, blob) = unpack(bytes, path)?;
    // Strings are copied, and an object becomes a structure of some hundreds of bytes.
    loader.check_memory(2 * text.len() + 512 * text.iter().filter(|&&byte| byte == b'{').count())?;
    // The version and the extensions come first, since they explain why the rest may not parse.
    let header: Header = serde_json::from_slice(&text).map_err(|error| syntax_error(error, loader))?;
    check_header(&header, loader)?;
    let root = serde_json::from_slice(&text).or_else(|error| with_empty_scenes(&text).ok_or(error));
    let mut root: Root = root.map_err(|error| syntax_error(error, loader))?;

    // What is never looked at need not be valid.
    root.extensions_required.clear();
    root.animations.clear();
    root.cameras.clear();
    root.nodes.iter_mut().for_each(|node| node.camera = None);
    validate(&root)
        .map_err(|why| Error::file(path, format!("it is not valid glTF: {why}; export it again")))?;
    Ok((Document::from_json_without_validation(root), blob))
}

/// A scene may have no list of nodes, but the library insists on one.
fn with_empty_scenes(text: &[u8]) -> Option<Root> {
    let mut root: json::Value = serde_json::from_slice(text).ok()?;
    for scene in root.get_mut("scenes")?.as_array_mut()? {
        scene.as_object_mut()?.entry("nodes").or_insert(json::Value::Array(Vec::new()));
    }
    serde_json::from_slice(root.to_string().as_bytes()).ok()
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn unpack<'a>(bytes: &'a [u8], path: &Path) -> Result<Chunks<'a>> {
    let Some(header) = bytes.strip_prefix(b"glTF") else { return Ok((bytes.into(), None)) };
    let word = |i: usize| header.as_chunks().0.get(i).map_or(0, |&word| u32::from_le_bytes(word) as usize);
    match (word(0), word(1)) {
        (1, _) => Err(Error::file(path, "it is glTF 1; export it as glTF 2")),
        (_, length) if !(12..=bytes.len()).contains(&length) => {
            Err(Error::file(path, "it is cut short; download it again"))
        }
        (_, length) => match Glb::from_slice(&bytes[..length]) {
            Ok(glb) => Ok((glb.json, glb.bin)),
            Err(error) => {
                Err(Error::file(path, format!("it is not valid GLB ({error}); export it again"))
                    .caused_by(error))
            }
        },
    }
}

type Header<'a> = std::collections::HashMap<String, &'a serde_json::value::RawValue>;

fn check_header(header: &Header, loader: &mut Loader) -> Result<()> {
    let value = |key| header.get(key).and_then(|raw| serde_json::from_str::<json::Value>(raw.get()).ok());
    let version = value("asset").map(|asset| asset["version"].to_string()).unwrap_or_default();
    if version.trim_start_matches('"').starts_with(['0', '1', '3']) {
        return Err(Error::file(
            loader.path,
            format!("it is glTF version {}; export it as glTF 2", quote(version.trim_matches('"'))),
        ));
    }
    let unsupported = |key| {
        let names = value(key)?;
        let names = names.as_array()?.iter().filter_map(|name| name.as_str());
        let names: Vec<_> = names.filter(|name| !EXTENSIONS.contains(name)).take(20).map(quote).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    if let Some(names) = unsupported("extensionsRequired") {
        return Err(Error::file(
            loader.path,
            format!("it requires the unsupported extension {names}; export it without"),
        ));
    }
    if let Some(names) = unsupported("extensionsUsed") {
        loader.warnings.add(Error::file(
            loader.path,
            format!("it may look different without the unsupported extension {names}"),
        ));
    }
    Ok(())
}

fn syntax_error(error: serde_json::Error, loader: &Loader) -> Error {
    Error::at_line(loader.path, error.line(), format!("it is not valid glTF: {}", quote(&error.to_string())))
        .caused_by(error)
}

fn validate(root: &Root) -> Result<(), String> {
    // The library's own check looks these up before it has checked them.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if let Some(index) =
        primitives.flat_map(|p| p.attributes.values()).find(|&&index| root.get(index).is_none())
    {
        return Err(format!("a mesh uses accessor {index}, which does not exist"));
    }
    let mut first = None;
    root.validate(root, json::Path::new, &mut |place, error| {
        // Bounds and attributes of unknown names are not used here.
        let place = place().to_string();
        let is_unused = place.ends_with(".min") || place.ends_with(".max") || place.contains("<invalid");
        if first.is_none() && !is_unused {
            first = Some(format!("{}: {error}", quote(&place)));
        }
    });
    first.map_or(Ok(()), Err)
}
