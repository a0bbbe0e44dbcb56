//! A class's marks as a table for a spreadsheet.

use super::{STATUSES, count, notes, reason};
use crate::examiner::Marked;

/// A row for each student: the name, the totals, each function's status and notes.
pub fn csv(students: &[(String, Vec<Marked>)]) -> Vec<u8> {
    // Without a byte-order mark, Excel takes the names to be in the computer's legacy encoding.
    let mut table = ::csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    let functions = students.iter().take(1).flat_map(|(_, marks)| marks).map(|marked| marked.exercise.name);
    let header = ["student", "right", "wrong", "not_started"].into_iter().chain(functions).chain(["notes"]);
    table.write_record(header).expect("it writes to memory");
    for (name, marks) in students {
        let totals = STATUSES.map(|status| count(marks, status).to_string());
        let statuses = marks.iter().map(|marked| reason(&marked.mark).unwrap_or(marked.mark.status()).into());
        let row = [as_text(name)].into_iter().chain(totals).chain(statuses).chain([notes(marks)]);
        table.write_record(row).expect("the rows are equally long");
    }
    table.into_inner().expect("it writes to memory")
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(name: &str) -> String {
    let is_formula = name.starts_with(['\t', '\r']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{name}", if is_formula { "'" } else { "" })
}
