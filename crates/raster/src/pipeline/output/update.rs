//! Rewriting a tile's samples in place, for [`Pass::update`](crate::Pass::update).
//!
//! Under MSAA most of a pixel's samples show one fragment. So only the first of those is updated, and then copied.

use fearless_simd::{f32x16, prelude::*, u32x16};
use raster_scene::math::*;

use super::{
    slot::Slot,
    strips::{StripPart, overwrite_lanes},
};
use crate::{
    Wide, inline,
    pipeline::{bounds::Bounds, tile::SamplePlane},
    simd::hints::overwrite,
    vectorized,
    wide::{LANES, Row},
};

/// Rewrites one strip of samples, which are at the given positions. Only the lanes whose bits are set are stored.
pub type StripShader<'a> = Box<dyn Fn(&mut [Row], &Wide<Vec2>, u64) + Sync + 'a>;

/// Runs `update` on the `pixels` of `plane`, whose shading point is `offset` from each one's corner.
pub fn update_plane(plane: &mut SamplePlane, pixels: Bounds, offset: Vec2, update: &StripShader) {
    let batch = &mut Vec::new();
    for part in StripPart::all(pixels) {
        let (strip, written, positions) = (part.strip, part.lanes(), &part.positions(offset));
        if plane.stored_samples(strip) == 1 {
            update(plane.strip_mut(strip, 0), positions, written);
        } else {
            let mut strip = SplitStrip { plane, strip, positions, written, update };
            vectorized!(|simd| strip.update(simd, batch));
        }
    }
}

/// A strip whose four samples may differ.
struct SplitStrip<'a> {
    plane: &'a mut SamplePlane,
    strip: usize,
    positions: &'a Wide<Vec2>,
    written: u64,
    update: &'a StripShader<'a>,
}

impl SplitStrip<'_> {
    /// `batch` is room for a strip's rows.
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, batch: &mut Vec<Row>) {
        // For each sample, the lanes in which it is a copy of each earlier one, and those in which it is of none.
        let (mut copies, mut distinct) = ([[0; 3]; 4], [self.written; 4]);
        for sample in 1..4 {
            for earlier in 0..sample {
                let (a, b) = (self.plane.strip(self.strip, sample), self.plane.strip(self.strip, earlier));
                copies[sample][earlier] = same_lanes(simd, a, b, distinct[sample] & distinct[earlier]);
                distinct[sample] &= !copies[sample][earlier];
            }
        }

        let (mut slots, mut count, mut lanes) = ([(0, Slot::default()); 12], 0, 0);
        for (sample, block) in (1..4).flat_map(|sample| (0..4).map(move |block| (sample, block))) {
            let pixels = (distinct[sample] >> (16 * block)) as u16;
            if lanes + pixels.count_ones() > LANES as u32 {
                self.update_packed(simd, &slots[..count], batch);
                (count, lanes) = (0, 0);
            }
            slots[count] = (sample, Slot { masks: pixels.into(), block, pixels, first_lane: lanes as u8 });
            (count, lanes) = (count + usize::from(pixels != 0), lanes + pixels.count_ones());
        }
        if count > 0 {
            self.update_packed(simd, &slots[..count], batch);
        }
        (self.update)(self.plane.strip_mut(self.strip, 0), self.positions, self.written);

        for (sample, copies) in copies.into_iter().enumerate() {
            for (earlier, lanes) in copies.into_iter().enumerate().filter(|&(_, lanes)| lanes != 0) {
                let (source, rows) = self.plane.two_samples(self.strip, earlier, sample);
                overwrite_lanes(simd, rows, lanes, source);
            }
        }
    }

    /// Updates some blocks' samples as one `batch`. Its spare lanes hold first samples, since a shader must see real ones.
    #[inline(always)]
    fn update_packed<S: Simd>(&mut self, simd: S, slots: &[(usize, Slot)], batch: &mut Vec<Row>) {
        let mut positions = *self.positions;
        self.plane.strip(self.strip, 0).clone_into(batch);
        for &(sample, slot) in slots {
            let pack = inline!(|packed: &mut [Row], rows: &[Row]| {
                for (packed, row) in packed.iter_mut().zip(rows) {
                    slot.pack(f32x16::load_array_ref(simd, row.quarter(slot.block)), packed);
                }
            });
            pack(batch, self.plane.strip(self.strip, sample));
            pack(&mut positions.rows, &self.positions.rows);
        }
        (self.update)(batch, &positions, u64::MAX);
        for &(sample, slot) in slots {
            for (row, packed) in self.plane.strip_mut(self.strip, sample).iter_mut().zip(&*batch) {
                overwrite(row.quarter_mut(slot.block), slot.covered(simd, 0), slot.unpack(simd, packed));
            }
        }
    }
}

/// Those of the `lanes` in which `a` and `b` have the same bits in every row.
#[inline(always)]
fn same_lanes<S: Simd>(simd: S, a: &[Row], b: &[Row], lanes: u64) -> u64 {
    let mut same = 0;
    for block in (0..4).filter(|block| (lanes >> (16 * block)) as u16 != 0) {
        let mut differences = u32x16::splat(simd, 0);
        for (a, b) in a.iter().zip(b) {
            differences |= a.bits(simd, block) ^ b.bits(simd, block);
        }
        same |= differences.simd_eq(0).to_bitmask() << (16 * block);
    }
    same & lanes
}
