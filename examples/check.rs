//! Marks your answers in `crates/homework/src/exercises`: `cargo run --example check -- task1`

use std::{
    alloc::System,
    path::PathBuf,
    process::{Command, ExitCode},
    time::Duration,
};

use course::viewer::{remark, say};
use homework::{Examiner, Mark, report};
use raster::{Error, Result};

/// An endless loop that adds to a list would otherwise fill the computer's memory before its time is up.
#[global_allocator]
static MEMORY: cap::Cap<System> = cap::Cap::new(System, 1 << 29);

/// Marks each function in crates/homework/src/exercises as right, wrong or not started. The exit status is 0
/// only if all are right.
#[derive(clap::Parser)]
struct Args {
    /// Assignments, such as task3, or functions, such as phong_shader [default: all]
    #[arg(value_name = "TASK")]
    names: Vec<String>,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Also write a web page, with your pictures beside the expected ones
    #[arg(long, value_name = "FILE.html", value_parser = page)]
    report: Option<PathBuf>,
    /// Leave out the bonus items
    #[arg(long)]
    no_bonus: bool,
    /// How long one case may take before it counts as an endless loop
    #[arg(long, value_name = "SECONDS", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
}

/// Insisting on the extension keeps `--report task1`, or the name of an exercise file, from being written.
fn page(text: &str) -> Result<PathBuf, &'static str> {
    let is_page = [".html", ".htm"].iter().any(|extension| text.to_lowercase().ends_with(extension));
    is_page.then(|| text.into()).ok_or("give a name that ends in .html")
}

fn main() -> ExitCode {
    homework::serve_if_asked(&homework::mine(), &course::asset(""));
    match check(&clap::Parser::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            remark!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether all is right.
fn check(args: &Args) -> Result<bool> {
    let this = std::env::current_exe()
        .map_err(|error| Error::Invalid(format!("cannot find this program: {error}")))?;
    let examiner = Examiner {
        program: &|| Command::new(&this),
        patience: Duration::from_secs(args.timeout.into()),
        with_pictures: args.report.is_some(),
    };
    let marks = examiner.mark(chosen(args)?)?;
    say!("{}", if args.json { report::json(&marks) } else { report::text(&marks) });
    if let Some(path) = &args.report {
        course::viewer::uninterrupted(|| raster::io::write_file(path, report::html(&marks).as_bytes()))?;
        remark!("wrote {}", path.display());
    }
    Ok(marks.iter().all(|marked| marked.mark == Mark::Right))
}

fn chosen(args: &Args) -> Result<Vec<homework::Exercise>> {
    let is_called = |exercise: &homework::Exercise, name: &str| {
        let known = [exercise.name.into(), format!("task{}", exercise.task), exercise.task.to_string()];
        known.iter().any(|known| known.eq_ignore_ascii_case(name))
    };
    let mut exercises = homework::exercises();
    exercises.retain(|exercise| !(exercise.bonus && args.no_bonus));
    if let Some(name) =
        args.names.iter().find(|name| !exercises.iter().any(|exercise| is_called(exercise, name)))
    {
        return Err(Error::Invalid(format!(
            "there is nothing called `{name}` to mark; give task0 to task8, or a function's name"
        )));
    }
    exercises
        .retain(|exercise| args.names.is_empty() || args.names.iter().any(|name| is_called(exercise, name)));
    Ok(exercises)
}
