//! Bilinear filtering for a batch whose cells are known: reading their texels, and blending them.

use std::{cell::OnceCell, convert::identity, mem::MaybeUninit};

use fearless_simd::Simd;
use raster_scene::texture::{Cell, Texel, TexelStore};

use super::{
    Channels, Wide,
    texel_windows::{Pairs, Windows},
};
use crate::{inline, vectorized};

/// A [`Cell`] in each lane, [as floats](Cell::to_floats).
pub type CellLanes = Wide<[f32; 4]>;

#[inline(always)]
pub fn cell_lanes(cell: impl Fn(usize) -> Cell) -> CellLanes {
    Wide::from_fn(inline!(|i| cell(i).to_floats()))
}

/// Cells whose texels are being read.
pub struct Cells<'a> {
    lanes: &'a CellLanes,
    /// Found at the first read, for all the textures that are read here.
    windows: OnceCell<Option<Windows>>,
}

/// The texels of some [`Cells`].
enum Texels<'a, T> {
    /// In a patch of one opaque colour there is nothing to blend.
    Alike(T),
    /// Under strong magnification every lane has the same four to decode.
    Shared([T; 4]),
    Own(&'a Pairs<T>),
}

impl<'c> Cells<'c> {
    #[inline(always)]
    pub fn of(lanes: &'c CellLanes) -> Self {
        Self { lanes, windows: OnceCell::new() }
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Cell {
        Cell::from_floats(self.lanes.get(lane))
    }

    /// Reads their texels in the quickest way that suits them: one cell, a few windows, or each lane's own.
    #[inline(never)]
    fn read<'a, T: Texel>(
        &self,
        store: TexelStore<T>,
        buffer: &'a mut MaybeUninit<Pairs<T>>,
    ) -> Texels<'a, T> {
        vectorized!(|simd| self.read_with(simd, store, buffer))
    }

    #[inline(always)]
    fn read_with<'a, S: Simd, T: Texel>(
        &self,
        simd: S,
        store: TexelStore<T>,
        buffer: &'a mut MaybeUninit<Pairs<T>>,
    ) -> Texels<'a, T> {
        let [upper, lower, ..] = &self.lanes.rows;
        if upper.is_uniform() {
            let [[[a, b]], [[c, d]]] = *store.read::<1>(|_| self.get(0), &mut MaybeUninit::uninit());
            return Texels::Shared([a, b, c, d]);
        }
        if T::BITS.is_some() && self.windows.get().is_none() {
            _ = self.windows.set(Windows::round(simd, upper, lower));
        }
        let pairs = match self.windows.get() {
            Some(Some(windows)) if windows.can_read(store.as_slice()) => {
                windows.read(simd, store.as_slice(), buffer)
            }
            _ => store.read(inline!(|i| self.get(i)), buffer),
        };
        let first = pairs[0][0][0];
        if store.is_opaque && are_alike(pairs.as_flattened().as_flattened()) {
            Texels::Alike(first)
        } else {
            Texels::Own(pairs)
        }
    }
}

/// The bilinear value in one level.
pub fn straight<T: Texel<Value: Channels>>(store: TexelStore<T>, cells: &Cells) -> Wide<T::Value> {
    blend(store, cells, inline!(|value| T::straight(value)))
}

pub fn premultiplied<T: Texel<Value: Channels>>(store: TexelStore<T>, cells: &Cells) -> Wide<T::Value> {
    blend(store, cells, identity)
}

/// `finish` of the blend in each cell, which is [premultiplied](Texel::premultiplied).
#[inline(always)]
fn blend<T: Texel<Value: Channels>>(
    store: TexelStore<T>,
    cells: &Cells,
    finish: impl Fn(T::Value) -> T::Value,
) -> Wide<T::Value> {
    let (buffer, [_, _, s, t]) = (&mut MaybeUninit::uninit(), &**cells.lanes);
    let [upper, lower] = match cells.read(store, buffer) {
        Texels::Own(pairs) => pairs,
        Texels::Alike(texel) => return Wide::splat(finish(T::opaque(texel.value()))),
        Texels::Shared(four) => {
            return Wide::from_fn(inline!(|i| finish(T::blend(four, s.get(i), t.get(i), T::premultiplied))));
        }
    };
    let four = inline!(|i: usize| [upper[i][0], upper[i][1], lower[i][0], lower[i][1]]);
    if store.is_opaque {
        Wide::from_fn(inline!(|i| finish(T::opaque(T::blend(four(i), s.get(i), t.get(i), identity)))))
    } else {
        Wide::from_fn(inline!(|i| finish(T::blend(four(i), s.get(i), t.get(i), T::premultiplied))))
    }
}

#[inline(always)]
fn are_alike<T: Texel>(texels: &[T]) -> bool {
    let Some(bits) = T::BITS else { return false };
    let difference = inline!(|&texel: &T| (bits.of)(texel) ^ (bits.of)(texels[0]));
    difference(&texels[texels.len() - 1]) == 0
        && texels.iter().fold(0, |any, texel| any | difference(texel)) == 0
}
