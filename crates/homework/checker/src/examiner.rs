//! Marking each function in a process of its own, since nothing less survives an endless loop or a stack overflow.
//!
//! The process is the same program again, told its job by an environment variable. It answers in lines of JSON
//! that start with a tag. Whatever else it prints is the student's.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, PipeReader, Read},
    path::Path,
    process::{Command, ExitStatus, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use raster::{Error, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Answers, Exercise, Failure, Mark, exercises, panics, pictures};

const JOB: &str = "HOMEWORK_JOB";
const TAG: &str = "\u{1}homework ";
/// How much of a student's printing is kept for each case, in characters.
const PRINTED: usize = 400;

/// Starts and watches the processes.
pub struct Examiner<'a> {
    /// A program that calls [`serve_if_asked`] with the answers to mark.
    pub program: &'a (dyn Fn() -> Command + Sync),
    /// How long one case may take before it counts as an endless loop.
    pub patience: Duration,
    /// Whether to draw a [`Comparison`] for each answer that runs.
    pub with_pictures: bool,
}

/// An exercise and its result.
pub struct Marked {
    /// The exercise.
    pub exercise: Exercise,
    /// The verdict.
    pub mark: Mark,
    /// Its pictures, if they were asked for and could be drawn.
    pub comparison: Option<Comparison>,
}

/// One scene drawn with the student's function and with the right one. Each picture is a PNG in base 64.
#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub(crate) yours: String,
    pub(crate) expected: String,
    pub(crate) difference: String,
}

/// What a process tells the examiner.
#[derive(Serialize, Deserialize)]
enum Message {
    /// It starts a case. This is the failure if it says no more.
    Trying(Failure),
    Marked(Mark),
    Drawn(Option<Comparison>),
}

/// If this process was started by an [`Examiner`], does its job on `answers` and exits. Call it first.
/// `assets` is the folder that holds the cow.
pub fn serve_if_asked(answers: &Answers, assets: &Path) {
    let Ok(job) = std::env::var(JOB) else { return };
    // The examiner holds the other end, so an endless loop cannot outlive it.
    std::thread::spawn(|| {
        _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(1);
    });
    panics::point_at_panics();
    let send = |message| println!("\n{TAG}{}", serde_json::json!(message));
    for exercise in exercises() {
        if job == format!("mark {}", exercise.name) {
            send(Message::Marked(
                exercise.mark_aloud(answers, &mut |case| send(Message::Trying(case.clone()))),
            ));
        } else if job == format!("draw {}", exercise.name) {
            send(Message::Drawn(pictures::compare(exercise.name, answers, assets)));
        }
    }
    std::process::exit(0);
}

/// What was heard from one process.
#[derive(Default)]
struct Transcript {
    /// The case that it started last.
    trying: Failure,
    /// By the input of each case.
    printed: HashMap<String, String>,
    /// What the runtime said as it gave up.
    last_words: Option<(&'static str, &'static str)>,
    mark: Option<Mark>,
    comparison: Option<Comparison>,
}

impl Examiner<'_> {
    /// Marks `exercises`, several at a time.
    ///
    /// # Errors
    /// If a process cannot be started.
    pub fn mark(&self, exercises: Vec<Exercise>) -> Result<Vec<Marked>> {
        let marked: Vec<_> = exercises.into_par_iter().map(|exercise| self.mark_one(exercise)).collect();
        let failed =
            |error| Error::Invalid(format!("cannot run the answers in a process of their own: {error}"));
        marked.into_iter().collect::<std::io::Result<_>>().map_err(failed)
    }

    fn mark_one(&self, exercise: Exercise) -> std::io::Result<Marked> {
        let (mut heard, status) = self.run(&format!("mark {}", exercise.name), self.patience)?;
        let runs = matches!(heard.mark, Some(Mark::Right | Mark::Wrong(_)));
        let mut mark = heard.mark.unwrap_or_else(|| {
            let (mistake, actual, hint) = match (heard.last_words, status) {
                (Some((mistake, hint)), _) => (mistake, "the program aborted".into(), hint),
                (None, Some(status)) => ("crash", format!("the program ended with {status}"), ""),
                (None, None) => (
                    "endless-loop",
                    format!("no result within {} s", self.patience.as_secs_f32()),
                    "A loop or a recursion never ends. Does every path through it come nearer to the end?",
                ),
            };
            Mark::Wrong(Failure { actual, mistake: mistake.into(), hint: hint.into(), ..heard.trying })
        });
        if let Mark::Wrong(failure) = &mut mark {
            failure.printed = heard.printed.remove(&failure.input).unwrap_or_default().trim_end().into();
        }
        let mut comparison = None;
        if self.with_pictures && runs {
            comparison = self.run(&format!("draw {}", exercise.name), self.patience * 5)?.0.comparison;
        }
        Ok(Marked { exercise, mark, comparison })
    }

    /// Runs one job. There is no exit status if the process had to be stopped.
    fn run(&self, job: &str, patience: Duration) -> std::io::Result<(Transcript, Option<ExitStatus>)> {
        let (output, writer) = std::io::pipe()?;
        let mut child = (self.program)()
            .env(JOB, job)
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        let (progress, heard) = mpsc::channel();
        let listener = std::thread::spawn(move || listen(output, &progress));
        let stalled = loop {
            if let Err(why) = heard.recv_timeout(patience) {
                break why == RecvTimeoutError::Timeout;
            }
        };
        if stalled {
            child.kill()?;
        }
        let status = child.wait()?;
        Ok((listener.join().unwrap_or_default(), (!stalled).then_some(status)))
    }
}

/// Reads a process's output to its end, and reports `progress` at each tagged line.
fn listen(output: PipeReader, progress: &mpsc::Sender<()>) -> Transcript {
    let (mut output, mut heard, mut bytes) = (BufReader::new(output), Transcript::default(), Vec::new());
    // A student's line may never end, and must not fill the memory.
    while output.by_ref().take(1 << 22).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        let line = String::from_utf8_lossy(&bytes);
        if let Some(message) = line.strip_prefix(TAG).and_then(|text| serde_json::from_str(text).ok()) {
            _ = progress.send(());
            match message {
                Message::Trying(case) => heard.trying = case,
                Message::Marked(mark) => heard.mark = Some(mark),
                Message::Drawn(comparison) => heard.comparison = comparison,
            }
        } else if line.contains("has overflowed its stack") {
            heard.last_words = Some((
                "stack-overflow",
                "The stack overflowed. A recursion has no end, or never reaches it.",
            ));
        } else if line.contains("memory allocation of") {
            heard.last_words =
                Some(("out-of-memory", "Memory ran out. A loop that adds to a list never ends."));
        } else if heard.last_words.is_none() && line != "\n" {
            let printed = heard.printed.entry(heard.trying.input.clone()).or_default();
            printed.extend(line.chars().take(PRINTED.saturating_sub(printed.chars().count())));
        }
        bytes.clear();
    }
    heard
}
