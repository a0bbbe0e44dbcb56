//! A sky that needs no file. It is painted, not simulated.

use std::f32::consts::{PI, TAU};

use raster::{LANES, Result, prelude::*};
use rayon::prelude::*;

const ZENITH: Rgb = Rgb::new(0.07, 0.19, 0.52);
const HORIZON: Rgb = Rgb::new(0.66, 0.72, 0.80);
const GROUND: Rgb = Rgb::new(0.13, 0.11, 0.09);
const SUNLIGHT: Rgb = Rgb::new(1.0, 0.84, 0.62);

/// A fair day as an equirectangular panorama `width` pixels wide, for [`Environment::new`](crate::Environment::new).
///
/// The sun's glow is in it, but little of its power: add a directional light for that, which can cast shadows.
///
/// # Errors
/// If `width` is below 2 or above the limit for pictures.
pub fn sky(to_sun: UnitVec3, width: usize) -> Result<Image<Rgb>> {
    let mut panorama = Image::new(width, width / 2, Rgb::BLACK)?;
    panorama.pixels_mut().par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        let (ring, height) = (TAU * (y as f32 + 0.5) / width as f32).min(PI).sin_cos();
        if height < 0.0 {
            return row.fill(
                GROUND.lerp(HORIZON, 0.35 * fast::exp(6.0 * height) + 0.65 * fast::exp(60.0 * height)),
            );
        }
        for (chunk, pixels) in row.chunks_mut(LANES).enumerate() {
            let colors = lanes!(|i| {
                let longitude = TAU * (((chunk * LANES + i) as i32 as f32 + 0.5) / width as f32 - 0.5);
                above_horizon(
                    vec3(ring * fast::sin(longitude), height, -ring * fast::cos(longitude)),
                    *to_sun,
                )
            });
            pixels.iter_mut().zip(colors.iter()).for_each(|(pixel, color)| *pixel = color);
        }
    });
    Ok(panorama)
}

#[inline(always)]
fn above_horizon(direction: Vec3, to_sun: Vec3) -> Rgb {
    let height = direction.y;
    let from_sun = 1.0 - direction.dot(&to_sun);
    let glow = 0.35 * fast::exp(-5.0 * from_sun)
        + 1.5 * fast::exp(-80.0 * from_sun)
        + 12.0 * fast::exp(-1500.0 * from_sun);
    let overhead = vec2(direction.x, direction.z) / (height + 0.25);
    let cloud = fast::smoothstep(0.05, 0.9, billows(overhead)) * fast::smoothstep(0.0, 0.15, height);
    let clear = ZENITH.lerp(HORIZON, fast::exp(-4.5 * height));
    clear.lerp(Rgb::new(1.0, 0.98, 0.95), 0.85 * cloud)
        + SUNLIGHT * (glow * fast::smoothstep(0.0, 0.05, height))
}

/// Waves of ever smaller size, each turned and bent by the one before.
#[inline(always)]
fn billows(mut p: Vec2) -> f32 {
    let (mut sum, mut strength) = (0.0, 0.6);
    p *= 1.6;
    for _ in 0..5 {
        let (a, b) = (fast::sin(p.x + 1.7), fast::sin(p.y + 0.4));
        sum += strength * a * b;
        p = vec2(1.6 * p.x - 1.2 * p.y + 0.8 * b, 1.2 * p.x + 1.6 * p.y + 0.8 * a);
        strength *= 0.55;
    }
    sum
}
