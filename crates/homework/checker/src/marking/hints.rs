//! From many trials to one hint.
//!
//! A mistake is named only if it reproduces the student's results, the right ones and the wrong ones alike.
//! Otherwise the hint is the [`evidence`]: which parts of the result are wrong, how, and when.

use homework_framework::{Answers, panics};

use super::{
    evidence,
    exercise::Exercise,
    outcome::Outcome,
    slips::{self, Change, Slip, THEIRS, Variant},
    trial::Trial,
};
use crate::protocol::heartbeat;

/// The mistake's short name, which may be empty, and the hint. `shown` is the failure that the student sees.
pub fn explain(
    exercise: &Exercise,
    answers: &Answers,
    shown: &Trial,
    trials: &[Trial],
) -> (&'static str, String) {
    let sentences = |all: &[Option<String>]| all.iter().flatten().cloned().collect::<Vec<_>>().join(" ");
    let actual = match &shown.actual {
        Ok(actual) => actual,
        Err(panic) => {
            let when = evidence::conditions(trials, "panics", |trial| trial.actual.is_err());
            return ("panic", sentences(&[Some(evidence::panic(&panic.message).into()), when]));
        }
    };
    THEIRS.set(*answers);
    let search = Search::new(exercise, trials);
    let plain = || (0..exercise.styles).map(|style| Variant { style, slips: Vec::new() });
    let known = exercise.mistakes.iter().find(|mistake| {
        plain().any(|variant| {
            search.disagreements(&mistake.answers, &variant).is_some_and(|count| count <= search.allowed / 2)
        })
    });
    if let Some(mistake) = known {
        return (mistake.id, mistake.hint.into());
    }
    let suspects = search.suspects();
    let (inherited, suspects): (Vec<_>, Vec<_>) =
        suspects.into_iter().partition(|slips| matches!(slips[..], [Slip::Named("inherited", _)]));
    let inherited = inherited.first().map(|slips| slips[0].to_string());
    let (named, changes): (Vec<_>, Vec<_>) =
        suspects.iter().partition::<Vec<&Vec<Slip>>, _>(|slips| matches!(slips[0], Slip::Named(..)));

    let mut changes: Vec<String> = changes.iter().map(|slips| slips[0].to_string()).collect();
    changes.truncate(3);
    let changes = (!changes.is_empty()).then(|| changes.join("; or if "));
    if let Some(Slip::Named(id, _)) = named.first().map(|slips| slips[0]) {
        let hint = |slips: &&Vec<Slip>| slips.iter().map(Slip::to_string).collect::<Vec<_>>().join(" Also: ");
        let hints: Vec<String> = named.iter().take(3).map(hint).collect();
        let hints = if let [one] = &hints[..] {
            one.clone()
        } else {
            format!("Several mistakes give these results, such as the following. {}", hints.join(" Or: "))
        };
        return (id, sentences(&[inherited, Some(hints)]));
    }
    let hint = sentences(&[
        inherited,
        changes.map(|changes| format!("Your results are what a right answer gives if {changes}.")),
        actual.fault.clone(),
        (exercise.locate)(trials, answers),
        evidence::kinds(trials),
        evidence::parts(&exercise.parts, &[trials, std::slice::from_ref(shown)].concat()),
        evidence::conditions(trials, "is wrong", |trial| !trial.is_right),
    ]);
    let failures = trials.iter().filter(|trial| !trial.is_right).count();
    let tally = format!(
        "It is wrong in {failures} of {} cases, with no pattern found. Work this one by hand, and print each step.",
        trials.len()
    );
    ("", if hint.is_empty() { tally } else { hint })
}

/// How far apart two ways to write one formula may come out. The marks' tolerance is wide enough to hide a whole
/// faint term, and so cannot tell one cause of it from another.
const ROUNDING: f64 = 2e-5;

/// Looks for variants of the model that behave as the student's answer did.
struct Search<'a> {
    exercise: &'a Exercise,
    /// The trials that gave a result, the wrong ones first.
    results: Vec<(&'a Trial, &'a Outcome)>,
    /// How many may disagree. A wrong formula has borderline cases of its own, which rounding decides.
    allowed: usize,
}

impl<'a> Search<'a> {
    fn new(exercise: &'a Exercise, trials: &'a [Trial]) -> Self {
        let mut results: Vec<_> =
            trials.iter().filter_map(|trial| Some((trial, trial.actual.as_ref().ok()?))).collect();
        results.sort_by_key(|(trial, _)| trial.is_right);
        let allowed = results.iter().filter(|(trial, _)| !trial.is_right).count() / exercise.strictness;
        Self { exercise, results, allowed }
    }

    /// In how many trials `answers` give another result than the student did, unless that is too many.
    fn disagreements(&self, answers: &Answers, variant: &Variant) -> Option<usize> {
        let count = |is_rough: bool| {
            let differs = |&&(trial, actual): &&(&Trial, &Outcome)| {
                let Some(run) = (if is_rough { trial.case.rough.as_ref() } else { Some(&trial.case.run) })
                else {
                    return false;
                };
                !variant.run(|| panics::catch(|| run(answers))).is_ok_and(|outcome| {
                    let are_both_right = trial.is_right && outcome.is_judged && outcome.fault.is_none();
                    are_both_right || outcome.is_like(actual, trial.case.unit)
                })
            };
            Some(self.results.iter().filter(differs).take(self.allowed + 1).count())
                .filter(|&count| count <= self.allowed)
        };
        count(true).and_then(|_| count(false))
    }

    /// In how many of the wrong trials more than [`ROUNDING`] lies between `variant` and the student.
    fn near_misses(&self, variant: &Variant) -> usize {
        let is_near_miss = |&&(trial, actual): &&(&Trial, &Outcome)| {
            let is_apart = |(a, b): (&f64, &f64)| (a - b).abs() > ROUNDING * (trial.case.unit + b.abs());
            let outcome = || variant.run(|| panics::catch(|| (trial.case.run)(&self.exercise.model)));
            !trial.is_right
                && trial.case.rough.is_none()
                && outcome().is_ok_and(|outcome| outcome.numbers.iter().zip(&actual.numbers).any(is_apart))
        };
        self.results.iter().filter(is_near_miss).count()
    }

    /// The slips that explain the results best: single ones, or else pairs of named ones.
    fn suspects(&self) -> Vec<Vec<Slip>> {
        let model = &self.exercise.model;
        let is_slow = self.results.iter().any(|(trial, _)| trial.case.rough.is_some());
        // Any wrong formula can give NaN, so that says nothing about which.
        if self.results.iter().all(|(_, actual)| actual.numbers.iter().any(|x| x.is_nan())) {
            return Vec::new();
        }
        let run_some = || {
            let cases = self.results.iter().map(|(trial, _)| &trial.case).take(60);
            cases.for_each(|case| _ = case.rough.as_ref().unwrap_or(&case.run)(model));
        };
        let all = slips::list(run_some);
        let styles = || (0..self.exercise.styles).map(|style| Variant { style, slips: Vec::new() });
        let singles = all.iter().flat_map(|&slip| styles().map(move |variant| variant.and(slip)));
        let places = all
            .iter()
            .filter_map(|slip| if let Slip::At(name, Change::Plain(0)) = slip { Some(*name) } else { None });
        let fitted = places.flat_map(|name| styles().flat_map(move |variant| self.fitted(&variant, name)));
        let found = self.best(&mut singles.chain(fitted));
        if !found.is_empty() || is_slow {
            return found;
        }
        let named: Vec<Slip> =
            all.into_iter().filter(|slip| matches!(slip, Slip::Named(id, _) if *id != "inherited")).collect();
        let pairs = named
            .iter()
            .enumerate()
            .flat_map(|(i, &second)| named[..i].iter().map(move |&first| (first, second)));
        self.best(
            &mut pairs
                .flat_map(|(first, second)| styles().map(move |variant| variant.and(first).and(second))),
        )
    }

    /// The slips of those `variants` that disagree least, with one change at most for each quantity.
    fn best(&self, variants: &mut dyn Iterator<Item = Variant>) -> Vec<Vec<Slip>> {
        let mut found: Vec<(usize, usize, Vec<Slip>)> = Vec::new();
        for (i, variant) in variants.enumerate() {
            if i % 16 == 0 {
                heartbeat();
            }
            found.extend(
                self.disagreements(&self.exercise.model, &variant)
                    .map(|count| (count, self.near_misses(&variant), variant.slips)),
            );
        }
        let wrong = self.results.iter().filter(|(trial, _)| !trial.is_right).count();
        let fewest = found.iter().map(|&(_, misses, _)| misses).min().unwrap_or(0);
        found.retain(|&(_, misses, _)| misses <= (2 * fewest + 1).min(wrong / 3));
        let least = found.iter().map(|(count, ..)| *count).min();
        let mut best: Vec<Vec<Slip>> = Vec::new();
        for (.., slips) in found.into_iter().filter(|(count, ..)| Some(*count) == least) {
            let is_repeat = |earlier: &Vec<Slip>| match (earlier[0], slips[0]) {
                (Slip::At(a, _), Slip::At(b, _)) => a == b,
                _ => *earlier == slips,
            };
            if !best.iter().any(is_repeat) {
                best.push(slips);
            }
        }
        best
    }

    /// The quantity called `name` times a constant, and plus one, each solved by the secant method to give the
    /// student's result in one trial.
    fn fitted(&self, variant: &Variant, name: &'static str) -> Vec<Variant> {
        let solve = |change: fn(f64) -> Change, start: f64, &(trial, actual): &(&Trial, &Outcome)| {
            let with = |k: f64| variant.and(Slip::At(name, change(k)));
            let errors = |k: f64| {
                let outcome =
                    with(k).run(|| panics::catch(|| (trial.case.run)(&self.exercise.model))).ok()?;
                Some(outcome.numbers.iter().zip(&actual.numbers).map(|(a, b)| a - b).collect::<Vec<f64>>())
            };
            let first = errors(start)?;
            let worst = (0..first.len()).max_by(|&a, &b| first[a].abs().total_cmp(&first[b].abs()))?;
            let (mut old, mut k) = ((start, first[worst]), start - 0.05);
            for _ in 0..12 {
                let error = *errors(k)?.get(worst)?;
                if error == old.1 || error == 0.0 {
                    break;
                }
                (old, k) = ((k, error), k - error * (k - old.0) / (error - old.1));
            }
            k.is_finite().then(|| with(k))
        };
        let wrong = self.results.iter().take(3).filter(|(trial, _)| !trial.is_right);
        wrong
            .flat_map(|result| [solve(Change::Times, 1.0, result), solve(Change::Plus, 0.0, result)])
            .flatten()
            .collect()
    }
}
