//! The state of the recursive-descent parser, and what all parts of the grammar share.

use raster_scene::{Result, Rgb, math::*};

use super::{
    files::Files,
    reading::Reading,
    record::{Keys, Record},
    room::Contents,
    tokens::{Place, Tokens},
};
use crate::{Material, Shape, Transformed};

pub(super) struct Reader<'a> {
    pub tokens: Tokens<'a>,
    pub reading: Reading,
    pub files: Files,
    pub contents: Contents,
    pub materials: Vec<Material>,
    /// What the last `MaterialIndex` chose. It outlives its group.
    pub material: Option<Material>,
    pub warnings: Vec<(&'static str, Place<'a>)>,
}

impl<'a> Reader<'a> {
    pub fn record(&mut self, keys: &Keys) -> Result<Record<'a>> {
        Record::read(&mut self.tokens, keys)
    }

    /// Reads `{ counter N ... }`, calling `entry` after each of the words `kinds`. There must be N of them,
    /// not counting `MaterialIndex`.
    pub fn list(
        &mut self,
        counter: &'static str,
        kinds: &[&'static str],
        mut entry: impl FnMut(&mut Self, &'static str, Place<'a>) -> Result<()>,
    ) -> Result<()> {
        self.tokens.expect("{")?;
        self.tokens.expect(counter)?;
        let (count, mut found) = (self.tokens.whole_number()?, 0);
        let words = [kinds, &["}"]].concat();
        loop {
            let place = self.tokens.place();
            let wrong_count = |wanted| {
                place.error(format!("expected {wanted}, since `{counter}` is {count}; correct that count"))
            };
            match self.tokens.one_of(&words)? {
                "}" if found == count => return Ok(()),
                "}" => return Err(wrong_count(format!("more than {found} entries"))),
                "MaterialIndex" => self.material_index()?,
                _ if found == count => return Err(wrong_count("`}`".into())),
                kind => {
                    entry(self, kind, place)?;
                    found += 1;
                }
            }
        }
    }

    /// Warns if `record` has this `key`.
    pub fn warn_of(&mut self, record: &Record<'a>, key: &str, message: &'static str) {
        if record.last_of(&[key]).is_some() {
            self.warn(record.place(key), message);
        }
    }

    /// Each `message` is given once, at the first place that deserves it.
    pub fn warn(&mut self, place: Place<'a>, message: &'static str) {
        if self.warnings.iter().all(|&(known, _)| known != message) {
            self.warnings.push((message, place));
        }
    }
    fn material_index(&mut self) -> Result<()> {
        let (place, index) = (self.tokens.place(), self.tokens.whole_number()?);
        let material = self.materials.get(index).ok_or_else(|| match self.materials.len() {
            0 => place
                .error("expected a `Materials` section, with a material in it, before any `MaterialIndex`"),
            count => {
                place.error(format!("expected a material's number from 0 to {}, found {index}", count - 1))
            }
        })?;
        self.material = Some(material.clone());
        Ok(())
    }

    /// The material for an object at `place`.
    pub fn current_material(&mut self, place: Place<'a>) -> Material {
        self.material.clone().unwrap_or_else(|| {
            self.warn(place, "no `MaterialIndex` comes before this object, so it is plain white");
            Material::lambert(Rgb::WHITE)
        })
    }

    pub fn add_transformed(
        &mut self,
        shape: impl Shape + 'static,
        place: Place<'a>,
        to_world: &Mat4,
    ) -> Result<()> {
        let shape = Transformed::new(shape, to_world).map_err(|error| place.wrap(error))?;
        let material = self.current_material(place);
        self.contents.builder.shape(shape, material);
        Ok(())
    }
}
