//! Finding an OBJ file's MTL files, and in them the materials that it uses.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use raster_scene::{Error, Material, Rgb};

use super::{
    clean::Metadata,
    illum,
    mtl::{self, Definition},
    statement::without_comment,
};
use crate::{
    file::decode_text,
    loader::Loader,
    warnings::{quote, remedy},
};

/// The materials that faces use, and for each of [`Metadata::runs`] which it has.
pub(super) fn materials(metadata: &Metadata, loader: &mut Loader) -> (Vec<Material>, Vec<usize>) {
    let library = Library::read(metadata, loader);
    let (mut used, mut by_name, mut by_definition) = (Vec::new(), HashMap::new(), HashMap::new());
    let material_of_run = metadata.runs.iter().map(|(state, _)| {
        *by_name.entry(state.material).or_insert_with(|| {
            let found = match state.material {
                Some(name) => library.look_up(&metadata.materials[name], loader),
                // A file with one material and no `usemtl` at all can only mean that one.
                None => (metadata.materials.is_empty() && library.definitions.len() == 1).then_some(0),
            };
            *by_definition.entry(found).or_insert_with(|| {
                used.push(found.map(|i| &library.definitions[i]));
                used.len() - 1
            })
        })
    });
    let material_of_run = material_of_run.collect();
    // Some programs write `d` and `Tr` the wrong way round.
    let are_all_clear = !used.is_empty()
        && used.iter().all(|used| {
            used.is_some_and(|used| used.opacity() == 0.0 && !matches!(used.number("illum"), Some(6.0 | 7.0)))
        });
    if are_all_clear {
        let message = "every material is wholly clear (`d 0` or `Tr 1`), so they are drawn opaque";
        loader.warnings.add(Error::file(loader.path, message));
    }
    loader.decode_pictures_ahead(|loader| {
        used.iter().flatten().for_each(|used| _ = used.material(1.0, loader))
    });
    let materials = used.into_iter().map(|definition| match definition {
        Some(definition) => {
            let mut material =
                definition.material(if are_all_clear { 1.0 } else { definition.opacity() }, loader);
            illum::apply(definition, &mut material);
            material
        }
        None if metadata.colors.is_empty() => Material::default(),
        None => Material { color: Rgb::WHITE, ..Material::default() },
    });
    (materials.collect(), material_of_run)
}

/// Finds the MTL files and their pictures without using them, so that they are [protected](crate::protect_inputs).
pub(super) fn find_maps(metadata: &Metadata, loader: &mut Loader) {
    Library::read(metadata, loader);
}

#[derive(Default)]
struct Library {
    definitions: Vec<Definition>,
    exact: HashMap<String, usize>,
    loose: HashMap<String, usize>,
    /// A missing file explains all the unknown names, which then need no warnings of their own.
    lacks_a_file: bool,
}

impl Library {
    fn read(metadata: &Metadata, loader: &mut Loader) -> Self {
        let mut library = Self::default();
        let mut files = Vec::new();
        for (line, names) in &metadata.libraries {
            for (name, file) in find_files(names, loader) {
                if file.is_none() {
                    let remedy = remedy(name, "put it beside the model");
                    let message = format!("cannot find the material file {}; {remedy}", quote(name));
                    loader.warnings.add(Error::at_line(loader.path, *line, message));
                    library.lacks_a_file = true;
                }
                files.extend(file);
            }
        }
        // People rename the two files together, and forget the name inside.
        if files.is_empty() && !metadata.materials.is_empty() {
            let namesake = loader.path.with_extension("mtl");
            let name = namesake.file_name().unwrap_or_default().to_string_lossy();
            files.extend(loader.finder.find(&name, &[loader.path]));
        }
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(loader.finder.identity(file)));
        for file in files {
            match loader.finder.read(&file).and_then(|bytes| decode_text(bytes, &file)) {
                Ok(text) => mtl::parse(&text, &file, &mut loader.warnings)
                    .into_iter()
                    .for_each(|d| library.add(d, loader)),
                Err(error) => loader.warnings.add(error),
            }
        }
        library
    }

    /// Of two definitions of a name, the first file's wins, as the format says. Within a file the later does.
    fn add(&mut self, definition: Definition, loader: &mut Loader) {
        let (name, number) = (&definition.name, self.definitions.len());
        definition.record_pictures(loader);
        let is_hidden =
            |earlier: Option<&usize>| earlier.is_some_and(|&i| self.definitions[i].file != definition.file);
        if is_hidden(self.exact.get(name)) {
            return;
        }
        if self.exact.insert(name.clone(), number).is_some() {
            let message =
                format!("two materials are called {}; {}", quote(name), remedy(name, "the later is used"));
            loader.warnings.add(Error::at_line(&definition.file, definition.line, message));
        }
        if !is_hidden(self.loose.get(&loose(name))) {
            self.loose.insert(loose(name), number);
        }
        self.definitions.push(definition);
    }

    fn look_up(&self, (line, name): &(usize, String), loader: &mut Loader) -> Option<usize> {
        let found = self.exact.get(name).or_else(|| self.exact.get(without_comment(name)));
        let found = found.or_else(|| self.loose.get(&loose(name))).copied();
        if found.is_none() && !self.lacks_a_file {
            let remedy = remedy(name, "define it with `newmtl` in the file that `mtllib` names");
            let message = format!("there is no material {}; {remedy}", quote(name));
            loader.warnings.add(Error::at_line(loader.path, *line, message));
        }
        found
    }
}

/// A name without what may differ between two files by accident: comment, quotes, case and spacing.
fn loose(name: &str) -> String {
    without_comment(name).trim_matches('"').split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The files of one `mtllib` line. Spaces may be part of a name, or stand between names.
fn find_files<'a>(text: &'a str, loader: &mut Loader) -> Vec<(&'a str, Option<PathBuf>)> {
    let mut find = |name| loader.finder.find(name, &[loader.path]);
    let names = without_comment(text);
    let mut pieces = Vec::new();
    let mut start = 0;
    for (i, space) in names.match_indices(char::is_whitespace).chain([(names.len(), "")]) {
        let piece = names[start..i].trim_end_matches('"').as_bytes();
        if space.is_empty() || piece.last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b".mtl")) {
            pieces.push(names[start..i].trim());
            start = i;
        }
    }
    match pieces[..] {
        [""] => Vec::new(),
        [name] => vec![(name, find(text).or_else(|| find(name)))],
        _ => pieces.into_iter().map(|name| (name, find(name))).collect(),
    }
}
