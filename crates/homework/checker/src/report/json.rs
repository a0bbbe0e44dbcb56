//! Marks as JSON, for teachers' scripts and for the examiner's own processes.

use jzon::{JsonValue, object};

use super::{count, file};
use crate::{Failure, Mark, Marked};

/// One object: the totals, and a list of `exercises`. `docs/homework.md` describes the fields.
pub fn json(marks: &[Marked]) -> String {
    let entry = |Marked { exercise, mark: verdict, .. }: &Marked| {
        let mut entry = object! { task: exercise.task, name: exercise.name, bonus: exercise.bonus, file: file(exercise.task) };
        mark(verdict).entries().for_each(|(key, value)| entry[key] = value.clone());
        entry
    };
    let all = object! {
        right: count(marks, "right"),
        wrong: count(marks, "wrong"),
        not_started: count(marks, "not started"),
        exercises: JsonValue::Array(marks.iter().map(entry).collect()),
    };
    all.pretty(2)
}

pub(crate) fn mark(mark: &Mark) -> JsonValue {
    match mark {
        Mark::Right => object! { status: mark.status() },
        Mark::Wrong(details) => object! { status: mark.status(), failure: failure(details) },
        Mark::NotStarted(pointer) => object! { status: mark.status(), pointer: pointer.as_str() },
    }
}

pub(crate) fn read_mark(json: &JsonValue) -> Option<Mark> {
    Some(match json["status"].as_str()? {
        "right" => Mark::Right,
        "wrong" => Mark::Wrong(read_failure(&json["failure"])),
        _ => Mark::NotStarted(json["pointer"].to_string()),
    })
}

pub(crate) fn failure(failure: &Failure) -> JsonValue {
    let Failure { input, expected, actual, mistake, hint, printed } = failure.clone();
    object! { input: input, expected: expected, actual: actual, mistake: mistake, hint: hint, printed: printed }
}

pub(crate) fn read_failure(json: &JsonValue) -> Failure {
    let [input, expected, actual, mistake, hint, printed] =
        ["input", "expected", "actual", "mistake", "hint", "printed"].map(|key| json[key].to_string());
    Failure { input, expected, actual, mistake, hint, printed }
}
