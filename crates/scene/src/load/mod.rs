//! Reading models and pictures from files.

mod file;

use std::path::Path;

pub use self::file::read_text;
use crate::{Encoding, Error, Image, Mesh, Picture, Result, Rgb, Texture, Vertex, math::*, texture::Texel};

fn decode(path: &Path) -> Result<image::DynamicImage> {
    let read = || image::ImageReader::open(path)?.with_guessed_format()?.decode();
    read().map_err(|error| Error::file(path, error))
}

impl<T: Texel + From<[u8; 4]>> Texture<T> {
    /// Reads a picture file as a texture.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let image = decode(path.as_ref())?.into_rgba8();
        let texels = image.pixels().map(|pixel| pixel.0.into()).collect();
        Ok(Self::new(Image::from_pixels(image.width() as usize, image.height() as usize, texels)?))
    }
}

impl Picture {
    /// Reads the bytes of a picture file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::try_from(&decode(path.as_ref())?.into_rgb8())
    }
}

impl Image<Rgb> {
    /// Reads a picture file as linear light: HDR and EXR as they are, the others from sRGB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        use image::DynamicImage::{ImageRgb32F, ImageRgba32F};
        match decode(path.as_ref())? {
            light @ (ImageRgb32F(_) | ImageRgba32F(_)) => Self::try_from(&light.into_rgb32f()),
            bytes => {
                Ok(Picture { encoding: Encoding::Srgb, ..Picture::try_from(&bytes.into_rgb8())? }.decode())
            }
        }
    }
}

impl Mesh {
    /// Reads all the triangles of an OBJ file as one mesh.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (models, _) = tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS).map_err(|e| Error::file(path, e))?;
        let mut whole = Self::default();
        for tobj::Model { mesh, .. } in models {
            let vertex = |i: usize| Vertex {
                position: Vec3::from_row_slice(&mesh.positions[3 * i..][..3]),
                normal: mesh.normals.get(3 * i..3 * i + 3).map_or(Vec3::zeros(), Vec3::from_row_slice),
                uv: mesh.texcoords.get(2 * i..2 * i + 2).map_or(Vec2::zeros(), Vec2::from_row_slice),
            };
            let vertices = (0..mesh.positions.len() / 3).map(vertex).collect();
            let mut part = Self { vertices, triangles: mesh.indices.as_chunks().0.to_vec() };
            if mesh.normals.is_empty() {
                part.smooth_normals();
            }
            whole.append(part);
        }
        Ok(whole)
    }
}

/// Reads a model file with its materials and textures.
pub fn load(path: impl AsRef<Path>) -> Result<crate::Model> {
    Ok(Mesh::open(path)?.into())
}
