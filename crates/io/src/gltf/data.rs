//! The bytes that a glTF file refers to: in its binary chunk, in `data:` URIs, or in other files.

use std::{
    borrow::Cow,
    collections::HashMap,
    path::{Path, PathBuf},
};

use ::gltf::{Document, buffer};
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
    /// For each buffer, an index into `contents`. A file that many buffers name is read once.
    numbers: Vec<usize>,
}

impl<'a> Buffers<'a> {
    pub(super) fn read(
        document: &Document,
        blob: Option<Cow<'a, [u8]>>,
        loader: &mut Loader,
    ) -> Result<Self> {
        let mut buffers = Self { contents: vec![blob.unwrap_or_default()], numbers: Vec::new() };
        let mut files = HashMap::new();
        for buffer in document.buffers() {
            let path = loader.path;
            let broken = |error| in_context(format!("buffer {}", buffer.index()), error);
            let number = match buffer.source() {
                buffer::Source::Bin => 0,
                buffer::Source::Uri(uri) if uri.starts_with("data:") => {
                    buffers.add(embedded(uri, path).map_err(broken)?)
                }
                buffer::Source::Uri(uri) => {
                    let file = find(uri, loader).map_err(broken)?;
                    let key = file.canonicalize().unwrap_or_else(|_| file.clone());
                    if !files.contains_key(&key) {
                        files.insert(key.clone(), buffers.add(file::read_bytes(&file)?));
                    }
                    files[&key]
                }
            };
            buffers.numbers.push(number);
        }
        Ok(buffers)
    }

    fn add(&mut self, bytes: Vec<u8>) -> usize {
        self.contents.push(bytes.into());
        self.contents.len() - 1
    }

    pub(super) fn view(&self, view: &buffer::View) -> Result<&[u8], String> {
        let buffer = &self.contents[self.numbers[view.buffer().index()]];
        let bytes = buffer.get(view.offset()..).and_then(|rest| rest.get(..view.length()));
        bytes.ok_or_else(|| format!("buffer view {} reaches past the end of its buffer", view.index()))
    }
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
