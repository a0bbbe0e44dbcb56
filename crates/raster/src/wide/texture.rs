//! Texture lookups for a whole batch at once, with the choice of filter made outside the loops.

use raster_scene::{
    Texture,
    math::*,
    texture::{CubeMap, Direction, Filter, Footprint, Texel, TexelStore, Uv},
};

use super::{
    Channels, Wide,
    texel_cells::{CellLanes, Cells, cell_lanes, premultiplied, straight},
};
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
        cube.bilinear(&self)
    }

    fn trilinear(self, cube: &CubeMap<T>, level: Wide<f32>) -> Self::Value {
        cube.trilinear(&self, level)
    }
}

impl<T: Texel<Value: Channels>> Direction<T> for &Wide<Vec3> {
    type Value = Wide<T::Value>;
    type Level = Wide<f32>;

    fn bilinear(self, cube: &CubeMap<T>) -> Self::Value {
        straight(cube.store(), &Cells::of(&cell_lanes(inline!(|i| cube.locate(self.get(i), 0)))))
    }

    fn trilinear(self, cube: &CubeMap<T>, level: Wide<f32>) -> Self::Value {
        let between = inline!(|level| cube.between(level));
        let cells = |shared, step| in_cube_level(cube, (self, &level), shared, step);
        TrilinearCells::at(&level, between, cells, |cells| cells.blend(cube.store()))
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

    /// The first half of a trilinear [`sample`](Self::sample). The cells that it hands to `read` serve every texture of
    /// this one's [`layout`](Texture::layout), such as all the maps of a material.
    pub fn locate<T: Texel, R>(&self, texture: &Texture<T>, read: impl FnOnce(&TrilinearCells) -> R) -> R {
        TrilinearCells::in_texture(texture, &self.map(inline!(|at| place(texture, at))), read)
    }
}

/// A uv and a mipmap level.
#[inline(always)]
pub fn place<T: Texel>(texture: &Texture<T>, at: Footprint) -> Vec3 {
    vec3(at.uv.x, at.uv.y, texture.mip_level(at))
}

/// The cells at the uv and the level that `ask(lane)` gives.
#[inline(always)]
pub fn locate<T: Texel>(texture: &Texture<T>, ask: impl Fn(usize) -> (Vec2, i32)) -> CellLanes {
    if texture.repeats() {
        cell_lanes(inline!(|i| {
            let (uv, level) = ask(i);
            texture.locate_repeating(uv, level)
        }))
    } else {
        cell_lanes(inline!(|i| {
            let (uv, level) = ask(i);
            texture.locate(uv, level)
        }))
    }
}

pub fn bilinear<T: Texel<Value: Channels>>(texture: &Texture<T>, cells: &CellLanes) -> Wide<T::Value> {
    straight(texture.store(), &Cells::of(cells))
}

/// Where trilinear lookups read, for each lane: a cell in each of two mipmap levels.
pub struct TrilinearCells<'a> {
    fine: Cells<'a>,
    /// With its weight. It has none where the texture is magnified.
    coarse: Option<(Cells<'a>, &'a Wide<f32>)>,
}

impl TrilinearCells<'_> {
    /// Hands `read` the cells at these `levels`. To return them would be to copy 3 kB.
    ///
    /// `cells(shared, step)` are those `step` levels above the finer. Mostly that is `shared` by the whole batch.
    #[inline(always)]
    fn at<R>(
        levels: &Wide<f32>,
        between: impl Fn(f32) -> (i32, f32),
        cells: impl Fn(Option<i32>, i32) -> CellLanes,
        read: impl FnOnce(&TrilinearCells) -> R,
    ) -> R {
        let (least, most) = levels.range();
        let ((finest, _), (coarsest, fraction)) = (between(least), between(most));
        let shared = (finest >= coarsest).then_some(coarsest);
        let fine = cells(shared, 0);
        if finest < coarsest || fraction > 0.0 {
            let coarse = cells(shared, 1);
            let weight = levels.map(inline!(|level| between(level).1));
            read(&TrilinearCells { fine: Cells::of(&fine), coarse: Some((Cells::of(&coarse), &weight)) })
        } else {
            read(&TrilinearCells { fine: Cells::of(&fine), coarse: None })
        }
    }

    /// Likewise at each [`place`].
    fn in_texture<T: Texel, R>(
        texture: &Texture<T>,
        places: &Wide<Vec3>,
        read: impl FnOnce(&TrilinearCells) -> R,
    ) -> R {
        let cells = |shared, step| in_level(texture, places, shared, step);
        Self::at(&places.z, inline!(|level| texture.between(level)), cells, read)
    }

    /// The second half of a trilinear lookup. A texture of another layout gives some of its texels, but not the right ones.
    pub fn read<T: Texel<Value: Channels>>(&self, texture: &Texture<T>) -> Wide<T::Value> {
        self.blend(texture.store())
    }

    fn blend<T: Texel<Value: Channels>>(&self, store: TexelStore<T>) -> Wide<T::Value> {
        match &self.coarse {
            Some((coarse, weight)) => mix(store, &self.fine, coarse, weight),
            None => straight(store, &self.fine),
        }
    }
}

/// The `cells` of [`TrilinearCells::at`], in a texture.
#[inline(never)]
fn in_level<T: Texel>(
    texture: &Texture<T>,
    places: &Wide<Vec3>,
    shared: Option<i32>,
    step: i32,
) -> CellLanes {
    let uv = inline!(|i| vec2(places.x.get(i), places.y.get(i)));
    match shared {
        Some(finer) => locate(texture, inline!(|i| (uv(i), finer + step))),
        None => locate(texture, inline!(|i| (uv(i), texture.between(places.z.get(i)).0 + step))),
    }
}

/// Likewise in a cube map.
#[inline(never)]
fn in_cube_level<T: Texel>(
    cube: &CubeMap<T>,
    (directions, levels): (&Wide<Vec3>, &Wide<f32>),
    shared: Option<i32>,
    step: i32,
) -> CellLanes {
    match shared {
        Some(finer) => cell_lanes(inline!(|i| cube.locate(directions.get(i), finer + step))),
        None => cell_lanes(inline!(|i| cube.locate(directions.get(i), cube.between(levels.get(i)).0 + step))),
    }
}

/// The value `weight` of the way from the `fine` level to the `coarse` one.
fn mix<T>(store: TexelStore<T>, fine: &Cells, coarse: &Cells, weight: &Wide<f32>) -> Wide<T::Value>
where
    T: Texel<Value: Channels>,
{
    let (fine, coarse) = (premultiplied(store, fine), premultiplied(store, coarse));
    Wide::from_fn(inline!(|i| T::straight(fine.get(i) + (coarse.get(i) - fine.get(i)) * weight.get(i))))
}

pub fn trilinear<T: Texel<Value: Channels>>(texture: &Texture<T>, places: &Wide<Vec3>) -> Wide<T::Value> {
    TrilinearCells::in_texture(texture, places, |cells| cells.read(texture))
}

pub fn anisotropic<T>(texture: &Texture<T>, footprints: &Wide<Footprint>) -> Wide<T::Value>
where
    T: Texel<Value: Channels>,
{
    let taps = footprints.map(inline!(|at| texture.taps(at)));
    let mut sum = Wide::<T::Value>::ZERO;
    for tap in 0..taps.count.largest() as u32 {
        let places = taps.map(inline!(|taps| vec3(taps.uv(tap).x, taps.uv(tap).y, taps.level)));
        TrilinearCells::in_texture(texture, &places, |cells| {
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
        });
    }
    sum.map(T::straight)
}
