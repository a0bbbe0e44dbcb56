//! Finding a file that a model names, though the name was written on someone else's computer.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use raster_scene::{Error, Result};

use crate::{file, inputs};

/// How many of a path's last folders are tried on their own.
const DEPTH: usize = 8;

/// Finds the files that other files name. It remembers what is in each folder that it has listed.
#[derive(Default)]
pub struct Finder {
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
    /// If there are any, these are all the files that exist, and the disk is never asked.
    in_memory: Option<BTreeMap<PathBuf, Vec<u8>>>,
}

impl Finder {
    pub(crate) fn in_memory(files: BTreeMap<PathBuf, Vec<u8>>) -> Self {
        Self { in_memory: Some(files), ..Self::default() }
    }

    /// The content of a file that [`find`](Self::find) returned.
    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let Some(files) = &self.in_memory else { return file::read_bytes(path) };
        let bytes = files.get(path).ok_or_else(|| Error::file(path, "it is not among the files given"))?;
        file::check_memory(path, bytes.len())?;
        Ok(bytes.clone())
    }

    /// One name for all the paths that lead to a file.
    pub(crate) fn identity(&self, path: &Path) -> PathBuf {
        self.in_memory.is_none().then(|| path.canonicalize().ok()).flatten().unwrap_or_else(|| path.into())
    }

    /// The file that `name` means in one of the files `beside`.
    ///
    /// Either slash and any letter case will do. After the whole path, ever shorter tails of it are
    /// tried, and last the bare name in a `textures` folder.
    pub fn find(&mut self, name: &str, beside: &[&Path]) -> Option<PathBuf> {
        self.search(name, beside).inspect(|file| inputs::record(file))
    }

    fn search(&mut self, name: &str, beside: &[&Path]) -> Option<PathBuf> {
        let name = name.trim().trim_matches(['"', '\'']).replace('\\', "/");
        if let Some(files) = &self.in_memory {
            return closest(files.keys(), &name, beside.first()?);
        }
        // On Windows, even asking about `//host/share` would contact that host.
        if Path::new(&name).is_absolute() && !name.starts_with("//") && Path::new(&name).is_file() {
            return Some(name.into());
        }
        let is_drive = |step: &str| step.len() == 2 && step.ends_with(':');
        let steps: Vec<_> = name.split('/').filter(|step| !step.is_empty() && !is_drive(step)).collect();
        let in_textures = ["textures", steps.last()?];
        let tails = (steps.len().saturating_sub(DEPTH).max(1)..steps.len()).map(|start| &steps[start..]);
        let mut candidates = [&steps[..]].into_iter().chain(tails).chain([&in_textures[..]]);
        candidates.find_map(|steps| beside.iter().find_map(|file| self.walk(file.parent()?, steps)))
    }

    fn walk(&mut self, folder: &Path, steps: &[&str]) -> Option<PathBuf> {
        let mut path = folder.to_owned();
        for step in steps {
            let exact = path.join(step);
            path = if exact.exists() { exact } else { path.join(self.listing(&path).get(&loose(step))?) };
        }
        (!path.is_dir()).then_some(path)
    }

    fn listing(&mut self, folder: &Path) -> &HashMap<String, OsString> {
        self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
            // Of two names that differ only in case, the same one wins on every system.
            names.sort();
            names.into_iter().filter_map(|name| Some((loose(name.to_str()?), name))).collect()
        })
    }
}

/// Of the `files` that are called as `name` is, the one whose folders end most like `name`'s, and then begin most like
/// those of the file `beside`. Any folder will do, since files that are picked one by one have lost theirs.
fn closest<'a>(files: impl Iterator<Item = &'a PathBuf>, name: &str, beside: &Path) -> Option<PathBuf> {
    let scored = files.map(|file| {
        let ends = file.iter().rev().map(|step| step.to_string_lossy()).zip(name.rsplit('/'));
        let tail = ends.take_while(|(step, wanted)| loose(step) == loose(wanted)).count();
        let head = file.iter().zip(beside).take_while(|(step, own)| step == own).count();
        ((tail, head, Reverse(file.iter().count())), file)
    });
    scored.filter(|((tail, ..), _)| *tail > 0).max().map(|(_, file)| file.clone())
}

/// A name in lower case, with plain spaces.
fn loose(name: &str) -> String {
    name.to_lowercase().replace(char::is_whitespace, " ")
}
