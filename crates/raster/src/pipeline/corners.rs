//! Stage 6a: give each lane of a batch the three corners of the primitive that it shows.
//!
//! A block seldom shows more than a few primitives. So each is read once, and copied to all its lanes at once.

use std::ops::Range;

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::{draw::Prepared, tile::Block, visibility::NOBODY};
use crate::lanes::{LANES, Row};

/// The corners behind four blocks' worth of lanes.
pub struct Corners {
    /// For each channel of a vertex's record, its value at the three corners.
    pub rows: Vec<[Row; 3]>,
    /// For each quarter of the lanes, the primitives that it shows.
    shown: [Block<u32>; 4],
    /// One bit for a lane of each primitive that is still to be loaded: its *leader*.
    leaders: u64,
    /// The leaders' primitives, in turn.
    fetched_ids: [u32; LANES],
    /// Their corners, for each four channels.
    fetched: Vec<[[[f32; 4]; 3]; LANES]>,
}

impl Default for Corners {
    fn default() -> Self {
        let shown = [Block([NOBODY; 16]); 4];
        Self { rows: Vec::new(), shown, leaders: 0, fetched_ids: [0; LANES], fetched: Vec::new() }
    }
}

impl Corners {
    /// Forgets what is loaded, since another pass numbers its primitives anew.
    pub fn forget(&mut self) {
        self.shown = [Block([NOBODY; 16]); 4];
    }

    /// Notes that the `live` lanes of one quarter show the primitives `shown`.
    #[inline(always)]
    pub fn show<S: Simd>(&mut self, quarter: usize, live: mask32x16<S>, shown: u32x16<S>) {
        let (simd, before) = (shown.simd, &mut self.shown[quarter].0);
        // Inside a large triangle, the corners are already there from the batch before.
        if (live & !shown.simd_eq(u32x16::load_array(simd, *before))).any_true() {
            let nobody = u32x16::splat(simd, NOBODY);
            let shown = live.select(shown, nobody);
            shown.store_array(before);
            // A lane leads unless it is like the one to its left, above it or above and to the right.
            // That finds nearly every primitive just once, and finding one twice does no harm.
            let follows = shown.simd_eq(nobody.slide::<15>(shown))
                | shown.simd_eq(nobody.slide::<12>(shown))
                | shown.simd_eq(nobody.slide::<13>(shown));
            self.leaders |= (live & !follows).to_bitmask() << (16 * quarter);
        }
    }

    /// Brings `rows` up to date with what is shown.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, prepared: &Prepared) {
        let (stride, leaders) = (prepared.vertices.stride, std::mem::take(&mut self.leaders));
        if leaders == 0 {
            return;
        }
        if self.fetched.len() < stride {
            self.fetched.resize(stride, [[[0.0; 4]; 3]; LANES]);
            self.rows.resize(4 * stride, [Row::ZERO; 3]);
        }
        self.fetch(prepared, leaders);
        let mut first = 0;
        for quarter in 0..4 {
            let count = ((leaders >> (16 * quarter)) as u16).count_ones() as usize;
            if count > 0 {
                self.spread(simd, quarter, stride, first..first + count);
            }
            first += count;
        }
    }

    /// Whether a quarter holds primitives of this draw.
    #[inline(always)]
    pub fn holds(&self, quarter: usize, prepared: &Prepared) -> bool {
        prepared.ids.contains(&self.shown[quarter].0[0])
    }

    /// Makes a quarter a copy of the first.
    #[inline(always)]
    pub fn repeat_first(&mut self, quarter: usize, prepared: &Prepared) {
        self.shown[quarter] = self.shown[0];
        for row in self.rows[..4 * prepared.vertices.stride].as_flattened_mut() {
            *row.quarter_mut(quarter) = *row.quarter(0);
        }
    }

    /// Reads the leaders' corners. Doing nothing else here lets many slow reads be under way at once.
    #[inline(always)]
    fn fetch(&mut self, prepared: &Prepared, mut leaders: u64) {
        let (records, stride) = (&prepared.vertices.records[..], prepared.vertices.stride);
        let fetched = &mut self.fetched[..stride];
        for (i, id) in self.fetched_ids[..leaders.count_ones() as usize].iter_mut().enumerate() {
            let lane = leaders.trailing_zeros() as usize % LANES;
            leaders &= leaders - 1;
            *id = self.shown[lane / 16].0[lane % 16];
            let record = |vertex: usize| &records[vertex * stride..][..stride];
            let [a, b, c] = prepared.corners(*id);
            let (a, b, c) = (record(a), record(b), record(c));
            for (quad, fetched) in fetched.iter_mut().enumerate() {
                fetched[i] = [a[quad], b[quad], c[quad]];
            }
        }
    }

    /// Copies the corners of some fetched primitives to the lanes that show them. Unused lanes get the first's.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S, quarter: usize, stride: usize, which: Range<usize>) {
        let (stored, ids) = (&mut self.shown[quarter].0, &self.fetched_ids[which.clone()]);
        let shown = u32x16::load_array(simd, *stored);
        shown.simd_eq(NOBODY).select(u32x16::splat(simd, ids[0]), shown).store_array(stored);
        for (rows, fetched) in self.rows.as_chunks_mut::<4>().0.iter_mut().zip(&self.fetched[..stride]) {
            let (fetched, mut values) = (&fetched[which.clone()], [[f32x16::splat(simd, 0.0); 4]; 3]);
            for (value, &channel) in values.as_flattened_mut().iter_mut().zip(fetched[0].as_flattened()) {
                *value = f32x16::splat(simd, channel);
            }
            for (&id, corners) in ids[1..].iter().zip(&fetched[1..]) {
                let lanes = shown.simd_eq(id);
                for (value, &channel) in values.as_flattened_mut().iter_mut().zip(corners.as_flattened()) {
                    *value = lanes.select(f32x16::splat(simd, channel), *value);
                }
            }
            for (corner, values) in values.iter().enumerate() {
                for (row, value) in rows.iter_mut().zip(values) {
                    value.store_array(row[corner].quarter_mut(quarter));
                }
            }
        }
    }
}
