//! Texture lookups for a whole batch at once, with the choice of filter made outside the loops.

use std::{convert::identity, mem::MaybeUninit};

use raster_scene::{
    Texture,
    math::*,
    texture::{Cell, CubeMap, Direction, Filter, Footprint, Texel, Uv},
};

use super::{Channels, LANES, Wide};
use crate::inline;

impl<T: Texel<Value: Channels>> Uv<T> for Wide<Vec2> {
    type Value = Wide<T::Value>;
    type Level = Wide<f32>;

    fn nearest(self, texture: &Texture<T>) -> Self::Value {
        self.map(inline!(|uv| texture.nearest(uv)))
    }

    fn bilinear(self, texture: &Texture<T>) -> Self::Value {
        bilinear(texture, &locate(texture, inline!(|i| (self.get(i), 0))))
    }

    fn trilinear(self, texture: &Texture<T>, level: Wide<f32>) -> Self::Value {
        trilinear(texture, &Wide::vec3(self.x, self.y, level))
    }
}

impl<T: Texel<Value: Channels>> Direction<T> for Wide<Vec3> {
    type Value = Wide<T::Value>;
    type Level = Wide<f32>;

    fn bilinear(self, cube: &CubeMap<T>) -> Self::Value {
        self.map(inline!(|direction| cube.bilinear(direction)))
    }

    fn trilinear(self, cube: &CubeMap<T>, level: Wide<f32>) -> Self::Value {
        Wide::from_fn(inline!(|i| cube.trilinear(self.get(i), level.get(i))))
    }
}

impl Wide<Footprint> {
    /// [`Texture::sample`] for each lane.
    pub fn sample<T: Texel<Value: Channels>>(&self, texture: &Texture<T>, filter: Filter) -> Wide<T::Value> {
        match filter {
            Filter::Nearest => texture.nearest(self.uv),
            Filter::Bilinear => texture.bilinear(self.uv),
            Filter::Trilinear => trilinear(texture, &self.map(inline!(|at| place(texture, at)))),
            Filter::Anisotropic => anisotropic(texture, self),
        }
    }
}

/// A uv and a mipmap level.
#[inline(always)]
pub fn place<T: Texel>(texture: &Texture<T>, at: Footprint) -> Vec3 {
    vec3(at.uv.x, at.uv.y, texture.mip_level(at))
}

/// A [`Cell`] in each lane. Its rows are kept as their bits.
pub struct Cells(Wide<[f32; 4]>);

impl Cells {
    #[inline(always)]
    fn new(cell: impl Fn(usize) -> Cell) -> Self {
        Self(Wide::from_fn(inline!(|i| {
            let Cell { rows: [upper, lower], s, t } = cell(i);
            [f32::from_bits(upper as u32), f32::from_bits(lower as u32), s, t]
        })))
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Cell {
        let [upper, lower, s, t] = self.0.get(lane);
        Cell { rows: [upper.to_bits() as i32, lower.to_bits() as i32], s, t }
    }
}

/// The cells at the uv and the level that `ask(lane)` gives.
#[inline(always)]
pub fn locate<T: Texel>(texture: &Texture<T>, ask: impl Fn(usize) -> (Vec2, i32)) -> Cells {
    if texture.repeats() {
        Cells::new(inline!(|i| {
            let (uv, level) = ask(i);
            texture.locate_repeating(uv, level)
        }))
    } else {
        Cells::new(inline!(|i| {
            let (uv, level) = ask(i);
            texture.locate(uv, level)
        }))
    }
}

pub fn bilinear<T: Texel<Value: Channels>>(texture: &Texture<T>, cells: &Cells) -> Wide<T::Value> {
    blend(texture, cells, inline!(|_, value| T::straight(value)))
}

/// `finish(lane, value)` of the blend in each cell, which is [premultiplied](Texel::premultiplied).
#[inline(always)]
fn blend<T: Texel<Value: Channels>>(
    texture: &Texture<T>,
    cells: &Cells,
    finish: impl Fn(usize, T::Value) -> T::Value,
) -> Wide<T::Value> {
    let buffer = &mut MaybeUninit::uninit();
    let [upper, lower] = texture.read::<LANES>(|i| cells.get(i), buffer);
    let four = inline!(|i: usize| [upper[i][0], upper[i][1], lower[i][0], lower[i][1]]);
    if texture.is_opaque() {
        Wide::from_fn(inline!(|i| finish(
            i,
            T::opaque(T::blend(four(i), cells.get(i).s, cells.get(i).t, identity))
        )))
    } else {
        Wide::from_fn(inline!(|i| finish(
            i,
            T::blend(four(i), cells.get(i).s, cells.get(i).t, T::premultiplied)
        )))
    }
}

pub fn trilinear<T: Texel<Value: Channels>>(texture: &Texture<T>, places: &Wide<Vec3>) -> Wide<T::Value> {
    trilinear_then(texture, places, inline!(|_, value| T::straight(value)))
}

/// `finish(lane, value)` of a premultiplied trilinear lookup at each [`place`].
#[inline(always)]
fn trilinear_then<T: Texel<Value: Channels>>(
    texture: &Texture<T>,
    places: &Wide<Vec3>,
    finish: impl Fn(usize, T::Value) -> T::Value,
) -> Wide<T::Value> {
    let [u, v, level] = &places.rows;
    let (least, most) = level.range();
    let ((finest, _), (coarsest, fraction)) = (texture.between(least), texture.between(most));
    let cells = |step: i32| {
        if finest >= coarsest {
            // Mostly the whole batch lies between the same two levels.
            locate(texture, inline!(|i| (vec2(u.0[i], v.0[i]), coarsest + step)))
        } else {
            locate(texture, inline!(|i| (vec2(u.0[i], v.0[i]), texture.between(level.0[i]).0 + step)))
        }
    };
    if finest >= coarsest && fraction == 0.0 {
        // The texture is magnified, so the second level has no weight.
        return blend(texture, &cells(0), finish);
    }
    let fine = blend(texture, &cells(0), inline!(|_, value| value));
    let between = inline!(|i, coarse| fine.get(i) + (coarse - fine.get(i)) * texture.between(level.0[i]).1);
    blend(texture, &cells(1), inline!(|i, coarse| finish(i, between(i, coarse))))
}

pub fn anisotropic<T>(texture: &Texture<T>, footprints: &Wide<Footprint>) -> Wide<T::Value>
where
    T: Texel<Value: Channels>,
{
    let taps = footprints.map(inline!(|at| texture.taps(at)));
    let mut sum = Wide::<T::Value>::ZERO;
    for tap in 0..taps.count.largest() as u32 {
        let places = taps.map(inline!(|taps| vec3(taps.uv(tap).x, taps.uv(tap).y, taps.level)));
        sum = trilinear_then(
            texture,
            &places,
            inline!(|i, value| sum.get(i) + value * taps.get(i).weight(tap)),
        );
    }
    sum.map(T::straight)
}
