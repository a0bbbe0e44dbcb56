//! The files of a submission, as they are given to the compiler.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::Path,
};

use crate::marking::Exercise;

/// What is added to the name of a function whose callers are rerouted.
pub const AS_WRITTEN: &str = "_as_written";

/// The text of each `.rs` file in a submission, by its path within that.
#[derive(Clone)]
pub struct Sources {
    files: BTreeMap<String, String>,
    /// The folder as messages are to name it.
    pub shown: String,
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// Each line, without its comment.
fn code(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| line.split("//").next().unwrap_or(line))
}

impl Sources {
    /// Reads `folder`, and its own folders, which may hold modules. A file that cannot be read will not compile.
    pub fn read(folder: &Path, shown: &str) -> io::Result<Self> {
        let (mut files, mut waiting) = (BTreeMap::new(), vec![String::new()]);
        while let Some(prefix) = waiting.pop() {
            for entry in fs::read_dir(folder.join(&prefix))? {
                let path = entry?.path();
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let name =
                    if name.to_lowercase().starts_with("task") { name.to_lowercase() } else { name.into() };
                if name.ends_with(".rs") {
                    let text = raster::io::read_text(&path)
                        .unwrap_or_else(|error| format!("compile_error!({:?});", error.to_string()));
                    files.insert(format!("{prefix}{name}"), text);
                } else if prefix.is_empty() && fs::read_dir(folder.join(&name)).is_ok() {
                    waiting.push(format!("{name}/"));
                }
            }
        }
        Ok(Self { files, shown: shown.into() })
    }

    pub fn has(&self, task: u8) -> bool {
        self.files.contains_key(&format!("task{task}.rs"))
    }

    /// Renames the exercise's function, and gives its name to the one in [`calls`](crate::calls), which is in the
    /// crate called `checker`. Every line keeps its number. Returns whether its definition could be told for sure.
    pub fn reroute(&mut self, Exercise { task, name, .. }: &Exercise, checker: &str) -> bool {
        let Some(text) = self.files.get_mut(&format!("task{task}.rs")) else { return false };
        let definition = format!("fn {name}(");
        let is_unique = code(text).map(|line| line.matches(&definition).count()).sum::<usize>() == 1;
        if is_unique {
            *text = text.replace(&definition, &format!("fn {name}{AS_WRITTEN}("));
            *text += &format!("\npub use ::{checker}::calls::{name};");
        }
        is_unique
    }

    /// Writes the files, and a `mod.rs` that declares only `tasks` and the modules that those use. Returns the modules.
    pub fn write(&self, tasks: &[u8], folder: &Path) -> io::Result<BTreeSet<String>> {
        let is_declaration = |line: &str| {
            line.split_whitespace().take(2).any(|word| word == "mod") && line.trim_end().ends_with(';')
        };
        let shared = self.files.get("mod.rs").map_or("", String::as_str).lines();
        let mut root: String =
            shared.map(|line| format!("{}\n", if is_declaration(line) { "" } else { line })).collect();

        let text = |module: &str| {
            self.files.get(&format!("{module}.rs")).or(self.files.get(&format!("{module}/mod.rs")))
        };
        let names = |text: &str| Vec::from_iter(code(text).flat_map(words).map(String::from));
        let mut waiting: Vec<String> =
            tasks.iter().map(|task| format!("task{task}")).chain(names(&root)).collect();
        let mut modules = BTreeSet::new();
        while let Some(word) = waiting.pop() {
            if let Some(text) = text(&word).filter(|_| word != "mod" && modules.insert(word.clone())) {
                waiting.extend(names(text));
            }
        }
        root.extend(modules.iter().map(|module| format!("pub mod {module};\n")));
        for (name, text) in
            self.files.iter().map(|(name, text)| (name.as_str(), text)).chain([("mod.rs", &root)])
        {
            fs::create_dir_all(folder.join(name).parent().unwrap_or(folder))?;
            fs::write(folder.join(name), text)?;
        }
        Ok(modules)
    }
}
