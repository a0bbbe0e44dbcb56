//! Many rays at once, stored with one array for each coordinate so that loops over them are vectorised.

use std::marker::PhantomData;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use raster_scene::{Rgb, math::*, vectorized};

use crate::{Hit, Ray};

/// The widest SIMD vector, in floats.
pub const SIMD_WIDTH: usize = 16;

/// Rays in a batch. It is not a power of two, or all the arrays would compete for the same cache sets.
pub const BATCH: usize = 49 * SIMD_WIDTH;

/// One number for each ray.
pub type Column<T = f32> = [T; BATCH];

/// One vector or colour for each lane.
pub type Vectors<T> = Triples<T, SIMD_WIDTH>;

/// `count`, rounded up to whole vectors. Working on a few stale values is quicker than stopping short.
#[inline(always)]
pub fn padded(count: usize) -> usize {
    count.div_ceil(SIMD_WIDTH).min(BATCH / SIMD_WIDTH) * SIMD_WIDTH
}

/// One vector or colour for each ray.
#[repr(align(64))]
pub struct Triples<T = Vec3, const N: usize = BATCH>(pub [[f32; N]; 3], PhantomData<T>);

impl<T: From<[f32; 3]> + Into<[f32; 3]>, const N: usize> Triples<T, N> {
    pub const ZERO: Self = Self([[0.0; N]; 3], PhantomData);

    #[inline(always)]
    pub fn get(&self, i: usize) -> T {
        [self.0[0][i], self.0[1][i], self.0[2][i]].into()
    }

    #[inline(always)]
    pub fn set(&mut self, i: usize, value: T) {
        [self.0[0][i], self.0[1][i], self.0[2][i]] = value.into();
    }
}

/// Rays, and what they have hit so far.
#[repr(C)]
pub struct Rays {
    pub origin: Triples,
    pub direction: Triples,
    /// Where each ray ends: at its hit, if it has one. Zero turns a ray off.
    pub far: Column,
    pub coordinates: [Column; 2],
    pub piece: Column<u32>,
    /// The index of the shape that was hit, or [`MESH`](Self::MESH), or [`NOTHING`](Self::NOTHING).
    pub target: Column<u32>,
}

impl Rays {
    pub const NOTHING: u32 = u32::MAX;
    pub const MESH: u32 = u32::MAX - 1;

    /// [`OFF`](Self::OFF), on the heap. It is built on the stack, so it must not be inlined into rayon's recursion.
    #[inline(never)]
    pub fn boxed() -> Box<Self> {
        Box::new(Self::OFF)
    }

    pub const OFF: Self = Self {
        origin: Triples::ZERO,
        direction: Triples::ZERO,
        far: [0.0; BATCH],
        coordinates: [[0.0; BATCH]; 2],
        piece: [0; BATCH],
        target: [Self::NOTHING; BATCH],
    };

    /// Starts a new ray, which has hit nothing yet.
    #[inline(always)]
    pub fn set(&mut self, i: usize, origin: Vec3, direction: Vec3, far: f32) {
        self.origin.set(i, origin);
        self.direction.set(i, direction);
        (self.far[i], self.target[i]) = (far, Self::NOTHING);
    }

    /// The part of a ray that lies before its hit.
    #[inline(always)]
    pub fn ray(&self, i: usize) -> Ray {
        Ray { far: self.far[i], ..Ray::new(self.origin.get(i), self.direction.get(i)) }
    }

    #[inline(always)]
    pub fn hit(&self, i: usize) -> Hit {
        Hit {
            t: self.far[i],
            coordinates: vec2(self.coordinates[0][i], self.coordinates[1][i]),
            piece: self.piece[i],
        }
    }

    #[inline(always)]
    pub fn record(&mut self, i: usize, target: u32, hit: Hit) {
        (self.far[i], self.piece[i], self.target[i]) = (hit.t, hit.piece, target);
        [self.coordinates[0][i], self.coordinates[1][i]] = hit.coordinates.into();
    }

    /// Ends a ray at `t` on a shape that needs to remember nothing else, if the ray reaches that far.
    #[inline(always)]
    pub fn shorten(&mut self, i: usize, target: u32, t: f32) {
        let old = (self.far[i], self.target[i]);
        (self.far[i], self.target[i]) = if (0.0 < t) & (t < old.0) { (t, target) } else { old };
    }

    /// Whether a ray needs tracing, when the `FIRST` hit is wanted or else any.
    #[inline(always)]
    pub fn is_open<const FIRST: bool>(&self, i: usize) -> bool {
        FIRST || (self.far[i] > 0.0) & (self.target[i] == Self::NOTHING)
    }
}

/// Some of a batch's rays, as a mask and a count for each vector of them.
pub struct Selection<S: Simd>(ArrayVec<(S::mask32s, usize), { BATCH / 4 }>);

impl<S: Simd> Selection<S> {
    /// Those of the first `count` whose colour is not black.
    #[inline(always)]
    pub fn of_bright(simd: S, colors: &Triples<Rgb>, count: usize) -> Self {
        let mut masks = ArrayVec::new();
        for start in (0..count).step_by(S::f32s::LEN) {
            let [r, g, b] = &colors.0;
            let sum = load(simd, r, start) + load(simd, g, start) + load(simd, b, start);
            let counted = S::f32s::from_fn(simd, |lane| lane as f32).simd_lt((count - start) as f32);
            let mask = sum.simd_gt(0.0) & counted;
            masks.push((mask, mask.to_bitmask().count_ones() as usize));
        }
        Self(masks)
    }

    /// Moves their values to the front of `column`, and returns how many there are.
    #[inline(always)]
    pub fn pack<V: SimdBase<S, Mask = S::mask32s>>(&self, column: &mut Column<V::Element>) -> usize {
        let mut kept = 0;
        for (vector, &(mask, count)) in self.0.iter().enumerate() {
            let values = V::from_slice(mask.token(), &column[vector * V::LEN..][..V::LEN]);
            values.compress(mask).store_slice(&mut column[kept..][..V::LEN]);
            kept += count;
        }
        kept
    }
}

/// Writes `values(i)` across the `columns`, for each `i` below the padded `count`.
///
/// The loop is vectorised only if they cannot overlap what `values` reads. The compiler knows that of a `&mut` argument,
/// and the loop's closure passes its captures as arguments as long as there are just two.
#[inline(never)]
pub fn fill<const N: usize, const LEN: usize>(
    columns: &mut [[f32; LEN]; N],
    count: usize,
    values: impl Fn(usize) -> [f32; N],
) {
    let job = &(count, values);
    vectorized!(|_| {
        let (count, values) = job;
        for i in 0..padded(*count).min(LEN) {
            columns.iter_mut().zip(values(i)).for_each(|(column, value)| column[i] = value);
        }
    });
}

/// One vector of a column.
#[inline(always)]
pub fn load<S: Simd>(simd: S, column: &Column, start: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[start..start + S::f32s::LEN])
}

/// The indices below `count` that are `wanted`, found without a branch to mispredict.
#[inline(always)]
pub fn select(count: usize, list: &mut Column<u16>, wanted: impl Fn(usize) -> bool) -> &[u16] {
    let mut found = 0;
    for i in 0..count.min(BATCH) {
        list[found] = i as u16;
        found += usize::from(wanted(i));
    }
    &list[..found]
}
