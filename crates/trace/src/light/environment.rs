//! Light from infinitely far away, in every direction.

use std::f32::consts::{PI, TAU};

use raster_scene::{Image, Rgb, Texture, fast, math::*, texture::Wrap};
use rayon::prelude::*;

use crate::Discrete;

/// What a ray sees when it leaves the scene. The default is black.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// The mean over all directions.
    mean: Rgb,
    map: Option<Map>,
}

/// A panorama, and a way to pick its texels by how much light they give: a row, then a texel in it.
#[derive(Clone, Debug)]
struct Map {
    texture: Texture<Rgb>,
    rows: Discrete,
    columns: Vec<Option<Discrete>>,
}

impl Environment {
    /// The same `radiance` from everywhere.
    pub fn uniform(radiance: Rgb) -> Self {
        Self { mean: radiance, map: None }
    }

    /// An equirectangular panorama, with +y at its top, −z in its middle and +x to the right of that.
    /// Negative and non-finite values count as zero.
    pub fn panorama(image: &Image<Rgb>) -> Self {
        let image = image.map(|color| color.map(|x| if x.is_finite() { x.max(0.0) } else { 0.0 }));
        let (width, height) = image.size();
        let row_area = |y: usize| (PI * (y as f32 + 0.5) / height as f32).sin();
        let weigh_row = |y: usize| {
            // Filtering spreads a texel's light over its neighbours, so they must be picked too.
            let blur = |a: f32, b: f32, c: f32| 0.125 * a + 0.75 * b + 0.125 * c;
            let light = |x, y| image[(x, y)].max_channel();
            let column =
                |x| blur(light(x, y.saturating_sub(1)), light(x, y), light(x, (y + 1).min(height - 1)));
            let columns: Vec<f32> = (0..width).map(column).collect();
            let weight = |x| blur(columns[(x + width - 1) % width], columns[x], columns[(x + 1) % width]);
            ((0..width).map(weight).sum::<f32>() * row_area(y), Discrete::new((0..width).map(weight)))
        };
        let (weights, columns): (Vec<f32>, Vec<_>) = (0..height).into_par_iter().map(weigh_row).unzip();
        let Some(rows) = Discrete::new(weights) else { return Self::default() };
        let row_light = |(y, row): (usize, &[Rgb])| row.iter().copied().sum::<Rgb>() * row_area(y);
        let total: Rgb = image.pixels().chunks(width).enumerate().map(row_light).sum();
        let mean = total / (width as f32 * (0..height).map(row_area).sum::<f32>());
        let texture = Texture::new(image).wrapped_each(Wrap::Repeat, Wrap::Clamp);
        Self { mean, map: Some(Map { texture, rows, columns }) }
    }

    /// The mean radiance over all directions.
    pub fn mean(&self) -> Rgb {
        self.mean
    }

    /// The radiance seen along the unit `direction`.
    #[inline]
    pub fn radiance(&self, direction: Vec3) -> Rgb {
        self.map.as_ref().map_or(self.mean, |map| map.radiance(place(direction).0))
    }

    /// Whether some directions are brighter than others, so that [`sample`](Self::sample) can help.
    pub(crate) fn is_uneven(&self) -> bool {
        self.map.is_some()
    }

    /// Turns `u`, uniform in the unit square, into a direction that favours the bright parts.
    /// Returns it with its radiance and its [`density`](Self::density).
    pub fn sample(&self, u: Vec2) -> (Vec3, Rgb, f32) {
        let Some(map) = &self.map else {
            return (raster_scene::brdf::warp::cap(u, 2.0), self.mean, 0.5 / TAU);
        };
        let (y, down) = map.rows.sample(u.y);
        let (x, across) = map.columns[y].as_ref().map_or((0, u.x), |row| row.sample(u.x));
        let place = vec2(
            (x as f32 + across) / map.texture.width() as f32,
            (y as f32 + down) / map.texture.height() as f32,
        );
        let (around, sin, cos) = (TAU * (place.x - 0.5), fast::sin(PI * place.y), fast::cos(PI * place.y));
        (
            vec3(sin * fast::sin(around), cos, -sin * fast::cos(around)),
            map.radiance(place),
            map.density(x, y, sin),
        )
    }

    /// The probability per unit of solid angle that [`sample`](Self::sample) gives `direction`.
    pub fn density(&self, direction: Vec3) -> f32 {
        let Some(map) = &self.map else { return 0.5 / TAU };
        let (place, sin) = place(direction);
        let texel = |along: f32, count: usize| ((along * count as f32) as usize).min(count - 1);
        map.density(texel(place.x, map.texture.width()), texel(place.y, map.texture.height()), sin)
    }
}

impl Map {
    #[inline]
    fn radiance(&self, place: Vec2) -> Rgb {
        self.texture.bilinear(vec2(place.x, 1.0 - place.y))
    }

    /// A texel covers a solid angle of `2π² sin θ / texels`.
    fn density(&self, x: usize, y: usize, sin: f32) -> f32 {
        let chance = self.rows.chance(y) * self.columns[y].as_ref().map_or(0.0, |row| row.chance(x));
        chance * (self.texture.width() * self.texture.height()) as f32 / (PI * TAU * fast::max(sin, 1e-6))
    }
}

/// Where `d` falls on a panorama, from (0, 0) at the top left to (1, 1); and the sine of its angle to +y.
#[inline]
fn place(d: Vec3) -> (Vec2, f32) {
    let sin = (d.x * d.x + d.z * d.z).sqrt();
    (vec2(0.5 + fast::atan2(d.x, -d.z) * (1.0 / TAU), fast::atan2(sin, d.y) * (1.0 / PI)), sin)
}
