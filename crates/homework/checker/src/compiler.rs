//! Compiling a folder of exercise files into programs that mark themselves.
//!
//! Each run starts from the files' text in an empty folder, so no earlier build can be marked in their place.
//! The answer key is not among the libraries that they are given, so a file that names it does not compile.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::mpsc,
    time::Duration,
};

use crate::marking::{Exercise, Failure};

/// The compiler can be made to loop for ever too.
const PATIENCE: Duration = Duration::from_secs(120);
/// The names by which the answer key could be reached.
const KEY: [&str; 4] = ["textbook", "homework_checker", "homework_framework", "Answers"];

/// The compiler and the libraries with which this very program was built.
pub struct Compiler {
    rustc: String,
    flags: Vec<String>,
    checker: String,
}

/// The text of each `.rs` file in a submission, by its path within that.
pub(crate) struct Sources {
    files: BTreeMap<String, String>,
    /// The folder as messages are to name it.
    shown: String,
}

/// Some assignments, and their program or else why there is none.
pub(crate) type Build = (Vec<u8>, Result<PathBuf, Failure>);

impl Compiler {
    /// From the `rustc_command!()` of a program that depends on this crate.
    pub fn new(command: &[&str]) -> Self {
        let (mut flags, mut checker) = (Vec::new(), String::new());
        for pair in command.windows(2) {
            match (pair[0], pair[1].split_once('=').unwrap_or_default()) {
                ("--extern", ("homework_checker", path)) => checker = path.into(),
                ("--extern", ("raster" | "rayon", _))
                | ("-L" | "--target" | "--sysroot", _)
                | ("-C", ("linker" | "link-arg", _)) => {
                    flags.extend(pair.iter().map(|&word| word.to_owned()));
                }
                _ => {}
            }
        }
        Self { rustc: command[0].into(), flags, checker }
    }

    /// Builds `tasks` in the empty `folder`: as one program if they all compile, and else apart from those that do not.
    pub(crate) fn build(
        &self,
        sources: &Sources,
        tasks: &[u8],
        exercises: &[Exercise],
        folder: &Path,
    ) -> io::Result<Vec<Build>> {
        let name: String = tasks.iter().map(u8::to_string).collect();
        let failure = match self.compile(sources, tasks, exercises, &folder.join(name))? {
            Err(failure) if tasks.len() > 1 => failure,
            program => return Ok(vec![(tasks.into(), program)]),
        };
        let (mut alone, mut rest): (Vec<u8>, Vec<u8>) =
            tasks.iter().partition(|task| failure.actual.contains(&format!("task{task}")));
        if alone.is_empty() {
            alone.append(&mut rest);
        }
        let groups = alone.chunks(1).chain([&rest[..]]).filter(|group| !group.is_empty());
        Ok(groups
            .map(|group| self.build(sources, group, exercises, folder))
            .collect::<io::Result<Vec<_>>>()?
            .concat())
    }

    fn compile(
        &self,
        sources: &Sources,
        tasks: &[u8],
        exercises: &[Exercise],
        folder: &Path,
    ) -> io::Result<Result<PathBuf, Failure>> {
        // The program's `main` needs the checker, under a name that the student's code cannot know.
        let checker = format!("checker_{:x}", fastrand::u64(..));
        sources.write(tasks, &folder.join("exercises"))?;
        fs::write(
            folder.join("main.rs"),
            main(&checker, exercises.iter().filter(|exercise| tasks.contains(&exercise.task))),
        )?;
        let (output, writer) = io::pipe()?;
        let mut rustc = Command::new(&self.rustc)
            .args([
                "main.rs",
                "--edition=2024",
                "--emit=link,dep-info",
                "--color=never",
                "-Awarnings",
                "-Dunsafe-code",
            ])
            .args(["-Copt-level=1", "-Coverflow-checks=on", "-Cembed-bitcode=no", "-Cstrip=symbols"])
            .args([
                format!("--extern={checker}={}", self.checker),
                format!("--remap-path-prefix=exercises={}", sources.shown),
            ])
            .args(&self.flags)
            .current_dir(folder)
            .stdin(Stdio::null())
            .stderr(writer)
            .spawn()?;
        let (finished, ended) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            _ = output.take(1 << 20).read_to_end(&mut bytes);
            finished.send(String::from_utf8_lossy(&bytes).into_owned())
        });
        let errors = ended
            .recv_timeout(PATIENCE)
            .or_else(|_| rustc.kill().map(|()| "the compiler did not finish".to_owned()))?;
        let compiles = rustc.wait()?.success();
        if errors.lines().any(|line| line.starts_with("error") && line.contains(&checker)) {
            return Err(io::Error::other(format!(
                "the libraries have changed; use `cargo run --example check`\n{errors}"
            )));
        }

        let is_unresolved = |line: &&str| {
            ["E0425", "E0432", "E0433", "E0463"]
                .iter()
                .any(|code| line.starts_with(&format!("error[{code}]")))
        };
        let names_key = errors.lines().filter(is_unresolved).flat_map(words).any(|word| KEY.contains(&word));
        // The first line of the dep-info lists every file that was read, by `include!` and `#[path]` too.
        let read = fs::read_to_string(folder.join("main.d")).unwrap_or_default().replace('\\', "/");
        let (mistake, hint) = if names_key || read.contains("textbook/src/") {
            ("answer-key", "This file calls the answer key, so it is not marked.")
        } else if !compiles {
            (
                "compile-error",
                "This file does not compile. Start with the first error, and keep the functions' names and types.",
            )
        } else {
            return Ok(Ok(folder.join(format!("main{}", std::env::consts::EXE_SUFFIX))));
        };
        let actual =
            if tasks.len() > 1 { errors } else { errors.lines().take(60).collect::<Vec<_>>().join("\n") };
        Ok(Err(Failure { actual, mistake: mistake.into(), hint: hint.into(), ..Failure::default() }))
    }
}

fn main<'a>(checker: &str, exercises: impl Iterator<Item = &'a Exercise>) -> String {
    let answer = |Exercise { task, name, .. }: &Exercise| {
        format!("    answers.{name} = exercises::task{task}::{name};\n")
    };
    // An endless loop that adds to a list would otherwise fill the computer's memory before its time is up.
    format!(
        "mod exercises;
use {checker}::given;
#[global_allocator]
static MEMORY: {checker}::Cap<std::alloc::System> = {checker}::Cap::new(std::alloc::System, 1 << 29);
fn main() {{
    let mut answers = {checker}::Answers::blank();
{}    {checker}::serve(&answers);
}}
",
        exercises.map(answer).collect::<String>()
    )
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

impl Sources {
    /// Reads `folder`, and its own folders, which may hold modules. A file that cannot be read will not compile.
    pub(crate) fn read(folder: &Path, shown: &str) -> io::Result<Self> {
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

    pub(crate) fn has(&self, task: u8) -> bool {
        self.files.contains_key(&format!("task{task}.rs"))
    }

    /// Writes the files, and a `mod.rs` that declares only `tasks` and the modules that those use.
    fn write(&self, tasks: &[u8], folder: &Path) -> io::Result<()> {
        let is_declaration = |line: &str| {
            line.split_whitespace().take(2).any(|word| word == "mod") && line.trim_end().ends_with(';')
        };
        let shared = self.files.get("mod.rs").map_or("", String::as_str).lines();
        let mut root: String =
            shared.map(|line| format!("{}\n", if is_declaration(line) { "" } else { line })).collect();

        let text = |module: &str| {
            self.files.get(&format!("{module}.rs")).or(self.files.get(&format!("{module}/mod.rs")))
        };
        let code = |text: &str| -> Vec<String> {
            text.lines()
                .flat_map(|line| words(line.split("//").next().unwrap_or(line)))
                .map(String::from)
                .collect()
        };
        let mut waiting: Vec<String> =
            tasks.iter().map(|task| format!("task{task}")).chain(code(&root)).collect();
        let mut modules = BTreeSet::new();
        while let Some(word) = waiting.pop() {
            if let Some(text) = text(&word).filter(|_| word != "mod" && modules.insert(word.clone())) {
                waiting.extend(code(text));
            }
        }
        root.extend(modules.iter().map(|module| format!("pub mod {module};\n")));
        for (name, text) in
            self.files.iter().map(|(name, text)| (name.as_str(), text)).chain([("mod.rs", &root)])
        {
            fs::create_dir_all(folder.join(name).parent().unwrap_or(folder))?;
            fs::write(folder.join(name), text)?;
        }
        Ok(())
    }
}
