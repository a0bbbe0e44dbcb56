//! Stage 8: put a batch's results into the samples that they belong to.

use std::ops::Range;

use fearless_simd::{f32x16, mask32x16, prelude::*};

use super::tile::{Block, Plane};
use crate::{
    DepthTest,
    lanes::Row,
    simd::{overwrite, vectorized},
};

/// Where one quarter of a batch goes.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub block: usize,
    /// For each sample, 16 bits that say which pixels of the block are to be written.
    pub masks: u64,
}

impl Slot {
    #[inline(always)]
    fn mask(self, sample: usize) -> u16 {
        (self.masks >> (16 * sample)) as u16
    }
}

/// The samples that a batch is shaded for.
pub struct Target<'a> {
    plane: &'a mut Plane,
    /// Depths that are to be stored once it is known which fragments are kept.
    tentative_depths: Option<&'a [Block<f32>]>,
    slots: [Slot; 4],
    len: usize,
    /// If present, this is given the arguments of [`Self::receive`], for the pixel inspector.
    pub(super) witness: Option<(Vec<Row>, Vec<Row>)>,
}

impl<'a> Target<'a> {
    #[inline(always)]
    pub(super) fn new(plane: &'a mut Plane, tentative_depths: Option<&'a [Block<f32>]>) -> Self {
        Self { plane, tentative_depths, slots: Default::default(), len: 0, witness: None }
    }

    /// Which samples of block `at` are not hidden by a fragment that was kept since they were rasterized.
    #[inline(always)]
    pub(super) fn still_passes<S: Simd>(&self, simd: S, test: DepthTest, at: usize) -> mask32x16<S> {
        match self.tentative_depths {
            Some(new) => test.passes(
                f32x16::load_array(simd, new[at].0),
                f32x16::load_array(simd, self.plane.depths[at].0),
            ),
            None => mask32x16::splat(simd, true),
        }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Adds a slot, and returns whether the batch is now full.
    #[inline(always)]
    pub(super) fn push(&mut self, slot: Slot) -> bool {
        self.slots[self.len] = slot;
        self.len += 1;
        self.len == self.slots.len()
    }

    #[inline(always)]
    pub(super) fn empty(&mut self) {
        self.len = 0;
    }

    /// Samples that each fragment may cover.
    #[inline]
    pub fn samples(&self) -> usize {
        self.plane.samples
    }

    /// Takes note of the shader's result, and drops the fragments whose lane in `kept` is zero.
    /// With no such row, all are kept.
    pub fn receive(&mut self, result: &[Row], kept: &[Row]) {
        if let Some(witness) = &mut self.witness {
            *witness = (result.to_vec(), kept.to_vec());
        }
        let [kept] = kept else { return };
        vectorized!(simd => for (quarter, slot) in self.slots.iter_mut().enumerate() {
            let kept = f32x16::load_array_ref(simd, kept.quarter(quarter)).simd_gt(0.0).to_bitmask();
            slot.masks &= kept | kept << 16 | kept << 32 | kept << 48;
        });
    }

    /// Fetches what lies behind the fragments in one sample.
    pub fn read(&self, sample: usize, rows: &mut [Row]) {
        vectorized!(_ => for (quarter, slot) in self.slots[..self.len].iter().enumerate() {
            for (row, stored) in rows.iter_mut().zip(self.plane.strip(slot.block / 4, sample)) {
                *row.quarter_mut(quarter) = *stored.quarter(slot.block);
            }
        });
    }

    /// Stores `rows` in those of `samples` that the fragments cover.
    pub fn write(&mut self, samples: Range<usize>, rows: &[Row]) {
        vectorized!(simd => for (quarter, slot) in self.slots[..self.len].iter().enumerate() {
            for sample in samples.clone() {
                let mask = mask32x16::from_bitmask(simd, slot.mask(sample).into());
                for (stored, row) in self.plane.strip_mut(slot.block / 4, sample).iter_mut().zip(rows) {
                    overwrite(stored.quarter_mut(slot.block), mask, f32x16::load_array_ref(simd, row.quarter(quarter)));
                }
                if let Some(depths) = self.tentative_depths {
                    let at = slot.block * self.plane.samples + sample;
                    overwrite(&mut self.plane.depths[at].0, mask, f32x16::load_array_ref(simd, &depths[at].0));
                }
            }
        });
    }
}
