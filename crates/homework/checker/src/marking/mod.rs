//! Marking: each assignment's test cases and known mistakes. The right answers are the textbook's.
//!
//! An answer is run on cases that go from the simplest to the hardest, so the first that fails is the smallest.
//! A known mistake is a wrong answer that is run on the same cases. If it goes wrong in the same way, its
//! hint is shown.

/// A case that calls `function` with these variables, and shows them by name.
macro_rules! call {
    ($function:ident($($argument:ident),*)) => {
        Case::new(inputs!($($argument),*), move |answers| (answers.$function)($($argument),*).into())
    };
}

/// `name = value, …`
macro_rules! inputs {
    ($($argument:ident),*) => {
        [$(format!("{} = {}", stringify!($argument), show($argument))),*].join(", ")
    };
}

/// Adds the exercise for `function` to a `list`, and returns its [`Variants`].
macro_rules! exercise {
    ($list:ident, $function:ident, $cases:expr) => {
        Variants {
            exercise: Exercise::push($list, stringify!($function), $cases),
            slot: |a| &mut a.$function,
        }
    };
}

mod outcome;
mod task0;
pub(crate) mod task1;
pub(crate) mod task2;
mod task3;
mod task4;
mod task5;
mod task6;
mod task7;
mod task8;

use serde::{Deserialize, Serialize};

use self::outcome::{Outcome, show};
use crate::{Answers, key::*, panics};

/// Every exercise, in the order of the course.
pub fn exercises() -> Vec<Exercise> {
    let tasks = [
        task0::exercises,
        task1::exercises,
        task2::exercises,
        task3::exercises,
        task4::exercises,
        task5::exercises,
        task6::exercises,
        task7::exercises,
        task8::exercises,
    ];
    let mut all = Vec::new();
    for (task, add_exercises) in (0..).zip(tasks) {
        let mut list = Vec::new();
        add_exercises(&mut list);
        all.extend(list.into_iter().map(|exercise| Exercise { task, ..exercise }));
    }
    all
}

/// One function for the student to write.
pub struct Exercise {
    /// The number of its assignment.
    pub task: u8,
    /// The function's name.
    pub name: &'static str,
    /// Whether the hand-out gives it as extra.
    pub bonus: bool,
    /// The wrong answers that are recognised.
    pub mistakes: Vec<Mistake>,
    /// The key, and answers that differ from it but are right too.
    right: Vec<Answers>,
    cases: fn() -> Vec<Case>,
}

/// A known way to be wrong.
pub struct Mistake {
    /// A short name, for scripts.
    pub id: &'static str,
    /// What to tell the student.
    pub hint: &'static str,
    /// The key, with this mistake in it.
    pub answers: Answers,
}

/// The verdict on one function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    /// It came to a `todo!`, which this text points at.
    NotStarted(String),
    /// It failed a case.
    Wrong(Failure),
    /// It passed them all.
    Right,
}

/// The smallest case that an answer failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The arguments.
    pub input: String,
    /// What a right answer gives.
    pub expected: String,
    /// What this one gave.
    pub actual: String,
    /// The [`Mistake::id`], or `panic`, `endless-loop`, `stack-overflow`, `out-of-memory` or `crash`.
    /// It is empty if the mistake is not known.
    pub mistake: String,
    /// The likely cause, or else what is special about the case. It may be empty.
    pub hint: String,
    /// The start of what the answer printed during this case.
    pub printed: String,
}

/// One input, and how to run any answer on it.
struct Case {
    input: String,
    run: Box<dyn Fn(&Answers) -> Outcome>,
    note: &'static str,
}

impl Case {
    fn new(input: String, run: impl Fn(&Answers) -> Outcome + 'static) -> Self {
        Self { input, run: Box::new(run), note: "" }
    }

    /// Says what is special about the case, for an answer whose mistake is not recognised.
    fn note(self, note: &'static str) -> Self {
        Self { note, ..self }
    }
}

/// Adds other answers to an exercise, right and wrong. `F` is the type of its function.
struct Variants<'a, F> {
    exercise: &'a mut Exercise,
    slot: fn(&mut Answers) -> &mut F,
}

impl<F> Variants<'_, F> {
    fn bonus(self) -> Self {
        self.exercise.bonus = true;
        self
    }

    fn also_right(self, function: F) -> Self {
        self.exercise.right.push(self.key_with(function));
        self
    }

    fn mistake(self, id: &'static str, function: F) -> Self {
        self.exercise.mistakes.push(Mistake { id, hint: "", answers: self.key_with(function) });
        self
    }

    /// What to tell a student who makes any of the mistakes since the last hint.
    fn hint(self, hint: &'static str) -> Self {
        self.exercise
            .mistakes
            .iter_mut()
            .filter(|mistake| mistake.hint.is_empty())
            .for_each(|m| m.hint = hint);
        self
    }

    fn key_with(&self, function: F) -> Answers {
        let mut answers = Answers::key();
        *(self.slot)(&mut answers) = function;
        answers
    }
}

impl Exercise {
    fn push<'a>(list: &'a mut Vec<Self>, name: &'static str, cases: fn() -> Vec<Case>) -> &'a mut Self {
        list.push(Self {
            task: 0,
            name,
            bonus: false,
            mistakes: Vec::new(),
            right: vec![Answers::key()],
            cases,
        });
        list.last_mut().expect("it was just pushed")
    }

    /// Marks this exercise's function in `answers`. It survives a panic, but for an endless loop or a
    /// stack overflow use [`Examiner`](crate::Examiner).
    pub fn mark(&self, answers: &Answers) -> Mark {
        self.mark_aloud(answers, &mut |_| {})
    }

    /// Before each call, tells `announce` what the failure is if that call never returns.
    pub(crate) fn mark_aloud(&self, answers: &Answers, announce: &mut dyn FnMut(&Failure)) -> Mark {
        let cases = (self.cases)();
        let mut attempt = |case: &Case| {
            let right = self.right_outcomes(case);
            let (input, expected) = (case.input.clone(), right[0].text.clone());
            let failure = Failure { input, expected, hint: case.note.into(), ..Failure::default() };
            announce(&failure);
            (panics::catch(|| (case.run)(answers)), right, failure)
        };
        for (number, case) in cases.iter().enumerate() {
            let (result, right, mut failure) = attempt(case);
            match result {
                Ok(outcome) if outcome.is_among(&right) => continue,
                Ok(outcome) => {
                    let mut run = |case: &Case| attempt(case).0.ok();
                    if let Some(mistake) = self.diagnose(&cases, number, &outcome, &mut run) {
                        (failure.mistake, failure.hint) = (mistake.id.into(), mistake.hint.into());
                    }
                    failure.actual = outcome.text;
                }
                Err(panic) if panic.blank().is_some() => return Mark::NotStarted(panic.to_string()),
                Err(panic) => (failure.actual, failure.mistake) = (panic.to_string(), "panic".into()),
            }
            return Mark::Wrong(failure);
        }
        Mark::Right
    }

    fn right_outcomes(&self, case: &Case) -> Vec<Outcome> {
        self.right.iter().map(|answers| (case.run)(answers)).collect()
    }

    /// The mistake that first fails where the answer did, at case number `failed`, and with the same `outcome`.
    /// One case can agree by chance, so the answer, which `run` runs, must also share most of its later failures.
    fn diagnose(
        &self,
        cases: &[Case],
        failed: usize,
        outcome: &Outcome,
        run: &mut dyn FnMut(&Case) -> Option<Outcome>,
    ) -> Option<&Mistake> {
        let passes = |mistake: &Mistake, case: &Case| {
            (case.run)(&mistake.answers).is_among(&self.right_outcomes(case))
        };
        let fails_alike = |mistake: &&Mistake| {
            outcome.is_like(&(cases[failed].run)(&mistake.answers))
                && cases[..failed].iter().all(|case| passes(mistake, case))
        };
        let suspects: Vec<&Mistake> = self.mistakes.iter().filter(fails_alike).collect();
        if suspects.is_empty() {
            return None;
        }
        let later: Vec<_> = cases[failed + 1..].iter().filter_map(|case| Some((case, run(case)?))).collect();
        let disagreements = |mistake: &Mistake| {
            let (mut failures, mut shared, mut different) = (1, 1, 0);
            for (case, actual) in &later {
                let outcome = (case.run)(&mistake.answers);
                let (fails, is_alike) =
                    (!outcome.is_among(&self.right_outcomes(case)), actual.is_like(&outcome));
                failures += u32::from(fails);
                shared += u32::from(fails && is_alike);
                different += u32::from(!is_alike);
            }
            (2 * shared > failures).then_some(different)
        };
        let likely = suspects.into_iter().filter_map(|mistake| Some((disagreements(mistake)?, mistake)));
        likely.min_by_key(|&(different, _)| different).map(|(_, mistake)| mistake)
    }
}

/// The same numbers each time, from −1 to 1 in steps of 0.01, so that a failing case can be typed back in.
fn dice() -> impl FnMut() -> f32 {
    let mut random = fastrand::Rng::with_seed(101);
    move || f32::from(random.i8(-100..=100)) / 100.0
}
