//! Finding an OBJ file's MTL files, and in them the materials that it uses.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use raster_scene::{Error, Material};

use super::{
    mtl::{self, Definition},
    statement::without_comment,
    tidy::Notes,
};
use crate::{
    loader::Loader,
    read_text,
    warnings::{quote, remedy},
};

/// The materials that faces use, and for each [`Run::material`](super::tidy::Run::material) which it is.
pub(super) fn materials(
    notes: &Notes,
    loader: &mut Loader,
) -> (Vec<Material>, HashMap<Option<usize>, usize>) {
    let library = Library::read(notes, loader);
    let (mut materials, mut by_name, mut by_definition) = (Vec::new(), HashMap::new(), HashMap::new());
    for run in &notes.runs {
        by_name.entry(run.material).or_insert_with(|| {
            let found = match run.material {
                Some(name) => library.look_up(&notes.materials[name], loader),
                // A file with one material and no `usemtl` at all can only mean that one.
                None => (notes.materials.is_empty() && library.definitions.len() == 1).then_some(0),
            };
            *by_definition.entry(found).or_insert_with(|| {
                materials.push(match found {
                    Some(i) => library.definitions[i].material(loader),
                    None if notes.colors.is_empty() => Material::default(),
                    None => Material { color: raster_scene::Rgb::WHITE, ..Material::default() },
                });
                materials.len() - 1
            })
        });
    }
    // Some programs write `d` and `Tr` the wrong way round.
    if !materials.is_empty() && materials.iter().all(|material| material.opacity == 0.0) {
        let message = "every material is wholly clear (`d 0` or `Tr 1`), so they are drawn opaque";
        loader.warnings.add(Error::file(loader.path, message));
        materials.iter_mut().for_each(mtl::make_solid);
    }
    (materials, by_name)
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
    fn read(notes: &Notes, loader: &mut Loader) -> Self {
        let mut library = Self::default();
        let mut files = Vec::new();
        for (line, names) in &notes.libraries {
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
        if files.is_empty() && !notes.materials.is_empty() {
            let namesake = loader.path.with_extension("mtl");
            files.extend(
                loader
                    .finder
                    .find(&namesake.file_name().unwrap_or_default().to_string_lossy(), &[loader.path]),
            );
        }
        let mut seen = HashSet::new();
        for file in files.into_iter().filter(|file| seen.insert(file.canonicalize().ok())) {
            match read_text(&file) {
                Ok(text) => mtl::parse(&text, &file, &mut loader.warnings)
                    .into_iter()
                    .for_each(|d| library.add(d, loader)),
                Err(error) => loader.warnings.add(error),
            }
        }
        library
    }

    /// A later definition of a name replaces an earlier one.
    fn add(&mut self, definition: Definition, loader: &mut Loader) {
        let (name, number) = (&definition.name, self.definitions.len());
        if self.exact.insert(name.clone(), number).is_some() {
            let message =
                format!("two materials are called {}; {}", quote(name), remedy(name, "the later is used"));
            loader.warnings.add(Error::at_line(&definition.file, definition.line, message));
        }
        self.loose.insert(loose(name), number);
        self.definitions.push(definition);
    }

    fn look_up(&self, (line, name): &(usize, String), loader: &mut Loader) -> Option<usize> {
        let found = self.exact.get(name).or_else(|| self.exact.get(without_comment(name)));
        let found = found.or_else(|| self.loose.get(&loose(name))).copied();
        if found.is_none() && !self.lacks_a_file {
            let remedy = remedy(name, "define it with `newmtl` in the file that `mtllib` names");
            loader.warnings.add(Error::at_line(
                loader.path,
                *line,
                format!("there is no material {}; {remedy}", quote(name)),
            ));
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
