//! Marking a folder with one submission in each of its folders.

use std::path::{Path, PathBuf};

use raster::{Error, Result, io::write_file};
use rayon::prelude::*;

use crate::{examiner::Examiner, report};

/// Where the reports for the table `csv` go.
pub fn reports_folder(csv: &Path) -> PathBuf {
    csv.with_file_name(format!("{}_reports", csv.file_stem().unwrap_or_default().display()))
}

/// Marks `folder/STUDENT/taskN.rs`, writes each student's reports, and returns the table for `csv`. `progress` is
/// given a line as each student is finished.
///
/// # Errors
/// If there are no students, a report cannot be written or the compiler cannot be started. No submission causes one.
pub fn mark(
    examiner: &Examiner,
    folder: &Path,
    csv: &Path,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Vec<u8>> {
    let reports = reports_folder(csv);
    let students = students(folder, &reports)?;
    let done = std::sync::atomic::AtomicUsize::new(1);
    let mark_one = |path: &PathBuf| {
        let file_name = path.file_name().unwrap_or_default();
        let name = file_name.to_string_lossy().into_owned();
        // The compiler takes the last `=` in a path to be a separator.
        let mut marks = examiner.mark(path, &name.replace(|c: char| c == '=' || c.is_control(), "_"))?;
        for (extension, text) in
            [(".html", report::html(&name, &marks)), (".txt", report::text(&marks) + "\n")]
        {
            write_file(
                &reports.join(std::ffi::OsString::from_iter([file_name, extension.as_ref()])),
                text.as_bytes(),
            )?;
        }
        marks.iter_mut().for_each(|marked| marked.comparison = None);
        let number = done.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        let line = format!(
            "[{number}/{}] {name}: {}. {}",
            students.len(),
            report::summary(&marks),
            report::notes(&marks)
        );
        progress(line.trim_end().replace(char::is_control, " ").as_str());
        Ok((name, marks))
    };
    Ok(report::csv(&students.par_iter().with_max_len(1).map(mark_one).collect::<Result<Vec<_>>>()?))
}

fn students(folder: &Path, reports: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).map_err(|error| Error::file(folder, error.to_string()))?;
    let is_student = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_reports =
            reports.canonicalize().is_ok_and(|reports| path.canonicalize().is_ok_and(|path| path == reports));
        path.is_dir() && !name.starts_with('.') && name != "__MACOSX" && !is_reports
    };
    let mut students: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_student).collect();
    students.sort();
    if students.is_empty() {
        return Err(Error::file(
            folder,
            "it has no folders; put each student's taskN.rs files in a folder of their name",
        ));
    }
    Ok(students)
}
