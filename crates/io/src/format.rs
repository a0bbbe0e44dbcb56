//! Telling from its content what kind of model a file is.

use std::path::Path;

use raster_scene::{Error, Result};

use crate::{file::decode_text, stl};

/// A file's content, sorted by who should read it.
#[cfg_attr(
    not(all(feature = "draco", feature = "gltf", feature = "json", feature = "ply")),
    allow(dead_code)
)]
pub(crate) enum Format {
    Obj(String),
    Json(String),
    /// GLB, or glTF in UTF-8.
    Gltf(Vec<u8>),
    /// Binary, or text in UTF-8.
    Ply(Vec<u8>),
    TextStl(String),
    BinaryStl(Vec<u8>),
    Draco(Vec<u8>),
}

const EXPORT: &str = "export it as glTF, OBJ, PLY or STL";

/// How files that people mistake for a readable model begin, what they are, and what to do.
const OTHER_FORMATS: [(&[&[u8]], &str, &str); 6] = [
    (&[b"<!doctype html", b"<html"], "a web page", "download the raw file instead"),
    (&[b"version https://git-lfs"], "a Git LFS pointer", "fetch the real file with `git lfs pull`"),
    (&[b"PK\x03\x04", b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"], "an archive", "unpack it first"),
    (&[b"\x89PNG", b"\xff\xd8\xff"], "a picture", "name the model that uses it"),
    (&[b"Kaydara FBX", b"; FBX", b"BLENDER"], "in another model format", EXPORT),
    (&[b"<"], "XML or HTML", EXPORT),
];

impl Format {
    pub(crate) fn of(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        if bytes.starts_with(b"glTF") {
            return Ok(Self::Gltf(bytes));
        }
        if bytes.starts_with(b"DRACO") {
            return Ok(Self::Draco(bytes));
        }
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_lowercase();
        if head.starts_with("ply") && head.contains("binary_") && head.contains("format") {
            return Ok(Self::Ply(bytes));
        }
        // Binary STL has no signature, and may even begin as the text form does.
        if stl::binary_count(&bytes).is_some_and(|(count, fits)| fits && count > 0) {
            return Ok(Self::BinaryStl(bytes));
        }
        refuse_other_format(path, &bytes)?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
        if (extension == "stl" || head.starts_with("solid"))
            && head.trim_end_matches('\0').contains('\0')
            && !is_utf16
        {
            return Ok(Self::BinaryStl(bytes));
        }
        let text = decode_text(bytes, path)?;
        let begins =
            |word: &str| text.split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case(word));
        let is_json = text.trim_start().starts_with('{');
        let is_binary = text.trim_end_matches('\0').bytes().take(1024).any(|byte| byte == 0);
        match extension.as_str() {
            _ if text.trim_start().is_empty() => {
                Err(Error::file(path, "it is empty; export or download it again"))
            }
            _ if is_binary => {
                Err(Error::file(path, format!("it is neither UTF-8 text nor a binary model; {EXPORT}")))
            }
            _ if begins("ply") => Ok(Self::Ply(text.into_bytes())),
            _ if begins("solid") => Ok(Self::TextStl(text)),
            "gltf" => Ok(Self::Gltf(text.into_bytes())),
            _ if is_json && text.contains("\"asset\"") => Ok(Self::Gltf(text.into_bytes())),
            _ if is_json || extension == "json" => Ok(Self::Json(text)),
            _ if is_scene_file(&text) => Err(Error::file(
                path,
                "this is a scene file, not a model; render it with `raster trace --input FILE`",
            )),
            "mtl" => Err(Error::file(path, "it holds only materials; name the .obj file that uses it")),
            "glb" | "stl" | "ply" | "off" | "fbx" | "x" | "wrl" | "usda" if !text.contains("\nf ") => {
                Err(Error::file(path, format!("it is not in a format that can be read; {EXPORT}")))
            }
            _ => Ok(Self::Obj(text)),
        }
    }

    /// The cargo feature that reads it, if it needs one.
    pub(crate) fn feature(&self) -> &'static str {
        match self {
            Self::Draco(_) => "draco",
            Self::Gltf(_) => "gltf",
            Self::Json(_) => "json",
            Self::Ply(_) => "ply",
            Self::Obj(_) | Self::TextStl(_) | Self::BinaryStl(_) => "",
        }
    }
}

/// Whether `text` begins with a block, like `PerspectiveCamera { ... }`.
fn is_scene_file(text: &str) -> bool {
    let mut words = text.lines().flat_map(|line| line.split('#').next()).flat_map(str::split_whitespace);
    let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
    // In OBJ, a name may be in braces.
    first.contains('{') || second.starts_with('{') && !matches!(first, "o" | "g" | "mtllib" | "usemtl")
}

fn refuse_other_format(path: &Path, bytes: &[u8]) -> Result<()> {
    let bytes = bytes.trim_ascii_start();
    let begins =
        |start: &&[u8]| bytes.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start));
    match OTHER_FORMATS.iter().find(|(starts, ..)| starts.iter().any(begins)) {
        Some((_, what, remedy)) => Err(Error::file(path, format!("this is {what}; {remedy}"))),
        None => Ok(()),
    }
}

/// The message for a format that this build leaves out.
pub(crate) fn needs_feature(feature: &str) -> String {
    format!("this build leaves its format out; turn on the `{feature}` cargo feature of raster")
}
