//! The syntax that OBJ and MTL share: lines, comments and numbers.

use std::{borrow::Cow, iter::Enumerate, str::Lines};

pub(super) use crate::text::plain_number;
use crate::warnings::quote;

/// Each statement of a text with its line number: trimmed, and joined where a line ends in `\`.
pub(super) struct Statements<'a>(Enumerate<Lines<'a>>);

impl<'a> Statements<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self(text.lines().enumerate())
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = (usize, Cow<'a, str>);

    fn next(&mut self) -> Option<Self::Item> {
        // Files joined end to end keep their byte-order marks; DOS ended text with Ctrl-Z.
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\0' | '\x1a');
        let mut lines = self.0.by_ref().map(|(i, line)| (i + 1, line.trim_matches(is_padding)));
        let (number, mut last) = lines.find(|(_, line)| !line.is_empty() && !line.starts_with('#'))?;
        let mut statement = Cow::Borrowed(last);
        while last.ends_with('\\') && !last.contains('#') {
            last = lines.next().map_or("", |(_, line)| line);
            let joined = statement.to_mut();
            joined.pop();
            joined.extend([" ", last]);
        }
        // No-break and ideographic spaces come with text that was copied or typed by hand.
        if !statement.is_ascii() {
            statement = statement.replace(char::is_whitespace, " ").into();
        }
        Some((number, statement))
    }
}

/// The first word, and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// The words before any comment.
pub(super) fn words(text: &str) -> std::str::SplitAsciiWhitespace<'_> {
    before_comment(text).split_ascii_whitespace()
}

/// The text before any `#`.
pub(super) fn before_comment(text: &str) -> &str {
    &text[..text.bytes().position(|byte| byte == b'#').unwrap_or(text.len())]
}

/// A name without its trailing comment. The `#` of `Material #25` or `a#b` starts none.
pub(super) fn without_comment(name: &str) -> &str {
    let starts_comment = |&i: &usize| {
        let (before, after) = (&name[..i], &name[i + 1..]);
        (i == 0 || before.ends_with(char::is_whitespace)) && !after.starts_with(|c: char| c.is_ascii_digit())
    };
    name[..name.match_indices('#').map(|(i, _)| i).find(starts_comment).unwrap_or(name.len())].trim_end()
}

/// The value of a finite number.
pub(super) fn number(word: &str) -> Result<f32, String> {
    let value = plain_number(word).parse().ok().filter(|value: &f32| value.is_finite());
    value.ok_or_else(|| format!("{} is not a finite number", quote(word)))
}
