//! Give each lane of a batch the three corners of the primitive that it shows.
//!
//! A block seldom shows more than a few primitives. So each is read once, and copied to all its lanes at once.

use std::ops::Range;

use fearless_simd::{f32x4, f32x16, mask32x16, prelude::*, u32x16};

use crate::{
    inline,
    pipeline::{depth::visibility::NO_PRIMITIVE, geometry::vertex::Primitives},
    simd::hints::overwrite,
    wide::{LANES, Row},
};

/// How many primitives one shuffle can choose between: the floats in 128 bits.
const AT_ONCE: usize = 4;

/// The corners behind a batch's lanes.
#[repr(C, align(64))]
pub struct CornerCache {
    /// The primitive that each lane shows.
    pub shown: [u32; LANES],
    /// For each channel of the position, its value at the three corners. Then for each varying, its value at the first
    /// and the steps from there to the other two.
    pub rows: Vec<[Row; 3]>,
    /// One bit for a lane of each primitive that is still to be loaded: its *leader*.
    leaders: u64,
    /// The leaders' primitives, in turn.
    fetched_ids: [u32; LANES + AT_ONCE],
    /// Their corners, for each four channels.
    fetched: Vec<[[[f32; 4]; LANES + AT_ONCE]; 3]>,
}

impl Default for CornerCache {
    fn default() -> Self {
        let shown = [NO_PRIMITIVE; LANES];
        Self { rows: Vec::new(), shown, leaders: 0, fetched_ids: [0; _], fetched: Vec::new() }
    }
}

impl CornerCache {
    /// Forgets what is loaded, since another pass numbers its primitives anew.
    pub fn forget(&mut self) {
        self.shown = [NO_PRIMITIVE; LANES];
    }

    /// Notes that the lanes of one quarter show the primitives `shown`.
    #[inline(always)]
    pub fn show<S: Simd>(&mut self, quarter: usize, shown: u32x16<S>) {
        let (simd, before) = (shown.simd, &mut self.shown.as_chunks_mut().0[quarter]);
        let none = u32x16::splat(simd, NO_PRIMITIVE);
        // Inside a large triangle, the corners are already there from the batch before.
        if shown.simd_eq(u32x16::load_array(simd, *before)).any_false() {
            shown.store_array(before);
            // A lane leads unless it is like the one to its left, or one of the three above it.
            // That finds nearly every primitive just once, and finding one twice does no harm.
            let follows = shown.simd_eq(none.slide::<15>(shown))
                | shown.simd_eq(none.slide::<13>(shown))
                | shown.simd_eq(none.slide::<12>(shown))
                | shown.simd_eq(none.slide::<11>(shown));
            self.leaders |= (!follows).to_bitmask() << (16 * quarter);
        }
    }

    /// Brings `rows` up to date with what is shown.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, primitives: &Primitives) {
        let (stride, leaders) = (primitives.stride, std::mem::take(&mut self.leaders));
        if leaders == 0 {
            return;
        }
        if self.fetched.len() < stride {
            self.fetched.resize(stride, [[[0.0; 4]; _]; 3]);
            self.rows.resize(4 * stride, [Row::ZERO; 3]);
        }
        // A constant length unrolls the loop over a record.
        match stride {
            2 => self.fetch(simd, primitives, 2, leaders),
            3 => self.fetch(simd, primitives, 3, leaders),
            5 => self.fetch(simd, primitives, 5, leaders),
            _ => self.fetch(simd, primitives, stride, leaders),
        }
        let mut first = 0;
        for quarter in 0..4 {
            let count = ((leaders >> (16 * quarter)) as u16).count_ones() as usize;
            if count > 0 {
                self.spread(simd, quarter, stride, first..first + count);
            }
            first += count;
        }
    }

    /// Reads the leaders' corners. Doing nothing else here lets many slow reads be under way at once.
    #[inline(always)]
    fn fetch<S: Simd>(&mut self, simd: S, primitives: &Primitives, stride: usize, mut leaders: u64) {
        let Primitives { topology, first_index, .. } = *primitives;
        let (records, first_id) = (&primitives.records[..], primitives.ids.start);
        let (fetched, count) = (&mut self.fetched[..stride], leaders.count_ones() as usize);
        // The last four are read together with whatever follows them.
        self.fetched_ids[count..count + AT_ONCE].fill(NO_PRIMITIVE);
        for (i, id) in self.fetched_ids[..count].iter_mut().enumerate() {
            *id = self.shown[leaders.trailing_zeros() as usize % LANES];
            leaders &= leaders - 1;
            let [a, b, c] = topology.corners((*id - first_id) as usize);
            let record = inline!(|vertex: u32| {
                let first = vertex.wrapping_sub(first_index) as usize * stride;
                &records[first..first + stride]
            });
            let (a, b, c) = (record(a), record(b), record(c));
            for (quad, fetched) in fetched.iter_mut().enumerate() {
                let (a, b, c) = (
                    f32x4::load_array(simd, a[quad]),
                    f32x4::load_array(simd, b[quad]),
                    f32x4::load_array(simd, c[quad]),
                );
                // The first four channels are the position.
                let origin = if quad == 0 { f32x4::splat(simd, 0.0) } else { a };
                a.store_array(&mut fetched[0][i]);
                (b - origin).store_array(&mut fetched[1][i]);
                (c - origin).store_array(&mut fetched[2][i]);
            }
        }
    }

    /// Copies the corners of some fetched primitives to the lanes that show them.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S, quarter: usize, stride: usize, which: Range<usize>) {
        let shown = u32x16::load_array(simd, self.shown.as_chunks().0[quarter]);
        self.spread_four(
            quarter,
            stride,
            which.start,
            shown,
            inline!(|stored, _, values: f32x16<S>| values.store_array(stored)),
        );
        for first in (which.start + AT_ONCE..which.end).step_by(AT_ONCE) {
            self.spread_four(quarter, stride, first, shown, overwrite);
        }
    }

    /// Calls `put(row, lanes, values)` for each channel of each corner, for four primitives from the `first`.
    #[inline(always)]
    fn spread_four<S: Simd>(
        &mut self,
        quarter: usize,
        stride: usize,
        first: usize,
        shown: u32x16<S>,
        put: impl Fn(&mut [f32; 16], mask32x16<S>, f32x16<S>),
    ) {
        let simd = shown.simd;
        // For each lane, the numbers of the four bytes that it is to take.
        let (mut bytes, mut lanes) = (u32x16::splat(simd, 0), mask32x16::splat(simd, false));
        for (i, &id) in self.fetched_ids[first..first + AT_ONCE].iter().enumerate().rev() {
            let same = shown.simd_eq(id);
            bytes = same.select(u32x16::splat(simd, 0x0302_0100 + 0x0404_0404 * i as u32), bytes);
            lanes |= same;
        }
        for (rows, fetched) in self.rows.as_chunks_mut::<4>().0.iter_mut().zip(&self.fetched[..stride]) {
            for (corner, fetched) in fetched.iter().enumerate() {
                let channels =
                    f32x4::load_four_interleaved(simd, fetched[first..first + AT_ONCE].as_flattened());
                for (row, channel) in rows.iter_mut().zip(channels) {
                    let values = f32x16::block_splat(channel).swizzle_dyn_within_blocks(bytes.to_bytes());
                    put(row[corner].quarter_mut(quarter), lanes, values);
                }
            }
        }
    }
}
