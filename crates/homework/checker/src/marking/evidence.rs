//! What the trials show about a fault that no known mistake explains. Each sentence is an observation.

use std::collections::HashSet;

use super::{
    case::Case,
    outcome::{is_close, rounded},
    trial::{Trial, wrong_results},
};

/// `a, b and c`
pub fn listed(items: &[impl AsRef<str>]) -> String {
    match items.iter().map(AsRef::as_ref).collect::<Vec<_>>().split_last() {
        Some((last, [])) => (*last).into(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// What a panic with this `message` means.
pub fn panic(message: &str) -> &'static str {
    let meanings = [
        (
            "subtract with overflow",
            "A subtraction of whole numbers on that line overflows. A `usize` cannot go below 0: convert to `i32` or `f32` first, or test before subtracting.",
        ),
        ("with overflow", "A whole number on that line grows too large for its type."),
        ("divide by zero", "A whole number is divided by 0 on that line."),
        ("divisor of zero", "A whole number is divided by 0 on that line."),
        ("chunk size", "The chunk size is 0. Dividing whole numbers rounds down: use `div_ceil`."),
        ("`None` value", "That line unwraps a `None`. Say what is to happen when there is nothing."),
        (
            "outside",
            "That line asks for a pixel outside the image. The index is `(x, y)`, with x < width and y < height.",
        ),
        (
            "out of",
            "An index on that line is past the end. Check the loop's limits, and how the index is worked out.",
        ),
    ];
    let meaning = meanings.iter().find(|(words, _)| message.contains(words));
    meaning.map_or("Read the message, and the line that it names.", |(_, meaning)| meaning)
}

/// How `case` differs from all that have been `passed`, for when an answer never returns from it.
pub fn novelty(case: &Case, passed: &[Trial]) -> String {
    let is_new = |text: &&String| !passed.iter().any(|trial| trial.case.traits.contains(text));
    match case.traits.iter().filter(is_new).take(3).collect::<Vec<_>>() {
        _ if passed.is_empty() => "This is the very first case.".into(),
        new if new.is_empty() => String::new(),
        new => format!("This is the first case in which {}.", listed(&new)),
    }
}

/// Whether the wrong results are all of one wrong kind, such as `None` for a hit.
pub fn kinds(trials: &[Trial]) -> Option<String> {
    let pairs: HashSet<_> = wrong_results(trials).map(|(actual, right)| (actual.kind, right.kind)).collect();
    match Vec::from_iter(pairs)[..] {
        [(actual, right)] if actual != right => {
            Some(format!("Each wrong result is {actual} where it should be {right}."))
        }
        [("a hit", _)] => Some("It tells hits from misses rightly.".into()),
        _ => None,
    }
}

/// The traits that every trial has in which the answer `fails`, if that is no coincidence.
pub fn conditions(trials: &[Trial], verb: &str, fails: fn(&Trial) -> bool) -> Option<String> {
    let has = |trial: &Trial, text: &str| trial.case.traits.iter().any(|other| other == text);
    let failed: Vec<&Trial> = trials.iter().filter(|trial| fails(trial)).collect();
    // Whether so many failures would all fall among `some` of `all` cases by chance.
    let is_telling = |some: usize, all: usize| {
        some + 3 <= all && (some as f64 / all as f64).powi(failed.len() as i32) < 1e-4
    };
    let (mut left, mut found): (Vec<&Trial>, Vec<&str>) = (trials.iter().collect(), Vec::new());
    let shared =
        failed.first()?.case.traits.iter().filter(|text| failed.iter().all(|trial| has(trial, text)));
    while found.len() < 3 {
        let support = |text: &str| left.iter().filter(|trial| has(trial, text)).count();
        let best = shared.clone().min_by_key(|text| support(text));
        let Some(text) = best.filter(|text| is_telling(support(text), left.len())) else { break };
        left.retain(|trial| has(trial, text));
        found.push(text);
    }
    let count = format!("It {verb} in {} of {} cases", failed.len(), trials.len());
    if !found.is_empty() {
        return Some(format!("{count}, and only when {}.", listed(&found)));
    }
    // Perhaps there are two ways to fail.
    let mut pairs = Vec::new();
    for a in &failed[0].case.traits {
        let rest: Vec<_> = failed.iter().filter(|trial| !has(trial, a)).collect();
        let others = rest.first().into_iter().flat_map(|trial| &trial.case.traits);
        for b in others.filter(|b| rest.len() >= 4 && rest.iter().all(|trial| has(trial, b))) {
            pairs.push((trials.iter().filter(|trial| has(trial, a) || has(trial, b)).count(), a, b));
        }
    }
    let pair = pairs
        .into_iter()
        .min()
        .filter(|&(support, ..)| is_telling(support, trials.len()) && support <= 2 * failed.len());
    pair.map(|(_, a, b)| format!("{count}, and only when {a}, or when {b}."))
}

/// One trial's numbers: the answer's, the right ones, and their unit.
type Row<'a> = (&'a [f64], &'a [f64], f64);

/// Which numbers of the result are wrong, and how they are related to the right ones.
pub fn parts(names: &[String], trials: &[Trial]) -> Option<String> {
    let rows = |style: usize| -> Vec<Row> {
        let all = trials.iter().filter_map(|trial| {
            Some((&trial.actual.as_ref().ok()?.numbers[..], &trial.right[style].numbers[..], trial.case.unit))
        });
        all.filter(|(actual, right, _)| actual.len() == names.len() && right.len() == names.len()).collect()
    };
    let errors =
        |rows: &[Row], i: usize| rows.iter().filter(|(a, b, unit)| !is_close(a[i], b[i], *unit)).count();
    let styles = (0..trials.first()?.right.len()).map(rows);
    let rows = styles.min_by_key(|rows| (0..names.len()).map(|i| errors(rows, i)).sum::<usize>())?;
    let wrong: Vec<usize> = (0..names.len()).filter(|&i| errors(&rows, i) > 0).collect();
    if wrong.is_empty() || rows.len() < 10 {
        return None;
    }
    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for &i in &wrong {
        let how = relation(&rows, i, names).unwrap_or("wrong".into());
        match groups.iter_mut().find(|(other, _)| *other == how) {
            Some((_, group)) => group.push(&names[i]),
            None => groups.push((how, vec![&names[i]])),
        }
    }
    let is_scaled = |(a, b, unit): &Row| {
        let largest = (0..b.len()).max_by(|&i, &j| b[i].abs().total_cmp(&b[j].abs())).unwrap_or(0);
        let factor = a[largest] / b[largest];
        a.iter().chain(*b).all(|&x| x == 0.0)
            || (factor.is_normal() && (0..b.len()).all(|i| is_close(a[i], b[i] * factor, *unit)))
    };
    match &groups[..] {
        [(how, _)] if how == "wrong" && wrong.len() == names.len() => rows.iter().all(is_scaled).then(|| {
            "The components are in the right proportion, so a factor that they all share is wrong.".into()
        }),
        [(how, _)] if wrong.len() == names.len() => Some(format!("Every component is {how}.")),
        _ => {
            let clause = |(how, group): &(String, Vec<&str>)| {
                format!("{} {} {how}", listed(group), if group.len() == 1 { "is" } else { "are" })
            };
            let rest = if wrong.len() < names.len() { " The rest is right." } else { "" };
            Some(format!(
                "In the result, {}.{rest}",
                groups.iter().map(clause).collect::<Vec<_>>().join("; ")
            ))
        }
    }
}

/// What number `i` of the answer's result is in every row.
fn relation(rows: &[Row], i: usize, names: &[String]) -> Option<String> {
    let always =
        |value: &dyn Fn(&[f64]) -> f64| rows.iter().all(|(a, b, unit)| is_close(a[i], value(b), *unit));
    if rows.iter().any(|(a, ..)| !a[i].is_finite()) {
        return Some(
            "NaN or infinite at times, as after a division by zero or the root of a negative number".into(),
        );
    }
    let size = |(_, b, unit): &&Row| b[i].abs() / unit;
    let &(a, b, _) = rows.iter().max_by(|p, q| size(p).total_cmp(&size(q)))?;
    let (factor, offset) = (a[i] / b[i], rows[0].0[i] - rows[0].1[i]);
    if always(&|_| a[i]) {
        return Some(format!("always {}", rounded(a[i] + 0.0, 3)));
    } else if always(&|b| -b[i]) {
        return Some("of the wrong sign".into());
    } else if always(&|b| b[i] * factor) {
        return Some(format!("{} times the right value", rounded(factor, 3)));
    } else if always(&|b| b[i] + offset) {
        return Some(format!("off by {}", rounded(offset, 3)));
    } else if always(&|b| b[i].abs()) {
        return Some("right but for a lost minus sign".into());
    } else if always(&|b| b[i].recip()) {
        return Some("the reciprocal of the right value".into());
    }
    (0..names.len()).find(|&j| always(&|b| b[j])).map(|j| format!("what {} should be", names[j]))
}
