//! A photographer's studio that needs no file. Metal is seen only by what it reflects, so it needs something to reflect.

use raster::{Result, prelude::*};

/// A rectangle of light. Its place and half its size are in degrees of longitude and latitude.
struct Softbox {
    center: Vec2,
    half_size: Vec2,
    radiance: f32,
}

/// The key light, the fill, two rim lights and one overhead. The camera is at longitude 0.
const SOFTBOXES: [Softbox; 5] = [
    Softbox { center: vec2(-45.0, 35.0), half_size: vec2(20.0, 16.0), radiance: 2.6 },
    Softbox { center: vec2(55.0, 8.0), half_size: vec2(13.0, 24.0), radiance: 1.7 },
    Softbox { center: vec2(140.0, 20.0), half_size: vec2(9.0, 26.0), radiance: 2.6 },
    Softbox { center: vec2(-120.0, 12.0), half_size: vec2(9.0, 26.0), radiance: 2.0 },
    Softbox { center: vec2(0.0, 90.0), half_size: vec2(360.0, 18.0), radiance: 1.2 },
];

/// A grey room with white softboxes, as an equirectangular panorama `width` pixels wide, for
/// [`Environment::new`](crate::Environment::new). It is arranged for a camera that stands `yaw` round the y axis from +z.
///
/// # Errors
/// If `width` is below 2 or above the limit for pictures.
pub fn studio(yaw: Angle, width: usize) -> Result<Image<Rgb>> {
    Image::from_fn(width, width / 2, |x, y| {
        let at = vec2(x as f32 + 0.5, y as f32 + 0.5) * (360.0 / width as f32);
        let longitude = (180.0 - at.x - yaw.to_degrees()).rem_euclid(360.0) - 180.0;
        Rgb::gray(radiance(vec2(longitude, 90.0 - at.y)))
    })
}

fn radiance(at: Vec2) -> f32 {
    // The floor is lit in front of the camera, so that upright metal, which mirrors it from above, is not dark.
    let floor =
        0.10 + 0.32 * fast::smoothstep(110.0, 10.0, at.x.abs()) * fast::smoothstep(-75.0, -15.0, at.y);
    let walls = 0.16 + 0.16 * fast::smoothstep(150.0, 20.0, at.x.abs());
    let room = floor + (walls - floor) * fast::smoothstep(-12.0, -6.0, at.y);
    let light = |softbox: &Softbox| {
        let inside = softbox.half_size - (at - softbox.center).abs();
        softbox.radiance * fast::smoothstep(-2.0, 2.0, inside.x) * fast::smoothstep(-2.0, 2.0, inside.y)
    };
    room + SOFTBOXES.iter().map(light).sum::<f32>()
}
