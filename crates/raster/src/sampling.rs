//! Texture lookups for a whole batch at once, with the choice of filter made outside the loops.

use raster_scene::{
    Texture,
    math::*,
    texture::{Filter, Footprint, Texel},
};

use crate::{Batch, Channels, LANES, Lanes, inline, simd::vectorized};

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
            Filter::Bilinear => bilinear(texture, inline!(|i| (uv(&self.fragment(i)), 0)), |_, value| value),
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

/// `finish(lane, value)` of the lookup at the uv and the level that `ask(lane)` gives.
#[inline]
fn bilinear<T: Texel<Value: Channels>>(
    texture: &Texture<T>,
    ask: impl Fn(usize) -> (Vec2, i32),
    finish: impl Fn(usize, T::Value) -> T::Value,
) -> Lanes<T::Value> {
    vectorized!(_ => {
        let mut lanes = Lanes::ZERO;
        texture.bilinear_each::<LANES>(ask, inline!(|lane, value| lanes.put(lane, finish(lane, value))));
        lanes
    })
}

fn trilinear<T: Texel<Value: Channels>>(texture: &Texture<T>, places: &Lanes<Vec3>) -> Lanes<T::Value> {
    let [u, v, level] = &places.rows;
    let (least, most) = level.range();
    let ((finest, _), (coarsest, fraction)) = (texture.between(least), texture.between(most));
    let fine = if finest >= coarsest {
        // Mostly the whole batch lies between the same two levels.
        bilinear(texture, inline!(|i| (vec2(u.0[i], v.0[i]), coarsest)), |_, value| value)
    } else {
        bilinear(texture, inline!(|i| (vec2(u.0[i], v.0[i]), texture.between(level.0[i]).0)), |_, value| {
            value
        })
    };
    let towards = std::convert::identity(inline!(
        |i: usize, coarse: T::Value| fine.get(i) + (coarse - fine.get(i)) * texture.between(level.0[i]).1
    ));
    if finest < coarsest {
        bilinear(texture, inline!(|i| (vec2(u.0[i], v.0[i]), texture.between(level.0[i]).0 + 1)), towards)
    } else if fraction > 0.0 {
        bilinear(texture, inline!(|i| (vec2(u.0[i], v.0[i]), coarsest + 1)), towards)
    } else {
        // The texture is magnified, so the second level has no weight.
        fine
    }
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
