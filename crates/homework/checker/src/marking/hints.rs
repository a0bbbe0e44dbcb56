//! From many trials to one hint.
//!
//! A mistake is named only if it reproduces the student's results, the right ones and the wrong ones alike.
//! Otherwise the hint is the [`evidence`]: which parts of the result are wrong, how, and when.

use homework_framework::{Answers, panics};

use super::{
    conditions, evidence,
    exercise::Exercise,
    search::{Match, Search},
    slips::Slip,
    trial::Trial,
};
use crate::protocol::heartbeat;

/// The mistake's short name, which may be empty, and the hint.
pub type Hint = (&'static str, String);

fn sentences(all: &[Option<String>]) -> String {
    all.iter().flatten().cloned().collect::<Vec<_>>().join(" ")
}

/// The mistake that reproduces the results of the exercise's probes, if one does.
pub fn from_probes(exercise: &Exercise, answers: &Answers) -> Option<Hint> {
    let trials = Vec::from_iter((exercise.probes)().into_iter().map(|case| {
        heartbeat();
        let right = exercise.outcomes(&case, exercise.styles);
        Trial::run(case, right, answers)
    }));
    let is_telling =
        trials.iter().all(|trial| trial.actual.is_ok()) && trials.iter().any(|trial| !trial.is_right);
    let search = Search::new(exercise, &trials);
    is_telling.then(|| worded(&search.matches(), &search))?
}

/// `shown` is the failure that the student sees.
pub fn explain(exercise: &Exercise, answers: &Answers, shown: &Trial, trials: &[Trial]) -> Hint {
    let actual = match &shown.actual {
        Ok(actual) => actual,
        Err(panic) => {
            return (
                "panic",
                sentences(&[Some(evidence::panic(&panic.message).into()), conditions::of_panics(trials)]),
            );
        }
    };
    let search = Search::new(exercise, trials);
    if let Some(mistake) = search.known_mistake() {
        return (mistake.id, mistake.hint.into());
    }
    let parts = || evidence::parts(&exercise.parts, &[trials, std::slice::from_ref(shown)].concat());
    match worded(&search.matches(), &search) {
        Some(("", change)) => ("", sentences(&[Some(change), parts()])),
        Some(hint) => hint,
        None => {
            // A stage at which the answer panics is neither right nor wrong, so nothing can be said of later ones.
            let located = panics::catch(|| (exercise.locate)(trials, answers));
            let hint = sentences(&[
                search.lone_term(shown),
                actual.fault.clone(),
                evidence::symptoms(trials, answers),
                located.ok().flatten(),
                parts(),
                conditions::of_wrong_results(trials),
            ]);
            let failures = trials.iter().filter(|trial| !trial.is_right).count();
            let tally = format!(
                "It is wrong in {failures} of {} cases, with no pattern found. Work this one by hand, and print each step.",
                trials.len()
            );
            ("", if hint.is_empty() { tally } else { hint })
        }
    }
}

/// Says what was matched, and on what evidence. Only the results are known, so it never says what the code is.
fn worded(matches: &[Match], search: &Search) -> Option<Hint> {
    let (first, cases) = (matches.first()?, search.cases());
    let evidence = match first.disagreements {
        _ if search.is_noisy() => "As far as the noise lets one tell".into(),
        0 if search.has_panics => format!("It panics in some cases. In the other {cases}"),
        0 => format!("In all {cases} cases tried"),
        count => format!("In {} of {cases} cases, though not in the rest", cases - count),
    };
    let text = |found: &Match| found.slips.iter().map(Slip::to_string).collect::<Vec<_>>().join(" Also: ");
    let texts: Vec<String> = matches.iter().take(3).map(text).collect();
    Some(match (first.slips[0], &texts[..]) {
        (Slip::At(..), _) => {
            ("", format!("{evidence}, a right answer gives your results if {}.", texts.join("; or if ")))
        }
        (Slip::Named(id, ..), [one]) => (id, format!("{evidence}, it behaves like this mistake: {one}")),
        (Slip::Named(id, ..), _) => (
            id,
            format!(
                "{evidence}, it behaves like each of these mistakes, so see which one is yours. Either: {}",
                texts.join(" Or: ")
            ),
        ),
    })
}
