//! An MTL texture statement, such as `map_Kd -s 2 2 -clamp on "old bricks.png"`.

use std::path::{Path, PathBuf};

use raster_scene::{Error, Map, Texture, math::*, texture::Wrap};

use super::statement::{first_word, number, without_comment};
use crate::{
    loader::Loader,
    textures::{ByteTexel, Channel, Conversion, LoadedTexture, Remap},
    warnings::{quote, remedy},
};

/// A picture's name and its options.
#[derive(Default)]
pub(super) struct MapStatement {
    line: usize,
    name: String,
    scale: Vec2,
    offset: Vec2,
    wrap: Wrap,
    /// `-imfchan`
    channel: Option<Channel>,
    /// `-mm`
    remap: Option<Remap>,
    /// `-bm`
    pub strength: f32,
}

impl MapStatement {
    /// Reads what follows the keyword. `None` if that names no picture.
    pub(super) fn parse(line: usize, mut rest: &str) -> Result<Option<Self>, String> {
        let mut map = Self { line, scale: vec2(1.0, 1.0), strength: 1.0, ..Self::default() };
        loop {
            let (option, mut after) = first_word(rest);
            let mut word = || {
                let word;
                (word, after) = first_word(after);
                word.to_ascii_lowercase()
            };
            match option.to_ascii_lowercase().as_str() {
                "-clamp" => {
                    map.wrap = if matches!(&*word(), "on" | "1") { Wrap::Clamp } else { Wrap::Repeat }
                }
                "-imfchan" => map.channel = channel(&word()),
                "-blendu" | "-blendv" | "-cc" | "-type" | "-texres" | "-boost" | "-colorspace" => _ = word(),
                "-s" => map.scale = Vec3::from(numbers(&mut after, [1.0; 3])?).xy(),
                "-o" => map.offset = Vec3::from(numbers(&mut after, [0.0; 3])?).xy(),
                "-t" => _ = numbers(&mut after, [0.0; 3])?,
                "-bm" => [map.strength] = numbers(&mut after, [1.0])?,
                "-mm" => map.remap = Some(Remap::Affine(numbers(&mut after, [0.0, 1.0])?.map(f32::to_bits))),
                // A few programs put `-bm` after the name.
                _ if map.name.is_empty() && rest.contains(" -bm ") => {
                    let (name, options) = rest.split_at(rest.rfind(" -bm ").unwrap_or(0));
                    (map.name, after) = (name.into(), options.trim_start());
                }
                _ => break,
            }
            rest = after;
        }
        if map.name.is_empty() {
            map.name = rest.into();
        }
        Ok((!matches!(without_comment(&map.name), "" | ".")).then_some(map))
    }

    /// The picture's file, beside the `library` or the model.
    pub(super) fn find(&self, library: &Path, loader: &mut Loader) -> Option<PathBuf> {
        let names = [&self.name, without_comment(&self.name)];
        names.iter().find_map(|name| loader.finder.find(name, &[library, loader.path]))
    }

    /// The texture, made by the `usual` conversion except where the options say otherwise.
    pub(super) fn load<T: ByteTexel>(
        &self,
        library: &Path,
        usual: Conversion,
        loader: &mut Loader,
    ) -> Option<LoadedTexture<T>> {
        // `-imfchan` is for maps of one value; programs write a default one on colour and normal maps too.
        let channel = match (usual.channel, self.channel) {
            (Channel::All, _) | (Channel::Bump, Some(Channel::Luminance)) | (_, None) => usual.channel,
            (_, Some(chosen)) => chosen,
        };
        let remap = if usual.remap == Remap::Same { self.remap.unwrap_or_default() } else { usual.remap };
        let Some(file) = self.find(library, loader) else {
            let name = without_comment(&self.name);
            let remedy = remedy(name, "put it beside this file");
            let message = format!("cannot find the texture {}; {remedy}", quote(name));
            loader.warnings.add(Error::at_line(library, self.line, message));
            return None;
        };
        loader.textures.open(&file, Conversion { channel, remap }, &loader.finder, &mut loader.warnings)
    }

    /// `texture`, laid on the surface as the options say.
    pub(super) fn map<T: ByteTexel>(&self, texture: Texture<T>) -> Map<T> {
        let transform = Mat3::new_nonuniform_scaling(&self.scale).append_translation(&self.offset);
        Map { transform, ..texture.wrapped(self.wrap).into() }
    }

    /// Whether the two lay their textures on the surface alike.
    pub(super) fn is_aligned_with(&self, other: &Self) -> bool {
        (self.scale, self.offset, self.wrap) == (other.scale, other.offset, other.wrap)
    }
}

/// Takes from one to `N` numbers off the front of `rest`.
fn numbers<const N: usize>(rest: &mut &str, mut values: [f32; N]) -> Result<[f32; N], String> {
    for (i, value) in values.iter_mut().enumerate() {
        let (word, after) = first_word(rest);
        match number(word) {
            Ok(number) => (*value, *rest) = (number, after),
            Err(why) if i == 0 => return Err(why),
            Err(_) => break,
        }
    }
    Ok(values)
}

fn channel(letter: &str) -> Option<Channel> {
    match letter {
        "l" => Some(Channel::Luminance),
        _ => ["r", "g", "b", "m"].iter().position(|known| *known == letter).map(Channel::Number),
    }
}
