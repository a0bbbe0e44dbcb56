//! Choosing among a file's animations or cameras.

use raster::{Error, Result, io::quote};

/// Which of `names` the value of `flag` means: a name, or else a number from 0.
pub fn choose(flag: &str, value: &str, names: &[&str]) -> Result<usize> {
    let by_name = || names.iter().position(|name| name.to_lowercase() == value.to_lowercase());
    let by_number = || value.parse().ok().filter(|&number| number < names.len());
    names.iter().position(|&name| name == value).or_else(by_number).or_else(by_name).ok_or_else(|| {
        Error::Invalid(match names {
            [] => format!("the model has no {flag}s; leave out --{flag}"),
            _ => format!("the model has no {flag} {}; choose from {}", quote(value), list(names)),
        })
    })
}

/// The names with their numbers, for the user to choose from.
pub fn list(names: &[&str]) -> String {
    let entry = |(number, name): (usize, &&str)| {
        if name.is_empty() { number.to_string() } else { format!("{number} {}", quote(name)) }
    };
    let entries: Vec<_> = names.iter().enumerate().take(40).map(entry).collect();
    entries.join(", ") + if names.len() > entries.len() { ", ..." } else { "" }
}
