//! Cutting a scene file into words and numbers, and saying where one is wrong.

use std::{fmt::Display, path::Path};

use raster_io::quote;
use raster_scene::{Error, Result, math::*};

/// A spot in a file.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    path: &'a Path,
    /// All the text before it.
    before: &'a str,
}

impl Place<'_> {
    /// `message`, after the file, line and column.
    pub fn error(self, message: impl Display) -> Error {
        let line = self.before.matches('\n').count() + 1;
        let column = self.before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Error::Invalid(format!("{}:{line}:{column}: {message}", self.path.display()))
    }

    /// `cause`, after the file, line and column.
    pub fn wrap(self, cause: Error) -> Error {
        self.error(&cause).caused_by(cause)
    }
}

/// The words of a file. Each of `{ } [ ]` is a word of its own, and `#` starts a comment.
pub(super) struct Tokens<'a> {
    path: &'a Path,
    text: &'a str,
    /// The text from the next word on.
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        let mut tokens = Self { path, text, rest: text };
        tokens.advance(0);
        tokens
    }

    /// Where the next word starts.
    pub fn place(&self) -> Place<'a> {
        Place { path: self.path, before: &self.text[..self.text.len() - self.rest.len()] }
    }

    /// The next word, which is empty at the end of the file.
    pub fn peek(&self) -> &'a str {
        match self.rest.find(|c: char| c.is_whitespace() || matches!(c, '{' | '}' | '[' | ']' | '#')) {
            Some(0) => &self.rest[..1],
            end => &self.rest[..end.unwrap_or(self.rest.len())],
        }
    }

    /// Drops this many bytes, and the spaces and comments after them.
    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, after)| after).trim_start();
        }
    }

    /// The error for finding the next word where `wanted` should be.
    pub fn expected(&self, wanted: impl Display) -> Error {
        let found = if self.rest.is_empty() { "the end of the file".into() } else { quote(self.peek()) };
        self.place().error(format!("expected {wanted}, found {found}"))
    }

    /// Takes the next word if it is `word`, in any letter case.
    pub fn accept(&mut self, word: &str) -> bool {
        let is_next = self.peek().eq_ignore_ascii_case(word);
        if is_next {
            self.advance(word.len());
        }
        is_next
    }

    pub fn expect(&mut self, word: &'static str) -> Result<()> {
        self.one_of(&[word]).map(drop)
    }

    /// Takes the next word, which must be one of `words`, and returns it as it is spelt there.
    pub fn one_of(&mut self, words: &[&'static str]) -> Result<&'static str> {
        let next = self.peek();
        let Some(word) = words.iter().find(|word| word.eq_ignore_ascii_case(next)) else {
            let mut list = words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ");
            if let Some(last) = list.rfind(", ") {
                list.replace_range(last..=last, " or");
            }
            return Err(self.expected(list));
        };
        self.advance(word.len());
        Ok(word)
    }

    /// A finite number. Its decimal point may be a comma, unless that could be marking thousands.
    pub fn number(&mut self) -> Result<f32> {
        let word = self.peek();
        let is_decimal = |(whole, part): (&str, &str)| {
            !part.is_empty() && (part.len() != 3 || whole.trim_matches(['-', '+', '0']).is_empty())
        };
        if !word.split_once(',').is_none_or(is_decimal) || word.matches([',', '.']).count() > 1 {
            return Err(self.expected("a number like -1234.5, with only spaces between numbers"));
        }
        let number = word.parse().or_else(|_| word.replace(',', ".").replace('\u{2212}', "-").parse::<f32>());
        let number = number.map_err(|_| self.expected("a number"))?;
        if !number.is_finite() {
            return Err(self.expected("a finite number, below 3e38"));
        }
        self.advance(word.len());
        Ok(number)
    }

    pub fn vector(&mut self) -> Result<Vec3> {
        Ok(vec3(self.number()?, self.number()?, self.number()?))
    }

    /// A whole number from 0 up.
    pub fn whole_number(&mut self) -> Result<usize> {
        let word = self.peek();
        let count = word.parse::<u32>().map_err(|_| self.expected("a whole number from 0 to 4294967295"))?;
        self.advance(word.len());
        Ok(count as usize)
    }

    /// A file's name: one word, or anything between double quotes on one line.
    pub fn file_name(&mut self) -> Result<&'a str> {
        let (name, quotes) = match self.rest.strip_prefix('"') {
            Some(inside) => match inside.find(['"', '\n']).map(|end| inside.split_at(end)) {
                Some((name, after)) if after.starts_with('"') => (name, 2),
                _ => return Err(self.place().error("expected a closing `\"` on this line")),
            },
            None => (self.rest.split(|c: char| c.is_whitespace() || c == '}').next().unwrap_or(""), 0),
        };
        if name.is_empty() {
            return Err(self.expected("a file name"));
        }
        self.advance(name.len() + quotes);
        Ok(name)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let word = self.peek();
        self.advance(word.len());
        (!word.is_empty()).then_some(word)
    }
}
