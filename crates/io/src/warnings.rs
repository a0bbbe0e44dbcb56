//! Collecting warnings without burying the user in them.

use std::{fmt::Display, path::Path};

use raster_scene::Error;

const MOST: usize = 100;

/// The first warning of each wording in each file, up to [`MOST`].
#[derive(Default)]
pub(crate) struct Warnings {
    kept: Vec<Error>,
    overflowed: bool,
}

impl Warnings {
    pub(crate) fn add(&mut self, warning: Error) {
        if self.kept.len() == MOST {
            self.overflowed = true;
        } else if !self.kept.iter().any(|old| says_the_same(old, &warning)) {
            self.kept.push(warning);
        }
    }

    pub(crate) fn finish(mut self, path: &Path) -> Vec<Error> {
        if self.overflowed {
            self.kept.push(Error::file(path, format!("only the first {MOST} warnings are shown")));
        }
        self.kept
    }
}

fn says_the_same(a: &Error, b: &Error) -> bool {
    matches!((a, b), (Error::File { path, message, .. }, Error::File { path: p, message: m, .. })
        if message == m && path == p)
}

/// `error`, with `context` before what it says about its file.
pub(crate) fn in_context(context: impl Display, mut error: Error) -> Error {
    if let Error::File { message, .. } = &mut error {
        *message = format!("{context}: {message}");
    }
    error
}

/// Text from a file, fit to stand in a message: in quotes, short, and unable to steer a terminal.
pub fn quote(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let shown: String = chars.by_ref().take(200).collect();
    format!("`{shown}{}`", if chars.next().is_some() { "..." } else { "" })
}

/// What to do about a name that matches nothing: `usual`, unless the name was lost in decoding.
pub(crate) fn remedy<'a>(name: &str, usual: &'a str) -> &'a str {
    if name.contains(char::REPLACEMENT_CHARACTER) {
        "this file is not UTF-8, so save it as UTF-8"
    } else {
        usual
    }
}
