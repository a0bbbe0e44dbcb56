//! A PLY file's header, and then its numbers one by one.
//!
//! The library parses the header's lines. Its readers of the body would round to floats before the origin is taken
//! off, and refuse the `nan` that scanners write.

use std::{path::Path, str::SplitWhitespace};

use ply_rs_bw::{
    parser::{Parser, Reader},
    ply::{DefaultElement, Encoding, Header, ScalarType},
};
use raster_scene::{Error, Result};

use crate::{text::precise_number, warnings::quote};

const KEYWORDS: [&str; 5] = ["ply", "format", "element", "property", "end_header"];

/// The header and the numbers after it.
pub(super) fn split<'a>(bytes: &'a [u8], path: &'a Path) -> Result<(Header, Values<'a>)> {
    let (mut plain, mut comments, mut rest, mut line) = (String::new(), Vec::new(), bytes, 0);
    let parser = Parser::<DefaultElement>::new();
    while !plain.ends_with("end_header\n") {
        let end = rest.iter().position(|&byte| byte == b'\n');
        let end =
            end.ok_or_else(|| Error::file(path, "it is cut short before `end_header`; export it again"))?;
        let text = String::from_utf8_lossy(&rest[..end]);
        (rest, line) = (&rest[end + 1..], line + 1);
        let words = text.to_lowercase();
        let words: Vec<_> = words.split_whitespace().collect();
        if words.first().is_some_and(|word| KEYWORDS.contains(word)) {
            // Names may hold any character, but the library takes only these.
            let name = |word: &&str| word.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let clean = if words[0] == "format" {
                words.join(" ").replace(',', ".")
            } else {
                words.iter().map(name).collect::<Vec<_>>().join(" ")
            };
            parser.read_header_line(&clean).map_err(|error| {
                let message =
                    format!("{} is not a line of a PLY header; export it again", quote(text.trim()));
                Error::at_line(path, line, message).caused_by(error)
            })?;
            plain.extend([&clean, "\n"]);
        } else {
            // Some programs leave out the word `comment`.
            comments.push(text.trim().to_owned());
        }
    }
    let header = parser.read_header(&mut Reader::new(plain.as_bytes())).map_err(|error| {
        let why = quote(error.to_string().lines().next().unwrap_or_default());
        Error::file(path, format!("its header is not valid PLY ({why}); export it again")).caused_by(error)
    })?;
    let values = Values { path, encoding: header.encoding, rest, words: "".split_whitespace(), line };
    Ok((Header { comments, ..header }, values))
}

pub(super) struct Values<'a> {
    path: &'a Path,
    encoding: Encoding,
    rest: &'a [u8],
    /// In a text file, what is left of the present line, and its number.
    words: SplitWhitespace<'a>,
    line: usize,
}

impl Values<'_> {
    /// No more numbers than this are left.
    pub fn most(&self) -> usize {
        self.rest.len()
    }

    /// In a text file, moves to the next line that is not blank. Each element has one line.
    pub fn start_row(&mut self) -> Result<()> {
        while self.encoding == Encoding::Ascii {
            let line = self.rest.split_inclusive(|&byte| byte == b'\n').next();
            let line = line.ok_or_else(|| self.error("it is cut short"))?;
            (self.rest, self.line) = (&self.rest[line.len()..], self.line + 1);
            let line = str::from_utf8(line).unwrap_or_default().trim();
            self.words = line.split_whitespace();
            if !line.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// A double holds each of the types exactly.
    pub fn next(&mut self, kind: ScalarType) -> Result<f64> {
        if self.encoding == Encoding::Ascii {
            let word = self
                .words
                .next()
                .ok_or_else(|| self.error("this line has fewer numbers than the header says"))?;
            return precise_number(word).map_err(|why| self.error(&why));
        }
        Ok(match kind {
            ScalarType::Char => i8::from_le_bytes(self.take()?).into(),
            ScalarType::UChar => u8::from_le_bytes(self.take()?).into(),
            ScalarType::Short => i16::from_le_bytes(self.take()?).into(),
            ScalarType::UShort => u16::from_le_bytes(self.take()?).into(),
            ScalarType::Int => i32::from_le_bytes(self.take()?).into(),
            ScalarType::UInt => u32::from_le_bytes(self.take()?).into(),
            ScalarType::Float => f32::from_le_bytes(self.take()?).into(),
            ScalarType::Double => f64::from_le_bytes(self.take()?),
        })
    }

    /// A line of text may leave out a last list that is empty.
    pub fn list_length(&mut self, kind: ScalarType) -> Result<usize> {
        let is_left_out = self.encoding == Encoding::Ascii && self.words.clone().next().is_none();
        Ok(if is_left_out { 0 } else { self.next(kind)? as usize })
    }

    /// The next bytes, least significant first.
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (&bytes, rest) = self.rest.split_first_chunk().ok_or_else(|| self.error("it is cut short"))?;
        self.rest = rest;
        Ok(if self.encoding == Encoding::BinaryBigEndian {
            std::array::from_fn(|i| bytes[N - 1 - i])
        } else {
            bytes
        })
    }

    pub fn error(&self, why: &str) -> Error {
        let message = format!("{why}; export or download it again");
        match self.encoding {
            Encoding::Ascii => Error::at_line(self.path, self.line, message),
            _ => Error::file(self.path, message),
        }
    }
}
