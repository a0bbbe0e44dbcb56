//! A model's textures: each made once, with its values in the channels that [`Material`] promises.
//!
//! [`Material`]: raster_scene::Material

use std::{
    borrow::Cow,
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use image::DynamicImage;
use raster_scene::{
    AlphaMode, Encoding, Image, Material, Result, Rgb, Rgba, Texture, limits,
    math::*,
    texture::{Linear8, Srgb8, Texel},
};
use rayon::prelude::*;

use crate::{
    find::Finder,
    picture,
    warnings::{Warnings, in_context},
};

/// Where a picture's bytes are.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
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
pub(crate) struct Conversion {
    pub channel: Channel,
    pub remap: Remap,
}

/// A change to each value `x`. The numbers are bits of `f32`, so that a conversion can be a key.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Remap {
    #[default]
    Same,
    /// `base + gain · x`
    Affine([u32; 2]),
    /// The roughness that goes with this shininess times `x`.
    RoughnessOf(u32),
}

/// What a picture's alpha is like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AlphaKind {
    Opaque,
    /// Clear or opaque but for the edges, as on a leaf.
    Binary,
    Graded,
}

/// A texture and what its texels showed.
#[derive(Clone)]
pub(crate) struct LoadedTexture<T> {
    /// Tells it from the others of its [`Cache`].
    id: usize,
    pub texture: Texture<T>,
    pub alpha: AlphaKind,
    /// Only looked into for [`Channel::Bump`].
    pub is_normal_map: bool,
}

/// Textures of one kind. Failures are remembered too.
type Cache<T> = HashMap<(Origin, Conversion), Option<LoadedTexture<T>>>;

#[derive(Default)]
pub(crate) struct Textures {
    /// Whether pictures are taken as they are stored, whichever way up their EXIF data says that they are.
    pub ignores_exif: bool,
    colors: Cache<Srgb8>,
    data: Cache<Linear8>,
    /// By the ids of a colour texture and a mask.
    masked: HashMap<[usize; 2], Texture>,
    emission_by_data: Masked<Linear8>,
    emission_by_color: Masked<Srgb8>,
    /// During a rehearsal, the textures that have been asked for.
    requests: Option<Vec<Request>>,
}

/// A texture that is yet to be made.
struct Request {
    key: (Origin, Conversion),
    is_color: bool,
    bytes: Vec<u8>,
}

/// The texels that materials use.
pub(crate) trait ByteTexel: Texel<Value = Rgba> + From<[u8; 4]> {
    const IS_COLOR: bool;

    fn bytes(self) -> [u8; 4];
    fn cache(textures: &mut Textures) -> &mut Cache<Self>;
}

impl ByteTexel for Srgb8 {
    const IS_COLOR: bool = true;

    fn bytes(self) -> [u8; 4] {
        self.0.rotate_left(8).to_be_bytes()
    }

    fn cache(textures: &mut Textures) -> &mut Cache<Self> {
        &mut textures.colors
    }
}

impl ByteTexel for Linear8 {
    const IS_COLOR: bool = false;

    fn bytes(self) -> [u8; 4] {
        Srgb8(self.0).bytes()
    }

    fn cache(textures: &mut Textures) -> &mut Cache<Self> {
        &mut textures.data
    }
}

impl Textures {
    /// The texture made from the file at `path`. If there can be none, it adds a warning.
    pub(crate) fn open<T: ByteTexel>(
        &mut self,
        path: &Path,
        conversion: Conversion,
        finder: &Finder,
        warnings: &mut Warnings,
    ) -> Option<LoadedTexture<T>> {
        let origin = Origin::File(finder.identity(path));
        let read = || Ok(finder.read(path)?.into());
        let texture = self.get(origin, conversion, path, read);
        texture.map_err(|error| warnings.add(in_context("this texture is left out", error))).ok()?
    }

    /// The texture made from `origin`, which is in the file at `path`. Only the first call for it has `read` fetch
    /// the bytes, and only that can be an error; after one the result is `None`.
    pub(crate) fn get<'a, T: ByteTexel>(
        &mut self,
        origin: Origin,
        conversion: Conversion,
        path: &Path,
        read: impl FnOnce() -> Result<Cow<'a, [u8]>>,
    ) -> Result<Option<LoadedTexture<T>>> {
        if let Some(mut requests) = self.requests.take() {
            let key = (origin, conversion);
            if T::cache(self).insert(key.clone(), None).is_none() {
                let bytes = read().ok().filter(|bytes| limits::check_memory(bytes.len() as u64).is_ok());
                requests.extend(bytes.map(|bytes| Request {
                    key,
                    is_color: T::IS_COLOR,
                    bytes: bytes.into(),
                }));
            }
            self.requests = Some(requests);
            return Ok(None);
        }
        let (ignores_exif, cache) = (self.ignores_exif, T::cache(self));
        let id = cache.len();
        Ok(match cache.entry((origin, conversion)) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => {
                let slot = entry.insert(None);
                *slot = Some(conversion.apply(picture::decode(&read()?, path, ignores_exif, 1)?, id));
                slot.clone()
            }
        })
    }

    /// Until [`make_requested`](Self::make_requested), textures are only noted, and none is returned.
    pub(crate) fn start_rehearsal(&mut self) {
        self.requests = Some(Vec::new());
    }

    /// Makes the noted textures in parallel. One that fails is tried again when it is asked for, which reports why.
    pub(crate) fn make_requested(&mut self) {
        let mut requests = self.requests.take().unwrap_or_default();
        // The slowest should not be the last to start.
        requests.sort_by_key(|request| std::cmp::Reverse(request.bytes.len()));
        let (ignores_exif, at_once) =
            (self.ignores_exif, requests.len().min(2 * rayon::current_num_threads()));
        (self.colors, self.data) = Default::default();
        let textures = Mutex::new(self);
        requests.into_iter().par_bridge().for_each(|Request { key, is_color, bytes }| match picture::decode(
            &bytes,
            Path::new(""),
            ignores_exif,
            at_once,
        ) {
            Ok(picture) if is_color => Self::add::<Srgb8>(&textures, key, picture),
            Ok(picture) => Self::add::<Linear8>(&textures, key, picture),
            Err(_) => {}
        });
    }

    fn add<T: ByteTexel>(textures: &Mutex<&mut Self>, key: (Origin, Conversion), picture: DynamicImage) {
        let loaded = key.1.apply::<T>(picture, 0);
        let mut textures = textures.lock().unwrap_or_else(PoisonError::into_inner);
        let cache = T::cache(&mut textures);
        cache.insert(key, Some(LoadedTexture { id: cache.len(), ..loaded }));
    }

    /// `color` with its alpha multiplied by `mask`'s, if there is memory for it.
    pub(crate) fn masked(
        &mut self,
        color: &LoadedTexture<Srgb8>,
        mask: &LoadedTexture<Linear8>,
    ) -> Option<Texture> {
        check_masking(&color.texture, &mask.texture)?;
        let make = || color.texture.masked(&mask.texture, |own, mask| own * mask);
        Some(self.masked.entry([color.id, mask.id]).or_insert_with(make).clone())
    }

    /// Gives `material`'s emission map the alpha of the map that cuts it out, so that what is clear dims nothing.
    pub(crate) fn mask_emission(&mut self, material: &mut Material) {
        let Material { emission_map: Some(emission), color_map, alpha_map, alpha_mode, .. } = material else {
            return;
        };
        let placement = (emission.transform, emission.uv_set);
        let texture = &mut emission.texture;
        match (alpha_map, color_map) {
            _ if *alpha_mode == AlphaMode::Opaque => {}
            (Some(mask), _) if (mask.transform, mask.uv_set) == placement => {
                mask_once(&mut self.emission_by_data, texture, &mask.texture);
            }
            (None, Some(mask)) if (mask.transform, mask.uv_set) == placement && !mask.texture.is_opaque() => {
                mask_once(&mut self.emission_by_color, texture, &mask.texture);
            }
            _ => {}
        }
    }
}

/// Textures and masks, and what they have made.
type Masked<M> = Vec<(Texture, Texture<M>, Texture)>;

fn mask_once<M: Texel<Value = Rgba>>(made: &mut Masked<M>, texture: &mut Texture, mask: &Texture<M>) {
    if let Some((.., masked)) = made.iter().find(|made| made.0.is_same(texture) && made.1.is_same(mask)) {
        *texture = masked.clone();
    } else if check_masking(texture, mask).is_some() {
        let masked = texture.masked(mask, |_, mask| mask);
        made.push((std::mem::replace(texture, masked.clone()), mask.clone(), masked));
    }
}

fn check_masking<M: Texel>(texture: &Texture, mask: &Texture<M>) -> Option<()> {
    let texels = texture.width().max(mask.width()) * texture.height().max(mask.height());
    limits::check_memory(12 * texels as u64).ok()
}

impl Conversion {
    fn apply<T: ByteTexel>(self, picture: DynamicImage, id: usize) -> LoadedTexture<T> {
        if self == Self::default() {
            let texture = picture::texture::<T>(picture);
            let alpha = if texture.is_opaque() { AlphaKind::Opaque } else { alpha_kind(texture.texels()) };
            return LoadedTexture { id, alpha, is_normal_map: false, texture };
        }
        let mut image = picture::texels::<T>(picture);
        let is_normal_map = self.channel == Channel::Bump && is_normal_map(&image);
        let channel = match self.channel {
            Channel::Bump if is_normal_map => Channel::All,
            Channel::Mask if alpha_kind(image.pixels().iter()) != AlphaKind::Opaque => Channel::Number(3),
            channel => channel,
        };
        if (channel, self.remap) != (Channel::All, Remap::Same) {
            let table: [u8; 256] = std::array::from_fn(|x| self.remap.at(x as u8));
            let remap = |byte: u8| table[usize::from(byte)];
            for texel in image.pixels_mut() {
                let bytes @ [r, g, b, a] = texel.bytes();
                *texel = T::from(match channel {
                    Channel::All => [remap(r), remap(g), remap(b), a],
                    Channel::Number(i) => [remap(bytes[i]); 4],
                    _ => [remap((Rgb::from([r, g, b].map(f32::from)).luminance() + 0.5) as u8); 4],
                });
            }
        }
        LoadedTexture {
            id,
            alpha: alpha_kind(image.pixels().iter()),
            is_normal_map,
            texture: Texture::new(image),
        }
    }
}

impl Remap {
    fn at(self, byte: u8) -> u8 {
        let x = Encoding::Linear.decode(byte);
        Encoding::Linear.encode(match self {
            Self::Same => x,
            Self::Affine([base, gain]) => f32::from_bits(base) + f32::from_bits(gain) * x,
            Self::RoughnessOf(shininess) => Material::roughness_of(f32::from_bits(shininess) * x),
        })
    }
}

fn alpha_kind<'a, T: ByteTexel>(texels: impl Iterator<Item = &'a T>) -> AlphaKind {
    let mut histogram = [0; 256];
    texels.for_each(|texel| histogram[usize::from(texel.bytes()[3])] += 1);
    let count = |range: std::ops::Range<usize>| histogram[range].iter().sum::<usize>();
    match (count(0..16), count(16..250)) {
        (0, 0) => AlphaKind::Opaque,
        // A faint veil with holes has no solid part, and a cutoff would remove it all.
        (clear, partial) if 2 * partial < clear && count(16..128) <= 4 * count(128..256) => AlphaKind::Binary,
        _ => AlphaKind::Graded,
    }
}

/// Whether the colours read as unit vectors that on the whole point out of the surface. No grey
/// picture does, and hardly a photograph.
fn is_normal_map<T: ByteTexel>(image: &Image<T>) -> bool {
    // An odd step does not keep to one column. Black is the unused part of an atlas.
    let samples = image.pixels().iter().step_by((image.pixels().len() / 4096) | 1).map(|texel| texel.bytes());
    let used = samples.filter(|&[r, g, b, _]| r.max(g).max(b) > 16);
    let vectors: Vec<_> =
        used.map(|[r, g, b, _]| Vec3::from([r, g, b].map(|c| f32::from(c) / 127.5 - 1.0))).collect();
    let mean = vectors.iter().sum::<Vec3>() / vectors.len() as f32;
    let units = vectors.iter().filter(|vector| (0.7..1.45).contains(&vector.norm())).count();
    mean.z > 0.5 && mean.xy().amax() < 0.35 * mean.z && 4 * units >= 3 * vectors.len()
}
