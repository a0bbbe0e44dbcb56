//! Texture lookups for a whole batch at once, with the choice of filter made outside the loops.

use std::{convert::identity, mem::MaybeUninit};

use raster_scene::{
    Texture,
    math::*,
    texture::{Cell, CubeMap, Direction, Filter, Footprint, Texel, TexelStore, Uv},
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
        let cells = Cells::new(inline!(|i| cube.locate(self.get(i), 0)));
        blend(cube.store(), &cells, inline!(|_, value| T::straight(value)))
    }

    fn trilinear(self, cube: &CubeMap<T>, level: Wide<f32>) -> Self::Value {
        let cells = TrilinearCells::new(
            &level,
            inline!(|level| cube.between(level)),
            |level| Cells::new(inline!(|i| cube.locate(self.get(i), level))),
            |step| Cells::new(inline!(|i| cube.locate(self.get(i), cube.between(level.get(i)).0 + step))),
        );
        cells.read_from(cube.store())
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

    /// The first half of a trilinear [`sample`](Self::sample). It serves every texture of this one's
    /// [`layout`](Texture::layout), such as all the maps of a material.
    pub fn locate<T: Texel>(&self, texture: &Texture<T>) -> TrilinearCells {
        TrilinearCells::in_texture(texture, &self.map(inline!(|at| place(texture, at))))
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

    /// Whether every lane is in the same cell.
    #[inline(always)]
    fn are_one(&self) -> bool {
        let is_first = |lane| self.get(lane).rows[0] == self.get(0).rows[0];
        is_first(LANES - 1) && (0..LANES).fold(true, |all, lane| all & is_first(lane))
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
    blend(texture.store(), cells, inline!(|_, value| T::straight(value)))
}

/// `finish(lane, value)` of the blend in each cell, which is [premultiplied](Texel::premultiplied).
#[inline(always)]
fn blend<T: Texel<Value: Channels>>(
    store: TexelStore<T>,
    cells: &Cells,
    finish: impl Fn(usize, T::Value) -> T::Value,
) -> Wide<T::Value> {
    let (one, all) = (&mut MaybeUninit::uninit(), &mut MaybeUninit::uninit());
    // Under strong magnification, or in a patch of one colour, every lane has the same four texels to decode.
    let [[upper], [lower]] = *store.read::<1>(|_| cells.get(0), one);
    let pairs = (!cells.are_one()).then(|| store.read::<LANES>(|i| cells.get(i), all));
    let Some([upper, lower]) = pairs.filter(|pairs| !are_alike(pairs.as_flattened().as_flattened())) else {
        let four = [upper[0], upper[1], lower[0], lower[1]];
        return Wide::from_fn(inline!(|i| finish(
            i,
            T::blend(four, cells.get(i).s, cells.get(i).t, T::premultiplied)
        )));
    };
    let four = inline!(|i: usize| [upper[i][0], upper[i][1], lower[i][0], lower[i][1]]);
    if store.is_opaque {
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

#[inline(always)]
fn are_alike<T: Texel>(texels: &[T]) -> bool {
    let (first, last) = (texels[0], texels[texels.len() - 1]);
    first.is_like(last) && texels.iter().fold(true, |all, texel| all & texel.is_like(first))
}

/// Where trilinear lookups read, for each lane: a cell in each of two mipmap levels.
pub struct TrilinearCells {
    fine: Cells,
    /// With its weight. It has none where the texture is magnified.
    coarse: Option<(Cells, Wide<f32>)>,
}

impl TrilinearCells {
    /// `in_level(n)` gives the cells of level `n`, and `in_own(step)` those `step` levels beyond each lane's finer one.
    #[inline(always)]
    fn new(
        levels: &Wide<f32>,
        between: impl Fn(f32) -> (i32, f32),
        in_level: impl Fn(i32) -> Cells,
        in_own: impl Fn(i32) -> Cells,
    ) -> Self {
        let (least, most) = levels.rows[0].range();
        let ((finest, _), (coarsest, fraction)) = (between(least), between(most));
        // Mostly the whole batch lies between the same two levels.
        let cells = |step| if finest >= coarsest { in_level(coarsest + step) } else { in_own(step) };
        let has_coarse = finest < coarsest || fraction > 0.0;
        Self {
            fine: cells(0),
            coarse: has_coarse.then(|| (cells(1), levels.map(inline!(|level| between(level).1)))),
        }
    }

    /// The cells at each [`place`].
    fn in_texture<T: Texel>(texture: &Texture<T>, places: &Wide<Vec3>) -> Self {
        let uv = inline!(|i| vec2(places.x.get(i), places.y.get(i)));
        Self::new(
            &places.z,
            inline!(|level| texture.between(level)),
            |level| locate(texture, inline!(|i| (uv(i), level))),
            |step| locate(texture, inline!(|i| (uv(i), texture.between(places.z.get(i)).0 + step))),
        )
    }

    /// The second half of a trilinear lookup. A texture of another layout gives some of its texels, but not the right ones.
    pub fn read<T: Texel<Value: Channels>>(&self, texture: &Texture<T>) -> Wide<T::Value> {
        self.read_from(texture.store())
    }

    fn read_from<T: Texel<Value: Channels>>(&self, store: TexelStore<T>) -> Wide<T::Value> {
        let Some((cells, weight)) = &self.coarse else {
            return blend(store, &self.fine, inline!(|_, value| T::straight(value)));
        };
        let (fine, coarse) = (premultiplied(store, &self.fine), premultiplied(store, cells));
        Wide::from_fn(inline!(|i| T::straight(fine.get(i) + (coarse.get(i) - fine.get(i)) * weight.get(i))))
    }
}

fn premultiplied<T: Texel<Value: Channels>>(store: TexelStore<T>, cells: &Cells) -> Wide<T::Value> {
    blend(store, cells, inline!(|_, value| value))
}

pub fn trilinear<T: Texel<Value: Channels>>(texture: &Texture<T>, places: &Wide<Vec3>) -> Wide<T::Value> {
    TrilinearCells::in_texture(texture, places).read(texture)
}

pub fn anisotropic<T>(texture: &Texture<T>, footprints: &Wide<Footprint>) -> Wide<T::Value>
where
    T: Texel<Value: Channels>,
{
    let taps = footprints.map(inline!(|at| texture.taps(at)));
    let mut sum = Wide::<T::Value>::ZERO;
    for tap in 0..taps.count.largest() as u32 {
        let places = taps.map(inline!(|taps| vec3(taps.uv(tap).x, taps.uv(tap).y, taps.level)));
        let cells = TrilinearCells::in_texture(texture, &places);
        let fine = premultiplied(texture.store(), &cells.fine);
        let weight = inline!(|i| taps.get(i).weight(tap));
        match &cells.coarse {
            None => sum.accumulate(inline!(|i| fine.get(i) * weight(i))),
            Some((cells, share)) => {
                let coarse = premultiplied(texture.store(), cells);
                sum.accumulate(inline!(
                    |i| (fine.get(i) + (coarse.get(i) - fine.get(i)) * share.get(i)) * weight(i)
                ));
            }
        }
    }
    sum.map(T::straight)
}
