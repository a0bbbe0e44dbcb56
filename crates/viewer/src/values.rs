//! Parsers for the values that the flags of several programs take.

use std::ops::RangeInclusive;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use raster::{limits, math::Vec3, texture::Filter};

/// A parser for one of a list of names, which `--help` and errors then list.
pub fn named<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(|text| {
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        found.map(|&(_, value)| value).ok_or("not one of the possible values")
    })
}

/// The texture filters, by name.
pub const FILTERS: &[(&str, Filter)] = &[
    ("nearest", Filter::Nearest),
    ("bilinear", Filter::Bilinear),
    ("trilinear", Filter::Trilinear),
    ("anisotropic", Filter::Anisotropic),
];

/// A parser for the name of a texture filter.
pub fn filter() -> impl TypedValueParser<Value = Filter> {
    named(FILTERS)
}

/// Parses a number that is neither infinite nor NaN.
pub fn finite(text: &str) -> Result<f32, String> {
    let number = text.trim().parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a finite number; write one like -12.5"))
}

/// A parser for a number in `range`.
pub fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = Some(finite(text)?).filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

/// Parses `X,Y,Z`.
pub fn vector(text: &str) -> Result<Vec3, String> {
    match text.split(',').map(finite).collect::<Result<Vec<_>, _>>()?[..] {
        [x, y, z] => Ok(Vec3::new(x, y, z)),
        _ => Err("give three numbers with commas between, like 1,0.5,0".into()),
    }
}

/// Parses `WxH`.
pub(crate) fn size(text: &str) -> Result<(usize, usize), String> {
    let (width, height) = pair(text, &['x', 'X', '×']).ok_or("give a width and a height, like 1920x1080")?;
    limits::check_size(width, height).map_err(|error| error.to_string())?;
    Ok((width, height))
}

/// Parses `X,Y`.
pub(crate) fn pixel(text: &str) -> Result<(usize, usize), String> {
    pair(text, &[',']).ok_or_else(|| "give a column and a row, like 350,200".into())
}

fn pair(text: &str, separators: &[char]) -> Option<(usize, usize)> {
    let (first, second) = text.split_once(separators)?;
    first.trim().parse().ok().zip(second.trim().parse().ok())
}
