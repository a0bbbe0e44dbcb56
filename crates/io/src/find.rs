//! Finding a file that a model names, though the name was written on someone else's computer.

use std::{
    collections::HashMap,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use crate::inputs;

/// How many of a path's last folders are tried on their own.
const DEPTH: usize = 8;

/// Finds the files that other files name. It remembers what is in each folder that it has listed.
#[derive(Default)]
pub struct Finder {
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl Finder {
    /// The file that `name` means in one of the files `beside`.
    ///
    /// Either slash and any letter case will do. After the whole path, ever shorter tails of it are
    /// tried, and last the bare name in a `textures` folder.
    pub fn find(&mut self, name: &str, beside: &[&Path]) -> Option<PathBuf> {
        self.search(name, beside).inspect(|file| inputs::record(file))
    }

    fn search(&mut self, name: &str, beside: &[&Path]) -> Option<PathBuf> {
        let name = name.trim().trim_matches(['"', '\'']).replace('\\', "/");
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

/// A name in lower case, with plain spaces.
fn loose(name: &str) -> String {
    name.to_lowercase().replace(char::is_whitespace, " ")
}
