//! Texture lookups for a whole batch at once, with the choice of filter made outside the loops.

use std::mem::MaybeUninit;

use raster_scene::{
    Texture,
    math::*,
    texture::{Cell, Filter, Footprint, Texel},
};

use crate::{Batch, Channels, LANES, Lanes, inline};

impl<V: Channels> Batch<'_, V> {
    /// Looks up `texture` for each fragment. With any filter but the nearest texel, this is quicker than
    /// a lookup inside a fragment's closure.
    #[inline]
    pub fn sample<T>(&self, texture: &Texture<T>, filter: Filter, uv: impl Fn(&V) -> Vec2) -> Lanes<T::Value>
    where
        T: Texel<Value: Channels>,
    {
        match filter {
            Filter::Nearest => self.map(inline!(|f| texture.nearest(uv(f)))),
            Filter::Bilinear => bilinear(texture, &locate(texture, inline!(|i| (uv(&self.fragment(i)), 0)))),
            Filter::Trilinear => trilinear(texture, &self.map(inline!(|f| place(texture, f.footprint(&uv))))),
            Filter::Anisotropic => anisotropic(texture, &self.map(inline!(|f| f.footprint(&uv)))),
        }
    }
}

impl Lanes<Footprint> {
    /// [`Texture::sample`] for each lane.
    pub fn sample<T: Texel<Value: Channels>>(&self, texture: &Texture<T>, filter: Filter) -> Lanes<T::Value> {
        match filter {
            Filter::Nearest => self.map(inline!(|at| texture.nearest(at.uv))),
            Filter::Bilinear => trilinear(texture, &self.map(inline!(|at| vec3(at.uv.x, at.uv.y, 0.0)))),
            Filter::Trilinear => trilinear(texture, &self.map(inline!(|at| place(texture, at)))),
            Filter::Anisotropic => anisotropic(texture, self),
        }
    }
}

/// A uv and a mipmap level.
#[inline(always)]
fn place<T: Texel>(texture: &Texture<T>, at: Footprint) -> Vec3 {
    vec3(at.uv.x, at.uv.y, texture.mip_level(at))
}

/// A [`Cell`] in each lane. Its rows are kept as their bits.
struct Cells(Lanes<[f32; 4]>);

impl Cells {
    #[inline(always)]
    fn new(cell: impl Fn(usize) -> Cell) -> Self {
        Self(Lanes::from_fn(inline!(|i| {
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
fn locate<T: Texel>(texture: &Texture<T>, ask: impl Fn(usize) -> (Vec2, i32)) -> Cells {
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

fn bilinear<T: Texel<Value: Channels>>(texture: &Texture<T>, cells: &Cells) -> Lanes<T::Value> {
    blend(texture, cells, |_, value| value)
}

/// `finish(lane, value)` of the blend in each cell.
#[inline(always)]
fn blend<T: Texel<Value: Channels>>(
    texture: &Texture<T>,
    cells: &Cells,
    finish: impl Fn(usize, T::Value) -> T::Value,
) -> Lanes<T::Value> {
    let room = &mut MaybeUninit::uninit();
    let [upper, lower] = texture.read::<LANES>(|i| cells.get(i), room);
    let blended = std::convert::identity(inline!(|i: usize| {
        let ([a, b], [c, d], Cell { s, t, .. }) = (upper[i], lower[i], cells.get(i));
        finish(i, T::blend([a, b, c, d], s, t))
    }));
    if texture.is_opaque() {
        Lanes::from_fn(inline!(|i| T::opaque(blended(i))))
    } else {
        Lanes::from_fn(blended)
    }
}

fn trilinear<T: Texel<Value: Channels>>(texture: &Texture<T>, places: &Lanes<Vec3>) -> Lanes<T::Value> {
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
        // The texture is magnified, so the second level has no weight. Returning `fine` instead would copy it.
        return bilinear(texture, &cells(0));
    }
    let fine = bilinear(texture, &cells(0));
    blend(
        texture,
        &cells(1),
        inline!(|i, coarse| fine.get(i) + (coarse - fine.get(i)) * texture.between(level.0[i]).1),
    )
}

fn anisotropic<T>(texture: &Texture<T>, footprints: &Lanes<Footprint>) -> Lanes<T::Value>
where
    T: Texel<Value: Channels>,
{
    let taps = footprints.map(inline!(|at| texture.taps(at)));
    let mut sum = Lanes::ZERO;
    for tap in 0..taps.map(|taps| taps.count).largest() as u32 {
        let places = taps.map(inline!(|taps| vec3(taps.uv(tap).x, taps.uv(tap).y, taps.level)));
        let values = trilinear(texture, &places);
        sum.accumulate(inline!(|i| values.get(i) * taps.get(i).weight(tap)));
    }
    sum
}
