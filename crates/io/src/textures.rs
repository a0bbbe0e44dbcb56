//! A model's textures: each made once, with its values in the channels that [`Material`] promises.
//!
//! [`Material`]: raster_scene::Material

use std::{borrow::Cow, collections::HashMap, path::PathBuf};

use image::DynamicImage;
use raster_scene::{
    Encoding, Error, Image, Rgb, Rgba, Texture,
    math::*,
    texture::{Linear8, Srgb8, Texel},
};

use crate::{file, picture};

/// Where a picture's bytes are.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    File(PathBuf),
    /// In the model, under this number.
    #[cfg(feature = "gltf")]
    Embedded(usize),
}

/// What a map takes from a picture. All but `All` put one value in all four channels.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    #[default]
    All,
    /// Red, green, blue or alpha.
    Number(usize),
    Luminance,
    /// Alpha, or luminance if the picture is opaque.
    Mask,
    /// Luminance, or all channels if the picture is a normal map.
    Bump,
}

/// How a picture becomes a texture.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub channel: Channel,
    pub remap: Remap,
}

/// A change to each value `x`. The numbers are bits of `f32`, so that a recipe can be a key.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Remap {
    #[default]
    Same,
    /// `base + gain · x`
    Line([u32; 2]),
    /// The roughness that goes with this shininess times `x`.
    RoughnessOf(u32),
}

/// What a picture's alpha is like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    Opaque,
    /// Clear or opaque but for the edges, as on a leaf.
    Stencil,
    Graded,
}

/// A texture and what its texels showed.
#[derive(Clone)]
pub(crate) struct Made<T> {
    pub texture: Texture<T>,
    pub coverage: Coverage,
    /// Only looked into for [`Channel::Bump`].
    pub is_normal_map: bool,
}

/// Textures of one kind. Failures are remembered too.
pub(crate) struct Cache<T>(HashMap<(Source, Recipe), Result<Made<T>, String>>);

pub(crate) struct Textures {
    pub colors: Cache<Srgb8>,
    pub data: Cache<Linear8>,
}

impl Default for Textures {
    fn default() -> Self {
        Self { colors: Cache(HashMap::new()), data: Cache(HashMap::new()) }
    }
}

/// The texels that materials use.
pub(crate) trait Bytes: Texel<Value = Rgba> + From<[u8; 4]> {
    fn bytes(self) -> [u8; 4];
    fn cache(textures: &mut Textures) -> &mut Cache<Self>;
}

impl Bytes for Srgb8 {
    fn bytes(self) -> [u8; 4] {
        self.0.rotate_left(8).to_be_bytes()
    }

    fn cache(textures: &mut Textures) -> &mut Cache<Self> {
        &mut textures.colors
    }
}

impl Bytes for Linear8 {
    fn bytes(self) -> [u8; 4] {
        Srgb8(self.0).bytes()
    }

    fn cache(textures: &mut Textures) -> &mut Cache<Self> {
        &mut textures.data
    }
}

impl Textures {
    /// The texture made from the file at `path`, or a warning.
    pub(crate) fn open<T: Bytes>(
        &mut self,
        path: &std::path::Path,
        recipe: Recipe,
    ) -> raster_scene::Result<Made<T>> {
        let source = Source::File(path.canonicalize().unwrap_or_else(|_| path.into()));
        let read = || match file::read_bytes(path) {
            Ok(bytes) => Ok(bytes.into()),
            Err(Error::File { message, .. }) => Err(message),
            Err(other) => Err(other.to_string()),
        };
        self.make(source, recipe, read)
            .map_err(|why| Error::file(path, format!("this texture is left out: {why}")))
    }

    /// The texture made from `source`, whose bytes `read` fetches if it has not been made before.
    pub(crate) fn make<'a, T: Bytes>(
        &mut self,
        source: Source,
        recipe: Recipe,
        read: impl FnOnce() -> Result<Cow<'a, [u8]>, String>,
    ) -> Result<Made<T>, String> {
        let make = || Ok(recipe.cook(picture::decode(&read()?)?));
        T::cache(self).0.entry((source, recipe)).or_insert_with(make).clone()
    }
}

impl Recipe {
    fn cook<T: Bytes>(self, picture: DynamicImage) -> Made<T> {
        let mut image = picture::texels::<T>(picture);
        let is_normal_map = self.channel == Channel::Bump && is_normal_map(&image);
        let channel = match self.channel {
            Channel::Bump if is_normal_map => Channel::All,
            Channel::Mask if coverage(&image) != Coverage::Opaque => Channel::Number(3),
            channel => channel,
        };
        if (channel, self.remap) != (Channel::All, Remap::Same) {
            let table: [u8; 256] = std::array::from_fn(|x| self.remap.at(x as u8));
            let bend = |byte: u8| table[usize::from(byte)];
            for texel in image.pixels_mut() {
                let bytes @ [r, g, b, a] = texel.bytes();
                *texel = T::from(match channel {
                    Channel::All => [bend(r), bend(g), bend(b), a],
                    Channel::Number(i) => [bend(bytes[i]); 4],
                    _ => [bend((Rgb::from([r, g, b].map(f32::from)).luminance() + 0.5) as u8); 4],
                });
            }
        }
        Made { coverage: coverage(&image), is_normal_map, texture: Texture::new(image) }
    }
}

impl Remap {
    fn at(self, byte: u8) -> u8 {
        let x = Encoding::Linear.decode(byte);
        Encoding::Linear.encode(match self {
            Self::Same => x,
            Self::Line([base, gain]) => f32::from_bits(base) + f32::from_bits(gain) * x,
            Self::RoughnessOf(shininess) => {
                raster_scene::Material::roughness_of(f32::from_bits(shininess) * x)
            }
        })
    }
}

fn coverage<T: Bytes>(image: &Image<T>) -> Coverage {
    let count =
        |range: std::ops::Range<u8>| image.pixels().iter().filter(|t| range.contains(&t.bytes()[3])).count();
    match (count(0..16), count(16..250)) {
        (0, 0) => Coverage::Opaque,
        (clear, partial) if 2 * partial < clear => Coverage::Stencil,
        _ => Coverage::Graded,
    }
}

/// Whether the colours read as unit vectors that on the whole point out of the surface. No grey
/// picture does, and hardly a photograph.
fn is_normal_map<T: Bytes>(image: &Image<T>) -> bool {
    // An odd step does not keep to one column. Black is the unused part of an atlas.
    let samples = image.pixels().iter().step_by((image.pixels().len() / 4096) | 1).map(|texel| texel.bytes());
    let used = samples.filter(|&[r, g, b, _]| r.max(g).max(b) > 16);
    let vectors: Vec<_> =
        used.map(|[r, g, b, _]| Vec3::from([r, g, b].map(|c| f32::from(c) / 127.5 - 1.0))).collect();
    let mean = vectors.iter().sum::<Vec3>() / vectors.len() as f32;
    let units = vectors.iter().filter(|vector| (0.7..1.45).contains(&vector.norm())).count();
    mean.z > 0.5 && mean.xy().amax() < 0.35 * mean.z && 4 * units >= 3 * vectors.len()
}
