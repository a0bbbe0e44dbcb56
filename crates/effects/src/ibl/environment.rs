//! A picture of the surroundings, prefiltered for every roughness.

use std::{
    f32::consts::{PI, TAU},
    path::Path,
};

use raster::{
    Error, LANES, Result, Wide,
    brdf::{Basis, Distribution, Ggx},
    prelude::*,
    texture::{CubeMap, CubeTexel, Texel},
};
use rayon::prelude::*;

use super::{table::hammersley, texels::Rgb9e5};

/// The side of the irradiance map.
const IRRADIANCE_SIDE: usize = 16;
/// The side of the roughest prefiltered level.
const ROUGHEST_SIDE: usize = 8;

/// Light from all round, ready for image-based lighting.
///
/// ```
/// # use raster::prelude::*;
/// let overcast = raster_effects::Environment::new(&Image::new(8, 4, Rgb::gray(2.0))?);
/// assert!((overcast.diffuse(Vec3::y()).g - 2.0).abs() < 0.01);
/// # Ok::<(), raster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Environment {
    /// The radiance that 1 stands for in the maps, which keeps any picture within their range.
    pub(super) scale: f32,
    panorama: Texture<Rgb9e5>,
    /// Over π, so that it is the radiance of a white diffuse surface.
    irradiance: CubeMap<Rgb9e5>,
    /// Roughness rises evenly from 0 in the first level to 1 in the last.
    prefiltered: CubeMap<Rgb9e5>,
}

impl Environment {
    /// Prepares an equirectangular `panorama`, whose top row is +y and whose middle is −z.
    /// Negative values and NaN count as black, and infinity as the brightest finite value.
    pub fn new(panorama: &Image<Rgb>) -> Self {
        let (width, height) = panorama.size();
        let rows = panorama.pixels().par_chunks(width);
        let finite =
            |pixel: &Rgb| if pixel.max_channel() < f32::INFINITY { pixel.max_channel() } else { 0.0 };
        let brightest = rows.map(|row| row.iter().map(finite).fold(0.0, fast::max)).reduce(|| 0.0, fast::max);
        let scale = (brightest / Rgb9e5::MAX).max(1e-20);
        let encode = |y: usize, row: &mut [Rgb9e5]| {
            let pixels = &panorama.pixels()[y * width..];
            row.iter_mut()
                .zip(pixels)
                .for_each(|(texel, &pixel)| *texel = Rgb9e5::from_value(pixel * scale.recip()));
        };
        let panorama = Texture::from_rows(width, height, encode).expect("it is an image's size");
        let panorama = panorama.wrapped_each(Wrap::Repeat, Wrap::Clamp);
        let side = (width / 4).next_power_of_two().clamp(64, 256);
        let (irradiance, prefiltered) = cube_maps(&panorama, side).expect("the side is a small power of two");
        Self { scale, panorama, irradiance, prefiltered }
    }

    /// Reads and prepares an equirectangular picture, best an HDR or EXR one.
    ///
    /// # Errors
    /// If the file cannot be read, or is higher than it is wide.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let panorama = Image::open(&path)?;
        let (width, height) = panorama.size();
        if width < height {
            let message = format!(
                "{width}x{height} is not a panorama; use an equirectangular one, twice as wide as high"
            );
            return Err(Error::file(path, message));
        }
        Ok(Self::new(&panorama))
    }

    /// The radiance that arrives from `direction`.
    #[inline(always)]
    pub fn radiance(&self, direction: Vec3) -> Rgb {
        self.panorama.bilinear(to_uv(direction)) * self.scale
    }

    /// The radiance of a white diffuse surface that faces along `normal`: its irradiance over π.
    #[inline(always)]
    pub fn diffuse(&self, normal: Vec3) -> Rgb {
        self.irradiance.bilinear(normal) * self.scale
    }

    /// The mean radiance in the GGX lobe of this `roughness` round `direction`.
    #[inline(always)]
    pub fn prefiltered(&self, direction: Vec3, roughness: f32) -> Rgb {
        self.prefiltered.trilinear(direction, roughness * self.prefiltered.coarsest() as f32) * self.scale
    }

    /// [`radiance`](Self::radiance) for each lane. A wide lookup reads texels quicker than a loop of scalar ones.
    #[inline(always)]
    pub(super) fn wide_radiance(&self, direction: impl Fn(usize) -> Vec3) -> Wide<Rgb> {
        self.panorama.bilinear(lanes!(|i| to_uv(direction(i)))) * self.scale
    }

    /// [`diffuse`](Self::diffuse) for each lane, over the `scale`.
    pub(super) fn wide_diffuse(&self, normals: &Wide<Vec3>) -> Wide<Rgb> {
        match normals.uniform() {
            Some(flat) => Wide::splat(self.irradiance.bilinear(flat)),
            None => self.irradiance.bilinear(normals),
        }
    }

    /// Likewise [`prefiltered`](Self::prefiltered).
    pub(super) fn wide_prefiltered(&self, directions: &Wide<Vec3>, roughness: &Wide<f32>) -> Wide<Rgb> {
        self.prefiltered.trilinear(directions, *roughness * self.prefiltered.coarsest() as f32)
    }

    /// The picture that it was made from.
    pub fn panorama(&self) -> Image<Rgb> {
        self.panorama.to_image().map(|&radiance| radiance * self.scale)
    }
}

/// The irradiance map and the prefiltered map, whose sharpest level is `side` wide.
fn cube_maps(panorama: &Texture<Rgb9e5>, side: usize) -> Result<(CubeMap<Rgb9e5>, CubeMap<Rgb9e5>)> {
    let (mut levels, last) = (vec![to_cube(panorama, side)], (side / ROUGHEST_SIDE).ilog2());
    let radiance = CubeMap::new(side, levels[0].clone())?;
    for level in 1..=last {
        let prefilter = if level == 1 { prefilter_by_sampling } else { prefilter_by_quadrature };
        levels.push(prefilter(&radiance, side >> level, (level as f32 / last as f32).powi(2)));
    }
    let irradiance = prefilter_by_quadrature(&radiance, IRRADIANCE_SIDE, 1.0);
    Ok((CubeMap::new(IRRADIANCE_SIDE, irradiance)?, CubeMap::from_levels(side, &levels)?))
}

/// Longitude and latitude, each from 0 to 1.
#[inline(always)]
fn to_uv(d: Vec3) -> Vec2 {
    let latitude = fast::atan2(d.y, (d.x * d.x + d.z * d.z).sqrt());
    vec2(0.5 + fast::atan2(d.x, -d.z) * (1.0 / TAU), 0.5 + latitude * (1.0 / PI))
}

/// One level of a cube map, from `values` for 64 directions at a time.
fn level(side: usize, values: impl Fn(&Wide<Vec3>) -> Wide<Rgb> + Sync) -> Vec<Rgb9e5> {
    let mut texels = vec![Rgb9e5::BLACK; 6 * side * side];
    texels.par_chunks_mut(LANES).enumerate().for_each(|(chunk, texels)| {
        let directions: [Vec3; LANES] =
            std::array::from_fn(|i| CubeTexel::new(side, chunk * LANES + i).direction);
        let values = values(&lanes!(|i| directions[i]));
        texels.iter_mut().zip(values.iter()).for_each(|(texel, value)| *texel = Rgb9e5::from_value(value));
    });
    texels
}

/// Four lookups for each texel, in a mipmap level as coarse as their spacing, so that a small sun is never missed.
fn to_cube(panorama: &Texture<Rgb9e5>, side: usize) -> Vec<Rgb9e5> {
    let (mip, step) = ((panorama.width() as f32 / (4 * side) as f32).log2(), 0.4 / side as f32);
    level(side, |centers| {
        let mut sum = Wide::splat(Rgb::BLACK);
        for &(x, y) in &[(-step, -step), (-step, step), (step, -step), (step, step)] {
            sum.accumulate(inline!(|i| panorama
                .trilinear(to_uv(Basis::new(centers.get(i)).to_world(vec3(x, y, 1.0))), mip)
                * 0.25));
        }
        sum
    })
}

/// Convolves with the GGX lobe of width `alpha` as it is seen head-on, times the cosine: a plain sum over all the texels
/// of a small level. At `alpha = 1` facets face all ways equally, and this is the irradiance over π.
fn prefilter_by_quadrature(radiance: &CubeMap<Rgb9e5>, side: usize, alpha: f32) -> Vec<Rgb9e5> {
    let coarse = side.clamp(16, 32);
    let mip = (radiance.side() / coarse).ilog2() as f32;
    let texels = (0..6 * coarse * coarse).map(|i| CubeTexel::new(coarse, i));
    let light = |t: CubeTexel| radiance.trilinear(t.direction, mip).with_alpha(1.0) * t.solid_angle;
    let lights: Vec<_> = texels.map(|texel| (texel.direction, light(texel))).collect();
    level(side, |normals| {
        // Alpha adds up the weights.
        let mut sum = Wide::splat(Rgba::default());
        for &(direction, light) in &lights {
            sum.accumulate(inline!(|i| {
                let cosine = fast::saturate(normals.get(i).dot(&direction));
                let half = vec3((0.5 - 0.5 * cosine).sqrt(), 0.0, (0.5 + 0.5 * cosine).sqrt());
                light * (Ggx::ndf(alpha, half) * cosine)
            }));
        }
        sum.rgb / sum.alpha
    })
}

/// The same for a narrow lobe, by importance sampling. Each sample reads the mipmap level whose texels are
/// as large as its share of the lobe (Křivánek and Colbert, 2008), so a few samples leave no speckles.
fn prefilter_by_sampling(radiance: &CubeMap<Rgb9e5>, side: usize, alpha: f32) -> Vec<Rgb9e5> {
    const SAMPLES: u32 = 64;
    let texel = 4.0 * PI / (6 * radiance.side().pow(2)) as f32;
    let sample = |index| {
        let half = Ggx::sample(alpha, Vec3::z(), hammersley(index, SAMPLES));
        let share = 4.0 / (SAMPLES as f32 * Ggx::ndf(alpha, half));
        (reflect(Vec3::z(), half), 0.5 * (share / texel).log2() + 0.5)
    };
    let samples: Vec<_> = (0..SAMPLES).map(sample).filter(|(wi, _)| wi.z > 0.0).collect();
    let total: f32 = samples.iter().map(|(wi, _)| wi.z).sum();
    level(side, |normals| {
        let mut sum = Wide::splat(Rgb::BLACK);
        for &(wi, mip) in &samples {
            sum.accumulate(inline!(|i| {
                radiance.trilinear(Basis::new(normals.get(i)).to_world(wi), mip) * (wi.z / total)
            }));
        }
        sum
    })
}
