//! The bytes that a glTF file refers to: in its binary chunk, in `data:` URIs, or in other files.

use std::{
    borrow::Cow,
    collections::HashMap,
    path::{Path, PathBuf},
};

use ::gltf::{Document, buffer, json::Value};
use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use raster_scene::{Error, Result};

use crate::{
    file,
    loader::Loader,
    warnings::{in_context, quote},
};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) struct Buffers<'a> {
    contents: Vec<Cow<'a, [u8]>>,
    /// For each buffer view, an index into `contents`, an offset and a length.
    views: Vec<[usize; 3]>,
}

impl<'a> Buffers<'a> {
    pub(super) fn read(document: &Document, blob: Option<&'a [u8]>, loader: &mut Loader) -> Result<Self> {
        let mut buffers = Self { contents: vec![blob.unwrap_or_default().into()], views: Vec::new() };
        // For each buffer, an index into `contents`. A file that many buffers name is read once.
        let (mut numbers, mut files) = (Vec::new(), HashMap::new());
        for buffer in document.buffers() {
            let path = loader.path;
            let broken = |error| in_context(format!("buffer {}", buffer.index()), error);
            let number = match buffer.source() {
                buffer::Source::Bin => 0,
                // It holds what the compressed views hold, and may not have been shipped.
                _ if meshopt(|name| buffer.extension_value(name))
                    .is_some_and(|own| own["fallback"] == true) =>
                {
                    0
                }
                buffer::Source::Uri(uri) if uri.starts_with("data:") => {
                    buffers.add(embedded(uri, path).map_err(broken)?)
                }
                buffer::Source::Uri(uri) => {
                    let file = find(uri, loader).map_err(broken)?;
                    let key = loader.finder.identity(&file);
                    if !files.contains_key(&key) {
                        files.insert(key.clone(), buffers.add(loader.finder.read(&file)?));
                    }
                    files[&key]
                }
            };
            numbers.push(number);
        }
        for view in document.views() {
            #[cfg(feature = "meshopt")]
            if let Some(extension) = meshopt(|name| view.extension_value(name)) {
                let [buffer, offset, length] = ["buffer", "byteOffset", "byteLength"]
                    .map(|key| extension[key].as_u64().unwrap_or(0) as usize);
                let source = numbers.get(buffer).and_then(|&number| buffers.slice([number, offset, length]));
                let source = source.ok_or_else(|| "it reaches past the end of its buffer".to_owned());
                let bytes = source
                    .and_then(|source| super::meshopt::decode(extension, source, loader))
                    .map_err(|why| {
                        Error::file(
                            loader.path,
                            format!("buffer view {}: {why}; export the model again", view.index()),
                        )
                    })?;
                let length = bytes.len();
                let number = buffers.add(bytes);
                buffers.views.push([number, 0, length]);
                continue;
            }
            buffers.views.push([numbers[view.buffer().index()], view.offset(), view.length()]);
        }
        Ok(buffers)
    }

    fn add(&mut self, bytes: Vec<u8>) -> usize {
        self.contents.push(bytes.into());
        self.contents.len() - 1
    }

    pub(super) fn view(&self, view: &buffer::View) -> Result<&[u8], String> {
        self.view_at(view.index())
    }

    pub(super) fn view_at(&self, index: usize) -> Result<&[u8], String> {
        let bytes = self.views.get(index).and_then(|&view| self.slice(view));
        bytes.ok_or_else(|| format!("buffer view {index} reaches past the end of its buffer"))
    }

    fn slice(&self, [number, offset, length]: [usize; 3]) -> Option<&[u8]> {
        self.contents[number].get(offset..)?.get(..length)
    }
}

/// Either meshopt extension, if this build reads them.
fn meshopt<'a>(extension: impl Fn(&str) -> Option<&'a Value>) -> Option<&'a Value> {
    let found = extension("EXT_meshopt_compression").or_else(|| extension("KHR_meshopt_compression"));
    found.filter(|_| cfg!(feature = "meshopt"))
}

/// The bytes in a `data:` URI of the file at `path`.
pub(super) fn embedded(uri: &str, path: &Path) -> Result<Vec<u8>> {
    let (_, text) =
        uri.split_once(";base64,").ok_or_else(|| Error::file(path, "its data: URI is not base64"))?;
    file::check_memory(path, text.len())?;
    let damaged = |error| Error::file(path, format!("its data: URI is damaged ({error})")).caused_by(error);
    BASE64.decode(text).map_err(damaged)
}

/// The file on this computer that `uri` names. Nothing is ever fetched from a network.
pub(super) fn find(uri: &str, loader: &mut Loader) -> Result<PathBuf> {
    let decoded = percent_decoded(uri);
    let found = [&decoded, uri].iter().find_map(|name| loader.finder.find(name, &[loader.path]));
    found.ok_or_else(|| {
        Error::file(loader.path, format!("cannot find {}; put it beside this file", quote(&decoded)))
    })
}

/// `uri` with each `%XX` replaced by its byte.
fn percent_decoded(uri: &str) -> String {
    let mut pieces = uri.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let escape =
            piece.split_at_checked(2).and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)));
        let (byte, rest) = escape.unwrap_or((b'%', piece));
        bytes.extend([byte].into_iter().chain(rest.bytes()));
    }
    String::from_utf8_lossy(&bytes).into()
}
