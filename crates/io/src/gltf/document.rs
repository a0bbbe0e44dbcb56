//! From bytes to a document whose indices can all be trusted.

use std::path::Path;

use ::gltf::{
    Document,
    json::{self, Root, Value, validation::Validate},
};
use raster_scene::{Error, Result};

use crate::{format::needs_feature, loader::Loader, warnings::quote};

/// The extensions that are understood.
const EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
];

/// Those that need a cargo feature, and whether it is on. A file that does not require one has the same data without it.
const COMPRESSIONS: [(&str, &str, bool); 5] = [
    ("EXT_meshopt_compression", "meshopt", cfg!(feature = "meshopt")),
    ("EXT_texture_webp", "webp", cfg!(feature = "webp")),
    ("KHR_draco_mesh_compression", "draco", cfg!(feature = "draco")),
    ("KHR_meshopt_compression", "meshopt", cfg!(feature = "meshopt")),
    ("KHR_texture_basisu", "ktx2", cfg!(feature = "ktx2")),
];

/// How the names begin of extensions that change nothing in a picture: metadata, hints, physics and sound.
const UNSEEN: &[&str] = &[
    "AGI_",
    "CESIUM_primitive_outline",
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "FB_geometry_metadata",
    "GODOT_",
    "KHR_audio",
    "KHR_implicit_shapes",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_physics",
    "KHR_xmp",
    "MSFT_audio",
    "MSFT_lod",
    "OMI_",
];

/// What the library's own types refuse or drop, as plain JSON that has not been validated.
pub(super) struct Extras {
    pub animations: Value,
    pub cameras: Value,
    pub lights: Value,
    /// For each node, an index into `cameras`.
    pub node_cameras: Vec<Option<usize>>,
    /// Only read if there are morph targets.
    meshes: Value,
}

impl Extras {
    /// The morph targets of a primitive.
    pub fn targets(&self, mesh: usize, primitive: usize) -> &Value {
        &self.meshes[mesh]["primitives"][primitive]["targets"]
    }
}

/// The document, and a GLB file's binary chunk.
pub(super) fn parse<'a>(
    bytes: &'a [u8],
    loader: &mut Loader,
) -> Result<(Document, Extras, Option<&'a [u8]>)> {
    let path = loader.path;
    let (text, blob) = unpack(bytes, path)?;
    // Strings are copied, and an object becomes a structure of some hundreds of bytes.
    loader.check_memory(2 * text.len() + 1024 * text.iter().filter(|&&byte| byte == b'{').count())?;
    // The version and the extensions come first, since they explain why the rest may not parse.
    let header: Header = serde_json::from_slice(text).map_err(|error| syntax_error(error, loader))?;
    check_header(&header, loader)?;
    let root = serde_json::from_slice(text).or_else(|error| leniently(&header).ok_or(error));
    let mut root: Root = root.map_err(|error| syntax_error(error, loader))?;

    let is_morphed =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|primitive| primitive.targets.is_some());
    let extras = Extras {
        animations: if loader.wants_graph { value(&header, "animations") } else { Value::Null },
        cameras: value(&header, "cameras"),
        lights: value(&header, "extensions")["KHR_lights_punctual"]["lights"].clone(),
        node_cameras: root.nodes.iter_mut().map(|node| Some(node.camera.take()?.value())).collect(),
        meshes: if is_morphed { value(&header, "meshes") } else { Value::Null },
    };
    root.extensions_required.clear();
    root.animations.clear();
    root.cameras.clear();
    root.textures.iter_mut().for_each(take_compressed_source);
    validate(&root)
        .map_err(|why| Error::file(path, format!("it is not valid glTF: {why}; export it again")))?;
    Ok((Document::from_json_without_validation(root), extras, blob))
}

/// A texture with no PNG or JPEG picture gets its WebP or KTX2 one.
fn take_compressed_source(texture: &mut json::Texture) {
    let extensions = texture
        .extensions
        .iter()
        .flat_map(|all| ["EXT_texture_webp", "KHR_texture_basisu"].map(|name| all.others.get(name)));
    let source = extensions.flatten().find_map(|extension| extension["source"].as_u64());
    // The library's mark for no picture.
    if let Some(source) = source.filter(|_| texture.source.value() == u32::MAX as usize) {
        texture.source = json::Index::new(source as u32);
    }
}

/// The library insists on a list of nodes in each scene, and on a node in each channel of an animation.
fn leniently(header: &Header) -> Option<Root> {
    let keys = header.keys().filter(|&key| key != "animations" && key != "cameras");
    let mut root: Value = keys.map(|key| (key.clone(), value(header, key))).collect();
    for scene in root.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten() {
        scene.as_object_mut()?.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    serde_json::from_slice(root.to_string().as_bytes()).ok()
}

/// The JSON, and the binary chunk if there is one. Chunks of other types are skipped.
fn unpack<'a>(bytes: &'a [u8], path: &Path) -> Result<(&'a [u8], Option<&'a [u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let word = |bytes: &[u8], i: usize| {
        bytes.as_chunks().0.get(i).map_or(0, |&word| u32::from_le_bytes(word) as usize)
    };
    if word(bytes, 1) == 1 {
        return Err(Error::file(path, "it is glTF 1; export it as glTF 2"));
    }
    let cut_short = || Error::file(path, "it is cut short; download it again");
    let (mut rest, mut text, mut blob) = (bytes.get(12..word(bytes, 2)).ok_or_else(cut_short)?, None, None);
    while let Some((head, body)) = rest.split_at_checked(8).filter(|_| blob.is_none()) {
        let (chunk, after) = body.split_at_checked(word(head, 0)).ok_or_else(cut_short)?;
        match &head[4..] {
            // Some programs pad it with zeros, not spaces.
            b"JSON" => {
                _ = text.get_or_insert(
                    &chunk[..chunk.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)],
                )
            }
            b"BIN\0" => blob = Some(chunk),
            _ => {}
        }
        rest = after;
    }
    Ok((
        text.ok_or_else(|| Error::file(path, "it is not valid GLB (it has no JSON chunk); export it again"))?,
        blob,
    ))
}

type Header<'a> = std::collections::HashMap<String, &'a serde_json::value::RawValue>;

fn value(header: &Header, key: &str) -> Value {
    header.get(key).and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}

fn check_header(header: &Header, loader: &mut Loader) -> Result<()> {
    let asset = value(header, "asset");
    let [version, least] = ["version", "minVersion"].map(|key| asset[key].to_string().replace('"', ""));
    let is_given = |version: &str| version.starts_with(|c: char| c.is_ascii_digit());
    // A later minor version can be read as 2.0, unless the file says that it cannot.
    let other = [(&version, version.split('.').next() == Some("2")), (&least, least.parse() == Ok(2.0))];
    if let Some((version, _)) = other.iter().find(|(version, is_known)| is_given(version) && !is_known) {
        return Err(Error::file(
            loader.path,
            format!("it is glTF version {}; export it as glTF 2.0", quote(version)),
        ));
    }
    let required = value(header, "extensionsRequired");
    let is_required =
        |name: &str| required.as_array().is_some_and(|names| names.iter().any(|own| own == name));
    if let Some((name, feature, _)) = COMPRESSIONS.iter().find(|(name, _, is_on)| !is_on && is_required(name))
    {
        return Err(Error::file(loader.path, format!("it requires {name}, and {}", needs_feature(feature))));
    }
    let is_known = |name: &str| {
        EXTENSIONS.contains(&name)
            // Each material warns of its own.
            || name.contains("_materials_")
            || COMPRESSIONS.iter().any(|known| known.0 == name)
            || UNSEEN.iter().any(|start| name.starts_with(start))
    };
    let unsupported = |key| {
        let names = value(header, key);
        let names = names.as_array()?.iter().filter_map(|name| name.as_str());
        let names: Vec<_> = names.filter(|name| !is_known(name)).take(20).map(quote).collect();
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
        // An accessor without a view is zeros or Draco data, and a primitive without positions is skipped.
        let is_optional = error == json::validation::Error::Missing
            && (place.starts_with("accessors") && place.ends_with("].bufferView")
                || place.ends_with("[\"POSITION\"]"));
        if first.is_none() && !is_unused && !is_optional {
            first = Some(format!("{}: {error}", quote(&place)));
        }
    });
    first.map_or(Ok(()), Err)
}
