//! Compiling a folder of exercise files into programs that mark themselves.
//!
//! Each run starts from the files' text in an empty folder, so no earlier build can be marked in their place.
//! The answer key is not among the libraries that they are given, so a file that names it does not compile.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::mpsc,
    time::Duration,
};

use crate::{
    marking::{Exercise, Failure},
    sources::{AS_WRITTEN, Sources, words},
};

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
        let compile = |reroutes| self.compile(sources, tasks, exercises, reroutes, &folder.join(&name));
        let failure = match compile(true)? {
            Err(failure) if tasks.len() > 1 => failure,
            // Only the text as it was written may be refused, or quoted in an error.
            Err(_) => return Ok(vec![(tasks.into(), compile(false)?)]),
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
        reroutes: bool,
        folder: &Path,
    ) -> io::Result<Result<PathBuf, Failure>> {
        // The program's `main` needs the checker, under a name that the student's code cannot know.
        let checker = format!("checker_{:x}", fastrand::u64(..));
        let (mut sources, mut rerouted) = (sources.clone(), crate::exercises());
        rerouted.retain(|exercise| reroutes && sources.reroute(exercise, &checker));
        let modules = sources.write(tasks, &folder.join("exercises"))?;
        rerouted.retain(|exercise| modules.contains(&format!("task{}", exercise.task)));
        let plain = exercises.iter().filter(|exercise| {
            tasks.contains(&exercise.task) && rerouted.iter().all(|other| other.name != exercise.name)
        });
        let answers = plain
            .map(|exercise| (exercise, ""))
            .chain(rerouted.iter().map(|exercise| (exercise, AS_WRITTEN)));
        fs::write(folder.join("main.rs"), main(&checker, answers))?;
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
        if !reroutes && errors.lines().any(|line| line.starts_with("error") && line.contains(&checker)) {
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

/// The program's text, given each exercise and the ending of its function's name.
fn main<'a>(checker: &str, answers: impl Iterator<Item = (&'a Exercise, &'a str)>) -> String {
    let answer = |(Exercise { task, name, .. }, ending): (&Exercise, &str)| {
        format!("    answers.{name} = exercises::task{task}::{name}{ending};\n")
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
        answers.map(answer).collect::<String>()
    )
}
