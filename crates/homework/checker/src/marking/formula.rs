//! Recognising a formula from its values.

use super::outcome::rounded;

/// A value, and the named numbers that it may be made of.
pub type Sample = (f64, Vec<(&'static str, f64)>);

/// The simplest product of a constant and powers of the named numbers that gives the values, such as `−dt² / mass`.
pub fn product(samples: &[Sample]) -> Option<String> {
    let names: Vec<&str> = samples.first()?.1.iter().map(|&(name, _)| name).collect();
    // Each candidate is a list of places in `names`, with their powers.
    let mut candidates: Vec<Vec<(usize, i32)>> = vec![Vec::new()];
    for _ in 0..=if names.len() > 6 { 2 } else { 3 } {
        if let Some(text) =
            candidates.iter().find_map(|powers| Some(written(constant(samples, powers)?, powers, &names)))
        {
            return Some(text);
        }
        let longer = |powers: Vec<(usize, i32)>| {
            let later = powers.last().map_or(0, |&(i, _)| i + 1)..names.len();
            later.flat_map(move |i| [1, -1, 2, -2].map(|power| [&powers[..], &[(i, power)]].concat()))
        };
        candidates = candidates.into_iter().flat_map(longer).collect();
    }
    None
}

/// The number by which these `powers` must be multiplied, if one serves for every sample.
fn constant(samples: &[Sample], powers: &[(usize, i32)]) -> Option<f64> {
    let quotient = |(value, numbers): &Sample| {
        let product =
            powers.iter().map(|&(i, power)| Some(numbers.get(i)?.1.powi(power))).product::<Option<f64>>()?;
        Some(value / product).filter(|x| x.is_finite() && product.is_finite())
    };
    let mut quotients = samples.iter().filter_map(quotient);
    let first = quotients.next()?;
    let alike = quotients
        .try_fold(1, |count, x| ((x - first).abs() <= 0.01 * first.abs() + 1e-9).then_some(count + 1))?;
    (alike * 4 >= samples.len() * 3).then_some(first)
}

fn written(constant: f64, powers: &[(usize, i32)], names: &[&str]) -> String {
    let size = rounded(constant.abs(), 3);
    let mut text =
        if size == "1" && powers.iter().any(|&(_, power)| power > 0) { String::new() } else { size };
    let (above, below): (Vec<_>, Vec<_>) = powers.iter().partition(|(_, power)| *power > 0);
    for (i, power) in [above, below].concat() {
        let (name, sign): (&str, _) = (
            names[i],
            if text.is_empty() {
                ""
            } else if power > 0 {
                " · "
            } else {
                " / "
            },
        );
        let name = if name.contains(' ') { format!("({name})") } else { name.into() };
        text += &format!("{sign}{name}{}", if i32::abs(power) == 2 { "²" } else { "" });
    }
    format!("{}{text}", if constant < -1e-9 { "−" } else { "" })
}
