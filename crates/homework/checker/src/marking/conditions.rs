//! When an answer fails: what the failed cases have in common, and the passed ones mostly lack.

use std::collections::BTreeSet;

use super::{
    case::Case,
    evidence::listed,
    outcome::rounded,
    trial::{Trial, wrong_results},
};

/// How `case` differs from all that have been `passed`, for when an answer never returns from it.
pub fn novelty(case: &Case, passed: &[Trial]) -> String {
    let is_new = |text: &&String| !passed.iter().any(|trial| trial.case.traits.contains(text));
    match case.traits.iter().filter(is_new).take(3).collect::<Vec<_>>() {
        _ if passed.is_empty() => "This is the very first case.".into(),
        new if new.is_empty() => String::new(),
        new => format!("This is the first case in which {}.", listed(&new)),
    }
}

pub fn of_panics(trials: &[Trial]) -> Option<String> {
    let cases: Vec<_> = trials.iter().map(|trial| (&trial.case, trial.actual.is_err())).collect();
    Some(format!("It panics in {}{}", tally(&cases), only_when(&cases)?))
}

/// Each kind of wrong result, such as `None` for a hit, has causes of its own, and so is looked at apart.
pub fn of_wrong_results(trials: &[Trial]) -> Option<String> {
    // A hit that has a fault, such as its cost, may be the right hit.
    let results =
        wrong_results(trials).filter(|(actual, _)| actual.kind.is_empty() || actual.fault.is_none());
    let kinds: BTreeSet<_> = results.map(|(actual, right)| (actual.kind, right.kind)).collect();
    let sentence = |&(actual, right): &(&str, &str)| {
        let fails = |trial: &Trial| {
            !trial.is_right && trial.actual.as_ref().is_ok_and(|result| result.kind == actual)
        };
        let alike = trials.iter().filter(|trial| trial.right[0].kind == right);
        let cases: Vec<_> = alike.map(|trial| (&trial.case, fails(trial))).collect();
        let (tally, when) = (tally(&cases), only_when(&cases));
        if right.is_empty() {
            return Some(format!("It is wrong in {tally}{}", when?));
        }
        let verb = if actual == right { "gives a wrong one".into() } else { format!("gives {actual}") };
        Some(format!("Where it should give {right}, it {verb} in {tally}{}", when.unwrap_or(".".into())))
    };
    let mut sentences: Vec<String> = kinds.iter().filter_map(sentence).collect();
    match Vec::from_iter(kinds)[..] {
        [("`false`", "`true`") | ("`None`", "a hit")] => {
            sentences.push("It accepts nothing wrongly in these cases. Look for a test that rejects too much, or a wrong number that is tested.".into())
        }
        [("`true`", "`false`") | ("a hit", "`None`")] => sentences
            .push("It rejects nothing wrongly in these cases. Look for a test that is missing or too lenient, or a wrong number that is tested.".into()),
        _ => {}
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Cases, and whether each is failed.
type Cases<'a> = [(&'a Case, bool)];

fn tally(cases: &Cases) -> String {
    format!("{} of {} cases", cases.iter().filter(|(_, fails)| *fails).count(), cases.len())
}

/// Its words, and the cases that it holds for.
type Condition<'a> = (String, Vec<(&'a Case, bool)>);

/// A limit on a measure that all the failures keep to, if few passes do.
fn threshold<'a>(cases: &Cases<'a>) -> Option<Condition<'a>> {
    let failed: Vec<&Case> = cases.iter().filter(|(_, fails)| *fails).map(|&(case, _)| case).collect();
    let limit = |name: &String, sign: f64, words: &str| {
        let value = |case: &Case| Some(sign * case.measures.iter().find(|(other, _)| other == name)?.1);
        let most = failed.iter().try_fold(f64::NEG_INFINITY, |most, case| Some(most.max(value(case)?)))?;
        let kept =
            Vec::from_iter(cases.iter().copied().filter(|(case, _)| value(case).is_some_and(|x| x <= most)));
        let is_sharp =
            failed.len() >= 3 && kept.len() * 7 <= failed.len() * 10 && kept.len() * 10 <= cases.len() * 9;
        // A huge limit only parts the finite values from the infinite.
        (is_sharp && most.abs() < 1e6)
            .then(|| (format!("{name} is {words} about {}", rounded(sign * most + 0.0, 2)), kept))
    };
    let names = failed.first()?.measures.iter().map(|(name, _)| name);
    let limits = names.flat_map(|name| [limit(name, 1.0, "at most"), limit(name, -1.0, "at least")]);
    limits.flatten().min_by_key(|(_, kept)| kept.len())
}

/// `, and only when …`: the traits that every failed case has, if that is no coincidence.
fn only_when(cases: &Cases) -> Option<String> {
    let failed: Vec<&Case> = cases.iter().filter(|(_, fails)| *fails).map(|&(case, _)| case).collect();
    // Whether so many failures would all fall among `some` of `all` cases by chance.
    let is_telling = |some: usize, all: usize| {
        some + 3 <= all && (some as f64 / all as f64).powi(failed.len() as i32) < 1e-4
    };
    let shared =
        failed.first()?.traits.iter().filter(|text| failed.iter().all(|case| case.traits.contains(text)));
    let (mut left, mut found) = (cases.to_vec(), Vec::new());
    while found.len() < 3 {
        let having = |text: &String| -> Condition {
            (text.clone(), left.iter().copied().filter(|(case, _)| case.traits.contains(text)).collect())
        };
        let best = shared.clone().map(having).chain(threshold(&left)).min_by_key(|(_, kept)| kept.len());
        let Some((text, kept)) = best.filter(|(_, kept)| is_telling(kept.len(), left.len())) else { break };
        found.push(text);
        left = kept;
    }
    if !found.is_empty() {
        return Some(format!(", and only when {}.", listed(&found)));
    }
    // Perhaps there are two ways to fail.
    let mut pairs = Vec::new();
    for a in &failed[0].traits {
        let rest: Vec<_> = failed.iter().filter(|case| !case.traits.contains(a)).collect();
        let others = rest.first().into_iter().flat_map(|case| &case.traits);
        for b in others.filter(|b| rest.len() >= 4 && rest.iter().all(|case| case.traits.contains(b))) {
            let either = cases.iter().filter(|(case, _)| case.traits.contains(a) || case.traits.contains(b));
            pairs.push((either.count(), a, b));
        }
    }
    let is_narrow = |support: usize| 2 * support <= cases.len().min(4 * failed.len());
    let (_, a, b) = pairs
        .into_iter()
        .min()
        .filter(|&(support, ..)| is_telling(support, cases.len()) && is_narrow(support))?;
    Some(format!(", and only when {a}, or when {b}."))
}
