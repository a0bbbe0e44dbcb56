//! Marking each function in a process of its own, since nothing less survives an endless loop or a stack overflow.

use std::{
    io::{self, BufRead, BufReader, PipeReader, Read, Write},
    path::Path,
    process::{Command, ExitStatus, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant},
};

use homework_framework::{Answers, panics};
use raster::{Error, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    compiler::{Compiler, Sources},
    marking::{Exercise, Failure, Mark, Progress},
    previews::{self, Comparison},
    protocol,
    tasks::exercises,
};

/// How much of a student's printing is kept for a case, in characters.
const PRINTED: usize = 400;
/// A whole job may take this many times as long as one case.
const CASES_IN_A_JOB: u32 = 40;

/// Compiles a folder of answers, and starts and watches the processes that mark it.
pub struct Examiner {
    /// What compiles it.
    pub compiler: Compiler,
    /// What to mark.
    pub exercises: Vec<Exercise>,
    /// How long one case may take before it counts as an endless loop.
    pub patience: Duration,
    /// Which answers get a [`Comparison`].
    pub pictures: Pictures,
}

/// For which answers pictures are drawn.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Pictures {
    None,
    OfWrong,
    OfAll,
}

/// An exercise and its result.
pub struct Marked<'a> {
    /// The exercise.
    pub exercise: &'a Exercise,
    /// The file that holds the answer.
    pub file: String,
    /// The verdict.
    pub mark: Mark,
    /// Its pictures, if they were asked for and could be drawn.
    pub comparison: Option<Comparison>,
}

/// What a process tells the examiner.
#[derive(Serialize, Deserialize)]
enum Message {
    Progress(Progress),
    Marked(Mark),
    Drawn(Option<Comparison>),
}

/// The `main` of a compiled submission: reads a job from an [`Examiner`], and does it on `answers`.
#[doc(hidden)]
pub fn serve(answers: &Answers) {
    let job = io::stdin().lines().next().and_then(io::Result::ok).unwrap_or_default();
    let [tag, verb, name] = job.split(' ').collect::<Vec<_>>()[..] else { return };
    protocol::TAG.get_or_init(|| tag.into());
    // The examiner holds the other end, so an endless loop cannot outlive it.
    std::thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(1);
    });
    panics::point_at_panics();
    let send = |message| protocol::send(&serde_json::to_string(&message).unwrap_or_default());
    send(match exercises().into_iter().find(|exercise| verb == "mark" && exercise.name == name) {
        Some(exercise) => {
            Message::Marked(exercise.mark_aloud(answers, 0, &|progress| send(Message::Progress(progress))))
        }
        None => Message::Drawn(previews::compare(name, answers, &crate::asset(""))),
    });
}

/// What was heard from one process.
#[derive(Default)]
struct Transcript {
    /// The case that it started last, or the one that it failed, with what the student printed in it.
    case: Failure,
    has_failed: bool,
    /// What the runtime said as it gave up.
    last_words: Option<(&'static str, &'static str)>,
    mark: Option<Mark>,
    comparison: Option<Comparison>,
}

impl Examiner {
    /// Marks the files `taskN.rs` in `folder`, which messages call `shown`.
    ///
    /// # Errors
    /// If the compiler or a process cannot be started.
    pub fn mark(&self, folder: &Path, shown: &str) -> Result<Vec<Marked<'_>>> {
        self.try_mark(folder, shown)
            .map_err(|error| Error::Invalid(format!("cannot build and run {shown}: {error}")))
    }

    fn try_mark(&self, folder: &Path, shown: &str) -> io::Result<Vec<Marked<'_>>> {
        let (sources, scratch) = (Sources::read(folder, shown), tempfile::tempdir()?);
        let mut tasks: Vec<u8> = self.exercises.iter().map(|exercise| exercise.task).collect();
        tasks.dedup();
        tasks.retain(|&task| sources.as_ref().is_ok_and(|sources| sources.has(task)));
        let builds = match &sources {
            Ok(sources) if !tasks.is_empty() => {
                self.compiler.build(sources, &tasks, &self.exercises, scratch.path())?
            }
            _ => Vec::new(),
        };
        let marks = self.exercises.par_iter().map(|exercise| {
            let (mark, comparison) =
                match (builds.iter().find(|(tasks, _)| tasks.contains(&exercise.task)), &sources) {
                    (Some((_, Ok(program))), _) => self.mark_one(program, exercise.name)?,
                    (Some((_, Err(failure))), _) => (Mark::Wrong(failure.clone()), None),
                    (None, Ok(_)) => {
                        (Mark::NotStarted(format!("there is no task{}.rs", exercise.task)), None)
                    }
                    (None, Err(error)) => {
                        (Mark::NotStarted(format!("the folder cannot be read: {error}")), None)
                    }
                };
            Ok(Marked { exercise, file: format!("{shown}/task{}.rs", exercise.task), mark, comparison })
        });
        marks.collect()
    }

    fn mark_one(&self, program: &Path, name: &str) -> io::Result<(Mark, Option<Comparison>)> {
        let (heard, status) = run(program, &format!("mark {name}"), self.patience)?;
        let is_drawn = match heard.mark {
            Some(Mark::Right) => self.pictures == Pictures::OfAll,
            Some(Mark::Wrong(_)) => self.pictures != Pictures::None,
            _ => false,
        };
        let mark = match heard.mark {
            Some(Mark::Wrong(failure)) => Mark::Wrong(Failure { printed: heard.case.printed, ..failure }),
            Some(mark) => mark,
            None => {
                let (mistake, actual, hint) = match (heard.last_words, status) {
                    (Some((mistake, hint)), _) => (mistake, "the program aborted".into(), hint),
                    (None, Some(status)) => {
                        ("crash", format!("the program ended with {status}"), "The answer ended the program.")
                    }
                    (None, None) => (
                        "endless-loop",
                        format!("no result within {} s", self.patience.as_secs_f32()),
                        "A loop, a recursion or a wait does not end in time. Does every path through it come nearer to the end?",
                    ),
                };
                Mark::Wrong(match heard.case {
                    case if heard.has_failed => {
                        Failure { hint: format!("In another case, there is a further fault. {hint}"), ..case }
                    }
                    case => Failure {
                        actual,
                        mistake: mistake.into(),
                        hint: format!("{hint} {}", case.hint).trim_end().into(),
                        ..case
                    },
                })
            }
        };
        let drawn = is_drawn.then(|| run(program, &format!("draw {name}"), self.patience * 5)).transpose()?;
        Ok((mark, drawn.and_then(|(heard, _)| heard.comparison)))
    }
}

/// Runs one job. There is no exit status if the process had to be stopped.
fn run(program: &Path, job: &str, patience: Duration) -> io::Result<(Transcript, Option<ExitStatus>)> {
    let ((output, writer), tag) = (io::pipe()?, format!("\u{1}{:x}", fastrand::u64(..)));
    let mut child = Command::new(program)
        .current_dir(program.parent().unwrap_or(program))
        .env_remove("RAYON_NUM_THREADS")
        .stdin(Stdio::piped())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let mut input = child.stdin.take();
    // If the process has died already, its status says so.
    input.iter_mut().for_each(|input| _ = writeln!(input, "{tag} {job}"));
    let (sender, lines) = mpsc::sync_channel(256);
    std::thread::spawn(move || read_lines(output, &sender));

    let (mut heard, end) = (Transcript::default(), Instant::now() + patience * CASES_IN_A_JOB);
    let mut deadline = Instant::now() + patience;
    let stalled = loop {
        let Some(time) = deadline.min(end).checked_duration_since(Instant::now()) else { break true };
        match lines.recv_timeout(time) {
            Err(why) => break why == RecvTimeoutError::Timeout,
            Ok(line) => match line.strip_prefix(&tag) {
                None => heard.printed(&line),
                Some(text) => {
                    deadline = Instant::now() + patience;
                    if serde_json::from_str(text).is_ok_and(|message| heard.is_last(message)) {
                        break false;
                    }
                }
            },
        }
    };
    // A process that has closed its output is about to end, and killing it would hide its status.
    if !stalled && heard.mark.is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill()?;
    let status = child.wait()?;
    heard.case.printed.truncate(heard.case.printed.trim_end().len());
    Ok((heard, (!stalled).then_some(status)))
}

fn read_lines(output: PipeReader, lines: &mpsc::SyncSender<String>) {
    let (mut output, mut bytes) = (BufReader::new(output), Vec::new());
    // A student's line may never end, and must not fill the memory.
    while output.by_ref().take(1 << 20).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0)
        && (bytes == b"\n" || lines.send(String::from_utf8_lossy(&bytes).into()).is_ok())
    {
        bytes.clear();
    }
}

impl Transcript {
    /// Takes note of a message, and returns whether the job is done.
    fn is_last(&mut self, message: Message) -> bool {
        let is_last = !matches!(message, Message::Progress(_));
        match message {
            Message::Progress(_) if self.has_failed => {}
            Message::Progress(Progress::Trying(case)) => self.case = case,
            Message::Progress(Progress::Failed(failure)) => {
                (self.case, self.has_failed) =
                    (Failure { printed: self.case.printed.clone(), ..failure }, true);
            }
            Message::Marked(mark) => self.mark = Some(mark),
            Message::Drawn(comparison) => self.comparison = comparison,
        }
        is_last
    }

    fn printed(&mut self, line: &str) {
        if line.contains("has overflowed its stack") {
            self.last_words = Some((
                "stack-overflow",
                "The stack overflowed. A recursion has no end, or never reaches it.",
            ));
        } else if line.contains("memory allocation of") {
            self.last_words =
                Some(("out-of-memory", "Memory ran out. A list grows without end, or is given a huge size."));
        } else if self.last_words.is_none() && !self.has_failed {
            let room = PRINTED.saturating_sub(self.case.printed.chars().count());
            self.case.printed.extend(line.chars().take(room));
        }
    }
}
