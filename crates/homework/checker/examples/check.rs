//! Marks your answers in `crates/homework/src/exercises`: `cargo run --example check -- task1`

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use homework_checker::{
    Compiler, Examiner, Exercise, Mark, Pictures, class, exercises,
    picture::{self, Verdict},
    report,
};
use homework_framework::pictures::Shader;
use raster::{Error, Open, Picture, Result, io::write_file};
use raster_viewer::{finite, named, remark, say, uninterrupted};

/// Marks each function in crates/homework/src/exercises as right, wrong or not started. The exit status is 0
/// only if all are right. It also marks a class, or a picture from the course's C++ framework.
#[derive(clap::Parser)]
#[command(name = "check")]
struct Args {
    /// Assignments, such as task3, or functions, such as phong_shader [default: all]
    #[arg(value_name = "TASK")]
    names: Vec<String>,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Also write a web page, with your pictures beside the expected ones
    #[arg(long, value_name = "FILE.html", value_parser = ending(&["html", "htm"]))]
    report: Option<PathBuf>,
    /// Leave out the bonus items
    #[arg(long)]
    no_bonus: bool,
    /// How long one case may take before it counts as an endless loop
    #[arg(long, value_name = "SECONDS", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
    /// Mark every DIR/STUDENT/taskN.rs instead
    #[arg(long, value_name = "DIR", requires = "csv", conflicts_with_all = ["json", "report", "picture"], help_heading = "A class")]
    class: Option<PathBuf>,
    /// The table to write. Each student's report goes in a folder beside it
    #[arg(long, value_name = "FILE.csv", requires = "class", value_parser = ending(&["csv"]), help_heading = "A class")]
    csv: Option<PathBuf>,
    /// Judge the picture that your C++ program wrote, for one of task1 to task7
    #[arg(long, value_name = "FILE", conflicts_with = "report", help_heading = "A picture")]
    picture: Option<PathBuf>,
    /// Task 3's shader [default: the one that the picture is most like]
    #[arg(long, value_name = "NAME", requires = "picture", ignore_case = true, value_parser = named(&picture::SHADERS), help_heading = "A picture")]
    shader: Option<Shader>,
    /// The course's models folder, for tasks 3 and 6 [default: one near the picture]
    #[arg(long, value_name = "DIR", requires = "picture", help_heading = "A picture")]
    models: Option<PathBuf>,
    /// The angle that task 1 was given
    #[arg(long, value_name = "DEG", requires = "picture", value_parser = finite, allow_hyphen_values = true, help_heading = "A picture")]
    angle: Option<f32>,
    /// Where to draw yours, the expected one and their difference [default: output/taskN_difference.png]
    #[arg(long, value_name = "FILE", requires = "picture", help_heading = "A picture")]
    output: Option<PathBuf>,
}

/// Insisting on the extension keeps `--report task1`, or the name of an exercise file, from being written.
fn ending(extensions: &'static [&str]) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let fits = extensions.iter().any(|extension| text.to_lowercase().ends_with(&format!(".{extension}")));
        fits.then(|| text.into()).ok_or(format!("give a name that ends in .{}", extensions[0]))
    }
}

fn main() -> ExitCode {
    raster::io::protect_inputs();
    let args: Args = clap::Parser::parse();
    let status = args.picture.as_ref().map_or_else(|| mark(&args), |path| judge(&args, path));
    ExitCode::from(status.unwrap_or_else(|error| {
        remark!("error: {error}");
        2
    }))
}

/// Marks the exercises or a class, and returns the exit status.
fn mark(args: &Args) -> Result<u8> {
    let mut examiner = Examiner {
        compiler: Compiler::new(&rustc_command::rustc_command!()),
        exercises: chosen(args)?,
        patience: Duration::from_secs(args.timeout.into()),
        pictures: if args.report.is_some() { Pictures::OfAll } else { Pictures::None },
    };
    if let (Some(folder), Some(csv)) = (&args.class, &args.csv) {
        examiner.pictures = Pictures::OfWrong;
        let table = class::mark(&examiner, folder, csv, &|line| remark!("{line}"))?;
        uninterrupted(|| write_file(csv, &table))?;
        say!(
            "wrote {}, and each student's report in {}",
            csv.display(),
            class::reports_folder(csv).display()
        );
        return Ok(0);
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/exercises");
    let marks = examiner.mark(&folder, "crates/homework/src/exercises")?;
    say!("{}", if args.json { report::json(&marks) } else { report::text(&marks) });
    if let Some(path) = &args.report {
        uninterrupted(|| write_file(path, report::html("Homework", &marks).as_bytes()))?;
        remark!("wrote {}", path.display());
    }
    Ok(marks.iter().any(|marked| marked.mark != Mark::Right).into())
}

fn chosen(args: &Args) -> Result<Vec<Exercise>> {
    let is_called = |exercise: &Exercise, name: &str| {
        let known = [exercise.name.into(), format!("task{}", exercise.task), exercise.task.to_string()];
        known.iter().any(|known| known.eq_ignore_ascii_case(name))
    };
    let mut exercises = exercises();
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

/// Judges the picture at `path`, and returns the exit status.
fn judge(args: &Args, path: &Path) -> Result<u8> {
    let task = args.names.join(" ").to_lowercase().trim_start_matches("task").parse().ok();
    let Some(task @ 1..=7) = task else {
        return Err(Error::Invalid("say which assignment the picture is for: one of task1 to task7".into()));
    };
    let models = args.models.clone().or_else(|| picture::models_near(path, task));
    let question = picture::Question { task, shader: args.shader, models, angle: args.angle };
    let judgement = picture::judge(&Picture::open(path)?, &question)?;
    let (status, verdict) = match judgement.verdict {
        Verdict::Right => (0, "right"),
        Verdict::Wrong => (1, "wrong"),
        Verdict::Unsure => (2, "cannot tell"),
    };
    if args.json {
        say!("{:#}", serde_json::json!({ "task": task, "status": verdict, "hint": judgement.hint }));
    } else {
        say!("task{task}  {}\n  {verdict}: {}", path.display(), judgement.hint);
    }
    if let Some(comparison) = &judgement.comparison {
        let output = args.output.clone().unwrap_or(format!("output/task{task}_difference.png").into());
        uninterrupted(|| raster::Save::save(comparison, &output))?;
        remark!("wrote {}: yours, the expected picture, and their difference", output.display());
    }
    Ok(status)
}
