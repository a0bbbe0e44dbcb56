//! Blocks of named values between braces, such as `{ center 0 0 0 radius 1 }`.

use raster_scene::{Error, Result, Rgb, math::*};

use super::tokens::{Place, Tokens};

/// What follows a key.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// Nothing.
    Flag,
    Number,
    /// A number from the first of these to the second.
    Within(f32, f32),
    /// A number above zero.
    Positive,
    Count,
    Vector,
    /// A vector that is not zero.
    Direction,
    Color,
    /// A file's name, which the word `filename` may precede.
    File,
    Word(&'static [&'static str]),
}

/// The keys that a block may hold.
pub(super) type Keys = [(&'static str, Kind)];

#[derive(Clone, Copy)]
enum Value<'a> {
    Number(f32),
    Vector(Vec3),
    Text(&'a str),
}

/// One block, read and checked. Its keys may come in any order, and the last of a kind wins.
pub(super) struct Record<'a> {
    entries: Vec<(&'static str, Value<'a>, Place<'a>)>,
    /// Its closing brace.
    end: Place<'a>,
}

impl<'a> Record<'a> {
    pub fn read(tokens: &mut Tokens<'a>, keys: &Keys) -> Result<Self> {
        let names: Vec<_> = keys.iter().map(|&(name, _)| name).chain(["}"]).collect();
        let mut entries: Vec<(&str, _, _)> = Vec::new();
        tokens.expect("{")?;
        loop {
            let (end, name) = (tokens.place(), tokens.one_of(&names)?);
            let Some(&(_, kind)) = keys.iter().find(|key| key.0 == name) else {
                return Ok(Self { entries, end });
            };
            let place = tokens.place();
            entries.retain(|entry| entry.0 != name);
            entries.push((name, read_value(tokens, name, kind)?, place));
        }
    }

    fn get(&self, key: &str) -> Option<(Value<'a>, Place<'a>)> {
        self.entries.iter().find(|entry| entry.0 == key).map(|&(_, value, place)| (value, place))
    }

    /// The error for a `key` that must be there.
    fn missing(&self, key: &str) -> Error {
        self.end.error(format!("expected `{key}` before this `}}`"))
    }

    /// Where the value of `key` is, or else the block's end.
    pub fn place(&self, key: &str) -> Place<'a> {
        self.get(key).map_or(self.end, |(_, place)| place)
    }

    /// Whichever of `keys` came last.
    pub fn last_of(&self, keys: &[&str]) -> Option<&'static str> {
        self.entries.iter().rev().map(|entry| entry.0).find(|key| keys.contains(key))
    }

    pub fn optional_number(&self, key: &str) -> Option<f32> {
        if let (Value::Number(number), _) = self.get(key)? { Some(number) } else { None }
    }

    pub fn optional_color(&self, key: &str) -> Option<Rgb> {
        if let (Value::Vector(vector), _) = self.get(key)? { Some(vector.into()) } else { None }
    }

    pub fn optional_text(&self, key: &str) -> Option<&'a str> {
        if let (Value::Text(text), _) = self.get(key)? { Some(text) } else { None }
    }

    pub fn number(&self, key: &str) -> Result<f32> {
        self.optional_number(key).ok_or_else(|| self.missing(key))
    }

    pub fn color(&self, key: &str) -> Result<Rgb> {
        self.optional_color(key).ok_or_else(|| self.missing(key))
    }

    pub fn text(&self, key: &str) -> Result<&'a str> {
        self.optional_text(key).ok_or_else(|| self.missing(key))
    }

    pub fn vector(&self, key: &str) -> Result<Vec3> {
        self.color(key).map(Vec3::from)
    }

    pub fn direction(&self, key: &str) -> Result<UnitVec3> {
        direction(self.vector(key)?)
    }
}

fn read_value<'a>(tokens: &mut Tokens<'a>, key: &str, kind: Kind) -> Result<Value<'a>> {
    let place = tokens.place();
    let value = match kind {
        Kind::Flag => Value::Text(""),
        Kind::Number | Kind::Within(..) | Kind::Positive => Value::Number(tokens.number()?),
        Kind::Count => Value::Number(tokens.whole_number()? as f32),
        Kind::Vector | Kind::Direction | Kind::Color => Value::Vector(tokens.vector()?),
        Kind::Word(words) => Value::Text(tokens.one_of(words)?),
        Kind::File => {
            tokens.accept("filename");
            Value::Text(tokens.file_name()?)
        }
    };
    let wanted = match (kind, value) {
        (Kind::Within(low, f32::MAX), Value::Number(x)) if x < low => format!("{low} or more"),
        (Kind::Within(low, high), Value::Number(x)) if x < low || x > high => format!("from {low} to {high}"),
        (Kind::Positive, Value::Number(x)) if x <= 0.0 => "above 0".into(),
        (Kind::Direction, Value::Vector(v)) if direction(v).is_err() => "a vector that is not zero".into(),
        (Kind::Color, Value::Vector(v)) if v.min() < 0.0 => "three numbers that are not negative".into(),
        _ => return Ok(value),
    };
    Err(place.error(format!("expected `{key}` to be {wanted}")))
}
