//! Reading a material's maps for all the paths that have hit it.

use raster_scene::{
    Material, MaterialPoint, Rgb, Rgba, Texture, fast, inline,
    material::{Lookup, Map, MapSampler, Slot},
    math::*,
    texture::{Filter, Footprint, Taps, Texel},
    vectorized,
};

use crate::{
    batch::{BATCH, Column, fill, padded},
    lookups,
    sampling::{fraction, mix32},
};

/// The u and v of the `uv`, `ddx` and `ddy` of some [`Footprint`]s.
#[repr(align(64))]
pub(super) struct Footprints([[Column; 2]; 3]);

impl Footprints {
    pub const ZERO: Self = Self([[[0.0; BATCH]; 2]; 3]);

    #[inline(always)]
    fn get(&self, i: usize) -> Footprint {
        let ([uv, ddx, ddy], get) = (&self.0, |[u, v]: &[Column; 2]| vec2(u[i], v[i]));
        Footprint { uv: get(uv), ddx: get(ddx), ddy: get(ddy) }
    }

    #[inline(always)]
    pub fn set(&mut self, i: usize, Footprint { uv, ddx, ddy }: Footprint) {
        for ([u, v], value) in self.0.iter_mut().zip([uv, ddx, ddy]) {
            (u[i], v[i]) = (value.x, value.y);
        }
    }
}

/// The footprints of some paths, and the texels that have been read there.
pub(super) struct BatchSampler {
    footprints: Footprints,
    /// The same on the map that is being read.
    on_map: Footprints,
    count: usize,
    filter: Filter,
    /// By slot and channel.
    texels: Vec<[Column; 4]>,
    /// Which of those each slot has, if it has been read.
    sources: [Option<Slot>; Slot::COUNT],
}

impl BatchSampler {
    // It is built on the stack. Inlined, it would take that room in its caller.
    #[inline(never)]
    pub fn new() -> Box<Self> {
        let (footprints, on_map) = (Footprints::ZERO, Footprints::ZERO);
        Box::new(Self {
            footprints,
            on_map,
            count: 0,
            filter: Filter::Bilinear,
            texels: Vec::new(),
            sources: [None; _],
        })
    }

    /// Reads the maps of `material` for these `paths`, out of the footprints of `all`.
    #[inline(always)]
    pub fn read(&mut self, material: &Material, filter: Filter, all: &Footprints, paths: &[u16]) {
        (self.count, self.filter, self.sources) = (paths.len(), filter, [None; _]);
        for (place, &path) in paths.iter().enumerate() {
            self.footprints.set(place, all.get(path.into()));
        }
        material.sample_maps(self);
    }

    /// The values for the path that had this `place` among them.
    #[inline(always)]
    pub fn point(&self, material: &Material, place: usize) -> MaterialPoint {
        let texel = |slot: Slot| match self.sources[slot as usize].map(|source| &self.texels[source as usize])
        {
            Some([r, g, b, alpha]) => Rgb::new(r[place], g[place], b[place]).with_alpha(alpha[place]),
            None => Rgb::WHITE.into(),
        };
        let first = self.footprints.get(place);
        material.point(texel, &Lookup { first, ..Lookup::at(first.uv) })
    }
}

/// Stochastic texture filtering (Pharr and others, 2024): the uv and the mipmap level of one of the bilinear lookups that
/// these `taps` would blend. `u` picks each by its weight, so the mean over a pixel's samples is that blend.
#[inline(always)]
fn one_tap<T: Texel>(texture: &Texture<T>, taps: Taps, u: Vec2) -> (Vec2, i32) {
    let (finer, fraction) = texture.between(taps.level);
    (taps.first + taps.step * fast::floor(u.x * taps.count), finer + i32::from(u.y < fraction))
}

/// Trilinear filtering has only one.
#[inline(always)]
fn trilinear_taps<T: Texel>(texture: &Texture<T>, at: Footprint) -> Taps {
    Taps { first: at.uv, step: Vec2::zeros(), count: 1.0, level: texture.mip_level(at) }
}

/// A point of the unit square that looks random, but is the same for all the maps that are read at one `uv`.
#[inline(always)]
fn random(uv: Vec2) -> Vec2 {
    let hash = mix32(uv.x.to_bits() ^ mix32(uv.y.to_bits()));
    vec2(fraction(hash), fraction(hash << 16))
}

impl MapSampler for BatchSampler {
    #[inline(never)]
    fn sample<T: Texel<Value = Rgba>>(&mut self, slot: Slot, map: &Map<T>, shift: Vec2) {
        let (footprints, on_map, count, texture) =
            (&self.footprints, &mut self.on_map, self.count, &map.texture);
        let at = if map.is_plain() && shift == Vec2::zeros() {
            footprints
        } else {
            vectorized!(|_| for i in 0..padded(count) {
                on_map.set(i, map.footprint(footprints.get(i), shift));
            });
            on_map
        };
        self.sources[slot as usize] = Some(slot);
        self.texels.resize_with(self.texels.len().max(slot as usize + 1), || [[0.0; BATCH]; 4]);
        let texels = &mut self.texels[slot as usize];
        let u = inline!(|i| random(footprints.get(i).uv));
        match self.filter {
            Filter::Bilinear => {
                lookups::bilinear(texture, count, inline!(|i| (at.get(i).uv, 0)), texels, Rgba::into)
            }
            Filter::Trilinear => {
                let ask = inline!(|i| one_tap(texture, trilinear_taps(texture, at.get(i)), u(i)));
                lookups::bilinear(texture, count, ask, texels, Rgba::into);
            }
            Filter::Anisotropic => {
                let ask = inline!(|i| one_tap(texture, texture.taps(at.get(i)), u(i)));
                lookups::bilinear(texture, count, ask, texels, Rgba::into);
            }
            Filter::Nearest => fill(texels, count, |i| texture.nearest(at.get(i).uv).into()),
        }
    }

    #[inline(always)]
    fn share(&mut self, slot: Slot, other: Slot) {
        self.sources[slot as usize] = self.sources[other as usize];
    }
}

#[cfg(test)]
mod tests {
    use raster_scene::Image;

    use super::*;

    #[test]
    fn single_taps_average_to_the_whole_filter() {
        let texture =
            Texture::new(Image::from_fn(32, 32, |x, y| ((x * x + 7 * y * x + y) % 11) as f32).unwrap());
        for (long, short) in [(0.01, 0.01), (0.05, 0.05), (0.2, 0.01), (0.4, 0.09), (1.5, 0.02)] {
            let at =
                Footprint { uv: vec2(0.3, 0.6), ddx: vec2(0.8, 0.6) * long, ddy: vec2(-0.6, 0.8) * short };
            for (filter, taps) in
                [(Filter::Trilinear, trilinear_taps(&texture, at)), (Filter::Anisotropic, texture.taps(at))]
            {
                let tap = |i: u32| {
                    let (uv, level) = one_tap(&texture, taps, random(vec2(i as f32 / 7e4, 0.5)));
                    texture.trilinear(uv, level as f32)
                };
                let (mean, expected) = ((0..50_000).map(tap).sum::<f32>() / 5e4, texture.sample(filter, at));
                assert!((mean - expected).abs() < 0.03, "{filter:?}: {mean} against {expected}");
            }
        }
    }
}
