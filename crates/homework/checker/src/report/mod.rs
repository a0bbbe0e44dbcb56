//! Marks as text for a terminal, as JSON for a script, and as a web page.

mod html;

use serde_json::json;

pub use self::html::html;
use crate::{Exercise, Failure, Mark, Marked};

const STATUSES: [&str; 3] = ["right", "wrong", "not started"];

impl Mark {
    /// `right`, `wrong` or `not started`.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Right => STATUSES[0],
            Self::Wrong(_) => STATUSES[1],
            Self::NotStarted(_) => STATUSES[2],
        }
    }
}

impl Failure {
    /// The fields that have something to tell the student, with their labels.
    fn rows(&self) -> impl Iterator<Item = (&str, &str)> {
        let Self { input, expected, actual, hint, printed, .. } = self;
        let rows = [
            ("input", input),
            ("expected", expected),
            ("actual", actual),
            ("printed", printed),
            ("hint", hint),
        ];
        rows.into_iter().filter(|(_, text)| !text.is_empty()).map(|(label, text)| (label, text.as_str()))
    }
}

fn by_task(marks: &[Marked]) -> impl Iterator<Item = (u8, &[Marked])> {
    marks.chunk_by(|a, b| a.exercise.task == b.exercise.task).map(|marks| (marks[0].exercise.task, marks))
}

fn file(task: u8) -> String {
    format!("crates/homework/src/exercises/task{task}.rs")
}

fn count(marks: &[Marked], status: &str) -> usize {
    marks.iter().filter(|marked| marked.mark.status() == status).count()
}

fn summary(marks: &[Marked]) -> String {
    STATUSES.map(|status| format!("{} {status}", count(marks, status))).join(", ")
}

/// A line for each function, the details of each wrong one, and the totals.
pub fn text(marks: &[Marked]) -> String {
    let mut lines = Vec::new();
    for (task, marks) in by_task(marks) {
        lines.push(format!("task{task}  {}", file(task)));
        for Marked { exercise, mark, .. } in marks {
            let line = format!(
                "  {:<12} {}{}",
                mark.status(),
                exercise.name,
                if exercise.bonus { " (bonus)" } else { "" }
            );
            match mark {
                // The blank is not this function's own, but one that it calls.
                Mark::NotStarted(pointer) if !pointer.starts_with(&format!("`{}`", exercise.name)) => {
                    lines.push(format!("{line}: {pointer}"));
                }
                Mark::Wrong(failure) => {
                    let row =
                        |(label, text): (&str, &str)| format!("      {label:<8} {}", indented(text, 15));
                    lines.extend([line].into_iter().chain(failure.rows().map(row)));
                }
                _ => lines.push(line),
            }
        }
    }
    lines.push(summary(marks));
    lines.join("\n")
}

/// One object: the totals, and a list of `exercises`. `docs/homework.md` describes the fields.
pub fn json(marks: &[Marked]) -> String {
    let entry = |Marked { exercise: Exercise { task, name, bonus, .. }, mark, .. }: &Marked| {
        let mut entry = json!({ "task": task, "name": name, "bonus": bonus, "file": file(*task), "status": mark.status() });
        match mark {
            Mark::Right => {}
            Mark::Wrong(failure) => entry["failure"] = json!(failure),
            Mark::NotStarted(pointer) => entry["pointer"] = json!(pointer),
        }
        entry
    };
    let [right, wrong, not_started] = STATUSES.map(|status| count(marks, status));
    let exercises = Vec::from_iter(marks.iter().map(entry));
    format!(
        "{:#}",
        json!({ "right": right, "wrong": wrong, "not_started": not_started, "exercises": exercises })
    )
}

/// Indents all lines but the first. A student's control characters must not steer the terminal.
fn indented(text: &str, width: usize) -> String {
    let lines: Vec<_> = text.lines().map(|line| line.replace(char::is_control, " ")).collect();
    lines.join(&format!("\n{:width$}", ""))
}
